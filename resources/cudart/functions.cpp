#include "functions.h"

#include "runtime.h"
#include "watch.h"

#include <cstdlib>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kpad {

namespace {

struct BufferCopy {
    Word start, bytes, bytesOfPages;
    bool isReadOnly;
};

constexpr int mostCopies = 2048;
BufferCopy copies[mostCopies];
int copyCount;

BufferCopy* copyAround(Word address) {
    for (int at = 0; at < copyCount; ++at) {
        if (address - copies[at].start < copies[at].bytesOfPages)
            return &copies[at];
    }
    return nullptr;
}

} // namespace

Word makeCopy(Word bytes) {
    // As behind a block from malloc, there are forbidden bytes enough to catch a step of a whole row.
    constexpr Word mostSpace = 16 << 20;
    const Word page = getpagesize();
    const Word bytesOfPages = (bytes + (bytes < mostSpace ? bytes : mostSpace) + page) & -page;
    char* const memory = copyCount < mostCopies ? (char*)aligned_alloc(page, bytesOfPages) : nullptr;
    if (!memory)
        return 0;
    __asan_poison_memory_region(memory + bytes, bytesOfPages - bytes);
    copies[copyCount++] = {(Word)memory, bytes, bytesOfPages, false};
    return (Word)memory;
}

void watchCopy(Word address, bool watchesUnset) {
    BufferCopy& copy = *copyAround(address);
    if (watchesUnset)
        markCopied(copy.start, copy.bytes);
    copy.isReadOnly = mprotect((void*)copy.start, copy.bytesOfPages, PROT_READ) == 0;
}

bool wasCopyWritten(Word address) { return !copyAround(address)->isReadOnly; }

bool admitWriteToCopy(Word address) {
    // Several threads may fault at once, so one that is writable already counts too.
    BufferCopy* const copy = copyAround(address);
    if (copy)
        copy->isReadOnly = false;
    return copy && mprotect((void*)copy->start, copy->bytesOfPages, PROT_READ | PROT_WRITE) == 0;
}

} // namespace kpad

/// All that main() does. The worker writes a function's arguments, replies with its place, and ends the program.
extern "C" void kernelpadServe(void (*const* functions)(char*)) {
    alignas(64) static char arguments[kpad::mostArgumentBytes];
    for (;;) {
        functions[kpad::callFrom({}, "", "nextFunction", &arguments[0]).value](arguments);
        cudaDeviceSynchronize();
    }
}
