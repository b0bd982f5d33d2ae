#include "sim/checks/ordering.h"

#include <algorithm>
#include <utility>

namespace kp::sim {

void Ordering::start(Channels& channels, std::int64_t block, int threads) {
    *this = {};
    m_channels = &channels;
    m_firstThread = block << threadBits;
    m_threads.resize(roundUp(threads, warpSize));
}

bool Ordering::precedesByBarrier(ThreadId other, Time time, int thread) const {
    const ThreadId self = idOf(thread);
    const bool isBeforeBlockBarrier = areInOneBlock(other, self) && time < m_block.barrier;
    if (other == self || time < m_channels->gridBarrier || isBeforeBlockBarrier)
        return true;
    const Time lastWarpSync =
        std::max(m_warps[thread / warpSize].barrier, m_threads[thread].lanesBefore[other % warpSize]);
    return other / warpSize == self / warpSize && time < lastWarpSync;
}

bool Ordering::precedes(ThreadId other, Time time, int thread) const {
    return precedesByBarrier(other, time, thread) || covers(m_threads[thread].known, other, time);
}

bool Ordering::covers(const VersionVector& known, ThreadId other, Time time) const {
    if (!known)
        return false;
    const auto isCovered = [&](ClockId clock) { return m_channels->covers(known, clock, time); };
    // Each thread fences for itself, they meet at a barrier, and one of them signals.
    const auto isBehindFence = [&](ClockId clock) {
        const Time fence = m_channels->fenceAfter(clock, time);
        return fence != 0 && (m_channels->covers(known, fencesOfBlock(other), fence) ||
                              m_channels->covers(known, fencesOfWarp(other), fence));
    };
    return isCovered(clockOfThread(other)) || isCovered(clockOfBlock(other)) || isCovered(clockOfWarp(other)) ||
           isBehindFence(clockOfThread(other)) || isBehindFence(clockOfWarp(other));
}

VersionVector Ordering::shareAmong(std::span<Thread> threads, Mask lanes) {
    const auto takesPart = [&](const Thread& thread) { return lanes & laneBit((&thread - threads.data()) % warpSize); };
    Thread all;
    VersionVector passedOn;
    for (const Thread& thread : threads) {
        if (!takesPart(thread))
            continue;
        all.known = joined(all.known, thread.known);
        all.seen = joined(all.seen, thread.seen);
        all.seenInBlock = joined(all.seenInBlock, thread.seenInBlock);
        if (thread.toDevice)
            passedOn = joined(passedOn, thread.toDevice->known);
    }
    for (Thread& thread : threads) {
        if (takesPart(thread))
            std::tie(thread.known, thread.seen, thread.seenInBlock) = std::tie(all.known, all.seen, all.seenInBlock);
    }
    return passedOn;
}

void Ordering::barrier() {
    const Time now = m_block.barrier = ++m_channels->now;
    const VersionVector passedOn = m_usesFlags ? shareAmong(m_threads, allLanes) : nullptr;
    // From now on any thread of the block can signal for the fences that others have made before the barrier.
    if (std::exchange(m_block.hasFenced, false))
        m_block.toDevice = std::make_shared<Message>(Message{
            passedOn, {{fencesOfBlock(m_firstThread), now}, {clockOfBlock(m_firstThread), m_block.fencedBefore}}});
}

void Ordering::warpSync(int warp, Mask lanes) {
    const std::span threads = std::span(m_threads).subspan(warp * warpSize, warpSize);
    const Time now = ++m_channels->now;
    const VersionVector passedOn = m_usesFlags ? shareAmong(threads, lanes) : nullptr;
    const ThreadId first = idOf(warp * warpSize);
    BarrierState& state = m_warps[warp];
    if (std::exchange(state.hasFenced, false))
        state.toDevice = std::make_shared<Message>(Message{passedOn, {{fencesOfWarp(first), now}}});
    if (lanes == allLanes) {
        state.barrier = now;
        if (std::exchange(state.hasFencedInBlock, false))
            state.toBlock = std::make_shared<Message>(Message{threads[0].known, {{clockOfWarp(first), now}}});
        return;
    }
    // Only some lanes meet. They are ordered after each other, and after whatever any of them was ordered after.
    std::array<Time, warpSize> lanesBefore{};
    for (const int lane : Lanes(lanes)) {
        for (int other = 0; other < warpSize; ++other)
            lanesBefore[other] =
                lanes & laneBit(other) ? now : std::max(lanesBefore[other], threads[lane].lanesBefore[other]);
    }
    for (const int lane : Lanes(lanes))
        threads[lane].lanesBefore = lanesBefore;
}

Ordering::SharedMessage Ordering::messageOf(int thread) {
    const ThreadId self = idOf(thread);
    const Thread& own = m_threads[thread];
    const Time warpBarrier = m_warps[thread / warpSize].barrier;
    Message message{own.known, {{clockOfThread(self), ++m_channels->now}}};
    // Of other threads, only what the last barrier of the block, or a later sync of the warp, has ordered.
    if (m_block.barrier != 0)
        message.clocks.emplace_back(clockOfBlock(self), m_block.barrier);
    if (warpBarrier > m_block.barrier)
        message.clocks.emplace_back(clockOfWarp(self), warpBarrier);
    for (int lane = 0; lane < warpSize; ++lane) {
        if (own.lanesBefore[lane] > std::max(warpBarrier, m_block.barrier))
            message.clocks.emplace_back(clockOfThread(self - self % warpSize + lane), own.lanesBefore[lane]);
    }
    return std::make_shared<Message>(std::move(message));
}

void Ordering::fence(int thread, const Traits& fence) {
    Thread& own = m_threads[thread];
    BarrierState& warp = m_warps[thread / warpSize];
    m_usesFlags = true;
    // Acquiring makes known what the thread has observed. Releasing fixes what its later signals pass on.
    if (fence.acquires) {
        own.known = joined(own.known, fence.scope == Scope::Device ? std::exchange(own.seen, {}) : own.seenInBlock);
        own.seenInBlock = {};
    }
    if (!fence.releases)
        return;
    own.toBlock = messageOf(thread);
    if (fence.scope == Scope::Block) {
        warp.hasFencedInBlock = true;
        return;
    }
    own.toDevice = own.toBlock;
    m_channels->noteFence(clockOfThread(idOf(thread)), m_channels->now);
    // The fence also comes after all that the warp did before its last sync, which is noted once for each sync.
    if (std::exchange(warp.fencedBefore, warp.barrier) != warp.barrier)
        m_channels->noteFence(clockOfWarp(idOf(thread)), warp.barrier);
    warp.hasFenced = m_block.hasFenced = true;
    m_block.fencedBefore = m_block.barrier;
}

void Ordering::signal(int thread, Word word, Scope scope, bool releases) {
    const Thread& own = m_threads[thread];
    const BarrierState& warp = m_warps[thread / warpSize];
    const auto send = [&](const SharedMessage& message, Scope reach) {
        if (!message)
            return;
        // Other blocks get it only if both the fence and the signal have the device's scope.
        const bool isWide = reach == Scope::Device && scope == Scope::Device;
        m_channels->send(word, m_firstThread >> threadBits, message, !isWide);
        if (isWide)
            m_channels->send(word, Channels::wholeDevice, message, false);
    };
    if (releases)
        return send(messageOf(thread), Scope::Device);
    send(own.toDevice, Scope::Device);
    send(m_block.toDevice, Scope::Device);
    send(warp.toDevice, Scope::Device);
    send(warp.toBlock, Scope::Block);
    if (own.toBlock != own.toDevice)
        send(own.toBlock, Scope::Block);
}

void Ordering::observe(int thread, Word word, Scope scope, bool acquires) {
    Thread& own = m_threads[thread];
    const Channels::Received inBlock = m_channels->receive(word, m_firstThread >> threadBits);
    // The block's own channel is left out where it adds nothing, or a lock would pass on an entry for each block.
    VersionVector received = scope == Scope::Block || inBlock.isOnlyHere ? inBlock.known : nullptr;
    if (scope == Scope::Device)
        received = joined(received, m_channels->receive(word, Channels::wholeDevice).known);
    m_usesFlags |= received != nullptr;
    if (acquires) {
        own.known = joined(own.known, received);
    } else {
        own.seen = joined(own.seen, received);
        own.seenInBlock = joined(own.seenInBlock, inBlock.known);
    }
}

} // namespace kp::sim
