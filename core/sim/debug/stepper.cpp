// Stops inside a launch by waiting in a probe. It goes back by running the launch again, up to an earlier step.
#include "platform/format.h"
#include "sim/debug/replay.h"
#include "sim/debug/warp_trail.h"

#include <set>
#include <utility>

namespace kp {

namespace sim {

namespace {

using Kind = StepCommand::Kind;

/// A step of a warp. It is the same in every run of the launch.
struct Moment {
    Dim3 block{};
    int warp = 0;
    std::int64_t step = 0; ///< From 1.
    std::optional<int> lane;
    std::string reason;
};

struct RunAgain {};
struct EndRun {};

class Stepper;

class BlockObserver final : public Observer {
public:
    explicit BlockObserver(Stepper& stepper) : m_stepper(stepper) {}

    void blockStarts(Block& block) override { trails.assign(block.warps().size(), {}); }
    void probe(Warp& warp, const Op* op) override;
    void access(Warp& warp, const WarpAccess& access) override;
    void barrier(Block& block) override;
    void incident(Block& block, const Incident& incident) override;

    std::vector<WarpTrail> trails;

private:
    Stepper& m_stepper;
};

class Stepper final : public Watcher {
public:
    Stepper(StepCommand first, std::function<std::optional<StepCommand>(StepperStop)> onStop)
        : m_command(std::move(first)), m_onStop(std::move(onStop)) {}

    bool look(Replay& replay) override {
        m_replay = &replay;
        m_launchesBefore = m_launches++;
        m_focus.reset();
        m_replayTo.reset();
        placeBreakpoints();
        if (!isOfInterest())
            return true;
        for (;;) {
            std::deque<BlockObserver> observers;
            m_timesDone = 0;
            try {
                return replay.run(true, [&] { return &observers.emplace_back(*this); });
            } catch (const RunAgain&) {
                m_focus.reset();
            } catch (const EndRun&) {
                return false;
            }
        }
    }

    std::vector<BufferReader> buffers() const override {
        if (!m_stopped)
            return {};
        std::vector<BufferReader> readers;
        for (const Array& array : m_stopped->grid().code.sharedArrays) {
            BufferLayout layout = nameCell(array, 0, m_replay->image, *this).layout;
            const std::byte* start = m_stopped->warps()[0].hostOf(m_stopped->grid().memory.regions()[array.region]);
            const std::size_t size = layout.type.size;
            layout.name += " (shared)";
            if (layout.elements() > 0 && layout.type.kind != Type::Kind::Opaque)
                readers.push_back({layout, [start, size](std::int64_t first, std::span<std::byte> out) {
                                       std::copy_n(start + first * size, out.size(), out.begin());
                                   }});
        }
        return readers;
    }

    void atProbe(BlockObserver& observer, Warp& warp, const Op* op) {
        WarpTrail& trail = observer.trails[warp.index];
        Block& block = *warp.block;
        const Probe& probe = m_replay->image.probes[op->immediate];
        if (!trail.pass(warp, op, probe.inlinedDepth + warp.depth))
            return;
        if (m_replayTo) {
            if (m_replayTo->block == block.place() && m_replayTo->warp == warp.index &&
                m_replayTo->step == trail.steps()) {
                const Moment moment = *std::exchange(m_replayTo, {});
                stop(observer, block, &warp, warp.index, moment.reason, moment.lane);
            }
        } else if (m_command.kind == Kind::ToDeed) {
            if (const auto lane = laneOfDoer(warp, warp.mask, op->detail->line);
                lane && m_command.deed.kind == Deed::Kind::ReachesLine)
                stop(observer, block, &warp, warp.index, {}, lane);
        } else if (endsStep(warp, trail)) {
            stop(observer, block, &warp, warp.index,
                 m_focus && !isFocus(warp) ? formatted("Warp {} has ended.", m_focus->warp) : "");
        } else if (m_command.kind == Kind::Continue || isFocus(warp)) {
            tryBreakpoint(observer, warp, op, probe);
        }
    }

    void atAccess(const BlockObserver& observer, const Warp& warp, const WarpAccess& access) {
        const Deed& deed = m_command.deed;
        const bool isWrite = access.op->detail->access != AccessKind::Read;
        if (m_command.kind != Kind::ToDeed || m_replayTo || deed.kind < Deed::Kind::Touches ||
            (deed.kind == Deed::Kind::Writes && !isWrite))
            return;
        const std::optional<int> lane =
            laneOfDoer(warp, access.lanes, warp.lineOf(access.op, std::countr_zero(access.lanes)));
        if (!lane)
            return;
        const std::int64_t size =
            access.array->facts.elementBytes ? access.array->facts.elementBytes : access.op->detail->accessBytes();
        const std::int64_t offset = access.offsetOf(*lane);
        const bool isOnCell =
            offset / size <= deed.index && deed.index <= (offset + access.op->detail->accessBytes() - 1) / size;
        if (isOnCell && (deed.kind == Deed::Kind::Touches || access.array->facts.tag >= 0) &&
            m_timesDone++ == deed.timesBefore)
            goBack({deed.block, warp.index, observer.trails[warp.index].steps(), lane,
                    formatted("This line is about to {} {}.", isWrite ? "write" : "read",
                              nameCell(*access.array, offset, m_replay->image, *this).text())});
    }

    void atIncident(const BlockObserver& observer, const Block& block, const Incident& incident) {
        const Deed& deed = m_command.deed;
        if (m_command.kind != Kind::ToDeed || m_replayTo || deed.kind == Deed::Kind::Writes || !incident.who ||
            incident.who->line != deed.line || block.place() != deed.block)
            return;
        const int thread = numberOf(incident.who->thread);
        if (thread / warpSize == numberOf(deed.thread) / warpSize)
            goBack({deed.block, thread / warpSize, observer.trails[thread / warpSize].steps(), thread % warpSize,
                    "This line is about to go wrong."});
    }

    void atBarrier(BlockObserver& observer, Block& block) {
        if (m_command.kind == Kind::ToBarrier && !m_replayTo && (!m_focus || m_focus->block == block.place()))
            stop(observer, block, nullptr, m_focus ? m_focus->warp : 0,
                 "Every thread of the block has come to the barrier.");
    }

private:
    bool isFocus(const Warp& warp) const {
        return m_focus && m_focus->block == warp.block->place() && m_focus->warp == warp.index;
    }

    int numberOf(const Dim3& thread) const {
        const Dim3& size = m_replay->launch.block;
        return static_cast<int>((thread[2] * size[1] + thread[1]) * size[0] + thread[0]);
    }

    std::optional<int> laneOfDoer(const Warp& warp, Mask lanes, int line) const {
        const Deed& deed = m_command.deed;
        const int thread = numberOf(deed.thread);
        const bool isDoer = line == deed.line && warp.block->place() == deed.block && warp.index == thread / warpSize &&
                            (lanes & laneBit(thread % warpSize));
        return isDoer ? std::optional(thread % warpSize) : std::nullopt;
    }

    bool isOfInterest() const {
        const Deed& deed = m_command.deed;
        if (m_command.kind == Kind::ToDeed)
            return deed.launchesBefore ? deed.launchesBefore == m_launchesBefore : deed.launch == place;
        return m_command.kind != Kind::Continue || !m_breakpoints.empty();
    }

    /// One on a line without code moves down to the next, within the kernel or function.
    void placeBreakpoints() {
        m_breakpoints.clear();
        m_conditions.clear();
        std::map<std::pair<const ptx::Function*, int>, std::set<int>> lines; // By function and file.
        for (const Op& op : m_command.breakpoints.empty() ? std::span<const Op>() : m_replay->code(true).ops) {
            if (op.run == passProbe)
                lines[{m_replay->image.probes[op.immediate].function, fileNumberOf(op.detail->line)}].insert(
                    op.detail->line);
        }
        for (const Breakpoint& breakpoint : m_command.breakpoints) {
            for (const auto& [where, own] : lines) {
                const auto [function, file] = where;
                const int kernelLine = m_replay->launch.kernel->line;
                const int first =
                    function->isKernel && file == fileNumberOf(kernelLine) ? kernelLine : *own.begin() - 1;
                if (const auto line = own.lower_bound(breakpoint.line); line != own.end() && breakpoint.line >= first)
                    m_breakpoints[*line] = breakpoint.condition;
            }
        }
    }

    bool endsStep(const Warp& warp, const WarpTrail& trail) const {
        if (m_command.kind == Kind::Continue ||
            (m_command.kind == Kind::ToBarrier && (!m_focus || m_focus->block == warp.block->place())))
            return false;
        if (!isFocus(warp))
            return !m_focus || m_focusBlock->place() != m_focus->block ||
                   m_focusBlock->warps()[m_focus->warp].live == 0;
        return m_command.kind == Kind::Into || trail.depth() < m_focusDepth + (m_command.kind == Kind::Over);
    }

    void tryBreakpoint(BlockObserver& observer, Warp& warp, const Op* op, const Probe& probe) {
        const auto breakpoint = m_breakpoints.find(op->detail->line);
        if (breakpoint == m_breakpoints.end())
            return;
        Mask lanes = warp.mask;
        std::string reason = "At a breakpoint.";
        try {
            if (!breakpoint->second.empty())
                lanes = m_conditions.try_emplace(op, breakpoint->second, op, probe).first->second.lanesIn(warp);
        } catch (const InputError& error) {
            reason = formatted("The breakpoint's condition cannot be worked out: {}", error.what());
        }
        if (lanes)
            stop(observer, *warp.block, &warp, warp.index, reason,
                 lanes == warp.mask ? std::nullopt : std::optional(std::countr_zero(lanes)));
    }

    [[noreturn]] void goBack(Moment moment) {
        moment.step = std::max<std::int64_t>(moment.step, 1);
        m_replayTo = std::move(moment);
        throw RunAgain();
    }

    /// `running` is the warp whose probe this is called from, if any.
    void stop(const BlockObserver& observer, Block& block, const Warp* running, int shown, std::string reason,
              std::optional<int> lane = {}) {
        for (bool onlyLooks = true; onlyLooks;) {
            const std::int64_t stepBefore = observer.trails[shown].steps() - (running && running->index == shown);
            StepperStop described = describeBlock(block, observer.trails, shown, running, m_replay->image, *this);
            described.reason = std::exchange(reason, {});
            described.lane = std::exchange(lane, {});
            described.canStepBack = stepBefore > 0;
            m_stopped = &block;
            const std::optional<StepCommand> command = m_onStop(std::move(described));
            m_stopped = nullptr;
            if (!command)
                throw EndRun();
            m_command = *command;
            placeBreakpoints();
            if (m_command.kind == Kind::Back && stepBefore > 0)
                goBack({block.place(), shown, stepBefore});
            if (m_command.kind == Kind::ToBlock && isInGrid(m_command.block))
                goBack({m_command.block, shown, 1});
            if (m_command.kind == Kind::ShowWarp)
                shown = std::clamp(m_command.warp, 0, static_cast<int>(observer.trails.size()) - 1);
            onlyLooks = m_command.kind > Kind::ToBarrier;
        }
        m_focus = {block.place(), shown};
        m_focusBlock = &block;
        m_focusDepth = observer.trails[shown].depth();
    }

    bool isInGrid(const Dim3& block) const {
        return std::ranges::equal(block, m_replay->launch.grid,
                                  [](std::int64_t at, std::int64_t extent) { return at >= 0 && at < extent; });
    }

    StepCommand m_command;
    std::function<std::optional<StepCommand>(StepperStop)> m_onStop;
    Replay* m_replay = nullptr;
    std::int64_t m_launches = 0;
    std::int64_t m_launchesBefore = 0;
    std::map<int, std::string> m_breakpoints; ///< Conditions by line.
    std::map<const Op*, Condition> m_conditions;
    std::optional<Moment> m_replayTo;
    std::optional<Moment> m_focus; ///< The warp that is being stepped.
    Block* m_focusBlock = nullptr;
    int m_focusDepth = 0;
    std::int64_t m_timesDone = 0; ///< The deed that is looked for.
    Block* m_stopped = nullptr;
};

void BlockObserver::probe(Warp& warp, const Op* op) { m_stepper.atProbe(*this, warp, op); }
void BlockObserver::access(Warp& warp, const WarpAccess& access) { m_stepper.atAccess(*this, warp, access); }
void BlockObserver::barrier(Block& block) { m_stepper.atBarrier(*this, block); }
void BlockObserver::incident(Block& block, const Incident& incident) { m_stepper.atIncident(*this, block, incident); }

} // namespace

} // namespace sim

std::unique_ptr<Watcher> makeStepper(const StepCommand& first,
                                     std::function<std::optional<StepCommand>(StepperStop)> onStop) {
    return std::make_unique<sim::Stepper>(first, std::move(onStop));
}

} // namespace kp
