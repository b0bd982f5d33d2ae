#pragma once

#include "sim/checks/restricted_calls.h"
#include "sim/grid.h"
#include "sim/unset/tracker.h"
#include "sim/warp.h"

namespace kp::sim {

namespace jit {
class MachineCode;
}

/// The warps, registers and shared memory of one block at a time. It is used for block after block.
class Block {
public:
    enum class Outcome {
        Ended,
        Paused,   ///< It has run for a while, and wants to go on.
        Spinning, ///< It can only wait, perhaps for another block.
    };

    /// Fills in what all blocks of the launch have in common.
    void prepare(Grid& grid);
    void start(std::int64_t index);
    Outcome run();
    /// Hands what it printed to the grid.
    void finish();
    /// After its last block of the launch.
    void handOverIncidents() { m_incidents.moveTo(m_grid->incidents); }

    Grid& grid() const { return *m_grid; }
    std::int64_t index() const { return m_index; }
    const Dim3& place() const { return m_place; }
    std::span<Warp> warps() { return m_warps; }
    RestrictedCalls& restrictedCalls() { return m_restrictedCalls; }
    /// A thread that has not ended, and where it stands.
    std::optional<ThreadAt> anyLiveThread();

    void report(Incident incident);
    void print(std::string_view text);
    /// bar.arrive
    void arrive(unsigned barrier, int threads) { m_arrivedWithoutWaiting[barrier % barrierCount] += threads; }

private:
    static constexpr unsigned barrierCount = 16;

    void fill(Warp& warp, const Preset& preset) const;
    std::optional<std::size_t> runInStep(const jit::MachineCode& compiled, int& fuelUsed);
    void tellOfBarrier();
    bool releasePlainBarrier();
    bool releaseBarrier(unsigned barrier);
    void reportDeadlock();
    void reportThreadsThatLeft(const Op* barrier);

    Grid* m_grid = nullptr;
    std::uint64_t m_preparedSerial = 0;
    const Code* m_code = nullptr;
    Dim3 m_size{};
    Observer* m_observer = nullptr;
    UnsetTracker m_unset;
    RestrictedCalls m_restrictedCalls;
    Pages m_registers;
    Pages m_shared;
    std::vector<Warp> m_warps;

    std::int64_t m_index = -1; ///< -1 before the first block of a launch.
    Dim3 m_place{};
    bool m_hasRun = false;
    std::optional<bool> m_startsInStep; ///< Whether machine code can start all its warps in this launch, once known.
    std::optional<Incident::Cause> m_firstFault;
    bool m_hasReportedLeavers = false;
    std::uint32_t m_timesSpinning = 0;
    std::array<int, barrierCount> m_arrivedWithoutWaiting{};
    std::string m_output;
    IncidentLog m_incidents; ///< Its own, so that cores do not queue up where every thread makes a mistake.
};

} // namespace kp::sim
