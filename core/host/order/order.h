#pragma once

#include "host/order/host_watch.h"
#include "host/order/pending_uses.h"
#include "host/order/signals.h"
#include "host/order/timeline_writer.h"

namespace kp::host {

/// Keeps the order that CUDA promises among a program's operations and its host code, and reports what races.
///
/// Work is done as it is submitted, but counts as pending until the host has waited for it. Each of the host's threads
/// has a clock of its own, which the program keeps; see resources/cudart/threads.h.
///
/// Where a program may have waited in a way that cannot be followed, the wait is guessed. Accesses that only a guess
/// orders are no race, and no proof either: they leave a gap in the run's coverage.
class Order {
public:
    explicit Order(Context& context);

    // For streams and graphs.

    /// Calls `submit` with position() at `start`, and returns where that has got to. `before` is the part of `start`
    /// that the stream had reached by itself.
    Clock inStream(std::shared_ptr<const StreamFacts> stream, const Clock& before, const Clock& start,
                   const std::function<void()>& submit);
    /// What the next operation comes after. Inside an operation, it has that too.
    bool isInGraph() const { return m_submission.graphLaunch != 0; }
    Clock& position() { return m_submission.position; }
    /// What is submitted from here on is part of a graph, whose copies never make the host wait.
    void enterGraph();
    /// Does the work as one operation.
    void perform(StepKind kind, const std::function<void()>& work);

    // For the work of an operation. Outside one, they do nothing.

    void label(const std::string& text);
    void noteKernel(const Kernel& kernel);
    /// `block` is null for the host's ordinary memory, whose offsets are addresses.
    void note(const Block* block, Touch touch, ByteRange range);
    void note(const UsedMemory& memory, std::shared_ptr<const ByTouch<ByteSet>> bytes, WriteEffect effect);
    void notePrinting();
    /// The call returns only when the operation has ended.
    void blockHost();
    /// Runs the host's code as part of the operation.
    void runCallback(const std::function<void()>& callback);
    /// Whether other streams' work may run beside the operation.
    bool mayOverlap() const;

    // For the host.

    /// Takes the clocks that the program has posted.
    void beginCall();
    /// Gives the calling thread its clock back.
    void endCall();
    /// What the calling thread has waited for.
    const Clock& host() const { return m_host; }
    /// Whether it has waited for that, or is guessed to have. `line` is that of the work.
    bool mayHaveWaitedFor(const Clock& clock, int line);
    void waitFor(const Clock& clock);
    void noteAllocation() { ++m_allocations; }
    /// For memory that is freed.
    void forget(const Block& block);
    /// The host's code is about to touch watched bytes of the block, or without one of its ordinary memory. Returns a
    /// range around them in which the calling thread can do the same without a race; it may be empty.
    ByteRange judgeHost(const Block* block, ByteRange range, bool isWrite);
    /// Has the program call for each access to these bytes, until it is said again with 0 bytes.
    void watchAlways(Address start, std::int64_t bytes);
    /// Once main() has ended by itself.
    void noteExit();

private:
    /// What the program may have waited through.
    enum class Guess : std::uint8_t { KernelsFlag, BetweenKernels, BetweenThreads, CallbacksLock, Count };
    struct Memory {
        UsedMemory facts;
        PendingUses uses;
    };
    struct Noted {
        UsedMemory memory;
        std::shared_ptr<const ByTouch<ByteSet>> bytes;
        WriteEffect effect = WriteEffect::Some;
    };
    /// An operation under way.
    struct Current {
        std::shared_ptr<Operation> operation;
        std::vector<Noted> noted;
        std::map<Address, std::pair<const Block*, ByTouch<std::vector<ByteRange>>>> ranges;
    };
    struct Submission {
        std::shared_ptr<const StreamFacts> stream;
        Clock before;
        Clock position;
        std::int64_t graphLaunch = 0;
        bool blocksHost = false;
        Current* current = nullptr;
    };

    Tick nextTickAfter(const Clock& clock) const;
    void finish(Current& current);
    void followSignals(const Noted& noted, const Operation& operation);
    bool hasFence(const Operation& operation);
    void guess(Guess kind, const Clock& clock) { m_guesses.at(static_cast<std::size_t>(kind)).join(clock); }
    std::optional<Guess> guessFor(const Tick& tick) const;
    /// For a use that `clock` lacks. Notes the gap where it is true.
    bool isExcused(const MemoryUse& use, const Clock& clock);
    void noteGuessed(Guess kind, int line);
    std::optional<Clash> findClashWithHost(const Memory& memory, ByteRange range, bool isWrite);
    ByteRange raceFreeAround(const Memory& memory, ByteRange range, ByteRange whole, bool isWrite) const;
    void reportRaceWithHost(const UsedMemory& memory, Clash clash, bool isWrite);
    void judge(const Noted& noted, const Operation& operation);
    void keep(const Noted& noted, const std::shared_ptr<const Operation>& operation);
    void watch(const Memory& memory);
    void dropEnded();
    /// False for a repeat.
    bool report(Finding finding);

    Context& m_context;
    HostWatch m_watch;
    TimelineWriter m_timeline;
    bool m_hasNonBlockingStreams;
    Signals m_signals;
    std::map<const Kernel*, bool> m_hasFence;

    Clock m_host;                        ///< Of the calling thread, or of the callback that it runs.
    std::optional<Clock> m_otherThreads; ///< What all other running threads have waited for, if there are any.
    Clock m_ended;                       ///< What every thread has waited for. It is no longer pending.
    Clock m_anyThread;                   ///< What some thread has waited for.
    Clock m_callbacks;                   ///< The ends of all callbacks.
    std::array<Clock, static_cast<std::size_t>(Guess::Count)> m_guesses; ///< What each kind may have waited for.
    std::map<Address, std::int64_t> m_alwaysWatched;
    Clock m_lastOfChains; ///< Every operation so far.
    std::int64_t m_operations = 0;
    std::int64_t m_allocations = 0;
    std::int64_t m_graphLaunches = 0;
    Submission m_submission;
    const Operation* m_callback = nullptr;                                  ///< The one that the host's code runs in.
    std::map<Address, Memory> m_memories;                                   ///< Those with pending uses.
    std::map<std::size_t, std::shared_ptr<const Operation>> m_lastPrinters; ///< By chain.
};

} // namespace kp::host
