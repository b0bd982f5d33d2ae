#pragma once

#include "sim/checks/library_code.h"
#include "sim/unset/bit_rules.h"
#include "sim/unset/unset_memory.h"

namespace kp::sim {

/// Follows the unset values of one block at a time, and reports those that come to matter: that decide a branch, make
/// an address, are printed, or are stored in global memory.
///
/// The code tells it of each operation beforehand (followers.h), and memory tells it of each access. While
/// Warp::holdsUnset is false no register of that warp has an unset bit, and the followers do nothing.
class UnsetTracker {
public:
    using Outcome = Incident::Outcome;

    void startLaunch(Block& block);
    void startBlock();

    /// To shared or global memory.
    void access(Warp& warp, const WarpAccess& access);
    /// The lanes all touch the same bytes of their own local memory.
    void accessLocal(const Op* op, const LaneLocation& location, Mask lanes);
    /// A function that CUDA provides reads these bytes.
    void print(const Op* op, const LaneLocation& location, int bytes);
    UnsetMemory& memory() { return m_memory; }

    /// The result of `op` is a variable that has no value yet.
    void declare(Warp& warp, const Op* op);
    /// Gives the result of `op` the unset bits that the rule makes of its operands.
    void compute(Warp& warp, const Op* op, BitRule rule);
    /// The operands matter to `op`, so those that are unset are reported.
    void require(Warp& warp, const Op* op, std::span<const Slot> operands, Outcome outcome);
    /// The results of `op` are set in these lanes.
    void setResults(Warp& warp, const Op* op, Mask lanes);

    /// A library's function may look at a value to choose its way, as sinf() does. That is no branch of the user's, so
    /// it is not reported. All that the function works out from there on counts as unset instead.
    void taintByBranch(Warp& warp, const Op* op, std::span<const Slot> operands);
    void endTaint(const Warp& warp) { m_warps[warp.index].tainted &= ~warp.mask; }

    /// Each lane stands at its own `ops`, and gets the value of lane `sources`.
    void shuffle(Warp& warp, Mask lanes, std::span<const Op* const> ops, std::span<const int> sources);
    /// The registers that a real call puts aside.
    void moveSaved(Warp& warp, std::span<const Slot> kept, bool isSaving);

private:
    struct OfWarp {
        UnsetRegisters registers;
        bool hasHeldUnset = false; ///< If not, the next block finds all of this clean.
        Mask tainted = 0;          ///< The lanes in a library's function that has branched on an unset value…
        std::array<UnsetValue, warpSize> taints;    ///< …and what their results are until it returns.
        std::vector<std::vector<UnsetValue>> saved; ///< By depth, then by register and lane.
    };

    /// After so many reports on one core, what an operation loads counts as set, so a long launch is soon over.
    static constexpr std::int64_t mostReports = 1 << 16;

    // tracker.cpp
    void put(Warp& warp, Slot slot, int lane, const UnsetValue& value);
    Mask unsetLanes(const Warp& warp, std::span<const Slot> slots) const;
    /// Whether the operation has had its `mostReports`.
    bool isExplained(const Op* origin) const;
    Incident incidentOf(const UnsetOrigin& origin) const;
    /// The value matters to `op`. Nothing is logged until flushReport().
    void report(const Warp& warp, const Op* op, int lane, const UnsetValue& value, Outcome outcome,
                bool isOnlyCopied = false);
    void flushReport();

    // tracker_accesses.cpp
    /// The lanes in which a store or an atomic is given something unset.
    Mask unsetValueLanes(const Warp& warp, const Op* op) const;
    bool isLibrarysOwn(const Op* op) const { return m_library->owns(*op->detail); }
    /// At most 8 bytes of the access that begins at `start`.
    UnsetValue read(const Op* op, const LaneLocation& start, int firstByte, int bytes);
    void load(const Op* op, const LaneLocation& location, int bytes);
    void store(const Op* op, const LaneLocation& location);
    void storeValue(const Op* op, const LaneLocation& location, UnsetValue value);
    /// One lane of an atomic. It calls `markSet` between reading the old value and storing the new.
    void update(const Op* op, const LaneLocation& location, const std::function<void()>& markSet);

    Block* m_block = nullptr;
    const Code* m_code = nullptr;
    std::optional<LibraryCode> m_library;
    UnsetMemory m_memory;
    std::vector<OfWarp> m_warps;
    std::unordered_map<const Op*, std::int64_t> m_reports; ///< In this launch, by the origin.
    /// The lanes of one operation mostly make the same mistake, and share an incident.
    std::optional<Incident> m_pending;
    std::tuple<const Op*, const Array*, int, bool>
        m_pendingKind; ///< Its origin's operation, array and line, and isOnlyCopied.
};

} // namespace kp::sim
