#include "host/runtime/allocations.h"

#include "device/device_buffer.h"
#include "host/runtime/buffer_names.h"
#include "host/runtime/texels.h"
#include "host/runtime/texture_limits.h"
#include "host/runtime/unwritten_output.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cstring>

namespace kp::host {

namespace {

using Kind = Block::Kind;

constexpr std::size_t mostShown = 64;
/// Programs free everything before they end, and the results are to show it all the same.
constexpr std::int64_t mostBytesKeptOfFreed = 128 << 20;
/// As cudaMallocPitch rounds.
constexpr std::int64_t pitchAlignment = 512;

/// cudaMemoryType
enum MemoryType : std::uint8_t { Unregistered, OfHost, OfDevice, OfBoth };

Kind kindOf(kpad::Space space) {
    return space == kpad::Space::Managed ? Kind::Managed : space == kpad::Space::Pinned ? Kind::Pinned : Kind::Device;
}

} // namespace

Allocations::Allocations(Context& context, Streams& streams, UnsetMemory& unset)
    : m_context(context), m_streams(streams), m_unset(unset),
      m_twins(context, unset, [this](std::span<std::byte> bytes, bool toDevice) { translate(bytes, toDevice); }) {}

Block* Allocations::find(Address address) {
    const auto after = m_byAddress.upper_bound(address);
    if (after == m_byAddress.begin())
        return nullptr;
    const auto& [start, block] = *std::prev(after);
    return std::cmp_less_equal(address - start, block->bytes) ? block : nullptr;
}

const Block* Allocations::nearest(Address address, std::int64_t furthestBytes) const {
    const auto after = m_byAddress.upper_bound(address);
    const Block* closest = nullptr;
    if (after != m_byAddress.end() && std::cmp_less_equal(after->first - address, furthestBytes)) {
        closest = after->second;
        furthestBytes = static_cast<std::int64_t>(after->first - address);
    }
    if (after == m_byAddress.begin())
        return closest;
    const auto& [start, block] = *std::prev(after);
    return std::cmp_less_equal(address - start, block->bytes + furthestBytes) ? block : closest;
}

Block& Allocations::add(Kind kind, const std::string& variable, std::int64_t bytes) {
    const int number = ++m_namesakes[variable];
    return m_blocks.emplace_back(
        Block{.kind = kind,
              .tag = static_cast<int>(m_blocks.size()),
              .variable = variable,
              .layout = {.name = number == 1 ? variable : formatted("{} ({})", variable, number),
                         .type = builtinType("unsigned char").value_or(Type()),
                         .shape = {bytes},
                         .pitch = bytes},
              .bytes = bytes,
              .line = m_context.call.line});
}

void Allocations::learnType(Block& block, const Type& element) {
    if (block.isTyped)
        return;
    block.learnType(element);
    const auto size = static_cast<std::int64_t>(element.size);
    if (block.isTyped && block.onDevice && block.kind != Kind::Variable && block.bytes % size == 0)
        m_context.device.setElementBytes(block.onDevice, size);
    m_unset.noteType(block);
}

void Allocations::enter(Address start, Block& block) {
    // A GPU gives freed addresses out again, and so does the host's malloc.
    m_byAddress.erase(m_byAddress.lower_bound(start), m_byAddress.lower_bound(start + block.bytes));
    m_byAddress[start] = &block;
}

void Allocations::giveDeviceMemory(Block& block) {
    const auto size = block.isTyped ? static_cast<std::int64_t>(block.layout.type.size) : 4;
    const std::int64_t unit = block.bytes % size == 0 ? size : 1;
    block.onDevice = m_context.device.allocate(
        {.tag = block.tag, .elementBytes = unit, .columns = block.bytes / unit, .pitch = block.bytes / unit});
    m_bytesInUse += block.bytes;
    enter(block.onDevice, block);
    if (block.onHost)
        m_twins.add(block);
    else
        m_streams.order().forget(block); // A GPU may have given the address before.
    show(block);
}

void Allocations::show(Block& block) {
    const auto hasItsName = [&](const Block* other) { return other->layout.name == block.layout.name; };
    if (const auto namesake = std::ranges::find_if(m_shown, hasItsName); namesake != m_shown.end()) {
        (*namesake)->remains.reset();
        m_shown.erase(namesake);
    }
    if (m_shown.size() < mostShown)
        m_shown.push_back(&block);
}

void Allocations::requireRoom(double bytes, std::uint64_t asked) {
    const std::int64_t left = m_context.info.memoryBytes - m_bytesInUse;
    if (bytes <= static_cast<double>(left))
        return;
    const std::string why = formatted("it asks for {} bytes, and the device has {} free", asked, formatBytes(left));
    if (asked > INT64_MAX)
        m_context.fail(MemoryAllocation, why,
                       "the size was negative: an int overflows at 2,147,483,647, so work it out in size_t");
    m_context.failForLackOfMemory(why);
}

Address Allocations::allocate(Address pointer, Kind kind, std::uint64_t width, std::uint64_t rows, Address pitchOut) {
    if (width == 0 || rows == 0)
        return 0;
    requireRoom(static_cast<double>(width) * static_cast<double>(rows), width * rows);
    const auto columns = static_cast<std::int64_t>(width);
    const std::int64_t pitch = pitchOut ? roundUp(columns, pitchAlignment) : columns;
    const std::int64_t bytes = pitch * static_cast<std::int64_t>(rows);
    requireRoom(static_cast<double>(bytes), bytes); // Narrow rows are mostly padding.
    const Address onHost = kind == Kind::Device ? 0 : m_twins.reserve(bytes);
    if (kind != Kind::Device && !onHost)
        m_context.failForLackOfMemory(formatted("it asks for {}, and a program may use {} of the host's memory",
                                                formatBytes(bytes), formatBytes(m_context.process.mostMemoryBytes())));

    Block& block = add(kind, nameOfAllocation(m_context, pointer), bytes);
    if (pitchOut) {
        m_context.host.write(pitchOut, pitch);
        block.layout.shape = {static_cast<std::int64_t>(rows), columns};
        block.layout.pitch = pitch;
    }
    if (const std::optional<Type> declared = m_context.source.elementOf(block.variable, block.line))
        block.learnType(*declared);
    if (onHost) {
        enter(block.onHost = onHost, block);
        m_hasSharedMemory = true;
    }
    try {
        if (kind != Kind::Pinned)
            giveDeviceMemory(block);
    } catch (const FindingError& error) {
        block.isFreed = true;
        m_context.failForLackOfMemory(error.what(), error.finding().hint);
    }
    return block.start();
}

Address Allocations::allocateArray(Address pointer, const kpad::Texels& texels) {
    if (typeOf(texels).size == 0)
        m_context.fail(InvalidChannelDescriptor, "no array can have this format", formatAdvice);
    if (texels.bytesInRow == 0)
        m_context.fail(InvalidValue, "no CUDA array can have this size");
    requireArrayFits(m_context, texels);
    std::vector<std::int64_t> shape;
    for (const kpad::Word extent : {texels.depth, texels.rows, texels.bytesInRow}) {
        if (extent > 0)
            shape.push_back(static_cast<std::int64_t>(extent));
    }
    const std::uint64_t bytes =
        texels.bytesInRow * std::max<kpad::Word>(texels.rows, 1) * std::max<kpad::Word>(texels.depth, 1);
    requireRoom(static_cast<double>(bytes), bytes);
    Block& block = add(Kind::Device, nameOfAllocation(m_context, pointer), static_cast<std::int64_t>(bytes));
    block.layout.pitch = shape.back();
    block.layout.shape = std::move(shape);
    block.learnType(typeOf(texels));
    giveDeviceMemory(block);
    return block.onDevice;
}

void Allocations::free(Block& block) {
    if (block.isFreed)
        return;
    if (block.isGraphs) {
        block.isFreed = true;
        block.freedLine = m_context.call.line;
        return;
    }
    --m_namesakes[block.variable];
    if (block.onHost && block.launched.threads > 0)
        m_twins.handToDevice();
    warnOfCellsBeyondGrid(m_context, block);
    if (block.bytes <= mostBytesKeptOfFreed && std::ranges::count(m_shown, &block) > 0) {
        if (block.onHost)
            m_twins.handToDevice();
        block.remains.emplace(reader(block));
    } else {
        std::erase(m_shown, &block);
    }
    block.isFreed = true;
    block.freedLine = m_context.call.line;
    if (block.onHost)
        m_twins.release(block);
    if (block.onDevice) {
        m_context.device.release(block.onDevice);
        m_bytesInUse -= block.bytes;
    }
}

Block& Allocations::toBeFreed(Address memory, Kind kind) {
    Block* block = find(memory);
    const auto fail = [&](const std::string& why, const char* hint) { m_context.fail(InvalidValue, why, hint); };
    if (!block || block->kind == Kind::Variable || block->kind == Kind::Registered)
        m_context.fail(InvalidValue,
                       m_context.host.isMapped(memory) ? "the pointer leads to the host's own memory"
                                                       : "no cudaMalloc gave this pointer",
                       "pass the pointer itself, without &; memory from malloc goes back through free()");
    if (block->isLent)
        fail(formatted("{} is a buffer of the set-up", block->variable), "free only what the function has allocated");
    if (block->isFreed && !block->isGraphs)
        fail(formatted("{} was freed already, in {}", block->variable, m_context.describe(block->freedLine)),
             "free each block once; another pointer may be meant");
    if (memory != block->start())
        fail(formatted("the pointer leads into the middle of {}", block->variable), "free the pointer as it was given");
    if ((block->kind == Kind::Pinned) != (kind == Kind::Pinned))
        fail(formatted("{} is another kind of memory", block->variable),
             "cudaFreeHost is for pinned memory, and cudaFree for the rest");
    return *block;
}

void Allocations::reset() {
    for (Block& block : m_blocks) {
        if (block.kind != Kind::Variable && block.kind != Kind::Registered && !block.isLent)
            free(block);
    }
}

void Allocations::noteExit() {
    for (const Block& block : m_blocks)
        warnOfCellsBeyondGrid(m_context, block);
}

Block& Allocations::addVariable(const Variable& variable, Address onDevice, std::int64_t bytes) {
    Block& block = add(Kind::Variable, variable.name, bytes);
    block.learnType(variable.type.element());
    enter(block.onDevice = onDevice, block);
    if (!variable.type.name.starts_with("texture<") && !variable.type.name.starts_with("surface<"))
        show(block);
    return block;
}

void Allocations::borrow(int tag, const BufferLayout& layout, Address onDevice) {
    if (tag == std::ssize(m_blocks)) {
        Block& added = add(Kind::Device, layout.name, static_cast<std::int64_t>(layout.storedBytes()));
        added.isLent = added.isTyped = true;
        added.holdsPointers = false;
        m_bytesInUse += added.bytes;
        enter(added.onDevice = onDevice, added);
    }
    m_blocks[tag].layout = layout;
    m_blocks[tag].variable = layout.name;
}

void Allocations::shareVariable(Block& block, Address onHost) {
    enter(block.onHost = onHost, block);
    m_twins.add(block);
    m_hasSharedMemory = true;
}

void Allocations::addHostMemoryCalls(Calls& calls) {
    calls.add("touch", [this](Address address) { return m_twins.onTouch(address); });
    calls.add("fetch", [this](Address address, std::size_t bytes) { m_twins.fetch(address, bytes); });
    calls.add("register", [this](Address memory, std::int64_t bytes) {
        if (const Block* known = find(memory); known && !known->isFreed && memory < known->start() + known->bytes)
            m_context.fail(HostMemoryAlreadyRegistered, formatted("it lies in {}", known->variable));
        if (bytes <= 0 || m_context.host.firstForbidden(memory, bytes))
            m_context.fail(InvalidValue,
                           formatted("no array of the host has {} at this address", counted(bytes, "byte")),
                           "pass the pointer itself and not its address, and the size in bytes");
        Block& block = add(Kind::Registered, formatted("memory of {}", m_context.describe(m_context.call.line)), bytes);
        enter(block.onHost = memory, block);
        m_hasSharedMemory = true;
    });
    calls.add("unregister", [this](Address memory) {
        Block* block = find(memory);
        if (!block || block->kind != Kind::Registered || block->onHost != memory)
            m_context.fail(HostMemoryNotRegistered, "cudaHostRegister was not given this pointer");
        m_streams.waitForDevice();
        m_streams.order().forget(*block);
        free(*block);
        m_byAddress.erase(memory);
    });
    calls.add("requireManaged", [this](Address memory, std::uint64_t bytes) {
        const Block* block = find(memory);
        const bool isManaged =
            block && !block->isFreed && (block->kind == Kind::Managed || block->kind == Kind::Variable);
        if (!isManaged || !block->onHost)
            m_context.fail(InvalidValue, "the memory is not managed", "get it from cudaMallocManaged");
        if (bytes > block->onHost + block->bytes - memory)
            m_context.fail(InvalidValue, formatted("{} has only {}", block->variable, counted(block->bytes, "byte")));
    });
}

void Allocations::addCalls(Calls& calls) {
    addHostMemoryCalls(calls);
    calls.add("allocate", [this](Address pointer, kpad::Space space, std::uint64_t width, std::uint64_t rows,
                                 Address pitchOut, Handle stream) {
        const Address memory = allocate(pointer, kindOf(space), width, rows, pitchOut);
        if (!m_context.call.function.ends_with("Async"))
            m_streams.order().noteAllocation();
        if (Block* block = find(memory); block && stream) {
            block->isGraphs = m_streams.isRecorded(stream);
            m_streams.submit(stream, NodeType::Allocation, [this, block] {
                block->isFreed = false;
                m_streams.order().note(block, Touch::Write, {0, block->bytes});
            });
        }
        return memory;
    });
    calls.add("allocateArray", [this](Address pointer, Address texels) {
        return allocateArray(pointer, m_context.host.read<kpad::Texels>(texels));
    });
    calls.add("free", [this](Address memory, kpad::Space space, Handle stream) {
        if (memory == 0)
            return;
        Block& block = toBeFreed(memory, kindOf(space));
        if (stream == Streams::blocking) {
            m_streams.requireNoCapture();
            m_streams.waitForDevice();
            m_streams.order().forget(block);
            return free(block);
        }
        m_streams.submit(stream, NodeType::Release, [this, &block] {
            m_streams.order().note(&block, Touch::Write, {0, block.bytes});
            free(block);
        });
    });
    calls.add("memoryType", [this](Address pointer) {
        const Block* block = find(pointer);
        if (!block || block->isFreed)
            return Unregistered;
        return !block->onHost                                                   ? OfDevice
               : block->kind == Kind::Pinned || block->kind == Kind::Registered ? OfHost
                                                                                : OfBoth;
    });
    calls.add("graphBytes", [this] {
        std::int64_t bytes = 0;
        for (const Block& block : m_blocks)
            bytes += block.isGraphs ? block.bytes : 0;
        return bytes;
    });
    calls.add("freeBytes", [this] { return m_context.info.memoryBytes - m_bytesInUse; });
}

Address Allocations::forDevice(Address address) {
    Block* block = m_hasSharedMemory ? find(address) : nullptr;
    if (!block || std::cmp_greater(address - block->onHost, block->bytes) || (block->isFreed && !block->onDevice))
        return address;
    if (!block->onDevice)
        giveDeviceMemory(*block);
    return block->onDevice + (address - block->onHost);
}

void Allocations::translate(std::span<std::byte> bytes, bool toDevice) {
    for (std::size_t at = 0; m_hasSharedMemory && at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
        Address word = 0;
        std::memcpy(&word, &bytes[at], sizeof word);
        if (toDevice)
            word = forDevice(word);
        else if (const Block* block = find(word);
                 block && block->onHost && std::cmp_less_equal(word - block->onDevice, block->bytes))
            word = block->onHost + (word - block->onDevice);
        std::memcpy(&bytes[at], &word, sizeof word);
    }
}

BufferReader Allocations::reader(const Block& block) const {
    return block.remains ? block.remains->reader() : readerOf(m_context.device, block.onDevice, block.layout);
}

} // namespace kp::host
