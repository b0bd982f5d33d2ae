#include "infer/formulas.h"
#include "infer/stated/host_arithmetic.h"
#include "infer/stated/host_calls.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/text.h"

namespace kp::infer {

namespace {

std::optional<StatedValue> followMethod(HostState& host, const HostCall& call) {
    const std::string& name = call.name;
    const StatedValue& owner = call.owner;
    StatedMemory* memory = host.memoryOf(owner);
    if (!memory)
        return std::nullopt;
    if (name == "size" || name == "length")
        return productOf(memory->shape).empty() ? StatedValue{} : statedNumber(productOf(memory->shape));
    if (isOneOf(name, {"data", "begin", "get"}))
        return owner;
    host.setFill(owner, name == "fill" ? numberOf(call[0]) : "");
    if (name == "push_back" || name == "resize")
        memory->shape.clear();
    return StatedValue{};
}

} // namespace

std::optional<StatedValue> followContainerCall(HostState& host, const HostCall& call) {
    const std::string& name = call.name;
    if (std::optional<StatedValue> result = call.isMethod ? followMethod(host, call) : std::nullopt)
        return result;
    if (!host.memoryOf(call[0]))
        return std::nullopt;
    if (name == "copy" && call.arguments.size() == 3) {
        followCopy(host, call[2], call[0]);
        return StatedValue{};
    }
    if (name == "fill")
        host.setFill(call[0], numberOf(call.arguments.back()));
    else if (name == "sequence" || name == "iota")
        host.setFill(call[0], call.arguments.size() == 2 ? "i" : "");
    else if (name != "raw_pointer_cast")
        return std::nullopt;
    return call[0];
}

std::optional<StatedValue> declareVector(HostState& host, const Node& declaration, const StatedValue& given) {
    constexpr std::string_view lead = "vector<";
    const std::string& type = declaration.type;
    const std::size_t open = type.find(lead);
    if (open == std::string::npos || !type.ends_with('>'))
        return std::nullopt;
    // It is made from another vector, from a count, or from a count and a value.
    const bool isConstructed = declaration.initialiser().is(Node::Kind::List, "(") && !given.items.empty();
    const StatedValue& first = isConstructed ? given.items[0] : given;
    StatedMemory vector =
        host.memoryOf(first) ? *host.memoryOf(first) : StatedMemory{.fill = StatedMemory::Fill::Unknown};
    if (isConstructed && !host.memoryOf(first)) {
        vector.shape = {numberOf(first)};
        vector.init = given.items.size() > 1 ? numberOf(given.items[1]) : "0";
        vector.fill = vector.init.empty() ? StatedMemory::Fill::Unknown : StatedMemory::Fill::Known;
    }
    vector.name.clear();
    vector.wasLaunched = false;
    vector.type = type.substr(open + lead.size(), type.size() - 1 - open - lead.size());
    vector.isOnDevice = contains(type, "device_vector") || contains(type, "universal");
    return host.addMemory(std::move(vector));
}

std::optional<StatedValue> followArithmeticCall(const HostState& host, const HostCall& call) {
    const std::string& name = call.name;
    const StatedValue tuple = statedTuple(call.arguments);
    if (name == "dim3" || name == "to") // JCuda's Pointer.to()
        return converted(tuple, name, host.facts.values);
    if (isOneOf(name, {"rand", "nextFloat", "nextDouble"}))
        return statedNumber(name == "rand" ? "(int)(random() * 2147483647)" : "random()");
    const bool convertsToWhole = name.starts_with("int") || name.find("int") == 1; // Also uint().
    const bool convertsToReal = name.starts_with("float") || name == "double";
    if (!host.script && (convertsToWhole || convertsToReal))
        return converted(call[0], convertsToReal ? "double" : "long", host.facts.values);
    const std::vector<Expr> numbers = extentsOf(tuple);
    if (numbers.size() == 2 && isOneOf(lowerCase(name), {"idivup", "divup", "div_up", "cdiv", "ceil_div", "ceildiv"}))
        return statedNumber(formatted("({0} + {1} - 1) / {1}", asOperand(numbers[0]), asOperand(numbers[1])));
    const bool isKnownToSetups =
        evaluateWhole(formatted("{}({})", name, numbers.size() == 2 ? "1, 1" : "1"), {}).has_value();
    if (numbers.empty() || numbers.size() > 2 || !isKnownToSetups)
        return std::nullopt;
    return statedNumber(formatted("{}({})", name, joined(numbers, ", ")));
}

} // namespace kp::infer
