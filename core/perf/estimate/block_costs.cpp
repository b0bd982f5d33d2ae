#include "perf/estimate/block_costs.h"

#include "perf/estimate/block_memory.h"

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

namespace kp::perf {

namespace {

/// The pipeline that an instruction takes up beside its issue.
Unit pipelineOf(Kind kind) {
    switch (kind) {
    case Kind::Float: return Unit::Floats;
    case Kind::Double: return Unit::Doubles;
    case Kind::Product: return Unit::Products;
    case Kind::Special:
    case Kind::Conversion: return Unit::Special;
    case Kind::Shuffle: return Unit::Shared;
    case Kind::Tensor: return Unit::Tensor;
    default: return kind >= Kind::FloatDivision ? Unit::Routines : Unit::Integers;
    }
}

/// A load that is under way holds the register for its result, and its address has taken others shortly before.
std::size_t wordsUnderWayWith(int registers) { return std::max(registers / 2 - 4, 8); }

/// A division of floats tests its result for the rare cases, and nothing moves across that branch.
bool endsInBranch(Kind kind) {
    return kind >= Kind::FloatDivision && kind != Kind::IntegerDivision && kind != Kind::RepeatedDivision;
}

/// A warp's way through its trace.
///
/// Between two branches the assembler orders instructions so that each starts as soon as its operands are ready.
/// A warp cannot pass a branch before it has issued all that lies before it, but its loads may still be under way.
struct ReplayedWarp {
    struct Value {
        double ready = 0;
        LineCosts* delayedBy = nullptr; ///< The line of the slowest instruction on the way to it.
        double delay = 0;
    };

    const WarpTrace* trace = nullptr;
    std::size_t step = 0;
    bool isAtBarrier = false;
    std::vector<Value> registers;
    double lastBranch = 0;             ///< No instruction starts before it.
    double issued = 0;                 ///< When it has issued all instructions so far.
    std::array<double, 2> lastStore{}; ///< To global and to shared memory. A load that may read it starts after it.
    std::deque<double> arrivals;       ///< Of the last words that it has loaded from global memory.
    int unrolledTurns = 0;
    int line = 0; ///< The last of the user's, which stands for that of a library function.

    bool hasEnded() const { return step == trace->steps.size(); }
};

class BlockReplay {
public:
    BlockReplay(const BlockTrace& block, const Surroundings& around)
        : m_block(block), m_sketch(around.sketch), m_card(around.card), m_memory(block, around),
          m_mostWordsUnderWay(wordsUnderWayWith(around.registers)) {
        for (const WarpTrace& trace : block.warps)
            m_warps.push_back({.trace = &trace, .registers = std::vector<ReplayedWarp::Value>(m_sketch.mostRegisters)});
    }

    BlockCosts run() {
        const auto canGoOn = [](const ReplayedWarp& warp) { return !warp.hasEnded() && !warp.isAtBarrier; };
        do {
            while (std::ranges::any_of(m_warps, canGoOn)) {
                for (ReplayedWarp& warp : m_warps) {
                    if (canGoOn(warp))
                        takeStep(warp);
                }
            }
        } while (endPhase());

        // The longest warp sets the time, and the unrecorded rest of each is like its start.
        const WarpTrace& longest = *std::ranges::max_element(m_block.warps, {}, &WarpTrace::instructions);
        const double growth = longest.instructions / std::max(longest.recordedInstructions, 1.0);
        BlockCosts costs{.cycles = m_cycles * growth};
        for (const auto& [line, recorded] : m_lines)
            costs.lines[line].add(recorded, m_block.scale());
        return costs;
    }

private:
    LineCosts& costsOf(int line) {
        if (line != m_lastLine || !m_lastCosts)
            m_lastCosts = &m_lines[m_lastLine = line];
        return *m_lastCosts;
    }

    /// All warps have ended or stand at a barrier. Until here they have also competed for the multiprocessor.
    /// False where all have ended.
    bool endPhase() {
        double end = m_phaseStart;
        double waiting = 0;
        for (const ReplayedWarp& warp : m_warps) {
            end = std::max(end, warp.issued);
            waiting += warp.isAtBarrier;
        }
        Demand phase;
        for (const auto& [line, costs] : m_lines)
            phase.add(costs.demand);
        const Demand before = std::exchange(m_demandSoFar, phase);
        phase.add(before, -1);
        m_cycles += m_card.overlapped({end - m_phaseStart, std::max(phase.ofArithmetic(), 0.0),
                                       std::max(phase.ofAccesses(), 0.0), std::max(phase[Unit::Link], 0.0)});

        const Card::Cost& barrier = m_card.costOf(Kind::Barrier);
        const double release = waiting > 0 ? barrier.latency + waiting * barrier.cycles : 0;
        m_cycles += release;
        m_phaseStart = end + release;
        for (ReplayedWarp& warp : m_warps) {
            if (std::exchange(warp.isAtBarrier, false))
                warp.lastBranch = warp.issued = m_phaseStart;
        }
        return waiting > 0;
    }

    void takeStep(ReplayedWarp& warp) {
        const WarpTrace& trace = *warp.trace;
        const WarpTrace::Step& step = trace.steps[warp.step++];
        const Stretch& stretch = m_sketch.stretches[step.stretch];
        const std::size_t endRequest = warp.hasEnded() ? trace.requests.size() : trace.steps[warp.step].firstRequest;
        std::span requests = std::span(trace.requests).subspan(step.firstRequest, endRequest - step.firstRequest);
        for (int number = stretch.first; number < stretch.end; ++number) {
            const auto own =
                std::ranges::find_if(requests, [&](const Request& next) { return next.instruction != number; }) -
                requests.begin();
            issue(warp, m_sketch.instructions[number], step.lanes, requests.first(own));
            requests = requests.subspan(own);
        }

        const bool skipsPredicated =
            !warp.hasEnded() && m_sketch.stretches[trace.steps[warp.step].stretch].first != stretch.end;
        for (int number = stretch.end; skipsPredicated && number < stretch.predicatedEnd; ++number) {
            if (const Instruction& idle = m_sketch.instructions[number]; idle.kind != Kind::Free) {
                costsOf(warp.line).demand[Unit::Issue] += idle.count / schedulers;
                warp.issued += idle.count;
            }
        }
        warp.isAtBarrier = stretch.ending == Stretch::Ending::Barrier;
        const bool keepsBranch =
            stretch.ending == Stretch::Ending::UnrolledTurn && ++warp.unrolledTurns % unrolling == 0;
        if (stretch.ending == Stretch::Ending::Branch || keepsBranch)
            warp.lastBranch = warp.issued += m_card.costOf(Kind::Branch).latency;
    }

    void issue(ReplayedWarp& warp, const Instruction& instruction, int lanes, std::span<const Request> requests) {
        warp.line = instruction.line ? instruction.line : warp.line;
        LineCosts& costs = costsOf(warp.line);
        costs.work.instructions += 1;
        costs.work.threadInstructions += lanes;
        costs.work.floatOperations += static_cast<double>(instruction.floatOperations) * lanes;

        ReplayedWarp::Value value{.ready = warp.lastBranch};
        for (const int reg : instruction.operands) {
            if (warp.registers[reg].ready > value.ready)
                value = warp.registers[reg];
        }
        const Kind kind = instruction.kind;
        const bool isOperand =
            !requests.empty() && requests.front().of == Request::Of::Constant && instruction.operands.empty();
        if (instruction.fate == Assembled::Absorbed) {
            value.ready += m_card.sharedLatency;
        } else if (kind != Kind::Free && !isOperand) {
            if (value.ready > warp.issued && value.delayedBy)
                value.delayedBy->demand[Unit::Waiting] += value.ready - warp.issued;
            const double start = value.ready;
            warp.issued = std::max(warp.issued, start) + occupy(instruction, costs);
            value.ready = kind == Kind::Access ? access(warp, instruction, requests, start, costs)
                                               : start + m_card.costOf(kind).latency +
                                                     instruction.helpers * m_card.costOf(Kind::Simple).latency;
            if (const double delay = value.ready - start; delay >= value.delay || start <= warp.lastBranch)
                value = {value.ready, &costs, delay};
            if (endsInBranch(kind))
                warp.lastBranch = warp.issued = std::max(warp.issued, value.ready);
        }
        for (const int reg : instruction.results)
            warp.registers[reg] = value;
    }

    /// Returns the cycles until the warp can issue its next instruction.
    double occupy(const Instruction& instruction, LineCosts& costs) const {
        const Kind kind = instruction.kind;
        const double count = instruction.count;
        const double slots = count + instruction.helpers;
        const double cycles = kind == Kind::Barrier ? 0 : count * m_card.costOf(kind).cycles;
        const Unit pipeline = pipelineOf(kind);
        costs.demand[pipeline] += cycles;
        if (pipeline == Unit::Routines) {
            costs.demand[Unit::Issue] += cycles;
            return cycles * schedulers;
        }
        costs.demand[Unit::Issue] += slots / schedulers;
        return slots;
    }

    double access(ReplayedWarp& warp, const Instruction& instruction, std::span<const Request> requests, double start,
                  LineCosts& costs) {
        // The simulator does not tell of local memory where all lanes use the same variable, which takes one line.
        if (requests.empty()) {
            costs.demand[Unit::L1] += 1;
            return start + m_card.l1Latency;
        }
        double ready = start;
        for (const Request& request : requests) {
            double& lastStore = warp.lastStore[request.of == Request::Of::Shared];
            double now = instruction.mayPassStores ? start : std::max(start, lastStore);
            const std::size_t words =
                instruction.isLoad && request.of == Request::Of::Global ? instruction.results.size() : 0;
            for (; warp.arrivals.size() + words > m_mostWordsUnderWay && !warp.arrivals.empty();
                 warp.arrivals.pop_front())
                now = std::max(now, warp.arrivals.front());
            ready = std::max(ready, m_memory.serve(request, *warp.trace, now, costs));
            warp.arrivals.insert(warp.arrivals.end(), words, ready);
            if (!instruction.isLoad)
                lastStore = now;
        }
        return ready;
    }

    const BlockTrace& m_block;
    const Sketch& m_sketch;
    const Card& m_card;
    BlockMemory m_memory;
    std::size_t m_mostWordsUnderWay;
    std::vector<ReplayedWarp> m_warps;
    std::map<int, LineCosts> m_lines;
    int m_lastLine = 0;
    LineCosts* m_lastCosts = nullptr;
    Demand m_demandSoFar; ///< Up to the last barrier.
    double m_phaseStart = 0;
    double m_cycles = 0;
};

} // namespace

BlockCosts replay(const BlockTrace& block, const Surroundings& around) { return BlockReplay(block, around).run(); }

} // namespace kp::perf
