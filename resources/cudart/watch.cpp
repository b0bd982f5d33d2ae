#include "watch.h"

#include "callbacks.h"

#include <cwchar>
#include <initializer_list>
#include <sanitizer/asan_interface.h>

extern "C" {
void* __real_memcpy(void*, const void*, std::size_t);
void* __real_memmove(void*, const void*, std::size_t);
void* __real_memset(void*, int, std::size_t);
std::size_t __sanitizer_get_current_allocated_bytes();
extern char __libc_single_threaded __attribute__((weak));
}

namespace kpad {

bool isWatching;
Word mostMemoryBytes;

namespace {

using Code = unsigned char;
constexpr Word granuleBytes = 8;
constexpr Word wordBytes = sizeof unsetWord;

/// What a code says of 8 bytes.
struct Granule {
    unsigned char usable = 0; ///< From its start; 0 where it is forbidden.
    Pending pending = Pending::None;
    unsigned char unset = 0; ///< A bit for each of its two words.
};

constexpr Code codeOf(const Granule& granule) {
    if (granule.pending == Pending::None && granule.unset == 0)
        return granule.usable % granuleBytes;
    const int code = 0x80 + ((granule.usable - 1) * 3 + (int)granule.pending) * 4 + granule.unset;
    // AddressSanitizer has 0xCA to 0xCC, and those from 0xF1 on.
    return code < 0xCA ? code : code + 3;
}

struct Granules {
    Granule byCode[256];

    constexpr Granules() {
        for (unsigned char usable = 1; usable <= granuleBytes; ++usable) {
            for (unsigned char state = 0; state < 3 * 4; ++state) {
                const Granule granule{usable, Pending(state / 4), (unsigned char)(state % 4)};
                byCode[codeOf(granule)] = granule;
            }
        }
    }
};
constexpr Granules granules;

std::size_t startOfCodes;

__attribute__((constructor(101))) void findCodes() {
    std::size_t scale;
    __asan_get_shadow_mapping(&scale, &startOfCodes);
}

Code* codeAt(Word address) { return (Code*)(address / granuleBytes + startOfCodes); }

bool isSingleThreaded() { return &__libc_single_threaded && __libc_single_threaded; }

const Granule& granuleAt(Word address) { return granules.byCode[*codeAt(address)]; }
bool isWatched(const Granule& granule) { return granule.pending != Pending::None || granule.unset != 0; }
Word startOfGranule(Word address) { return address & -granuleBytes; }
unsigned char bitOfWord(Word address) { return 1 << address % granuleBytes / wordBytes; }

/// Calls `visit(start, granule)` for each granule of the range, until that returns false. It may change the granule.
/// Runs of equal codes go eight at a time: those of plain memory, or with `isUniform` all, if `start` makes no
/// difference.
template <class Visit> void forGranules(Word address, Word bytes, bool isUniform, Visit visit) {
    constexpr Word lineBytes = sizeof(Word) * granuleBytes;
    constexpr Word inEachByte = ~Word{0} / 0xFF;
    const Word end = address + bytes;
    for (Word start = startOfGranule(address); start < end && bytes > 0;) {
        Code& code = *codeAt(start);
        const Code before = code;
        Granule granule = granules.byCode[before];
        if (!visit(start, granule))
            return;
        const Code after = granule.usable == 0 ? before : codeOf(granule);
        if (after != before)
            code = after;
        start += granuleBytes;
        const bool isRepeatable = isUniform || (before == 0 && after == 0);
        for (; isRepeatable && start % lineBytes == 0 && start + lineBytes <= end; start += lineBytes) {
            Word& codes = *(Word*)codeAt(start);
            if (codes != before * inEachByte)
                break;
            if (after != before)
                codes = after * inEachByte;
        }
    }
}

/// The bits of a granule's words that the range overlaps.
unsigned char wordsIn(Word start, Word address, Word bytes) {
    return (address < start + wordBytes ? 1 : 0) | (address + bytes > start + wordBytes ? 2 : 0);
}

bool isUnset(Word word) {
    // The value first: reading managed memory fetches it from the device, which can change the code.
    return *(volatile std::uint32_t*)word == unsetWord && (granuleAt(word).unset & bitOfWord(word));
}

Pending strongestPending(Word address, Word bytes) {
    Pending strongest = Pending::None;
    forGranules(address, bytes, true, [&](Word, const Granule& granule) {
        strongest = granule.pending > strongest ? granule.pending : strongest;
        return true;
    });
    return strongest;
}

/// g++ checks only the read of `a[i] += x`. So a read of what pending work reads is looked at again afterwards.
struct LastRead {
    Word address;
    Word bytes; ///< 0 for none.
    Word value;
    Word returnAddress;
} lastRead;

void rememberRead(Word address, Word bytes, Word returnAddress) {
    // Another thread could wait, and then write with every right.
    if (isSingleThreaded() && bytes <= sizeof(Word))
        lastRead = {address, bytes, valueAt(address, bytes), returnAddress};
}

Word raceFreeGeneration = 1;

/// The last ranges that the worker has named to this thread.
thread_local struct {
    RaceFree range;
    bool isForWrites;
    Word generation;
} raceFreeRanges[16];
thread_local unsigned raceFreeCount;

bool isKnownRaceFree(Word address, Word bytes, bool isWrite) {
    for (const auto& [range, isForWrites, generation] : raceFreeRanges) {
        if (address >= range.address && address + bytes <= range.address + range.bytes && isForWrites >= isWrite &&
            generation == raceFreeGeneration)
            return true;
    }
    return false;
}

bool hasUnsetCodes(Word address, Word bytes) {
    bool found = false;
    forGranules(address, bytes, true, [&](Word, const Granule& granule) { return !(found = granule.unset != 0); });
    return found;
}

/// Before a write. A word that it only partly covers could else keep the value that marks it.
void clearPartWords(Word address, Word bytes) {
    for (const Word end : {address, address + bytes}) {
        if (end % wordBytes != 0)
            clearUnset(end, 1);
    }
}

/// One end of the copy of a struct, which may well have unset members. They keep their value, and the destination keeps
/// its codes, so there they are unset too if it was. g++ checks the destination first.
void noteCopyOfStruct(Word address, Word bytes, bool isWrite) {
    thread_local Word bytesOfUnsetDestination;
    if (isWrite)
        clearPartWords(address, bytes);
    bool isAllUnset = !isWrite && bytes != bytesOfUnsetDestination;
    for (Word word = address & -wordBytes; isAllUnset && word < address + bytes; word += wordBytes)
        isAllUnset = isUnset(word);
    bytesOfUnsetDestination = isWrite && hasUnsetCodes(address, bytes) ? bytes : 0;
    if (isAllUnset)
        noteGap("the host copies a struct that nothing has set, and its reads of the copy were not followed");
}

/// Most calls are the first store of a number to memory from malloc, and this is their short way.
__attribute__((always_inline)) inline bool admitFirstStore(Word address, Word bytes) {
    constexpr Code firstUnset = codeOf({granuleBytes, Pending::None, 1});
    constexpr Code bothUnset = codeOf({granuleBytes, Pending::None, 3});
    const bool isNumber = bytes <= granuleBytes && (bytes & (bytes - 1)) == 0 && address % bytes == 0;
    Code& code = *codeAt(address);
    const Code before = code;
    if (!isNumber || before < firstUnset || before > bothUnset || lastRead.bytes != 0)
        return false;
    const int unset = before - firstUnset + 1;
    // The rest of the word becomes 0. Another thread may be storing there.
    if (bytes < wordBytes && (unset & bitOfWord(address)))
        __sync_bool_compare_and_swap((std::uint32_t*)(address & -wordBytes), unsetWord, 0);
    const int stillUnset = bytes == granuleBytes ? 0 : unset & ~bitOfWord(address);
    code = stillUnset == 0 ? 0 : firstUnset - 1 + stillUnset;
    return true;
}

/// A load or store of the program's own code. False where it is forbidden.
__attribute__((noinline)) bool admitAccess(Word address, Word bytes, bool isWrite, Word returnAddress) {
    lookForHiddenWrite();
    if (firstForbidden(address, bytes))
        return admit(address, bytes, isWrite);
    const Pending pending = admitPending(address, bytes, isWrite);
    if (bytes > sizeof(Word) || address % bytes != 0) {
        noteCopyOfStruct(address, bytes, isWrite);
    } else if (granuleAt(address).unset) {
        const bool beginsUnset = !isWrite && isUnset(address & -wordBytes);
        const bool endsUnset = !isWrite && isUnset((address + bytes - 1) & -wordBytes);
        if (beginsUnset && endsUnset)
            call("", "readsUnset", address, bytes);
        // What is half set is a small struct, and keeps its mark as a larger one does.
        if (beginsUnset == endsUnset)
            clearUnset(address, bytes);
    }
    if (pending == Pending::Read && !isWrite)
        rememberRead(address, bytes, returnAddress);
    return true;
}

void markUnset(Word address, Word bytes) {
    static_assert(sizeof(wchar_t) == wordBytes);
    if (address % wordBytes != 0 || bytes < wordBytes)
        return;
    std::wmemset((wchar_t*)address, unsetWord, bytes / wordBytes);
    forGranules(address, bytes, true, [](Word, Granule& granule) {
        granule.unset = granule.usable == granuleBytes ? 3 : granule.usable >= wordBytes;
        return true;
    });
}

/// How many more of AddressSanitizer's reports on unset memory there is time for. Each function of the C library that
/// meets such memory makes one.
long reportsLeft = 1024;

/// As memmove, with no call that AddressSanitizer could check.
__attribute__((optimize("O2", "no-tree-loop-distribute-patterns"))) void moveBytes(char* to, const char* from,
                                                                                   Word bytes) {
    typedef char Piece __attribute__((vector_size(16), aligned(1), may_alias));
    Word done = 0;
    if (Word(to - from) >= bytes) {
        for (; done + sizeof(Piece) <= bytes; done += sizeof(Piece))
            *(Piece*)(to + done) = *(const Piece*)(from + done);
        for (; done < bytes; ++done)
            to[done] = from[done];
    }
    for (Word left = bytes - done; left > 0; --left)
        to[left - 1] = from[left - 1];
}

/// As admit() for a range that is sure to be filled, whose words need not be cleared.
bool admitFilling(Word address, Word bytes) {
    if (firstForbidden(address, bytes))
        return admit(address, bytes, true);
    admitPending(address, bytes, true);
    clearPartWords(address, bytes);
    forgetUnset(address, bytes);
    return true;
}

/// False where AddressSanitizer's own function is to do the copy, or to refuse it.
bool copyWatched(void* to, const void* from, Word bytes) {
    if (!looksForbidden(to, bytes) && !looksForbidden(from, bytes))
        return false;
    // Unset words stay so only if they stay whole.
    const bool keepsUnset = ((Word)to - (Word)from) % wordBytes == 0 && !firstForbidden((Word)from, bytes) &&
                            hasUnsetCodes((Word)from, bytes);
    if (keepsUnset)
        admitPending((Word)from, bytes, false);
    const bool isReadable = keepsUnset || admit((Word)from, bytes, false);
    if (!admitFilling((Word)to, bytes) || !isReadable)
        return false;
    moveBytes((char*)to, (const char*)from, bytes);
    if (keepsUnset)
        markCopied((Word)to, bytes);
    return true;
}

void stopWatching(Word address, Word bytes) {
    forGranules(address, bytes, true, [](Word, Granule& granule) {
        granule = {granule.usable};
        return granule.usable != 0;
    });
}

} // namespace

void noteGap(const char* clause) {
    // A loop may say the same again and again, which makes no further call.
    thread_local const char* last;
    if (last != clause)
        callFrom({}, "", "gap", last = clause);
}

void watch(const Watched& watched) {
    const auto change = [&](Word, Granule& granule) {
        if (watched.pending == Pending::None || watched.pending > granule.pending)
            granule.pending = watched.pending;
        return true;
    };
    if (watched.mask == ~Word{0})
        return forGranules(watched.address, watched.bytes, true, change);
    for (Word done = 0; done < watched.bytes; done += granuleBytes) {
        if (const unsigned bits = watched.mask >> done % Watched::lineBytes & 0xFF)
            forGranules(watched.address + done + __builtin_ctz(bits), 32 - __builtin_clz(bits) - __builtin_ctz(bits),
                        true, change);
    }
}

void forbid(Word address, Word bytes) {
    // AddressSanitizer would take a last granule that is watched for forbidden already. A first one that the range only
    // shares is left to the block before.
    if (address % granuleBytes == 0)
        stopWatching(address, bytes);
    __asan_poison_memory_region((void*)address, bytes);
}

void markFresh(Word address, Word bytes) {
    if (!isWatching || address == 0)
        return;
    if (reportsLeft < 0 && bytes < 4096)
        return noteGap("the host has too many small arrays for all of them to be checked for unset values");
    // Marking touches each page, and a program may ask for much more than it uses.
    constexpr Word bytesAtEachEnd = 32 << 20;
    if (bytes <= 2 * bytesAtEachEnd ||
        (__sanitizer_get_current_allocated_bytes() < mostMemoryBytes / 2 && bytes < mostMemoryBytes / 4))
        return markUnset(address, bytes);
    noteGap("the middle of a very large array of the host was not checked for unset values");
    markUnset(address, bytesAtEachEnd);
    markUnset((address + bytes - bytesAtEachEnd) & -granuleBytes, bytesAtEachEnd);
}

void markCopied(Word address, Word bytes) {
    for (Word word = (address + wordBytes - 1) & -wordBytes; word + wordBytes <= address + bytes; word += wordBytes) {
        if (Granule granule = granuleAt(word); *(const std::uint32_t*)word == unsetWord) {
            granule.unset |= bitOfWord(word);
            *codeAt(word) = codeOf(granule);
        }
    }
}

void clearUnset(Word address, Word bytes) {
    forGranules(address, bytes, false, [&](Word start, Granule& granule) {
        const unsigned char words = granule.unset & wordsIn(start, address, bytes);
        for (Word word = start; word < start + granuleBytes; word += wordBytes) {
            if ((words & bitOfWord(word)) && isUnset(word))
                __sync_bool_compare_and_swap((std::uint32_t*)word, unsetWord, 0);
        }
        granule = granuleAt(start);
        granule.unset &= ~words;
        return true;
    });
}

void forgetUnset(Word address, Word bytes) {
    const Word inner = startOfGranule(address + granuleBytes - 1);
    const Word innerEnd = startOfGranule(address + bytes);
    // A granule that lies partly outside keeps its code, and there the value decides.
    forGranules(inner, innerEnd > inner ? innerEnd - inner : 0, true, [](Word, Granule& granule) {
        granule.unset = 0;
        return true;
    });
}

void listUnset(Word address, Word words, unsigned char* bits) {
    for (Word at = 0; at < words; ++at, address += wordBytes) {
        const bool isMarked = granuleAt(address).unset & bitOfWord(address);
        bits[at / 8] = (at % 8 == 0 ? 0 : bits[at / 8]) | isMarked << at % 8;
    }
}

bool looksForbidden(const void* memory, Word bytes) {
    // A wild range has no codes to look at. It is left to AddressSanitizer, or to the processor.
    constexpr Word endOfMemory = Word{1} << 47;
    const bool isSane = (Word)memory < endOfMemory && bytes < endOfMemory - (Word)memory;
    return isWatching && isSane && __asan_region_is_poisoned((void*)memory, bytes);
}

Word firstForbidden(Word address, Word bytes) {
    Word found = 0;
    forGranules(address, bytes, true, [&](Word start, const Granule& granule) {
        if (granule.usable < granuleBytes && address + bytes > start + granule.usable)
            found = start + granule.usable > address ? start + granule.usable : address;
        return found == 0;
    });
    return found;
}

Word usableBytes(Word address, Word bytes) {
    const Word forbidden = firstForbidden(address, bytes);
    return forbidden ? forbidden - address : bytes;
}

Word valueAt(Word address, Word bytes) {
    Word value = 0;
    for (Word at = 0; at < bytes; ++at)
        value = value << 8 | ((volatile unsigned char*)address)[at];
    return value;
}

void copyUnwatched(void* to, const void* from, Word bytes) {
    if (!looksForbidden(to, bytes) && !looksForbidden(from, bytes)) {
        __real_memcpy(to, from, bytes);
    } else if (firstForbidden((Word)to, bytes) || firstForbidden((Word)from, bytes)) {
        stopWatching((Word)to, bytes);
        stopWatching((Word)from, bytes);
        __real_memcpy(to, from, bytes);
    } else {
        forgetUnset((Word)to, bytes);
        clearUnset((Word)to, bytes);
        moveBytes((char*)to, (const char*)from, bytes);
    }
}

void forgetRaceFreeRanges() { ++raceFreeGeneration; }

Pending admitPending(Word address, Word bytes, bool isWrite, Origin (*findOrigin)()) {
    const Pending pending = strongestPending(address, bytes);
    const bool mayRace = pending == Pending::Write || (pending == Pending::Read && isWrite);
    if (mayRace && noteForCallbacks(address, bytes, isWrite) && !isKnownRaceFree(address, bytes, isWrite)) {
        const Word generation = raceFreeGeneration;
        RaceFree range{};
        callFrom(findOrigin(), "", "usesWatched", address, bytes, isWrite, &range);
        if (range.bytes > 0)
            raceFreeRanges[raceFreeCount++ % 16] = {range, isWrite, generation};
    }
    return pending;
}

bool admit(Word address, Word bytes, bool isWrite, Origin (*findOrigin)()) {
    if (firstForbidden(address, bytes)) {
        // So that AddressSanitizer names the right byte.
        stopWatching(address, bytes);
        return false;
    }
    admitPending(address, bytes, isWrite, findOrigin);
    clearUnset(address, bytes);
    return true;
}

bool admitReported(Word address, Word bytes, bool isWrite, Origin (*findOrigin)()) {
    if (firstForbidden(address, 1))
        return false;
    // Another thread may have ended the watch meanwhile.
    if (!isWatched(granuleAt(address)))
        return !isSingleThreaded();
    reportsLeft -= granuleAt(address).unset != 0;
    // Had the range begun earlier, an earlier byte would have been named.
    const bool beginsHere = address % granuleBytes != 0 || *codeAt(address - 1) != 0;
    if (!admit(address, beginsHere ? bytes : 1, isWrite, findOrigin))
        return false;
    // A report takes long, and a loop of such calls would make one for each element.
    Word end = startOfGranule(address);
    while (isWatched(granuleAt(end += granuleBytes))) {
    }
    clearUnset(address, end - address);
    return true;
}

__attribute__((destructor)) void lookForHiddenWrite() {
    if (lastRead.bytes == 0)
        return;
    const LastRead read = lastRead;
    lastRead.bytes = 0;
    if (!firstForbidden(read.address, 1) && valueAt(read.address, read.bytes) != read.value)
        admitPending(read.address, read.bytes, true, [] { return Origin{1, {lastRead.returnAddress}}; });
}

} // namespace kpad

extern "C" {

#define WRAP_REPORT(kind, isWrite, bytes)                                                                              \
    void __real___asan_report_##kind##_noabort(kpad::Word, kpad::Word);                                                \
    void __wrap___asan_report_##kind##_noabort(kpad::Word address, kpad::Word given) {                                 \
        if (isWrite && kpad::admitFirstStore(address, bytes))                                                          \
            return;                                                                                                    \
        if (!kpad::admitAccess(address, bytes, isWrite, (kpad::Word)__builtin_return_address(0)))                      \
            __real___asan_report_##kind##_noabort(address, given);                                                     \
    }
#define WRAP_REPORTS(suffix, bytes) WRAP_REPORT(load##suffix, false, bytes) WRAP_REPORT(store##suffix, true, bytes)
WRAP_REPORTS(1, 1)
WRAP_REPORTS(2, 2)
WRAP_REPORTS(4, 4)
WRAP_REPORTS(8, 8)
WRAP_REPORTS(16, 16)
WRAP_REPORTS(_n, given)
#undef WRAP_REPORTS
#undef WRAP_REPORT

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
    const bool overlaps =
        to != from && ((kpad::Word)to - (kpad::Word)from < bytes || (kpad::Word)from - (kpad::Word)to < bytes);
    return !overlaps && kpad::copyWatched(to, from, bytes) ? to : __real_memcpy(to, from, bytes);
}
void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
    return kpad::copyWatched(to, from, bytes) ? to : __real_memmove(to, from, bytes);
}
void* __wrap_memset(void* to, int value, std::size_t bytes) {
    if (!kpad::looksForbidden(to, bytes) || !kpad::admitFilling((kpad::Word)to, bytes) ||
        !kpad::looksForbidden(to, bytes))
        return __real_memset(to, value, bytes);
    // Some bytes are still watched, so AddressSanitizer's function would object. It does not check wmemset.
    const std::size_t words = (kpad::Word)to % sizeof(wchar_t) == 0 ? bytes / sizeof(wchar_t) : 0;
    std::wmemset((wchar_t*)to, (unsigned char)value * 0x0101'0101U, words);
    for (std::size_t at = words * sizeof(wchar_t); at < bytes; ++at)
        ((volatile char*)to)[at] = value;
    return to;
}

/// For local variables.
void kernelpadMarkUnset(const volatile void* memory, std::size_t bytes) { kpad::markFresh((kpad::Word)memory, bytes); }
}
