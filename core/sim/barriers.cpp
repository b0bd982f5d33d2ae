// How a block lets go of the threads that wait at its barriers.
#include "sim/block.h"
#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim {

namespace {

/// Calls `visit(warp, group)` for each group that waits for this reason.
template <class Visit> void forSuspended(std::span<Warp> warps, Warp::Wait reason, Visit visit) {
    for (Warp& warp : warps) {
        for (Warp::Suspended& group : std::span(warp.suspended).first(warp.suspendedCount)) {
            if (group.reason == reason)
                visit(warp, group);
        }
    }
}

std::uint64_t operandOf(const Warp& warp, const Group& group, BarrierOperand operand) {
    return readLane(warp.registers, group.at->detail->operands[operand], std::countr_zero(group.lanes));
}

ThreadAt firstThreadOf(Warp& warp, const Group& group) {
    warp.depth = group.depth;
    return warp.threadAt(group.at, std::countr_zero(group.lanes));
}

std::uint64_t reduced(BarrierVariant variant, int votes, int threads) {
    return variant == BarrierVariant::Count ? votes : variant == BarrierVariant::All ? votes == threads : votes > 0;
}

} // namespace

void Block::tellOfBarrier() {
    m_observer->barrier(*this);
    m_restrictedCalls.passBarrier();
}

/// The usual case, in a hurry: each warp stands whole at the same __syncthreads().
bool Block::releasePlainBarrier() {
    const Op* barrier = nullptr;
    for (const Warp& warp : m_warps) {
        if (!warp.live)
            continue;
        barrier = barrier ? barrier : warp.suspended[0].at;
        if (warp.suspendedCount != 1 || warp.suspended[0].at != barrier)
            return false;
    }
    if (!barrier || barrier->run != &waitAtBarrier ||
        barrier->detail->mode.variant != static_cast<int>(BarrierVariant::Plain))
        return false;
    if (m_observer) {
        reportThreadsThatLeft(barrier);
        tellOfBarrier();
    }
    for (Warp& warp : m_warps) {
        warp.ready[0] = {barrier + 1, warp.live, warp.suspended[0].depth};
        warp.readyCount = warp.live != 0;
        warp.suspendedCount = 0;
    }
    return true;
}

bool Block::releaseBarrier(unsigned barrier) {
    const auto forWaiting = [&](auto visit) {
        forSuspended(m_warps, Warp::Wait::Barrier, [&](Warp& warp, Warp::Suspended& group) {
            if (operandOf(warp, group, BarrierNumber) % barrierCount == barrier)
                visit(warp, group);
        });
    };
    std::array<Mask, warpSize> waiting{};
    std::uint64_t expected = 0;
    int votes = 0;
    int threads = 0;
    std::optional<Incident> divergence;
    const Op* site = nullptr;
    forWaiting([&](Warp& warp, const Group& group) {
        waiting[warp.index] |= group.lanes;
        expected = operandOf(warp, group, BarrierThreads);
        threads += std::popcount(group.lanes);
        votes +=
            std::popcount(*lanesAt<Mask>(warp.registers, group.at->detail->operands[BarrierVote].offset) & group.lanes);
        if (!site)
            divergence = {.cause = Incident::Cause::DifferentBarriers, .who = firstThreadOf(warp, group), .count = 0};
        site = site ? site : group.at;
        if (group.at == site)
            divergence->count += std::popcount(group.lanes);
        else if (!divergence->other && group.at->detail->mode.variant != static_cast<int>(BarrierVariant::Anywhere))
            divergence->other = firstThreadOf(warp, group);
    });
    if (!site)
        return false;

    // Hardware counts whole warps, and threads that have left the kernel are not waited for.
    std::uint64_t arrived = m_arrivedWithoutWaiting[barrier];
    bool allWait = true;
    for (const Warp& warp : m_warps) {
        allWait &= waiting[warp.index] == warp.live;
        arrived += warp.live && waiting[warp.index] == warp.live ? warpSize : 0;
    }
    if (!allWait && (expected == 0 || arrived < expected))
        return false;
    if (m_grid->checks && divergence->other && expected == 0) {
        report(*divergence);
        for (Warp& warp : m_warps)
            warp.live = warp.suspendedCount = 0;
        return true;
    }
    if (m_observer && allWait) {
        if (expected == 0 && site->detail->mode.variant != static_cast<int>(BarrierVariant::Anywhere))
            reportThreadsThatLeft(site);
        tellOfBarrier();
    }
    for (const bool isLeaving : {false, true}) {
        for (Warp& warp : m_observer && !allWait ? warps() : std::span<Warp>()) {
            if (waiting[warp.index] == warp.live)
                m_observer->countedBarrier(warp, warp.live, barrier, isLeaving);
        }
    }
    m_arrivedWithoutWaiting[barrier] = 0;
    forWaiting([&](Warp& warp, Warp::Suspended& group) {
        if (waiting[warp.index] != warp.live)
            return;
        const Detail& detail = *group.at->detail;
        for (const int lane : Lanes(detail.results.empty() ? 0 : group.lanes))
            writeLane(warp.registers, detail.results[0], lane,
                      reduced(static_cast<BarrierVariant>(detail.mode.variant), votes, threads));
        group = {{group.at + 1, group.lanes, group.depth}, Warp::Wait::Turn};
    });
    for (Warp& warp : m_warps)
        warp.resume(Warp::Wait::Turn);
    return true;
}

void Block::reportThreadsThatLeft(const Op* barrier) {
    if (m_hasReportedLeavers || !m_grid->checks)
        return;
    for (const Warp& warp : m_warps) {
        if (warp.live == warp.existing)
            continue;
        warp.report(barrier, warp.existing & ~warp.live, {.cause = Incident::Cause::LeftBeforeBarrier});
        m_hasReportedLeavers = true;
    }
}

void Block::reportDeadlock() {
    std::optional<Incident> incident;
    for (const Warp::Wait reason : {Warp::Wait::Collective, Warp::Wait::Barrier}) {
        forSuspended(m_warps, reason, [&](Warp& warp, const Group& group) {
            const ThreadAt thread = firstThreadOf(warp, group);
            if (!incident)
                incident = {.cause = reason == Warp::Wait::Barrier ? Incident::Cause::DifferentBarriers
                                                                   : Incident::Cause::WarpDeadlock,
                            .who = thread,
                            .count = 0};
            if (thread.line == incident->who->line)
                incident->count += std::popcount(group.lanes);
            else if (!incident->other)
                incident->other = thread;
        });
    }
    report(incident.value());
}

} // namespace kp::sim
