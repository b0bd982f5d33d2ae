#include "sim/checks/clean_launches.h"

#include "sim/checks/shadow.h"

#include <algorithm>

namespace kp::sim {

CleanLaunches::Key CleanLaunches::keyOf(const Grid& grid) {
    const Launch& launch = grid.launch;
    const AccessPatterns& patterns = grid.code.patterns;
    std::string deciding;
    for (std::int64_t byte = 0; byte < std::ssize(launch.arguments); ++byte) {
        if (*patterns.decidingArguments & AccessPatterns::bitOfArgumentByte(byte))
            deciding += static_cast<char>(launch.arguments[byte]);
    }
    for (const AccessPatterns::Setting& setting : patterns.decidingSettings)
        deciding.append(reinterpret_cast<const char*>(setting.bytes.data()), setting.bytes.size());
    return {launch.grid, launch.block, launch.sharedBytes, std::move(deciding)};
}

void CleanLaunches::remember(const Grid& grid) {
    const AccessPatterns& patterns = grid.code.patterns;
    // A setting that the launch writes is data like any other.
    const auto isWritten = [&](const AccessPatterns::Setting& setting) {
        return grid.footprint.writes(*setting.variable);
    };
    if (!patterns.decidingArguments || grid.launch.isCooperative ||
        std::ranges::any_of(patterns.decidingSettings, isWritten))
        return;
    // A loop whose arguments change every time would fill the table without end.
    constexpr std::size_t mostLaunches = 4096;
    if (m_known.size() == mostLaunches)
        m_known.clear();
    std::vector<Use> uses;
    for (const Footprint::Entry& entry : grid.footprint.entries())
        uses.push_back({entry.array, grid.footprint.reads(*entry.array), grid.footprint.writes(*entry.array)});
    Known& known = m_known[keyOf(grid)];
    known = {std::move(uses), known.times + 1};
}

bool CleanLaunches::vouchFor(Grid& grid) const {
    if (!grid.code.patterns.decidingArguments || grid.launch.isCooperative || grid.touchMap)
        return false;
    const auto known = m_known.find(keyOf(grid));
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
