#include "callbacks.h"

#include "requests.h"
#include "threads.h"
#include "watch.h"

#include <cstdio>
#include <cstdlib>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

// The linker's bounds of the global variables.
extern "C" char __data_start[], _end[];

namespace kpad {

bool hasRunCallback;

namespace {

struct Region {
    Word start;
    Word bytes;

    bool has(Word address) const { return address - start < bytes; }
};

Region globalVariables() { return {(Word)__data_start, Word(_end - __data_start)}; }

/// Empty for an address in no variable and no block of the heap.
Region arrayAround(Word address) {
    void* start = nullptr;
    std::size_t bytes = 0;
    if (isMapped(address))
        __asan_locate_address((void*)address, nullptr, 0, &start, &bytes);
    return {(Word)start, bytes};
}

/// What one callback can reach, and what it has touched of that.
class Trace {
public:
    void begin(Word argument, Word arenaTop) {
        m_regionCount = m_useCount = m_last.bytes = 0;
        m_isWhole = m_bytesLeft > 0;
        if (!m_isWhole)
            return;
        m_regions[m_regionCount++] = {arenaStart, arenaTop - arenaStart};
        m_regions[m_regionCount++] = globalVariables();
        follow(argument);
        if (m_regions[0].has(argument))
            followPointersIn({argument, m_regions[0].bytes - (argument - arenaStart)}, mostBytesWithoutPointer);
        followPointersIn(globalVariables(), ~Word{0});
        for (Word done = 2; done < m_regionCount; ++done)
            followPointersIn(m_regions[done], mostBytesWithoutPointer);
        watchAll(Pending::Write);
    }

    void note(Word address, Word bytes, bool isWrite) {
        keepLast();
        m_last = {address, bytes, 0, isWrite ? Pending::Write : Pending::Read};
        m_lastValue = isWrite || bytes > sizeof(Word) ? 0 : valueAt(address, bytes);
    }

    void excuse(Word address) { m_last.bytes = m_last.address == address ? 0 : m_last.bytes; }

    void end() {
        keepLast();
        watchAll(Pending::None);
        Word kept = 0;
        for (Word at = 0; at < m_useCount; ++at) {
            // A callback often frees its argument. The library's own variables, such as std::cout, are in no array.
            const Word address = m_uses[at].address;
            if (!firstForbidden(address, 1) && (!globalVariables().has(address) || arrayAround(address).has(address)))
                m_uses[kept++] = m_uses[at];
        }
        callFrom({}, "", "callbackUsed", m_uses, kept);
        if (!m_isWhole)
            callFrom({}, "", "gap", "the callbacks reach too much memory for all of their accesses to be followed");
    }

    /// Mapped apart, so that its addresses are not among the global variables. The mailbox's lock guards it.
    static Trace& only() {
        static void* const memory =
            mmap(nullptr, sizeof(Trace), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return *(Trace*)memory;
    }

private:
    static constexpr Word mostRegions = 4096;
    /// After so many, the rest of an array is taken to be numbers.
    static constexpr Word mostBytesWithoutPointer = 4096;
    /// Watching these takes some seconds.
    static inline long m_bytesLeft = 64L << 30;

    void follow(Word pointer) {
        // The heap and the stacks lie above the arena, and the addresses of user space have 47 bits.
        if (pointer < arenaStart + arenaBytes || pointer >> 47 != 0)
            return;
        for (Word at = 0; at < m_regionCount; ++at) {
            if (m_regions[at].has(pointer))
                return;
        }
        constexpr long costOfLookUp = 32 << 10;
        m_bytesLeft -= costOfLookUp;
        const Region array = arrayAround(pointer);
        if (!array.has(pointer) || firstForbidden(pointer, 1))
            return;
        m_isWhole &= m_regionCount < mostRegions;
        if (m_isWhole)
            m_regions[m_regionCount++] = array;
    }

    void followPointersIn(Region region, Word mostBytesInVain) {
        Word lastFound = region.start;
        for (Word at = (region.start + 7) & ~Word{7}; region.has(at + 7) && at - lastFound < mostBytesInVain; at += 8) {
            const Word before = m_regionCount;
            follow(*(const Word*)at);
            lastFound = m_regionCount > before ? at : lastFound;
            m_bytesLeft -= 64;
        }
    }

    void watchAll(Pending pending) {
        for (Word at = 0; at < m_regionCount; ++at) {
            watch({m_regions[at].start, m_regions[at].bytes, ~Word{0}, pending});
            m_bytesLeft -= m_regions[at].bytes;
        }
    }

    void keepLast() {
        Watched use = m_last;
        m_last.bytes = 0;
        if (use.bytes == 0 || firstForbidden(use.address, 1))
            return;
        // g++ checks only the read of `a[i] += x`.
        if (use.pending == Pending::Read && use.bytes <= sizeof(Word) && valueAt(use.address, use.bytes) != m_lastValue)
            use.pending = Pending::Write;
        // A loop goes on where its last turn has stopped.
        constexpr Word usesOfOneTurn = 16;
        for (Word back = 1; back <= usesOfOneTurn && back <= m_useCount; ++back) {
            Watched& earlier = m_uses[m_useCount - back];
            if (const Word offset = use.address - earlier.address;
                earlier.pending == use.pending && offset <= earlier.bytes) {
                earlier.bytes = offset + use.bytes > earlier.bytes ? offset + use.bytes : earlier.bytes;
                return;
            }
        }
        m_isWhole &= m_useCount < mostUses;
        if (m_useCount < mostUses)
            m_uses[m_useCount++] = use;
    }

    bool m_isWhole;
    Word m_regionCount;
    Word m_useCount;
    Watched m_last; ///< Not yet among the uses, as it may turn out to be atomic, or a write.
    Word m_lastValue;
    Region m_regions[mostRegions];
    Watched m_uses[mostUses];
};

bool isTracing;

} // namespace

void runCallback(Mailbox& mailbox, Word function, Word first, Word second, Word third) {
    Thread& submitter = thisThread();
    Thread callback;
    callback.isCallback = true;
    actAs(callback);
    takeClock(mailbox);
    forgetRaceFreeRanges();
    // A callback may submit another, though CUDA forbids it.
    const bool traces = isWatching && !isTracing;
    if (traces) {
        isTracing = hasRunCallback = true;
        // The user's data comes first with cudaLaunchHostFunc, and third with cudaStreamAddCallback.
        Trace::only().begin(third ? third : first, mailbox.arenaTop);
    }
    ((void (*)(Word, Word, Word))function)(first, second, third);
    lookForHiddenWrite();
    if (traces) {
        Trace::only().end();
        isTracing = false;
    }
    std::fflush(stdout);
    forgetRaceFreeRanges();
    actAs(submitter);
    std::free(callback.clock.last);
}

bool noteForCallbacks(Word address, Word bytes, bool isWrite) {
    if (!hasRunCallback)
        return true;
    const Thread& thread = thisThread();
    if (isTracing && thread.isCallback)
        Trace::only().note(address, bytes, isWrite);
    // Other threads would wait for the mailbox, perhaps with a lock that the callback needs.
    else if (isTracing)
        return false;
    // What is shared with a callback under a lock does not race.
    return thread.heldLocks == 0 || address - arenaStart < arenaBytes;
}

void excuseLastAccess(Word address) {
    if (isTracing && thisThread().isCallback)
        Trace::only().excuse(address);
}

} // namespace kpad
