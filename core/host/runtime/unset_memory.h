#pragma once

#include "device/byte_set.h"
#include "host/runtime/block.h"
#include "host/runtime/context.h"

namespace kp::host {

/// The host's memory that nothing has set (see resources/cudart/watch.h), and its way to the device and back.
class UnsetMemory {
public:
    explicit UnsetMemory(Context& context) : m_context(context) {}

    /// Where `bytes`, which are the host's from `address` on, are unset. They are at most kpad::dataBytes.
    std::vector<ByteRange> find(Address address, std::span<const std::byte> bytes) const;
    static void clear(std::span<std::byte> bytes, std::span<const ByteRange> ranges);
    /// After they were copied to `target` in the block: they count as unset there too.
    void markOnDevice(const Block& block, Address target, std::int64_t copiedBytes, std::span<const ByteRange> ranges);
    /// Which parts of a struct are members is known only once its block has a type.
    void noteType(const Block& block);
    void noteOverwritten(const Block& block, ByteRange range);
    /// Warns of a struct that is passed with an unset member which the device's code reads.
    void checkArguments(const Launch& launch);
    /// After `bytes` have come back from `source` on the device: marks those that are still unset. False for none.
    bool markOnHost(Address source, std::span<std::byte> bytes) const;

    /// For the hint, should the host read what a copy has stopped short of.
    void noteCopyToHost(Address destination, std::int64_t bytes, const Block& source);
    /// The host's code reads an unset number. `block` is null for its own memory.
    void report(const Block* block, Address address, std::int64_t bytes);

private:
    struct CopyToHost {
        int line = 0;
        std::int64_t bytes = 0;
        const Block* source = nullptr;
    };

    /// The range's offset is one in the block.
    void markRange(const Block& block, ByteRange range);
    void markBytes(Address start, std::int64_t bytes);
    void markMembers(const Block& block, const Type& type, std::int64_t start, ByteRange range);
    std::string causeIn(const HostArray& array, const Block* block) const;

    Context& m_context;
    Address m_neverWritten = 0; ///< On the device.
    std::map<Address, CopyToHost> m_copies;
    std::map<int, std::vector<ByteRange>> m_awaitingType; ///< The short unset ranges of blocks, by tag.
};

} // namespace kp::host
