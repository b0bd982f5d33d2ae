#pragma once

#include "sim/checks/clean_launches.h"
#include "sim/checks/examiner.h"
#include "sim/checks/screen.h"
#include "sim/grid_runner.h"

namespace kp::sim {

/// Runs launches under the checks of memory. Each launch takes one or more passes, and all but the last are undone:
///
/// 1. On all cores, under the Screen. If that suspects nothing, this is all, so correct kernels are fast.
/// 2. On one core, in the order of the blocks, to get suspect lines that are the same on every run.
/// 3. The same with the Examiner, which judges those lines. It takes only so many at once, so there may be several
/// rounds.
///
/// Of a long launch, passes 2 and 3 cover only a prefix. If that has errors, the launch then runs on all cores after
/// all, and what has been explained is overlooked. So a mistake that every thread makes costs about a second. A warning
/// excuses nothing, since the same accesses may make an error further on.
///
/// A launch that is sure to make the same accesses as one of the CleanLaunches needs no Screen.
class Checker {
public:
    /// Makes a fresh Grid for the launch, and calls `run` with it.
    using Attempt = std::function<void(const std::function<void(Grid&)>& run)>;

    /// For `inOtherOrder`, see SimulatorTuning.
    Checker(const RestrictedParameters& restricted, Memory& memory, GridRunner& runner, bool inOtherOrder)
        : m_restricted(restricted), m_memory(memory), m_runner(runner), m_inOtherOrder(inOtherOrder) {}

    /// Gives an array in global memory a shadow.
    void watch(Array& array, bool startsSet);
    void forget(Array& array);

    /// Makes as many passes as it takes. The last one's grid holds the launch's output and incidents.
    /// False where the code has met an unset value, and all is undone.
    bool run(Code& code, const Attempt& attempt);

    /// For each buffer that the user's kernels wrote to only in part, and that nothing else has set.
    std::vector<Incident> unwrittenOutputs() const;

private:
    /// What earlier passes with a kernel have shown, which saves passes in its later launches.
    struct KernelHistory {
        bool runsInOrder = false; ///< Its launches skip the pass on all cores.
        /// After the first doubt its passes do not expect exclusive writes, and after the second nothing at all.
        int doubts = 0;
        bool hasRace = false; ///< One that is an error. Its results then repeat only in order.
        bool hasCleanPrefix =
            false; ///< The prefix of a long launch was suspect but had no new error, so all is examined.
        std::set<Suspect> explained; ///< See Pass::explained.
        /// Sorted. They were suspect in launches without errors, as a flag or a lock is in each. To examine them at
        /// once saves the pass that would find them again.
        std::vector<std::uint64_t> usualLines;
        Grid::Reversal reversal = Grid::Reversal::None; ///< For "Run in another order", once a race is known.
        CleanLaunches cleanLaunches;

        bool isUnsuspected() const { return !runsInOrder && explained.empty() && reversal == Grid::Reversal::None; }
    };

    /// The examination of a launch's suspect lines, in as many rounds as they need.
    struct Rounds {
        std::vector<std::uint64_t> lines; ///< Sorted.
        std::size_t linesDone = 0;
        std::optional<std::int64_t> prefixAccesses; ///< The length of the prefix, where only that is examined.
        bool isOfUsualLines = false;                ///< `lines` is a guess, so a round may come upon further ones.
        std::vector<Incident> found;                ///< By the rounds so far.
        std::set<std::uint32_t> arraysWithErrors;   ///< By their regions.

        std::span<const std::uint64_t> nextRound() const;
        bool isNextRoundLast() const { return linesDone + nextRound().size() == lines.size(); }
    };

    /// How far the passes over one launch have come.
    struct Progress {
        bool isKept = false;     ///< The last pass was not undone, so the launch is over.
        bool wasSuspect = false; ///< In any pass.
        int invalidPasses = 0;
        std::optional<Rounds> rounds; ///< If there are any, the next pass is one of them.
        /// Found in the prefix, and overlooked from then on.
        std::vector<Incident> errorsOfPrefix;
        /// Found in the prefix, and found again when all is examined. They count only if the time runs out before.
        std::vector<Incident> provisional;
    };

    void makePass(Code& code, Grid& grid, Progress& progress);
    void makeReversedPass(Code& code, Grid& grid, Progress& progress);
    void runWithoutScreen(Grid& grid);
    bool expectsSharedAlike(const Grid& grid) const;
    void forEachScreen(const Pass& pass, const std::function<void(Screen&)>& work);
    /// With null for `examination`, only the Screen looks.
    void runScreened(Pass& pass, Examination* examination);
    /// Keeps or undoes all that the pass has done to memory.
    void finish(Pass& pass, bool keeps);
    static void learnFromInvalid(const Pass& pass, Code& code);
    static void planRounds(Pass& pass, Progress& progress);
    static void learnFromRound(const Pass& pass, const Examination& examination, KernelHistory& history,
                               Progress& progress);
    static void learnFromLastRound(const Pass& pass, KernelHistory& history, Progress& progress);

    const RestrictedParameters& m_restricted;
    Memory& m_memory;
    GridRunner& m_runner;
    bool m_inOtherOrder;
    std::map<std::uint32_t, Shadow> m_shadows; ///< By their arrays' regions.
    std::map<const Code*, KernelHistory> m_histories;
    std::mutex m_screensMutex;
    std::deque<Screen> m_screens; ///< Kept from pass to pass for their memory. The first m_screensInUse have a block.
    std::size_t m_screensInUse = 0;
};

} // namespace kp::sim
