#include "host/sandbox/program_process.h"

#include "platform/files.h"
#include "platform/format.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>

namespace kp::host {

namespace {

using kpad::Letter;
using kpad::Message;

constexpr std::int64_t mostMemoryOnAnyMachine = std::int64_t{8} << 30;
/// Some 20 µs, which is longer than most calls take and than waking a sleeper does.
constexpr std::uint32_t spinsWithACoreToSpare = 40'000;
constexpr double secondsBetweenLooks = 0.002;
/// Callbacks that make calls that run callbacks.
constexpr int mostNestedCalls = 32;

/// The stand-in catches the signals itself. Leaks and a delete for a malloc harm no result. It also decides
/// which reports end the program, and reads none, so they are to take no time.
constexpr const char* sanitizerOptions =
    "ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0:alloc_dealloc_mismatch=0:"
    "new_delete_type_mismatch=0:detect_odr_violation=0:detect_stack_use_after_return=0:allocator_may_return_null=1:"
    "max_malloc_fill_size=0:disable_coredump=0:malloc_context_size=8:verify_asan_link_order=0:"
    "halt_on_error=0:suppress_equal_pcs=0:print_summary=0:print_legend=0:stack_trace_format=%n";

/// A callback can call anything. Any other request is made in the middle of some work of the worker's, which a call
/// such as cudaFree would pull apart. To answer one, the stand-in needs only these.
bool mayInterrupt(Message request, std::string_view operation) {
    return request == Message::Invoke || isOneOf(operation, {"touch", "fault", "gap"}) ||
           (request == Message::ReadText && operation == "usesWatched");
}

std::atomic_ref<std::uint32_t> atomically(std::uint32_t& word) { return std::atomic_ref(word); }

} // namespace

ProgramProcess::ProgramProcess(std::string_view executable, const ProgramInput& input, Listener listener) try
    : m_listener(std::move(listener)), m_folder(input.folder, executable), m_mailboxMemory(sizeof(kpad::Mailbox)),
      m_mailbox(*reinterpret_cast<kpad::Mailbox*>(m_mailboxMemory.data())), m_arena(kpad::arenaBytes),
      m_mostMemoryBytes(std::min(mostMemoryOnAnyMachine, availableMemoryBytes() / 2)),
      m_spins(std::thread::hardware_concurrency() > 1 ? spinsWithACoreToSpare : 0) {
    if (const std::string lack = whyCannotConfine(); !lack.empty())
        throw FindingError({.kind = FindingKind::Unsupported,
                            .message = "main() is not run, since it cannot be confined",
                            .hint = lack});
    m_mailbox.spins = m_spins;
    m_mailbox.hasChecks = input.hasChecks;
    m_mailbox.mostMemoryBytes = m_mostMemoryBytes;
    m_mailbox.arenaTop = kpad::arenaStart;
    const Descriptor standardInput = inputWith(input.standardInput);
    // By a relative name, so that argv[0] is the same in every run.
    m_process.emplace(m_folder.executable().lexically_relative(m_folder.path()), input.arguments,
                      confinementWith(standardInput.number()));
    m_watchdog = std::jthread([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        for (int round = 1; !stop.stop_requested(); ++round) {
            never.wait_for(lock, stop, std::chrono::milliseconds(20), [] { return false; });
            checkLimits(round % 10 == 0);
        }
    });
} catch (const std::system_error& error) {
    throw FindingError({.kind = FindingKind::Unsupported, .message = formatted("main() is not run: {}", error.what())});
} catch (const FileError& error) {
    throw FindingError({.kind = FindingKind::Unsupported, .message = formatted("main() is not run: {}", error.what())});
}

Confinement ProgramProcess::confinementWith(int input) const {
    Confinement confinement{.readable = m_folder.readable(),
                            .executable = systemLibraries(),
                            .writable = {m_folder.path(), "/dev/null"},
                            .folder = m_folder.path(),
                            .environment = {sanitizerOptions},
                            .descriptors = {input, m_output.childsEnd(), m_output.childsEnd(),
                                            m_mailboxMemory.descriptor(), m_arena.descriptor()},
                            .hasFixedAddresses = true,
                            .fileBytes = mostWrittenBytes,
                            .stackBytes = stackBytes};
    static_assert(kpad::mailboxDescriptor == 3 && kpad::arenaDescriptor == 4);
    confinement.executable.push_back(m_folder.executable());
    confinement.readable.insert(confinement.readable.end(),
                                {"/dev/urandom", "/dev/random", "/dev/zero", "/sys/devices/system/cpu/online"});
    return confinement;
}

void ProgramProcess::checkLimits(bool looksAtFolder) {
    const ConfinedProcess::Usage usage = m_process->usage();
    const WorkingFolder::Usage files = looksAtFolder ? m_folder.usage(mostFiles + 1) : WorkingFolder::Usage();
    // The system's count also has files that were deleted, and what was printed, of which the pipe may still hold some.
    const std::int64_t writtenAtAll = usage.writtenBytes - m_printedBytes;
    const Limit passed = usage.residentBytes > m_mostMemoryBytes                                  ? Limit::Memory
                         : usage.threads > mostThreads                                            ? Limit::Threads
                         : files.bytes >= mostWrittenBytes || writtenAtAll > 4 * mostWrittenBytes ? Limit::WrittenBytes
                         : files.entries > mostFiles                                              ? Limit::Files
                                                                                                  : Limit::None;
    if (passed != Limit::None) {
        m_passedLimit = passed;
        m_process->kill();
    }
}

void ProgramProcess::passOutputOn() {
    if (const std::string text = m_output.take(); !text.empty()) {
        m_printedBytes += std::ssize(text);
        m_listener.onOutput(text);
    }
}

void ProgramProcess::post() {
    atomically(m_mailbox.turn) = kpad::programsTurn;
    if (atomically(m_mailbox.isAsleep[kpad::programsTurn]) != 0)
        wakeSleeper(m_mailbox.turn);
}

Letter ProgramProcess::awaitLetter() {
    const auto hasArrived = [this] { return atomically(m_mailbox.turn) == kpad::workersTurn; };
    for (std::uint32_t spins = m_spins; spins > 0 && !hasArrived();)
        --spins;
    while (!hasArrived()) {
        atomically(m_mailbox.isAsleep[kpad::workersTurn]) = 1;
        if (const std::uint32_t turn = atomically(m_mailbox.turn); turn != kpad::workersTurn)
            sleepWhileEqual(m_mailbox.turn, turn, secondsBetweenLooks);
        atomically(m_mailbox.isAsleep[kpad::workersTurn]) = 0;
        if (hasArrived())
            break;
        if (m_process->end())
            throw ProcessGone();
        passOutputOn();
        m_listener.onWait();
    }
    // A copy, which the program's other threads cannot change while it is used.
    Letter letter = m_mailbox.letter;
    letter.function[sizeof letter.function - 1] = letter.operation[sizeof letter.operation - 1] = '\0';
    letter.frameCount = std::min<std::uint32_t>(letter.frameCount, kpad::mostFrames);
    return letter;
}

void ProgramProcess::reply(const Letter& call) {
    if (m_callDepth == mostNestedCalls)
        throw FindingError({.kind = FindingKind::Unsupported, .message = "the program's callbacks nest too deeply"});
    passOutputOn();
    ++m_callDepth;
    const Reply reply = m_listener.onCall(call);
    --m_callDepth;
    answer(reply);
}

void ProgramProcess::answer(const Reply& reply) {
    m_mailbox.letter.message = Message::Reply;
    m_mailbox.letter.words[0] = reply.error;
    m_mailbox.letter.words[1] = reply.value;
    post();
}

ConfinedProcess::End ProgramProcess::serve() {
    try {
        while (true)
            reply(awaitLetter());
    } catch (const ProcessGone&) {
        finish();
        return m_process->end().value_or(ConfinedProcess::End());
    }
}

Letter ProgramProcess::serveUntil(std::string_view operation) {
    Letter letter = awaitLetter();
    for (; operation != std::data(letter.operation); letter = awaitLetter())
        reply(letter);
    passOutputOn();
    return letter;
}

Letter ProgramProcess::ask(Message request, std::initializer_list<kpad::Word> words) {
    noteStep();
    m_mailbox.letter.message = request;
    std::ranges::copy(words, std::begin(m_mailbox.letter.words));
    post();
    while (true) {
        Letter letter = awaitLetter();
        if (letter.message != Message::Call)
            return letter;
        if (!mayInterrupt(request, std::data(letter.operation)))
            throw FindingError({.kind = FindingKind::InvalidPointer,
                                .message = "the program makes a call in the middle of another",
                                .hint = "a signal's handler may not call CUDA; else the program has written over "
                                        "Kernelpad's part of its memory"});
        // Clocks end pending work, which the outer call may be looking through.
        if (request != Message::Invoke && request != Message::ReadText)
            letter.hasClocks = 0;
        reply(letter);
    }
}

void ProgramProcess::noteStep() {
    constexpr unsigned stepsBetweenLooks = 256;
    if (++m_steps % stepsBetweenLooks == 0 && !m_hasEnded)
        m_listener.onWait();
}

void ProgramProcess::finish() {
    if (std::exchange(m_hasEnded, true))
        return;
    m_process->kill();
    while (!m_process->end())
        std::this_thread::yield();
    m_watchdog = {};
    checkLimits(true);
    passOutputOn();
}

} // namespace kp::host
