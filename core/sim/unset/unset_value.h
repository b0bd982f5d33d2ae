#pragma once

#include "sim/memory.h"
#include "sim/op.h"

// Reading what nothing has set does no harm until the value matters. So a kernel that reads such a value is run again
// as code that follows it through registers and memory, as MemorySanitizer does on the host.
namespace kp::sim {

/// Where an unset value came from: a load, or a variable that lives in a register.
struct UnsetOrigin {
    const Op* op = nullptr;
    const Array* array = nullptr; ///< Null for a variable.
    std::int64_t offset = 0;
    int line = 0; ///< A variable has none until something computes with it.
    std::int16_t thread = 0;
    bool isPartOfStruct = false; ///< Other bytes of the same element were set.
};

/// What is unset about the value in one lane of a register, or in one word of memory.
struct UnsetValue {
    std::uint64_t bits = 0; ///< Where there are none, the rest means nothing.
    UnsetOrigin origin;
    bool isCopy = true; ///< It has only been moved about, and nothing has computed with it.
};

constexpr std::uint64_t bitsOfBytes(int bytes) { return ~std::uint64_t{0} >> (64 - 8 * bytes); }

/// Which lanes of a warp's registers hold unset bits. It knows registers by their slots.
class UnsetRegisters {
public:
    /// Everything is set afterwards.
    void reset(std::size_t registerBytes) {
        m_lanes.assign(registerBytes / sizeof(Mask), 0);
        m_values.resize(m_lanes.size());
    }

    Mask lanesOf(Slot slot) const { return m_lanes[slot.offset / sizeof(Mask)]; }

    const UnsetValue& at(Slot slot, int lane) const {
        static constexpr UnsetValue set;
        return lanesOf(slot) & laneBit(lane) ? (*m_values[slot.offset / sizeof(Mask)])[lane] : set;
    }

    void clear(Slot slot, Mask lanes) { m_lanes[slot.offset / sizeof(Mask)] &= ~lanes; }

    void put(Slot slot, int lane, const UnsetValue& value) {
        if (value.bits == 0)
            return clear(slot, laneBit(lane));
        std::unique_ptr<ByLane>& values = m_values[slot.offset / sizeof(Mask)];
        if (!values)
            values = std::make_unique<ByLane>();
        (*values)[lane] = value;
        m_lanes[slot.offset / sizeof(Mask)] |= laneBit(lane);
    }

private:
    using ByLane = std::array<UnsetValue, warpSize>;

    // Both by a slot's offset, in units of the smallest register. A value means something only in a lane of the mask.
    std::vector<Mask> m_lanes;
    std::vector<std::unique_ptr<ByLane>> m_values;
};

} // namespace kp::sim
