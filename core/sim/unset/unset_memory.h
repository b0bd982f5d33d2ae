#pragma once

#include "sim/unset/launch_writes.h"
#include "sim/unset/unset_value.h"
#include "sim/warp.h"

#include <unordered_map>

namespace kp::sim {

struct Code;
struct Grid;

/// Where one lane's access lands.
struct LaneLocation {
    Warp& warp;
    int lane;
    const Array& array;
    std::int64_t offset;
    std::size_t localPosition = 0; ///< In the thread's local memory, if that is where it lies.

    LaneLocation operator+(std::int64_t bytes) const {
        return {warp, lane, array, offset + bytes, localPosition + bytes};
    }
};

/// What is unset in the memory that a block can reach. A byte is unset if nothing has written it. In shared and local
/// memory it can also hold an unset value that was stored there.
class UnsetMemory {
public:
    void startLaunch(const Grid& grid);
    void startBlock(std::size_t warps);

    /// Quick tests for the usual access, in which all is set. They may say no without cause.
    bool isAllSet(const WarpAccess& access);
    bool isAllSet(const LaneLocation& local, int bytes, Mask lanes) const;

    /// Of at most 8 bytes: the bits that nothing has written…
    std::uint64_t unwrittenBits(const LaneLocation& location, int bytes);
    /// …and the unset value that was stored there.
    UnsetValue storedAt(const LaneLocation& location, int bytes);
    /// Whether another byte of the same element is set. Where the type is not known, any byte nearby counts.
    bool isPartOfStruct(const LaneLocation& location);

    /// The bytes are written, and hold nothing unset.
    void storeSet(const WarpAccess& access);
    void storeSet(const LaneLocation& local, int bytes, Mask lanes);
    /// At most 8 bytes, after storeSet().
    void storeUnset(const LaneLocation& location, int bytes, const UnsetValue& value);
    /// The variables of a function that is entered.
    void forgetStored(const Warp& warp, std::size_t localPosition, std::size_t bytes, Mask lanes);

private:
    using State = LaunchWrites::State;
    using Words = std::vector<UnsetValue>; ///< It grows only as far as unset values are stored.

    /// Null where everything is set, and stays so.
    State* statesOf(const Array& array);
    bool isWritten(const LaneLocation& location);
    Words& wordsOf(const LaneLocation& location) {
        return location.array.isLocal() ? m_localWords[location.warp.index] : m_sharedWords;
    }

    const Grid* m_grid = nullptr;
    std::vector<State> m_sharedStates; ///< By byte of the block's shared memory: whether it has been written.
    std::unordered_map<const Array*, State*> m_globalStates; ///< Those of LaunchWrites, without its lock.
    Words m_sharedWords;             ///< By word of four bytes: the unset value that was stored there.
    std::vector<Words> m_localWords; ///< By warp, and laid out like Warp::localMemory.
};

} // namespace kp::sim
