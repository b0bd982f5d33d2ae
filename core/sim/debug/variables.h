#pragma once

#include "expression/expression.h"
#include "sim/debug/cell_names.h"
#include "sim/warp.h"

namespace kp::sim {

/// By lane: the probe that tells where its variables are. Null for a lane that has ended or not begun.
using LaneProbes = std::array<const Op*, warpSize>;

/// The variables that are in scope at `shown`, for every lane that has them. `passed` are the last probes that the
/// lanes ran, since one that has jumped over a declaration has no value for it.
std::vector<VariableRow> describeVariables(Warp& warp, const Op* shown, const LaneProbes& probes,
                                           const LaneProbes& passed, const Image& image, const Watcher& watcher);

/// A breakpoint's condition, at one probe.
class Condition : private ElementSource {
public:
    /// Throws InputError.
    Condition(const std::string& text, const Op* op, const Probe& probe);

    /// The running lanes for which it holds. Throws InputError.
    Mask lanesIn(Warp& warp);

private:
    struct Operand {
        const Probe::Shown* shown = nullptr; ///< Null for threadIdx and its kin…
        int builtIn = 0;                     ///< …which count along their axes.
        Leaf leaf{.scalar = Scalar::I64};
    };

    const std::byte* element(int number, std::int64_t index) override;
    bool addOperand(const std::string& name, const Probe& probe);

    const Op* m_op;
    std::vector<Operand> m_operands;
    Expression m_expression;
    Variables m_variables;
    Warp* m_warp = nullptr;
    int m_lane = 0;
    std::vector<std::byte> m_bytes;
};

} // namespace kp::sim
