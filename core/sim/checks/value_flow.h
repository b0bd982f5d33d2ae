#pragma once

#include "sim/decode/ir.h"

#include <functional>

namespace kp::sim {

/// Which values of a function are made from which, whatever the order of its instructions.
///
/// A node is a register or a local variable, since debug code keeps structs and references in local memory.
class ValueFlow {
public:
    using Node = int;
    using NodeSet = std::vector<bool>;

    ValueFlow(const Memory& memory, const ir::Unit& unit, const ir::Function& function);

    /// The seeds, and all that is made from them.
    NodeSet madeFrom(std::vector<Node> seeds) const;
    /// The seeds, and all that they are made from. The search does not go on behind a node that `stops`.
    NodeSet sourcesOf(std::vector<Node> seeds, const std::function<bool(Node)>& stops = {}) const;

    bool isPredicate(Node node) const;
    bool isConstant(ir::Register reg) const { return m_unit.constantIn(original(reg)).has_value(); }
    /// Whether a load or a store is to a local variable.
    bool isLocal(const ir::Instruction& access) const { return variableAt(access.operands[0]) != nullptr; }
    /// Whether two accesses work out their addresses in the same way.
    bool haveSameAddress(const ir::Instruction& a, const ir::Instruction& b) const {
        return a.immediate == b.immediate && alike(a.operands[0], b.operands[0], 12);
    }

private:
    void connect(const ir::Instruction& instruction);
    /// The local variable that an address surely points into; else null.
    const Array* variableAt(ir::Register address) const;
    /// The register at the start of a chain of copies.
    ir::Register original(ir::Register reg) const;
    /// Whether the same operations make both from the same registers, in at most `depth` steps.
    bool alike(ir::Register a, ir::Register b, int depth) const;

    const Memory& m_memory;
    const ir::Unit& m_unit;
    std::vector<const ir::Instruction*> m_definitions; ///< By register; null unless there is exactly one.
    std::map<const Array*, Node> m_variables;          ///< Their nodes follow those of the registers.
    std::vector<std::vector<Node>> m_sources;          ///< By node: what it is directly made from…
    std::vector<std::vector<Node>> m_products;         ///< …and the reverse.
};

} // namespace kp::sim
