#include "sim/checks/copies_in_flight.h"

#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim {

namespace {

/// A warp can fill all of shared memory with fewer. Beyond that it has overwritten its own copies, which is a race.
constexpr std::size_t mostCopiesOfWarp = 1 << 16;

} // namespace

void CopiesInFlight::startBlock() {
    if (!std::exchange(m_hasHadCopies, false))
        return;
    for (std::vector<Copy>& copies : m_copies)
        copies.clear();
}

template <class Test>
void CopiesInFlight::complete(std::vector<Copy>& copies, Completion completion, Observer& observer, Test isComplete) {
    for (Copy& copy : copies) {
        WarpAccess completed = copy.access;
        completed.offsets = copy.offsets.data();
        completed.completion = completion;
        for (const int lane : Lanes(completed.lanes))
            completed.lanes &= ~(Mask{!isComplete(copy, lane)} << lane);
        copy.access.lanes &= ~completed.lanes;
        if (completed.lanes != 0)
            observer.access(*copy.warp, completed);
    }
    std::erase_if(copies, [](const Copy& copy) { return copy.access.lanes == 0; });
}

void CopiesInFlight::add(Warp& warp, const WarpAccess& access, Observer& observer) {
    m_hasHadCopies = true;
    std::vector<Copy>& copies = m_copies[warp.index];
    if (copies.size() == mostCopiesOfWarp)
        complete(copies, Completion::ByBarrier, observer, [](const Copy&, int) { return true; });
    Copy& copy = copies.emplace_back(Copy{.warp = &warp, .access = access, .groups = m_committed[warp.index]});
    std::copy_n(access.offsets, warpSize, copy.offsets.begin());
}

void CopiesInFlight::await(Warp& warp, const Op& op, Observer& observer) {
    const auto operand = [&](std::size_t place, int lane) {
        return static_cast<std::uint32_t>(readLane(warp.registers, op.detail->operands[place], lane));
    };
    std::vector<Copy>& own = m_copies[warp.index];
    ByLane& committed = m_committed[warp.index];
    switch (static_cast<CopyWait>(op.form)) {
    case CopyWait::Commit:
        for (const int lane : Lanes(warp.mask))
            ++committed[lane];
        break;
    case CopyWait::ForGroups:
        // A copy is over if more groups have been committed since it began than may stay in flight.
        complete(own, Completion::ByWait, observer, [&](const Copy& copy, int lane) {
            return (warp.mask & laneBit(lane)) && committed[lane] - copy.groups[lane] > operand(0, lane);
        });
        break;
    case CopyWait::ReportTo:
        // A copy stays with the first mbarrier that it is given.
        for (Copy& copy : own) {
            for (const int lane : Lanes(copy.access.lanes & warp.mask))
                copy.barriers[lane] = copy.barriers[lane] ? copy.barriers[lane] : operand(0, lane);
        }
        break;
    case CopyWait::ForBarrier:
        // This ends the copies of all warps. The lanes mostly wait at one mbarrier, which is gone through once.
        for (std::uint32_t done = 0; const int waiter : Lanes(warp.mask)) {
            if (!operand(1, waiter) || operand(0, waiter) == done)
                continue;
            done = operand(0, waiter);
            for (std::vector<Copy>& copies : m_copies)
                complete(copies, Completion::ByBarrier, observer,
                         [&](const Copy& copy, int lane) { return copy.barriers[lane] == done; });
        }
    }
}

} // namespace kp::sim
