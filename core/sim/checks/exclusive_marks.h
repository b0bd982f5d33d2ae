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
class ExclusiveMarks {
public:
    /// `merged` gets the lines that this is the first to mark in their shadows.
    explicit ExclusiveMarks(MergedLines& merged) : m_merged(merged) {}

    /// False for a doubt.
    [[gnu::always_inline]] bool add(Shadow& shadow, std::int64_t number, Marks marks) {
        const std::uint64_t key = lineKey(shadow.array(), number);
        Entry& entry = m_entries[placeOf(key)];
        if (entry.key != key) {
            const bool isSure = release(entry);
            entry = {key, &shadow, marks};
            return isSure;
        }
        const Mask clashes = entry.marks.clashesWith(marks);
        entry.marks |= marks;
        return clashes == 0;
    }

    /// Moves all marks into their shadows. False for a doubt.
    bool releaseAll() {
        bool isSure = true;
        for (const std::uint16_t place : m_taken) {
            isSure &= release(m_entries[place]);
            m_entries[place] = {};
        }
        m_taken.clear();
        return isSure;
    }

private:
    struct Entry {
        std::uint64_t key = 0; ///< No line has 0.
        Shadow* shadow = nullptr;
        Marks marks;
    };

    static constexpr std::size_t places = 1024;

    /// The lines of a row follow each other, and rows that are a power of two apart do not share their places.
    static std::size_t placeOf(std::uint64_t key) {
        return (key + (key >> 10) * 37 + (key >> regionShift) * 331) % places;
    }

    [[gnu::always_inline]] bool release(const Entry& entry) {
        if (!entry.shadow) {
            m_taken.push_back(static_cast<std::uint16_t>(&entry - m_entries.data()));
            return true;
        }
        const auto number = static_cast<std::int64_t>(entry.key & ((std::uint64_t{1} << regionShift) - 1));
        const Marks before = entry.shadow->merge(number, entry.marks);
        if (before.touched() == 0)
            m_merged.add(*entry.shadow, number);
        return before.clashesWith(entry.marks) == 0;
    }

    MergedLines& m_merged;
    std::array<Entry, places> m_entries;
    std::vector<std::uint16_t> m_taken;
};

} // namespace kp::sim
