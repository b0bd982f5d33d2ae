#pragma once

#include "model/profile.h"

#include <array>

// What one load, store or atomic of a warp costs, by the rules of compute capability 7.0 and later.
namespace kp {

constexpr int sectorBytes = 32;
constexpr int bankCount = 32;
constexpr int bankBytes = 4;

struct LaneAccesses {
    enum class Use { Load, Store, Atomic };

    Use use = Use::Load;
    int bytes = 0;
    std::uint32_t lanes = 0;
    std::array<std::int64_t, warpSize> places{}; ///< Addresses, each a multiple of `bytes`.

    bool has(int lane) const { return lanes >> lane & 1; }
};

struct RequestCost {
    int actual = 0;
    int ideal = 0;
};

RequestCost sectorCost(const LaneAccesses& accesses);
RequestCost wavefrontCost(const LaneAccesses& accesses);

/// Shared memory serves 8 bytes a lane by half warps, and 16 by quarters. Only lanes of one such part can conflict.
int lanesServedTogether(const LaneAccesses& accesses);
/// The wavefront that serves each active lane, from 0.
std::array<int, warpSize> wavefrontsOfLanes(const LaneAccesses& accesses);

LaneAccesses accessesOf(const WarpRequest& request);

} // namespace kp
