// What each of the host's threads has waited for: a vector clock of the device's operations, as in core/host/order.
//
// A call brings the thread's clock to the worker and back. In between it passes from thread to thread wherever they
// synchronise, as in ThreadSanitizer. That needs no call, which could block a thread while it holds a lock.
#pragma once

#include "wire.h"

namespace kpad {

struct Clock {
    Word chains = 0;
    std::int64_t* last = nullptr;
};

/// A thread of the host, or a stream's callback while it runs.
struct Thread {
    Clock clock;
    Thread* nextRunning = nullptr;
    int heldLocks = 0;
    bool isCallback = false;
    Word lastLock = 0;
};

Thread& thisThread();
/// Until it is called again, this thread counts as `other`.
void actAs(Thread& other);

/// A thread that knows what this one does. It counts as running.
Thread* forkThread();
/// Work stays pending until all running threads know that it has ended.
void setRunning(Thread& thread, bool isRunning);

/// Whoever acquires the object from now on knows what this thread does.
void release(Word object);
void acquire(Word object);
void noteLocked(Word lock);
void noteUnlocking(Word lock);

// At the start and the end of a call, with the mailbox locked.
void postClocks(Mailbox& mailbox);
void takeClock(const Mailbox& mailbox);

} // namespace kpad

// The linker sends the program's calls of `name` to the body, in which REAL(name) makes the call. None of these
// functions has more than four arguments, and all are integers or pointers.
#define WRAP(name)                                                                                                     \
    extern "C" kpad::Word __real_##name(kpad::Word, kpad::Word, kpad::Word, kpad::Word);                               \
    extern "C" kpad::Word __wrap_##name(kpad::Word first, kpad::Word second, kpad::Word third, kpad::Word fourth)
#define REAL(name) __real_##name(first, second, third, fourth)

#define WRAP_BEFORE(name, action)                                                                                      \
    WRAP(name) {                                                                                                       \
        action;                                                                                                        \
        return REAL(name);                                                                                             \
    }
/// The action can look at the function's `result`.
#define WRAP_AFTER(name, action)                                                                                       \
    WRAP(name) {                                                                                                       \
        const int result = REAL(name);                                                                                 \
        action;                                                                                                        \
        return result;                                                                                                 \
    }
