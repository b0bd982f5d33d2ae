#include "compile/options.h"
#include "device/profiles.h"
#include "model/finding_limit.h"
#include "model/wording.h"
#include "plan/planner.h"
#include "plan/undeclared_textures.h"
#include "platform/format.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// Each mistake is reported once, at the value that holds it and not at those that use it.
void checkValues(Planner& planner) {
    std::vector<std::string> variables = repeatIndicesOf(planner.setup);
    variables.emplace_back("iteration");
    std::erase_if(variables, [&](const std::string& name) { return findNamed(planner.setup.values, name); });
    Names names(planner, {.variables = variables, .readsBuffers = true});
    std::set<std::string_view> visited;
    const std::function<void(const NamedExpr&, int)> check = [&](const NamedExpr& value, int depth) {
        if (!visited.insert(value.name).second || planner.brokenValues.contains(value.name))
            return;
        for (const Token& token : lex(value.value)) {
            if (const NamedExpr* used = findNamed(planner.setup.values, token.text); used && depth < 100)
                check(*used, depth + 1);
        }
        // One that reads a buffer can be judged only once the shapes are known, which need the other values.
        if (planner.plan.buffers.size() < planner.setup.buffers.size() && value.value.find('[') != std::string::npos)
            return;
        const std::string field = "values." + value.name;
        const bool parsed = planner.attempt(field, [&] {
            requireName(value.name);
            try {
                names.value(value.name);
            } catch (const AlreadyKnown&) {
                return;
            }
            names.formula(value.name, field);
        });
        if (!parsed)
            planner.brokenValues.insert(value.name);
    };
    for (const NamedExpr& value : planner.setup.values)
        check(value, 0);
}

/// What the compiler is given for a define.
std::string macroText(Planner& planner, const NamedExpr& define) {
    requireName(define.name);
    const std::string_view text = trimmed(define.value);
    if (builtinType(text) && !findNamed(planner.setup.values, text))
        return std::string(text);
    const Number value = Names(planner).constant(define.value, "defines." + define.name);
    if (!std::isfinite(value.real()))
        throw InputError(formatted("{} gives {}", text, formatNumber(value)));
    const bool isFloatLiteral = lex(text).size() <= 2 && text.ends_with('f') && !isIdentifier(lex(text).back().text) &&
                                value.kind == Number::Kind::Real;
    std::string number = formatNumber(value, isFloatLiteral ? Scalar::F32 : Scalar::F64);
    if (value.kind == Number::Kind::Real && number.find_first_of(".e") == std::string::npos)
        number += ".0";
    number += isFloatLiteral ? "f" : value.kind == Number::Kind::Unsigned ? "ULL" : "";
    return number.starts_with('-') ? "(" + number + ")" : number;
}

void checkOptions(Planner& planner) {
    const Setup& setup = planner.setup;
    for (const NamedExpr& define : setup.defines) {
        planner.attempt("defines." + define.name, [&] {
            macroText(planner, define);
            Planner beforeCompiling(setup, nullptr);
            if (!beforeCompiling.attempt("", [&] { macroText(beforeCompiling, define); }))
                throw InputError("a define cannot use the size of a type of the source, or one of its constants, since "
                                 "it helps to compile the source");
        });
    }
    for (std::size_t place = 0; place < setup.options.size(); ++place) {
        if (!isAllowedOption(setup.options[place])) {
            planner.plan.check.findings.push_back(
                setupError(formatted("options.{}", place),
                           formatted("a playground may not pass {} to the compiler", setup.options[place]),
                           "docs/format.md lists the options that are allowed"));
        }
    }
    planner.attempt("device", [&] {
        if (setup.device.empty() || findSimulatorProfile(setup.device))
            return;
        std::vector<std::string> known;
        for (const DeviceInfo& profile : simulatorProfiles())
            known.push_back(profile.id);
        throw InputError(formatted("a playground may name only a profile of the simulator: {}", listOf(known, "or")));
    });
    planner.attempt("timeout", [&] {
        if (!setup.timeout.empty())
            planner.plan.timeoutSeconds = Names(planner).constant(setup.timeout, "timeout").real();
        if (!(planner.plan.timeoutSeconds.value_or(0) >= 0))
            throw InputError("it must be a number of seconds, or 0 for no limit");
    });
}

void planSwap(Planner& planner, const SwapSpec& swap) {
    const int first = planner.bufferNamed(swap.first);
    const int second = planner.bufferNamed(swap.second);
    const BufferLayout& a = planner.layoutOf(first);
    const BufferLayout& b = planner.layoutOf(second);
    if (first == second)
        throw InputError(formatted("{} cannot trade memory with itself", a.name));
    if (!sameLayout(a.type, b.type))
        throw InputError(formatted("{} holds {} and {} holds {}; they must be of one type", a.name, a.type.name, b.name,
                                   b.type.name));
    if (a.shape != b.shape || a.pitch != b.pitch)
        throw InputError(formatted("{} and {} must have the same shape and pitch", a.name, b.name));
    planner.plan.loop.swaps.emplace_back(first, second);
}

void planLoop(Planner& planner) {
    const LoopSpec& spec = planner.setup.loop;
    LoopPlan& loop = planner.plan.loop;
    planner.attempt("loop.count", [&] {
        if (!spec.count.empty())
            loop.count = Names(planner).integer(spec.count, "loop.count");
        if (loop.count < 0)
            throw InputError(formatted("the count is {}; it cannot be negative", withCommas(loop.count)));
    });
    for (std::size_t place = 0; place < spec.swaps.size(); ++place)
        planner.attempt(spec.swaps.size() == 1 ? "loop.swap" : formatted("loop.swap.{}", place),
                        [&] { planSwap(planner, spec.swaps[place]); });
    if (!spec.watch.empty())
        planner.attempt("loop.watch", [&] { loop.watch = planner.bufferNamed(spec.watch); });
    if (!spec.measure.empty()) {
        planner.attempt("loop.measure", [&] {
            loop.measure = Names(planner, {.variables = {"iteration"}, .readsBuffers = true})
                               .formula(spec.measure, "loop.measure");
        });
    }
    if (!spec.until.empty()) {
        planner.attempt("loop.until", [&] {
            loop.until = Names(planner).constant(spec.until, "loop.until").real();
            if (spec.watch.empty() && spec.measure.empty())
                throw InputError("it needs a buffer to watch or a measure, to compare with");
        });
    }
}

void checkSliders(Planner& planner) {
    for (const SliderSpec& slider : planner.setup.sliders) {
        const std::string field = "sliders." + slider.name;
        planner.attempt(field, [&] {
            if (!findNamed(planner.setup.values, slider.name)) {
                const std::string others = alternativesTo(slider.name, namesOf(planner.setup.values), "values");
                throw InputError(formatted("there is no such value{}{}", others.empty() ? "" : "; ", others));
            }
            if (slider.range.size() == 2 && Names(planner).constant(slider.range[0], field + ".0").real() >=
                                                Names(planner).constant(slider.range[1], field + ".1").real())
                throw InputError("its lowest value must come first");
        });
    }
}

void addOnce(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::count(names, name) == 0)
        names.push_back(name);
}

/// Whether the text can be handed to the compiler as one name, without breaking out of its place.
bool isPlainName(std::string_view text) {
    return !text.empty() && text.find_first_of("\n\r;{}#\"\\/") == std::string_view::npos;
}

void addTypesMeasuredIn(const Expr& text, std::vector<std::string>& names) {
    const std::vector<Token> tokens = text.find("sizeof") == std::string::npos ? std::vector<Token>{} : lex(text);
    for (std::size_t at = 0; at + 3 < tokens.size(); ++at) {
        std::string name;
        for (std::size_t end = at + 2; tokens[at].text == "sizeof" && end < tokens.size() && tokens[end].text != ")";
             ++end)
            name.append(isIdentifier(tokens[end].text) && !name.empty() && !name.ends_with(':') ? " " : "")
                .append(tokens[end].text);
        if (isPlainName(name) && !name.ends_with('*') && !builtinType(name))
            addOnce(names, name);
    }
}

void addTypesMeasuredIn(const ValueSpec& value, std::vector<std::string>& names) {
    addTypesMeasuredIn(value.expression, names);
    for (const ValueSpec& field : value.fields)
        addTypesMeasuredIn(field, names);
}

std::vector<std::string> sourceTypesNamedBy(const Setup& setup) {
    std::vector<std::string> names;
    const auto scan = [&](const auto&... texts) { (addTypesMeasuredIn(texts, names), ...); };
    for (const NamedExpr& value : setup.values)
        scan(value.value);
    for (const BufferSpec& buffer : setup.buffers) {
        if (isPlainName(buffer.type) && !builtinType(buffer.type))
            addOnce(names, buffer.type);
        scan(joined(buffer.shape, " "), buffer.pitch, buffer.init, buffer.expect);
    }
    for (const LaunchSpec* launch : allCalls(setup)) {
        scan(joined(launch->grid, " "), joined(launch->block, " "), launch->shared);
        std::ranges::for_each(launch->args, scan);
    }
    return names;
}

} // namespace

Plan makePlan(const Setup& setup, const Program* program, const DeviceInfo& device) {
    Planner planner(setup, program);
    if (program)
        planner.plan.files = program->files;
    checkValues(planner);
    checkOptions(planner);
    if (setup.program) {
        if (!setup.launches.empty() || !setup.buffers.empty() || setup.reference)
            planner.plan.check.findings.push_back(setupError("program",
                                                             "a whole program makes its own buffers and launches",
                                                             "remove those of the set-up, or program = true"));
        return std::move(planner.plan);
    }
    planner.plan.seedText = setup.seed == 0 ? "" : formatted("#{}", setup.seed);
    planBufferLayouts(planner, device);
    checkValues(planner);
    planBufferContents(planner);
    planBindings(planner);
    planLaunches(planner, device);
    planLoop(planner);
    checkSliders(planner);
    limitFindings(planner.plan.check.findings);
    return std::move(planner.plan);
}

SetupCheck checkSetup(const Setup& setup, const Program* program, const DeviceInfo& device) {
    return makePlan(setup, program, device).check;
}

CompileRequest compileRequestFor(std::string source, const Setup& setup, const DeviceInfo& device, std::string folder) {
    CompileRequest request{.source = std::move(source),
                           .options = setup.options,
                           .typeNames = sourceTypesNamedBy(setup),
                           .folder = std::move(folder),
                           .computeCapability = device.computeCapability,
                           .forGpu = device.kind == DeviceKind::Gpu,
                           .withHost = setup.program,
                           .sources = setup.sources,
                           .edits = setup.edits};
    if (!setup.program) {
        for (const LaunchSpec* launch : functionLaunches(setup))
            addOnce(request.functions, launch->function);
        request.withHost = !request.functions.empty();
        request.reference = setup.reference ? setup.reference->function : "";
    }
    request.runsElsewhere = (request.withHost || !request.reference.empty()) && device.id.starts_with("ssh:");
    Planner planner(setup, nullptr);
    for (const NamedExpr& define : setup.defines)
        planner.attempt("defines", [&] { request.defines.push_back({define.name, macroText(planner, define)}); });
    std::ranges::copy(undeclaredTextures(request.source, setup), std::back_inserter(request.defines));
    for (const LaunchSpec* launch : allCalls(setup)) {
        if (isPlainName(launch->kernel) && launch->kernel.find('<') != std::string::npos)
            addOnce(request.instances, launch->kernel);
    }
    return request;
}

} // namespace kp
