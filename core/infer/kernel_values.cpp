#include "infer/kernel_walk.h"
#include "infer/words.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

using Kind = Node::Kind;

Value KernelWalk::evaluate(const Node& node) {
    switch (node.kind) {
    case Kind::Name: return named(node.text);
    case Kind::Number:
    case Kind::SizeOf: {
        const std::optional<Number> known =
            infer::evaluate(node.kind == Kind::Number ? node.text : "sizeof(" + node.text + ")", {});
        return known ? Value{known->real()} : unknown();
    }
    case Kind::Unary: return unary(node);
    case Kind::Binary: {
        if (node.text == "&&" || node.text == "||")
            return logical(node);
        const Value left = evaluate(node.parts[0]);
        return binary(node.text, left, evaluate(node.parts[1]));
    }
    case Kind::Assign: return assign(node);
    case Kind::Choice: return choice(node);
    case Kind::Call: return call(node);
    case Kind::Index: return load(addressOf(node), node.line);
    case Kind::Member: return member(node);
    case Kind::Cast: return cast(node.type, evaluate(node.parts[0]));
    case Kind::List:
        for (const Node& part : node.parts)
            evaluate(part);
        return unknown();
    default: return unknown();
    }
}

Value KernelWalk::named(const std::string& name) {
    for (Symbol& symbol : m_facts.symbols)
        symbol.isUsed |= symbol.name == name || symbol.name.starts_with(fieldSymbol(name, ""));
    for (const Variables* variables : {&m_locals, &m_globals}) {
        if (const auto found = variables->find(name); found != variables->end())
            return found->second;
    }
    if (isOneOf(name, {"true", "false", "warpSize"}))
        return {name == "warpSize" ? 32 : name == "true" ? 1 : 0};
    return unknown();
}

Value KernelWalk::member(const Node& node) {
    const std::string& owner = node.parts[0].text;
    if (isOneOf(node.text, {"x", "y", "z"})) {
        const int axis = node.text[0] - 'x';
        if (owner == "blockDim" || owner == "gridDim")
            return {Polynomial::factor(owner == "blockDim" ? blockSymbol(axis) : gridSymbol(axis))};
        if (owner == "threadIdx" || owner == "blockIdx") {
            (owner == "threadIdx" ? m_facts.readsThread : m_facts.readsBlock)[axis] = true;
            return {vary({.kind = owner == "threadIdx" ? Varying::Kind::Thread : Varying::Kind::Block, .axis = axis})};
        }
    }
    const Value whole = evaluate(node.parts[0]);
    const Value* field = findNamed(whole.fields, node.text);
    return field ? *field : unknown();
}

Value KernelWalk::unary(const Node& node) {
    if (node.text == "&")
        return addressOf(node.parts[0]);
    Value operand = evaluate(node.parts[0]);
    if (node.text == "*")
        return load(operand, node.line);
    if (node.text != "!")
        return {node.text == "+" ? operand.number : operand.number * -1 - (node.text == "~" ? 1 : 0)};
    const std::optional<double> known = operand.array.empty() ? operand.number.constant() : std::nullopt;
    return {.number = known ? Polynomial(*known == 0) : vary({}),
            .whenTrue = operand.whenFalse,
            .whenFalse = operand.whenTrue};
}

Value KernelWalk::logical(const Node& node) {
    const auto promised = node.text == "&&" ? &Value::whenTrue : &Value::whenFalse;
    const std::size_t outer = m_limits.size();
    Value result = unknown();
    for (const Node& part : node.parts) {
        const Limits limits = evaluate(part).*promised;
        (result.*promised).insert((result.*promised).end(), limits.begin(), limits.end());
        promise(limits);
    }
    m_limits.resize(outer);
    return result;
}

Value KernelWalk::choice(const Node& node) {
    const Value condition = evaluate(node.parts[0]);
    if (const std::optional<double> known = condition.number.constant(); known && condition.array.empty())
        return evaluate(node.parts[*known != 0 ? 1 : 2]);
    const Limits outer = m_limits;
    promise(condition.whenTrue);
    const Value first = evaluate(node.parts[1]);
    m_limits = outer;
    promise(condition.whenFalse);
    const Value second = evaluate(node.parts[2]);
    m_limits = outer;
    return either(first, condition.whenTrue, second, condition.whenFalse);
}

Value* KernelWalk::variableAt(const Node& node) {
    if (node.kind == Kind::Name)
        return m_locals.contains(node.text) ? &m_locals[node.text] : nullptr;
    Value* owner = node.kind == Kind::Member ? variableAt(node.parts[0]) : nullptr;
    if (owner && !findNamed(owner->fields, node.text))
        owner->fields.push_back({.number = vary({}), .name = node.text});
    return owner ? findNamed(owner->fields, node.text) : nullptr;
}

Value KernelWalk::assign(const Node& node) {
    Value value = evaluate(node.parts[1]);
    if (Value* variable = variableAt(node.parts[0])) {
        const Value before = *variable;
        *variable = node.text == "=" ? value : binary(node.text.substr(0, node.text.size() - 1), before, value);
        variable->name = before.name;
        return node.type == "after" ? before : *variable;
    }
    const Value place = addressOf(node.parts[0]);
    if (node.text != "=")
        noteAccess(place, node.line, false);
    noteAccess(place, node.line, true);
    return node.text == "=" ? value : unknown();
}

Value KernelWalk::cast(const std::string& type, Value value) {
    Array* array = findNamed(m_facts.arrays, value.array);
    if (!array || !type.ends_with('*'))
        return value;
    std::string target;
    for (const Token& token : lex(type)) {
        if (!isOneOf(token.text, {"const", "volatile", "*"}))
            target.append(target.empty() ? "" : " ").append(token.text);
    }
    const std::optional<Type> known = builtinType(target);
    value.stride = known && array->element.size > 0 ? static_cast<double>(known->size) / array->element.size : 1;
    array->escapes |= !known;
    return value;
}

Value KernelWalk::addressOf(const Node& node) {
    if (node.is(Kind::Unary, "*"))
        return evaluate(node.parts[0]);
    if (node.kind == Kind::Member || node.kind == Kind::Cast)
        return addressOf(node.parts[0]);
    if (node.kind != Kind::Index)
        return unknown();
    const Value pointer = evaluate(node.parts[0]);
    const Value index = evaluate(node.parts[1]);
    return pointer.array.empty() ? unknown() : binary("+", pointer, index);
}

void KernelWalk::noteAccess(const Value& pointer, int line, bool isWrite) {
    Array* array = findNamed(m_facts.arrays, pointer.array);
    if (!array)
        return;
    (isWrite ? array->isWritten : array->isRead) = true;
    Access access{array->name, pointer.subscripts, pointer.stride, m_limits, line, isWrite};
    access.subscripts.push_back(pointer.number);
    m_facts.accesses.push_back(std::move(access));
}

Value KernelWalk::load(const Value& pointer, int line) {
    const Array* array = findNamed(m_facts.arrays, pointer.array);
    if (!array)
        return unknown();
    if (pointer.subscripts.size() + 1 < array->extents.size()) {
        Value row = pointer;
        row.subscripts.push_back(std::exchange(row.number, {}));
        return row;
    }
    noteAccess(pointer, line, false);
    if (array->space != Array::Space::Buffer)
        return unknown();
    // A size that is passed by pointer.
    const bool isUniform = pointer.number.isZero() && pointer.subscripts.empty() && !m_written.contains(array->name);
    const Type element = array->element;
    return valueOfType(element, pointer.array, isUniform ? std::optional(Symbol::Kind::Stored) : std::nullopt,
                       "[" + pointer.number.text());
}

Value KernelWalk::call(const Node& node) {
    const Node& callee = node.parts[0];
    std::vector<Value> arguments;
    arguments.reserve(node.parts.size());
    for (const Node& argument : std::span(node.parts).subspan(1))
        arguments.push_back(evaluate(argument));
    const auto function = std::ranges::find_if(m_functions, [&](const Node* candidate) {
        return candidate->text == callee.text && candidate->parts[0].parts.size() == arguments.size();
    });
    const bool isAtomic = callee.text.starts_with("atomic");
    if (function != m_functions.end() && callee.kind == Kind::Name && !isAtomic)
        return callFunction(**function, node, arguments);
    if (callee.kind != Kind::Member)
        return builtIn(callee.text, node, arguments);
    // The groups of cooperative_groups are structs whose fields are their member functions.
    const Value owner = evaluate(callee.parts[0]);
    const Value* field = findNamed(owner.fields, callee.text);
    return field ? *field : builtIn(callee.text, node, arguments);
}

Value KernelWalk::builtIn(const std::string& name, const Node& node, const std::vector<Value>& arguments) {
    const std::size_t count = arguments.size();
    if (count == 2 && isOneOf(name, {"min", "max", "umin", "umax", "fminf", "fmaxf", "MIN", "MAX"}))
        return {extreme(lowerCase(name).find("min") != std::string::npos, arguments[0].number, arguments[1].number)};
    if (count == 2 && isOneOf(name, {"__mul24", "__umul24"}))
        return binary("*", arguments[0], arguments[1]);
    if (count == 1 && (builtinType(name) || isOneOf(name, {"ceil", "ceilf", "floor", "floorf", "abs"})))
        return arguments[0];
    if (count == 1 && name.starts_with("__ld"))
        return load(arguments[0], node.line);
    if (name == "this_grid" || name == "this_thread_block") {
        const bool isGrid = name == "this_grid";
        const Polynomial block = Polynomial::factor(blockSymbol(0));
        const Polynomial rank =
            vary({.kind = Varying::Kind::Thread}) + (isGrid ? vary({.kind = Varying::Kind::Block}) * block : 0);
        return {.number = vary({}),
                .fields = {{.number = rank, .name = "thread_rank"},
                           {.number = isGrid ? block * Polynomial::factor(gridSymbol(0)) : block, .name = "size"}}};
    }
    if (name.starts_with("make_") && count <= 4) {
        Value vector = unknown();
        for (std::size_t place = 0; place < count; ++place)
            vector.fields.push_back({.number = arguments[place].number, .name = std::string(1, "xyzw"[place])});
        return vector;
    }
    Array* array = count > 0 ? findNamed(m_facts.arrays, arguments[0].array) : nullptr;
    if (array && count > 1 && name.starts_with("tex")) {
        Value texel{.number = arguments[1].number, .array = array->name};
        if (name == "tex2D" && count > 2)
            texel.subscripts = {arguments[2].number};
        array->extents.resize(texel.subscripts.size() + 1);
        array->element = builtinType(node.parts[0].type).value_or(array->element);
        noteAccess(texel, node.line, false);
        return unknown();
    }
    if (array && name.starts_with("atomic")) {
        array->startsAtZero |= name.find("Min") == std::string::npos;
        noteAccess(arguments[0], node.line, false);
        noteAccess(arguments[0], node.line, true);
        return unknown();
    }
    for (const Value& argument : arguments) {
        if (Array* handed = findNamed(m_facts.arrays, argument.array)) {
            handed->escapes |= !name.starts_with("curand");
            noteAccess(argument, node.line, false);
        }
    }
    return unknown();
}

} // namespace kp::infer
