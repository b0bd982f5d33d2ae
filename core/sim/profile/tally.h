#pragma once

#include "perf/assembler.h"
#include "perf/request_cost.h"
#include "sim/block.h"

#include <memory>

namespace kp::sim {

/// The most wasteful request so far. Among equals it is the fullest, and then the first.
struct Example {
    WarpRequest request; ///< Without the names of its kernel and array.
    const Array* array = nullptr;
    int rank = -1;
    std::pair<std::uint64_t, std::int64_t> when; ///< The launch's serial, and the block.

    bool losesTo(int otherRank, const std::pair<std::uint64_t, std::int64_t>& otherWhen) const {
        return otherRank > rank || (otherRank == rank && otherWhen < when);
    }
};

/// Counts what one core does in one kernel, by operation.
class Tally final : public Observer {
public:
    struct StretchCounts {
        std::int64_t warps = 0;
        std::int64_t threads = 0;
        std::int64_t divergences = 0;
    };
    /// All that decides the cost of a request to one array. Warp after warp has the same.
    struct Pattern {
        Mask lanes = 0;
        Shape shape = Shape::Scattered;
        std::uint32_t inSector = 0;
        std::uint32_t toOtherHalf = 0;
        bool operator==(const Pattern&) const = default;
    };
    struct KnownCost {
        Pattern pattern;
        RequestCost cost;
        int rank = 0;
        std::array<std::uint32_t, warpSize> distances{}; ///< From the first lane, of a scattered one.
    };
    /// The requests of one operation to global, or to shared memory.
    struct Requests {
        std::int64_t count = 0;
        std::int64_t cost = 0;
        std::int64_t idealCost = 0;
        Example example;
        std::array<KnownCost, 16> known;
    };
    struct Counts {
        StretchCounts stretch;
        std::array<std::unique_ptr<Requests>, 2> requests; ///< Global, then shared.
    };

    /// `sharedStarts` is by an array's region.
    Tally(const Code& code, std::vector<std::int64_t> sharedStarts)
        : m_ops(code.ops.data()), m_counts(code.ops.size()), m_sharedStarts(std::move(sharedStarts)) {}

    const std::vector<Counts>& counts() const { return m_counts; }

    StretchCounts& stretchAt(const Op* op) { return m_counts[op - m_ops].stretch; }
    void expect(Assembled next) { m_next = next; }
    void access(Warp& warp, const WarpAccess& access) override;

private:
    /// A request whose lanes may be heard of array by array.
    struct Gathered {
        const Array* array = nullptr; ///< Of its first lane.
        LaneAccesses accesses;
    };

    std::int64_t startOf(const Array& array) const;
    Requests& requestsOf(const Op* op, bool isShared);
    bool countIfKnown(const Warp& warp, const WarpAccess& access, KnownCost*& place);
    void countAnew(const Warp& warp, const WarpAccess& access, KnownCost* place);
    void gather(const WarpAccess& access);
    void countGathered(const Op* op, const Warp& warp, bool isShared, KnownCost* place);

    const Op* m_ops;
    std::vector<Counts> m_counts;
    std::vector<std::int64_t> m_sharedStarts;
    Assembled m_next = Assembled::AsWritten;
    Mask m_heard = 0;
    std::array<Gathered, 2> m_gathered;
};

} // namespace kp::sim
