#pragma once

#include "sim/warp.h"

// The careful way to memory, a lane at a time. Vector code comes here for whatever is unusual or wrong.
namespace kp::sim {

/// Where one lane's access lands.
class Place {
public:
    Place() = default;
    Place(std::byte* host, bool isInterleaved, unsigned byteInWord)
        : m_host(host), m_isInterleaved(isInterleaved), m_byteInWord(byteInWord) {}

    void read(void* to, std::size_t bytes) const;
    void write(const void* from, std::size_t bytes) const;
    /// For any number of bytes, aligned or not.
    void readRange(std::span<std::byte> to) const;
    /// Null for local memory, which no other thread can see.
    std::byte* contiguous() const { return m_isInterleaved ? nullptr : m_host; }

private:
    std::byte* byteAt(std::size_t offset) const;

    std::byte* m_host = nullptr;
    bool m_isInterleaved = false;
    unsigned m_byteInWord = 0;
};

using LaneAddresses = std::array<Address, warpSize>;
using LanePlaces = std::array<Place, warpSize>;

/// The addresses of a load, a store or an atomic: its first operand, and for an indexed one its second.
LaneAddresses addressesOf(const Op* op, const Warp& warp);

/// Finds the places of the running lanes, and tells the observer. A lane whose access is refused faults, so
/// afterwards only the lanes of `warp.mask & warp.live` have a place.
void locate(const Op* op, Warp& warp, const LaneAddresses& addresses, LanePlaces& places);

/// For library functions: reads without telling the observer. False, after a fault of the lane, if it may not.
bool readForLane(const Op* op, Warp& warp, int lane, Address address, void* to, int bytes);

/// For the host's library and the stepper: why these bytes cannot be touched. `furthestOffset` is their end.
std::optional<Incident> refusalOfRange(const Warp& warp, Address address, std::size_t bytes);
/// Of a range that is not refused.
Place startOfRange(Warp& warp, Address address, int lane = 0);

/// With checks: notes a write of a local variable, or the read of one that nothing wrote. `depth` is that of its frame.
void followLocal(const Op* op, Warp& warp, const Array& array, std::int64_t offset, Mask lanes, int depth = 0);

const Op* loadCarefully(const Op* op, Registers registers, Warp& warp);
const Op* storeCarefully(const Op* op, Registers registers, Warp& warp);

/// How an indexed access scales its index: Traits::mode.variant holds the shift, and this bit for a signed one.
constexpr int indexIsSigned = 0x40;
constexpr int isIndexed = 0x80;
constexpr int indexShiftMask = 0x3F;

constexpr Address scaledIndex(std::uint32_t index, int form) {
    return static_cast<Address>(form & indexIsSigned ? std::int64_t{static_cast<std::int32_t>(index)} : index)
           << (form & indexShiftMask);
}

} // namespace kp::sim
