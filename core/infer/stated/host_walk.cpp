#include "infer/formulas.h"
#include "infer/stated/host_calls.h"
#include "infer/stated/host_expressions.h"
#include "infer/stated/python/translation.h"
#include "platform/format.h"
#include "syntax/macros.h"
#include "syntax/text.h"

#include <algorithm>
#include <set>

namespace kp::infer {

namespace {

/// PyCUDA names the block, and CuPy takes the grid, the block and a tuple of arguments.
bool launchesInPython(const Node& call) {
    const auto namesLaunch = [](const Node& argument) { return isOneOf(argument.assignedName(), {"block", "args"}); };
    const std::span<const Node> arguments = call.arguments();
    const bool hasTupleThird =
        arguments.size() >= 3 && (arguments[2].is(Node::Kind::List, "(") || arguments[2].text == "args");
    return std::ranges::any_of(arguments, namesLaunch) || call.callee().text == "prepared_call" || hasTupleThird;
}

bool isHostFunction(const Node& node) {
    return node.kind == Node::Kind::Function && !node.typeSays("__global__") &&
           (!node.typeSays("__device__") || node.typeSays("__host__"));
}

/// Follows the statements of host code on the way to its launches, as far as they can be understood.
class HostWalk {
public:
    explicit HostWalk(HostState state)
        : m_host(std::move(state)), m_expressions(m_host, [this](const HostCall& call) {
              const Node* function = functionNamed(call.name);
              return function ? std::optional(callFunction(*function, call)) : std::nullopt;
          }) {}

    /// Without `isWhole`, dots stand for code that was left out.
    StatedFacts read(const std::vector<Node>& statements, bool isWhole) {
        std::set<std::string> called;
        for (const Node& statement : statements) {
            forEachNode(statement, [&](const Node& node) {
                if (isHostFunction(node))
                    m_functions.push_back(&node);
                if (node.kind == Kind::Call)
                    called.insert(node.callee().text);
            });
        }
        for (const Node& statement : statements)
            run(statement);
        const Node* main = functionNamed("main");
        if (main && !(m_host.script && called.contains("main")))
            callFunction(*main, {});
        if (m_host.facts.launches.empty())
            callLaunchers(main, called);
        // Memory is only left unset where the paste would have shown its fill.
        for (StatedMemory& memory : m_host.facts.memories) {
            const bool showsFills = isWhole && (m_host.showsCopies || main || memory.isNumPy);
            if (memory.fill == StatedMemory::Fill::None && !showsFills)
                memory.fill = StatedMemory::Fill::Unknown;
        }
        return std::move(m_host.facts);
    }

private:
    using Kind = Node::Kind;

    static constexpr int mostSteps = 50'000;
    static constexpr int mostCallDepth = 6;

    StatedValue evaluate(const Node& node) { return m_expressions.evaluate(node); }

    const Node* functionNamed(const std::string& name) const {
        const auto found = std::ranges::find(m_functions, name, &Node::text);
        return found == m_functions.end() ? nullptr : *found;
    }

    /// main() may be missing, or be cut off before it calls the function that launches.
    void callLaunchers(const Node* main, const std::set<std::string>& called) {
        for (const Node* function : m_functions) {
            const bool isRoot = !called.contains(function->text) || m_host.facts.launches.empty();
            // A class makes its arrays in one method, and launches in another.
            if (function != main && isRoot && (launches(*function) || function->text == "__init__"))
                callFunction(*function, {});
        }
    }

    /// Whether the code has a launch, of its own or up to two calls away.
    bool launches(const Node& node, int depth = 0) const {
        bool found = false;
        forEachNode(node, [&](const Node& part) {
            found |= part.kind == Kind::Launch;
            if (found || part.kind != Kind::Call)
                return;
            const Node* function = depth < 2 ? functionNamed(part.callee().text) : nullptr;
            found = part.callee().text.ends_with("LaunchKernel") || (m_host.script && launchesInPython(part)) ||
                    (function && launches(*function, depth + 1));
        });
        return found;
    }

    /// False after a return that is sure to be taken.
    bool run(const Node& node) {
        if (++m_steps > mostSteps)
            return true;
        switch (node.kind) {
        case Kind::Sequence:
        case Kind::Block: return std::ranges::all_of(node.items(), [&](const Node& part) { return run(part); });
        case Kind::If: return runBranch(node);
        case Kind::Return: m_returned = evaluate(node.operand()); return m_host.doubts > 0;
        case Kind::Loop: runLoop(node); break;
        case Kind::Declare: declare(node); break;
        default: evaluate(node);
        }
        return true;
    }

    /// Where the condition cannot be decided, a side that launches is taken. Without one, both are followed in doubt.
    bool runBranch(const Node& node) {
        const Expr condition = numberOf(evaluate(node.condition()));
        if (const std::optional<Number> known = evaluateFormula(condition, m_host.facts.values))
            return run(known->real() != 0 ? node.whenTrue() : node.whenFalse());
        for (const Node* side : {&node.whenTrue(), &node.whenFalse()}) {
            if (launches(*side)) {
                run(*side);
                return true;
            }
        }
        ++m_host.doubts;
        run(node.whenTrue());
        run(node.whenFalse());
        --m_host.doubts;
        return true;
    }

    /// `for (k = 0; k < n; ++k)`, once its start has run.
    bool countsFromZero(const Node& loop) const {
        const Node& condition = loop.condition();
        const bool stepsByOne = loop.step().is(Kind::Assign, "+=") && loop.step().value().text == "1";
        return stepsByOne && condition.is(Kind::Binary, "<") && condition.left().kind == Kind::Name &&
               numberOf(m_host.named(condition.left().text)) == "0";
    }

    void forgetNumbersChangedIn(const Node& loop) {
        forEachNode(loop, [&](const Node& part) {
            if (const std::string name = part.assignedName();
                !name.empty() && m_host.named(name).kind == StatedValue::Kind::Number)
                m_host.variables.erase(name);
        });
    }

    /// A loop of launches is followed for its first iteration. Any other is followed once for all, with a symbol for
    /// its counter; the other numbers that it changes are unknown in it and after it.
    void runLoop(const Node& loop) {
        run(loop.start());
        if (launches(loop.body())) {
            run(loop.body());
            return;
        }
        const Node& condition = loop.condition();
        const bool isCounted = countsFromZero(loop);
        // do { … } while (0) is the body of a macro that checks a call.
        const bool isOnce = condition.kind == Kind::Number || condition.text == "false";
        const bool isInDoubt = !isCounted && !isOnce;
        const LoopCounter counter{formatted("$${}", m_host.counters.size()),
                                  isCounted ? numberOf(evaluate(condition.right())) : ""};
        if (!isOnce)
            forgetNumbersChangedIn(loop);
        if (isCounted)
            m_host.variables[condition.left().text] = statedNumber(counter.name);
        m_host.counters.push_back(counter);
        m_host.doubts += isInDoubt;
        run(loop.body());
        m_host.doubts -= isInDoubt;
        m_host.counters.pop_back();
        if (!isOnce)
            forgetNumbersChangedIn(loop);
    }

    StatedMemory arrayDeclaredBy(const Node& node, const StatedValue& given) {
        constexpr std::string_view isStatic = "static ";
        StatedMemory array{.type = node.type.substr(node.type.starts_with(isStatic) ? isStatic.size() : 0)};
        for (const Node& extent : node.extents())
            array.shape.push_back(extent.kind == Kind::Unknown ? std::to_string(given.items.size())
                                                               : numberOf(evaluate(extent)));
        array.data = extentsOf(given);
        array.fill = array.data.empty() ? StatedMemory::Fill::Unknown : StatedMemory::Fill::Known;
        return array;
    }

    void declare(const Node& node) {
        m_host.types[node.text] = node.type;
        const Node& initial = node.initialiser();
        StatedValue given = evaluate(initial);
        if (std::optional<StatedValue> vector = declareVector(m_host, node, given)) {
            given = std::move(*vector);
        } else if (node.typeSays("dim3")) {
            if (given.kind != StatedValue::Kind::Tuple)
                given = statedTuple({initial.kind == Kind::Unknown ? statedNumber("1") : given});
        } else if (!node.extents().empty() && given.kind != StatedValue::Kind::Memory) {
            // A list of addresses holds the arguments of a launch, and stays a tuple.
            if (!node.type.starts_with("void*"))
                given = m_host.addMemory(arrayDeclaredBy(node, given));
        } else if (initial.kind == Kind::List && given.items.size() == 1 && !node.typeSays("[")) { // int n{5}
            given = StatedValue(given.items[0]);
        }
        m_host.variables.erase(node.text);
        m_host.set(node.text, std::move(given), node.type);
    }

    /// The variables that are a function's own, and so must not outlive its call.
    std::set<std::string> localsOf(const Node& function) const {
        std::set<std::string> locals;
        forEachNode(function, [&](const Node& node) {
            if (node.kind == Kind::Declare)
                locals.insert(node.text);
            // In Python, assigning to a variable makes it the function's own.
            else if (const std::string name = node.assignedName();
                     m_host.script && m_host.variables.contains(name) && !name.starts_with("self_"))
                locals.insert(name);
        });
        return locals;
    }

    StatedValue callFunction(const Node& function, const HostCall& call) {
        if (m_callDepth == mostCallDepth)
            return {};
        ++m_callDepth;
        const std::map<std::string, StatedValue> outer = m_host.variables;
        const std::set<std::string> locals = localsOf(function);
        for (std::size_t place = 0; place < function.parameters().size(); ++place) {
            const std::string& name = function.parameters()[place].text;
            const bool isGiven = place < call.arguments.size() || call.keywords.contains(name);
            m_host.variables[name] = isGiven ? call.keywordOr(name, place) : StatedValue{.text = name};
        }
        m_returned = {};
        run(function.body());
        for (const std::string& name : locals) {
            if (outer.contains(name))
                m_host.variables[name] = outer.at(name);
            else
                m_host.variables.erase(name);
        }
        --m_callDepth;
        return m_returned;
    }

    HostState m_host;
    HostExpressions m_expressions;
    std::vector<const Node*> m_functions;
    StatedValue m_returned;
    int m_callDepth = 0;
    int m_steps = 0;
};

} // namespace

StatedFacts readHostCode(std::string_view source, const Clues& clues, const std::vector<std::string>& kernels,
                         const TypeSizes& sizes) {
    const std::vector<Token> sourceTokens = lex(source);
    // A macro that no kernel uses becomes a value of the set-up, which the user can change without compiling.
    const auto isOnlyForHost = [&](std::string_view name) {
        return std::ranges::count(sourceTokens, name, &Token::text) <= 1;
    };
    const auto read = [&](std::string_view code, std::optional<ScriptLines> lines = {}) {
        const std::string all = formatted("{}\n;\n{}", source, code);
        const std::vector<Token> tokens = expandMacros(lex(all), isOnlyForHost);
        const bool hasGaps = mentions(tokens, "...") || mentions(tokens, "…");
        return HostWalk({kernels, sizes, lines}).read(parseStatements(tokens), !hasGaps);
    };
    StatedFacts fromCpp = read(clues.hostCode);
    if (!holdsPython(clues.text)) {
        // Java, and launches inside sentences, are only found in the whole text.
        StatedFacts wider = fromCpp.launches.empty() ? read(clues.text) : StatedFacts{};
        return wider.launches.empty() ? fromCpp : wider;
    }
    const std::string script = pythonAsStatements(clues.text);
    const ScriptLines lines{static_cast<int>(std::ranges::count(source, '\n')) + 2, clues.firstLine, clues.endLine};
    StatedFacts fromScript = read(script, lines);
    // An answer may give only the kernel, for the script of the question; and a question its script at the end.
    if (fromScript.launches.empty() && (clues.firstLine > 0 || clues.endLine < INT_MAX))
        fromScript = read(script, ScriptLines{lines.linesBefore});
    return fromScript.launches.empty() && !fromCpp.launches.empty() ? fromCpp : fromScript;
}

} // namespace kp::infer
