#include "infer/stated/host_expressions.h"

#include "infer/formulas.h"
#include "infer/name_meanings.h"
#include "infer/stated/host_arithmetic.h"
#include "infer/stated/host_calls.h"
#include "infer/stated/python/arrays.h"
#include "infer/stated/python/python_values.h"
#include "platform/format.h"
#include "syntax/characters.h"

#include <algorithm>

namespace kp::infer {

StatedValue HostExpressions::evaluate(const Node& node) {
    using Kind = Node::Kind;
    switch (node.kind) {
    case Kind::Name: {
        StatedValue value = m_host.named(node.text);
        value.variable = node.text;
        return value;
    }
    case Kind::Number:
    case Kind::String: return literal(node);
    case Kind::SizeOf: {
        const Expr bytes = m_host.sizeOf(node.text);
        return bytes.empty() ? StatedValue{} : statedNumber(bytes);
    }
    case Kind::Unary: return unary(node);
    case Kind::Binary: {
        const StatedValue left = evaluate(node.left());
        return binary(node.text, left, evaluate(node.right()));
    }
    case Kind::Choice: {
        const std::vector<Expr> texts =
            extentsOf(statedTuple({evaluate(node.condition()), evaluate(node.whenTrue()), evaluate(node.whenFalse())}));
        return texts.empty() ? StatedValue{}
                             : statedNumber(formatted("{} ? {} : {}", texts[0], texts[1], asOperand(texts[2])));
    }
    case Kind::Index: return element(node);
    case Kind::Slice: {
        StatedValue bounds = tupleOf(node.items());
        return bounds.items.size() == 3 ? StatedValue{StatedValue::Kind::Slice, "", std::move(bounds.items)}
                                        : StatedValue{};
    }
    case Kind::List: {
        StatedValue tuple = tupleOf(node.items());
        tuple.text = tuple.kind == StatedValue::Kind::Tuple ? node.text : "";
        return tuple;
    }
    case Kind::New: {
        StatedMemory array{.type = node.type, .fill = StatedMemory::Fill::Unknown};
        for (const Node& extent : node.items())
            array.shape.push_back(numberOf(evaluate(extent)));
        return m_host.addMemory(std::move(array));
    }
    case Kind::Assign: return assign(node);
    case Kind::Member: return member(node);
    case Kind::Cast: {
        // In `ceil((float)n / 256)` the cast matters even where n has no value yet.
        const StatedValue operand = evaluate(node.operand());
        const bool isOpenNumber = operand.kind == StatedValue::Kind::Unknown &&
                                  isOneOf(node.type, {"float", "double"}) && !numberOf(operand).empty();
        return converted(isOpenNumber ? statedNumber(numberOf(operand)) : operand, node.type, m_host.facts.values);
    }
    case Kind::Call: return follow(callAt(node));
    case Kind::Launch: launchWithChevrons(node); return {};
    default: return {};
    }
}

StatedValue HostExpressions::literal(const Node& node) const {
    const std::string& text = node.text;
    if (node.kind == Node::Kind::Number) {
        const bool isJavasDouble = text.ends_with('d') && !text.starts_with("0x");
        return statedNumber(text.substr(0, text.size() - isJavasDouble));
    }
    // The driver, JCuda and Python get a kernel by its name.
    if (m_host.isKernel(text.substr(0, text.find('<'))))
        return {StatedValue::Kind::Kernel, text};
    return m_host.script ? StatedValue{StatedValue::Kind::Text, text} : StatedValue{};
}

/// A variable's address stands for the variable, and `&a[k]` is `a + k`.
StatedValue HostExpressions::unary(const Node& node) {
    const Node& inner = node.operand();
    if (node.text == "&" && inner.kind == Node::Kind::Index) {
        const StatedValue array = evaluate(inner.owner());
        return inner.index().text == "0" ? array : binary("+", array, evaluate(inner.index()));
    }
    StatedValue operand = evaluate(inner);
    if (node.text == "&")
        return operand;
    if (operand.view && node.text == "-")
        return binary("*", operand, statedNumber("-1"));
    if (node.text == "*" || numberOf(operand).empty())
        return {};
    return {.kind = StatedValue::Kind::Number, .text = node.text + asOperand(numberOf(operand)), .type = operand.type};
}

StatedValue HostExpressions::binary(const std::string& mark, const StatedValue& left, const StatedValue& right) {
    if (std::optional<StatedValue> result =
            m_host.script ? pythonBinary(m_host.facts, mark, left, right) : std::nullopt)
        return *result;
    StatedValue result = combined(mark, left, right);
    if (const bool isWholePower = mark == "@" && result.text.find_first_of(".-") == npos; isWholePower)
        result = converted(result, "long", m_host.facts.values);
    // With a scalar of NumPy, the result's type depends on NumPy's version.
    if (!left.type.empty() || !right.type.empty())
        result.type = unknownType;
    return result;
}

/// A view of a NumPy array, or an item of a tuple. What any other array holds is not followed.
StatedValue HostExpressions::element(const Node& node) {
    const StatedValue whole = evaluate(node.owner());
    const StatedValue index = evaluate(node.index());
    if (whole.view)
        return Arrays(m_host.facts).subscripted(whole, index);
    const std::int64_t count = std::ssize(whole.items);
    const std::int64_t place = evaluateWhole(numberOf(index), m_host.facts.values).value_or(count);
    return place < count && place >= -count ? whole.items[place < 0 ? place + count : place] : StatedValue{};
}

StatedValue HostExpressions::member(const Node& node) {
    const std::string& name = node.text;
    if (node.owner().text == "Sizeof") // JCuda's Sizeof.FLOAT
        return statedNumber(name == "BYTE" ? "1" : name == "POINTER" ? "8" : "sizeof(" + lowerCase(name) + ")");
    const StatedValue owner = evaluate(node.owner());
    if (m_host.script)
        return pythonAttribute(m_host, owner, name);
    if (owner.kind == StatedValue::Kind::Tuple && isOneOf(name, {"x", "y", "z"})) {
        const std::size_t axis = name[0] - 'x';
        return axis < owner.items.size() ? owner.items[axis] : statedNumber("1");
    }
    return followContainerCall(m_host, {.name = name, .isMethod = true, .owner = owner}).value_or(StatedValue{});
}

/// Unknown where Python's * spreads what is no known list.
StatedValue HostExpressions::tupleOf(std::span<const Node> nodes) {
    StatedValue tuple{StatedValue::Kind::Tuple};
    for (const Node& node : nodes) {
        const bool isSpread = m_host.script && node.is(Node::Kind::Unary, "*");
        StatedValue value = evaluate(isSpread ? node.operand() : node);
        if (!isSpread)
            tuple.items.push_back(std::move(value));
        else if (value.kind == StatedValue::Kind::Tuple)
            std::ranges::move(value.items, std::back_inserter(tuple.items));
        else
            return {};
    }
    return tuple;
}

StatedValue HostExpressions::assign(const Node& node) {
    const Node& target = node.target();
    StatedValue value = evaluate(node.value());
    if (node.text != "=") {
        StatedValue before = evaluate(target);
        value = binary(node.text.substr(0, node.text.size() - 1), before, value);
        // NumPy works in place, so the array keeps its type.
        if (before.view) {
            Arrays(m_host.facts).store(before, m_host.runsOnce() ? value : StatedValue{});
            return before;
        }
    }
    const std::string owner = target.kind == Node::Kind::Member ? target.owner().text : "";
    if (target.kind == Node::Kind::Name) {
        m_host.set(target.text, value, m_host.types[target.text]);
    } else if (target.kind == Node::Kind::List) { // rows, columns = a.shape
        for (std::size_t place = 0; place < target.items().size(); ++place)
            m_host.set(target.items()[place].text, place < value.items.size() ? value.items[place] : StatedValue{});
    } else if (contains(m_host.types[owner], "dim3")) { // grid.x = 4
        StatedValue extents = m_host.named(owner);
        const std::size_t axis = target.text == "x" ? 0 : target.text == "y" ? 1 : 2;
        extents.items.resize(std::max(extents.items.size(), axis + 1), statedNumber("1"));
        extents.items[axis] = converted(value, "int", m_host.facts.values);
        m_host.set(owner, std::move(extents), "dim3");
    } else {
        store(target, value);
    }
    return value;
}

/// The target is a part of an array: an element, a field of one, or in Python a slice.
void HostExpressions::store(const Node& target, const StatedValue& value) {
    if (m_host.script && m_host.runsOnce() && target.kind == Node::Kind::Index) {
        if (const StatedValue part = evaluate(target); part.view)
            return Arrays(m_host.facts).store(part, value);
    }
    // From the outermost subscript in to the array's name. A field or a * on the way counts as one that is not known.
    std::vector<Expr> subscripts;
    const Node* base = &target;
    for (; !base->items().empty(); base = &base->owner()) {
        std::vector<Expr> own =
            base->kind == Node::Kind::Index ? extentsOf(evaluate(base->index())) : std::vector<Expr>{};
        own.resize(std::max<std::size_t>(own.size(), 1));
        subscripts.insert(subscripts.begin(), own.begin(), own.end());
    }
    followStore(m_host, m_host.named(base->text), subscripts, value);
}

HostCall HostExpressions::callAt(const Node& node) {
    const Node& callee = node.callee();
    HostCall call{.name = callee.text,
                  .isMethod = callee.kind != Node::Kind::Name,
                  .line = m_host.script ? node.line - m_host.script->linesBefore : 0};
    for (const Node& argument : node.arguments()) {
        if (m_host.script && argument.text == "=" && !argument.assignedName().empty()) {
            call.keywords[argument.assignedName()] = evaluate(argument.value());
            continue;
        }
        StatedValue spread = tupleOf({&argument, 1});
        call.isWhole &= spread.kind == StatedValue::Kind::Tuple;
        call.nodes.insert(call.nodes.end(), spread.items.size(), &argument);
        std::ranges::move(spread.items, std::back_inserter(call.arguments));
    }
    call.owner = evaluate(callee.kind == Node::Kind::Member ? callee.owner() : callee);
    return call;
}

StatedValue HostExpressions::follow(const HostCall& call) {
    if (followLaunchCall(m_host, call))
        return {};
    std::optional<StatedValue> result = followMemoryCall(m_host, call);
    if (!result && !call.isMethod)
        result = m_callOwn(call);
    if (!result)
        result = m_host.script ? followPythonCall(m_host, call) : followContainerCall(m_host, call);
    if (!result && !m_host.script)
        result = followArithmeticCall(m_host, call);
    return result ? *result : followUnknown(call);
}

StatedValue HostExpressions::followUnknown(const HostCall& call) {
    using Kind = StatedValue::Kind;
    // One of the post's other kernels gets a handle without a name, so that its launches are not taken for this one's.
    const bool isRawKernel = call.name == "RawKernel";
    const StatedValue& wanted = call[isRawKernel ? 1 : 0];
    if ((isRawKernel || call.name == "get_function") && wanted.kind == Kind::Text && isIdentifier(wanted.text))
        return {Kind::Kernel};
    if (isRawKernel && call.keywordOr("name", 1).kind == Kind::Kernel)
        return call.keywordOr("name", 1);
    // Whatever is given a kernel's name gives its handle.
    if (const auto kernel = std::ranges::find(call.arguments, Kind::Kernel, &StatedValue::kind);
        kernel != call.arguments.end()) {
        if (call.name == "cuModuleGetFunction")
            m_host.set(call.variableAt(0), *kernel);
        return *kernel;
    }
    if (hasPart(call.name, {"print", "printf", "println", "free", "display", "show"}))
        return {};
    // Anything else may fill an array, or set a variable through its address.
    for (std::size_t place = 0; place < call.arguments.size(); ++place) {
        m_host.setFill(call[place], "");
        if (call.nodes[place]->is(Node::Kind::Unary, "&") && call[place].kind == Kind::Number)
            m_host.variables.erase(call.variableAt(place));
    }
    return {};
}

void HostExpressions::launchWithChevrons(const Node& node) {
    const Node& kernel = node.callee();
    const std::vector<NamedExpr>& values = m_host.facts.values;
    const std::vector<StatedValue> configuration = evaluate(node.configuration()).items;
    StatedLaunch launch{.kernel = m_host.isKernel(kernel.text) ? kernel.text : ""};
    if (!kernel.templateArguments.empty() && !launch.kernel.empty()) {
        // The host's constants are not there when the kernel is compiled alone, so their values take their place.
        const auto constant = [&](const std::string& word) {
            const std::optional<std::int64_t> known = evaluateWhole(numberOf(m_host.named(word)), values);
            return known && m_host.variables.contains(word) ? std::to_string(*known) : "";
        };
        launch.kernel += "<" + withNamesReplaced(kernel.templateArguments, constant) + ">";
    }
    if (configuration.size() >= 2) {
        launch.grid = extentsOf(converted(configuration[0], "int", values));
        launch.block = extentsOf(converted(configuration[1], "int", values));
        if (configuration.size() == 2 || !numberOf(configuration[2]).empty())
            launch.shared = configuration.size() == 2 ? "" : numberOf(configuration[2]);
    }
    const std::span<const Node> given = node.launchArguments().items();
    const auto isDots = [](const Node& argument) { return argument.kind == Node::Kind::Unknown; };
    if (!given.empty() && std::ranges::none_of(given, isDots) && given.back().text != "…")
        launch.arguments = evaluate(node.launchArguments()).items;
    launch.line = m_host.script ? node.line - m_host.script->linesBefore : 0;
    addLaunch(m_host, std::move(launch));
}

} // namespace kp::infer
