#include "host/order/order.h"

#include "host/order/race_words.h"
#include "host/runtime/host_faults.h"
#include "platform/format.h"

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

Clock clockOf(const kpad::SharedClock& shared) {
    Clock clock;
    for (std::size_t chain = std::min(shared.chains, kpad::SharedClock::mostChains); chain-- > 0;)
        clock.add({chain, std::span(shared.last)[chain]});
    return clock;
}

void share(kpad::SharedClock& shared, const Clock& clock) {
    const std::size_t chains = shared.chains = std::min(clock.chains(), kpad::SharedClock::mostChains);
    for (std::size_t chain = 0; chain < chains; ++chain)
        std::span(shared.last)[chain] = clock.lastOf(chain);
}

ByTouch<ByteSet> accessOfHost(ByteRange range, bool isWrite) {
    ByTouch<ByteSet> bytes;
    bytes[isWrite ? Touch::Write : Touch::Read] = ByteSet({range});
    return bytes;
}

/// Whether an access of the host has a byte that the use touches in one of these ways.
bool touches(const ByTouch<ByteSet>& access, const MemoryUse& use, std::initializer_list<Touch> ways) {
    const ByteSet& bytes = access[access[Touch::Write].empty() ? Touch::Read : Touch::Write];
    return std::ranges::any_of(ways, [&](Touch way) { return bytes.firstCommonWith((*use.bytes)[way]).has_value(); });
}

/// For a finding. In ordinary memory it is the array that the clash lies in, and the clash's offset becomes one in
/// that.
UsedMemory named(Context& context, const UsedMemory& memory, Clash& clash) {
    if (!memory.isOrdinary())
        return memory;
    const HostArray array = namedHostArray(context, clash.offset);
    clash.offset -= static_cast<std::int64_t>(array.start);
    UsedMemory facts{array.start};
    facts.variable.name = array.name.empty() ? "a block from malloc or new" : array.name;
    facts.variable.bytes = array.bytes;
    const std::optional<Type> element = context.source.elementOf(array.name, context.call.line);
    facts.variable.elementBytes = element ? static_cast<std::int64_t>(element->size)
                                  : std::cmp_less_equal(array.bytes, sizeof(double)) ? array.bytes
                                                                                     : 0;
    return facts;
}

/// Whether `later` looks, with a volatile load or an atomic, at what `earlier` stores with one.
bool looksAtSignal(const ByTouch<ByteSet>& earlier, const ByTouch<ByteSet>& later) {
    return std::ranges::any_of(std::array{Touch::Poll, Touch::Update}, [&](Touch look) {
        return later[look].firstCommonWith(earlier[Touch::Signal]) ||
               later[look].firstCommonWith(earlier[Touch::Update]);
    });
}

} // namespace

Order::Order(Context& context)
    : m_context(context), m_watch(context.process), m_timeline(context.report.program.streams),
      m_hasNonBlockingStreams(mentionsAny(context.program, {"cudaStreamCreateWith"})), m_signals(context) {}

void Order::beginCall() {
    const kpad::Mailbox& mailbox = m_context.process.mailbox();
    const std::int64_t time = m_host.time;
    m_host = clockOf(mailbox.ofCaller);
    m_host.time = time;
    m_otherThreads = mailbox.hasOtherThreads ? std::optional(clockOf(mailbox.ofOtherThreads)) : std::nullopt;
    if (mailbox.sharesLockWithCallback)
        guess(Guess::CallbacksLock, m_callbacks);
    if (!m_callback)
        m_anyThread.join(m_host);
    dropEnded();
}

void Order::endCall() { share(m_context.process.mailbox().ofCaller, m_host); }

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
        current.noted.push_back({ofBlock.first ? UsedMemory::of(*ofBlock.first) : UsedMemory(), std::move(bytes)});
    }
    for (const Noted& noted : current.noted)
        followSignals(noted, operation);
    const bool isCallback = operation.kind == StepKind::Callback;
    for (const Noted& noted : current.noted) {
        // A callback's accesses were judged as it made them.
        if (!isCallback)
            judge(noted, operation);
        // A copy has done with ordinary memory when its call returns.
        const bool isPending = noted.memory.isOrdinary() ? isCallback : !m_submission.blocksHost || m_otherThreads;
        if (isPending)
            keep(noted, current.operation);
    }
}

/// Two kernels that meet at a lock or a flag may be in order. Which of their accesses that covers is not known, since
/// each launch is noted as a whole. Without a fence it covers none.
void Order::followSignals(const Noted& noted, const Operation& operation) {
    const bool looks = !(*noted.bytes)[Touch::Poll].empty() || !(*noted.bytes)[Touch::Update].empty();
    const auto memory = looks ? m_memories.find(noted.memory.start) : m_memories.end();
    if (memory == m_memories.end())
        return;
    memory->second.uses.forUnordered(position(), [&](const MemoryUse& use) {
        if ((hasFence(operation) || hasFence(*use.operation)) && looksAtSignal(*use.bytes, *noted.bytes))
            guess(Guess::BetweenKernels, use.operation->end);
    });
}

bool Order::hasFence(const Operation& operation) {
    const auto [known, isNew] = m_hasFence.try_emplace(operation.kernel);
    if (isNew && operation.kernel)
        known->second = host::hasFence(m_context.program, *operation.kernel);
    return known->second;
}

std::optional<Order::Guess> Order::guessFor(const Tick& tick) const {
    const auto* const found = std::ranges::find_if(m_guesses, [&](const Clock& clock) { return clock.has(tick); });
    return found == m_guesses.end() ? std::nullopt : std::optional(static_cast<Guess>(found - m_guesses.begin()));
}

void Order::noteGuessed(Guess kind, int line) {
    constexpr std::array means{"polling a flag", "a lock or a flag that kernels in two streams share",
                               "a flag of the host's", "a lock that the host shares with a callback"};
    m_context.noteGap(formatted("{} may wait for the work of {}, but whether that covers each access was not checked",
                                means.at(static_cast<std::size_t>(kind)), m_context.describe(line)));
}

bool Order::isExcused(const MemoryUse& use, const Clock& clock) {
    const int line = use.operation->call.line;
    if (use.unitedSince && clock.has(*use.unitedSince)) {
        m_context.noteGap(formatted("{} has too many turns pending at once to tell which of them were waited for",
                                    m_context.describe(line)));
        return true;
    }
    const std::optional<Guess> kind = guessFor(use.operation->tick);
    if (kind)
        noteGuessed(*kind, line);
    return kind.has_value();
}

bool Order::mayHaveWaitedFor(const Clock& clock, int line) {
    for (std::size_t chain = 0; chain < clock.chains(); ++chain) {
        const Tick tick{chain, clock.lastOf(chain)};
        if (m_host.has(tick))
            continue;
        const std::optional<Guess> kind = guessFor(tick);
        if (!kind)
            return false;
        noteGuessed(*kind, line);
    }
    return true;
}

void Order::judge(const Noted& noted, const Operation& operation) {
    const auto memory = m_memories.find(noted.memory.start);
    if (memory == m_memories.end())
        return;
    memory->second.uses.forUnordered(position(), [&](const MemoryUse& use) {
        std::optional<Clash> clash = findClash(use, *noted.bytes);
        if (!clash || isExcused(use, position()))
            return;
        const UsedMemory facts = named(m_context, noted.memory, *clash);
        const Finding finding = raceOfStreams(m_context, facts, *clash, operation, noted.effect);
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
    if (!isKnown && memory.facts.isHosts())
        m_watch.watch(memory.facts.start, *noted.bytes);
}

void Order::watch(const Memory& memory) {
    if (memory.facts.isHosts())
        memory.uses.forUnordered({}, [&](const MemoryUse& use) { m_watch.watch(memory.facts.start, *use.bytes); });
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

void Order::noteKernel(const Kernel& kernel) {
    if (m_submission.current)
        m_submission.current->operation->kernel = &kernel;
}

void Order::note(const Block* block, Touch touch, ByteRange range) {
    if (!m_submission.current || !m_context.checks)
        return;
    auto& [noted, byTouch] = m_submission.current->ranges[block ? block->start() : 0];
    noted = block;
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
    {
        const Replaced<const Operation*> outer(m_callback, m_submission.current->operation.get());
        const Replaced submitter(m_host, m_host);
        const Replaced others(m_otherThreads, m_otherThreads);
        share(m_context.process.mailbox().ofCaller, position());
        callback();
    }
    // The program has watched all that the callback could reach, and now watches none of it.
    for (const auto& [start, memory] : m_memories)
        watch(memory);
    for (const auto& [start, bytes] : m_alwaysWatched)
        m_watch.set(start, bytes, kpad::Pending::Write);
    m_callbacks.join(position());
    if (m_signals.hasUnfollowedWaits)
        guess(Guess::BetweenThreads, position());
}

void Order::watchAlways(Address start, std::int64_t bytes) {
    const std::int64_t before = std::exchange(m_alwaysWatched[start], bytes);
    m_watch.set(start, std::max(before, bytes), bytes > 0 ? kpad::Pending::Write : kpad::Pending::None);
    m_watch.send();
}

void Order::waitFor(const Clock& clock) {
    const Clock before = m_host;
    m_host.join(clock);
    m_host.time = std::max(m_host.time, before.time + 1);
    m_anyThread.join(clock);
    if (m_signals.hasUnfollowedWaits)
        guess(Guess::BetweenThreads, clock);
    if (m_context.checks)
        m_timeline.addWait(m_context.call, before, m_host);
    dropEnded();
}

void Order::dropEnded() {
    if (m_callback || m_ended.has(m_host))
        return;
    Clock ended = m_host;
    if (m_otherThreads)
        ended.intersect(*m_otherThreads);
    if (m_ended.has(ended))
        return;
    m_ended.join(ended);
    for (auto& [start, memory] : m_memories) {
        const std::vector<MemoryUse> uses = memory.uses.takeEnded(m_ended);
        if (uses.empty() || !memory.facts.isHosts())
            continue;
        for (const MemoryUse& use : uses)
            m_watch.unwatch(start, *use.bytes);
        watch(memory);
    }
    std::erase_if(m_memories, [](const auto& entry) { return entry.second.uses.empty(); });
    m_watch.send();
}

void Order::forget(const Block& block) {
    if (m_memories.erase(block.start()) > 0 && block.onHost) {
        m_watch.set(block.onHost, block.bytes, kpad::Pending::None);
        m_watch.send();
    }
}

std::optional<Clash> Order::findClashWithHost(const Memory& memory, ByteRange range, bool isWrite) {
    const ByTouch<ByteSet> bytes = accessOfHost(range, isWrite);
    std::optional<Clash> clash;
    memory.uses.forUnordered(m_host, [&](const MemoryUse& use) {
        const bool isFlag = touches(bytes, use, {Touch::Signal}) ||
                            (m_signals.hasSystemAtomics && touches(bytes, use, {Touch::Update}));
        if (isFlag && m_signals.hostCanPoll) {
            // The kernel may go on after it has set its flag.
            guess(Guess::KernelsFlag, use.operation->end);
            // A single look may just as well be the read of a result.
            if (!isWrite && !m_context.source.mentions(m_context.call.line, "while"))
                noteGuessed(Guess::KernelsFlag, use.operation->call.line);
        } else if (!clash && !(touches(bytes, use, {Touch::Poll}) && m_signals.hostCanPoll)) {
            clash = findClash(use, bytes);
            if (clash && isExcused(use, m_host))
                clash.reset();
        }
    });
    return clash;
}

/// Tries the whole array, and then ever smaller parts of it. Uses that the access itself has got past do not count:
/// they have left their gap already.
ByteRange Order::raceFreeAround(const Memory& memory, ByteRange range, ByteRange whole, bool isWrite) const {
    const ByTouch<ByteSet> own = accessOfHost(range, isWrite);
    for (std::int64_t size = whole.bytes; size >= range.bytes && size > 0; size /= 8) {
        const std::int64_t start = range.offset - (range.offset - whole.offset) % size;
        const ByteRange part{start, std::min(size, whole.end() - start)};
        const ByTouch<ByteSet> bytes = accessOfHost(part, isWrite);
        bool isFree = true;
        memory.uses.forUnordered(m_host, [&](const MemoryUse& use) {
            const bool hasLeftGap =
                findClash(use, own) && !touches(own, use, {Touch::Signal, Touch::Update, Touch::Poll});
            isFree = isFree && (hasLeftGap || !findClash(use, bytes));
        });
        if (isFree)
            return part;
    }
    return range;
}

ByteRange Order::judgeHost(const Block* block, ByteRange range, bool isWrite) {
    ByteRange whole{0, block ? block->bytes : 0};
    if (!block) {
        const HostArray array = m_context.host.arrayAt(range.offset);
        whole = {static_cast<std::int64_t>(array.start), array.bytes};
    }
    const auto found = m_memories.find(block ? block->start() : 0);
    if (found == m_memories.end())
        return whole;
    Memory& memory = found->second;
    const std::optional<Clash> clash = findClashWithHost(memory, range, isWrite);
    if (!clash)
        return raceFreeAround(memory, range, whole, isWrite);
    reportRaceWithHost(memory.facts, *clash, isWrite);
    // Else the host would call for each element of its loop.
    return whole;
}

void Order::reportRaceWithHost(const UsedMemory& memory, Clash clash, bool isWrite) {
    const UsedMemory facts = named(m_context, memory, clash);
    Finding finding = raceWithHost(m_context, facts, clash, m_callback);
    if (!m_callback && m_anyThread.has(clash.earlier->tick))
        finding.hint += ". Another thread has waited for it, but nothing orders that wait before this line";
    if (!report(finding))
        return;
    if (m_callback)
        return m_timeline.addRace(*clash.earlier, *m_callback, finding.buffer);
    m_timeline.addRaceWithHost(
        *clash.earlier,
        {.kind = StepKind::HostAccess,
         .label = (isWrite ? "writes " : "reads ") + (facts.block ? facts.block->variable : facts.variable.name),
         .line = finding.line,
         .start = m_host.time,
         .end = m_host.time += TimelineWriter::timeOfWork},
        finding.buffer);
}

void Order::noteExit() {
    // The output has appeared, whichever thread has waited for it.
    m_host.join(m_anyThread);
    if (m_context.process.mailbox().sharesLockWithCallback)
        guess(Guess::CallbacksLock, m_callbacks);
    for (const auto& [chain, launch] : m_lastPrinters) {
        if (m_context.checks && !mayHaveWaitedFor(launch->end, launch->call.line) &&
            report(outputNeverAwaited(*launch)))
            m_timeline.addRaceWithHost(*launch,
                                       {.kind = StepKind::Exit,
                                        .label = "main() ends",
                                        .start = m_host.time,
                                        .end = m_host.time + TimelineWriter::timeOfWork},
                                       "");
    }
}

} // namespace kp::host
