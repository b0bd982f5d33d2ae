#include "device/launch_limits.h"
#include "model/wording.h"
#include "plan/planner.h"
#include "platform/format.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

std::string signatureOf(const Kernel& kernel) {
    std::vector<std::string> parameters;
    parameters.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters)
        parameters.push_back(parameter.type.name + (parameter.name.empty() ? "" : " ") + parameter.name);
    return formatted("{}({})", kernel.name, joined(parameters, ", "));
}

/// "(n + 256 - 1) / 256" for "n / 256"; nothing for other shapes of expression.
std::optional<Expr> roundedUp(const Expr& quotient) {
    const std::vector<Token> tokens = lex(quotient);
    if (tokens.size() < 3 || tokens[tokens.size() - 2].text != "/")
        return std::nullopt;
    int depth = 0;
    for (const Token& token : std::span(tokens).first(tokens.size() - 2)) {
        depth += (token.text == "(") - (token.text == ")");
        if (depth == 0 && token.kind == Token::Kind::Punctuation && token.text != ")" && token.text != "*")
            return std::nullopt;
    }
    const std::string_view dividend = textOf(std::span(tokens).first(tokens.size() - 2));
    return formatted("({0} + {1} - 1) / {1}", dividend, tokens.back().text);
}

/// "n" for "(n + 31) / 32" or "(n + tile - 1) / tile"; nothing for other shapes of expression.
std::optional<Expr> extentCoveredBy(const Expr& grid) {
    const std::vector<Token> tokens = lex(grid);
    const auto fromEnd = [&](std::size_t place) {
        return place <= tokens.size() ? tokens[tokens.size() - place].text : "";
    };
    const bool addsDivisor = fromEnd(4) == "1" && fromEnd(5) == "-" && fromEnd(6) == fromEnd(1);
    const bool addsNumber = parseInteger(fromEnd(1)) && parseInteger(fromEnd(4)) == *parseInteger(fromEnd(1)) - 1;
    const std::size_t plus = addsDivisor ? 7 : 5;
    if (tokens.size() < plus + 2 || tokens[0].text != "(" || fromEnd(2) != "/" || fromEnd(3) != ")" ||
        fromEnd(plus) != "+" || !(addsDivisor || addsNumber))
        return std::nullopt;
    return Expr(textOf(std::span(tokens).subspan(1, tokens.size() - plus - 1)));
}

class LaunchPlanner {
public:
    LaunchPlanner(Planner& planner, const DeviceInfo& device) : m_planner(planner), m_device(device) {}

    /// `isReached` is false inside a `for` whose count is 0 the first time, or is not known yet.
    LaunchPlan plan(const LaunchSpec& spec, const std::string& field, Phase phase, std::vector<std::string> variables,
                    bool isReached) {
        LaunchPlan launch{.field = field, .phase = phase, .firstSlot = static_cast<int>(variables.size())};
        for (const NamedExpr& repeat : spec.repeat) {
            Names names(m_planner, {.variables = variables, .readsBuffers = true});
            const std::string countField = formatted("{}.for.{}", field, repeat.name);
            std::optional<std::int64_t> count;
            m_planner.attempt(countField, [&] {
                launch.repeats.push_back(noted(names.formula(repeat.value, countField), phase));
                count = isReached ? firstValue(launch.repeats.back()) : std::nullopt;
            });
            isReached = count > 0;
            variables.push_back(repeat.name);
            m_planner.plan.launchSlots = std::max(m_planner.plan.launchSlots, static_cast<int>(variables.size()));
        }
        if (!spec.nested.empty() && !spec.callee().empty())
            m_planner.plan.check.findings.push_back(
                setupError(field + ".kernel", "an entry has either a kernel or nested launches"));
        for (std::size_t place = 0; place < spec.nested.size(); ++place)
            launch.nested.push_back(
                plan(spec.nested[place], formatted("{}.launch.{}", field, place), phase, variables, isReached));
        if (spec.nested.empty()) {
            Names names(m_planner, {.variables = variables, .readsBuffers = true});
            if (spec.function.empty())
                planKernelLaunch(spec, names, isReached, launch);
            else
                planFunctionCall(spec, names, launch);
        }
        return launch;
    }

private:
    Formula noted(Formula formula, Phase phase) {
        const Expression& expression = formula.expression;
        m_planner.plan.loop.launchesVary |=
            phase == Phase::Loop && (expression.usesVariable(IterationSlot) || !expression.buffersRead().empty());
        return formula;
    }

    std::optional<std::int64_t> firstValue(const Formula& formula) const {
        if (!formula.expression.buffersRead().empty())
            return std::nullopt;
        const Variables zeros{.columns = std::vector<Variables::Column>(m_planner.plan.launchSlots),
                              .maxSumTerms = 1 << 18};
        const std::int64_t value = formula.expression.evaluate(zeros).integer();
        m_planner.plan.check.values[formula.field] = Number::of(value);
        return value;
    }

    void planKernelLaunch(const LaunchSpec& spec, Names& names, bool isReached, LaunchPlan& launch) {
        SetupCheck& check = m_planner.plan.check;
        const std::size_t firstFinding = check.findings.size();
        launch.number = static_cast<int>(check.launches.size());
        m_planner.attempt(launch.field + ".kernel", [&] { launch.kernel = &kernelOf(spec, launch.field + ".kernel"); });

        LaunchSummary summary{.kernel = spec.kernel, .evaluated = true};
        const auto planNumber = [&](const Expr& text, const std::string& field, Formula& formula, std::int64_t& value) {
            std::optional<std::int64_t> first;
            m_planner.attempt(field, [&] {
                formula = noted(names.formula(text, field), launch.phase);
                if (isReached || formula.expression.constant())
                    first = firstValue(formula);
            });
            summary.evaluated &= first.has_value();
            value = first.value_or(value);
        };
        const auto planExtents = [&](const std::vector<Expr>& texts, std::string_view key,
                                     std::array<Formula, 3>& formulas, Dim3& extents) {
            const std::string field = formatted("{}.{}", launch.field, key);
            if (texts.empty() || texts.size() > 3) {
                check.findings.push_back(setupError(field, "it must be one number, [x, y] or [x, y, z]"));
                summary.evaluated = false;
            }
            for (std::size_t axis = 0; axis < 3; ++axis) {
                formulas[axis].expression = Expression(Number::of(std::int64_t{1}));
                if (axis < texts.size())
                    planNumber(texts[axis], formatted("{}.{}", field, axis), formulas[axis], extents[axis]);
            }
        };
        planExtents(spec.grid, "grid", launch.grid, summary.grid);
        planExtents(spec.block, "block", launch.block, summary.block);
        if (!spec.shared.empty())
            planNumber(spec.shared, launch.field + ".shared", launch.shared, summary.sharedBytes);
        if (summary.evaluated)
            checkLimits(spec, names, summary, launch);
        if (launch.kernel)
            planArguments(spec, names, launch);

        for (Finding& finding : std::span(check.findings).subspan(firstFinding)) {
            finding.launch = launch.number;
            finding.kernel = spec.kernel;
        }
        check.launches.push_back(std::move(summary));
    }

    void planFunctionCall(const LaunchSpec& spec, Names& names, LaunchPlan& launch) {
        launch.isFunction = true;
        m_planner.attempt(launch.field + ".function", [&] {
            if (!spec.kernel.empty() || !spec.grid.empty() || !spec.block.empty() || !spec.shared.empty())
                throw InputError("a host function takes the place of kernel, grid, block and shared; remove those");
            const Program* program = m_planner.program;
            if (!program)
                throw AlreadyKnown();
            launch.kernel = findCallee(*program, spec);
            if (const NamedExpr* refusal = findNamed(program->refusals, spec.function); !launch.kernel)
                throw InputError(refusal ? refusal->value : formatted("{} is yet to be compiled", spec.function));
        });
        if (launch.kernel)
            planArguments(spec, names, launch);
    }

    const Kernel& kernelOf(const LaunchSpec& spec, const std::string& field) const {
        const Program* program = m_planner.program;
        if (!program)
            throw AlreadyKnown();
        if (const Kernel* kernel = findKernel(*program, spec.kernel, spec.args.size()))
            return *kernel;
        const std::string bare(trimmed(spec.kernel.substr(0, spec.kernel.find('<'))));
        const bool isTemplate = std::ranges::count(program->kernelTemplates, bare.substr(bare.rfind(':') + 1)) > 0;
        if (const NamedExpr* refusal = findNamed(program->refusals, spec.kernel); refusal && isTemplate)
            throw InputError(formatted("the compiler cannot make {}: {}", spec.kernel, refusal->value));
        if (isTemplate)
            throw FindingError(setupError(field, formatted("{} is a template", bare),
                                          formatted("give its arguments, as in {}<float>", bare)));
        std::vector<std::string> names = namesOf(program->kernels);
        std::ranges::copy(program->kernelTemplates, std::back_inserter(names));
        throw FindingError(setupError(field,
                                      spec.kernel.empty() ? "no kernel is named"
                                                          : formatted("the source has no kernel named {}", spec.kernel),
                                      names.empty() ? "a kernel is a function that is marked __global__"
                                                    : alternativesTo(bare, names, "kernels")));
    }

    /// A grid that was fitted to the data is fitted again to the smaller block, and stays an expression.
    void refit(const LaunchSpec& spec, Names& names, Finding& finding) {
        Fix& fix = *finding.fix;
        Dim3 grid{1, 1, 1};
        Dim3 block{1, 1, 1};
        fix.grid.resize(std::max(fix.grid.size(), spec.grid.size()), "1");
        for (std::size_t axis = 0; axis < fix.block.size(); ++axis)
            block[axis] = parseInteger(fix.block[axis]).value_or(1);
        for (std::size_t axis = 0; axis < fix.grid.size(); ++axis) {
            if (const std::optional<Expr> extent =
                    axis < spec.grid.size() ? extentCoveredBy(spec.grid[axis]) : std::nullopt)
                fix.grid[axis] = formatted("({} + {}) / {}", *extent, block[axis] - 1, block[axis]);
            grid[axis] = firstValue(names.formula(fix.grid[axis], "fix")).value_or(1);
        }
        m_planner.plan.check.values.erase("fix");
        finding.hint = fix.label = describeGeometry(grid, block);
    }

    void checkLimits(const LaunchSpec& spec, Names& names, const LaunchSummary& summary, const LaunchPlan& launch) {
        for (Finding& finding : checkLaunch(summary, launch.kernel, m_device, m_planner.program)) {
            if (finding.fix && !finding.fix->block.empty())
                m_planner.attempt(launch.field + ".grid", [&] { refit(spec, names, finding); });
            for (std::size_t axis = 0; axis < spec.grid.size(); ++axis) {
                const std::optional<Expr> better = summary.grid[axis] == 0 ? roundedUp(spec.grid[axis]) : std::nullopt;
                if (better && finding.field == formatted("grid.{}", axis)) {
                    finding.fix = {.label = "Round up: " + *better, .grid = spec.grid};
                    finding.fix->grid[axis] = *better;
                }
            }
            finding.field = launch.field + "." + finding.field;
            m_planner.plan.check.findings.push_back(std::move(finding));
        }
    }

    void planArguments(const LaunchSpec& spec, Names& names, LaunchPlan& launch) {
        const std::vector<Parameter>& parameters = launch.kernel->parameters;
        if (spec.args.size() != parameters.size()) {
            m_planner.plan.check.findings.push_back(
                setupError(launch.field + ".args",
                           formatted("{} has {}, but is given {}", spec.callee(),
                                     counted(parameters.size(), "parameter"), counted(spec.args.size(), "argument")),
                           "it is declared as " + signatureOf(*launch.kernel)));
            return;
        }
        for (std::size_t place = 0; place < parameters.size(); ++place) {
            const std::string field = formatted("{}.args.{}", launch.field, place);
            m_planner.attempt(field, [&] {
                for (Assignment& leaf : planValue(m_planner, names, spec.args[place], parameters[place].type,
                                                  parameters[place].offset, field)) {
                    leaf.value = noted(leaf.value, launch.phase);
                    launch.arguments.push_back(std::move(leaf));
                }
            });
        }
    }

    Planner& m_planner;
    const DeviceInfo& m_device;
};

/// It is planned as a launch, but is none of those that a report lists and counts.
void planReference(Planner& planner, LaunchPlanner& launches, const LaunchSpec& spec) {
    Plan& plan = planner.plan;
    if (spec.callee().empty() || !spec.nested.empty() || spec.phase != Phase::Loop) {
        plan.check.findings.push_back(setupError("reference", "it names one function or one kernel, and has no phase",
                                                 R"(write reference = { function = "NAME", args = [...] })"));
        return;
    }
    if (!spec.function.empty() && !spec.repeat.empty())
        plan.check.findings.push_back(setupError("reference.for", "a function is called once; put the loop inside it"));
    const std::size_t firstFinding = plan.check.findings.size();
    plan.reference = launches.plan(spec, "reference", Phase::Before, {""}, true);
    plan.reference->number = 0;
    if (!plan.reference->isFunction) {
        plan.referenceLaunch = plan.check.launches.back();
        plan.check.launches.pop_back();
    }
    for (Finding& finding : std::span(plan.check.findings).subspan(firstFinding)) {
        finding.launch.reset();
        finding.fix.reset();
    }
    const auto isTexture = [](const Assignment& argument) { return argument.kind == Assignment::Kind::Texture; };
    if (plan.reference->isFunction && std::ranges::any_of(plan.reference->arguments, isTexture))
        plan.check.findings.push_back(
            setupError("reference.args", "plain C++ cannot read a texture; give it the buffer"));
}

} // namespace

void planLaunches(Planner& planner, const DeviceInfo& device) {
    const std::vector<LaunchSpec>& specs = planner.setup.launches;
    if (specs.empty())
        planner.plan.check.findings.push_back({.message = "the set-up has no launch, so nothing would run",
                                               .hint = "add a [[launch]] with a kernel, a grid, a block and args",
                                               .field = "launch"});
    LaunchPlanner launches(planner, device);
    for (std::size_t place = 0; place < specs.size(); ++place) {
        const Phase phase = specs[place].phase;
        planner.plan.launches.push_back(launches.plan(specs[place], formatted("launch.{}", place), phase,
                                                      {phase == Phase::Loop ? "iteration" : ""}, true));
    }
    if (planner.setup.reference)
        planReference(planner, launches, *planner.setup.reference);
}

} // namespace kp
