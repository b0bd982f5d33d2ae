#pragma once

#include "model/finding.h"

namespace kp {

enum class AccessKind { Read, Write, Atomic };

/// Where one thread did something.
struct ThreadAt {
    Dim3 block{};
    Dim3 thread{};
    int line = 0;
    AccessKind access = AccessKind::Read;
};

/// The array that an address came from.
struct ArrayFacts {
    enum class Space { None, Buffer, RowTable, Global, Shared, DynamicShared, Local, Constant, Parameter, Heap };

    Space space = Space::None;
    int tag = -1;     ///< Of a buffer or its row table: what it was allocated with. Names change with swaps.
    std::string name; ///< Of the others, as in the source.
    std::int64_t bytes = 0;
    std::int64_t elementBytes = 0;   ///< 0 where unknown.
    std::optional<std::int64_t> row; ///< Where the array is one row of a buffer.
    std::vector<std::int64_t> shape; ///< Of a variable of the source, as it was declared. Empty where unknown.
};

/// What a device saw, without words. explain() makes a finding of it, so that both devices say the same.
struct Incident {
    enum class Cause {
        OutsideArray,
        OutsideInnerArray, ///< A row, or an array in a struct: the memory is that of its neighbour.
        InPadding,
        StackOverflow,
        NullPointer,
        WildPointer,
        FreedPointer,
        BadFree,
        BadFunctionPointer,
        WriteToReadOnly,
        BadTexture,
        OutsideSurface,
        Misaligned,
        DifferentBarriers,
        WarpDeadlock,
        PartialWarp,
        NotInOwnMask,
        GridSyncInOrdinaryLaunch,
        AssertFailed,
        Trap,
        Timeout,
        DriverError,
        Unsupported,
        // These do not end a run.
        UninitializedRead,
        UnsetVariable,
        UnsetFieldCopied,
        BeyondFirstRow, ///< `tile[0][i]`, which may be meant to run through all rows.
        Race,
        MildRace, ///< By CUDA's rules a race, but one that leaves the right result on today's GPUs.
        DivisionByZero,
        ShuffleFromExited,
        LeftBeforeBarrier,
        OutsideTexture,
        UnknownConversion,
        Unwritten,
        Watchdog,
    };

    /// How far apart the two threads of a race are.
    enum class Reach { Warp, Block, Grid };

    /// What kind of race it is, which decides what mends it.
    enum class Hazard {
        Unordered,
        EqualWrites,
        NextTurn,     ///< The next turn of the loop in `loopLine` writes what this one reads.
        NarrowAtomic, ///< An atomic that binds only its block meets another block.
        WriterFence,  ///< `other` has set a flag or opened a lock, with no fence before that, or too weak a one.
        ReaderFence,  ///< `who` has seen a flag or taken a lock, with no fence after that, or too weak a one.
        DecidingRead, ///< A read that only decides a branch meets an atomic or a volatile store.
        CopyInFlight, ///< `other` is an asynchronous copy that nothing has waited for.
        StaleCache,   ///< A read through a cache that writes do not reach. `detail` says which: "a texture".
        Aliased,      ///< Two parameters lead to the cell, and one is __restrict__. `detail` names them: "a and b".
        InLibrary,    ///< A kernel of Thrust or CUB makes both accesses, where the user's indices or ranges lead it.
    };

    /// What an unset value has come to matter for. The place where it did is `other`.
    enum class Outcome { Unknown, Stored, Branch, Address, Printed, Passed };

    Cause cause = Cause::DriverError;
    std::optional<std::size_t> step; ///< In its batch, where the device can tell.
    std::optional<ThreadAt> who;     ///< The first, in the order of blocks and threads.
    std::optional<ThreadAt> other;
    std::int64_t count = 1;      ///< Of threads.
    bool isCountPartial = false; ///< Only the beginning of the launch was counted.

    ArrayFacts array;
    std::int64_t offset = 0;         ///< Bytes from the array's start; the address itself where there is no array.
    std::int64_t furthestOffset = 0; ///< Among all the repeats.
    int accessBytes = 0;
    std::string detail;     ///< An assert's condition, an instruction, the name of a driver's error.
    std::int64_t limit = 0; ///< The elements of an inner array, or the bytes of a stack.
    Outcome outcome = Outcome::Unknown;
    int errorNumber = 0;
    double seconds = 0;        ///< Estimated, for the watchdog.
    Reach reach = Reach::Warp; ///< The furthest among all the repeats, which decides what can mend it.
    Hazard hazard = Hazard::Unordered;
    int loopLine = 0;
    GridMap affected;

    bool isRace() const { return cause == Cause::Race || cause == Cause::MildRace; }
    bool endsRun() const { return cause < Cause::UninitializedRead; }
};

} // namespace kp
