#include "sim/checks/shadow.h"

#include <algorithm>
#include <utility>

namespace kp::sim {

namespace {

/// The largest cells, of at most 8 bytes, that all these numbers of bytes are whole multiples of.
int cellShiftFor(std::initializer_list<std::int64_t> sizes) {
    std::uint64_t all = 8;
    for (const std::int64_t size : sizes)
        all |= static_cast<std::uint64_t>(size);
    return std::countr_zero(all);
}

/// Bytes are what a program's memory is made of until its type is known, and most of it is used by the word.
int firstCellShiftOf(const Array& array) {
    const Allocation& layout = array.layout;
    return cellShiftFor({array.facts.elementBytes > 1 ? array.facts.elementBytes : 4, array.facts.bytes,
                         layout.columns * layout.elementBytes, layout.pitch * layout.elementBytes});
}

/// Calls `visit(line, cells)` for the cells [first, end).
template <class Visit> void forLines(std::int64_t first, std::int64_t end, Visit visit) {
    while (first < end) {
        const auto start = static_cast<int>(first % lineCells);
        const auto count = static_cast<int>(std::min<std::int64_t>(end - first, lineCells - start));
        visit(first >> lineShift, allLanes >> (lineCells - count) << start);
        first += count;
    }
}

/// Calls `visit(first, end)` for each run of set cells in `lines`.
template <class Visit> void forRuns(std::span<const Mask> lines, Visit visit) {
    for (std::int64_t line = 0; line < std::ssize(lines); ++line) {
        for (std::uint64_t left = lines[line]; left != 0;) {
            const int first = std::countr_zero(left);
            const int end = first + std::countr_one(left >> first);
            visit(line * lineCells + first, line * lineCells + end);
            left = left >> end << end; // In 64 bits, since `end` may be 32.
        }
    }
}

} // namespace

Shadow::Shadow(const Array& array, bool startsSet) : m_array(array), m_snapshot(array) {
    layOut(firstCellShiftOf(array), startsSet);
    // Padding counts as set, so that a buffer whose elements are all written is all set.
    const Allocation& layout = array.layout;
    for (std::int64_t row = 0; layout.pitch > layout.columns && row < layout.rows; ++row)
        markSet((row * layout.pitch + layout.columns) * layout.elementBytes,
                (layout.pitch - layout.columns) * layout.elementBytes);
}

void Shadow::layOut(int cellShift, bool isSet) {
    m_cellShift = cellShift;
    const std::size_t lines = (cellCount() >> lineShift) + 2;
    m_marks = Pages(lines * sizeof(Marks), Pages::Use::Dense, 0);
    m_set = Pages(lines * sizeof(Mask), Pages::Use::Dense, 0);
    m_wholeLines = Pages((lines / groupLines + 1) * sizeof(Mask), Pages::Use::Sparse, 0);
    m_unsetCells = isSet ? 0 : cellCount();
}

void Shadow::refine(int cellShift) {
    if (cellShift >= m_cellShift)
        return;
    const int coarse = m_cellShift;
    const Pages old = std::move(m_set);
    layOut(cellShift, isAllSet());
    if (!isAllSet())
        forRuns({reinterpret_cast<const Mask*>(old.data()), old.size() / sizeof(Mask)},
                [&](std::int64_t first, std::int64_t end) { markSet(first << coarse, (end - first) << coarse); });
}

void Shadow::fitToElements() {
    const int wanted = firstCellShiftOf(m_array);
    if (wanted > m_cellShift && (isAllSet() || m_unsetCells == cellCount()))
        layOut(wanted, isAllSet());
    refine(wanted);
}

Shadow::Use Shadow::decideUse(std::uint64_t launch, const Code& code, bool changes) {
    const Use wanted = changes || std::ranges::count(m_updaters, &code) > 0 ? Use::Tracked : Use::OnlyRead;
    std::uint64_t use = m_use.load();
    // Of several cores, the first decides. A failed exchange leaves its decision in `use`.
    if (use / 2 != launch && m_use.compare_exchange_strong(use, 2 * launch + static_cast<int>(wanted)))
        return wanted;
    return static_cast<Use>(use % 2);
}

int Shadow::settle(std::int64_t line, bool keeps) {
    const auto marks = std::bit_cast<Marks>(std::exchange(reinterpret_cast<std::uint64_t*>(m_marks.data())[line], 0));
    return keeps && !isAllSet() ? setCellsOf(line, marks.changed) : 0;
}

void Shadow::settleWholeLines(std::int64_t group, bool keeps) {
    const Mask lines = wholeLinesOf(group).load(std::memory_order_relaxed);
    wholeLinesOf(group).store(0, std::memory_order_relaxed);
    for (const int line : Lanes(keeps && !isAllSet() ? lines : 0))
        countAsSet(setCellsOf(group * groupLines + line, allLanes));
}

void Shadow::settleWithinLaunch(std::int64_t line) {
    const Mask before = setCells(line);
    countAsSet(settle(line, true));
    if (const Mask added = setCells(line) & ~before)
        m_setWithinLaunch.emplace_back(line, added);
}

int Shadow::setCellsOf(std::int64_t line, Mask cells) {
    const Mask fresh = cells & ~std::exchange(setLines()[line], setLines()[line] | cells);
    return fresh == allLanes ? lineCells : std::popcount(fresh);
}

void Shadow::markSet(std::int64_t offset, std::int64_t bytes) {
    if (bytes == m_array.facts.bytes)
        m_unsetCells = 0;
    if (isAllSet())
        return;
    refine(cellShiftFor({offset, bytes}));
    forLines(offset >> m_cellShift, (offset + bytes) >> m_cellShift,
             [this](std::int64_t line, Mask cells) { countAsSet(setCellsOf(line, cells)); });
}

void Shadow::markUnset(std::int64_t offset, std::int64_t bytes) {
    refine(cellShiftFor({offset, bytes}));
    // m_set has not been kept up while all was set.
    if (isAllSet())
        forLines(0, cellCount(), [this](std::int64_t line, Mask cells) { setLines()[line] = cells; });
    forLines(offset >> m_cellShift, (offset + bytes) >> m_cellShift, [this](std::int64_t line, Mask cells) {
        m_unsetCells += std::popcount(setLines()[line] & cells);
        setLines()[line] &= ~cells;
    });
}

void Shadow::copySet(std::int64_t offset, const Shadow& source, std::int64_t sourceOffset, std::int64_t bytes) {
    const int shift = source.m_cellShift;
    const std::int64_t firstLine = sourceOffset >> shift >> lineShift;
    const std::int64_t lastLine = (sourceOffset + bytes - 1) >> shift >> lineShift;
    // A copy, since the two ranges may overlap.
    const std::vector<Mask> lines(source.setLines() + firstLine, source.setLines() + lastLine + 1);

    markUnset(offset, bytes);
    // In bytes from the start of the range, so it is 0 or less. Each run is cut to the range.
    const std::int64_t startOfLines = (firstLine << lineShift << shift) - sourceOffset;
    forRuns(lines, [&](std::int64_t first, std::int64_t end) {
        const std::int64_t from = std::max<std::int64_t>(startOfLines + (first << shift), 0);
        const std::int64_t to = std::min(startOfLines + (end << shift), bytes);
        if (from < to)
            markSet(offset + from, to - from);
    });
}

bool Shadow::anySet(std::int64_t offset, std::int64_t bytes) const {
    if (isAllSet())
        return true;
    if (m_unsetCells == cellCount())
        return false;
    Mask found = 0;
    forLines(offset >> m_cellShift, std::min(((offset + bytes - 1) >> m_cellShift) + 1, cellCount()),
             [&](std::int64_t line, Mask cells) { found |= setCells(line) & cells; });
    return found != 0;
}

bool Shadow::allSet(std::int64_t offset, std::int64_t bytes) const {
    Mask missing = 0;
    forLines(offset >> m_cellShift, ((offset + bytes - 1) >> m_cellShift) + 1,
             [&](std::int64_t line, Mask cells) { missing |= ~setCells(line) & cells; });
    return missing == 0 || isAllSet();
}

bool Shadow::keepChanges(bool isUsersKernel) {
    m_wasWritten |= isUsersKernel && !m_snapshot.isEmpty();
    const bool isDifferent = m_snapshot.differs();
    m_snapshot.clear();
    m_setWithinLaunch.clear();
    return isDifferent;
}

void Shadow::undoChanges() {
    m_snapshot.restore();
    for (const auto& [line, cells] : m_setWithinLaunch) {
        m_unsetCells += std::popcount(cells);
        setLines()[line] &= ~cells;
    }
    m_snapshot.clear();
    m_setWithinLaunch.clear();
}

} // namespace kp::sim
