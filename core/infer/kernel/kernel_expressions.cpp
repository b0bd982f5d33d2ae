#include "infer/formulas.h"
#include "infer/kernel/kernel_walk.h"
#include "syntax/characters.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

Value KernelWalk::evaluate(const Node& node) {
    switch (node.kind) {
    case Node::Kind::Name: return named(node.text);
    case Node::Kind::Number:
    case Node::Kind::SizeOf: {
        const std::optional<Number> known =
            evaluateFormula(node.kind == Node::Kind::Number ? node.text : "sizeof(" + node.text + ")", {});
        return known ? Value{known->real()} : unknown();
    }
    case Node::Kind::Unary: return unary(node);
    case Node::Kind::Binary: {
        if (node.text == "&&" || node.text == "||")
            return logical(node);
        const Value left = evaluate(node.left());
        return m_math.binary(node.text, left, evaluate(node.right()));
    }
    case Node::Kind::Assign: return assign(node);
    case Node::Kind::Choice: return choice(node);
    case Node::Kind::Call: return call(node);
    case Node::Kind::Index: return load(addressOf(node), node.line);
    case Node::Kind::Member: return member(node);
    case Node::Kind::Cast: return cast(node.type, evaluate(node.operand()));
    case Node::Kind::List:
        for (const Node& part : node.items())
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
    const std::string& owner = node.owner().text;
    if (isOneOf(node.text, {"x", "y", "z"})) {
        const int axis = node.text[0] - 'x';
        if (owner == "blockDim" || owner == "gridDim")
            return {Polynomial::factor(owner == "blockDim" ? blockSymbol(axis) : gridSymbol(axis))};
        if (owner == "threadIdx" || owner == "blockIdx") {
            (owner == "threadIdx" ? m_facts.readsThread : m_facts.readsBlock)[axis] = true;
            return {m_math.vary(
                {.kind = owner == "threadIdx" ? Varying::Kind::Thread : Varying::Kind::Block, .axis = axis})};
        }
    }
    const Value whole = evaluate(node.owner());
    const Value* field = findNamed(whole.fields, node.text);
    return field ? *field : unknown();
}

Value KernelWalk::unary(const Node& node) {
    if (node.text == "&")
        return addressOf(node.operand());
    Value operand = evaluate(node.operand());
    if (node.text == "*")
        return load(operand, node.line);
    if (node.text != "!")
        return {node.text == "+" ? operand.number : operand.number * -1 - (node.text == "~" ? 1 : 0)};
    const std::optional<bool> known = operand.knownTruth();
    return {.number = known ? Polynomial(!*known) : m_math.vary({}),
            .whenTrue = operand.whenFalse,
            .whenFalse = operand.whenTrue};
}

/// `a && b` promises both where it is true, and `a || b` both opposites where it is false. So does a, for b.
Value KernelWalk::logical(const Node& node) {
    const auto promised = node.text == "&&" ? &Value::whenTrue : &Value::whenFalse;
    const std::size_t outer = m_limits.size();
    Value result = unknown();
    for (const Node& part : node.items()) {
        const Limits limits = evaluate(part).*promised;
        (result.*promised).insert((result.*promised).end(), limits.begin(), limits.end());
        promise(limits);
    }
    m_limits.resize(outer);
    return result;
}

Value KernelWalk::choice(const Node& node) {
    const Value condition = evaluate(node.condition());
    if (const std::optional<bool> known = condition.knownTruth())
        return evaluate(*known ? node.whenTrue() : node.whenFalse());
    const Limits outer = m_limits;
    promise(condition.whenTrue);
    const Value first = evaluate(node.whenTrue());
    m_limits = outer;
    promise(condition.whenFalse);
    const Value second = evaluate(node.whenFalse());
    m_limits = outer;
    return m_math.either(first, condition.whenTrue, second, condition.whenFalse);
}

Value* KernelWalk::variableAt(const Node& node) {
    if (node.kind == Node::Kind::Name)
        return m_locals.contains(node.text) ? &m_locals[node.text] : nullptr;
    Value* owner = node.kind == Node::Kind::Member ? variableAt(node.owner()) : nullptr;
    if (owner && !findNamed(owner->fields, node.text))
        owner->fields.push_back({.number = m_math.vary({}), .name = node.text});
    return owner ? findNamed(owner->fields, node.text) : nullptr;
}

Value KernelWalk::assign(const Node& node) {
    Value value = evaluate(node.value());
    if (Value* variable = variableAt(node.target())) {
        const Value before = *variable;
        *variable = node.text == "=" ? value : m_math.binary(node.text.substr(0, node.text.size() - 1), before, value);
        variable->name = before.name;
        return node.isPostfix ? before : *variable;
    }
    const Value place = addressOf(node.target());
    if (node.text != "=")
        noteAccess(place, node.line, false);
    noteAccess(place, node.line, true);
    return node.text == "=" ? value : unknown();
}

/// A pointer keeps its array through a cast, and only steps differently: by 4 elements as a float4*, by 1/4 as a char*.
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
    if (node.is(Node::Kind::Unary, "*"))
        return evaluate(node.operand());
    if (node.kind == Node::Kind::Member || node.kind == Node::Kind::Cast)
        return addressOf(node.kind == Node::Kind::Member ? node.owner() : node.operand());
    if (node.kind != Node::Kind::Index)
        return unknown();
    const Value pointer = evaluate(node.owner());
    const Value index = evaluate(node.index());
    return pointer.isPointer() ? m_math.binary("+", pointer, index) : unknown();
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
    // `tile[y]` is a row, and no access yet.
    if (pointer.subscripts.size() + 1 < array->extents.size()) {
        Value row = pointer;
        row.subscripts.push_back(std::exchange(row.number, {}));
        return row;
    }
    noteAccess(pointer, line, false);
    if (array->space != Array::Space::Buffer)
        return unknown();
    // A first element that nothing writes is the same for all threads, and may be a size that is passed by pointer.
    const bool isUniform = pointer.number.isZero() && pointer.subscripts.empty() && !m_written.contains(array->name);
    const Type element = array->element;
    return valueOfType(element, pointer.array, isUniform ? std::optional(Symbol::Kind::Stored) : std::nullopt,
                       "[" + pointer.number.text());
}

Value KernelWalk::call(const Node& node) {
    const Node& callee = node.callee();
    std::vector<Value> arguments;
    arguments.reserve(node.arguments().size());
    for (const Node& argument : node.arguments())
        arguments.push_back(evaluate(argument));
    const auto function = std::ranges::find_if(m_functions, [&](const Node* candidate) {
        return candidate->text == callee.text && candidate->parameters().size() == arguments.size();
    });
    // Old posts define their own atomicAdd, with a loop that hides what it is for.
    const bool isAtomic = callee.text.starts_with("atomic");
    if (function != m_functions.end() && callee.kind == Node::Kind::Name && !isAtomic)
        return callFunction(**function, node, arguments);
    if (callee.kind != Node::Kind::Member)
        return builtIn(callee.text, node, arguments);
    // The groups of cooperative_groups are structs whose fields are their member functions.
    const Value owner = evaluate(callee.owner());
    const Value* field = findNamed(owner.fields, callee.text);
    return field ? *field : builtIn(callee.text, node, arguments);
}

Value KernelWalk::cooperativeGroup(bool isGrid) {
    const Polynomial block = Polynomial::factor(blockSymbol(0));
    const Polynomial rank = m_math.vary({.kind = Varying::Kind::Thread}) +
                            (isGrid ? m_math.vary({.kind = Varying::Kind::Block}) * block : 0);
    return {.number = m_math.vary({}),
            .fields = {{.number = rank, .name = "thread_rank"},
                       {.number = isGrid ? block * Polynomial::factor(gridSymbol(0)) : block, .name = "size"}}};
}

void KernelWalk::fetch(Array& texture, const Node& call, const std::vector<Value>& arguments) {
    Value texel{.number = arguments[1].number, .array = texture.name};
    if (call.callee().text == "tex2D" && arguments.size() > 2)
        texel.subscripts = {arguments[2].number};
    texture.extents.resize(texel.subscripts.size() + 1);
    texture.element = builtinType(call.callee().templateArguments).value_or(texture.element);
    noteAccess(texel, call.line, false);
}

Value KernelWalk::builtIn(const std::string& name, const Node& node, const std::vector<Value>& arguments) {
    const std::size_t count = arguments.size();
    if (count == 2 && isOneOf(name, {"min", "max", "umin", "umax", "fminf", "fmaxf", "MIN", "MAX"}))
        return {
            m_math.extreme(lowerCase(name).find("min") != std::string::npos, arguments[0].number, arguments[1].number)};
    if (count == 2 && isOneOf(name, {"__mul24", "__umul24"}))
        return m_math.binary("*", arguments[0], arguments[1]);
    if (count == 1 && (builtinType(name) || isOneOf(name, {"ceil", "ceilf", "floor", "floorf", "abs"})))
        return arguments[0];
    if (count == 1 && name.starts_with("__ld"))
        return load(arguments[0], node.line);
    if (name == "this_grid" || name == "this_thread_block")
        return cooperativeGroup(name == "this_grid");
    if (name.starts_with("make_") && count <= 4) {
        Value vector = unknown();
        for (std::size_t place = 0; place < count; ++place)
            vector.fields.push_back({.number = arguments[place].number, .name = std::string(1, "xyzw"[place])});
        return vector;
    }
    Array* array = count > 0 ? findNamed(m_facts.arrays, arguments[0].array) : nullptr;
    if (array && count > 1 && name.starts_with("tex")) {
        fetch(*array, node, arguments);
        return unknown();
    }
    if (array && name.starts_with("atomic")) {
        // A minimum that started at 0 would never change.
        array->startsAtZero |= name.find("Min") == std::string::npos;
        noteAccess(arguments[0], node.line, false);
        noteAccess(arguments[0], node.line, true);
        return unknown();
    }
    // An unknown function may index what it is handed in any way. cuRAND only touches the one state.
    for (const Value& argument : arguments) {
        if (Array* handed = findNamed(m_facts.arrays, argument.array)) {
            handed->escapes |= !name.starts_with("curand");
            noteAccess(argument, node.line, false);
        }
    }
    return unknown();
}

} // namespace kp::infer
