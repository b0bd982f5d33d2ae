#include "sim/checks/exclusive_marks.h"

namespace kp::sim {

bool ExclusiveMarks::release(const Entry& entry) {
    if (!entry.shadow) {
        m_taken.push_back(static_cast<std::uint16_t>(&entry - m_entries.data()));
        return true;
    }
    const std::int64_t number = numberOfLine(entry.key);
    if (entry.marks.changed == allLanes)
        return addWhole(*entry.shadow, entry.key);
    const Marks before = entry.shadow->merge(number, entry.marks);
    if (before.touched() == 0)
        m_merged.add(*entry.shadow, number);
    // Only avoidsWholeLines() is sure to see a whole line. Looking here too ends a hopeless pass early.
    return before.clashesWith(entry.marks) == 0 && !entry.shadow->isWrittenWhole(number);
}

bool ExclusiveMarks::release(const WholeLines& whole) {
    if (!whole.shadow)
        return true;
    const std::int64_t group = numberOfLine(whole.key) / groupLines;
    const Mask before = whole.shadow->mergeWholeLines(group, whole.lines);
    if (before == 0)
        m_groups.add(*whole.shadow, group);
    return (before & whole.lines) == 0;
}

bool ExclusiveMarks::releaseAll() {
    bool isSure = true;
    for (const std::uint16_t place : m_taken) {
        isSure &= release(m_entries[place]);
        m_entries[place] = {};
    }
    m_taken.clear();
    for (WholeLines& whole : m_whole) {
        if (whole.shadow)
            isSure &= release(std::exchange(whole, {}));
    }
    return isSure;
}

bool ExclusiveMarks::avoidsWholeLines() const {
    bool meetsAny = false;
    m_merged.forEach([&](const Shadow& shadow, std::int64_t line) { meetsAny |= shadow.isWrittenWhole(line); });
    return !meetsAny;
}

void ExclusiveMarks::settleWholeLines(bool keeps) {
    m_groups.drain([keeps](Shadow& shadow, std::int64_t group) { shadow.settleWholeLines(group, keeps); });
}

} // namespace kp::sim
