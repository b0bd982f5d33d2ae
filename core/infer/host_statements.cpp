#include "infer/host_reader.h"
#include "infer/polynomial.h"
#include "infer/python/arrays.h"
#include "infer/python/translation.h"
#include "infer/words.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

namespace {

using Kind = Node::Kind;
using Fill = StatedMemory::Fill;

constexpr int mostSteps = 50'000;
constexpr int mostCallDepth = 6;
/// Functions that call each other can assign thousands, and each new one searches those before it.
constexpr std::size_t mostNamedValues = 250;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// PyCUDA names the block, and CuPy takes the grid, the block and a tuple of arguments.
bool launchesInPython(const Node& node) {
    const auto namesLaunch = [](const Node& argument) {
        return argument.is(Kind::Assign, "=") && isOneOf(argument.parts[0].text, {"block", "args"});
    };
    return node.kind == Kind::Call &&
           (std::ranges::any_of(node.parts, namesLaunch) || node.parts[0].text == "prepared_call" ||
            (node.parts.size() >= 4 && (node.parts[3].is(Kind::List, "(") || node.parts[3].text == "args")));
}

} // namespace

Statement readHostCode(std::string_view source, const Clues& clues, const std::vector<std::string>& kernels,
                       const TypeSizes& sizes) {
    const std::vector<Token> sourceTokens = lex(source);
    const auto isOnlyForHost = [&](std::string_view name) {
        return std::ranges::count(sourceTokens, name, &Token::text) <= 1;
    };
    const auto read = [&](std::string_view code, std::optional<HostReader::Python> python = {}) {
        const std::string all = formatted("{}\n;\n{}", source, code);
        const std::vector<Token> tokens = expandMacros(lex(all), isOnlyForHost);
        const bool hasGaps =
            std::ranges::any_of(tokens, [](const Token& token) { return token.text == "..." || token.text == "…"; });
        return HostReader(kernels, sizes, python).read(parseStatements(tokens), !hasGaps);
    };
    Statement statement = read(clues.hostCode);
    if (!holdsPython(clues.text)) {
        Statement wider = statement.launches.empty() ? read(clues.text) : Statement{};
        return wider.launches.empty() ? statement : wider;
    }
    const std::string script = pythonAsStatements(clues.text);
    HostReader::Python python{static_cast<int>(std::ranges::count(source, '\n')) + 2, clues.firstLine, clues.endLine};
    Statement fromScript = read(script, python);
    // An answer may give only the kernel, for the script of the question; and a question its script at the end.
    if (fromScript.launches.empty() && (clues.firstLine > 0 || clues.endLine < INT_MAX))
        fromScript = read(script, HostReader::Python{python.linesBefore, 0, INT_MAX});
    return fromScript.launches.empty() && !statement.launches.empty() ? statement : fromScript;
}

HostReader::HostReader(std::vector<std::string> kernels, TypeSizes sizes, std::optional<Python> python)
    : m_kernels(std::move(kernels)), m_sizes(std::move(sizes)), m_python(python) {}

Statement HostReader::read(const std::vector<Node>& statements, bool isWhole) {
    std::set<std::string> called;
    for (const Node& statement : statements) {
        forEachNode(statement, [&](const Node& node) {
            if (node.kind == Kind::Function && !has(node.type, "__global__") &&
                (!has(node.type, "__device__") || has(node.type, "__host__")))
                m_functions.push_back(&node);
            if (node.kind == Kind::Call)
                called.insert(node.parts[0].text);
        });
    }
    for (const Node& statement : statements)
        run(statement);
    // main() may be cut off before it calls the function that launches.
    const Node* start = functionNamed("main");
    if (start && !(m_python && called.contains("main")))
        callFunction(*start, {});
    const bool hasLaunched = !m_statement.launches.empty();
    for (const Node* function : m_functions) {
        const bool isRoot = !called.contains(function->text) || m_statement.launches.empty();
        // A class makes its arrays in one method, and launches in another.
        if (!hasLaunched && function != start && isRoot && (launches(*function) || function->text == "__init__"))
            callFunction(*function, {});
    }
    for (StatedMemory& memory : m_statement.memories) {
        if (memory.fill == Fill::None && (!isWhole || (!m_copies && !start && !memory.isNumPy)))
            memory.fill = Fill::Unknown;
    }
    return std::move(m_statement);
}

const Node* HostReader::functionNamed(const std::string& name) const {
    const auto found = std::ranges::find(m_functions, name, &Node::text);
    return found == m_functions.end() ? nullptr : *found;
}

bool HostReader::launches(const Node& node, int depth) const {
    bool found = false;
    forEachNode(node, [&](const Node& part) {
        const std::string name = part.kind == Kind::Call ? part.parts[0].text : "";
        const Node* function = depth < 2 && !found ? functionNamed(name) : nullptr;
        found |= part.kind == Kind::Launch || name.ends_with("LaunchKernel") || (m_python && launchesInPython(part)) ||
                 (function && launches(*function, depth + 1));
    });
    return found;
}

bool HostReader::run(const Node& node) {
    if (++m_steps > mostSteps)
        return true;
    switch (node.kind) {
    case Kind::Sequence:
    case Kind::Block: return std::ranges::all_of(node.parts, [&](const Node& part) { return run(part); });
    case Kind::If: return runBranch(node);
    case Kind::Return: m_returned = evaluate(node.parts[0]); return m_doubts > 0;
    case Kind::Loop: runLoop(node); break;
    case Kind::Declare: declare(node); break;
    default: evaluate(node);
    }
    return true;
}

bool HostReader::runBranch(const Node& node) {
    if (const std::optional<Number> known = infer::evaluate(numberOf(evaluate(node.parts[0])), m_statement.values))
        return run(node.parts[known->real() != 0 ? 1 : 2]);
    for (const Node& side : std::span(node.parts).subspan(1)) {
        if (launches(side)) {
            run(side);
            return true;
        }
    }
    ++m_doubts;
    run(node.parts[1]);
    run(node.parts[2]);
    --m_doubts;
    return true;
}

/// A loop of launches is followed for its first iteration. Any other is followed once for all.
void HostReader::runLoop(const Node& node) {
    run(node.parts[0]);
    if (launches(node.parts[3])) {
        run(node.parts[3]);
        return;
    }
    const Node& condition = node.parts[1];
    const bool isCounted = condition.is(Kind::Binary, "<") && condition.parts[0].kind == Kind::Name &&
                           numberOf(named(condition.parts[0].text)) == "0" && node.parts[2].is(Kind::Assign, "+=") &&
                           node.parts[2].parts[1].text == "1";
    const Counter counter{formatted("$${}", m_counters.size()),
                          isCounted ? numberOf(evaluate(condition.parts[1])) : ""};
    const auto forgetChanged = [&] {
        forEachNode(node, [&](const Node& part) {
            if (part.kind == Kind::Assign && part.parts[0].kind == Kind::Name &&
                named(part.parts[0].text).kind == Value::Kind::Number)
                m_variables.erase(part.parts[0].text);
        });
    };
    // do { … } while (0) is the body of a macro that checks a call.
    const bool isOnce = condition.kind == Kind::Number || condition.text == "false";
    if (!isOnce)
        forgetChanged();
    if (isCounted)
        m_variables[condition.parts[0].text] = number(counter.name);
    m_counters.push_back(counter);
    m_doubts += !isCounted && !isOnce;
    run(node.parts[3]);
    m_doubts -= !isCounted && !isOnce;
    m_counters.pop_back();
    if (!isOnce)
        forgetChanged();
}

void HostReader::declare(const Node& node) {
    m_types[node.text] = node.type;
    const Node& initial = node.parts[0];
    Value given = evaluate(initial);
    if (std::optional<Value> vector = declareVector(node, given)) {
        given = std::move(*vector);
    } else if (has(node.type, "dim3")) {
        given = initial.kind == Kind::Unknown      ? Value{Value::Kind::Tuple, "", {number("1")}}
                : given.kind == Value::Kind::Tuple ? given
                                                   : Value{Value::Kind::Tuple, "", {given}};
    } else if (node.parts.size() > 1 && given.kind != Value::Kind::Memory) {
        StatedMemory array{.type = node.type.substr(node.type.starts_with("static ") ? 7 : 0)};
        for (const Node& extent : std::span(node.parts).subspan(1))
            array.shape.push_back(extent.kind == Kind::Unknown ? std::to_string(given.items.size())
                                                               : numberOf(evaluate(extent)));
        array.data = extentsOf(given);
        array.fill = !array.data.empty() ? Fill::Known : Fill::Unknown;
        // A list of addresses holds the arguments of a launch.
        given = node.type.starts_with("void*") ? given : addMemory(std::move(array));
    } else if (initial.kind == Kind::List && given.items.size() == 1 && !has(node.type, "[")) {
        given = Value(given.items[0]);
    }
    m_variables.erase(node.text);
    set(node.text, std::move(given), node.type);
}

void HostReader::set(const std::string& name, Value value, std::string_view type) {
    if (m_doubts > 0 && named(name).kind == Value::Kind::Number) {
        if (m_python && m_variables.contains(name))
            m_variables[name].type = unknownType;
        return;
    }
    // Which of two arrays it is decides its type and its place, so neither may be held against the kernel.
    if (m_doubts > 0 && m_python && value.kind == Value::Kind::Memory && m_variables.contains(name))
        value = {};
    if (StatedMemory* memory = memoryOf(value); memory && memory->name.empty())
        memory->name = name;
    if (type.ends_with('*') && value.kind == Value::Kind::Number)
        value = {};
    value = converted(std::move(value), type);
    const std::optional<Number> known =
        value.kind == Value::Kind::Number ? infer::evaluate(value.text, m_statement.values) : std::nullopt;
    const bool isKnown = known.has_value();
    // Fills have a meaning of their own for these names.
    const bool deservesName =
        isKnown && !isIdentifier(value.text) && !isOneOf(name, {"i", "j", "x", "y", "z", "c", "iteration"});
    if (deservesName && m_statement.values.size() >= mostNamedValues) {
        value.text = formatted("{}({})", known->kind == Number::Kind::Real ? "(double)" : "", formatNumber(*known));
    } else if (deservesName) {
        std::string unused = name;
        for (int count = 2; findNamed(m_statement.values, unused); ++count)
            unused = name + std::to_string(count);
        m_statement.values.push_back({unused, std::exchange(value.text, unused)});
    }
    if (isKnown && m_statement.launches.empty() && m_counters.empty() && !isOneOf(name, {"i", "j"}))
        m_statement.numbers[name] = value.text;
    if (has(type, "dim3") && m_statement.launches.empty()) {
        const bool isBlock = hasPart(name, {"thread", "threads", "block"}) && !hasPart(name, {"grid", "num", "blocks"});
        (isBlock ? m_statement.loose.block : m_statement.loose.grid) = extentsOf(value);
    }
    if (value.kind == Value::Kind::Unknown)
        value.text = name;
    m_variables[name] = std::move(value);
}

StatedValue HostReader::assign(const Node& node) {
    const Node& target = node.parts[0];
    Value value = evaluate(node.parts[1]);
    if (node.text != "=") {
        const Value before = evaluate(target);
        value = binary(node.text.substr(0, node.text.size() - 1), before, value);
        // NumPy works in place, so the array keeps its type.
        if (before.view) {
            Arrays(m_statement).store(before, m_doubts == 0 && m_counters.empty() ? value : Value{});
            return before;
        }
    }
    if (target.kind == Kind::Name) {
        set(target.text, value, m_types[target.text]);
    } else if (target.kind == Kind::List) {
        for (std::size_t place = 0; place < target.parts.size(); ++place)
            set(target.parts[place].text, place < value.items.size() ? value.items[place] : Value{});
    } else if (const std::string owner = target.kind == Kind::Member ? target.parts[0].text : "";
               has(m_types[owner], "dim3")) {
        Value extents = named(owner);
        const std::size_t axis = target.text == "x" ? 0 : target.text == "y" ? 1 : 2;
        extents.items.resize(std::max(extents.items.size(), axis + 1), number("1"));
        extents.items[axis] = converted(value, "int");
        set(owner, std::move(extents), "dim3");
    } else if (!m_python || !storeInArray(target, value)) {
        fill(target, value);
    }
    return value;
}

void HostReader::fill(const Node& target, const Value& value) {
    std::vector<Expr> subscripts;
    const Node* base = &target;
    for (; base->kind != Kind::Name && !base->parts.empty(); base = base->parts.data()) {
        const std::vector<Expr> own =
            base->kind == Kind::Index ? extentsOf(evaluate(base->parts[1])) : std::vector<Expr>{};
        subscripts.insert(subscripts.begin(), own.begin(), own.end());
        subscripts.insert(subscripts.begin(), own.empty(), "");
    }
    const Value array = named(base->text);
    const StatedMemory* memory = memoryOf(array);
    if (!memory || subscripts.empty())
        return;
    if (array.view && (array.view->shape != memory->shape || subscripts.size() != memory->shape.size()))
        return setFill(array, "");
    Expr index = subscripts[0];
    for (std::size_t axis = 1; axis < subscripts.size(); ++axis)
        index = axis < memory->shape.size()
                    ? formatted("({}) * ({}) + ({})", index, memory->shape[axis], subscripts[axis])
                    : "";
    // The index with one counter at 1 and the others at 0 is that counter's stride.
    const auto indexAt = [&](const std::string& raised, int to) {
        const auto start = [&](const std::string& name) {
            return !name.starts_with("$$") ? "" : std::to_string(name == raised ? to : 0);
        };
        return evaluateWhole(withNamesReplaced(index, start), m_statement.values);
    };
    Expr init = m_doubts == 0 ? numberOf(value) : "";
    if (!has(index, "$$")) {
        const bool patches = memory->fill == Fill::Known && memory->data.empty() && indexAt("", 0) && !init.empty();
        return setFill(
            array,
            patches ? formatted("i == {} ? {} : {}", asOperand(index), asOperand(init), asOperand(memory->init)) : "");
    }
    for (const Counter& counter : m_counters) {
        const std::int64_t stride = indexAt(counter.name, 1).value_or(0);
        if (stride < 1 || indexAt("", 0) != 0 || indexAt(counter.name, 2) != 2 * stride || counter.count.empty())
            continue;
        const Expr place = (stride == 1 ? "i" : formatted("i / {}", stride)) +
                           (index == counter.name ? "" : " % " + asOperand(counter.count));
        init = withNamesReplaced(init, [&](const std::string& name) { return name == counter.name ? place : ""; });
    }
    const bool isWhole = indexAt("", 0) == 0 && std::ranges::any_of(m_counters, [&](const Counter& counter) {
                             return indexAt(counter.name, 1) == 1;
                         });
    // NumPy's arrays start with known contents, of which a loop often sets only the first.
    const Expr count = m_counters.size() == 1 ? m_counters[0].count : "";
    const bool leavesRest = array.view && evaluateWhole(count, m_statement.values).value_or(INT64_MAX) <
                                              evaluateWhole(productOf(memory->shape), m_statement.values);
    if (leavesRest && !init.empty())
        init =
            memory->init.empty() ? "" : formatted("i < {} ? {} : {}", asOperand(count), asOperand(init), memory->init);
    setFill(array, isWhole && !has(init, "$") ? init : "");
}

StatedValue HostReader::callFunction(const Node& function, const Arguments& arguments) {
    if (m_callDepth == mostCallDepth)
        return {};
    ++m_callDepth;
    const Variables outer = m_variables;
    const std::vector<Node>& parameters = function.parts[0].parts;
    std::set<std::string> own;
    std::vector<Value> given;
    for (std::size_t place = 0; place < parameters.size(); ++place) {
        own.insert(parameters[place].text);
        const std::string& name = parameters[place].text;
        const bool isGiven = place < arguments.values.size() || arguments.keywords.contains(name);
        given.push_back(isGiven ? keyword(arguments, name, place) : Value{.text = name});
    }
    for (std::size_t place = 0; place < parameters.size(); ++place)
        m_variables[parameters[place].text] = std::move(given[place]);
    forEachNode(function.parts[1], [&](const Node& node) {
        if (node.kind == Kind::Declare)
            own.insert(node.text);
        // In Python, assigning to a variable makes it the function's own.
        else if (m_python && node.kind == Kind::Assign && node.parts[0].kind == Kind::Name &&
                 outer.contains(node.parts[0].text) && !node.parts[0].text.starts_with("self_"))
            own.insert(node.parts[0].text);
    });
    m_returned = {};
    run(function.parts[1]);
    for (const std::string& name : own) {
        if (outer.contains(name))
            m_variables[name] = outer.at(name);
        else
            m_variables.erase(name);
    }
    --m_callDepth;
    return m_returned;
}

} // namespace kp::infer
