#pragma once

#include "explain/incident.h"
#include "model/small_float.h"

#include <bit>
#include <cstdint>
#include <vector>

// A kernel as the simulator runs it: a flat array of operations, each for a whole warp.
namespace kp::sim {

using Mask = std::uint32_t; ///< A bit for each lane.
constexpr Mask allLanes = ~Mask{0};

constexpr Mask laneBit(int lane) { return Mask{1} << lane; }

/// for (const int lane : Lanes(mask))
class Lanes {
public:
    explicit Lanes(Mask mask) : m_left(mask) {}
    Lanes begin() const { return *this; }
    static Lanes end() { return Lanes(0); }
    int operator*() const { return std::countr_zero(m_left); }
    void operator++() { m_left &= m_left - 1; }
    bool operator==(const Lanes&) const = default;

private:
    Mask m_left;
};

/// A register is one Mask, or 32 adjacent numbers of 32 or 64 bits. Narrower types lie in the low bits of a word.
enum class Width : std::uint8_t { Predicate, Word, Wide };

constexpr std::uint32_t bytesOf(Width width) {
    return width == Width::Predicate ? 4 : width == Width::Word ? 128 : 256;
}

/// Where a register lies in a warp's file.
struct Slot {
    std::uint32_t offset = 0;
    Width width = Width::Word;
};

/// The modifiers that change how a result is rounded or clamped.
struct Mode {
    Rounding rounding = Rounding::Nearest;
    bool toInteger = false; ///< .rni, .rzi, .rmi, .rpi
    bool flushes = false;   ///< .ftz
    bool saturates = false;
    bool keepsFinite = false; ///< .satfinite
    bool rectifies = false;   ///< .relu
    bool keepsNan = false;    ///< .NaN
    int variant = 0;          ///< Which of a row's own alternatives, such as a comparison.
};

/// Whom an atomic or a fence binds. A block is the only one of its cluster, and the host never runs beside a launch.
enum class Scope : std::uint8_t { Block, Device };

/// What the user's code does with the value of a load or an atomic, as far as races are concerned.
enum class ValueUse : std::uint8_t {
    Data,
    Deciding, ///< It decides branches, and never reaches memory.
    Polling,  ///< A loop reads the same word until it is content.
    Guessing, ///< A plain read of what an atomicCAS() then checks.
};

/// What an operation needs beyond the fields of Op.
struct Traits {
    Mode mode;
    int line = 0; ///< In the user's file; 0 in a library function that is really called.

    // Of an access to memory.
    AccessKind access = AccessKind::Read;
    std::uint8_t componentBytes = 0;
    std::uint8_t components = 1;
    bool isSigned = false;
    bool isVolatile = false;
    bool isRelaxed = false; ///< A load or store that is atomic: .relaxed, .acquire or .release.
    bool releases = false;
    bool acquires = false;
    Scope scope = Scope::Device;
    bool skipsCache = false;   ///< A load that never takes what a multiprocessor has kept: .cg or .cv.
    bool isIncoherent = false; ///< A load through a cache that writes do not reach: .nc, a texture or a surface.
    /// A vector that another core must never see in part. PTX does not promise that, but every GPU does it up to 16
    /// bytes, and CUB's scans rely on it to publish a sum together with its status.
    bool isOnePiece = false;
    bool isAsync = false;  ///< Part of a copy, which is over only once it has been waited for.
    bool compares = false; ///< An atomic that compares and swaps.
    bool counts = false;   ///< An atomic that adds, increments or decrements.
    bool mayLock = false;  ///< An exchange, or a comparison with a constant, whose answer is used.
    ValueUse use = ValueUse::Data;
    std::int16_t argument = -1;   ///< Where among the kernel's arguments the address came from, if that is known.
    bool overwrites = false;      ///< An atomic whose new value does not depend on the old.
    bool isAnswerUsed = false;    ///< Of an atomic.
    bool isAlikeInBlocks = false; ///< In every block the same threads make it, at the same addresses.
    bool peeks = false;           ///< A load of what the thread is about to update atomically.

    std::uint32_t paddingBytes = 0; ///< As in ptx::Statement.

    /// A texture's fetch has no size here, and no padding.
    bool readsOnlyPadding() const { return paddingBytes != 0 && std::countr_one(paddingBytes) >= accessBytes(); }
    int accessBytes() const { return componentBytes * components; }
};

struct Operation;

struct Detail : Traits {
    const Operation* operation = nullptr;
    std::vector<Slot> results;
    std::vector<Slot> operands;
    std::vector<int> targets;             ///< Of a jump table or a call: places in the code.
    std::string text;                     ///< What an unsupported operation was.
    std::vector<std::int64_t> stackBytes; ///< Of a call through a pointer: what each of the `targets` takes.
    bool isEnd = false; ///< It leaves the kernel, so lanes that branch to it need not wait for their turn.
};

struct Op;
struct Warp;
using Registers = std::byte*;

/// Returns the operation to run next, or null when the warp has nothing to run. It may run further ones first.
using Handler = const Op* (*)(const Op*, Registers, Warp&);

struct Op {
    Handler run = nullptr;
    std::uint32_t result = 0; ///< The offsets of the first result and operands, as in `detail`.
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    /// Inactive lanes that may be overwritten: all of them where the result lives only within a basic block.
    Mask spare = 0;
    std::int32_t immediate = 0; ///< An address's offset, or how many bytes away a jump's target lies.
    const Detail* detail = nullptr;
    std::int32_t form = 0; ///< Detail::mode.variant, close at hand.

    const Op* at(std::int32_t bytesAway) const {
        return reinterpret_cast<const Op*>(reinterpret_cast<const char*>(this) + bytesAway);
    }
};

template <class T> T* lanesAt(Registers registers, std::uint32_t offset) {
    return reinterpret_cast<T*>(registers + offset);
}

inline std::uint64_t readLane(Registers registers, Slot slot, int lane) {
    if (slot.width == Width::Predicate)
        return *lanesAt<Mask>(registers, slot.offset) >> lane & 1;
    return slot.width == Width::Word ? lanesAt<std::uint32_t>(registers, slot.offset)[lane]
                                     : lanesAt<std::uint64_t>(registers, slot.offset)[lane];
}

inline void writeLane(Registers registers, Slot slot, int lane, std::uint64_t bits) {
    if (slot.width == Width::Predicate) {
        Mask& mask = *lanesAt<Mask>(registers, slot.offset);
        mask = (mask & ~laneBit(lane)) | Mask{bits != 0} << lane;
    } else if (slot.width == Width::Word) {
        lanesAt<std::uint32_t>(registers, slot.offset)[lane] = static_cast<std::uint32_t>(bits);
    } else {
        lanesAt<std::uint64_t>(registers, slot.offset)[lane] = bits;
    }
}

} // namespace kp::sim
