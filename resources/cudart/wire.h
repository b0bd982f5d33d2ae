// What a running program and Kernelpad's worker share. Both are compiled against this file, the program with the
// user's compilers.
//
// They take turns at one mailbox. The program posts a Call and waits for its Reply. Before it replies, the worker may
// post requests, each of which gets an Answer. A request can lead to another Call, as when it runs a stream's callback.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kpad {

using Word = std::uint64_t;

enum class Message : std::uint32_t {
    Call,
    Answer,
    Reply, ///< error, value

    // The worker's requests, with their words and those of their answers.
    Check,     ///< address, bytes -> a Reach, the first byte that may not be used
    Read,      ///< address, bytes -> data
    ReadText,  ///< address, most bytes -> bytes, data
    Write,     ///< address, bytes, data
    Gather,    ///< a list of pointers, its length, and a Piece for each in data -> data, from gatheredAt on
    Locate,    ///< address -> a Storage, start, bytes, whether freed; the name in data, the allocation in frames
    Symbolize, ///< return address -> bytes, "file:line\n" for each inlined call in data, innermost first
    Protect,   ///< address, bytes, a Protection
    Poison,    ///< address, bytes
    Invoke,    ///< function, three arguments
    Watch,     ///< how many, and a Watched for each in data
    ListUnset, ///< address, words -> unsetBits
    SetUnset,  ///< address, bytes, whether its unset words are to become 0; else they have been filled already
    KeepUnset, ///< address, bytes that were copied from unset memory
    MakeCopy,  ///< bytes -> address, or 0; see functions.h
    WatchCopy, ///< address, whether its unset words are to be watched too
    AskCopy,   ///< address -> whether it was written since
};

enum class Reach : std::uint8_t { Usable, Unmapped, Poisoned };
enum class Storage : std::uint8_t { Unknown, Stack, Heap, Global };
enum class Protection : std::uint8_t { None, Read, ReadWrite };

/// What pending work does to bytes of the host's.
enum class Pending : std::uint8_t { None, Read, Write };

/// Bytes that get a stronger Pending, or None.
struct Watched {
    static constexpr Word lineBytes = 64;

    Word address;
    Word bytes;
    Word mask; ///< Which of each line's bytes.
    Pending pending;
};

/// How many of them a callback can tell of.
constexpr std::uint32_t mostUses = 1 << 20;

/// What the host's memory holds until it is set; see watch.h. As a float, and twice as a double, it is NaN.
constexpr std::uint32_t unsetWord = 0x7FF5'C3A9;

/// What ends a program.
enum class Fault : std::uint8_t {
    BadAddress,
    BadAccess, ///< AddressSanitizer objects, and the text is its name for the mistake.
    StackOverflow,
    Division,
    BadInstruction,
    Assertion,
    Exception,
    Abort,
    Interrupted, ///< The worker has asked where it is, and may let it go on.
};

/// Of a function that a set-up calls.
constexpr std::size_t mostArgumentBytes = 1 << 16;

constexpr int mostWords = 24;
constexpr int mostFrames = 32;
constexpr int registerCount = 16;

struct Letter {
    Message message;
    std::uint32_t frameCount;
    Word thread;
    std::uint8_t hasClocks; ///< The call has filled in those of the mailbox, and takes the caller's back.
    char function[64];      ///< As the program calls it: "cudaMemcpy2D".
    char operation[32];     ///< What the worker is to do: "copy".
    Word words[mostWords];
    Word frames[mostFrames]; ///< Return addresses, innermost first.
};

constexpr std::uint32_t programsTurn = 0;
constexpr std::uint32_t workersTurn = 1;
constexpr std::size_t dataBytes = 2 << 20;
constexpr std::size_t gatheredAt = dataBytes / 2;

/// The operations of the device that have been waited for; see threads.h.
struct SharedClock {
    static constexpr Word mostChains = 1 << 16;

    Word chains;
    std::int64_t last[mostChains];
};

struct Mailbox {
    std::uint32_t turn;        ///< A futex.
    std::uint32_t isAsleep[2]; ///< By turn. A side that only spins needs no waking.
    std::uint32_t spins;       ///< How often to look before sleeping.
    std::uint32_t hasChecks;
    Word mostMemoryBytes;
    Word arenaTop; ///< The end of the last block of managed or pinned memory.
    std::uint32_t hasOtherThreads;
    std::uint32_t sharesLockWithCallback; ///< A thread has taken a lock that a callback had held.
    alignas(64) Letter letter;
    SharedClock ofCaller;       ///< With Invoke, that of the callback.
    SharedClock ofOtherThreads; ///< What all of them have waited for.
    unsigned char unsetBits[dataBytes / sizeof unsetWord / 8];
    alignas(64) unsigned char data[dataBytes];
};

constexpr int mailboxDescriptor = 3;
constexpr int arenaDescriptor = 4;

/// Managed and pinned memory lie here in the program. Numbers seldom look like these addresses by chance.
constexpr Word arenaStart = 0x3A3C'B7D0'0000;
constexpr Word arenaBytes = Word{1} << 39;

/// The reply to an access to watched bytes: the range around them in which the same access would not race.
struct RaceFree {
    Word address;
    Word bytes;
};

/// One argument of a kernel.
struct Piece {
    std::uint32_t offset;
    std::uint32_t bytes;
};

enum class Space : std::uint8_t { Device, Managed, Pinned };

/// One end of a copy.
struct Rows {
    Word address;
    Word pitch;
    Word layerPitch;
};

/// The memory of a texture or a surface.
struct Texels {
    static constexpr Word allBytes = ~Word{0};

    Word memory;
    Word bytesInRow;
    Word rows;  ///< 0 in one dimension.
    Word depth; ///< 0 without slices or layers.
    Word pitch;
    int channelBits[4];
    int channelKind; ///< Signed, unsigned or float.
    int isArray;
    int isLayered;
    int isCubemap;
};

/// How a texture is read. A texture reference begins with these members, so they have its names.
struct Sampling {
    Word handle;
    int normalized;
    int filterMode;
    int addressMode[3];
    int readMode;
    float borderColor[4];
};

/// What cudaFuncGetAttributes asks for.
struct KernelFacts {
    Word sharedBytes;
    Word localBytes;
    Word constantBytes;
    Word mostThreads;
    Word registers;
    Word architecture;
    Word mostDynamicSharedBytes;
};

constexpr int attributeCount = 160;

} // namespace kpad
