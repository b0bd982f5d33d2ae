#pragma once

#include "sim/checks/access_record.h"

#include <optional>

// Which pairs of accesses to one cell need order between them.
namespace kp::sim {

struct Conflict {
    Incident::Hazard hazard = Incident::Hazard::Unordered;
    bool isMild = false; ///< It is only a warning.
};

/// One of the two accesses, with what the code says about it.
struct AccessInfo {
    const AccessRecord& record;
    const Detail& detail;

    bool changes() const { return detail.access != AccessKind::Read; }
    bool isAtomic() const { return detail.access == AccessKind::Atomic || detail.isRelaxed; }
    /// It goes to memory where it stands in the code, and past any cache that could be stale.
    bool isStrong() const { return isAtomic() || detail.isVolatile; }
    /// A store that can be meant as a flag, or can open a lock.
    bool maySignal() const { return changes() && (isStrong() || record.followsFence); }
    /// It expects other threads to change the cell.
    bool waits() const { return detail.use == ValueUse::Polling || detail.mayLock || (!changes() && isAtomic()); }
};

/// What else decides on a pair.
struct Circumstances {
    bool isShared = false;       ///< The cell lies in shared memory.
    bool isPolled = false;       ///< Some thread has waited at the cell.
    bool areValuesEqual = false; ///< Of two stores.
};

/// What it is if nothing orders the two, of which at least one changes the cell. Nothing where they need no order.
std::optional<Conflict> conflictOf(const AccessInfo& earlier, const AccessInfo& later,
                                   const Circumstances& circumstances);

/// Among reads and among atomics, one of a higher rank conflicts with all that one of a lower rank does. So it is the
/// one to keep, where a cell has no room for both.
int rankOf(const AccessInfo& info);

} // namespace kp::sim
