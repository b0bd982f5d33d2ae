#pragma once

#include "sim/events.h"

#include <array>

namespace kp::sim {

class UnsetTracker;

/// Lanes that stand at the same operation.
struct Group {
    const Op* at = nullptr;
    Mask lanes = 0;
    int depth = 0; ///< Of real calls.
};

/// Where compiled code keeps a warp's registers between its turns. See jit/sites.h.
struct Parking {
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };

    int site = -1;                 ///< At which they are here, and not in the warp's file.
    std::optional<bool> suitsCode; ///< Whether the warp may run as compiled code in this launch, once that is known.
    std::vector<CacheLine> lines;

    std::byte* bytes() { return reinterpret_cast<std::byte*>(lines.data()); }
    void makeRoom(std::size_t count) { lines.resize(std::max(lines.size(), count / sizeof(CacheLine) + 1)); }
};

/// A warp's lanes run in groups, one group at a time: the one in the deepest call, and there the one furthest back
/// in the code. The decoder puts each join after all that leads to it, so lanes reconverge by catching up.
///
/// Any group can be suspended between basic blocks, for as long as one likes. That is how lanes wait at barriers
/// and *_sync calls, and how a lane that spins on a lock lets its holder run.
struct Warp {
    enum class Wait { Barrier, Collective, Turn };
    struct Suspended : Group {
        Wait reason = Wait::Turn;
    };
    struct Frame {
        std::array<const Op*, warpSize> returnTo{};
        std::array<std::int32_t, warpSize> stackBytes{}; ///< What a GPU has used up to here, this call included.
        std::vector<std::byte> savedRegisters;
    };

    Mask mask = 0;     ///< The running group.
    Mask writable = 0; ///< Those, and the lanes that have left: nobody minds what happens to their registers.
    int fuel = 0;      ///< Backward jumps left before the block gets a word in.
    /// Where the next ready group stands, if in this call. A jump that gets there or beyond must call goTo().
    const Op* reconvergence = nullptr;
    const Region* regions = nullptr;
    std::uintptr_t sharedMemory = 0;
    std::size_t sharedBytes = 0;
    Observer* observer = nullptr;
    Hearing hearing = Hearing::All; ///< It changes only between blocks.
    LogRoom* log = nullptr;
    std::uint64_t serial = 0;      ///< That of its Grid.
    UnsetTracker* unset = nullptr; ///< In code that follows unset values…
    bool holdsUnset = false;       ///< …once a register has had one in this block.
    Registers registers = nullptr;
    Block* block = nullptr;
    int index = 0;
    int depth = 0;
    Mask existing = 0;
    Mask live = 0;    ///< Existing lanes that have not left the kernel.
    Mask spinner = 0; ///< The group that last went round a polling loop.
    std::array<std::uint32_t, 3> blockPlace{};
    Parking parked;
    int readyCount = 0;
    int suspendedCount = 0;
    std::array<Group, warpSize> ready; ///< The next to run comes last.
    std::array<Suspended, warpSize> suspended;

    alignas(64) std::array<std::uint32_t, warpSize> offsets{};         ///< Of the access under way.
    alignas(64) std::array<std::byte, bytesOf(Width::Wide)> staging{}; ///< What it loaded, before the lanes are picked.

    /// Word w of lane l lies at 32 * w + l, so that a variable is as contiguous as a register.
    std::vector<std::uint32_t> localMemory;
    std::vector<Mask> localWritten; ///< With checks, by byte of a thread's memory: the lanes that have written it.
    std::vector<Frame> frames;      ///< By depth, less one.

    void start(const Op* entry, const Dim3& place) {
        for (int axis = 0; axis < 3; ++axis)
            blockPlace[axis] = static_cast<std::uint32_t>(place[axis]);
        live = existing;
        spinner = 0;
        parked.site = -1;
        suspendedCount = 0;
        readyCount = 1;
        ready[0] = {entry, existing, 0};
    }

    void run(Mask lanes) {
        mask = lanes;
        writable = lanes | ~live;
    }

    /// Where an array that is not local lies, for this warp's block.
    std::byte* hostOf(const Region& region) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<std::byte*>(region.host + (sharedMemory & region.sharedMask));
    }

    /// Whether the observer has its verdict on this access already.
    bool goesUnheard(const Traits& access, const Region& region) const {
        return hearing != Hearing::All &&
               (hearing == Hearing::None || (access.isAlikeInBlocks && region.sharedMask != 0));
    }

    /// Tells the observer of an access whose halves start at these offsets. Compiled code does the same.
    [[gnu::always_inline]] void announce(const Op* op, const Region& region, std::array<std::uint32_t, 2> starts,
                                         Mask lanes, Shape shape) {
        const Detail& detail = *op->detail;
        if (goesUnheard(detail, region))
            return;
        const bool isWrite = detail.access == AccessKind::Write;
        // Global memory has to be saved before it is written, which is the observer's business.
        const auto isSaved = [&](std::uint32_t start) {
            return region.isSaved(serial, start) && region.isSaved(serial, start + halfWarp * detail.accessBytes() - 1);
        };
        const bool goesToLog = Region::holds(region.loggedIn[isWrite], Region::logKey(serial, detail.accessBytes())) &&
                               isLoggable(detail) && log->next < log->end &&
                               (!isWrite || region.sharedMask != 0 || (isSaved(starts[0]) && isSaved(starts[1])));
        if (goesToLog)
            new (log->next++)
                RegularAccess{op, &region, starts, lanes, static_cast<std::uint8_t>(index), shape, isWrite};
        else
            observer->regularAccess(*this,
                                    {op, &region, starts, lanes, static_cast<std::uint8_t>(index), shape, isWrite});
    }

    /// Makes a group ready, merged with one that stands at the same place.
    void add(const Group& group) {
        int place = readyCount;
        while (place > 0 && (ready[place - 1].depth > group.depth ||
                             (ready[place - 1].depth == group.depth && ready[place - 1].at < group.at)))
            --place;
        if (place > 0 && ready[place - 1].at == group.at && ready[place - 1].depth == group.depth) {
            ready[place - 1].lanes |= group.lanes;
            return;
        }
        for (int later = readyCount++; later > place; --later)
            ready[later] = ready[later - 1];
        ready[place] = group;
    }

    /// Gives up the running group, which must have been put somewhere, for the next ready one. Null if none.
    const Op* runNext() {
        if (readyCount == 0)
            return nullptr;
        const Group& group = ready[--readyCount];
        run(group.lanes);
        depth = group.depth;
        reconvergence = readyCount > 0 && ready[readyCount - 1].depth == depth ? ready[readyCount - 1].at : nowhere();
        return group.at;
    }

    /// Sends what is left of the running group to `target`.
    const Op* goTo(const Op* target) {
        if (mask & live)
            add({target, mask & live, depth});
        return runNext();
    }

    /// Goes on after an operation in which lanes may have faulted. The group stays in front, since a basic block
    /// must be run in one piece.
    const Op* proceed(const Op* op) {
        run(mask & live);
        return mask ? op + 1 : runNext();
    }

    void suspend(const Op* at, Mask lanes, Wait reason) { suspended[suspendedCount++] = {{at, lanes, depth}, reason}; }
    /// Makes the groups that wait for this reason ready where they stand.
    void resume(Wait reason);

    void retire(Mask lanes) {
        live &= ~lanes;
        if (suspendedCount > 0)
            resume(Wait::Collective); // They may have been waiting for these.
    }

    /// Whether mistakes that do no harm to the simulator are looked for.
    bool isChecked() const;
    /// The user's line of an operation or, inside a library function, of the call that led there.
    int lineOf(const Op* op, int lane) const;
    ThreadAt threadAt(const Op* op, int lane) const;
    /// Logs the incident for these lanes.
    void report(const Op* op, Mask lanes, Incident incident) const;
    /// These lanes read an unset value. It is reported only where the launch cannot be run again to follow it.
    void meetUnset(const Op* op, Mask lanes, Incident incident) const;
    /// The same as report() for one that ends the run. The lanes leave the kernel.
    void fault(const Op* op, Mask lanes, Incident incident);

private:
    static const Op* nowhere() { return reinterpret_cast<const Op*>(UINTPTR_MAX); } // NOLINT(performance-no-int-to-ptr)
};

} // namespace kp::sim
