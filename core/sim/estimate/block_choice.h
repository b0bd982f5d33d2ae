#pragma once

#include "perf/estimate/trace.h"

#include <optional>

namespace kp::sim {

/// Chooses the blocks of a sample one after the other, until it is good enough or has taken long enough.
class BlockChoice {
public:
    struct Next {
        std::int64_t index = 0;
        bool isExtra = false;
    };

    explicit BlockChoice(const Dim3& grid) : m_grid(grid) {}

    /// `instructions` is how many were run for the blocks so far.
    std::optional<Next> after(const std::vector<perf::BlockTrace>& blocks, double instructions);

private:
    Dim3 m_grid;
    int m_draws = 0;
};

} // namespace kp::sim
