#include "channel.h"

#include "requests.h"
#include "threads.h"
#include "watch.h"

#include <cerrno>
#include <cstdio>
#include <linux/futex.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" {
extern void* __libc_stack_end;
// The mailbox's lock says nothing about the order of the program's threads.
kpad::Word __real_pthread_mutex_lock(kpad::Word, kpad::Word = 0, kpad::Word = 0, kpad::Word = 0);
kpad::Word __real_pthread_mutex_unlock(kpad::Word, kpad::Word = 0, kpad::Word = 0, kpad::Word = 0);
}

namespace kpad {

namespace {

Mailbox* mailbox;
pthread_mutex_t mailboxMutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
thread_local int callDepth;

// Before the constructors with which nvcc's code registers its kernels.
__attribute__((constructor(101))) void openChannel() {
    constexpr int readWrite = PROT_READ | PROT_WRITE;
    mailbox = (Mailbox*)mmap(nullptr, sizeof(Mailbox), readWrite, MAP_SHARED, mailboxDescriptor, 0);
    void* const arena =
        mmap((void*)arenaStart, arenaBytes, readWrite, MAP_SHARED | MAP_NORESERVE | MAP_FIXED, arenaDescriptor, 0);
    if (mailbox == MAP_FAILED || arena == MAP_FAILED) {
        std::perror("This program runs only under Kernelpad");
        _exit(1);
    }
    isWatching = mailbox->hasChecks;
    mostMemoryBytes = mailbox->mostMemoryBytes;
    close(mailboxDescriptor);
    close(arenaDescriptor);
    // As on a terminal, so that standard error comes in its place.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

bool isOurTurn() { return __atomic_load_n(&mailbox->turn, __ATOMIC_SEQ_CST) == programsTurn; }

void postAndWait(Message message) {
    mailbox->letter.message = message;
    __atomic_store_n(&mailbox->turn, workersTurn, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&mailbox->isAsleep[workersTurn], __ATOMIC_SEQ_CST))
        syscall(SYS_futex, &mailbox->turn, FUTEX_WAKE, 1);
    for (std::uint32_t spins = mailbox->spins; spins > 0; --spins) {
        if (isOurTurn())
            return;
    }
    __atomic_store_n(&mailbox->isAsleep[programsTurn], 1, __ATOMIC_SEQ_CST);
    while (!isOurTurn())
        syscall(SYS_futex, &mailbox->turn, FUTEX_WAIT, workersTurn, nullptr);
    __atomic_store_n(&mailbox->isAsleep[programsTurn], 0, __ATOMIC_SEQ_CST);
}

Word topOfStack() {
    thread_local Word top;
    if (top == 0 && getpid() == syscall(SYS_gettid))
        top = (Word)__libc_stack_end;
    // The C library keeps a thread's own data just above its stack.
    return top ? top : top = (Word)pthread_self();
}

} // namespace

Origin Origin::here() {
    struct Frame {
        const Frame* outer;
        Word returnAddress;
    };
    Origin origin;
    const Word top = topOfStack();
    for (auto frame = (const Frame*)__builtin_frame_address(0); origin.count < mostFrames; frame = frame->outer) {
        origin.frames[origin.count++] = frame->returnAddress;
        if (frame->outer <= frame || (Word)frame->outer > top - sizeof(Frame))
            break;
    }
    return origin;
}

Reply exchange(const Origin& origin, const char* function, const char* operation, const Word* words, int count) {
    const int error = errno;
    // A call without an origin may come from the very store, which has faulted and is yet to happen.
    if (origin.count > 0)
        lookForHiddenWrite();
    // What the program has printed comes before whatever this call leads to.
    if (origin.count > 0 && __fpending(stdout) > 0)
        std::fflush(stdout);
    ++callDepth;
    __real_pthread_mutex_lock((Word)&mailboxMutex);
    Letter& letter = mailbox->letter;
    // The system's own numbers for threads are used again.
    static Word threads;
    thread_local const Word thread = ++threads;
    letter.thread = thread;
    // The other calls may come from a signal's handler, while the clocks are locked.
    const bool hasClocks = letter.hasClocks = origin.count > 0 && std::strcmp(operation, "fault") != 0;
    if (hasClocks)
        postClocks(*mailbox);
    std::strncpy(letter.function, function, sizeof letter.function - 1);
    std::strncpy(letter.operation, operation, sizeof letter.operation - 1);
    for (int at = 0; at < mostWords; ++at)
        letter.words[at] = at < count ? words[at] : 0;
    for (letter.frameCount = 0; letter.frameCount < origin.count; ++letter.frameCount)
        letter.frames[letter.frameCount] = origin.frames[letter.frameCount];

    for (postAndWait(Message::Call); letter.message != Message::Reply; postAndWait(Message::Answer))
        answerRequest(*mailbox);

    const Reply reply{(int)letter.words[0], letter.words[1]};
    if (hasClocks)
        takeClock(*mailbox);
    // A call of CUDA's may have submitted work.
    if (*function)
        forgetRaceFreeRanges();
    __real_pthread_mutex_unlock((Word)&mailboxMutex);
    --callDepth;
    errno = error;
    return reply;
}

void endAsUnsupported(const char* what) {
    call("", "unsupported", what);
    _exit(1);
}

bool isCalling() { return callDepth > 0; }

} // namespace kpad

/// What the build links in the place of each function of a library that Kernelpad lacks.
extern "C" void kernelpadLacks(const char* function) { kpad::endAsUnsupported(function); }
