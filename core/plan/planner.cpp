#include "plan/planner.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kp {

namespace {

/// A name that a new value, or a constant of the source, would give a meaning.
struct UnknownName : InputError {
    UnknownName(std::string_view unknown, const std::string& advice)
        : InputError(formatted("there is no value named {}{}{}", unknown, advice.empty() ? "" : "; ", advice)),
          name(unknown) {}

    std::string name;
};

Finding findingOf(const std::string& field, const InputError& error) {
    Finding finding = setupError(field, error.what());
    if (const auto* unknown = dynamic_cast<const UnknownName*>(&error)) {
        finding.complaint = {Complaint::Kind::UndefinedName, unknown->name};
        finding.fix = {.label = "Add a value named " + unknown->name, .values = {{unknown->name, "1"}}};
    }
    return finding;
}

constexpr std::size_t maxValueNesting = 50;
/// About a second's worth, since the window plans at each keystroke.
constexpr std::int64_t maxOperations = 100'000'000;

void collectIndices(const std::vector<LaunchSpec>& launches, std::vector<std::string>& names) {
    for (const LaunchSpec& launch : launches) {
        for (const NamedExpr& repeat : launch.repeat)
            names.push_back(repeat.name);
        collectIndices(launch.nested, names);
    }
}

/// "launch 2, grid y" for "launch.1.grid.1".
std::string describeField(std::string_view field) {
    std::string words;
    std::string_view previous;
    for (std::size_t at = 0, count = 0; at < field.size(); ++count) {
        const std::string_view key = field.substr(at, field.find('.', at) - at);
        at += key.size() + 1;
        const bool isPosition =
            !key.empty() && key.size() < 6 && key.find_first_not_of("0123456789") == std::string::npos;
        const int position = isPosition ? std::stoi(std::string(key)) : 0;
        if (isPosition && (previous == "grid" || previous == "block") && position < 3)
            words += formatted(" {}", "xyz"[position]);
        else if (isPosition)
            words += formatted(" {}", position + 1);
        else if (count == 0)
            words = key.ends_with('s') && at < field.size() ? key.substr(0, key.size() - 1) : key;
        else
            words += formatted("{} {}", count == 1 || previous == "for" ? "" : ",",
                               key == "args" && count > 1 ? (at < field.size() ? "argument" : "arguments") : key);
        previous = key;
    }
    return words;
}

} // namespace

Finding setupError(const std::string& field, std::string_view message, std::string hint) {
    return {.kind = FindingKind::Setup,
            .message = formatted("{}: {}", describeField(field), message),
            .hint = std::move(hint),
            .field = field};
}

void requireName(std::string_view name) {
    if (!isIdentifier(name))
        throw InputError("a name is made of letters, digits and _, and starts with no digit");
}

std::vector<std::string> repeatIndicesOf(const Setup& setup) {
    std::vector<std::string> names;
    collectIndices(setup.launches, names);
    return names;
}

std::string alternativesTo(std::string_view name, const std::vector<std::string>& candidates, std::string_view plural) {
    if (std::string near = didYouMean(name, candidates); !near.empty())
        return near;
    if (candidates.empty())
        return formatted("there are no {}", plural);
    return candidates.size() > 12 ? "" : formatted("the {} are {}", plural, listOf(candidates));
}

Planner::Planner(const Setup& written, const Program* compiled)
    : setup(written), program(compiled && compiled->compiled ? compiled : nullptr),
      m_meter([this](std::int64_t operations) {
          if (operations <= maxOperations)
              return;
          if (!std::exchange(m_isExhausted, true))
              throw InputError(formatted("working out the set-up takes more than {} operations; use shorter sums, "
                                         "or put the numbers into a data file",
                                         withCommas(maxOperations)));
          throw AlreadyKnown();
      }),
      m_files(compiled ? std::span(compiled->files) : std::span<const SourceFile>()) {}

std::optional<Number> Planner::constantOfSource(std::string_view name) {
    if (!m_constants)
        m_constants.emplace(setup, m_files);
    return m_constants->valueOf(name);
}

bool Planner::attempt(const std::string& field, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        plan.check.findings.push_back(findingOf(field, error));
    } catch (const FindingError& error) {
        plan.check.findings.push_back(error.finding());
    } catch (const AlreadyKnown&) {
        return false;
    }
    return false;
}

Type Planner::type(const std::string& name) const {
    if (name.empty())
        throw InputError("a type is needed, such as \"float\"");
    if (const std::optional<Type> builtin = builtinType(name))
        return *builtin;
    if (!program)
        throw AlreadyKnown();
    if (const NamedType* own = findNamed(program->types, name))
        return own->type;
    const std::vector<std::string> common(commonTypeNames().begin(), commonTypeNames().end());
    const std::string near = didYouMean(name, common);
    throw InputError(
        formatted("{} is neither a CUDA type nor a type of the source{}{}", name, near.empty() ? "" : "; ", near));
}

int Planner::bufferNamed(std::string_view name) const {
    if (const BufferSpec* buffer = findNamed(setup.buffers, name))
        return static_cast<int>(buffer - setup.buffers.data());
    const std::string others = alternativesTo(name, namesOf(setup.buffers), "buffers");
    if (name.empty())
        throw InputError("the name of a buffer is needed");
    throw InputError(formatted("there is no buffer named {}{}{}", name, others.empty() ? "" : "; ", others));
}

const BufferLayout& Planner::layoutOf(int buffer) const {
    if (buffer >= std::ssize(plan.buffers) || !plan.buffers[buffer].isValid)
        throw AlreadyKnown();
    return plan.buffers[buffer].layout;
}

Names::Names(Planner& planner, Place place) : m_planner(planner), m_place(std::move(place)) {}

Formula Names::formula(const Expr& text, const std::string& field) {
    try {
        Expression expression = parse(text, false);
        if (const std::optional<Number> known = expression.constant()) {
            m_planner.plan.check.values[field] = *known;
            expression = Expression(*known);
        }
        return {expression, field};
    } catch (const InputError& error) {
        throw FindingError(findingOf(field, error));
    }
}

Number Names::constant(const Expr& text, const std::string& field) {
    return formula(text, field).expression.evaluate({});
}

std::int64_t Names::integer(const Expr& text, const std::string& field) {
    const Number number = constant(text, field);
    if (!std::isfinite(number.real()))
        throw FindingError(setupError(field, formatted("{} gives {}", text, formatNumber(number))));
    return number.integer();
}

Expression Names::value(std::string_view name) {
    if (const auto known = m_values.find(name); known != m_values.end())
        return known->second;
    if (m_planner.brokenValues.contains(name))
        throw AlreadyKnown();
    if (const auto start = std::ranges::find(m_valuesBeingParsed, name); start != m_valuesBeingParsed.end())
        throw InputError(
            formatted("it depends on itself: {} → {}", joined({start, m_valuesBeingParsed.end()}, " → "), name));
    if (m_valuesBeingParsed.size() == maxValueNesting)
        throw InputError(formatted("values build on each other more than {} deep", maxValueNesting));

    m_valuesBeingParsed.emplace_back(name);
    try {
        Expression parsed = parse(findNamed(m_planner.setup.values, name)->value, true);
        if (const std::optional<Number> known = parsed.constant())
            parsed = Expression(*known);
        m_valuesBeingParsed.pop_back();
        return m_values.emplace(name, parsed).first->second;
    } catch (...) {
        m_valuesBeingParsed.pop_back();
        throw;
    }
}

Expression Names::parse(std::string_view text, bool isInsideValue) {
    Expression::Scope scope{.value = [&](std::string_view name) { return lookUp(name, isInsideValue); },
                            .sizeOf = [&](std::string_view name) { return m_planner.type(std::string(name)).size; },
                            .adviseOnUnknown = [&](std::string_view name) { return adviseOn(name); },
                            .allowsRandom = m_place.isCell && !isInsideValue};
    if (m_place.readsBuffers)
        scope.buffer = [&](std::string_view name, std::string_view member) { return subscripted(name, member); };
    return Expression::parse(text, scope);
}

std::optional<Expression> Names::lookUp(std::string_view name, bool isInsideValue) {
    const std::vector<std::string>& variables = m_place.variables;
    const auto variable = std::find(variables.rbegin(), variables.rend(), name);
    if (variable != variables.rend() && !(m_place.isCell && isInsideValue))
        return Expression::variable(static_cast<int>(variables.rend() - variable) - 1);
    if (findNamed(m_planner.setup.values, name))
        return value(name);
    // A coordinate that the buffer does not have is 0, unless a value has taken its name.
    if (m_place.isCell && !isInsideValue && (name == "y" || name == "z" || name == "c"))
        return Expression();
    const std::optional<Number> ofSource = m_planner.constantOfSource(name);
    return ofSource ? std::optional(Expression(*ofSource)) : std::nullopt;
}

Expression::Subscripted Names::subscripted(std::string_view name, std::string_view member) const {
    const int buffer = m_planner.bufferNamed(name);
    const BufferLayout& layout = m_planner.layoutOf(buffer);
    Expression::Subscripted target{.buffer = buffer, .elements = layout.elements(), .leaves = leavesOf(layout.type)};
    ExpressionMeter::count(target.leaves.size());
    if (member.empty() && target.leaves.size() == 1)
        return target;
    if (member.empty() && m_place.isCell && layout.type.kind == Type::Kind::Vector) {
        target.componentSlot = ComponentSlot;
        return target;
    }
    const auto leaf = std::ranges::find(target.leaves, member, &Leaf::path);
    if (leaf == target.leaves.end()) {
        if (target.leaves.empty() || target.leaves[0].path.empty())
            throw InputError(formatted("the elements of {} are {}, which has no fields", name, layout.type.name));
        throw InputError(
            formatted("name a field of {}, as in {}[0].{}", layout.type.name, name, target.leaves[0].path));
    }
    target.leaves = {*leaf};
    return target;
}

std::string Names::adviseOn(std::string_view name) const {
    const Setup& setup = m_planner.setup;
    const std::string user =
        m_valuesBeingParsed.empty() ? "" : formatted(", and so has the value {}", m_valuesBeingParsed.back());
    if (name == "iteration")
        return "it has a meaning only in the launches of the loop" + user;
    if (const auto indices = repeatIndicesOf(setup); std::ranges::count(indices, name) > 0)
        return "it has a meaning only inside the launch whose `for` names it" + user;
    if (findNamed(setup.buffers, name))
        return formatted("{0} is a buffer, and {0}[0] its first element", name);
    if (findNamed(setup.defines, name))
        return formatted("{} is a define, which only the source sees; add a value and let the define use it", name);
    throw UnknownName(name, didYouMean(name, namesOf(setup.values)));
}

} // namespace kp
