#pragma once

#include "host/runtime/streams.h"
#include "host/runtime/twins.h"

#include <deque>

namespace kp::host {

/// A program's device, managed and pinned memory, and its variables on the device.
class Allocations {
public:
    Allocations(Context& context, Streams& streams, UnsetMemory& unset);

    void addCalls(Calls& calls);

    /// The block that an address of the device or the host lies in or ends, freed or not. Else null.
    Block* find(Address address);
    /// The closest block, for an address that may lie a little outside it.
    const Block* nearest(Address address, std::int64_t furthestBytes) const;
    const Block& withTag(int tag) const { return m_blocks.at(tag); }
    const std::deque<Block>& blocks() const { return m_blocks; }
    Block& addVariable(const Variable& variable, Address onDevice, std::int64_t bytes);
    /// Takes a buffer of the set-up, or its new name after a swap. These come first, in the order of their tags.
    void borrow(int tag, const BufferLayout& layout, Address onDevice);
    /// Makes it a __managed__ one, with memory from twins().reserve().
    void shareVariable(Block& block, Address onHost);

    /// Where a kernel finds what the host's address leads to. Any other address stays as it is.
    Address forDevice(Address address);
    /// Does that, or the reverse, to every aligned word.
    void translate(std::span<std::byte> bytes, bool toDevice);
    bool mayHoldSharedPointers(const Block& block) const { return m_hasSharedMemory && block.holdsPointers; }
    /// Call twins().handToDevice() before the device works on a program's memory, and returnRegistered() after.
    Twins& twins() { return m_twins; }
    UnsetMemory& unset() { return m_unset; }
    /// As Block::learnType(), and the device hears of it.
    void learnType(Block& block, const Type& element);

    /// Frees all, as cudaDeviceReset does.
    void reset();
    /// Once main() has ended by itself: looks at what it has not freed.
    void noteExit();

    /// What the results list, in the order of allocation.
    std::vector<const Block*> shown() const { return {m_shown.begin(), m_shown.end()}; }
    BufferReader reader(const Block& block) const;

private:
    Block& add(Block::Kind kind, const std::string& variable, std::int64_t bytes);
    void requireRoom(double bytes, std::uint64_t asked);
    void enter(Address start, Block& block);
    void giveDeviceMemory(Block& block);
    void show(Block& block);
    Address allocate(Address pointer, Block::Kind kind, std::uint64_t width, std::uint64_t rows, Address pitchOut);
    Address allocateArray(Address pointer, const kpad::Texels& texels);
    Block& toBeFreed(Address memory, Block::Kind kind);
    void free(Block& block);
    void addHostMemoryCalls(Calls& calls);

    Context& m_context;
    Streams& m_streams;
    UnsetMemory& m_unset;
    Twins m_twins;
    std::deque<Block> m_blocks;
    std::map<Address, Block*> m_byAddress;
    std::vector<Block*> m_shown;
    std::map<std::string, int> m_namesakes; ///< How many blocks in use have each variable's name.
    std::int64_t m_bytesInUse = 0;
    bool m_hasSharedMemory = false;
};

} // namespace kp::host
