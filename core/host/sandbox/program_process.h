#pragma once

#include "host/program_run.h"
#include "host/sandbox/wire.h"
#include "host/sandbox/working_folder.h"
#include "platform/child_streams.h"
#include "platform/confinement.h"
#include "platform/shared_memory.h"

#include <atomic>
#include <functional>
#include <thread>

namespace kp::host {

/// Comes out of whatever waits for a process that has ended.
struct ProcessGone {};

/// A running program, confined, and our end of its mailbox. Nothing that it posts is trusted.
class ProgramProcess {
public:
    enum class Limit { None, Memory, Threads, WrittenBytes, Files };

    static constexpr std::int64_t mostThreads = 256;
    static constexpr std::int64_t mostWrittenBytes = 256 << 20;
    static constexpr std::int64_t mostFiles = 10'000;
    static constexpr std::int64_t stackBytes = 8 << 20;

    struct Reply {
        int error = 0;
        kpad::Word value = 0;
    };
    /// Any of these may throw, which leaves the program waiting for good.
    struct Listener {
        std::function<Reply(const kpad::Letter&)> onCall;
        std::function<void(std::string_view)> onOutput;
        std::function<void()> onWait; ///< Every few milliseconds while the program's own code or a long call runs.
    };

    /// Throws FindingError where it cannot be confined or started.
    ProgramProcess(std::string_view executable, const ProgramInput& input, Listener listener);

    /// Answers calls until the process ends.
    ConfinedProcess::End serve();
    /// Answers calls up to one of this operation, which it returns. That one is under way until answer(). Throws
    /// ProcessGone.
    kpad::Letter serveUntil(std::string_view operation);
    void answer(const Reply& reply);
    /// Posts a request from inside a call, and returns its answer. Its data travels in data().
    kpad::Letter ask(kpad::Message request, std::initializer_list<kpad::Word> words);
    /// For each small step of a call whose length the program decides. Now and then it calls Listener::onWait.
    void noteStep();
    std::span<std::byte> data() const { return std::as_writable_bytes(std::span(m_mailbox.data)); }
    /// For what travels beside the letters.
    kpad::Mailbox& mailbox() const { return m_mailbox; }
    /// The program has it at kpad::arenaStart.
    const SharedMemory& arena() const { return m_arena; }

    /// It answers with a call, unless it is in one.
    void askWhereItIs() const { m_process->askWhereItIs(); }
    /// Ends it, and passes its last output on.
    void finish();
    bool hasEnded() const { return m_hasEnded; }

    /// The one for which it was killed, or that it ended beyond.
    Limit passedLimit() const { return m_passedLimit; }
    std::int64_t mostMemoryBytes() const { return m_mostMemoryBytes; }
    std::vector<WrittenFile> writtenFiles() const { return m_folder.writtenFiles(mostWrittenBytes); }

private:
    Confinement confinementWith(int input) const;
    void post();
    kpad::Letter awaitLetter();
    void reply(const kpad::Letter& call);
    void passOutputOn();
    void checkLimits(bool looksAtFolder);

    Listener m_listener;
    WorkingFolder m_folder;
    SharedMemory m_mailboxMemory;
    kpad::Mailbox& m_mailbox;
    SharedMemory m_arena;
    OutputPipe m_output;
    std::int64_t m_mostMemoryBytes;
    std::uint32_t m_spins;
    int m_callDepth = 0;
    unsigned m_steps = 0;
    bool m_hasEnded = false;
    std::atomic<std::int64_t> m_printedBytes = 0;
    std::atomic<Limit> m_passedLimit = Limit::None;
    std::optional<ConfinedProcess> m_process;
    std::jthread m_watchdog; ///< The program's other threads go on while this one is busy with a kernel.
};

} // namespace kp::host
