#pragma once

#include "sim/events.h"

namespace kp::sim {

/// The asynchronous copies of one block that nothing has waited for: PTX ISA, "Asynchronous Copy".
///
/// The simulator makes such a copy at once, where a GPU may take until the wait. So when the wait comes, the observer
/// hears of each access of the copy a second time, as a WarpAccess::completion.
class CopiesInFlight {
public:
    void startBlock();
    void add(Warp& warp, const WarpAccess& access, Observer& observer);
    /// Does what Observer::awaitCopies() has heard of.
    void await(Warp& warp, const Op& op, Observer& observer);

private:
    using ByLane = std::array<std::uint32_t, warpSize>;

    struct Copy {
        Warp* warp;
        WarpAccess access; ///< Its lanes are those still in flight.
        ByLane offsets;
        ByLane groups;   ///< How many groups the lane had committed before.
        ByLane barriers; ///< The address of the mbarrier that the copy reports to, or 0.
    };

    /// Of each copy, completes the lanes for which `isComplete(copy, lane)`.
    template <class Test>
    static void complete(std::vector<Copy>& copies, Completion completion, Observer& observer, Test isComplete);

    std::array<std::vector<Copy>, warpSize> m_copies; ///< By warp.
    bool m_hasHadCopies = false;                      ///< In this block.
    std::array<ByLane, warpSize> m_committed{};       ///< By warp: how many groups each lane has committed.
};

} // namespace kp::sim
