#include "sim/checks/clean_launches.h"

#include "sim/checks/shadow.h"

#include <algorithm>

namespace kp::sim {

CleanLaunches::Key CleanLaunches::keyOf(const Launch& launch, std::uint64_t decidingArguments) {
    std::string arguments;
    for (std::int64_t byte = 0; byte < std::ssize(launch.arguments); ++byte) {
        if (decidingArguments & AccessPatterns::bitOfArgumentByte(byte))
            arguments += static_cast<char>(launch.arguments[byte]);
    }
    return {launch.grid, launch.block, launch.sharedBytes, std::move(arguments)};
}

void CleanLaunches::remember(const Grid& grid) {
    const std::optional<std::uint64_t>& deciding = grid.code.patterns.decidingArguments;
    if (!deciding || grid.launch.isCooperative)
        return;
    // A loop whose arguments change every time would fill the table without end.
    constexpr std::size_t mostLaunches = 4096;
    if (m_known.size() == mostLaunches)
        m_known.clear();
    std::vector<Use> uses;
    for (const Footprint::Entry& entry : grid.footprint.entries())
        uses.push_back({entry.array, grid.footprint.reads(*entry.array), grid.footprint.writes(*entry.array)});
    Known& known = m_known[keyOf(grid.launch, *deciding)];
    known = {std::move(uses), known.times + 1};
}

bool CleanLaunches::vouchFor(Grid& grid) const {
    const std::optional<std::uint64_t>& deciding = grid.code.patterns.decidingArguments;
    if (!deciding || grid.launch.isCooperative || grid.touchMap)
        return false;
    const auto known = m_known.find(keyOf(grid.launch, *deciding));
    // In an array that is all set, a read finds nothing unset and a write has nothing to set.
    const auto isAllSet = [](const Use& use) {
        return !use.array->isFreed && (!use.array->shadow || use.array->shadow->isAllSet());
    };
    // Only under the Screen does it show whether a second launch changes anything. If not, Repeats skips the rest.
    const int timesNeeded = grid.supervision.skipsRepeats ? 2 : 1;
    if (known == m_known.end() || known->second.times < timesNeeded ||
        !std::ranges::all_of(known->second.uses, isAllSet))
        return false;
    for (const Use& use : known->second.uses) {
        if (use.reads)
            grid.footprint.note(*use.array, AccessKind::Read);
        if (use.writes)
            grid.footprint.note(*use.array, AccessKind::Write);
    }
    return true;
}

} // namespace kp::sim
