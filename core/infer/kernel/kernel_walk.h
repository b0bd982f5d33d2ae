#pragma once

#include "infer/kernel/symbolic_arithmetic.h"

namespace kp::infer {

/// Runs a kernel on symbols, through both sides of each branch and once through each loop.
class KernelWalk {
public:
    /// What is in the arrays named in `written` cannot be taken for a size.
    KernelWalk(const std::vector<Node>& statements, std::set<std::string> written);

    KernelFacts study(const Program& program, const Kernel& kernel, const std::vector<Symbol>& open);

private:
    using Variables = std::map<std::string, Value>;
    struct Induction;

    // Statements: kernel_walk.cpp
    void gather(const Node& node);
    Value valueOfType(const Type& type, const std::string& name, std::optional<Symbol::Kind> uniformAs,
                      const std::string& place = {});
    Value addArray(Array array);
    /// False where control never gets past the statement.
    bool run(const Node& node);
    bool runBlock(const Node& node);
    bool runBranch(const Node& node);
    void declare(const Node& node);
    Value callFunction(const Node& function, const Node& call, const std::vector<Value>& arguments);

    // Loops: kernel_loops.cpp
    void runLoop(const Node& node);
    std::vector<Induction> inductionsOf(const Node& loop);
    Polynomial countUpTo(const Induction& counter, const Node& comparison, bool isOnLeft);

    // Expressions: kernel_expressions.cpp
    Value evaluate(const Node& node);
    Value named(const std::string& name);
    Value member(const Node& node);
    Value unary(const Node& node);
    Value logical(const Node& node);
    Value choice(const Node& node);
    Value assign(const Node& node);
    Value cast(const std::string& type, Value value);
    Value call(const Node& node);
    Value builtIn(const std::string& name, const Node& node, const std::vector<Value>& arguments);
    Value cooperativeGroup(bool isGrid);
    void fetch(Array& texture, const Node& call, const std::vector<Value>& arguments);
    /// Null where the node is no local variable, and no field of one.
    Value* variableAt(const Node& node);
    /// A pointer to what the node names; one without an array where that is no memory.
    Value addressOf(const Node& node);
    Value load(const Value& pointer, int line);
    void noteAccess(const Value& pointer, int line, bool isWrite);

    Value unknown() { return m_math.unknown(); }
    void promise(const Limits& limits) { m_limits.insert(m_limits.end(), limits.begin(), limits.end()); }

    KernelFacts m_facts;
    SymbolicArithmetic m_math{m_facts};
    std::set<std::string> m_written;
    std::vector<const Node*> m_functions;
    std::vector<const Node*> m_constants;
    Variables m_globals;
    Variables m_locals;
    Limits m_limits; ///< What the conditions around the statement promise, outermost first.
    std::vector<std::pair<Value, Limits>> m_returned; ///< By each return of the function that is being walked.
    int m_callDepth = 0;
    int m_steps = 0;
};

} // namespace kp::infer
