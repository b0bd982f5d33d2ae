// Bytes of the host's memory that are watched: those that pending work uses, and words that nothing has set.
//
// AddressSanitizer keeps a code for each 8 bytes, and the program's code calls it where that is negative. Watched bytes
// get codes that it does not use, and the linker sends its calls here first. So other memory costs nothing.
//
// A word is unset if its code says so and it still holds unsetWord. Either alone could mislead: the system and the C++
// library write without a call, and data can hold any word by chance.
#pragma once

#include "channel.h"

namespace kpad {

/// Set where the run has checks.
extern bool isWatching;
/// Tells the verdict what was not checked.
void noteGap(const char* clause);

/// What the program may use.
extern Word mostMemoryBytes;

void watch(const Watched& watched);
/// The program may no longer use these bytes.
void forbid(Word address, Word bytes);

/// Memory that was just allocated becomes unset.
void markFresh(Word address, Word bytes);
/// After a copy from memory that has unset words: those that have arrived are unset here too.
void markCopied(Word address, Word bytes);
/// The unset words that the range overlaps become 0, and count as set.
void clearUnset(Word address, Word bytes);
/// The same without a look at the memory, which others have filled.
void forgetUnset(Word address, Word bytes);
/// A bit for each word from `address` on, where its code says that it is unset.
void listUnset(Word address, Word words, unsigned char* bits);

/// Whether AddressSanitizer would object to the range: it has forbidden or watched bytes.
bool looksForbidden(const void* memory, Word bytes);
/// The first byte that the program may not use, or 0.
Word firstForbidden(Word address, Word bytes);
/// How many of the range's bytes come before that one.
Word usableBytes(Word address, Word bytes);
/// Of at most 8 bytes, with no check.
Word valueAt(Word address, Word bytes);
/// For the stand-in's own copies, which pending work does not concern. Forbidden bytes end the program.
void copyUnwatched(void* to, const void* from, Word bytes);

/// Has the worker judge the access, if it may race with pending work. Returns what that work does to the range.
Pending admitPending(Word address, Word bytes, bool isWrite, Origin (*findOrigin)() = Origin::here);
/// Work that one thread has waited for stays watched for the others. So that the one need not call for each access, the
/// worker names a range that is free of races for it. These hold until there is new work.
void forgetRaceFreeRanges();

/// Before a function of the C library uses the range. False where it has forbidden bytes.
bool admit(Word address, Word bytes, bool isWrite, Origin (*findOrigin)() = Origin::here);
/// The same where AddressSanitizer has objected to a function, and names only the first byte that it dislikes.
bool admitReported(Word address, Word bytes, bool isWrite, Origin (*findOrigin)());
/// Before each call to the worker, and at the end.
void lookForHiddenWrite();

} // namespace kpad
