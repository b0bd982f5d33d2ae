#pragma once

#include "sim/checks/channels.h"

namespace kp::sim {

/// Happens-before, as the threads of one block know it: the PTX ISA's "Memory Consistency Model".
///
/// Beside barriers, order takes four steps. The writer fences, and signals through a word; the reader observes that
/// word, and fences. Between blocks each of the four must have the device's scope.
class Ordering {
public:
    void start(Channels& channels, std::int64_t block, int threads);

    ThreadId idOf(int thread) const { return m_firstThread + thread; }
    /// Whether what `other` did at `time` is over, and visible, for `thread` of this block.
    bool precedes(ThreadId other, Time time, int thread) const;
    /// The same by barriers alone, which holds in whatever order locks are taken.
    bool precedesByBarrier(ThreadId other, Time time, int thread) const;
    /// Whether it would precede, had the thread fenced after what it has observed.
    bool isObserved(ThreadId other, Time time, int thread) const { return covers(m_threads[thread].seen, other, time); }

    void barrier();
    void warpSync(int warp, Mask lanes);
    void fence(int thread, const Traits& fence);
    /// Of a store or an atomic. It passes on what the last fence came after, or with `releases` all that is before it.
    void signal(int thread, Word word, Scope scope, bool releases);
    /// Of a load or an atomic. With `acquires` it needs no fence after it.
    void observe(int thread, Word word, Scope scope, bool acquires);

private:
    using SharedMessage = std::shared_ptr<const Message>;

    struct Thread {
        VersionVector known;       ///< What is ordered before its next access.
        VersionVector seen;        ///< What it has observed, and its next fence of the device makes known.
        VersionVector seenInBlock; ///< The part of that for which a fence of the block will do.
        SharedMessage toBlock;     ///< What a signal of its own passes on, as of its last fence of any scope…
        SharedMessage toDevice;    ///< …and as of its last fence of the device.
        std::array<Time, warpSize> lanesBefore{}; ///< What each lane of its warp did before then is over.
    };

    /// What the fences of a warp or a block, with a barrier of it after them, let any of its threads pass on.
    struct BarrierState {
        Time barrier = 0;              ///< The last that all its threads have passed.
        bool hasFenced = false;        ///< With the device's scope, since that barrier.
        bool hasFencedInBlock = false; ///< With only the block's.
        Time fencedBefore = 0;         ///< The last barrier that such a fence came after.
        SharedMessage toDevice;
        SharedMessage toBlock;
    };

    /// Whether `known` includes what `other` did at `time`, by any of the clocks that stand for that thread.
    bool covers(const VersionVector& known, ThreadId other, Time time) const;
    /// Of all that is over for the thread now.
    SharedMessage messageOf(int thread);
    /// Lets all these threads know and have seen what any of them has. Returns what their fences have passed on.
    static VersionVector shareAmong(std::span<Thread> threads, Mask lanes);

    Channels* m_channels = nullptr;
    ThreadId m_firstThread = 0;
    bool m_usesFlags = false; ///< Any thread has fenced or observed. If not, barriers have nothing to share.
    BarrierState m_block;
    std::array<BarrierState, warpSize> m_warps;
    std::vector<Thread> m_threads;
};

} // namespace kp::sim
