#include "sim/block.h"

#include "sim/jit/callbacks.h"
#include "sim/jit/hot_kernel.h"
#include "sim/jit/machine_code.h"

#include <algorithm>
#include <utility>

namespace kp::sim {

namespace {

/// Backward jumps that a warp may take in one turn.
constexpr int fuelPerTurn = 2000;
/// A block pauses after about this many backward jumps, so that the clock and Stop are looked at.
constexpr int fuelPerRun = 20000;
/// Rounds in which warps only spin, before other blocks get their chance.
constexpr int mostSpinningRounds = 64;
/// In a cooperative launch they are nearly always waiting for those.
constexpr int mostSpinningRoundsWithGrid = 2;
/// A block that gives way so often has waited for some tenths of a second.
constexpr std::uint32_t timesSpinningInStall = 1 << 12;

void execute(const Op* op, Warp& warp) {
    while (op)
        op = op->run(op, warp.registers, warp);
}

/// Gives each ready lane a turn of its own, the last first.
void executeLaneByLane(Warp& warp) {
    const auto takeReady = [&warp](std::vector<Group>& groups) {
        groups.insert(groups.end(), warp.ready.begin(), warp.ready.begin() + std::exchange(warp.readyCount, 0));
    };
    std::vector<Group> ready;
    std::vector<Group> unfinished;
    takeReady(ready);
    int leastFuel = fuelPerTurn;
    for (int lane = warpSize - 1; lane >= 0; --lane) {
        const auto own = std::ranges::find_if(ready, [&](const Group& group) { return group.lanes & laneBit(lane); });
        if (own == ready.end())
            continue;
        warp.add({own->at, laneBit(lane), own->depth});
        warp.fuel = fuelPerTurn;
        execute(warp.runNext(), warp);
        leastFuel = std::min(leastFuel, warp.fuel);
        takeReady(unfinished);
    }
    for (const Group& group : unfinished)
        warp.add(group);
    warp.fuel = leastFuel;
}

} // namespace

void Block::prepare(Grid& grid) {
    if (m_preparedSerial == grid.serial)
        return;
    m_preparedSerial = grid.serial;
    m_grid = &grid;
    m_index = -1;
    m_startsInStep.reset();
    m_incidents.take(); // An observer may have thrown out of the last launch.
    m_observer = grid.newObserver ? grid.newObserver() : nullptr;
    const Code& code = grid.code;
    const std::int64_t threads = volume(grid.launch.block);
    const bool isNewShape = m_code != &code || m_size != grid.launch.block;
    m_code = &code;
    m_size = grid.launch.block;
    m_warps.resize(divideRoundingUp<std::int64_t>(threads, warpSize));
    if (m_registers.size() < m_warps.size() * code.registerBytes || !m_registers.data())
        m_registers = Pages(m_warps.size() * code.registerBytes);
    if (m_shared.size() < grid.sharedBytes)
        m_shared = Pages(grid.sharedBytes);

    if (code.followsUnset)
        m_unset.startLaunch(*this);
    for (Warp& warp : m_warps) {
        warp.index = static_cast<int>(&warp - m_warps.data());
        warp.existing = allLanes >> std::max<std::int64_t>((warp.index + 1) * warpSize - threads, 0);
        warp.block = this;
        warp.observer = m_observer;
        warp.hearing = grid.hearing;
        warp.log = m_observer ? m_observer->logRoom() : nullptr;
        warp.serial = grid.serial;
        warp.parked.suitsCode.reset();
        warp.unset = code.followsUnset ? &m_unset : nullptr;
        warp.holdsUnset = false;
        warp.regions = grid.memory.regions();
        warp.sharedMemory = reinterpret_cast<std::uintptr_t>(m_shared.data());
        warp.sharedBytes = grid.sharedBytes;
        warp.registers = m_registers.data() + warp.index * code.registerBytes;
        warp.localMemory.resize(std::max(warp.localMemory.size(), code.kernelFrameBytes / 4 * warpSize));
        for (const Preset& preset : code.presets) {
            if (isNewShape || preset.source == Preset::Source::GridSize ||
                preset.source == Preset::Source::DynamicSharedBytes)
                fill(warp, preset);
        }
        warp.run(allLanes);
        execute(code.ops.data(), warp);
    }
}

void Block::fill(Warp& warp, const Preset& preset) const {
    const Launch& launch = m_grid->launch;
    for (int lane = 0; lane < warpSize; ++lane) {
        std::uint64_t value = preset.value;
        switch (preset.source) {
        case Preset::Source::Thread: value = placeOf(warp.index * warpSize + lane, launch.block)[value]; break;
        case Preset::Source::BlockSize: value = launch.block[value]; break;
        case Preset::Source::GridSize: value = launch.grid[value]; break;
        case Preset::Source::Lane: value = lane; break;
        case Preset::Source::WarpIndex: value = warp.index; break;
        case Preset::Source::DynamicSharedBytes: value = launch.sharedBytes; break;
        default: break;
        }
        writeLane(warp.registers, preset.slot, lane, value);
    }
}

void Block::start(std::int64_t index) {
    const Dim3& extents = m_grid->launch.grid;
    // Most blocks follow the last in its row, which spares the divisions.
    if (m_index >= 0 && index == m_index + 1 && m_place[0] + 1 < extents[0])
        ++m_place[0];
    else
        m_place = placeOf(index, extents);
    m_index = index;
    m_hasRun = false;
    m_firstFault.reset();
    m_hasReportedLeavers = false;
    m_timesSpinning = 0;
    m_arrivedWithoutWaiting = {};
    for (Warp& warp : m_warps)
        warp.start(&m_code->ops[m_code->entry], m_place);
    if (!m_grid->checks)
        return;
    // What a kernel reads without having written it must not depend on which block ran here before.
    std::fill_n(m_shared.data(), m_grid->sharedBytes, std::byte{});
    for (Warp& warp : m_code->kernelFrameBytes + m_code->callFrameBytes > 0 ? warps() : std::span<Warp>()) {
        std::fill_n(warp.localMemory.begin(), m_code->kernelFrameBytes / 4 * warpSize, 0);
        warp.localWritten.assign(m_code->kernelFrameBytes, 0);
    }
    if (m_code->followsUnset)
        m_unset.startBlock();
    m_restrictedCalls.startBlock();
    if (m_observer)
        m_observer->blockStarts(*this);
}

/// Runs a block from its start for as long as its warps go whole from one __syncthreads() to the next, which most do to
/// their end. They take the same turns as in run(), but no lists of groups need be kept.
///
/// Nothing once the block has ended. Otherwise run() takes over, and so many warps have had their turn in this round.
std::optional<std::size_t> Block::runInStep(const jit::MachineCode& compiled, int& fuelUsed) {
    const std::span all = warps();
    int from = jit::startSite;
    while (fuelUsed < fuelPerRun) {
        int common = 0;
        for (std::size_t turn = 0; turn < all.size(); ++turn) {
            Warp& warp = all[turn];
            warp.fuel = fuelPerTurn;
            const int reached = compiled.runWhole(warp, from);
            common = turn == 0 ? reached : common;
            const bool isInStep =
                reached == common && (reached == jit::endSite || compiled.waitsWholeAt(reached, warp));
            if (!isInStep) {
                for (Warp& earlier : all.first(turn))
                    compiled.endTurn(earlier, common);
                for (Warp& later : all.subspan(turn + 1))
                    compiled.makeReady(later, from);
                execute(compiled.endTurn(warp, reached), warp);
            }
            fuelUsed += fuelPerTurn - warp.fuel;
            if (!isInStep)
                return turn + 1;
        }
        if (common == jit::endSite) {
            jit::rethrowFromCallback();
            return std::nullopt;
        }
        if (m_observer)
            tellOfBarrier();
        from = common;
    }
    for (Warp& warp : all)
        compiled.makeReady(warp, from);
    return 0;
}

Block::Outcome Block::run() {
    const Grid::Reversal reversal = m_grid->reversal;
    const jit::MachineCode* compiled = m_grid->hotKernel ? m_grid->hotKernel->machineCode() : nullptr;
    if (compiled && !m_startsInStep.has_value())
        m_startsInStep = std::ranges::all_of(m_warps, [&](Warp& warp) { return compiled->canStart(warp); });
    const bool startsInStep = !std::exchange(m_hasRun, true) && compiled && m_startsInStep == true;
    int fuelUsed = 0;
    const std::optional<std::size_t> turnsInStep = startsInStep ? runInStep(*compiled, fuelUsed) : 0;
    if (!turnsInStep)
        return Outcome::Ended;

    int spinningRounds = 0;
    for (std::size_t turnsTaken = *turnsInStep; fuelUsed < fuelPerRun || turnsTaken > 0; turnsTaken = 0) {
        Mask anyLive = 0;
        bool anyReady = false;
        bool anySpinning = false;
        for (std::size_t turn = 0; turn < m_warps.size(); ++turn) {
            Warp& warp = m_warps[reversal == Grid::Reversal::None ? turn : m_warps.size() - 1 - turn];
            if (turn < turnsTaken) {
                anyReady |= warp.readyCount > 0;
            } else if (warp.readyCount > 0) {
                warp.fuel = fuelPerTurn;
                if (reversal == Grid::Reversal::OfLanes && !m_code->needsWholeWarps)
                    executeLaneByLane(warp);
                else
                    execute(compiled ? compiled->takeTurn(warp) : warp.runNext(), warp);
                fuelUsed += fuelPerTurn - warp.fuel;
                anyReady |= warp.readyCount > 0;
                if (m_code->polls && warp.readyCount == 0) {
                    warp.resume(Warp::Wait::Turn);
                    anySpinning |= warp.readyCount > 0;
                }
            }
            anyLive |= warp.live;
        }
        if (!anyLive)
            return Outcome::Ended;
        bool released = !anyReady && !anySpinning && releasePlainBarrier();
        for (unsigned barrier = 0; barrier < barrierCount && !released; ++barrier)
            released = releaseBarrier(barrier);
        if (released || anyReady) {
            spinningRounds = 0;
        } else if (!anySpinning) {
            reportDeadlock();
            return Outcome::Ended;
        } else if (++spinningRounds ==
                   (m_grid->launch.isCooperative ? mostSpinningRoundsWithGrid : mostSpinningRounds)) {
            if (m_observer)
                m_observer->blockPauses();
            if (++m_timesSpinning % timesSpinningInStall == 0 && m_observer)
                m_observer->blockStalls();
            return Outcome::Spinning;
        }
    }
    if (m_observer)
        m_observer->blockPauses();
    return Outcome::Paused;
}

void Block::finish() {
    if (m_observer)
        m_observer->blockEnds(*this);
    if (m_output.empty())
        return;
    const std::lock_guard lock(m_grid->outputMutex);
    m_grid->output.emplace_back(m_index, std::exchange(m_output, {}));
}

std::optional<ThreadAt> Block::anyLiveThread() {
    for (const bool mustBeRunning : {true, false}) {
        for (Warp& warp : m_warps) {
            if (mustBeRunning ? warp.readyCount == 0 : warp.suspendedCount == 0)
                continue;
            const Group& group = mustBeRunning ? warp.ready[warp.readyCount - 1] : warp.suspended[0];
            warp.depth = group.depth;
            return warp.threadAt(group.at, std::countr_zero(group.lanes));
        }
    }
    return std::nullopt;
}

void Block::report(Incident incident) {
    if (m_observer)
        m_observer->incident(*this, incident);
    // Threads that a fault has ended leave work undone, and what follows from that is not the student's mistake.
    const bool isOwnFault =
        incident.endsRun() && (incident.cause == m_firstFault || incident.array.space != ArrayFacts::Space::None);
    // Two accesses that race have both been made, whichever thread an overrun has ended.
    const bool isOwnRace = incident.isRace() && m_firstFault == Incident::Cause::OutsideArray;
    const bool follows = m_firstFault && !isOwnFault && !isOwnRace;
    if (incident.endsRun()) {
        m_grid->hasFault = true;
        m_firstFault = m_firstFault.value_or(incident.cause);
    }
    if (!follows)
        m_incidents.add(std::move(incident));
}

void Block::print(std::string_view text) {
    if (m_grid->outputBytes.fetch_add(text.size()) < maxOutputBytes)
        m_output += text;
}

} // namespace kp::sim
