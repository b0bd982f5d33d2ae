#pragma once

#include "sim/checks/channels.h"
#include "sim/code.h"

namespace kp::sim {

/// The widest fence that a thread has made since it took its lock.
enum class LockFence : std::uint32_t { None, Block, Device };

/// One thread's access to a cell, as the Examiner remembers it.
struct AccessRecord {
    ThreadId thread : 48 = 0;
    std::uint64_t lock : 16 = 0; ///< A digest of the lock that the thread held; 0 for none.
    Time time = 0;               ///< Channels::now
    std::uint32_t op : 27 = 0;   ///< Its place in the code, plus one; 0 for an empty record.
    LockFence lockFence : 2 = LockFence::None;
    bool followsFence : 1 = false; ///< The thread's first store after a fence, which may be meant as a flag.
    bool isSeen : 1 = false;       ///< A thread that waits at the cell has looked at it since.
    bool isInFlight : 1 = false;   ///< Of a copy that has not been waited for.

    const Detail& detailIn(const Code& code) const { return code.details[op - 1]; }
};

/// The accesses to one cell that a later one may race with. Of reads and of atomics it keeps two that nothing orders,
/// which is enough to find a race with a third.
struct CellRecords {
    AccessRecord write; ///< The last plain or volatile store.
    std::array<AccessRecord, 2> reads;
    std::array<AccessRecord, 2> atomics;
    std::uint64_t written = 0; ///< A digest of the value of `write`.
    std::uint32_t region = 0;  ///< On the heap, of the block that the cell was part of.
    bool isPolled = false;     ///< Some thread has waited at the cell.
};

} // namespace kp::sim
