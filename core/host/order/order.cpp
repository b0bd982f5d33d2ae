#include "host/order/order.h"

#include "host/order/race_words.h"

#include <utility>

namespace kp::host {

namespace {

/// Gives a variable another value until the end of the scope.
template <class T> class Replaced {
public:
    Replaced(T& variable, T value) : m_variable(variable), m_before(std::exchange(variable, std::move(value))) {}
    Replaced(const Replaced&) = delete;
    Replaced& operator=(const Replaced&) = delete;
    ~Replaced() { m_variable = std::move(m_before); }

private:
    T& m_variable;
    T m_before;
};

} // namespace

Order::Order(Context& context)
    : m_context(context), m_watch(context.process), m_timeline(context.report.program.streams),
      m_hasNonBlockingStreams(mentionsAny(context.program, {"cudaStreamCreateWith"})),
      m_hasSystemAtomics(
          mentionsAny(context.program, {"Add_system", "Sub_system", "Exch_system", "CAS_system", "Inc_system",
                                        "Dec_system", "Min_system", "Max_system", "And_system", "Or_system",
                                        "Xor_system", "cuda::atomic", "cuda::std::atomic"})),
      m_callbacksCanSignal(mentionsAny(context.program, {"volatile", "std::atomic", "atomic<", "mutex", "promise",
                                                         "sem_", "semaphore", "latch", "Barrier", "pthread_"})) {}

Clock Order::inStream(std::shared_ptr<const StreamFacts> stream, const Clock& before, const Clock& start,
                      const std::function<void()>& submit) {
    m_hasNonBlockingStreams |= stream->kind == StreamFacts::Kind::NonBlocking;
    // A callback may submit work, though CUDA forbids it.
    const Replaced outer(m_submission, {std::move(stream), before, start});
    m_submission.before.join(m_host);
    position().join(m_host);
    submit();
    if (m_submission.blocksHost)
        waitFor(position());
    m_watch.send();
    return position();
}

void Order::enterGraph() {
    if (m_submission.graphLaunch == 0)
        m_submission.graphLaunch = ++m_graphLaunches;
}

/// A chain is used again wherever that is true to the order, so clocks grow with what runs at once, not with the number
/// of streams and nodes.
Tick Order::nextTickAfter(const Clock& clock) const {
    std::optional<std::size_t> latest;
    for (std::size_t chain = 0; chain < m_lastOfChains.chains(); ++chain) {
        const std::int64_t last = m_lastOfChains.lastOf(chain);
        if (clock.has(Tick{chain, last}) && (!latest || last > m_lastOfChains.lastOf(*latest)))
            latest = chain;
    }
    return {latest.value_or(m_lastOfChains.chains()), m_operations + 1};
}

void Order::perform(StepKind kind, const std::function<void()>& work) {
    const Tick tick = nextTickAfter(position());
    ++m_operations;
    Current current{std::make_shared<Operation>(Operation{.kind = kind,
                                                          .call = m_context.call,
                                                          .stream = m_submission.stream,
                                                          .graphLaunch = m_submission.graphLaunch,
                                                          .allocationsBefore = m_allocations,
                                                          .tick = tick,
                                                          .start = position()})};
    position().add(tick);
    position().time += kind == StepKind::Event ? 1 : TimelineWriter::timeOfWork;
    current.operation->end = position();
    {
        const Replaced outer(m_submission.current, &current);
        work();
    }
    // Only now, since a call that fails is no operation.
    m_lastOfChains.add(tick);
    if (m_context.checks)
        finish(current);
}

void Order::finish(Current& current) {
    const Operation& operation = *current.operation;
    m_timeline.add(operation, m_submission.before);
    m_host.time += m_submission.graphLaunch == 0 && !m_submission.blocksHost;
    for (auto& [start, ofBlock] : current.ranges) {
        auto bytes = std::make_shared<ByTouch<ByteSet>>();
        for (const Touch touch : allTouches)
            (*bytes)[touch] = ByteSet(std::move(ofBlock.second[touch]));
        current.noted.push_back({UsedMemory::of(*ofBlock.first), std::move(bytes)});
    }
    for (const Noted& noted : current.noted)
        followSignals(noted);
    for (const Noted& noted : current.noted) {
        judge(noted, operation);
        if (!m_submission.blocksHost)
            keep(noted, current.operation);
    }
}

/// A kernel that polls what another signals is taken to have waited for all of it.
void Order::followSignals(const Noted& noted) {
    const ByteSet& polled = (*noted.bytes)[Touch::Poll];
    const auto memory = polled.empty() ? m_memories.end() : m_memories.find(noted.memory.start);
    if (memory == m_memories.end())
        return;
    memory->second.uses.forUnordered(position(), [&](const MemoryUse& use) {
        if (polled.firstCommonWith((*use.bytes)[Touch::Signal]) || polled.firstCommonWith((*use.bytes)[Touch::Update]))
            position().join(use.operation->end);
    });
}

void Order::judge(const Noted& noted, const Operation& operation) {
    const auto memory = m_memories.find(noted.memory.start);
    if (memory == m_memories.end())
        return;
    memory->second.uses.forUnordered(position(), [&](const MemoryUse& use) {
        const std::optional<Clash> clash = findClash(use, *noted.bytes);
        if (!clash)
            return;
        const Finding finding = raceOfStreams(m_context, noted.memory, *clash, operation, noted.effect);
        if (report(finding))
            m_timeline.addRace(*use.operation, operation, finding.buffer);
    });
}

void Order::keep(const Noted& noted, const std::shared_ptr<const Operation>& operation) {
    if (noted.memory.block && noted.memory.block->isFreed)
        return;
    Memory& memory = m_memories[noted.memory.start];
    memory.facts = noted.memory;
    const bool isKnown = memory.uses.add({operation, noted.bytes});
    if (!memory.isWatched)
        watchFor(memory, m_host);
    else if (!isKnown)
        m_watch.watch(memory.facts.start, *noted.bytes);
}

void Order::watchFor(Memory& memory, const Clock& clock) {
    memory.isWatched = memory.facts.isHosts();
    if (memory.isWatched)
        memory.uses.forUnordered(clock, [&](const MemoryUse& use) { m_watch.watch(memory.facts.start, *use.bytes); });
}

void Order::unwatch(Memory& memory) {
    if (std::exchange(memory.isWatched, false))
        memory.uses.forUnordered({}, [&](const MemoryUse& use) { m_watch.unwatch(memory.facts.start, *use.bytes); });
}

bool Order::report(Finding finding) {
    const std::size_t before = m_context.report.findings.size();
    m_context.add(std::move(finding));
    return m_context.report.findings.size() > before;
}

void Order::label(const std::string& text) {
    if (m_submission.current)
        m_submission.current->operation->label = text;
}

void Order::note(const Block& block, Touch touch, ByteRange range) {
    if (!m_submission.current || !m_context.checks)
        return;
    auto& [noted, byTouch] = m_submission.current->ranges[block.start()];
    noted = &block;
    if (std::vector<ByteRange>& ranges = byTouch[touch]; !ranges.empty() && ranges.back().end() == range.offset)
        ranges.back().bytes += range.bytes;
    else
        ranges.push_back(range);
}

void Order::note(const UsedMemory& memory, std::shared_ptr<const ByTouch<ByteSet>> bytes, WriteEffect effect) {
    if (m_submission.current)
        m_submission.current->noted.push_back({memory, std::move(bytes), effect});
}

void Order::notePrinting() {
    if (const Current* current = m_submission.current)
        m_lastPrinters[current->operation->tick.chain] = current->operation;
}

void Order::blockHost() { m_submission.blocksHost = m_submission.current && m_submission.graphLaunch == 0; }

bool Order::mayOverlap() const {
    return m_hasNonBlockingStreams || m_submission.graphLaunch != 0 ||
           (m_submission.stream && m_submission.stream->kind != StreamFacts::Kind::Legacy);
}

void Order::runCallback(const std::function<void()>& callback) {
    const auto watchAllFor = [this](const Clock& clock) {
        for (auto& [start, memory] : m_memories) {
            unwatch(memory);
            watchFor(memory, clock);
        }
        m_watch.send();
    };
    watchAllFor(position());
    {
        const Replaced<const Operation*> outer(m_callback, m_submission.current->operation.get());
        callback();
    }
    watchAllFor(m_host);
    // What the host's threads tell each other is not followed, so the callback is taken to have told them.
    if (m_callbacksCanSignal) {
        m_host.join(position());
        dropEnded();
    }
}

void Order::waitFor(const Clock& clock) {
    const Clock before = m_host;
    m_host.join(clock);
    m_host.time = std::max(m_host.time, before.time + 1);
    if (m_context.checks)
        m_timeline.addWait(m_context.call, before, m_host);
    if (!before.has(clock))
        dropEnded();
}

void Order::dropEnded() {
    for (auto& [start, memory] : m_memories) {
        const std::vector<MemoryUse> ended = memory.uses.takeEnded(m_host);
        if (ended.empty() || !memory.isWatched)
            continue;
        for (const MemoryUse& use : ended)
            m_watch.unwatch(start, *use.bytes);
        watchFor(memory, m_host);
    }
    std::erase_if(m_memories, [](const auto& entry) { return entry.second.uses.empty(); });
    m_watch.send();
}

void Order::forget(const Block& block) {
    if (auto memory = m_memories.extract(block.start())) {
        unwatch(memory.mapped());
        m_watch.send();
    }
}

void Order::judgeHost(const Block& block, ByteRange range, bool isWrite) {
    const auto found = m_memories.find(block.start());
    if (found == m_memories.end())
        return;
    Memory& memory = found->second;
    ByTouch<ByteSet> bytes;
    const ByteSet& touched = bytes[isWrite ? Touch::Write : Touch::Read] = ByteSet({range});
    std::optional<Clash> clash;
    Clock signalled;
    memory.uses.forUnordered(m_callback ? m_callback->end : m_host, [&](const MemoryUse& use) {
        const auto has = [&](Touch touch) { return touched.firstCommonWith((*use.bytes)[touch]).has_value(); };
        if (has(Touch::Signal) || (m_hasSystemAtomics && has(Touch::Update)))
            signalled.join(use.operation->end);
        else if (!clash && !has(Touch::Poll))
            clash = findClash(use, bytes);
    });
    if (signalled.chains() > 0) {
        m_context.call.function = "polling " + block.variable;
        return waitFor(signalled);
    }
    if (!clash)
        return;
    const Finding finding = raceWithHost(m_context, memory.facts, *clash, m_callback);
    const bool isNew = report(finding);
    if (isNew && m_callback) {
        m_timeline.addRace(*clash->earlier, *m_callback, finding.buffer);
    } else if (isNew) {
        m_timeline.addRaceWithHost(*clash->earlier,
                                   {.kind = StepKind::HostAccess,
                                    .label = (isWrite ? "writes " : "reads ") + block.variable,
                                    .line = finding.line,
                                    .start = m_host.time,
                                    .end = m_host.time += TimelineWriter::timeOfWork},
                                   finding.buffer);
    }
    // Else the host would call for each element of its loop. The next operation on this memory watches it again.
    unwatch(memory);
    m_watch.send();
}

void Order::noteExit() {
    for (const auto& [chain, launch] : m_lastPrinters) {
        if (m_context.checks && !m_host.has(launch->tick) && report(outputNeverAwaited(*launch)))
            m_timeline.addRaceWithHost(*launch,
                                       {.kind = StepKind::Exit,
                                        .label = "main() ends",
                                        .start = m_host.time,
                                        .end = m_host.time + TimelineWriter::timeOfWork},
                                       "");
    }
}

} // namespace kp::host
