#pragma once

#include "sim/checks/pass.h"

namespace kp::sim {

/// The quickest way to check global memory, for the many kernels in which a cell that is written belongs to one thread.
///
/// It keeps only marks, with no threads, barriers or blocks. So any two marks that clash are a doubt, though they may
/// be in order. The launch is then made again without it, and so are the kernel's later ones. See
/// Pass::expectsExclusiveWrites.
///
/// The marks lie in a cache that outlasts a block, since the next mostly touches the same lines. They go into the
/// shadow, where they meet those of other cores, when their place is needed.
///
/// Most kernels write their output in whole lines. Any other mark clashes with such a line, so one bit says all about
/// it, and the far larger marks of its cells are never touched.
class ExclusiveMarks {
public:
    /// `merged` gets the lines that this is the first to mark in their shadows.
    explicit ExclusiveMarks(MergedLines& merged) : m_merged(merged) {}

    /// `key` is the line's lineKey(). False for a doubt.
    [[gnu::always_inline]] bool add(Shadow& shadow, std::uint64_t key, Marks marks) {
        if (marks.changed == allLanes)
            return addWhole(shadow, key);
        Entry& entry = m_entries[placeOf(key)];
        if (entry.key != key) {
            const bool isSure = release(entry);
            entry = {key, &shadow, marks};
            shadow.prefetchMarks(numberOfLine(key));
            return isSure;
        }
        const Mask clashes = entry.marks.clashesWith(marks);
        entry.marks |= marks;
        return clashes == 0;
    }

    /// Moves all marks into their shadows. False for a doubt.
    bool releaseAll();
    /// Once all cores have released theirs: whether none of the merged lines has also been written whole.
    bool avoidsWholeLines() const;
    /// Clears the bits of the whole lines, as Shadow::settleWholeLines(). One core at a time.
    void settleWholeLines(bool keeps);

private:
    struct Entry {
        std::uint64_t key = 0; ///< No line has 0.
        Shadow* shadow = nullptr;
        Marks marks;
    };

    /// Whole lines of one group, on their way to the shadow.
    struct WholeLines {
        std::uint64_t key = 0; ///< That of its first line.
        Shadow* shadow = nullptr;
        Mask lines = 0;
    };

    static constexpr std::size_t places = 1024;
    static constexpr int wholePlacesShift = 7;

    /// The lines of a row follow each other, and rows that are a power of two apart do not share their places.
    static std::size_t placeOf(std::uint64_t key) {
        return (key + (key >> 10) * 37 + (key >> regionShift) * 331) % places;
    }

    [[gnu::always_inline]] bool addWhole(Shadow& shadow, std::uint64_t key) {
        const Mask line = laneBit(static_cast<int>(key % groupLines));
        const std::uint64_t keyOfGroup = key - key % groupLines;
        // Fibonacci hashing, for the rows of a block lie any number of groups apart.
        WholeLines& whole = m_whole[keyOfGroup / groupLines * 0x9E3779B97F4A7C15 >> (64 - wholePlacesShift)];
        if (whole.key != keyOfGroup)
            return release(std::exchange(whole, {keyOfGroup, &shadow, line}));
        return (std::exchange(whole.lines, whole.lines | line) & line) == 0;
    }

    bool release(const Entry& entry);
    bool release(const WholeLines& whole);

    MergedLines& m_merged;
    std::array<Entry, places> m_entries;
    std::vector<std::uint16_t> m_taken;
    std::array<WholeLines, 1 << wholePlacesShift> m_whole;
    MergedLines m_groups; ///< Those in which this was the first to set a bit.
};

} // namespace kp::sim
