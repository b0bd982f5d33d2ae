#include "infer/kernel/kernel_walk.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

namespace {

/// Calls are walked in place, so recursion and helpers that call each other need a bound.
constexpr int deepestKernelCall = 6;
constexpr int mostWalkSteps = 20'000;

/// The last word of a declaration's type that names a built-in one.
Type elementOfDeclaration(const Node& node) {
    Type found;
    for (const Token& token : lex(node.type))
        found = builtinType(token.text).value_or(found);
    return found;
}

Array::Space spaceOfDeclaration(const Node& node) {
    if (!node.typeSays("__shared__"))
        return Array::Space::Other;
    return node.typeSays("extern") ? Array::Space::DynamicShared : Array::Space::Shared;
}

} // namespace

KernelWalk::KernelWalk(const std::vector<Node>& statements, std::set<std::string> written)
    : m_written(std::move(written)) {
    for (const Node& statement : statements)
        gather(statement);
}

/// Notes the functions, and the constants and shared arrays at file scope.
void KernelWalk::gather(const Node& node) {
    if (node.kind == Node::Kind::Function)
        m_functions.push_back(&node);
    else if (node.kind == Node::Kind::Declare &&
             (node.initialiser().kind != Node::Kind::Unknown || node.typeSays("__shared__")))
        m_constants.push_back(&node);
    else if (node.kind == Node::Kind::Sequence)
        std::ranges::for_each(node.items(), [&](const Node& part) { gather(part); });
}

KernelFacts KernelWalk::study(const Program& program, const Kernel& kernel, const std::vector<Symbol>& open) {
    m_facts.symbols = open;
    for (const Symbol& symbol : open)
        m_globals[symbol.name] = {Polynomial::factor(symbol.name)};
    for (const Node* constant : m_constants)
        declare(*constant);
    m_globals.merge(std::exchange(m_locals, {}));
    for (const Variable& variable : program.variables) {
        if (variable.type.name.starts_with("texture<"))
            m_globals[variable.name] =
                addArray({.name = variable.name, .space = Array::Space::Texture, .extents = {0}});
        else if (!m_globals.contains(variable.name) && (variable.isConstant || variable.type.kind == Type::Kind::Array))
            m_globals[variable.name] = valueOfType(variable.type, variable.name, Symbol::Kind::Stored);
    }
    for (std::size_t place = 0; place < kernel.parameters.size(); ++place) {
        const std::string name = parameterName(kernel, place);
        m_locals[name] = valueOfType(kernel.parameters[place].type, name, Symbol::Kind::Argument);
    }
    const auto found = std::ranges::find_if(m_functions, [&](const Node* function) {
        return function->text == bareKernelName(kernel.name) &&
               (kernel.parameters.empty() || function->parameters().size() == kernel.parameters.size());
    });
    if (found != m_functions.end())
        run((*found)->body());
    return std::move(m_facts);
}

Value KernelWalk::addArray(Array array) {
    Value pointer{.array = array.name};
    if (!findNamed(m_facts.arrays, array.name))
        m_facts.arrays.push_back(std::move(array));
    return pointer;
}

/// The value of a parameter or a variable, or of what is loaded from the `place` in an array. With `uniformAs` its
/// integers are symbols, and without they vary. Real numbers are never followed, since they index nothing.
Value KernelWalk::valueOfType(const Type& type, const std::string& name, std::optional<Symbol::Kind> uniformAs,
                              const std::string& place) {
    if (type.kind == Type::Kind::Texture)
        return addArray({.name = name, .space = Array::Space::Texture, .extents = {0}});
    if (type.kind == Type::Kind::Pointer || type.kind == Type::Kind::Array) {
        Array array{.name = name,
                    .space = type.kind == Type::Kind::Pointer ? Array::Space::Buffer : Array::Space::Other};
        const Type* inner = &type;
        for (; inner->kind == Type::Kind::Array || (inner->kind == Type::Kind::Pointer && array.extents.size() < 2);
             inner = &inner->target())
            array.extents.emplace_back(inner->kind == Type::Kind::Array ? static_cast<double>(inner->count) : 0);
        array.isUntyped = inner->name == "void";
        array.element = array.isUntyped ? *builtinType("float") : *inner;
        return addArray(std::move(array));
    }
    if (type.kind != Type::Kind::Scalar) {
        Value whole = unknown();
        for (const Field& field : type.fields)
            whole.fields.emplace_back(valueOfType(field.type, fieldSymbol(name, field.name), uniformAs, place)).name =
                field.name;
        return whole;
    }
    if (uniformAs && !findNamed(m_facts.symbols, name))
        m_facts.symbols.push_back({name, *uniformAs, type.scalar});
    if (isFloating(type.scalar))
        return unknown();
    return {uniformAs ? Polynomial::factor(name)
                      : m_math.vary({.kind = Varying::Kind::Loaded, .origin = name}, name + place)};
}

bool KernelWalk::run(const Node& node) {
    if (++m_steps > mostWalkSteps)
        return true;
    switch (node.kind) {
    case Node::Kind::Sequence:
    case Node::Kind::Block: return runBlock(node);
    case Node::Kind::If: return runBranch(node);
    case Node::Kind::Jump: return false;
    case Node::Kind::Return: {
        Value result = evaluate(node.operand());
        m_returned.emplace_back(std::move(result), m_limits);
        return false;
    }
    case Node::Kind::Loop: runLoop(node); break;
    case Node::Kind::Declare: declare(node); break;
    default: evaluate(node);
    }
    return true;
}

bool KernelWalk::runBlock(const Node& node) {
    Variables hidden; // Outer variables, whose names the block declares anew.
    bool goesOn = true;
    for (const Node& statement : node.items()) {
        for (const Node& part : statement.items()) {
            if (node.kind == Node::Kind::Block && part.kind == Node::Kind::Declare && m_locals.contains(part.text))
                hidden.emplace(part.text, m_locals[part.text]);
        }
        goesOn &= run(statement);
    }
    for (auto& [name, value] : hidden)
        m_locals[name] = std::move(value);
    return goesOn;
}

bool KernelWalk::runBranch(const Node& node) {
    const Value condition = evaluate(node.condition());
    if (const std::optional<bool> known = condition.knownTruth())
        return run(*known ? node.whenTrue() : node.whenFalse());
    const Limits outer = m_limits;
    Variables afterFirst = m_locals;
    promise(condition.whenTrue);
    const bool firstGoesOn = run(node.whenTrue());
    const Limits firstLimits = std::exchange(m_limits, outer);
    std::swap(afterFirst, m_locals);
    promise(condition.whenFalse);
    const bool secondGoesOn = run(node.whenFalse());
    // After `if (i >= n) return;` only one branch goes on, so its limits hold for the rest of the function.
    if (!firstGoesOn)
        return secondGoesOn;
    if (!secondGoesOn) {
        m_locals = std::move(afterFirst);
        m_limits = firstLimits;
        return true;
    }
    for (auto& [name, value] : m_locals) {
        if (const auto other = afterFirst.find(name); other != afterFirst.end())
            value = m_math.either(other->second, condition.whenTrue, value, condition.whenFalse);
    }
    m_limits = outer;
    return true;
}

void KernelWalk::declare(const Node& node) {
    const Node& given = node.initialiser();
    if (!node.extents().empty()) {
        evaluate(given);
        Array array{.name = node.text, .space = spaceOfDeclaration(node), .element = elementOfDeclaration(node)};
        for (const Node& extent : node.extents())
            array.extents.push_back(extent.kind == Node::Kind::Unknown ? static_cast<double>(given.items().size())
                                                                       : evaluate(extent).number);
        m_locals[node.text] = addArray(std::move(array));
    } else if (const Value referred = node.type.ends_with('&') ? addressOf(given) : Value{}; referred.isPointer()) {
        m_locals[node.text] = load(referred, node.line);
    } else {
        const bool isBracketed = given.kind == Node::Kind::List && given.items().size() == 1; // As in `int i{0}`.
        Value value = evaluate(isBracketed ? given.items().front() : given);
        m_locals[node.text] = std::move(value);
    }
}

Value KernelWalk::callFunction(const Node& function, const Node& call, const std::vector<Value>& arguments) {
    if (m_callDepth == deepestKernelCall)
        return unknown();
    ++m_callDepth;
    const std::span<const Node> parameters = function.parameters();
    Variables outerLocals = std::exchange(m_locals, {});
    const auto outerReturned = std::exchange(m_returned, {});
    const Limits outerLimits = m_limits;
    for (std::size_t place = 0; place < arguments.size(); ++place)
        m_locals[parameters[place].text] = arguments[place];
    run(function.body());

    Value result = m_returned.empty() ? unknown() : m_returned.back().first;
    for (std::size_t place = 0; place + 1 < m_returned.size(); ++place)
        result = m_math.either(m_returned[place].first, m_returned[place].second, result,
                               place == 0 ? m_returned.back().second : Limits{});
    const Variables calleeLocals = std::exchange(m_locals, std::move(outerLocals));
    for (std::size_t place = 0; place < arguments.size(); ++place) {
        if (Value* changed = parameters[place].type == "&" ? variableAt(call.arguments()[place]) : nullptr)
            *changed = calleeLocals.at(parameters[place].text);
    }
    m_returned = outerReturned;
    m_limits = outerLimits;
    --m_callDepth;
    return result;
}

} // namespace kp::infer
