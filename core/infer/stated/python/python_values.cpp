#include "infer/stated/python/python_values.h"

#include "infer/formulas.h"
#include "infer/stated/host_arithmetic.h"
#include "infer/stated/host_calls.h"
#include "infer/stated/python/dtypes.h"
#include "infer/stated/python/numpy_calls.h"
#include "infer/stated/python/translation.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

StatedValue moduleNamed(std::string_view name) {
    if (isOneOf(name, {"np", "numpy"}))
        return {StatedValue::Kind::Module, "numpy"};
    return isOneOf(name, {"cp", "cupy", "gpuarray"}) ? StatedValue{StatedValue::Kind::Module, "device"} : StatedValue{};
}

/// np.float32(x) gives a scalar or an array of that type, but float(x) a plain number.
StatedValue convertToDtype(HostState& host, const std::string& type, const StatedValue& value, bool givesPlain) {
    Arrays arrays(host.facts);
    if (value.kind == StatedValue::Kind::Memory && (value.isAddress || !value.view))
        return value;
    if (value.view || value.kind == StatedValue::Kind::Tuple) {
        const StatedValue array = givesPlain ? StatedValue{} : arrays.fromLists(value);
        const bool isOneElement = array.view && value.view && value.view->layout && value.view->shape.empty();
        return array.view && !isOneElement ? arrays.converted(array, type, Arrays::Order::Keep) : StatedValue{};
    }
    if (builtinType(type)->kind != Type::Kind::Scalar)
        return {};
    StatedValue scalar = converted(value, isFloating(builtinType(type)->scalar) ? "double" : "long", host.facts.values);
    scalar.type = givesPlain ? "" : type;
    return scalar;
}

} // namespace

std::optional<StatedValue> pythonName(const std::string& name, bool importsNames) {
    if (name == "None")
        return StatedValue{StatedValue::Kind::None};
    if (name == imaginaryUnit)
        return statedNumber(name);
    if (name == "True" || name == "False")
        return StatedValue{.kind = StatedValue::Kind::Number, .text = name == "True" ? "1" : "0", .type = "bool"};
    if (isOneOf(name, {"int", "float", "complex", "bool"}) || (namesDtype(name) && importsNames))
        return StatedValue{StatedValue::Kind::DataType, typeOfDtype(name)};
    return moduleNamed(name).kind == StatedValue::Kind::Module ? std::optional(moduleNamed(name)) : std::nullopt;
}

StatedValue pythonAttribute(HostState& host, const StatedValue& owner, const std::string& name) {
    if (owner.view) {
        std::optional<StatedValue> result = callNumPy({name, owner}, host.facts);
        if (!result)
            host.setFill(owner, ""); // It may be a view, through which the array is changed.
        return result.value_or(StatedValue{});
    }
    if (owner.kind == StatedValue::Kind::DataType)
        return name == "itemsize" ? statedNumber(formatted("sizeof({})", owner.text))
               : name == "type"   ? owner
                                  : StatedValue{};
    if (owner.kind == StatedValue::Kind::Number)
        return name == "nbytes" && builtinType(owner.type) ? statedNumber(formatted("sizeof({})", owner.type))
                                                           : StatedValue{};
    if (name == "pi" || name == "newaxis")
        return name == "pi" ? statedNumber("M_PI") : StatedValue{StatedValue::Kind::None};
    if (owner.kind == StatedValue::Kind::Module)
        return namesDtype(name)   ? StatedValue{StatedValue::Kind::DataType, typeOfDtype(name)}
               : name == "random" ? owner
                                  : StatedValue{};
    return moduleNamed(name);
}

std::optional<StatedValue> followPythonCall(HostState& host, const HostCall& call) {
    const std::string& name = call.name;
    const StatedValue& owner = call.owner;
    const bool isBare = !call.isMethod;
    const StatedValue function = isBare || owner.view ? owner : pythonAttribute(host, owner, name);
    if (function.kind == StatedValue::Kind::DataType)
        return convertToDtype(host, function.text, call.arguments.empty() ? statedNumber("0") : call[0],
                              isOneOf(name, {"int", "float", "bool"}));
    if (isBare && name == "len") {
        const StatedValue& sized = call[0];
        return sized.view && !sized.view->shape.empty() ? statedNumber(sized.view->shape[0])
               : sized.kind == StatedValue::Kind::Tuple ? statedNumber(std::to_string(sized.items.size()))
                                                        : StatedValue{};
    }
    if (isBare && (name == "list" || name == "tuple"))
        return call[0];
    PythonCall numpyCall{name, isBare ? host.named(importedModule) : owner, call.arguments, call.keywords};
    if (isBare && name == "range")
        numpyCall = {"arange", moduleNamed("numpy"), call.arguments};
    if (std::optional<StatedValue> result = callNumPy(numpyCall, host.facts))
        return result;
    if (std::optional<StatedValue> result = name == "rand" ? std::nullopt : followArithmeticCall(host, call)) {
        // The results of NumPy's functions are its own scalars, and Python's roundings give integers.
        const bool isPlain =
            numpyCall.owner.kind != StatedValue::Kind::Module &&
            std::ranges::all_of(call.arguments, [](const StatedValue& value) { return value.type.empty(); });
        const bool rounds = isOneOf(name, {"ceil", "floor", "round"}) && call.arguments.size() == 1;
        *result = isPlain && rounds ? converted(*result, "long", host.facts.values) : *result;
        result->type = isPlain ? "" : unknownType;
        return result;
    }
    // What is not known may change the array that it is called on, or one such as out=.
    host.setFill(owner, "");
    for (const auto& [keyword, value] : call.keywords)
        host.setFill(value, "");
    return std::nullopt;
}

std::optional<StatedValue> pythonBinary(StatedFacts& facts, const std::string& mark, const StatedValue& left,
                                        const StatedValue& right) {
    Arrays arrays(facts);
    if (left.kind == StatedValue::Kind::Memory || right.kind == StatedValue::Kind::Memory) {
        const auto isArithmetic = [](const StatedValue& value) {
            return value.kind != StatedValue::Kind::Memory || (value.view && !value.isAddress);
        };
        return isArithmetic(left) && isArithmetic(right) ? arrays.combined(mark, left, right) : StatedValue{};
    }
    if (left.kind != StatedValue::Kind::Tuple)
        return std::nullopt;
    StatedValue list = left;
    if (mark == "+" && right.kind == StatedValue::Kind::Tuple &&
        std::ssize(left.items) + std::ssize(right.items) <= longestList) {
        list.items.insert(list.items.end(), right.items.begin(), right.items.end());
        return list;
    }
    // `[0] * n` repeats a list. One that is too long to write out becomes an array.
    const std::int64_t times = mark == "*" ? arrays.wholeNumber(right).value_or(0) : 0;
    if (times < 1 ||
        std::ranges::count(left.items, StatedValue::Kind::Number, &StatedValue::kind) != std::ssize(left.items))
        return StatedValue{};
    if (times * std::ssize(left.items) > longestList) {
        return left.items.size() > 1 ? StatedValue{}
                                     : arrays.create({right.text}, typeOfPlainNumber(left.items[0].text, facts.values),
                                                     Arrays::Contents::of(left.items[0].text), false);
    }
    for (std::int64_t copy = 1; copy < times; ++copy)
        list.items.insert(list.items.end(), left.items.begin(), left.items.end());
    return list;
}

void checkPyCudaCopy(HostState& host, const HostCall& call) {
    const std::string& name = call.name;
    const bool toDevice = name.starts_with("memcpy_htod");
    const StatedMemory* device = host.memoryOf(call[toDevice ? 0 : 1]);
    const StatedMemory* onHost = host.memoryOf(call[toDevice ? 1 : 0]);
    if ((!toDevice && !name.starts_with("memcpy_dtoh")) || !device || !onHost || !host.isOwnLine(call.line))
        return;
    const auto nameAt = [&](bool ofDevice) {
        const Node& node = *call.nodes[ofDevice == toDevice ? 0 : 1];
        return node.kind == Node::Kind::Name ? node.text : ofDevice ? "the allocation" : "the array";
    };
    Finding finding{.kind = FindingKind::Setup, .line = call.line};
    const bool isWhole = call[toDevice ? 1 : 0].view && !call[toDevice ? 1 : 0].view->layout;
    const auto room = evaluateWhole(host.bytesOf(*device), host.facts.values);
    const std::int64_t bytes = evaluateWhole(host.bytesOf(*onHost), host.facts.values).value_or(0);
    if (!device->isOnDevice && onHost->isOnDevice) {
        finding.message = formatted("{} copies {}, but {} is on the device and {} on the host", name,
                                    toDevice ? "from the host to the device" : "from the device to the host",
                                    nameAt(false), nameAt(true));
        finding.hint = "the destination comes first: memcpy_htod(device, host) and memcpy_dtoh(host, device)";
    } else if (isWhole && room && bytes > *room) {
        finding.message = formatted("{} copies all {} of {}, but {} has {}", name, counted(bytes, "byte"),
                                    nameAt(false), nameAt(true), withCommas(*room));
        finding.hint = formatted("mem_alloc() counts bytes, as {}.nbytes does; and NumPy's default types have 8 bytes",
                                 nameAt(false));
    } else {
        return;
    }
    host.facts.findings.push_back(std::move(finding));
}

} // namespace kp::infer
