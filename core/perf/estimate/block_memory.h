#pragma once

#include "perf/estimate/block_costs.h"

#include <span>

namespace kp::perf {

/// Serves the requests of one block from the caches, as far as its own and the other blocks' accesses have filled them.
/// Whether a line is there is a chance, so costs are averages, and so many of the requests miss.
class BlockMemory {
public:
    BlockMemory(const BlockTrace& block, const Surroundings& around)
        : m_block(block), m_around(around), m_card(around.card), m_lines(block.lines.size()) {}

    /// Adds what the request costs, and returns the cycle at which its answer is there.
    double serve(const Request& request, const WarpTrace& warp, double now, LineCosts& costs);

private:
    struct CachedLine {
        std::uint8_t sectors = 0; ///< Those that the block has used before.
        bool wasStored = false;
        double linesBefore = 0; ///< `m_linesFetched` at its last use.
        double arrival = 0;
    };
    /// The chances that a request has to go past L1 for a line, and past L2.
    struct Misses {
        double l1 = 0;
        double l2 = 0;
    };

    double load(const Instruction& instruction, std::span<const LineUse> uses, double now, LineCosts& costs);
    void store(std::span<const LineUse> uses, LineCosts& costs);
    Misses missesOf(const LineUse& use, LineCosts& costs) const;
    void addTraffic(double bytes, double warmShare, LineCosts& costs) const;

    const BlockTrace& m_block;
    const Surroundings& m_around;
    const Card& m_card;
    std::vector<CachedLine> m_lines; ///< As BlockTrace::lines.
    double m_linesFetched = 0;
    Misses m_owed{0.5, 0.5}; ///< Chances add up, and a request misses whenever they make a whole one.
};

} // namespace kp::perf
