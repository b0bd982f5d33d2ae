#include "sim/checks/checker.h"

#include <algorithm>
#include <list>
#include <ranges>
#include <utility>

namespace kp::sim {

namespace {

/// An invalid pass mostly ends at the first array that is used otherwise than was thought. A kernel with thousands of
/// arrays would need as many passes, so after these few one runs to its end.
constexpr int mostPassesEndedEarly = 4;

/// The examiner keeps about 100 bytes a cell, so this is 200 MB.
constexpr std::size_t linesOfRound = 1 << 16;

/// A launch that was cut short would be cut elsewhere another time, so it is not run again.
bool isCutShort(const Grid& grid) {
    return grid.ending == Grid::Ending::TimedOut || grid.ending == Grid::Ending::Stopped;
}

std::vector<std::uint64_t> sorted(const SuspectLines& lines) {
    std::vector<std::uint64_t> all(lines.begin(), lines.end());
    std::ranges::sort(all);
    return all;
}

void addAll(std::span<const Incident> incidents, Grid& grid) {
    for (const Incident& incident : incidents)
        grid.incidents.add(incident);
}

} // namespace

void Checker::watch(Array& array, bool startsSet) {
    array.shadow = &m_shadows.try_emplace(array.region, array, startsSet).first->second;
    m_memory.describe(array);
}

void Checker::forget(Array& array) {
    m_shadows.erase(array.region);
    array.shadow = nullptr;
    m_memory.describe(array);
}

/// On all cores, if the launch is large enough to pay for waking them.
void Checker::forEachScreen(const Pass& pass, const std::function<void(Screen&)>& work) {
    constexpr std::int64_t blocksWorthTheCores = 256;
    const auto screens = static_cast<std::int64_t>(m_screensInUse);
    m_runner.team().forRanges(screens, volume(pass.grid.launch.grid) >= blocksWorthTheCores ? 1 : screens,
                              [&](std::int64_t first, std::int64_t end) {
                                  for (std::int64_t screen = first; screen < end; ++screen)
                                      work(m_screens[screen]);
                              });
}

void Checker::runScreened(Pass& pass, Examination* examination) {
    std::list<Examiner> examiners;
    pass.grid.isInOrder = pass.isInOrder;
    pass.grid.newObserver = [&] {
        const std::lock_guard lock(m_screensMutex);
        Screen& screen = m_screensInUse++ < m_screens.size() ? m_screens[m_screensInUse - 1] : m_screens.emplace_back();
        screen.begin(pass, examination ? &examiners.emplace_back(*examination) : nullptr);
        return &screen;
    };
    m_runner.run(pass.grid);
    pass.grid.newObserver = nullptr;
    forEachScreen(pass, &Screen::endPass);
    forEachScreen(pass, &Screen::reviewPass);
    pass.suspectAliasedLines();
}

void Checker::finish(Pass& pass, bool keeps) {
    pass.mergedBeforeGridBarrier.drain(
        [keeps](Shadow& shadow, std::int64_t line) { shadow.countAsSet(shadow.settle(line, keeps)); });
    forEachScreen(pass, [keeps](Screen& screen) { screen.settle(keeps); });
    for (; m_screensInUse > 0; --m_screensInUse)
        m_screens[m_screensInUse - 1].finishSettling(keeps);
    for (const Footprint::Entry& entry : pass.grid.footprint.entries()) {
        if (Shadow* shadow = entry.array->shadow; shadow && keeps)
            entry.array->history.version += shadow->keepChanges(!pass.grid.launch.kernel->isLibrarys);
        else if (shadow)
            shadow->undoChanges();
    }
    m_memory.finishHeapChanges(keeps);
}

void Checker::learnFromInvalid(const Pass& pass, Code& code) {
    for (Shadow* shadow : pass.writtenAfterReads)
        shadow->expectUpdatesBy(code);
    for (const auto& [array, shift] : pass.finerCells) {
        if (array->shadow)
            array->shadow->refine(shift);
        else
            code.sharedArrays[array->region - 1].cellShift = shift;
    }
}

std::span<const std::uint64_t> Checker::Rounds::nextRound() const {
    return std::span(lines).subspan(linesDone, std::min(lines.size() - linesDone, linesOfRound));
}

void Checker::planRounds(Pass& pass, Progress& progress) {
    std::optional<Rounds>& rounds = progress.rounds;
    // The usual lines stay, since a loop that swaps its buffers comes back to them.
    if (rounds && pass.suspectLines.size() + rounds->lines.size() <= linesOfRound)
        pass.suspectLines.insert(rounds->lines.begin(), rounds->lines.end());
    rounds = Rounds{.lines = sorted(pass.suspectLines)};
    if (pass.grid.ending == Grid::Ending::Abandoned)
        rounds->prefixAccesses = pass.accesses;
}

void Checker::learnFromRound(const Pass& pass, const Examination& examination, KernelHistory& history,
                             Progress& progress) {
    Rounds& rounds = *progress.rounds;
    std::vector<Incident> found = pass.grid.incidents.races();
    // The grid of the last round also reports what the earlier ones have found.
    if (progress.isKept)
        addAll(rounds.found, pass.grid);
    std::ranges::move(found, std::back_inserter(rounds.found));
    rounds.arraysWithErrors.insert(examination.arraysWithErrors.begin(), examination.arraysWithErrors.end());
    if (rounds.isNextRoundLast() || progress.isKept)
        learnFromLastRound(pass, history, progress);
    else
        rounds.linesDone += linesOfRound;
}

void Checker::learnFromLastRound(const Pass& pass, KernelHistory& history, Progress& progress) {
    Rounds rounds = *std::exchange(progress.rounds, std::nullopt);
    const bool isOfPrefix = rounds.prefixAccesses.has_value();
    const auto hasFound = [&](auto property, auto value) {
        return std::ranges::count(rounds.found, value, property) > 0;
    };
    history.hasRace |= hasFound(&Incident::cause, Incident::Cause::Race);

    // What has drawn suspicion on an array with an error has its finding now. A launch that races stays in order so
    // that its results repeat, unless it is too long for that.
    bool explainsMore = false;
    for (const auto& [suspect, region] : pass.suspects) {
        if (rounds.arraysWithErrors.contains(region))
            explainsMore |= history.explained.insert(suspect).second;
    }
    if (explainsMore)
        history.runsInOrder = history.hasRace && !isOfPrefix;
    // Whether aliased pointers are used in a harmless order depends on the code alone, and all their lines are suspect.
    const bool hasAliases = !pass.aliases.isEmpty() && hasFound(&Incident::hazard, Incident::Hazard::Aliased);
    if (hasAliases && !isOfPrefix && history.explained.insert(&pass.grid.code).second)
        history.runsInOrder = history.hasRace;

    const bool isHarmless = rounds.arraysWithErrors.empty() && !hasAliases;
    history.usualLines.clear();
    if (isHarmless && !isOfPrefix && rounds.lines.size() <= linesOfRound)
        history.usualLines = std::move(rounds.lines);

    progress.provisional.clear();
    if (!isOfPrefix || progress.isKept)
        return;
    // The rest of the launch is still to come, and what the prefix has shown must outlive this pass.
    history.hasCleanPrefix = !explainsMore;
    for (Incident& incident : rounds.found) {
        incident.isCountPartial = true;
        const bool willBeOverlooked = explainsMore && incident.cause != Incident::Cause::MildRace;
        (willBeOverlooked ? progress.errorsOfPrefix : progress.provisional).push_back(std::move(incident));
    }
}

/// Bounds, barriers and variables are checked as ever. Nothing can make it run again, so no page is saved.
void Checker::runWithoutScreen(Grid& grid) {
    // Those checks are made only where there is an observer.
    Observer idle;
    grid.newObserver = [&idle] { return &idle; };
    grid.hearing = Hearing::None;
    grid.yieldsToUnset = false;
    m_runner.run(grid);
    grid.newObserver = nullptr;
    for (const Footprint::Entry& entry : grid.footprint.entries())
        entry.array->history.version += grid.footprint.writes(*entry.array);
}

/// The first block on each core then takes no short cut in shared memory, which pays only if enough others follow.
bool Checker::expectsSharedAlike(const Grid& grid) const {
    constexpr std::int64_t leastBlocksOfCore = 8;
    return grid.code.patterns.isSharedAlikeInBlocks &&
           volume(grid.launch.grid) >= leastBlocksOfCore * m_runner.team().size();
}

void Checker::makePass(Code& code, Grid& grid, Progress& progress) {
    KernelHistory& history = m_histories[&code];
    std::optional<Rounds>& rounds = progress.rounds;
    const bool mayStopAtPrefix = history.runsInOrder && !history.hasCleanPrefix;
    Pass pass{.grid = grid,
              .explained = history.explained,
              .aliases = {grid.launch, m_memory, m_restricted},
              .isInOrder = history.runsInOrder || rounds,
              .runsToEnd = progress.invalidPasses >= mostPassesEndedEarly,
              .endsAfterSuspicion = mayStopAtPrefix && !rounds,
              .expectsExclusiveWrites =
                  !history.runsInOrder && !rounds && history.doubts == 0 && !code.polls && !grid.launch.isCooperative,
              .expectsSharedAlike = history.doubts < 2 && expectsSharedAlike(grid),
              .lastAccess = rounds ? rounds->prefixAccesses.value_or(INT64_MAX) : INT64_MAX};
    std::optional<Examination> examination;
    if (rounds)
        examination.emplace(rounds->nextRound(), pass);
    grid.nearsFinding = progress.wasSuspect && mayStopAtPrefix;
    runScreened(pass, examination ? &*examination : nullptr);

    if (m_inOtherOrder && examination && examination->hasRace && !pass.isInvalid())
        history.reversal = examination->hasRaceInWarp ? Grid::Reversal::OfLanes : Grid::Reversal::OfWarps;
    // The pass counts once every suspect line of the whole launch has been judged.
    const auto isUnexamined = [&](std::uint64_t line) {
        return !examination || !examination->suspectLines.contains(line);
    };
    const bool knowsAllLines = rounds && !rounds->isOfUsualLines;
    const bool hasNewLines = !knowsAllLines && std::ranges::any_of(pass.suspectLines, isUnexamined);
    const bool hasMoreToExamine = rounds && (rounds->prefixAccesses || !rounds->isNextRoundLast());
    const bool isJudged = !hasNewLines && !hasMoreToExamine && !pass.isInvalid();
    progress.isKept = isCutShort(grid) || (isJudged && history.reversal == Grid::Reversal::None);
    finish(pass, progress.isKept);

    const bool isComplete = progress.isKept && grid.ending == Grid::Ending::Complete && !grid.hasFault;
    if (isComplete && pass.suspects.empty() && history.isUnsuspected())
        history.cleanLaunches.remember(grid);
    history.doubts += pass.hasDoubt ? 1 : 0;
    progress.wasSuspect |= !pass.suspects.empty();
    if (pass.isInvalid()) {
        ++progress.invalidPasses;
        learnFromInvalid(pass, code);
        rounds.reset(); // Finer cells make other lines.
        return;
    }
    // The lines of a pass on all cores depend on chance, so a pass in order has to find them again.
    const bool foundThemInOrder = hasNewLines && std::exchange(history.runsInOrder, true);
    if (foundThemInOrder)
        planRounds(pass, progress);
    else if (examination)
        learnFromRound(pass, *examination, history, progress);
}

/// Nothing is examined: what counts is what it leaves in memory.
void Checker::makeReversedPass(Code& code, Grid& grid, Progress& progress) {
    const KernelHistory& history = m_histories[&code];
    Pass pass{.grid = grid,
              .explained = history.explained,
              .aliases = {grid.launch, m_memory, m_restricted},
              .isInOrder = true,
              .runsToEnd = true};
    grid.reversal = history.reversal;
    runScreened(pass, nullptr);
    progress.isKept = isCutShort(grid) || !pass.isInvalid();
    finish(pass, progress.isKept);
    learnFromInvalid(pass, code);
}

bool Checker::run(Code& code, const Attempt& attempt) {
    const KernelHistory& history = m_histories[&code];
    Progress progress;
    if (!history.usualLines.empty())
        progress.rounds = Rounds{.lines = history.usualLines, .isOfUsualLines = true};
    for (bool metUnset = false; !progress.isKept && !metUnset;) {
        attempt([&](Grid& grid) {
            if (history.isUnsuspected() && history.cleanLaunches.vouchFor(grid)) {
                runWithoutScreen(grid);
                progress.isKept = true;
            } else if (history.reversal == Grid::Reversal::None) {
                makePass(code, grid, progress);
            } else {
                makeReversedPass(code, grid, progress);
            }
            metUnset = grid.metUnset;
            if (progress.isKept) {
                addAll(progress.errorsOfPrefix, grid);
                addAll(progress.provisional, grid);
            }
        });
    }
    return progress.isKept;
}

std::vector<Incident> Checker::unwrittenOutputs() const {
    std::vector<Incident> incidents;
    for (const Shadow& shadow : std::views::values(m_shadows)) {
        const Allocation& layout = shadow.array().layout;
        if (shadow.isAllSet() || !shadow.wasWritten())
            continue;
        Incident incident{.cause = Incident::Cause::Unwritten, .count = 0, .array = shadow.array().facts};
        for (std::int64_t row = 0; row < layout.rows; ++row) {
            for (std::int64_t column = 0; column < layout.columns; ++column) {
                if (shadow.anySet((row * layout.pitch + column) * layout.elementBytes, layout.elementBytes))
                    continue;
                // A finding counts the elements without the padding of the rows.
                incident.furthestOffset = (row * layout.columns + column) * layout.elementBytes;
                incident.offset = incident.count++ == 0 ? incident.furthestOffset : incident.offset;
            }
        }
        if (incident.count > 0)
            incidents.push_back(incident);
    }
    return incidents;
}

} // namespace kp::sim
