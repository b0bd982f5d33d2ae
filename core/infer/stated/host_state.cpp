#include "infer/stated/host_state.h"

#include "infer/formulas.h"
#include "infer/name_meanings.h"
#include "infer/stated/host_arithmetic.h"
#include "infer/stated/python/python_values.h"
#include "infer/stated/python/translation.h"
#include "model/type.h"
#include "platform/format.h"
#include "syntax/characters.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

const StatedValue& HostCall::operator[](std::size_t place) const {
    static const StatedValue missing;
    return place < arguments.size() ? arguments[place] : missing;
}

const StatedValue& HostCall::keywordOr(const std::string& keyword, std::size_t place) const {
    return keywords.contains(keyword) ? keywords.at(keyword) : (*this)[place];
}

std::string HostCall::variableAt(std::size_t place) const {
    const Node* node = nodes[place];
    while (node->kind == Node::Kind::Cast || node->is(Node::Kind::Unary, "&"))
        node = &node->operand();
    return node->kind == Node::Kind::Name ? node->text : "";
}

bool HostState::isKernel(std::string_view name) const { return std::ranges::count(kernels, name) > 0; }

StatedValue HostState::named(const std::string& name) const {
    static const std::map<std::string, Expr> constants{{"NULL", "0"},   {"nullptr", "0"}, {"null", "0"},
                                                       {"false", "0"},  {"true", "1"},    {"RAND_MAX", "2147483647"},
                                                       {"M_PI", "M_PI"}};
    if (const auto found = variables.find(name); found != variables.end())
        return found->second;
    if (isKernel(name))
        return {StatedValue::Kind::Kernel, name};
    if (std::optional<StatedValue> value = script ? pythonName(name, variables.contains(importedModule)) : std::nullopt)
        return *value;
    return constants.contains(name) ? statedNumber(constants.at(name)) : StatedValue{.text = name};
}

/// Makes the variable a value of the set-up, so that later formulas use its name and the user can change it in one
/// place.
void HostState::giveName(const std::string& name, StatedValue& value, const Number& known) {
    // Functions that call each other can assign thousands, and each new one searches those before it.
    constexpr std::size_t mostNamedValues = 250;
    if (facts.values.size() >= mostNamedValues) {
        value.text = formatted("{}({})", known.kind == Number::Kind::Real ? "(double)" : "", formatNumber(known));
        return;
    }
    std::string unused = name;
    for (int count = 2; findNamed(facts.values, unused); ++count)
        unused = name + std::to_string(count);
    facts.values.push_back({unused, std::exchange(value.text, unused)});
}

void HostState::set(const std::string& name, StatedValue value, std::string_view type) {
    using Kind = StatedValue::Kind;
    // In `n = 1000; if (argc > 1) n = atoi(argv[1]);` the default holds.
    if (doubts > 0 && named(name).kind == Kind::Number) {
        if (script && variables.contains(name))
            variables[name].type = unknownType;
        return;
    }
    // Which of two arrays it is decides its type and its place, so neither may be held against the kernel.
    if (doubts > 0 && script && value.kind == Kind::Memory && variables.contains(name))
        value = {};
    if (StatedMemory* memory = memoryOf(value); memory && memory->name.empty())
        memory->name = name;
    if (type.ends_with('*') && value.kind == Kind::Number) // `float* p = NULL` says nothing of what p will be.
        value = {};
    value = converted(std::move(value), type, facts.values);

    const std::optional<Number> known =
        value.kind == Kind::Number ? evaluateFormula(value.text, facts.values) : std::nullopt;
    const bool isCounter = isOneOf(name, {"i", "j"});
    if (known && !isIdentifier(value.text) && !isCounter && !isNameOfFills(name))
        giveName(name, value, *known);
    // What stands before the first launch may be meant for a kernel whose launch is not shown.
    if (known && facts.launches.empty() && counters.empty() && !isCounter)
        facts.numbers[name] = value.text;
    if (contains(type, "dim3") && facts.launches.empty()) {
        const bool isBlock = hasPart(name, {"thread", "threads", "block"}) && !hasPart(name, {"grid", "num", "blocks"});
        (isBlock ? facts.loose.block : facts.loose.grid) = extentsOf(value);
    }
    if (value.kind == Kind::Unknown)
        value.text = name;
    variables[name] = std::move(value);
}

StatedValue HostState::addMemory(StatedMemory memory) {
    facts.memories.push_back(std::move(memory));
    return {.kind = StatedValue::Kind::Memory, .memory = facts.memories.size() - 1};
}

StatedMemory* HostState::memoryOf(const StatedValue& value) {
    return value.kind == StatedValue::Kind::Memory ? &facts.memories[value.memory] : nullptr;
}

void HostState::setFill(const StatedValue& target, const Expr& init) {
    StatedMemory* memory = memoryOf(target);
    if (!memory || memory->wasLaunched)
        return;
    const bool isOfAll = target.text.empty() && !(target.view && target.view->layout); // No offset, and no slice.
    const bool isKnown = isOfAll && !init.empty() && init.size() < longestFormulaText;
    memory->fill = isKnown ? StatedMemory::Fill::Known : StatedMemory::Fill::Unknown;
    memory->init = isKnown ? init : "";
    memory->data.clear();
}

Expr HostState::bytesOf(const StatedMemory& memory) const {
    const std::string type = withoutQualifiers(memory.type);
    if (!memory.bytes.empty() || (!builtinType(type) && !m_sizes.contains(type)))
        return memory.bytes;
    Expr bytes;
    for (const Expr& extent : memory.shape)
        bytes += asOperand(extent.empty() ? "$extent" : extent) + " * ";
    return bytes.empty() ? "" : bytes + (builtinType(type) ? "sizeof(" + type + ")" : std::to_string(m_sizes.at(type)));
}

/// The operand is an array, a type, a variable, or what a pointer points to as in `*p` and `p[0]`.
Expr HostState::sizeOf(const std::string& operand) {
    if (const StatedMemory* array = memoryOf(named(operand)); array && !array->shape.empty())
        return bytesOf(*array);
    const std::size_t first = operand.starts_with('*') ? 1 : 0;
    const std::string variable = operand.substr(first, operand.find('[') - first);
    std::string type = withoutQualifiers(types.contains(variable) ? types[variable] : operand);
    if (types.contains(variable) && variable != operand && type.ends_with('*'))
        type.pop_back();
    if (builtinType(type) || type.ends_with('*'))
        return "sizeof(" + type + ")";
    return m_sizes.contains(type) ? std::to_string(m_sizes[type]) : "";
}

} // namespace kp::infer
