#pragma once

#include "platform/thread_team.h"
#include "sim/block.h"

namespace kp::sim {

/// How many blocks a GPU would hold at once.
std::int64_t residentBlocksOf(const Grid& grid);

/// Spreads the blocks of a launch over the cores, and watches the clock.
class GridRunner {
public:
    explicit GridRunner(ThreadTeam& team) : m_team(team), m_workers(team.size()) {}

    void run(Grid& grid);
    ThreadTeam& team() const { return m_team; }

private:
    struct alignas(64) Worker {
        /// Kept from launch to launch, by kernel, with their constants in place. There are several only where a
        /// block has had to wait for a later one.
        std::map<const Code*, std::deque<Block>> blocks;
        std::int64_t nextIndex = 0;
        std::int64_t endIndex = 0;
        std::int64_t longestClaim = 1; ///< In blocks.
        /// Its share of the grid, which others help with when they have finished theirs. Having the same blocks in
        /// every launch keeps a solver's data in its cache.
        alignas(64) std::atomic<std::int64_t> unclaimed = 0;
        std::int64_t shareEnd = 0;
    };

    void work(unsigned member);
    /// The index of the block that starts after so many others.
    std::int64_t blockAt(std::int64_t turn) const;
    bool claim(Worker& worker);
    double shareStarted() const;
    /// Looks at the clock and at Stop; false if the launch is to end.
    bool mayGoOn(unsigned member);
    void abandon(Block& block);

    ThreadTeam& m_team;
    std::vector<Worker> m_workers;

    Grid* m_grid = nullptr;
    double m_startSeconds = 0;
    double m_nextProgress = 0;
    std::int64_t m_blockCount = 0;
    std::int64_t m_residentLimit = 0;

    std::atomic<double> m_firstFaultSeen = 0;
    std::mutex m_stragglerMutex;

    std::int64_t m_stragglerBlock = 0;

    std::atomic<std::int64_t> m_resident = 0;
};

} // namespace kp::sim
