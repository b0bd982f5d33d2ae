#include "sim/memory.h"

#include "model/wording.h"
#include "platform/format.h"
#include "sim/checks/shadow.h"

#include <utility>

namespace kp::sim {

namespace {

constexpr std::size_t heapAlignment = 16;
/// A freed pointer is recognised until this many more have been freed.
constexpr std::size_t freedRemembered = 1 << 18;
/// With checks, the store behind the heap grows to this before a launch gets what it has freed itself.
constexpr std::size_t heapBytesBeforeReuse = 64 << 20;
constexpr std::uint64_t firstTextureHandle = 0x7E70'0001;

} // namespace

Memory::Memory(bool checks)
    : m_checks(checks), m_table(regionCount * sizeof(Region), Pages::Use::Sparse),
      m_regions(reinterpret_cast<Region*>(m_table.data())), m_hostBytes(availableMemoryBytes()) {}

void Memory::describe(Array& array) {
    const bool isPadded = m_checks && array.layout.pitch != array.layout.columns;
    const bool isFast = !array.isLocal() && !array.isFreed && !isPadded && array.facts.bytes <= largestFastArray;
    const auto bytes = static_cast<std::uint32_t>(isFast ? array.facts.bytes : 0);
    m_regions[array.region] = {.base = array.base(),
                               .host = array.isShared() ? static_cast<std::uintptr_t>(array.offset)
                                                        : reinterpret_cast<std::uintptr_t>(array.host),
                               .sharedMask = array.isShared() ? ~std::uintptr_t{0} : 0,
                               .readableBytes = bytes,
                               .writableBytes = array.isReadOnly() ? 0 : bytes,
                               .array = &array,
                               .pageTags = array.shadow ? array.shadow->pageTags() : nullptr};
}

void Memory::unbindSharedAbove(std::size_t count) {
    for (std::size_t number = count + 1; number <= maxSharedArrays && m_regions[number].array; ++number)
        m_regions[number] = {};
}

Array& Memory::add(Array array) {
    array.region = static_cast<std::uint32_t>(maxSharedArrays + 1 + m_arrays.size());
    if (array.region >= regionCount - 1)
        throw FindingError(
            {.kind = FindingKind::Unsupported,
             .message = formatted("the simulator can tell at most {} arrays and rows apart", withCommas(regionCount))});
    Array& added = m_arrays.emplace_back(std::move(array));
    describe(added);
    return added;
}

Array& Memory::allocate(ArrayFacts facts, const Allocation& layout, Pages::Use use) {
    if (use == Pages::Use::Sparse) {
        std::byte* host = keep(Pages(facts.bytes, use));
        return add({.facts = std::move(facts), .layout = layout, .host = host});
    }
    // Half is left for the checks and for the rest of the computer, which must never be made to swap.
    if (facts.bytes > m_hostBytes / 2 - m_allocatedBytes) {
        throw FindingError(
            {.kind = FindingKind::DeviceError,
             .message = formatted("the simulator is out of memory: {} are needed, and it may use {}, half of what this "
                                  "computer has free",
                                  formatBytes(m_allocatedBytes + facts.bytes), formatBytes(m_hostBytes / 2)),
             .hint = "use smaller buffers, or run on a GPU",
             .cudaError = "CUDA_ERROR_OUT_OF_MEMORY"});
    }
    m_allocatedBytes += facts.bytes;
    std::byte* host = keep(Pages(facts.bytes));
    return add({.facts = std::move(facts), .layout = layout, .host = host});
}

std::byte* Memory::keep(Pages pages) {
    std::byte* start = pages.data();
    m_storage.emplace(start, std::move(pages));
    return start;
}

void Memory::release(Array& array) {
    if (m_storage.erase(std::exchange(array.host, nullptr)) > 0)
        m_allocatedBytes -= array.facts.bytes;
    array.isFreed = true;
    ++array.history.version;
    describe(array);
}

Array& Memory::makeHeap() {
    // Blocks are reused only at their own size, so the store behind the heap is larger than the heap.
    const auto bytes = std::max<std::int64_t>(512 << 20, 4 * static_cast<std::int64_t>(m_heapBytes));
    m_heap = &add({.facts = {.space = ArrayFacts::Space::Heap, .bytes = bytes},
                   .isFreed = true,
                   .host = keep(Pages(bytes, Pages::Use::Sparse))});
    return *m_heap;
}

bool Memory::mayResizeHeap(std::size_t bytes) const {
    return m_heapTop == 0 && std::cmp_less_equal(bytes, m_hostBytes / 2);
}

void Memory::resizeHeap(std::size_t bytes) {
    if (m_heap)
        m_storage.erase(std::exchange(std::exchange(m_heap, nullptr)->host, nullptr));
    m_heapBytes = roundUp(bytes, heapAlignment);
}

void Memory::finishHeapChanges(bool keeps) {
    for (; !m_heapChanges.empty(); m_heapChanges.pop_back()) {
        auto& [block, before, list] = m_heapChanges.back();
        const bool wasFree = !before.isFreed;
        const std::size_t rounded = roundUp<std::size_t>((wasFree ? before : *block).facts.bytes, heapAlignment);
        if (keeps) {
            FreeStorage& storage = m_freeStorage[rounded];
            for (const std::byte* start : storage.recent)
                m_heap->shadow->markUnset(start - m_heap->host, static_cast<std::int64_t>(rounded));
            storage.ready.insert(storage.ready.end(), storage.recent.begin(), storage.recent.end());
            storage.recent.clear();
            continue;
        }
        if (wasFree) {
            m_heapInUse += rounded;
            list->pop_back();
            m_freed.pop_back();
        } else {
            m_heapInUse -= rounded;
            list->push_back(block->host);
            m_freed.push_front(block);
        }
        describe(*block = before);
    }
}

Address Memory::allocateOnHeap(std::uint64_t bytes) {
    const std::lock_guard lock(m_heapMutex);
    const std::size_t rounded = roundUp<std::size_t>(std::min<std::uint64_t>(bytes, m_heapBytes + 1), heapAlignment);
    if (bytes == 0 || rounded > m_heapBytes - m_heapInUse)
        return 0;
    FreeStorage& storage = m_freeStorage[rounded];
    const bool takesRecent = storage.ready.empty() && !storage.recent.empty() && m_heapTop >= heapBytesBeforeReuse;
    std::vector<std::byte*>& reusable = takesRecent ? storage.recent : storage.ready;
    if (reusable.empty()) {
        if (rounded > m_heap->facts.bytes - m_heapTop)
            return 0;
        reusable.push_back(m_heap->host + std::exchange(m_heapTop, m_heapTop + rounded));
    }
    Array block{.facts = {.space = ArrayFacts::Space::Heap, .bytes = static_cast<std::int64_t>(bytes)},
                .host = reusable.back()};
    reusable.pop_back();
    m_heapInUse += rounded;
    block.whole = m_heap;
    block.offset = block.host - m_heap->host;
    if (m_freed.size() < freedRemembered)
        m_freed.push_front(&add({.facts = block.facts, .isFreed = true}));
    Array& place = *m_freed.front();
    m_freed.pop_front();
    if (m_checks)
        m_heapChanges.emplace_back(&place, place, &reusable);
    block.region = place.region;
    describe(place = block);
    return place.base();
}

bool Memory::freeOnHeap(Address address) {
    const std::lock_guard lock(m_heapMutex);
    const Region& region = regionOf(address);
    Array* block = region.array;
    if (!block || region.base != address || block->facts.space != ArrayFacts::Space::Heap || block->isFreed)
        return address == 0;
    const std::size_t rounded = roundUp<std::size_t>(block->facts.bytes, heapAlignment);
    m_heapInUse -= rounded;
    std::vector<std::byte*>& list = m_checks ? m_freeStorage[rounded].recent : m_freeStorage[rounded].ready;
    list.push_back(block->host);
    if (m_checks)
        m_heapChanges.emplace_back(block, *block, &list);
    block->isFreed = true;
    ++m_heap->history.version;
    describe(*block);
    m_freed.push_back(block);
    return true;
}

std::uint64_t Memory::addTexture(const Texture& texture) {
    m_textures.push_back(texture);
    return firstTextureHandle + m_textures.size() - 1;
}

const Texture* Memory::texture(std::uint64_t handle) const {
    return handle - firstTextureHandle < m_textures.size() ? &m_textures[handle - firstTextureHandle] : nullptr;
}

std::byte* Memory::hostRange(Address address, std::size_t bytes) const {
    const Region& region = regionOf(address);
    const std::uint64_t offset = address - region.base;
    const std::uint64_t size = region.array && region.array->host ? region.array->facts.bytes : 0;
    if (size == 0 || offset > size || bytes > size - offset)
        throw std::out_of_range("the host touched simulated memory outside every array");
    return region.array->host + offset;
}

} // namespace kp::sim
