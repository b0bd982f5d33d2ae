#include "threads.h"

#include "callbacks.h"
#include "watch.h"

#include <pthread.h>
#include <sys/mman.h>

extern "C" {
void* __real_realloc(void*, std::size_t);
int __interceptor_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
int __interceptor_pthread_join(pthread_t, void**);
}

namespace kpad {

namespace {

/// A lock, a semaphore, an atomic or whatever else threads meet at.
struct Meeting {
    Word object;
    Meeting* next;
    Clock clock;
    bool wasLockedByCallback = false;
};

constexpr Word bucketCount = 1 << 16;
/// A hash table, which is null while the program has had one thread and no callback.
Meeting** buckets;
Thread mainThread;
Thread* firstRunning = &mainThread;
thread_local Thread* currentThread = &mainThread;
bool sharesLockWithCallback;

/// Guards all of the above, and the clocks of all threads.
class ClocksLock {
public:
    ClocksLock() {
        while (__atomic_test_and_set(&isTaken, __ATOMIC_ACQUIRE))
            sched_yield();
    }
    ~ClocksLock() { __atomic_clear(&isTaken, __ATOMIC_RELEASE); }

private:
    static inline bool isTaken;
};

void join(Clock& clock, const std::int64_t* last, Word chains) {
    if (chains > clock.chains)
        clock.last = (std::int64_t*)__real_realloc(clock.last, chains * sizeof *last);
    for (Word chain = 0; chain < chains; ++chain) {
        if (chain >= clock.chains || last[chain] > clock.last[chain])
            clock.last[chain] = last[chain];
    }
    clock.chains = chains > clock.chains ? chains : clock.chains;
}

void join(Clock& clock, const Clock& other) { join(clock, other.last, other.chains); }

void post(SharedClock& shared, const Clock& clock) {
    for (shared.chains = 0; shared.chains < clock.chains; ++shared.chains)
        shared.last[shared.chains] = clock.last[shared.chains];
}

/// Leaves in `shared` what both clocks have.
void intersect(SharedClock& shared, const Clock& clock) {
    shared.chains = clock.chains < shared.chains ? clock.chains : shared.chains;
    for (Word chain = 0; chain < shared.chains; ++chain) {
        if (clock.last[chain] < shared.last[chain])
            shared.last[chain] = clock.last[chain];
    }
}

Meeting*& bucketOf(Word object) { return buckets[object / sizeof(int) % bucketCount]; }

Meeting* findMeeting(Word object) {
    Meeting* meeting = bucketOf(object);
    while (meeting && meeting->object != object)
        meeting = meeting->next;
    return meeting;
}

Meeting& meetingAt(Word object) {
    Meeting* const known = findMeeting(object);
    return known ? *known : *(bucketOf(object) = new Meeting{object, bucketOf(object)});
}

void startFollowing() {
    if (!buckets)
        buckets = (Meeting**)mmap(nullptr, bucketCount * sizeof *buckets, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/// A callback runs at once, so its waiter finds the condition true and only takes the lock.
void noteNotifying() {
    if (thisThread().isCallback)
        release(thisThread().lastLock);
}

struct ThreadStart {
    void* (*function)(void*);
    void* argument;
    Thread* thread;

    /// Also reached through pthread_exit, which unwinds the stack.
    ~ThreadStart() {
        release((Word)pthread_self());
        setRunning(*thread, false);
    }
};

void* runThread(void* given) {
    const ThreadStart start = *(ThreadStart*)given;
    operator delete(given);
    actAs(*start.thread);
    return start.function(start.argument);
}

/// Makes an atomic operation. Relaxed ones order nothing.
template <class Operation> auto atomically(void* object, int order, bool reads, bool writes, Operation operation) {
    excuseLastAccess((Word)object);
    const bool orders = buckets && order != __ATOMIC_RELAXED;
    if (orders && writes)
        release((Word)object);
    const auto result = operation();
    if (orders && reads)
        acquire((Word)object);
    return result;
}

} // namespace

Thread& thisThread() { return *currentThread; }

void actAs(Thread& other) {
    startFollowing();
    currentThread = &other;
}

Thread* forkThread() {
    startFollowing();
    auto* const thread = new Thread;
    join(thread->clock, thisThread().clock);
    setRunning(*thread, true);
    return thread;
}

void setRunning(Thread& thread, bool isRunning) {
    const ClocksLock lock;
    Thread** link = &firstRunning;
    while (*link && *link != &thread)
        link = &(*link)->nextRunning;
    if (*link && !isRunning) {
        *link = thread.nextRunning;
    } else if (!*link && isRunning) {
        thread.nextRunning = nullptr;
        *link = &thread;
    }
}

void release(Word object) {
    if (!buckets || thisThread().clock.chains == 0)
        return;
    const ClocksLock lock;
    join(meetingAt(object).clock, thisThread().clock);
}

void acquire(Word object) {
    if (!buckets || !__atomic_load_n(&bucketOf(object), __ATOMIC_ACQUIRE))
        return;
    const ClocksLock lock;
    if (const Meeting* meeting = findMeeting(object)) {
        join(thisThread().clock, meeting->clock);
        sharesLockWithCallback |= meeting->wasLockedByCallback && !thisThread().isCallback;
    }
}

void noteLocked(Word lock) {
    ++thisThread().heldLocks;
    thisThread().lastLock = lock;
    acquire(lock);
}

void noteUnlocking(Word lock) {
    --thisThread().heldLocks;
    if (!thisThread().isCallback)
        return release(lock);
    // On a GPU the host might have had the lock first, so taking it is no sure wait for the callback.
    const ClocksLock guard;
    meetingAt(lock).wasLockedByCallback = true;
}

void postClocks(Mailbox& mailbox) {
    const ClocksLock lock;
    post(mailbox.ofCaller, thisThread().clock);
    mailbox.sharesLockWithCallback = sharesLockWithCallback;
    mailbox.hasOtherThreads = false;
    for (const Thread* other = firstRunning; other; other = other->nextRunning) {
        if (other == currentThread)
            continue;
        (mailbox.hasOtherThreads ? intersect : post)(mailbox.ofOtherThreads, other->clock);
        mailbox.hasOtherThreads = true;
    }
}

void takeClock(const Mailbox& mailbox) {
    const ClocksLock lock;
    join(thisThread().clock, mailbox.ofCaller.last, mailbox.ofCaller.chains);
}

} // namespace kpad

// These two are replaced outright, since the libraries of C++ and OpenMP call them too.
extern "C" int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*function)(void*),
                              void* argument) noexcept {
    if (kpad::isWatching)
        kpad::noteGap("races between the host's own threads were not looked for");
    auto* const start = new kpad::ThreadStart{function, argument, kpad::forkThread()};
    const int error = __interceptor_pthread_create(handle, attributes, kpad::runThread, start);
    if (error)
        kpad::setRunning(*start->thread, false);
    return error;
}
extern "C" int pthread_join(pthread_t handle, void** result) {
    const int error = __interceptor_pthread_join(handle, result);
    kpad::acquire((kpad::Word)handle);
    return error;
}

#define WRAP_LOCK(name) WRAP_AFTER(pthread_##name, if (result == 0) kpad::noteLocked(first))
WRAP_LOCK(mutex_lock)
WRAP_LOCK(mutex_trylock)
WRAP_LOCK(mutex_timedlock)
WRAP_LOCK(rwlock_rdlock)
WRAP_LOCK(rwlock_wrlock)
WRAP_LOCK(rwlock_tryrdlock)
WRAP_LOCK(rwlock_trywrlock)
WRAP_LOCK(spin_lock)
WRAP_LOCK(spin_trylock)
WRAP_BEFORE(pthread_mutex_unlock, kpad::noteUnlocking(first))
WRAP_BEFORE(pthread_rwlock_unlock, kpad::noteUnlocking(first))
WRAP_BEFORE(pthread_spin_unlock, kpad::noteUnlocking(first))

#define WRAP_WAIT(name, lock)                                                                                          \
    WRAP(name) {                                                                                                       \
        kpad::noteUnlocking(lock);                                                                                     \
        const int result = REAL(name);                                                                                 \
        kpad::noteLocked(lock);                                                                                        \
        return result;                                                                                                 \
    }
WRAP_WAIT(pthread_cond_wait, second)
WRAP_WAIT(pthread_cond_timedwait, second)
#if __GLIBC_PREREQ(2, 30)
WRAP_WAIT(pthread_cond_clockwait, second)
WRAP_LOCK(mutex_clocklock)
#endif
// A std::unique_lock begins with the address of its mutex.
WRAP_WAIT(_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE, *(kpad::Word*)second)
WRAP_BEFORE(pthread_cond_signal, kpad::noteNotifying())
WRAP_BEFORE(pthread_cond_broadcast, kpad::noteNotifying())
WRAP_BEFORE(_ZNSt18condition_variable10notify_oneEv, kpad::noteNotifying())
WRAP_BEFORE(_ZNSt18condition_variable10notify_allEv, kpad::noteNotifying())

WRAP_BEFORE(sem_post, kpad::release(first))
WRAP_AFTER(sem_wait, if (result == 0) kpad::acquire(first))
WRAP_AFTER(sem_trywait, if (result == 0) kpad::acquire(first))
WRAP_AFTER(sem_timedwait, if (result == 0) kpad::acquire(first))

// Around the initialisation of a function's static variable.
WRAP_AFTER(__cxa_guard_acquire, kpad::acquire(first))
WRAP_BEFORE(__cxa_guard_release, kpad::release(first))

WRAP(pthread_barrier_wait) {
    kpad::release(first);
    REAL(pthread_barrier_wait);
    kpad::acquire(first);
    // Once more, so that no thread learns what another brings to the next round.
    return REAL(pthread_barrier_wait);
}

WRAP(pthread_once) {
    thread_local kpad::Word flag, function;
    flag = first;
    function = second;
    second = (kpad::Word) + [] {
        const kpad::Word own = flag;
        ((void (*)())function)();
        kpad::release(own);
    };
    const int result = REAL(pthread_once);
    kpad::acquire(first);
    return result;
}

// With -fno-inline-atomics the program calls these in place of libatomic's. Futures, latches and the semaphores and
// barriers of C++ are made of them.
#define DEFINE_ATOMIC(name, T, bytes, parameters, reads, writes, ...)                                                  \
    T kernelpad_##name##bytes parameters asm("__atomic_" #name "_" #bytes);                                            \
    T kernelpad_##name##bytes parameters {                                                                             \
        return kpad::atomically(object, order, reads, writes, [&] { return __VA_ARGS__; });                            \
    }
#define DEFINE_UPDATE(name, builtIn, T, bytes)                                                                         \
    DEFINE_ATOMIC(name, T, bytes, (T * object, T value, int order), true, true,                                        \
                  __atomic_##builtIn(object, value, __ATOMIC_SEQ_CST))
#define DEFINE_ATOMICS(T, bytes)                                                                                       \
    DEFINE_ATOMIC(load, T, bytes, (T * object, int order), true, false, __atomic_load_n(object, __ATOMIC_SEQ_CST))     \
    DEFINE_ATOMIC(store, T, bytes, (T * object, T value, int order), false, true,                                      \
                  __atomic_exchange_n(object, value, __ATOMIC_SEQ_CST))                                                \
    DEFINE_ATOMIC(compare_exchange, bool, bytes, (T * object, T * expected, T value, int order), true, true,           \
                  __atomic_compare_exchange_n(object, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))     \
    DEFINE_UPDATE(exchange, exchange_n, T, bytes)                                                                      \
    DEFINE_UPDATE(fetch_add, fetch_add, T, bytes)                                                                      \
    DEFINE_UPDATE(fetch_sub, fetch_sub, T, bytes)                                                                      \
    DEFINE_UPDATE(fetch_and, fetch_and, T, bytes)                                                                      \
    DEFINE_UPDATE(fetch_or, fetch_or, T, bytes)                                                                        \
    DEFINE_UPDATE(fetch_xor, fetch_xor, T, bytes)                                                                      \
    DEFINE_UPDATE(fetch_nand, fetch_nand, T, bytes)
DEFINE_ATOMICS(std::uint8_t, 1)
DEFINE_ATOMICS(std::uint16_t, 2)
DEFINE_ATOMICS(std::uint32_t, 4)
DEFINE_ATOMICS(std::uint64_t, 8)
