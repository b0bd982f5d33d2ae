#include "sim/estimate/recorder.h"

#include <bit>
#include <utility>

namespace kp::sim {

namespace {

// What is recorded of a block, in equal shares for its warps.
constexpr double mostRecordedInstructions = 400'000;
constexpr double mostRecordedLineUses = 1'200'000;

/// As a signed number, which a counter that runs down through zero is.
double numberIn(const Warp& warp, Slot slot, int lane) {
    const std::uint64_t bits = readLane(warp.registers, slot, lane);
    return slot.width == Width::Wide ? static_cast<double>(static_cast<std::int64_t>(bits))
                                     : static_cast<std::int32_t>(bits);
}

} // namespace

void Recorder::begin(Block& block) {
    m_block = &block;
    m_isKept = m_recording.blocksStarted++ < m_recording.mostTraces;
    m_trace = {.place = block.place(), .warps = std::vector<perf::WarpTrace>(block.warps().size())};
    m_progress.assign(block.warps().size(), {.isRecorded = m_isKept});
}

void Recorder::probe(Warp& warp, const Op* op) {
    if (!m_block)
        begin(*warp.block);
    finishRequest();
    const TimingNote& note = m_recording.notes[op->immediate];
    const bool isRecorded = m_progress[warp.index].isRecorded;
    switch (note.before) {
    case TimingNote::Before::Stretch: return enterStretch(warp, note.number);
    case TimingNote::Before::LoopBranch: return passLoopBranch(warp, *op, note);
    case TimingNote::Before::Access:
        if (isRecorded && m_recording.sketch.instructions[note.number].fate != Assembled::Absorbed) {
            m_requestingWarp = warp.index;
            m_requestingInstruction = note.number;
        }
    }
}

void Recorder::enterStretch(const Warp& warp, int number) {
    perf::WarpTrace& trace = m_trace.warps[warp.index];
    Progress& progress = m_progress[warp.index];
    const perf::Stretch& stretch = m_recording.sketch.stretches[number];
    const double instructions = stretch.end - stretch.first;
    progress.stretch = number;
    trace.instructions += instructions;
    m_recording.instructions += instructions;
    if (!progress.isRecorded)
        return;
    const auto warps = static_cast<double>(m_progress.size());
    progress.isRecorded = trace.recordedInstructions * warps < mostRecordedInstructions &&
                          static_cast<double>(trace.uses.size()) * warps < mostRecordedLineUses;
    if (progress.isRecorded) {
        trace.recordedInstructions += instructions;
        trace.steps.push_back({number, std::popcount(warp.mask), static_cast<std::uint32_t>(trace.requests.size())});
    }
}

void Recorder::passLoopBranch(const Warp& warp, const Op& op, const TimingNote& note) {
    const std::vector<Slot>& slots = op.detail->operands;
    const Mask predicate = *lanesAt<Mask>(warp.registers, slots[0].offset);
    const Mask goingOn = (note.isNegated ? ~predicate : predicate) & warp.mask;
    LoopPace& pace = m_progress[warp.index].loops[note.number];
    if (goingOn == 0 || slots.size() < 2) {
        pace = {};
        return;
    }
    // The first or the last lane nearly always has the longest way to go.
    double distance = 0;
    for (const int lane : {std::countr_zero(goingOn), warpSize - 1 - std::countl_zero(goingOn)}) {
        const double bound = slots.size() > 2 ? numberIn(warp, slots[2], lane) : static_cast<double>(note.constant);
        distance = std::max(distance, std::abs(numberIn(warp, slots[1], lane) - bound));
    }
    const double instructions = m_trace.warps[warp.index].instructions;
    pace = {.distance = distance,
            .turnsLeft = pace.turns > 0 && distance < pace.distance ? distance / (pace.distance - distance) : -1,
            .turns = pace.turns + 1,
            .instructionsAtFirst = pace.turns > 0 ? pace.instructionsAtFirst : instructions,
            .instructionsAtLast = instructions};
}

void Recorder::access(Warp& warp, const WarpAccess& access) {
    m_recording.memory.prepare(access);
    if (warp.index == m_requestingWarp)
        m_recording.requests.add(access, warp.index);
}

void Recorder::finishRequest() {
    if (const int warp = std::exchange(m_requestingWarp, -1); warp >= 0)
        m_recording.requests.finish(m_requestingInstruction, m_recording.sketch.instructions[m_requestingInstruction],
                                    m_trace, m_trace.warps[warp]);
}

std::optional<double> Recorder::foreseenInstructions(int warp) const {
    const Progress& progress = m_progress[warp];
    const std::vector<perf::Loop>& loops = m_recording.sketch.loops;
    const int place = m_recording.sketch.stretches[progress.stretch].first;
    // Loops are listed by their branches, so the last one around a place is the outermost.
    const auto outermost = std::find_if(loops.rbegin(), loops.rend(), [&](const perf::Loop& loop) {
        return loop.first <= place && place <= loop.branch;
    });
    const auto pace = progress.loops.find(static_cast<int>(loops.rend() - outermost) - 1);
    if (pace == progress.loops.end() || pace->second.turnsLeft < 0)
        return std::nullopt;
    const auto& [distance, turnsLeft, turns, atFirst, atLast] = pace->second;
    return std::max(atLast + turnsLeft * (atLast - atFirst) / (turns - 1), m_trace.warps[warp].instructions);
}

void Recorder::blockPauses() {
    finishRequest();
    const bool isForeseen = std::ranges::all_of(m_block->warps(), [this](const Warp& warp) {
        return !warp.live || (!m_progress[warp.index].isRecorded && foreseenInstructions(warp.index));
    });
    if ((m_isKept && isForeseen) || m_recording.instructions > m_recording.mostInstructions)
        m_block->grid().isAbandoned = true;
}

void Recorder::blockEnds(Block& block) {
    if (!m_block)
        begin(block);
    finishRequest();
    for (const Warp& warp : block.warps()) {
        const std::optional<double> foreseen = warp.live ? foreseenInstructions(warp.index) : std::nullopt;
        m_trace.isLowerBound |= warp.live && !foreseen;
        m_trace.warps[warp.index].instructions = foreseen.value_or(m_trace.warps[warp.index].instructions);
    }
    if (m_isKept)
        m_recording.traces.push_back(std::move(m_trace));
    m_block = nullptr;
}

} // namespace kp::sim
