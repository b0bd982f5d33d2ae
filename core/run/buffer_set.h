#pragma once

#include "inspect/picture.h"
#include "plan/plan.h"

namespace kp {

/// The buffers and textures of a plan on a device. A buffer is a name; swaps change which memory it stands for.
class BufferSet {
public:
    /// Allocates. Throws FindingError.
    BufferSet(const Plan& plan, Device& device);

    /// Gives each name the memory that it has after so many iterations.
    void arrangeAfter(std::int64_t iterations);
    /// After how many iterations each name has its first memory again.
    std::int64_t period() const { return m_period; }

    Address address(int buffer) const { return m_addresses[m_memoryOf[buffer]]; }
    /// The buffer that has the memory with this Allocation::tag.
    int bufferWithTag(int tag) const;
    int tagOf(int buffer) const { return m_memoryOf[buffer]; }
    std::uint64_t texture(int texture);
    /// The bits of a pointer, a row table or a texture. `offset` is the value of the assignment's formula.
    std::uint64_t handleFor(const Assignment& assignment, std::int64_t offset);

    /// Whole elements from the flat index `first` on, without padding.
    void read(int buffer, std::int64_t first, std::span<std::byte> bytes) const;
    void write(int buffer, std::int64_t first, std::span<const std::byte> bytes);
    void setOriginal(int buffer, const OriginalContents& original) { m_device.setOriginal(address(buffer), original); }
    bool fillOnDemand(int buffer, const OriginalContents& original) {
        return m_device.fillOnDemand(address(buffer), original);
    }
    void fill(int buffer, std::byte value);
    BufferReader reader(int buffer) const;

    /// Whether the device keeps track of what is still unset in the buffer.
    bool tellsWhatIsWritten(int buffer) const;
    /// For so many elements, 1 for each part of them that was written, and else 0. `partBytes` divides an element.
    /// Empty unless tellsWhatIsWritten().
    std::vector<std::uint8_t> writtenParts(int buffer, std::int64_t first, std::int64_t count,
                                           std::size_t partBytes) const;

    /// Memory with a buffer's layout, which no kernel sees.
    Address allocateLike(int buffer) { return allocate(buffer, -1); }

private:
    Address allocate(int buffer, int tag);
    void swapOnce();

    const Plan& m_plan;
    Device& m_device;
    std::vector<Address> m_addresses; ///< By memory.
    std::vector<int> m_memoryOf;      ///< By buffer.
    std::int64_t m_period = 1;
    std::int64_t m_arrangement = 0;
    std::map<int, Address> m_rowTables;                      ///< By memory.
    std::map<std::pair<int, int>, std::uint64_t> m_textures; ///< By texture and memory.
};

/// Copies the buffers that the set-up's `symbols` name into the device's variables.
void copySymbols(const Plan& plan, const BufferSet& buffers, Device& device);

} // namespace kp
