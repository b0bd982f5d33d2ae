#include "host/allocations.h"

#include "device/device_buffer.h"
#include "host/texels.h"
#include "model/wording.h"
#include "platform/format.h"
#include "ptx/module.h"

#include <algorithm>
#include <cstring>

namespace kp::host {

namespace {

constexpr std::size_t mostShown = 64;
/// Programs free everything before they end, and the results are to show it all the same.
constexpr std::int64_t mostBytesKeptOfFreed = 128 << 20;
/// As cudaMallocPitch rounds.
constexpr std::int64_t pitchAlignment = 512;

/// False where it cannot be.
bool setType(Block& block, const Type& element) {
    const auto size = static_cast<std::int64_t>(element.size);
    BufferLayout& layout = block.layout;
    const auto oldSize = static_cast<std::int64_t>(layout.type.size);
    const std::int64_t pitch = layout.pitch * oldSize;
    if (element.kind == Type::Kind::Opaque || size == 0 || size > layout.columns() * oldSize ||
        (layout.rows() > 1 && pitch % size != 0))
        return false;
    layout.shape.back() = layout.columns() * oldSize / size;
    layout.pitch = pitch / size;
    layout.type = element;
    layout.type.isConst = false;
    return true;
}

Type pointeeOf(const Type& pointer) {
    return pointer.kind == Type::Kind::Pointer && !pointer.inner.empty() ? pointer.target().element() : pointer;
}

} // namespace

void learnLayout(Block& block, const Type& element, std::span<const std::int64_t> extents) {
    block.isTyped = block.isTyped || setType(block, element);
    BufferLayout& layout = block.layout;
    const std::int64_t count = layout.elements();
    for (const std::int64_t columns : layout.shape.size() == 1 ? extents : extents.first(0)) {
        if (columns > 1 && count % columns == 0 && count > columns &&
            std::ranges::count(extents, count / columns) > 0) {
            layout.shape = {count / columns, columns};
            layout.pitch = columns;
            return;
        }
    }
}

Block* Allocations::find(Address address) {
    const auto after = m_byAddress.upper_bound(address);
    if (after == m_byAddress.begin())
        return nullptr;
    const auto& [start, block] = *std::prev(after);
    return std::cmp_less_equal(address - start, block->bytes) ? block : nullptr;
}

Block& Allocations::add(Block::Kind kind, const sim::HostPlace& pointer, std::int64_t bytes) {
    const std::string variable = pointer.name.empty() ? formatted("memory of line {}", m_context.line) : pointer.name;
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
              .line = m_context.line});
}

void Allocations::giveDeviceMemory(Block& block) {
    if (!block.onDevice) {
        const auto size = block.isTyped ? static_cast<std::int64_t>(block.layout.type.size) : 4;
        const std::int64_t unit = block.bytes % size == 0 ? size : 1;
        block.onDevice = m_context.device.allocate(
            {.tag = block.tag, .elementBytes = unit, .columns = block.bytes / unit, .pitch = block.bytes / unit});
        m_bytesInUse += block.bytes;
    }
    // A GPU gives freed addresses out again.
    m_byAddress.erase(m_byAddress.lower_bound(block.onDevice), m_byAddress.lower_bound(block.onDevice + block.bytes));
    m_byAddress[block.onDevice] = &block;
    if (block.onHost)
        m_twins.push_back(&block);
    if (const auto namesake =
            std::ranges::find(m_shown, block.layout.name, [](const Block* other) { return other->layout.name; });
        namesake != m_shown.end()) {
        (*namesake)->remains.reset();
        m_shown.erase(namesake);
    }
    if (m_shown.size() < mostShown)
        m_shown.push_back(&block);
}

int Allocations::allocate(Arguments in) {
    const auto [call, pointer, width, rows, pitchOut, space] = std::tie(in[0], in[1], in[2], in[3], in[4], in[5]);
    const auto kind = static_cast<Block::Kind>(static_cast<int>(space));
    if (pointer == 0)
        return m_context.fail(call, InvalidValue, "its first argument is null",
                              "pass the address of the pointer, with &");
    m_context.write<Address>(pointer, 0);
    if (width == 0 || rows == 0)
        return Success;
    const std::int64_t left = m_context.info.memoryBytes - m_bytesInUse;
    if (static_cast<double>(width) * static_cast<double>(rows) > static_cast<double>(left))
        return m_context.fail(
            call, MemoryAllocation,
            formatted("it asks for {} bytes, and the device has {} free", width * rows, formatBytes(left)),
            width > INT64_MAX ? "the size was negative: an int overflows at 2,147,483,647, so work it out in size_t"
                              : "");
    const auto columns = static_cast<std::int64_t>(width);
    const std::int64_t pitch = pitchOut ? roundUp(columns, pitchAlignment) : columns;
    const sim::HostPlace place = m_context.thread->placeAt(pointer);
    Block& block = add(kind, place, pitch * static_cast<std::int64_t>(rows));
    if (pitchOut) {
        m_context.write(pitchOut, pitch);
        block.layout.shape = {static_cast<std::int64_t>(rows), columns};
        block.layout.pitch = pitch;
    }
    block.isTyped = setType(block, pointeeOf(place.type));
    try {
        if (kind != Block::Kind::Device) {
            block.onHost = m_context.thread->allocate(
                block.bytes, block.isTyped ? static_cast<std::int64_t>(block.layout.type.size) : 0, block.variable);
            if (!block.onHost)
                return m_context.fail(call, MemoryAllocation, "this computer has too little memory");
            m_byAddress[block.onHost] = &block;
            m_hasSharedMemory = true;
        }
        if (kind != Block::Kind::Pinned)
            giveDeviceMemory(block);
    } catch (const FindingError& error) {
        return m_context.fail(call, MemoryAllocation, error.what(), error.finding().hint);
    }
    m_context.write(pointer, block.onHost ? block.onHost : block.onDevice);
    return Success;
}

int Allocations::allocateArray(Arguments in) {
    const auto texels = m_context.read<Texels>(in[1]);
    const std::int64_t rows = std::max<std::int64_t>(texels.rows, 1);
    if (texels.bytesInRow <= 0 || texels.bytesInRow > 1 << 24 || rows > 1 << 16)
        m_context.end(FindingKind::ApiError, "cudaMallocArray is given a size that no CUDA array can have",
                      "its width counts elements, not bytes");
    Block& block = add(Block::Kind::Device, m_context.thread->placeAt(in[0]), texels.bytesInRow * rows);
    if (texels.rows > 0)
        block.layout.shape = {rows, texels.bytesInRow};
    block.layout.pitch = texels.bytesInRow;
    block.isTyped = setType(block, texels.type());
    giveDeviceMemory(block);
    m_context.write(in[1], block.onDevice);
    return Success;
}

void Allocations::free(Block& block) {
    --m_namesakes[block.variable];
    block.isFreed = true;
    block.freedLine = m_context.line;
    if (block.onDevice) {
        if (block.onHost)
            exchangeTwins(true);
        if (block.bytes <= mostBytesKeptOfFreed && std::ranges::count(m_shown, &block) > 0)
            block.remains.emplace(reader(block));
        else
            std::erase(m_shown, &block);
        std::erase(m_twins, &block);
        m_context.device.release(block.onDevice);
        m_bytesInUse -= block.bytes;
    }
    if (block.onHost)
        m_context.thread->release(block.onHost);
}

int Allocations::release(Arguments in) {
    if (in[1] == 0)
        return Success;
    Block* block = find(in[1]);
    const auto fail = [&](const std::string& why, const char* hint) {
        return m_context.fail(in[0], InvalidValue, why, hint);
    };
    if (!block || block->kind == Block::Kind::Variable)
        return fail(m_context.thread->arrayAt(in[1]) ? "the pointer leads to the host's own memory"
                                                     : "no cudaMalloc gave this pointer",
                    "pass the pointer itself, without &; memory from malloc goes back through free()");
    if (block->isFreed)
        return fail(formatted("{} was freed already, in line {}", block->variable, block->freedLine),
                    "free each block once; another pointer may be meant");
    if (in[1] != block->onHost && in[1] != block->onDevice)
        return fail(formatted("the pointer leads into the middle of {}", block->variable),
                    "free the pointer as it was given");
    if ((block->kind == Block::Kind::Pinned) !=
        (static_cast<Block::Kind>(static_cast<int>(in[2])) == Block::Kind::Pinned))
        return fail(formatted("{} is another kind of memory", block->variable),
                    "cudaFreeHost is for pinned memory, and cudaFree for the rest");
    free(*block);
    return Success;
}

Block* Allocations::variableAt(Address address) {
    const std::string symbol = m_context.thread->symbolAt(address);
    const Variable* variable = findNamed(m_context.program.variables, ptx::sourceName(symbol));
    // Before CUDA 5 a symbol could be named by a string.
    if (!variable && symbol.starts_with('$'))
        variable = findNamed(m_context.program.variables, m_context.textAt(address));
    const Address onDevice = variable ? m_context.device.variableAddress(variable->symbol) : 0;
    if (Block* known = find(onDevice); !onDevice || (known && known->onDevice == onDevice))
        return known;
    Block& block = add(Block::Kind::Variable, {.name = variable->name}, static_cast<std::int64_t>(variable->type.size));
    block.isTyped = setType(block, variable->type.element());
    block.onDevice = onDevice;
    giveDeviceMemory(block);
    return &block;
}

int Allocations::findSymbol(Arguments in) {
    const Block* block = variableAt(in[1]);
    if (!block)
        return m_context.fail(in[0], InvalidSymbol, "it is given no __device__ or __constant__ variable",
                              "pass the variable itself, without &");
    m_context.write(in[2], block->onHost ? block->onHost : block->onDevice);
    m_context.write(in[3], block->bytes);
    return Success;
}

void Allocations::addFunctions(Functions& functions) {
    functions["__kpad_allocate"] = [this](Arguments in) { return allocate(in); };
    functions["__kpad_allocateArray"] = [this](Arguments in) { return allocateArray(in); };
    functions["__kpad_release"] = [this](Arguments in) { return release(in); };
    functions["__kpad_findSymbol"] = [this](Arguments in) { return findSymbol(in); };
    functions["__kpad_manage"] = [this](Arguments in) {
        if (Block* block = variableAt(in[0])) {
            block->onHost = in[0];
            m_byAddress[in[0]] = m_twins.emplace_back(block);
            m_hasSharedMemory = true;
        }
        return 0;
    };
    functions["cudaHostRegister"] = [this](Arguments in) {
        m_context.thread->require(in[0], in[1], AccessKind::Read);
        Block& block = add(Block::Kind::Pinned, {}, static_cast<std::int64_t>(in[1]));
        m_byAddress[block.onHost = in[0]] = &block;
        m_hasSharedMemory = true;
        return Success;
    };
    functions["cudaMemGetInfo"] = [this](Arguments in) {
        m_context.write(in[0], m_context.info.memoryBytes - m_bytesInUse);
        m_context.write(in[1], m_context.info.memoryBytes);
        return Success;
    };
    functions["cudaDeviceReset"] = [this](Arguments) {
        for (Block& block : m_blocks) {
            if (!block.isFreed && block.kind == Block::Kind::Device && block.onDevice)
                free(block);
        }
        return Success;
    };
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
    for (std::size_t at = 0; at + sizeof(Address) <= bytes.size(); at += sizeof(Address)) {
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

bool Allocations::mayHoldSharedPointers(const Block& block) const {
    return m_hasSharedMemory && (!block.isTyped || std::ranges::any_of(leavesOf(block.layout.type), &Leaf::isPointer));
}

void Allocations::exchangeTwins(bool toDevice) {
    std::vector<std::byte> bytes;
    // Translating can give further blocks a twin.
    for (std::size_t done = 0; done < m_twins.size();) {
        const Block& block = *m_twins[done++];
        bytes.resize(block.bytes);
        if (toDevice)
            m_context.thread->read(block.onHost, bytes);
        else
            m_context.device.read(block.onDevice, bytes);
        if (mayHoldSharedPointers(block))
            translate(bytes, toDevice);
        if (toDevice)
            m_context.device.write(block.onDevice, bytes);
        else
            m_context.thread->write(block.onHost, bytes);
    }
}

std::vector<const Block*> Allocations::shown() const { return {m_shown.begin(), m_shown.end()}; }

BufferReader Allocations::reader(const Block& block) const {
    return block.remains ? block.remains->reader() : readerOf(m_context.device, block.onDevice, block.layout);
}

} // namespace kp::host
