#pragma once

#include "ptx/module.h"
#include "sim/checks/restrict.h"
#include "sim/debug/probe.h"
#include "sim/decode/stack_use.h"
#include "sim/memory.h"
#include "sim/vector/vector_unit.h"

#include <unordered_map>

namespace kp::sim {

/// A variable inside a function's block of local memory.
struct LocalVariable {
    std::string name; ///< Empty for what the compiler keeps there for itself.
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
    Type type;
    bool startsUnset = false; ///< The user declares it, and it is no parameter.
};

/// A PTX module with its variables in memory: what all its kernels are decoded from.
class Image {
public:
    /// Throws InputError where the PTX cannot be read.
    Image(std::string_view ptx, const Program& program, Memory& memory, const VectorUnit& unit);

    const ptx::Module& module() const { return m_module; }
    /// To change the bodies of functions, before any is decoded.
    ptx::Module& module() { return m_module; }
    Memory& memory() const { return m_memory; }
    const VectorUnit& vectorUnit() const { return m_unit; }

    const StackUse& stackUse() const { return m_stackUse; }
    const RestrictedParameters& restrictedParameters() const { return m_restricted; }

    /// Makes its kernels use the variables of another image of the same program, where that has the same ones.
    void useVariablesOf(const Image& other);

    /// Null where the simulator has no such instruction.
    const Operation* operation(const std::string& mnemonic);
    /// The same for VectorUnit::comparingBranches.
    const Operation* comparingBranch(const std::string& mnemonic);

    /// Of a global or constant variable, or of a function; 0 for any other name.
    Address addressOf(const std::string& symbol) const;
    const ptx::Variable* sharedVariable(const std::string& symbol) const;
    /// Its place in the module, or -1.
    int functionNumber(const std::string& symbol) const;
    /// The functions whose address is taken anywhere.
    const std::vector<int>& indirectTargets() const { return m_indirectTargets; }
    /// The variable of the source that lives in a register, or null.
    const std::string* variableIn(const ptx::Function& function, const std::string& reg) const;
    std::span<const ptx::SourceVariable> variablesOf(const ptx::Function& function) const;
    /// Of a shared array or a variable at file scope; null where it is not known.
    const Type* typeOfVariable(const ArrayFacts& array) const;
    /// Of a depot, in order, with the gaps as nameless ones. Without debug data it is all one.
    std::vector<LocalVariable> localsIn(const ptx::Variable& depot) const;

    std::deque<Probe> probes;

private:
    void placeVariables(const Program& program);
    void readLocals();
    void findIndirectTargets();

    ptx::Module m_module;
    Memory& m_memory;
    const VectorUnit& m_unit;
    StackUse m_stackUse;
    RestrictedParameters m_restricted;
    std::unordered_map<std::string, std::optional<Operation>> m_operations;
    std::unordered_map<std::string, std::optional<Operation>> m_comparingBranches;
    std::unordered_map<std::string, Address> m_addresses;
    std::unordered_map<std::string, int> m_functions;
    std::unordered_map<std::string, std::vector<LocalVariable>> m_locals;
    std::map<std::string, std::vector<ptx::SourceVariable>> m_variables; ///< By function.
    std::multimap<std::string, Type> m_types;
    std::vector<int> m_indirectTargets;
};

} // namespace kp::sim
