#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace kp {

/// A thread for each core, which all start on a job within microseconds: a loop of tiny launches depends on that.
class ThreadTeam {
public:
    explicit ThreadTeam(unsigned size);
    ~ThreadTeam();

    /// While it lives, a member takes no part in jobs, so that a thread outside the team has a core to itself. The
    /// first member is never lent.
    class Loan {
    public:
        explicit Loan(ThreadTeam& team) : m_team(team) { ++team.m_loans; }
        ~Loan();
        Loan(const Loan&) = delete;

    private:
        ThreadTeam& m_team;
    };

    /// A long job should leave the rest of its work to the others when this becomes true.
    bool isLent(unsigned member) const { return isLent(member, m_loans.load(std::memory_order_relaxed)); }

    unsigned size() const { return m_size; }

    /// Calls `job(0)` here, and `job(member)` on each other member that wakes before that call ends. So the job must
    /// share out its work as it goes. When a Loan ends, members may be called once more. Returns when all calls have
    /// ended, and throws what one of them threw.
    void run(const std::function<void(unsigned member)>& job);

    /// Calls `work(first, last)` for consecutive ranges of [0, count), each at most `grain` long.
    void forRanges(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work);

private:
    bool isLent(unsigned member, unsigned loans) const { return member > 0 && member + loans >= m_size; }
    void wakeAll();
    void serve(unsigned member);
    void perform(unsigned member);

    unsigned m_size;
    std::atomic<unsigned> m_loans = 0;
    const std::function<void(unsigned)>* m_job = nullptr;
    std::atomic<unsigned> m_generation = 0;
    std::atomic<bool> m_open = false;
    std::atomic<unsigned> m_inside = 0;
    std::atomic<bool> m_quit = false;
    std::mutex m_errorMutex;
    std::exception_ptr m_error;
    std::vector<std::jthread> m_threads;
};

} // namespace kp
