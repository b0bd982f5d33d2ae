#pragma once

#include "sim/memory.h"
#include "sim/op.h"

namespace kp::sim {

/// A register that the simulator fills, and no operation writes.
struct Preset {
    enum class Source { Constant, Thread, BlockSize, GridSize, Lane, WarpIndex, DynamicSharedBytes };

    Slot slot;
    Source source = Source::Constant;
    std::uint64_t value = 0; ///< The constant, or the axis.
};

/// A pointer parameter of a device function that has a __restrict__ one, at one place where that function is called.
struct CallPointer {
    std::string name;
    bool isRestricted = false;
    int call = 0;      ///< The place in Code::callPointers of the first pointer of the same call.
    int cellShift = 0; ///< The smallest access through the call's pointers has 1 << cellShift bytes.
};

/// In which ways a kernel's accesses are sure to repeat. See checks/access_patterns.h.
struct AccessPatterns {
    /// Bytes of a __device__ or __constant__ variable that the code loads from a fixed address.
    struct Setting {
        const Array* variable = nullptr;
        std::span<const std::byte> bytes;
    };

    /// Set if no access depends on the contents of memory, other than `decidingSettings`: the arguments on which they
    /// do depend, beside the launch's shape.
    std::optional<std::uint64_t> decidingArguments;
    std::vector<Setting> decidingSettings; ///< Such as a size, or the handle of a texture reference.
    /// Its barriers, and as far as the code shows its accesses to shared memory, are Traits::isAlikeInBlocks.
    bool isSharedAlikeInBlocks = false;

    /// A bit for each word, and the last for all the rest.
    static std::uint64_t bitOfArgumentByte(std::int64_t byte) {
        return std::uint64_t{1} << std::min<std::int64_t>(byte / 4, 63);
    }
};

struct DecodedKernel;

/// A decoded kernel, with every function that it can call.
struct Code {
    /// It starts with the prologue, which works out whatever is the same in every block.
    std::vector<Op> ops;
    std::vector<Detail> details;
    std::size_t entry = 0;
    std::shared_ptr<const DecodedKernel> decoded; ///< Null for code that is only ever interpreted.

    std::vector<Preset> presets;
    std::size_t registerBytes = 0;

    std::vector<Array> sharedArrays;      ///< By their region's number less one.
    const Array* arguments = nullptr;     ///< Where they must be copied to, if the kernel takes their address.
    const Array* gridWorkspace = nullptr; ///< Where grid.sync() counts the blocks, if the kernel asks for that.
    std::size_t kernelFrameBytes = 0;     ///< The local memory of a thread, before any real call…
    std::size_t callFrameBytes = 0;       ///< …and for each of those.
    std::size_t savedRegisterBytes = 0;   ///< The most that a real call puts aside.
    bool polls = false;                   ///< It has a loop that may wait for another thread.
    bool needsWholeWarps = false; ///< What it computes depends on which lanes run together, as with __activemask().
    bool followsUnset = false;    ///< See sim/unset.
    bool isOptimised = false;     ///< With checks: it is decoded from the optimised PTX all the same.
    bool hasSourceChecks = false; ///< It checks what only debug code shows: rows, unset variables or __restrict__.

    std::vector<CallPointer> callPointers; ///< See checks/restricted_calls.h.
    AccessPatterns patterns;

    /// In a thread's local memory, at this depth of real calls.
    std::size_t startOfFrame(int depth) const {
        return depth > 0 ? kernelFrameBytes + (depth - 1) * callFrameBytes : 0;
    }
};

} // namespace kp::sim
