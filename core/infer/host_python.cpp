// What is Python's own in host code: modules, types as values, lists, and scalars that have a type.
#include "infer/host_reader.h"
#include "infer/polynomial.h"
#include "infer/python/dtypes.h"
#include "infer/python/numpy_calls.h"
#include "infer/python/translation.h"
#include "infer/words.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

constexpr std::int64_t longestList = 4096;

StatedValue moduleNamed(std::string_view name) {
    if (isOneOf(name, {"np", "numpy"}))
        return {StatedValue::Kind::Module, "numpy"};
    return isOneOf(name, {"cp", "cupy", "gpuarray"}) ? StatedValue{StatedValue::Kind::Module, "device"} : StatedValue{};
}

} // namespace

std::optional<StatedValue> HostReader::pythonName(const std::string& name) {
    if (name == "None")
        return Value{StatedValue::Kind::None};
    if (name == imaginaryUnit)
        return number(name);
    if (name == "True" || name == "False")
        return Value{.kind = StatedValue::Kind::Number, .text = name == "True" ? "1" : "0", .type = "bool"};
    if (isOneOf(name, {"int", "float", "complex", "bool"}) ||
        (namesDtype(name) && m_variables.contains(importedModule)))
        return Value{StatedValue::Kind::DataType, typeOfDtype(name)};
    return moduleNamed(name).kind == StatedValue::Kind::Module ? std::optional(moduleNamed(name)) : std::nullopt;
}

StatedValue HostReader::pythonAttribute(const Value& owner, const std::string& name) {
    if (owner.view) {
        std::optional<Value> result = callNumPy({name, owner}, m_statement);
        if (!result)
            setFill(owner, ""); // It may be a view, through which the array is changed.
        return result.value_or(Value{});
    }
    if (owner.kind == StatedValue::Kind::DataType)
        return name == "itemsize" ? number(formatted("sizeof({})", owner.text)) : name == "type" ? owner : Value{};
    if (owner.kind == StatedValue::Kind::Number)
        return name == "nbytes" && builtinType(owner.type) ? number(formatted("sizeof({})", owner.type)) : Value{};
    if (name == "pi" || name == "newaxis")
        return name == "pi" ? number("M_PI") : Value{StatedValue::Kind::None};
    if (owner.kind == StatedValue::Kind::Module)
        return namesDtype(name)   ? Value{StatedValue::Kind::DataType, typeOfDtype(name)}
               : name == "random" ? owner
                                  : Value{};
    return moduleNamed(name);
}

/// np.float32(x) gives a scalar or an array of that type, but float(x) a plain number.
StatedValue HostReader::convertToDtype(const std::string& type, const Value& value, bool givesPlain) {
    Arrays arrays(m_statement);
    if (value.kind == StatedValue::Kind::Memory && (value.isAddress || !value.view))
        return value;
    if (value.view || value.kind == StatedValue::Kind::Tuple) {
        const Value array = givesPlain ? Value{} : arrays.fromLists(value);
        const bool isOneElement = array.view && value.view && value.view->layout && value.view->shape.empty();
        return array.view && !isOneElement ? arrays.converted(array, type, Arrays::Order::Keep) : Value{};
    }
    if (builtinType(type)->kind != Type::Kind::Scalar)
        return {};
    Value scalar = converted(value, isFloating(builtinType(type)->scalar) ? "double" : "long");
    scalar.type = givesPlain ? "" : type;
    return scalar;
}

std::optional<StatedValue> HostReader::callPython(const Node& callee, const Value& owner, const Arguments& arguments) {
    const std::string& name = callee.text;
    const bool isBare = callee.kind == Node::Kind::Name;
    const Value function = isBare || owner.view ? owner : pythonAttribute(owner, name);
    if (function.kind == StatedValue::Kind::DataType)
        return convertToDtype(function.text, arguments.values.empty() ? number("0") : arguments[0],
                              isOneOf(name, {"int", "float", "bool"}));
    if (isBare && name == "len") {
        const Value& sized = arguments[0];
        return sized.view && !sized.view->shape.empty() ? number(sized.view->shape[0])
               : sized.kind == StatedValue::Kind::Tuple ? number(std::to_string(sized.items.size()))
                                                        : Value{};
    }
    if (isBare && (name == "list" || name == "tuple"))
        return arguments[0];
    PythonCall call{name, isBare ? named(importedModule) : owner, arguments.values};
    for (const auto& [keyword, node] : arguments.keywords)
        call.keywords[keyword] = evaluate(*node);
    if (isBare && name == "range")
        call = {"arange", moduleNamed("numpy"), arguments.values};
    if (std::optional<Value> result = callNumPy(call, m_statement))
        return result;
    if (std::optional<Value> result = name == "rand" ? std::nullopt : callArithmetic(name, arguments)) {
        // The results of NumPy's functions are its own scalars, and Python's roundings give integers.
        const bool isPlain =
            call.owner.kind != StatedValue::Kind::Module &&
            std::ranges::all_of(arguments.values, [](const Value& value) { return value.type.empty(); });
        const bool rounds = isOneOf(name, {"ceil", "floor", "round"}) && arguments.values.size() == 1;
        *result = isPlain && rounds ? converted(*result, "long") : *result;
        result->type = isPlain ? "" : unknownType;
        return result;
    }
    setFill(owner, "");
    for (const auto& [keyword, value] : call.keywords)
        setFill(value, "");
    return std::nullopt;
}

std::optional<StatedValue> HostReader::pythonBinary(const std::string& mark, const Value& left, const Value& right) {
    Arrays arrays(m_statement);
    if (left.kind == StatedValue::Kind::Memory || right.kind == StatedValue::Kind::Memory) {
        const auto isArithmetic = [](const Value& value) {
            return value.kind != StatedValue::Kind::Memory || (value.view && !value.isAddress);
        };
        return isArithmetic(left) && isArithmetic(right) ? arrays.combined(mark, left, right) : Value{};
    }
    if (left.kind != StatedValue::Kind::Tuple)
        return std::nullopt;
    Value list = left;
    if (mark == "+" && right.kind == StatedValue::Kind::Tuple &&
        std::ssize(left.items) + std::ssize(right.items) <= longestList) {
        list.items.insert(list.items.end(), right.items.begin(), right.items.end());
        return list;
    }
    const std::int64_t times = mark == "*" ? arrays.wholeNumber(right).value_or(0) : 0;
    if (times < 1 || std::ranges::count(left.items, StatedValue::Kind::Number, &Value::kind) != std::ssize(left.items))
        return Value{};
    if (times * std::ssize(left.items) > longestList) {
        return left.items.size() > 1
                   ? Value{}
                   : arrays.create({right.text}, typeOfPlainNumber(left.items[0].text, m_statement.values),
                                   Arrays::Contents::of(left.items[0].text), false);
    }
    for (std::int64_t copy = 1; copy < times; ++copy)
        list.items.insert(list.items.end(), left.items.begin(), left.items.end());
    return list;
}

bool HostReader::storeInArray(const Node& target, const Value& value) {
    const Value part =
        m_doubts == 0 && m_counters.empty() && target.kind == Node::Kind::Index ? evaluate(target) : Value{};
    if (part.view)
        Arrays(m_statement).store(part, value);
    return part.view.has_value();
}

void HostReader::checkPyCudaCopy(const std::string& name, const Arguments& arguments) {
    const bool toDevice = name.starts_with("memcpy_htod");
    const StatedMemory* device = memoryOf(arguments[toDevice ? 0 : 1]);
    const StatedMemory* host = memoryOf(arguments[toDevice ? 1 : 0]);
    if ((!toDevice && !name.starts_with("memcpy_dtoh")) || !device || !host || !isInOwnLines())
        return;
    const auto nameAt = [&](bool ofDevice) {
        const Node& node = *arguments.nodes[ofDevice == toDevice ? 0 : 1];
        return node.kind == Node::Kind::Name ? node.text : ofDevice ? "the allocation" : "the array";
    };
    Finding finding{.kind = FindingKind::Setup, .line = m_line};
    const bool isWhole = arguments[toDevice ? 1 : 0].view && !arguments[toDevice ? 1 : 0].view->layout;
    const auto room = evaluateWhole(bytesOf(*device), m_statement.values);
    const std::int64_t bytes = evaluateWhole(bytesOf(*host), m_statement.values).value_or(0);
    if (!device->isOnDevice && host->isOnDevice) {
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
    m_statement.findings.push_back(std::move(finding));
}

} // namespace kp::infer
