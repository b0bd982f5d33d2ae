#include "platform/process_guard.h"

#include "platform/pages.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <optional>
#include <thread>
#include <unistd.h>
#include <utility>

namespace kp {

namespace {

/// No computer fills fresh pages faster, so the watch can sleep for as long as the allowance would last at this rate.
constexpr double bytesASecond = 20e9;
constexpr double shortestSleepSeconds = 0.01;
constexpr double longestSleepSeconds = 0.25;

std::int64_t residentBytes() {
    std::int64_t mapped = 0;
    std::int64_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * ::sysconf(_SC_PAGESIZE);
}

/// While one lives, a crash of its thread halts that thread alone.
class CrashTrap {
public:
    CrashTrap() : m_outer(std::exchange(current, this)) {
        static std::once_flag installed;
        std::call_once(installed, [] {
            struct sigaction action{};
            action.sa_sigaction = onSignal;
            action.sa_flags = SA_SIGINFO | SA_ONSTACK;
            ::sigaction(SIGSEGV, &action, &earlierAction);
        });
        // The usual crash is a full stack, on which no handler can run.
        const stack_t stack{.ss_sp = m_stack.data(), .ss_size = m_stack.size()};
        ::sigaltstack(&stack, &m_earlierStack);
    }
    CrashTrap(const CrashTrap&) = delete;
    ~CrashTrap() {
        ::sigaltstack(&m_earlierStack, nullptr);
        current = m_outer;
    }

    bool hasSprung() const { return m_hasSprung; }

private:
    static void onSignal(int number, siginfo_t* details, void* context) {
        if (current) {
            current->m_hasSprung = true;
            for (;;)
                ::pause();
        }
        if (earlierAction.sa_flags & SA_SIGINFO) {
            earlierAction.sa_sigaction(number, details, context);
        } else {
            ::sigaction(number, &earlierAction, nullptr);
            ::raise(number);
        }
    }

    static inline thread_local CrashTrap* current = nullptr;
    static inline struct sigaction earlierAction;

    CrashTrap* m_outer;
    Pages m_stack{256 << 10};
    stack_t m_earlierStack{};
    std::atomic<bool> m_hasSprung = false;
};

} // namespace

class ProcessGuard::Watch {
public:
    Watch(const Allowance& allowance, std::function<void(Trouble)> onTrouble)
        : m_allowance(allowance), m_mostBytes(residentBytes() + allowance.bytes) {
        if (allowance.coversCrashes)
            m_trap.emplace();
        m_thread = std::jthread([this, tell = std::move(onTrouble)](const std::stop_token& stop) {
            if (const std::optional<Trouble> trouble = waitForTrouble(stop))
                tell(*trouble);
        });
    }

private:
    std::optional<Trouble> waitForTrouble(const std::stop_token& stop) const {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        // Adding up the sleeps leaves out the time for which Ctrl+Z held the process.
        double seconds = 0;
        for (std::int64_t bytesLeft = m_allowance.bytes; bytesLeft >= 0; bytesLeft = m_mostBytes - residentBytes()) {
            const double sleep =
                std::clamp(static_cast<double>(bytesLeft) / bytesASecond, shortestSleepSeconds, longestSleepSeconds);
            if (never.wait_for(lock, stop, std::chrono::duration<double>(sleep), [&] { return stop.stop_requested(); }))
                return std::nullopt;
            if (m_trap && m_trap->hasSprung())
                return Trouble::Crash;
            seconds += sleep;
            if (m_allowance.seconds > 0 && seconds > m_allowance.seconds)
                return Trouble::Time;
        }
        return Trouble::Memory;
    }

    Allowance m_allowance;
    std::int64_t m_mostBytes;
    std::optional<CrashTrap> m_trap;
    std::jthread m_thread;
};

ProcessGuard::ProcessGuard(const Allowance& allowance, std::function<void(Trouble)> onTrouble)
    : m_watch(std::make_unique<Watch>(allowance, std::move(onTrouble))) {}

ProcessGuard::~ProcessGuard() = default;

} // namespace kp
