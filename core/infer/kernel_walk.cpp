#include "infer/kernel_walk.h"

#include "infer/words.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

namespace {

using Kind = Node::Kind;

constexpr int deepestKernelCall = 6;
constexpr int mostWalkSteps = 20'000;

bool says(const Node& node, std::string_view word) { return node.type.find(word) != std::string::npos; }

/// The last word of a declaration's type that names a built-in one.
Type elementOfDeclaration(const Node& node) {
    Type found;
    for (const Token& token : lex(node.type))
        found = builtinType(token.text).value_or(found);
    return found;
}

bool optimisedCodeReads(const Program& program, const Kernel& kernel, std::string_view special) {
    const std::string_view ptx = program.optimisedPtx;
    const std::size_t start = ptx.find(".entry " + kernel.symbol + "(");
    return start != std::string_view::npos &&
           ptx.substr(start, ptx.find("\n}", start) - start).find(special) != std::string_view::npos;
}

} // namespace

std::string threadFactor(int axis) { return formatted("@thread{}", axis); }
std::string blockFactor(int axis) { return formatted("@block{}", axis); }
std::string blockSymbol(int axis) { return formatted("$block{}", axis); }
std::string gridSymbol(int axis) { return formatted("$grid{}", axis); }
std::string fieldSymbol(const std::string& owner, const std::string& field) { return owner + "_" + field; }

std::string parameterName(const Kernel& kernel, std::size_t place) {
    const std::string& name = kernel.parameters[place].name;
    return isIdentifier(name) ? name : formatted("argument{}", place + 1);
}

std::string bareKernelName(std::string_view name) {
    name = name.substr(0, name.find('<'));
    return std::string(name.substr(name.rfind(':') + 1));
}

KernelFacts studyKernel(const std::vector<Node>& statements, const Program& program, const Kernel& kernel,
                        const std::vector<Symbol>& open) {
    std::set<std::string> written;
    for (const Array& array : KernelWalk(statements, {}).study(program, kernel, open).arrays) {
        if (array.isWritten)
            written.insert(array.name);
    }
    KernelFacts facts = KernelWalk(statements, written).study(program, kernel, open);
    // Libraries and inline assembly read these where the walk does not see it.
    facts.readsThread[0] |=
        optimisedCodeReads(program, kernel, "%tid.x") || optimisedCodeReads(program, kernel, "%laneid");
    facts.readsBlock[0] |= optimisedCodeReads(program, kernel, "%ctaid.x");
    facts.usesWarps = optimisedCodeReads(program, kernel, "shfl.") || optimisedCodeReads(program, kernel, "mma.");
    return facts;
}

KernelWalk::KernelWalk(const std::vector<Node>& statements, std::set<std::string> written)
    : m_written(std::move(written)) {
    for (const Node& statement : statements)
        gather(statement);
}

void KernelWalk::gather(const Node& node) {
    if (node.kind == Kind::Function)
        m_functions.push_back(&node);
    else if (node.kind == Kind::Declare && (node.parts[0].kind != Kind::Unknown || says(node, "__shared__")))
        m_constants.push_back(&node);
    else if (node.kind == Kind::Sequence)
        std::ranges::for_each(node.parts, [&](const Node& part) { gather(part); });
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
               (kernel.parameters.empty() || function->parts[0].parts.size() == kernel.parameters.size());
    });
    if (found != m_functions.end())
        run((*found)->parts[1]);
    return std::move(m_facts);
}

Value KernelWalk::addArray(Array array) {
    Value pointer{.array = array.name};
    if (!findNamed(m_facts.arrays, array.name))
        m_facts.arrays.push_back(std::move(array));
    return pointer;
}

/// Without `uniformAs` it is loaded from the `place` in an array.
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
    return {uniformAs ? Polynomial::factor(name) : vary({.kind = Varying::Kind::Loaded, .origin = name}, name + place)};
}

bool KernelWalk::run(const Node& node) {
    if (++m_steps > mostWalkSteps)
        return true;
    switch (node.kind) {
    case Kind::Sequence:
    case Kind::Block: return runBlock(node);
    case Kind::If: return runBranch(node);
    case Kind::Jump: return false;
    case Kind::Return: {
        Value result = evaluate(node.parts[0]);
        m_returned.emplace_back(std::move(result), m_limits);
        return false;
    }
    case Kind::Loop: runLoop(node); break;
    case Kind::Declare: declare(node); break;
    default: evaluate(node);
    }
    return true;
}

bool KernelWalk::runBlock(const Node& node) {
    Variables hidden;
    bool goesOn = true;
    for (const Node& statement : node.parts) {
        for (const Node& part : statement.parts) {
            if (node.kind == Kind::Block && part.kind == Kind::Declare && m_locals.contains(part.text))
                hidden.emplace(part.text, m_locals[part.text]);
        }
        goesOn &= run(statement);
    }
    for (auto& [name, value] : hidden)
        m_locals[name] = std::move(value);
    return goesOn;
}

bool KernelWalk::runBranch(const Node& node) {
    const Value condition = evaluate(node.parts[0]);
    if (const std::optional<double> known = condition.number.constant(); known && condition.array.empty())
        return run(node.parts[*known != 0 ? 1 : 2]);
    const Limits outer = m_limits;
    Variables afterFirst = m_locals;
    promise(condition.whenTrue);
    const bool firstGoesOn = run(node.parts[1]);
    const Limits firstLimits = std::exchange(m_limits, outer);
    std::swap(afterFirst, m_locals);
    promise(condition.whenFalse);
    const bool secondGoesOn = run(node.parts[2]);
    if (!firstGoesOn)
        return secondGoesOn;
    if (!secondGoesOn) {
        m_locals = std::move(afterFirst);
        m_limits = firstLimits;
        return true;
    }
    for (auto& [name, value] : m_locals) {
        if (const auto other = afterFirst.find(name); other != afterFirst.end())
            value = either(other->second, condition.whenTrue, value, condition.whenFalse);
    }
    m_limits = outer;
    return true;
}

void KernelWalk::declare(const Node& node) {
    const Node& given = node.parts[0];
    if (node.parts.size() > 1) {
        evaluate(given);
        const bool isShared = says(node, "__shared__");
        Array array{.name = node.text,
                    .space = !isShared              ? Array::Space::Other
                             : says(node, "extern") ? Array::Space::DynamicShared
                                                    : Array::Space::Shared,
                    .element = elementOfDeclaration(node)};
        for (const Node& extent : std::span(node.parts).subspan(1))
            array.extents.push_back(extent.kind == Kind::Unknown ? static_cast<double>(given.parts.size())
                                                                 : evaluate(extent).number);
        m_locals[node.text] = addArray(std::move(array));
    } else if (const Value place = node.type.ends_with('&') ? addressOf(given) : Value{}; !place.array.empty()) {
        m_locals[node.text] = load(place, node.line);
    } else {
        const bool isBracketed = given.kind == Kind::List && given.parts.size() == 1;
        Value value = evaluate(isBracketed ? given.parts[0] : given);
        m_locals[node.text] = std::move(value);
    }
}

Value KernelWalk::callFunction(const Node& function, const Node& call, const std::vector<Value>& arguments) {
    if (m_callDepth == deepestKernelCall)
        return unknown();
    ++m_callDepth;
    const std::vector<Node>& parameters = function.parts[0].parts;
    Variables outerLocals = std::exchange(m_locals, {});
    const auto outerReturned = std::exchange(m_returned, {});
    const Limits outerLimits = m_limits;
    for (std::size_t place = 0; place < arguments.size(); ++place)
        m_locals[parameters[place].text] = arguments[place];
    run(function.parts[1]);

    Value result = m_returned.empty() ? unknown() : m_returned.back().first;
    for (std::size_t place = 0; place + 1 < m_returned.size(); ++place)
        result = either(m_returned[place].first, m_returned[place].second, result,
                        place == 0 ? m_returned.back().second : Limits{});
    std::swap(outerLocals, m_locals);
    for (std::size_t place = 0; place < arguments.size(); ++place) {
        if (Value* changed = parameters[place].type == "&" ? variableAt(call.parts[place + 1]) : nullptr)
            *changed = outerLocals[parameters[place].text];
    }
    m_returned = outerReturned;
    m_limits = outerLimits;
    --m_callDepth;
    return result;
}

} // namespace kp::infer
