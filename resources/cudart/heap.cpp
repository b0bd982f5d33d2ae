// The program's malloc and new. Their blocks start unset, and each is followed by forbidden bytes.
#include "callbacks.h"
#include "watch.h"

#include <cstdlib>
#include <malloc.h>
#include <sanitizer/asan_interface.h>

extern "C" {
void* __real_malloc(std::size_t);
void* __real_calloc(std::size_t, std::size_t);
void* __real_realloc(void*, std::size_t);
void* __real__Znwm(std::size_t);
void* __real__Znam(std::size_t);
int __sanitizer_get_ownership(const volatile void*);
}

namespace kpad {

namespace {

/// AddressSanitizer forbids at most 2 KiB behind a block, and a loop with rows and columns swapped steps over that. No
/// row is longer than its array, so as many bytes again catch the first step outside. Their pages are never touched.
template <class Allocate> void* spaced(Word bytes, Allocate allocate) {
    constexpr Word fewestBytes = 32, mostSpace = 16 << 20;
    const bool isSpaced = isWatching && bytes >= fewestBytes && bytes < arenaBytes;
    const Word space = isSpaced ? (bytes < mostSpace ? bytes : mostSpace) : 0;
    char* const memory = (char*)allocate(bytes + space);
    if (memory && isSpaced)
        __asan_poison_memory_region(memory + bytes, space);
    return memory;
}

void* allocateUnset(Word bytes, void* (*allocate)(std::size_t)) {
    void* const memory = spaced(bytes, allocate);
    markFresh((Word)memory, bytes);
    return memory;
}

Word bytesOfBlock(void* memory) { return usableBytes((Word)memory, malloc_usable_size(memory)); }

/// Freeing what a pending callback uses is a race, as writing it is.
void admitFreeing(void* memory) {
    if (hasRunCallback && memory && __sanitizer_get_ownership(memory))
        admitPending((Word)memory, bytesOfBlock(memory), true);
}

} // namespace

} // namespace kpad

extern "C" {

void* __wrap_malloc(std::size_t bytes) { return kpad::allocateUnset(bytes, __real_malloc); }
/// operator new[]
void* __wrap__Znam(std::size_t bytes) { return kpad::allocateUnset(bytes, __real__Znam); }
/// operator new, whose blocks the C++ library fills in ways that are not checked.
void* __wrap__Znwm(std::size_t bytes) { return kpad::spaced(bytes, __real__Znwm); }

void* __wrap_calloc(std::size_t count, std::size_t size) {
    std::size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return nullptr;
    return kpad::spaced(bytes, [](std::size_t all) { return __real_calloc(all, 1); });
}

void* __wrap_realloc(void* memory, std::size_t bytes) {
    if (!kpad::isWatching || bytes == 0 || (memory && !__sanitizer_get_ownership(memory)))
        return __real_realloc(memory, bytes);
    void* const moved = __wrap_malloc(bytes);
    if (moved && memory) {
        const std::size_t before = kpad::bytesOfBlock(memory);
        std::memcpy(moved, memory, before < bytes ? before : bytes);
        std::free(memory);
    }
    return moved;
}

#define WRAP_FREE(name)                                                                                                \
    void __real_##name(void*, std::size_t);                                                                            \
    void __wrap_##name(void* memory, std::size_t bytes) {                                                              \
        kpad::admitFreeing(memory);                                                                                    \
        __real_##name(memory, bytes);                                                                                  \
    }
WRAP_FREE(free)
// The forms of operator delete.
WRAP_FREE(_ZdlPv)
WRAP_FREE(_ZdlPvm)
WRAP_FREE(_ZdaPv)
WRAP_FREE(_ZdaPvm)
}
