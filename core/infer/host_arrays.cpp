// Arrays that know their size: those of Java, and the vectors of the standard library and of Thrust.
#include "infer/host_reader.h"
#include "infer/python/arrays.h"
#include "infer/words.h"
#include "syntax/text.h"

namespace kp::infer {

using Fill = StatedMemory::Fill;

std::optional<StatedValue> HostReader::callMethod(const std::string& name, const Value& owner,
                                                  const Arguments& arguments) {
    StatedMemory* memory = memoryOf(owner);
    if (!memory)
        return std::nullopt;
    if (name == "size" || name == "length")
        return productOf(memory->shape).empty() ? Value{} : number(productOf(memory->shape));
    if (isOneOf(name, {"data", "begin", "get"}))
        return owner;
    setFill(owner, name == "fill" ? numberOf(arguments[0]) : "");
    if (name == "push_back" || name == "resize")
        memory->shape.clear();
    return Value{};
}

std::optional<StatedValue> HostReader::callOnArray(const Node& callee, const Value& owner, const Arguments& arguments) {
    const std::string& name = callee.text;
    if (std::optional<Value> result =
            callee.kind == Node::Kind::Member ? callMethod(name, owner, arguments) : std::nullopt)
        return result;
    if (!memoryOf(arguments[0]))
        return std::nullopt;
    if (name == "copy" && arguments.values.size() == 3) {
        copy(arguments[2], arguments[0]);
        return Value{};
    }
    if (name == "fill")
        setFill(arguments[0], numberOf(arguments.values.back()));
    else if (name == "sequence" || name == "iota")
        setFill(arguments[0], arguments.values.size() == 2 ? "i" : "");
    else if (name != "raw_pointer_cast")
        return std::nullopt;
    return arguments[0];
}

std::optional<StatedValue> HostReader::declareVector(const Node& node, const Value& given) {
    const std::size_t open = node.type.find("vector<");
    if (open == std::string::npos || !node.type.ends_with('>'))
        return std::nullopt;
    const bool isConstructed = node.parts[0].is(Node::Kind::List, "(") && !given.items.empty();
    const Value& first = isConstructed ? given.items[0] : given;
    StatedMemory vector = memoryOf(first) ? *memoryOf(first) : StatedMemory{.fill = Fill::Unknown};
    if (isConstructed && !memoryOf(first)) {
        vector.shape = {numberOf(first)};
        vector.init = given.items.size() > 1 ? numberOf(given.items[1]) : "0";
        vector.fill = vector.init.empty() ? Fill::Unknown : Fill::Known;
    }
    vector.name.clear();
    vector.wasLaunched = false;
    vector.type = node.type.substr(open + 7, node.type.size() - open - 8);
    vector.isOnDevice =
        node.type.find("device_vector") != std::string::npos || node.type.find("universal") != std::string::npos;
    return addMemory(std::move(vector));
}

} // namespace kp::infer
