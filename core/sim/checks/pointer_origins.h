#pragma once

#include "sim/decode/ir.h"

#include <unordered_map>

namespace kp::sim {

/// Which parameter each pointer register comes from, whatever the order of the instructions.
///
/// A pointer keeps its origin through copies, choices and sums. An index does not, since it is multiplied, and neither
/// does a pointer that passes through memory.
class PointerOrigins {
public:
    static constexpr int unknown = -1;
    /// A register that holds a parameter, and a number from 0 on that stands for that parameter.
    using Parameter = std::pair<ir::Register, int>;

    PointerOrigins(std::span<const ir::Block> blocks, std::vector<Parameter> parameters);

    /// `unknown` where it comes from none of the parameters, or may come from several.
    int of(ir::Register reg) const {
        const auto found = m_origins.find(reg);
        return found == m_origins.end() ? unknown : found->second;
    }

private:
    std::unordered_map<ir::Register, int> m_origins;
};

} // namespace kp::sim
