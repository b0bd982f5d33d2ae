#include "sim/grid_runner.h"

#include "perf/occupancy.h"
#include "sim/jit/hot_kernel.h"

#include <algorithm>

namespace kp::sim {

namespace {

constexpr std::int64_t largestClaim = 32;
/// After a fault the launch goes on, to count the threads that share it, but not for ever: they may be waiting for
/// the thread that it ended.
constexpr double secondsAfterFault = 2;

} // namespace

std::int64_t residentBlocksOf(const Grid& grid) {
    const Launch& launch = grid.launch;
    const Occupancy occupancy = occupancyOf(*launch.kernel, volume(launch.block), launch.sharedBytes, grid.device);
    return grid.device.multiprocessors * std::max<std::int64_t>(occupancy.blocks, 1);
}

void GridRunner::run(Grid& grid) {
    m_grid = &grid;
    // A run in order is there to be looked at, by observers that know the interpreter's operations.
    if (grid.isInOrder)
        grid.hotKernel = nullptr;
    m_startSeconds = grid.supervision.clock.seconds();
    m_blockCount = grid.sample.empty() ? volume(grid.launch.grid) : std::ssize(grid.sample);
    // More blocks than these never wait for each other on a GPU, so they need not here.
    m_residentLimit = grid.launch.isCooperative ? m_blockCount : grid.code.polls ? residentBlocksOf(grid) : 0;
    m_firstFaultSeen = 0;

    // Blocks that may wait for each other must start in order.
    const std::int64_t shares = m_blockCount == 1 || grid.isInOrder || grid.code.polls ? 1 : std::ssize(m_workers);
    for (std::int64_t member = 0; member < std::ssize(m_workers); ++member) {
        const auto startOf = [&](std::int64_t share) {
            return static_cast<std::int64_t>(__int128_t{m_blockCount} * std::min(share, shares) / shares);
        };
        m_workers[member].unclaimed = startOf(member);
        m_workers[member].shareEnd = startOf(member + 1);
    }
    m_resident = 0;
    if (m_blockCount == 1 || grid.isInOrder)
        work(0);
    else
        m_team.run([this](unsigned member) { work(member); });
    if (grid.hotKernel)
        grid.hotKernel->noteLaunch(grid.supervision.clock.seconds() - m_startSeconds);
}

std::int64_t GridRunner::blockAt(std::int64_t turn) const {
    if (!m_grid->sample.empty())
        return m_grid->sample[turn];
    // Blocks that wait for earlier ones would fill the device before those start.
    const bool mayBeReversed = !m_grid->code.polls || m_blockCount <= m_residentLimit;
    return m_grid->reversal != Grid::Reversal::None && mayBeReversed ? m_blockCount - 1 - turn : turn;
}

bool GridRunner::claim(Worker& worker) {
    if (worker.nextIndex < worker.endIndex)
        return true;
    for (std::size_t step = 0; step < m_workers.size(); ++step) {
        Worker& owner = m_workers[(&worker - m_workers.data() + step) % m_workers.size()];
        const std::int64_t left = owner.shareEnd - owner.unclaimed.load(std::memory_order_relaxed);
        if (left <= 0)
            continue;
        // Short runs at the end let all cores finish together.
        const std::int64_t count = m_grid->code.polls ? 1 : std::clamp<std::int64_t>(left / 4, 1, worker.longestClaim);
        worker.longestClaim = std::min(2 * worker.longestClaim, largestClaim);
        worker.nextIndex = owner.unclaimed.fetch_add(count);
        worker.endIndex = std::max(worker.nextIndex, std::min(worker.nextIndex + count, owner.shareEnd));
        if (worker.nextIndex < worker.endIndex)
            return true;
    }
    return false;
}

void GridRunner::work(unsigned member) {
    Worker& worker = m_workers[member];
    worker.nextIndex = worker.endIndex = 0;
    // Whether to compile is decided between claims, so the first ones must not take long.
    const bool isInterpreted = m_grid->hotKernel && !m_grid->hotKernel->machineCode();
    worker.longestClaim = isInterpreted ? 1 : largestClaim;
    std::deque<Block>& pool = worker.blocks[&m_grid->code];
    std::vector<Block*> idle;
    std::deque<Block*> waiting;
    std::size_t made = 0;
    for (std::size_t turnsBeforeNewBlock = 0;;) {
        const bool hasRoom = waiting.empty() || (turnsBeforeNewBlock == 0 && m_resident < m_residentLimit);
        const bool startsClaim = worker.nextIndex == worker.endIndex;
        if (startsClaim && waiting.empty() && m_team.isLent(member))
            break;
        Block* block = nullptr;
        if (hasRoom && ((!startsClaim && !m_grid->isAbandoned) || mayGoOn(member)) && claim(worker)) {
            if (idle.empty()) {
                idle.push_back(made++ < pool.size() ? &pool[made - 1] : &pool.emplace_back());
                idle.back()->prepare(*m_grid);
            }
            block = idle.back();
            idle.pop_back();
            block->start(blockAt(worker.nextIndex));
            ++worker.nextIndex;
            // Now and then the waiting blocks get their turns, so that not all of the grid starts needlessly.
            turnsBeforeNewBlock = std::has_single_bit(waiting.size()) ? waiting.size() : 0;
        } else if (!waiting.empty()) {
            block = waiting.front();
            waiting.pop_front();
            --m_resident;
            turnsBeforeNewBlock -= turnsBeforeNewBlock > 0;
        } else {
            break;
        }

        Block::Outcome outcome = block->run();
        while (outcome == Block::Outcome::Paused && mayGoOn(member))
            outcome = block->run();
        if (outcome == Block::Outcome::Ended) {
            block->finish();
            idle.push_back(block);
            turnsBeforeNewBlock = waiting.empty() ? 0 : turnsBeforeNewBlock;
            continue;
        }
        waiting.push_back(block);
        ++m_resident;
        if (!mayGoOn(member)) {
            for (Block* unfinished : waiting)
                abandon(*unfinished);
            break;
        }
    }
    for (std::size_t used = 0; used < made; ++used)
        pool[used].handOverIncidents();
}

/// Only for the first worker's thread.
double GridRunner::shareStarted() const {
    std::int64_t left = m_workers[0].endIndex - m_workers[0].nextIndex + 1;
    for (const Worker& worker : m_workers)
        left += std::max<std::int64_t>(worker.shareEnd - worker.unclaimed.load(std::memory_order_relaxed), 0);
    const auto started = static_cast<double>(std::max<std::int64_t>(m_blockCount - left, 0));
    return std::min(started / static_cast<double>(m_blockCount), 1.0);
}

bool GridRunner::mayGoOn(unsigned member) {
    const Supervision& supervision = m_grid->supervision;
    const double now = supervision.clock.seconds();
    if (m_grid->hasFault && m_firstFaultSeen == 0)
        m_firstFaultSeen = now;
    if (supervision.stop.stop_requested())
        m_grid->ending = Grid::Ending::Stopped;
    else if (now > m_grid->deadline || (m_grid->hasFault && now > m_firstFaultSeen + secondsAfterFault))
        m_grid->ending = Grid::Ending::TimedOut;
    else if (m_grid->isAbandoned || now > m_grid->abandonsAt)
        m_grid->ending = Grid::Ending::Abandoned;
    if (member == 0 && m_grid->hotKernel && m_grid->hotKernel->isUndecided())
        m_grid->hotKernel->noteProgress(now - m_startSeconds, shareStarted());
    if (member == 0 && supervision.onProgress && now > m_nextProgress) {
        m_nextProgress = now + 0.01;
        supervision.onProgress(m_grid->launchesBefore + shareStarted());
        if (supervision.givesUp && !m_grid->nearsFinding)
            m_grid->ending = Grid::Ending::TimedOut;
    }
    return m_grid->ending == Grid::Ending::Complete;
}

void GridRunner::abandon(Block& block) {
    const std::lock_guard lock(m_stragglerMutex);
    if (!m_grid->straggler || block.index() < m_stragglerBlock) {
        m_grid->straggler = block.anyLiveThread();
        m_stragglerBlock = block.index();
    }
    block.finish();
}

} // namespace kp::sim
