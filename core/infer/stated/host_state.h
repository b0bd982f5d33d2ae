#pragma once

#include "infer/stated/stated_facts.h"
#include "model/number.h"
#include "syntax/syntax_tree.h"

namespace kp::infer {

/// Where the statements hold a Python script. Its lines count from after `linesBefore`.
struct ScriptLines {
    int linesBefore = 0;
    int firstLine = 0; ///< As in Clues.
    int endLine = INT_MAX;
};

/// The counter of a loop that may fill an array. It stands in formulas as `name`: "$$0" for the outermost loop.
struct LoopCounter {
    std::string name;
    Expr count; ///< Empty unless it goes from 0 up to this, in steps of 1.
};

/// A call in host code, with its arguments evaluated.
struct HostCall {
    std::string name;
    bool isMethod = false;
    StatedValue owner; ///< What stands before the dot, or else the function itself.
    std::vector<StatedValue> arguments;
    std::vector<const Node*> nodes; ///< One for each argument.
    std::map<std::string, StatedValue> keywords;
    bool isWhole = true; ///< False where Python spreads a list that is not known.
    int line = 0;        ///< In the text, of a call in a script.

    /// Unknown past the last argument.
    const StatedValue& operator[](std::size_t place) const;
    const StatedValue& keywordOr(const std::string& keyword, std::size_t place = SIZE_MAX) const;
    /// The variable in an argument such as `(void**)&name`; else empty.
    std::string variableAt(std::size_t place) const;
};

/// The variables and memories of host code that is being followed, and what it has stated so far.
class HostState {
public:
    HostState(std::vector<std::string> kernelNames, TypeSizes sizes, std::optional<ScriptLines> scriptLines)
        : kernels(std::move(kernelNames)), script(scriptLines), m_sizes(std::move(sizes)) {}

    const std::vector<std::string> kernels;
    const std::optional<ScriptLines> script; ///< Nothing for C++ and Java.
    StatedFacts facts;
    std::map<std::string, StatedValue> variables;
    std::map<std::string, std::string> types; ///< As the variables were declared.
    std::vector<LoopCounter> counters;        ///< Of the loops around the statement.
    int doubts = 0;                           ///< How many conditions around the statement could not be decided.
    bool showsCopies = false;                 ///< The code shows how memory gets to the device or back.

    bool isKernel(std::string_view name) const;
    /// Whether the statement is sure to run, and only once.
    bool runsOnce() const { return doubts == 0 && counters.empty(); }
    /// False for a line of a script that belongs to another version of the kernel.
    bool isOwnLine(int line) const { return !script || (line >= script->firstLine && line < script->endLine); }

    StatedValue named(const std::string& name) const;
    void set(const std::string& name, StatedValue value, std::string_view type = {});

    StatedValue addMemory(StatedMemory memory);
    /// Null for what is no memory. It is valid until the next memory is added.
    StatedMemory* memoryOf(const StatedValue& value);
    /// Notes what a memory is filled with: unknown contents for an empty `init`. It ignores any other value.
    void setFill(const StatedValue& target, const Expr& init);

    /// These two are empty where the size is not known.
    Expr bytesOf(const StatedMemory& memory) const;
    Expr sizeOf(const std::string& operand);

private:
    void giveName(const std::string& name, StatedValue& value, const Number& known);

    TypeSizes m_sizes;
};

} // namespace kp::infer
