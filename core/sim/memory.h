#pragma once

#include "device/device.h"
#include "platform/pages.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

// An address names its array: the bits from 40 up are the number of a region, which lies in the middle of its range.
// So an index that is far too large or negative is still blamed on the array that the pointer came from.
namespace kp::sim {

constexpr int regionShift = 40;
constexpr std::uint32_t regionCount = 1 << 22;
/// The low word of a region's first address. With it, no valid address carries into the high word.
constexpr std::uint32_t regionLowWord = 1 << 30;
/// Vector code works with 32-bit offsets; larger arrays are served lane by lane.
constexpr std::int64_t largestFastArray = std::int64_t{1} << 31;

/// The regions from 1 to here are the running kernel's shared arrays.
constexpr std::uint32_t maxSharedArrays = 250;
/// A local array of a function that is really called has a copy for each depth of call, this many bits apart.
constexpr int frameShift = 26;
constexpr int maxCallDepth = 8000;

constexpr Address baseOfRegion(std::uint32_t number) {
    const Address middle = Address{number} << regionShift | Address{1} << (regionShift - 1) | regionLowWord;
    // Kernels cut shared addresses to 32 bits, so those hold the array's number in their low word too.
    return number >= 1 && number <= maxSharedArrays ? middle + (number << 23) - (1 << 22) : middle;
}

/// Undoes the cut.
constexpr Address widenSharedAddress(Address address) {
    const Address number = ((address - regionLowWord) >> 23 & 0x1FF) + 1;
    return address >> 32 ? address : number << regionShift | Address{1} << (regionShift - 1) | address;
}

constexpr Address addressOfFunction(int number) { return Address{0xF} << 60 | static_cast<Address>(number) << 4; }

class Shadow;

/// Everything about an array that the fast paths do not need.
struct Array {
    ArrayFacts facts;
    Allocation layout;       ///< Of a buffer.
    Array* whole = nullptr;  ///< Of a row: its buffer.
    std::int64_t offset = 0; ///< Of a row in its buffer, or of a shared or local array in its block or frame.
    bool isInFrame = false;  ///< A local array of a function that is really called.
    bool isFreed = false;
    std::uint32_t region = 0;
    Shadow* shadow = nullptr;         ///< What the checks keep, of an array that kernels can write in global memory.
    int cellShift = 2;                ///< Of a shared array; see checks/shadow.h.
    std::byte* host = nullptr;        ///< Null for shared and local arrays, which each block and thread has its own of.
    std::shared_ptr<const Type> type; ///< Of a shared or local variable of the user's, where it is known.
    bool startsUnset = false;         ///< A local variable that the checks watch.
    /// Kept for whole arrays only; see footprint.h.
    mutable struct {
        std::uint64_t version = 0; ///< It goes up whenever the contents change.
        std::uint64_t lastReader = 0;
        std::uint64_t lastWriter = 0;
    } history;

    const Array& wholeArray() const { return whole ? *whole : *this; }
    /// A row or a local array keeps the alignment that it has in the whole.
    Address base() const { return baseOfRegion(region) + (isShared() ? 0 : offset & 0xFF); }
    bool isShared() const {
        return facts.space == ArrayFacts::Space::Shared || facts.space == ArrayFacts::Space::DynamicShared;
    }
    bool isLocal() const { return facts.space == ArrayFacts::Space::Local; }
    bool isReadOnly() const {
        return facts.space == ArrayFacts::Space::Constant || facts.space == ArrayFacts::Space::Parameter;
    }
};

struct Region {
    Address base = 0;
    std::uintptr_t host = 0;       ///< For a shared array, its offset in the block's memory…
    std::uintptr_t sharedMask = 0; ///< …and then this is all ones.
    /// What vector code may read and write. 0 sends every access down the careful path.
    std::uint32_t readableBytes = 0;
    std::uint32_t writableBytes = 0;
    Array* array = nullptr;
    /// The launch, by Grid::serial, whose observers have no more to learn from plain reads of it. They set it, from any
    /// thread.
    mutable std::uint64_t quietIn = 0;
    /// The same for a launch in which its regular reads, and its regular writes, need only be logged. These hold
    /// logKey().
    mutable std::array<std::uint64_t, 2> loggedIn{};
    /// Of an array with a shadow: a tag for each page, which is savedTag() once its PageSnapshot has saved it.
    std::uint32_t* pageTags = nullptr;

    static constexpr int pageShift = 13;
    static constexpr std::uint32_t savedTag(std::uint64_t launch) { return static_cast<std::uint32_t>(2 * launch); }
    bool isSaved(std::uint64_t launch, std::int64_t offset) const {
        return std::atomic_ref(pageTags[offset >> pageShift]).load(std::memory_order_acquire) == savedTag(launch);
    }

    /// Only accesses of one size, that of the array's cells, are logged.
    static constexpr std::uint64_t logKey(std::uint64_t launch, int accessBytes) { return launch << 8 | accessBytes; }
    static bool holds(std::uint64_t& gate, std::uint64_t launch) {
        return std::atomic_ref(gate).load(std::memory_order_relaxed) == launch;
    }
    static void open(std::uint64_t& gate, std::uint64_t launch) {
        std::atomic_ref(gate).store(launch, std::memory_order_relaxed);
    }
};

/// Or a surface.
struct Texture {
    const Array* array = nullptr;
    std::int64_t start = 0; ///< In the array.
    Allocation slice;
    TextureSettings settings;

    /// In texels. A 1-D texture runs through all the rows of its buffer.
    Dim3 extents() const {
        return settings.dimensions == 1 ? Dim3{slice.pitch * slice.rows, 1, settings.depth}
                                        : Dim3{slice.columns, slice.rows, settings.depth};
    }
    std::int64_t offsetOf(const Dim3& texel) const {
        return start + ((texel[2] * slice.rows + texel[1]) * slice.pitch + texel[0]) * slice.elementBytes;
    }
};

/// All that kernels can address. Nothing else of the host is within their reach.
class Memory {
public:
    /// With `checks`, the padding of a pitched buffer is out of bounds.
    explicit Memory(bool checks);

    const Region* regions() const { return m_regions; }
    const Region& regionOf(Address address) const { return m_regions[address >> regionShift & (regionCount - 1)]; }

    /// With zeroed storage of its own. Throws FindingError where the host has too little memory.
    /// Little of a sparse one will be touched, so its size does not count.
    Array& allocate(ArrayFacts facts, const Allocation& layout = {}, Pages::Use use = Pages::Use::Dense);
    /// Gives back what allocate() took for it. Its region stays, so that a later use is recognised.
    void release(Array& array);
    /// A row, or a local array.
    Array& add(Array array);
    /// Makes it the running kernel's shared array number `array.region`.
    void bindShared(Array& array) { describe(array); }
    /// Forgets those of an earlier kernel, which lie beyond the memory of this one's blocks.
    void unbindSharedAbove(std::size_t count);

    /// Device malloc and free; safe from any thread. Null when the heap is full, and false for a bad pointer.
    Address allocateOnHeap(std::uint64_t bytes);
    bool freeOnHeap(Address address);
    /// Before the first launch that may call malloc. All blocks of the heap are rows of it.
    Array& makeHeap();
    Array* heap() const { return m_heap; }
    bool mayResizeHeap(std::size_t bytes) const;
    /// Afterwards there is no heap.
    void resizeHeap(std::size_t bytes);
    /// With checks, a launch can be taken back: ends one, and undoes its mallocs and frees unless it `keeps`.
    void finishHeapChanges(bool keeps);
    /// Calls `visit` for each array that exists so far.
    void forArrays(const std::function<void(Array&)>& visit) { std::ranges::for_each(m_arrays, visit); }

    std::uint64_t addTexture(const Texture& texture);
    /// Null for a handle that was never made.
    const Texture* texture(std::uint64_t handle) const;

    /// For the host's own reads and writes. Throws std::out_of_range unless the range lies in one array.
    std::byte* hostRange(Address address, std::size_t bytes) const;

    bool guardsPadding() const { return m_checks; }

    /// After a change to an array.
    void describe(Array& array);

private:
    struct FreeStorage {
        std::vector<std::byte*> ready;
        /// Freed in the launch under way. Two threads that get it in turn look like a race until that is examined.
        std::vector<std::byte*> recent;
    };
    struct HeapChange {
        Array* block;
        Array before;
        std::vector<std::byte*>* list; ///< Which its storage was taken from or put on.
    };

    std::byte* keep(Pages pages);

    bool m_checks;
    Pages m_table;
    Region* m_regions;
    std::deque<Array> m_arrays;
    std::map<const std::byte*, Pages> m_storage;
    std::vector<Texture> m_textures;
    std::int64_t m_allocatedBytes = 0;
    std::int64_t m_hostBytes;

    std::mutex m_heapMutex;
    Array* m_heap = nullptr;
    std::vector<HeapChange> m_heapChanges;
    std::size_t m_heapBytes = 8 << 20; ///< What CUDA gives device malloc by default.
    std::size_t m_heapTop = 0;
    std::size_t m_heapInUse = 0;
    std::deque<Array*> m_freed;                       ///< Oldest first; their regions are used again last.
    std::map<std::size_t, FreeStorage> m_freeStorage; ///< By rounded size.
};

} // namespace kp::sim
