#include "sim/checks/pointer_origins.h"

namespace kp::sim {

namespace {

bool keepsPointer(const ir::Instruction& step) {
    return step.isMove() || step.is("add.s64") || step.is("add.u64") || step.is("sub.s64") || step.is("selp.b64") ||
           step.is("selp.u64");
}

} // namespace

PointerOrigins::PointerOrigins(std::span<const ir::Block> blocks, std::vector<Parameter> parameters) {
    std::unordered_map<ir::Register, std::vector<ir::Register>> derivedFrom;
    for (const ir::Block& block : blocks) {
        for (const ir::Instruction& step : block.body) {
            for (const ir::Register operand : keepsPointer(step) ? step.operands : std::span<const ir::Register>())
                derivedFrom[operand].push_back(step.results[0]);
        }
    }
    // A register changes at most twice, to its first origin and to `unknown` at a second. Each change is passed on.
    for (std::vector<Parameter> waiting = std::move(parameters); !waiting.empty();) {
        const auto [reg, origin] = waiting.back();
        waiting.pop_back();
        const auto [entry, isFirst] = m_origins.try_emplace(reg, origin);
        if (!isFirst && (entry->second == origin || entry->second == unknown))
            continue;
        entry->second = isFirst ? origin : unknown;
        for (const ir::Register derived : derivedFrom[reg])
            waiting.emplace_back(derived, entry->second);
    }
}

} // namespace kp::sim
