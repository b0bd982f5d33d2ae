#pragma once

#include "sim/checks/page_snapshot.h"
#include "sim/op.h"

#include <atomic>

namespace kp::sim {

struct Code;

/// The checks see an array as cells, each as large as the smallest access to it, and cells in lines of 32.
constexpr int lineShift = 5;
constexpr int lineCells = 1 << lineShift;
/// A group of lines has a bit of a Mask for each.
constexpr int groupLines = 32;

/// The cells that one lane touches, if the first is cell 0 and each has 1 << `shift` bytes.
constexpr Mask cellsOfLane(int bytes, int shift) { return allLanes >> (lineCells - (bytes >> shift)); }

/// What has been done to the cells of a line. A read is `plain`, an atomic has `changed` the cell, and a write is both.
/// Two accesses clash where one's `plain` meets the other's `changed`: so all pairs but two reads or two atomics.
struct Marks {
    Mask plain = 0;
    Mask changed = 0;

    static Marks of(AccessKind kind, Mask cells) {
        return {kind == AccessKind::Atomic ? 0 : cells, kind == AccessKind::Read ? 0 : cells};
    }
    Mask touched() const { return plain | changed; }
    Mask clashesWith(Marks other) const { return (plain & other.changed) | (changed & other.plain); }
    void operator|=(Marks other) {
        plain |= other.plain;
        changed |= other.changed;
    }
};

/// The shadow memory of an array in global memory: three bits a cell, and a copy of each page that a launch
/// changes. Untouched parts cost nothing.
///
/// A cell that is not initialised holds zero, so a page of such cells needs no copy.
class Shadow {
public:
    /// Most arrays are only read by a launch, and then nothing about the reads need be kept. That is assumed where the
    /// first access is a read. If a write follows after all, the pass is invalid.
    enum class Use { OnlyRead, Tracked };

    /// With `startsSet` every cell counts as initialised.
    Shadow(const Array& array, bool startsSet);

    const Array& array() const { return m_array; }
    int cellShift() const { return m_cellShift; }
    /// Between launches only. It does nothing where the cells are this small already.
    void refine(int cellShift);
    /// After a change of the array's type: takes cells of the new size, unless that would lose anything.
    void fitToElements();

    /// The launch's first access decides its use. Safe from any thread.
    Use useIn(std::uint64_t launch, const Code& code, bool changes) {
        const std::uint64_t use = m_use.load(std::memory_order_relaxed);
        return use / 2 == launch ? static_cast<Use>(use % 2) : decideUse(launch, code, changes);
    }
    /// From now on it is tracked in launches of this code, even if they begin by reading it.
    void expectUpdatesBy(const Code& code) { m_updaters.push_back(&code); }

    /// Adds what a block did, and returns what others had done before. Safe from any thread.
    Marks merge(std::int64_t line, Marks marks) {
        // Both masks change in one step, so of two blocks that clash, the later always sees the earlier.
        return std::bit_cast<Marks>(std::atomic_ref(reinterpret_cast<std::uint64_t*>(m_marks.data())[line])
                                        .fetch_or(std::bit_cast<std::uint64_t>(marks), std::memory_order_relaxed));
    }

    /// For a line that will soon be merged.
    void prefetchMarks(std::int64_t line) const { __builtin_prefetch(m_marks.data() + line * sizeof(Marks), 1); }

    /// For ExclusiveMarks: notes that every cell of these lines of a group has been written, and returns the lines of
    /// which that was known. Safe from any thread.
    Mask mergeWholeLines(std::int64_t group, Mask lines) {
        return wholeLinesOf(group).fetch_or(lines, std::memory_order_relaxed);
    }
    bool isWrittenWhole(std::int64_t line) const {
        return (wholeLinesOf(line / groupLines).load(std::memory_order_relaxed) >> line % groupLines & 1) != 0;
    }
    /// Forgets them. With `keeps`, they are initialised from now on.
    void settleWholeLines(std::int64_t group, bool keeps);

    /// Forgets a launch's marks on a line. With `keeps`, the cells that it changed are initialised from now on.
    /// It is safe for different lines at once, and returns how many cells that has set, for countAsSet().
    [[nodiscard]] int settle(std::int64_t line, bool keeps);
    void countAsSet(std::int64_t cells) { m_unsetCells -= cells; }
    /// The same with `keeps` at a barrier of the whole grid, where the launch may still be undone.
    void settleWithinLaunch(std::int64_t line);

    bool isAllSet() const { return m_unsetCells == 0; }
    Mask setCells(std::int64_t line) const { return setLines()[line]; }
    void markSet(std::int64_t offset, std::int64_t bytes);
    void markUnset(std::int64_t offset, std::int64_t bytes);
    /// Makes the range as initialised as that of `source`, which is not all set, and may be this shadow.
    void copySet(std::int64_t offset, const Shadow& source, std::int64_t sourceOffset, std::int64_t bytes);
    /// Whether any cell of the range is initialised, or each.
    bool anySet(std::int64_t offset, std::int64_t bytes) const;
    bool allSet(std::int64_t offset, std::int64_t bytes) const;

    /// Before these bytes are changed in this launch. Safe from any thread.
    void save(std::uint64_t launch, std::int64_t offset, std::int64_t bytes) {
        m_snapshot.save(launch, offset, bytes,
                        [this](std::int64_t start, std::int64_t size) { return !anySet(start, size); });
    }
    void setOriginal(OriginalContents original) { m_snapshot.setOriginal(std::move(original)); }
    /// Whether the launch has changed the page of this byte.
    bool isSaved(std::uint64_t launch, std::int64_t offset) const { return m_snapshot.isSaved(launch, offset); }
    std::uint32_t* pageTags() const { return m_snapshot.tags(); }
    /// Ends a launch. True if any byte is different from before.
    bool keepChanges(bool isUsersKernel);
    void undoChanges();
    /// Whether a launch of one of the user's kernels has written to it.
    bool wasWritten() const { return m_wasWritten; }

private:
    /// Starts anew with cells of this size.
    void layOut(int cellShift, bool isSet);
    std::int64_t cellCount() const { return (m_array.facts.bytes + (1 << m_cellShift) - 1) >> m_cellShift; }
    Mask* setLines() const { return reinterpret_cast<Mask*>(m_set.data()); }
    std::atomic_ref<Mask> wholeLinesOf(std::int64_t group) const {
        return std::atomic_ref(reinterpret_cast<Mask*>(m_wholeLines.data())[group]);
    }
    Use decideUse(std::uint64_t launch, const Code& code, bool changes);
    /// Returns how many were unset.
    int setCellsOf(std::int64_t line, Mask cells);

    const Array& m_array;
    int m_cellShift = 0;
    std::int64_t m_unsetCells = 0; ///< Where it is 0, m_set is not kept up. Padding counts as set.
    bool m_wasWritten = false;
    std::atomic<std::uint64_t> m_use = 0; ///< The launch, doubled, plus its Use.
    std::vector<const Code*> m_updaters;  ///< See expectUpdatesBy().
    Pages m_marks; ///< Marks for each line: what the blocks of the running launch have done. All zero between launches.
    Pages m_set;   ///< A Mask for each line: the cells that were set before the launch, or before its last grid.sync().
    Pages m_wholeLines; ///< A Mask for each group of lines. All zero between launches.
    PageSnapshot m_snapshot;
    std::vector<std::pair<std::int64_t, Mask>> m_setWithinLaunch; ///< By line: what settleWithinLaunch() has set.
};

} // namespace kp::sim
