#include "platform/thread_team.h"

#include "platform/system.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace {

/// Spins for a moment before it sleeps, because waking a thread takes longer than a small launch.
void waitForChange(const std::atomic<unsigned>& value, unsigned old) {
    const Stopwatch waited;
    while (value.load() == old) {
        if (waited.seconds() > 200e-6)
            value.wait(old);
    }
}

} // namespace

ThreadTeam::ThreadTeam(unsigned size) : m_size(std::max(size, 1U)) {
    for (unsigned member = 1; member < size; ++member)
        m_threads.emplace_back([this, member] { serve(member); });
}

ThreadTeam::~ThreadTeam() {
    m_quit = true;
    wakeAll();
}

ThreadTeam::Loan::~Loan() {
    --m_team.m_loans;
    m_team.m_loans.notify_all();
    // The member may have left a job that is still under way, and not have come to wait for the loan's end.
    m_team.wakeAll();
}

void ThreadTeam::wakeAll() {
    ++m_generation;
    m_generation.notify_all();
}

void ThreadTeam::serve(unsigned member) {
    for (unsigned seen = 0;;) {
        for (unsigned loans = m_loans; isLent(member, loans); loans = m_loans)
            m_loans.wait(loans);
        waitForChange(m_generation, seen);
        seen = m_generation;
        if (m_quit)
            return;
        ++m_inside;
        if (m_open)
            perform(member);
        --m_inside;
        m_inside.notify_one();
    }
}

void ThreadTeam::perform(unsigned member) {
    try {
        (*m_job)(member);
    } catch (...) {
        const std::lock_guard lock(m_errorMutex);
        if (!m_error)
            m_error = std::current_exception();
    }
}

void ThreadTeam::run(const std::function<void(unsigned)>& job) {
    m_job = &job;
    m_open = true;
    wakeAll();
    perform(0);
    m_open = false;
    while (const unsigned inside = m_inside)
        waitForChange(m_inside, inside);
    if (m_error)
        std::rethrow_exception(std::exchange(m_error, nullptr));
}

void ThreadTeam::forRanges(std::int64_t count, std::int64_t grain,
                           const std::function<void(std::int64_t, std::int64_t)>& work) {
    if (count <= grain) {
        work(0, count);
        return;
    }
    std::atomic<std::int64_t> next = 0;
    run([&](unsigned) {
        try {
            for (std::int64_t first = 0; (first = next.fetch_add(grain)) < count;)
                work(first, std::min(count, first + grain));
        } catch (...) {
            next = count;
            throw;
        }
    });
}

} // namespace kp
