// What the worker asks of the program's memory. AddressSanitizer knows its arrays and its debug data.
#include "requests.h"

#include "callbacks.h"
#include "functions.h"
#include "watch.h"

#include <cstring>
#include <initializer_list>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kpad {

namespace {

void answerWith(Letter& letter, std::initializer_list<Word> words) {
    Word* place = letter.words;
    for (const Word word : words)
        *place++ = word;
}

/// A piece at a time, since a size that is far too large would else take minutes.
void check(Letter& letter, Word address, Word bytes) {
    constexpr Word pieceBytes = 1 << 20;
    for (Word done = 0; done < bytes; done += pieceBytes) {
        const Word start = address + done;
        if (!isMapped(start))
            return answerWith(letter, {(Word)Reach::Unmapped, start});
        if (const Word bad = firstForbidden(start, bytes - done < pieceBytes ? bytes - done : pieceBytes))
            return answerWith(letter, {(Word)Reach::Poisoned, bad});
    }
    answerWith(letter, {(Word)Reach::Usable});
}

/// The sanitizer blames an address between two variables on the later one, though overruns are far more common.
Word nearestUsable(Word address) {
    constexpr Word furthest = 256;
    for (Word distance = 0; distance < furthest; ++distance) {
        if (!firstForbidden(address - distance, 1))
            return address - distance;
        if (!firstForbidden(address + distance / 2, 1))
            return address + distance / 2;
    }
    return address;
}

/// An array whose length is a variable has no description, but there are forbidden bytes on both sides of it.
void measureArrayAround(Word address, void*& start, std::size_t& bytes) {
    constexpr Word furthest = 8 << 20;
    Word first = address, end = address;
    while (address - first < furthest && !firstForbidden(first - 1, 1))
        --first;
    while (end - address < furthest && !firstForbidden(end, 1))
        ++end;
    start = (void*)first;
    bytes = end - first < furthest ? end - first : 0;
}

/// The sanitizer gives a global variable the 64 bytes before it too, even where they are another's. This takes that
/// other one if the address lies in it, or behind it and not just before the next.
void preferEarlierGlobal(Word address, char* name, void*& start, std::size_t& bytes) {
    constexpr Word claimedBytes = 64;
    void* const before = (char*)start - claimedBytes;
    void* earlier = nullptr;
    std::size_t earlierBytes = 0;
    __asan_locate_address(before, nullptr, 0, &earlier, &earlierBytes);
    const Word earlierEnd = (Word)earlier + earlierBytes;
    if (earlier && (address < earlierEnd || address - earlierEnd < 2 * ((Word)start - address)))
        __asan_locate_address(before, name, 256, &start, &bytes);
}

void locate(Mailbox& mailbox, Word address) {
    char* const name = (char*)mailbox.data;
    *name = 0;
    void* start = nullptr;
    std::size_t bytes = 0;
    const char* kind = isMapped(address) ? __asan_locate_address((void*)address, name, 256, &start, &bytes) : "";
    const Storage storage = std::strcmp(kind, "stack") == 0    ? Storage::Stack
                            : std::strcmp(kind, "heap") == 0   ? Storage::Heap
                            : std::strcmp(kind, "global") == 0 ? Storage::Global
                                                               : Storage::Unknown;
    if (storage == Storage::Stack && firstForbidden(address, 1)) {
        const Word usable = nearestUsable(address);
        __asan_locate_address((void*)usable, name, 256, &start, &bytes);
        if (bytes == 0)
            measureArrayAround(usable, start, bytes);
    }
    if (storage == Storage::Global && address < (Word)start)
        preferEarlierGlobal(address, name, start, bytes);
    Letter& letter = mailbox.letter;
    void** const frames = (void**)letter.frames;
    const bool isFreed = storage == Storage::Heap && __asan_get_free_stack((void*)address, frames, 1, nullptr) > 0;
    if (storage == Storage::Heap && !isFreed)
        bytes = usableBytes((Word)start, bytes);
    letter.frameCount =
        storage == Storage::Heap ? __asan_get_alloc_stack((void*)address, frames, mostFrames, nullptr) : 0;
    // AddressSanitizer gives the calls' own addresses.
    for (std::uint32_t at = 0; at < letter.frameCount; ++at)
        ++letter.frames[at];
    answerWith(letter, {(Word)storage, (Word)start, bytes, isFreed});
}

void symbolize(Mailbox& mailbox, Word returnAddress) {
    constexpr std::size_t mostBytes = 1 << 16;
    char* const text = (char*)mailbox.data;
    std::memset(text, 0, mostBytes + 2);
    __sanitizer_symbolize_pc((void*)returnAddress, "%s:%l", text, mostBytes);
    // Each inlined call is a string of its own, and an empty one follows the last.
    char* end = text;
    while (*end) {
        end += std::strlen(end);
        *end++ = '\n';
    }
    answerWith(mailbox.letter, {Word(end - text)});
}

void gather(Mailbox& mailbox, const void* const* pointers, Word count) {
    const auto* pieces = (const Piece*)mailbox.data;
    for (Word at = 0; at < count; ++at) {
        // Not memcpy: where a launch names a variable of the wrong size, the real runtime reads past it too.
        volatile unsigned char* to = mailbox.data + gatheredAt + pieces[at].offset;
        for (std::uint32_t done = 0; done < pieces[at].bytes; ++done)
            to[done] = ((const unsigned char*)pointers[at])[done];
    }
}

} // namespace

bool isMapped(Word address) {
    unsigned char isResident;
    return mincore((void*)(address & -(Word)getpagesize()), 1, &isResident) == 0;
}

void answerRequest(Mailbox& mailbox) {
    // Touching managed memory makes a call of its own, which writes over the letter but leaves the data alone.
    Letter& letter = mailbox.letter;
    const Word first = letter.words[0], second = letter.words[1], third = letter.words[2], fourth = letter.words[3];
    constexpr int protections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
    switch (letter.message) {
    case Message::Check: return check(letter, first, second);
    case Message::Read: return copyUnwatched(mailbox.data, (void*)first, second);
    case Message::Write: return copyUnwatched((void*)first, mailbox.data, second);
    case Message::ReadText: {
        const std::size_t length = strnlen((char*)first, second);
        std::memcpy(mailbox.data, (void*)first, length);
        return answerWith(letter, {length});
    }
    case Message::Gather: return gather(mailbox, (const void* const*)first, second);
    case Message::Locate: return locate(mailbox, first);
    case Message::Symbolize: return symbolize(mailbox, first);
    case Message::Protect: return answerWith(letter, {mprotect((void*)first, second, protections[third]) == 0});
    case Message::Poison: return forbid(first, second);
    case Message::Invoke: return runCallback(mailbox, first, second, third, fourth);
    case Message::Watch:
        for (Word at = 0; at < first; ++at)
            watch(((const Watched*)mailbox.data)[at]);
        return;
    case Message::ListUnset: return listUnset(first, second, mailbox.unsetBits);
    case Message::SetUnset: return third ? clearUnset(first, second) : forgetUnset(first, second);
    case Message::KeepUnset: return markCopied(first, second);
    case Message::MakeCopy: return answerWith(letter, {makeCopy(first)});
    case Message::WatchCopy: return watchCopy(first, second);
    case Message::AskCopy: return answerWith(letter, {wasCopyWritten(first)});
    default: return;
    }
}

} // namespace kpad
