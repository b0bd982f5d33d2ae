#include "sim/checks/value_flow.h"

#include <algorithm>

namespace kp::sim {

using ir::Instruction;
using ir::Register;
using Kind = Instruction::Kind;

namespace {

/// Chains of copies are short, but may be circular where a variable is never set.
constexpr int mostHops = 100;

ValueFlow::NodeSet reachable(const std::vector<std::vector<ValueFlow::Node>>& edges,
                             std::vector<ValueFlow::Node> waiting, const std::function<bool(ValueFlow::Node)>& stops) {
    ValueFlow::NodeSet isReached(edges.size());
    while (!waiting.empty()) {
        const ValueFlow::Node node = waiting.back();
        waiting.pop_back();
        if (!isReached[node] && !(stops && stops(node)))
            waiting.insert(waiting.end(), edges[node].begin(), edges[node].end());
        isReached[node] = true;
    }
    return isReached;
}

} // namespace

ValueFlow::ValueFlow(const Memory& memory, const ir::Unit& unit, const ir::Function& function)
    : m_memory(memory), m_unit(unit), m_definitions(unit.registers.size()), m_sources(unit.registers.size()),
      m_products(unit.registers.size()) {
    std::vector<int> writes(unit.registers.size());
    for (const ir::Block& block : function.blocks) {
        for (const Instruction& instruction : block.body) {
            for (const Register result : instruction.results)
                m_definitions[result] = ++writes[result] == 1 ? &instruction : nullptr;
        }
    }
    for (const ir::Block& block : function.blocks) {
        for (const Instruction& instruction : block.body)
            connect(instruction);
    }
}

void ValueFlow::connect(const Instruction& instruction) {
    std::vector<Node> sources = instruction.operands;
    std::vector<Node> products = instruction.results;
    const bool isAccess = instruction.kind == Kind::Load || instruction.kind == Kind::Store;
    if (const Array* variable = isAccess ? variableAt(instruction.operands[0]) : nullptr) {
        const auto [known, isNew] = m_variables.try_emplace(variable, static_cast<Node>(m_sources.size()));
        if (isNew) {
            m_sources.emplace_back();
            m_products.emplace_back();
        }
        (instruction.kind == Kind::Load ? sources : products).push_back(known->second);
    }
    for (const Node source : sources) {
        for (const Node product : products) {
            m_sources[product].push_back(source);
            m_products[source].push_back(product);
        }
    }
}

ValueFlow::NodeSet ValueFlow::madeFrom(std::vector<Node> seeds) const {
    return reachable(m_products, std::move(seeds), {});
}

ValueFlow::NodeSet ValueFlow::sourcesOf(std::vector<Node> seeds, const std::function<bool(Node)>& stops) const {
    return reachable(m_sources, std::move(seeds), stops);
}

bool ValueFlow::isPredicate(Node node) const {
    return node < std::ssize(m_definitions) && m_unit.registers[node].width == Width::Predicate;
}

const Array* ValueFlow::variableAt(Register address) const {
    for (int hops = 0; hops < mostHops; ++hops) {
        address = original(address);
        if (const std::optional<std::uint64_t> fixed = m_unit.constantIn(address)) {
            // The shared regions still describe an earlier kernel.
            const Array* array = *fixed >> regionShift > maxSharedArrays ? m_memory.regionOf(*fixed).array : nullptr;
            return array && array->isLocal() ? array : nullptr;
        }
        const Instruction* sum = m_definitions[address];
        if (!sum || !(sum->is("add.s64") || sum->is("add.u64")))
            break;
        address = sum->operands[0];
    }
    return nullptr;
}

Register ValueFlow::original(Register reg) const {
    for (int hops = 0; hops < mostHops && m_definitions[reg] && m_definitions[reg]->isMove(); ++hops)
        reg = m_definitions[reg]->operands[0];
    return reg;
}

bool ValueFlow::alike(Register a, Register b, int depth) const {
    a = original(a);
    b = original(b);
    const Instruction* first = m_definitions[a];
    const Instruction* second = m_definitions[b];
    if (a == b || depth == 0 || !first || !second)
        return a == b;
    const bool hasNoEffect = first->kind <= Kind::Load;
    const bool isSameOperation = first->kind == second->kind && first->operation == second->operation &&
                                 first->handler == second->handler && first->immediate == second->immediate;
    return hasNoEffect && isSameOperation &&
           std::ranges::equal(first->operands, second->operands,
                              [&](Register x, Register y) { return alike(x, y, depth - 1); });
}

} // namespace kp::sim
