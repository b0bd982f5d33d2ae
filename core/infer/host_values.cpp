#include "infer/host_reader.h"
#include "infer/polynomial.h"
#include "infer/python/arrays.h"
#include "infer/words.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

using Kind = Node::Kind;

constexpr std::size_t longestText = 2000;

/// Whether the expression has no operator outside brackets but these.
bool joinsOnlyBy(const Expr& text, Words marks) {
    int depth = 0;
    return std::ranges::all_of(lex(text), [&](const Token& token) {
        depth += (token.text == "(") - (token.text == ")");
        return depth > 0 || token.kind != Token::Kind::Punctuation || token.text == ")" || isOneOf(token.text, marks);
    });
}

std::string withoutQualifiers(std::string_view type) {
    std::string bare;
    for (const Token& token : lex(type)) {
        if (!isOneOf(token.text, {"const", "constexpr", "static", "final", "private", "public", "struct"}))
            bare.append(bare.empty() || token.kind != Token::Kind::Name || bare.ends_with(':') ? "" : " ")
                .append(token.text);
    }
    return bare;
}

} // namespace

const StatedValue& HostReader::Arguments::operator[](std::size_t place) const {
    static const Value missing;
    return place < values.size() ? values[place] : missing;
}

Expr numberOf(const StatedValue& value) {
    if (value.kind == StatedValue::Kind::Unknown)
        return isIdentifier(value.text) ? "$" + value.text : "";
    return value.kind == StatedValue::Kind::Number ? value.text : "";
}

std::vector<Expr> extentsOf(const StatedValue& value) {
    std::vector<Expr> extents;
    for (const StatedValue& item : value.kind == StatedValue::Kind::Tuple ? value.items : std::vector{value})
        extents.push_back(numberOf(item));
    return std::ranges::count(extents, "") > 0 ? std::vector<Expr>{} : extents;
}

/// Unknown where Python's * spreads what is no known list.
StatedValue HostReader::tupleOf(std::span<const Node> nodes) {
    Value tuple{Value::Kind::Tuple};
    for (const Node& node : nodes) {
        const bool isSpread = m_python && node.is(Kind::Unary, "*");
        Value value = evaluate(isSpread ? node.parts[0] : node);
        if (!isSpread)
            tuple.items.push_back(std::move(value));
        else if (value.kind == Value::Kind::Tuple)
            std::ranges::move(value.items, std::back_inserter(tuple.items));
        else
            return {};
    }
    return tuple;
}

StatedValue HostReader::addMemory(StatedMemory memory) {
    m_statement.memories.push_back(std::move(memory));
    return {.kind = Value::Kind::Memory, .memory = m_statement.memories.size() - 1};
}

StatedMemory* HostReader::memoryOf(const Value& value) {
    return value.kind == Value::Kind::Memory ? &m_statement.memories[value.memory] : nullptr;
}

void HostReader::setFill(const Value& target, const Expr& init) {
    StatedMemory* memory = memoryOf(target);
    if (!memory || memory->wasLaunched)
        return;
    const bool isKnown =
        !init.empty() && target.text.empty() && !(target.view && target.view->layout) && init.size() < longestText;
    memory->fill = isKnown ? StatedMemory::Fill::Known : StatedMemory::Fill::Unknown;
    memory->init = isKnown ? init : "";
    memory->data.clear();
}

Expr HostReader::bytesOf(const StatedMemory& memory) const {
    const std::string type = withoutQualifiers(memory.type);
    if (!memory.bytes.empty() || (!builtinType(type) && !m_sizes.contains(type)))
        return memory.bytes;
    Expr bytes;
    for (const Expr& extent : memory.shape)
        bytes += asOperand(extent.empty() ? "$extent" : extent) + " * ";
    return bytes.empty() ? "" : bytes + (builtinType(type) ? "sizeof(" + type + ")" : std::to_string(m_sizes.at(type)));
}

Expr HostReader::sizeOfText(const std::string& text) {
    if (const StatedMemory* array = memoryOf(named(text)); array && !array->shape.empty())
        return bytesOf(*array);
    const std::size_t first = text.starts_with('*') ? 1 : 0;
    const std::string variable = text.substr(first, text.find('[') - first);
    std::string type = withoutQualifiers(m_types.contains(variable) ? m_types[variable] : text);
    if (m_types.contains(variable) && variable != text && type.ends_with('*'))
        type.pop_back();
    if (builtinType(type) || type.ends_with('*'))
        return "sizeof(" + type + ")";
    return m_sizes.contains(type) ? std::to_string(m_sizes[type]) : "";
}

StatedValue HostReader::converted(Value value, std::string_view type) const {
    if (type.find("dim3") != std::string_view::npos) {
        for (Value& item : value.items)
            item = converted(item, "int");
    }
    const std::optional<Type> target = builtinType(withoutQualifiers(type));
    if (!target || value.kind != Value::Kind::Number)
        return value;
    const auto anyNumber = [](const std::string& name) { return name.starts_with('$') ? "1" : ""; };
    const std::optional<Number> known = infer::evaluate(withNamesReplaced(value.text, anyNumber), m_statement.values);
    if (!known || (known->kind == Number::Kind::Real) != isFloating(target->scalar))
        value.text = (isFloating(target->scalar)           ? "(double)"
                      : known && known->real() > INT32_MAX ? "(long)"
                                                           : "(int)") +
                     asOperand(value.text);
    return value;
}

StatedValue HostReader::named(const std::string& name) {
    if (const auto found = m_variables.find(name); found != m_variables.end())
        return found->second;
    if (std::ranges::count(m_kernels, name) > 0)
        return {Value::Kind::Kernel, name};
    if (std::optional<Value> value = m_python ? pythonName(name) : std::nullopt)
        return *value;
    if (isOneOf(name, {"NULL", "nullptr", "null", "false", "true", "RAND_MAX", "M_PI"}))
        return number(name == "RAND_MAX" ? "2147483647" : name == "M_PI" ? name : name == "true" ? "1" : "0");
    return {.text = name};
}

StatedValue HostReader::member(const Node& node) {
    if (node.parts[0].text == "Sizeof")
        return number(node.text == "BYTE"      ? "1"
                      : node.text == "POINTER" ? "8"
                                               : "sizeof(" + lowerCase(node.text) + ")");
    Value owner = evaluate(node.parts[0]);
    if (m_python)
        return pythonAttribute(owner, node.text);
    if (owner.kind == Value::Kind::Tuple && isOneOf(node.text, {"x", "y", "z"})) {
        const std::size_t axis = node.text[0] - 'x';
        return axis < owner.items.size() ? owner.items[axis] : number("1");
    }
    return callMethod(node.text, owner, {}).value_or(Value{});
}

StatedValue HostReader::binary(const std::string& mark, const Value& left, const Value& right) {
    if (std::optional<Value> result = m_python ? pythonBinary(mark, left, right) : std::nullopt)
        return *result;
    Value result = arithmetic(mark, left, right);
    if (!left.type.empty() || !right.type.empty())
        result.type = unknownType;
    return result;
}

StatedValue HostReader::arithmetic(const std::string& mark, const Value& left, const Value& right) {
    const Expr second = numberOf(right);
    if (memoryOf(left))
        return mark == "+" && !second.empty()
                   ? Value{.kind = left.kind, .text = left.text + " + " + asOperand(second), .memory = left.memory}
                   : Value{};
    const Expr first = numberOf(left);
    if (first.empty() || second.empty() || first.size() + second.size() > longestText)
        return {};
    if (mark == "@") {
        const Value power = number(formatted("pow({}, {})", first, second));
        return (first + second).find_first_of(".-") == Expr::npos ? converted(power, "long") : power;
    }
    const bool adds = mark == "+" || mark == "-";
    const bool multiplies = isOneOf(mark, {"*", "/", "%"});
    const bool firstIsTight =
        (adds && joinsOnlyBy(first, {"+", "-", "*", "/", "%"})) || (multiplies && joinsOnlyBy(first, {"*", "/", "%"}));
    const bool secondIsTight = adds && joinsOnlyBy(second, {"*", "/", "%"});
    return number(formatted("{} {} {}", firstIsTight ? first : asOperand(first), mark,
                            secondIsTight ? second : asOperand(second)));
}

StatedValue HostReader::evaluate(const Node& node) {
    switch (node.kind) {
    case Kind::Name: {
        Value value = named(node.text);
        value.variable = node.text;
        return value;
    }
    case Kind::Number:
        return number(node.text.ends_with("d") && !node.text.starts_with("0x")
                          ? node.text.substr(0, node.text.size() - 1)
                          : node.text);
    case Kind::String:
        return std::ranges::count(m_kernels, node.text.substr(0, node.text.find('<'))) > 0
                   ? Value{Value::Kind::Kernel, node.text}
                   : Value{m_python ? Value::Kind::Text : Value::Kind::Unknown, m_python ? node.text : ""};
    case Kind::SizeOf: {
        const Expr bytes = sizeOfText(node.text);
        return bytes.empty() ? Value{} : number(bytes);
    }
    case Kind::Unary: {
        Value operand =
            evaluate(node.parts[0].kind == Kind::Index && node.text == "&" ? node.parts[0].parts[0] : node.parts[0]);
        if (node.text == "&")
            return node.parts[0].kind == Kind::Index && node.parts[0].parts[1].text != "0"
                       ? binary("+", operand, evaluate(node.parts[0].parts[1]))
                       : operand;
        if (operand.view && node.text == "-")
            return binary("*", operand, number("-1"));
        if (node.text == "*" || numberOf(operand).empty())
            return {};
        return {.kind = Value::Kind::Number, .text = node.text + asOperand(numberOf(operand)), .type = operand.type};
    }
    case Kind::Binary: {
        const Value left = evaluate(node.parts[0]);
        return binary(node.text, left, evaluate(node.parts[1]));
    }
    case Kind::Choice: {
        const std::vector<Expr> parts = extentsOf(
            {Value::Kind::Tuple, "", {evaluate(node.parts[0]), evaluate(node.parts[1]), evaluate(node.parts[2])}});
        return parts.empty() ? Value{} : number(formatted("{} ? {} : {}", parts[0], parts[1], asOperand(parts[2])));
    }
    case Kind::Index: {
        const Value whole = evaluate(node.parts[0]);
        const Value index = evaluate(node.parts[1]);
        if (whole.view)
            return Arrays(m_statement).subscripted(whole, index);
        const std::int64_t count = std::ssize(whole.items);
        const std::int64_t place = evaluateWhole(numberOf(index), m_statement.values).value_or(count);
        return place < count && place >= -count ? whole.items[place < 0 ? place + count : place] : Value{};
    }
    case Kind::Slice:
    case Kind::List: {
        Value tuple = tupleOf(node.parts);
        if (tuple.kind == Value::Kind::Tuple)
            tuple = {node.kind == Kind::Slice ? Value::Kind::Slice : tuple.kind, node.text, std::move(tuple.items)};
        return tuple.kind == Value::Kind::Slice && tuple.items.size() != 3 ? Value{} : tuple;
    }
    case Kind::New: {
        StatedMemory array{.type = node.type, .fill = StatedMemory::Fill::Unknown};
        for (const Node& extent : node.parts)
            array.shape.push_back(numberOf(evaluate(extent)));
        return addMemory(std::move(array));
    }
    case Kind::Assign: return assign(node);
    case Kind::Member: return member(node);
    case Kind::Cast: {
        const Value operand = evaluate(node.parts[0]);
        const bool isOpenNumber = operand.kind == Value::Kind::Unknown && isOneOf(node.type, {"float", "double"}) &&
                                  !numberOf(operand).empty();
        return converted(isOpenNumber ? number(numberOf(operand)) : operand, node.type);
    }
    case Kind::Call: return call(node);
    case Kind::Launch: launchWithChevrons(node); return {};
    default: return {};
    }
}

} // namespace kp::infer
