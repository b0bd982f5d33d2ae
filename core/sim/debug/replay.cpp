#include "sim/debug/replay.h"

namespace kp::sim {

MemorySnapshot::MemorySnapshot(Memory& memory) : m_memory(memory) {
    memory.forArrays([this](const Array& array) {
        // A row is kept with its buffer, and the heap block by block.
        const bool isRow = array.whole && array.facts.space != ArrayFacts::Space::Heap;
        if (array.host && !array.isFreed && !array.isReadOnly() && !isRow)
            m_copies.emplace_back(array.host, std::vector(array.host, array.host + array.facts.bytes));
    });
}

MemorySnapshot::~MemorySnapshot() {
    for (const auto& [place, bytes] : m_copies)
        std::ranges::copy(bytes, place);
    m_memory.finishHeapChanges(false);
}

} // namespace kp::sim
