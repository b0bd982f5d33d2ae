// The order among OpenMP's threads. g++ turns the directives into calls of libgomp, which pass through here.
#include "../threads.h"

#include <cstdlib>

extern "C" void __real_GOMP_barrier();

namespace kpad {

namespace {

/// A parallel region. Its threads meet at the addresses of its members.
struct Team {
    void (*function)(void*);
    void* data;
    Thread* master = &thisThread();
    char start, barrier, ordered, end;
};

thread_local Team* currentTeam;
char criticalSection;

void runMember(Team* team) {
    Team* const outer = currentTeam;
    currentTeam = team;
    acquire((Word)&team->start);
    setRunning(thisThread(), true);
    team->function(team->data);
    release((Word)&team->end);
    // Between regions the other threads sleep, and touch nothing.
    setRunning(thisThread(), &thisThread() == team->master);
    currentTeam = outer;
}

template <class Start> void runTeam(Team team, Start start) {
    // It stands for the members that have yet to begin.
    Thread* const latecomer = forkThread();
    release((Word)&team.start);
    start(&team);
    acquire((Word)&team.end);
    setRunning(*latecomer, false);
    std::free(latecomer->clock.last);
    delete latecomer;
}

void passBarrier() {
    if (!currentTeam)
        return;
    release((Word)&currentTeam->barrier);
    __real_GOMP_barrier();
    acquire((Word)&currentTeam->barrier);
}

Word orderedSection() { return currentTeam ? (Word)&currentTeam->ordered : 0; }

} // namespace

} // namespace kpad

using kpad::Word;

// These have up to six further arguments, which are passed on.
#define WRAP_PARALLEL(name)                                                                                            \
    extern "C" void __real_GOMP_##name(void (*)(kpad::Team*), kpad::Team*, Word, Word, Word, Word, Word, Word);        \
    extern "C" void __wrap_GOMP_##name(void (*function)(void*), void* data, Word a, Word b, Word c, Word d, Word e,    \
                                       Word f) {                                                                       \
        kpad::runTeam({function, data},                                                                                \
                      [=](kpad::Team* team) { __real_GOMP_##name(kpad::runMember, team, a, b, c, d, e, f); });         \
    }
WRAP_PARALLEL(parallel)
WRAP_PARALLEL(parallel_sections)
WRAP_PARALLEL(parallel_loop_static)
WRAP_PARALLEL(parallel_loop_dynamic)
WRAP_PARALLEL(parallel_loop_guided)
WRAP_PARALLEL(parallel_loop_runtime)
WRAP_PARALLEL(parallel_loop_nonmonotonic_dynamic)
WRAP_PARALLEL(parallel_loop_nonmonotonic_guided)
#if __GNUC__ >= 9
WRAP_PARALLEL(parallel_loop_nonmonotonic_runtime)
WRAP_PARALLEL(parallel_loop_maybe_nonmonotonic_runtime)
#endif

// The real barrier follows as a second one, so that no thread learns what another brings to the next.
extern "C" void __wrap_GOMP_barrier() {
    kpad::passBarrier();
    __real_GOMP_barrier();
}
WRAP_BEFORE(GOMP_loop_end, kpad::passBarrier())
WRAP_BEFORE(GOMP_sections_end, kpad::passBarrier())

WRAP_AFTER(GOMP_critical_start, kpad::noteLocked((Word)&kpad::criticalSection))
WRAP_BEFORE(GOMP_critical_end, kpad::noteUnlocking((Word)&kpad::criticalSection))
WRAP_AFTER(GOMP_critical_name_start, kpad::noteLocked(first))
WRAP_BEFORE(GOMP_critical_name_end, kpad::noteUnlocking(first))
WRAP_AFTER(GOMP_ordered_start, kpad::acquire(kpad::orderedSection()))
WRAP_BEFORE(GOMP_ordered_end, kpad::release(kpad::orderedSection()))
WRAP_AFTER(omp_set_lock, kpad::noteLocked(first))
WRAP_AFTER(omp_test_lock, if (result) kpad::noteLocked(first))
WRAP_BEFORE(omp_unset_lock, kpad::noteUnlocking(first))
WRAP_AFTER(omp_set_nest_lock, kpad::noteLocked(first))
WRAP_AFTER(omp_test_nest_lock, if (result) kpad::noteLocked(first))
WRAP_BEFORE(omp_unset_nest_lock, kpad::noteUnlocking(first))
