#pragma once

#include "device/device.h"

#include <map>

namespace kp::gpu {

/// A place in the code at which a thread can fail.
struct Site {
    enum class Kind { Access, Assert, Trap, GridSync, Loop };

    Kind kind = Kind::Access;
    int line = 0;
    AccessKind access = AccessKind::Read;
    int bytes = 0;
};

/// What a check needs to know of an array. A kernel is given one for each of its pointers.
struct Bounds {
    static constexpr std::uint64_t unknown = ~std::uint64_t{0};
    /// In the table, a freed array keeps its size with this bit, so that a pointer into it is still known.
    static constexpr std::uint64_t freedBit = std::uint64_t{1} << 63;
    /// What resources/gpu/checks.ptx gives as the array of a block that a kernel has freed.
    static constexpr std::size_t freedOnHeap = 0xFF'FFFE;

    Address start = 0;
    std::uint64_t bytes = 0;
    std::uint64_t array = unknown;
};

/// Optimised PTX with a check before each access, in place of each assert and trap, and in each loop.
///
/// Each pointer register gets three more, which hold the Bounds of the array that it came from and are copied along
/// with it. The assembler folds the copies away, so a check is a subtraction and two comparisons.
struct Instrumented {
    std::string ptx;
    std::vector<Site> sites;
    /// The module's own variables. They have the first numbers of Bounds::array.
    std::vector<ArrayFacts> arrays;
    std::vector<std::string> arraySymbols;
    /// By a kernel's symbol: the offsets of the pointers among its arguments. After the arguments, aligned to 8
    /// bytes, it takes a word with the launch's number, one that says whether it is cooperative, and then the Bounds of
    /// each of these.
    std::map<std::string, std::vector<std::size_t>> pointerArguments;
    /// A device function does not know the number of its launch, so it cannot keep later ones from running.
    bool hasSitesInFunctions = false;
    bool samplesTouches = false;   ///< See touch_sample.h.
    bool marksFreedBlocks = false; ///< It calls resources/gpu/heap.ptx in the place of malloc and free.
};

/// Of kp_extra, the parameter that is added to each kernel: the two words before the Bounds.
constexpr std::size_t extraHeaderBytes = 8;
/// Of kp_state, the variable in which the checks keep what they find: a header, and then a record for each site.
constexpr std::size_t stateHeaderBytes = 32;
constexpr std::size_t siteRecordBytes = 168;

/// Throws InputError where the PTX cannot be read.
Instrumented instrument(const Program& program, const DeviceInfo& device);

} // namespace kp::gpu
