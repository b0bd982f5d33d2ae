#pragma once

#include "inspect/cell_marks.h"
#include "inspect/tolerance.h"
#include "platform/pages.h"
#include "platform/thread_team.h"
#include "run/buffer_set.h"

namespace kp {

/// An empty `buffer` stands for the launches.
Finding formulasTimedOut(double limitSeconds, const std::string& buffer = {});

/// Thrown out of long work on the host when the user stops the run.
struct Stopped {};

/// What buffers hold before a run, and what they should hold after it. Failures are FindingError.
class Contents : private ElementSource {
public:
    Contents(const Plan& plan, BufferSet& buffers, ThreadTeam& team, const Supervision& supervision);

    /// Data files lie in `folder`. With `remembers`, what they held stays at hand for initial().
    void fill(const std::string& folder, bool remembers = false);
    /// Holds a buffer against its `expect`. The finding is there if a cell differs.
    std::optional<Finding> compare(int buffer, BufferResult& result);
    /// The cells that compare() has found to differ.
    BufferReader mismatches(int buffer) { return m_mismatches[buffer].reader(m_plan.buffers[buffer].layout); }
    /// Holds a buffer against what it held before the run. Its plan must say that it `isReadByOthers`.
    std::optional<Finding> findChange(int buffer) const;

    // These work out the formulas for whatever is read, on all cores. Their failures are InputError.
    BufferReader initial(int buffer);
    BufferReader expected(int buffer);

private:
    /// Large buffers pass through host memory in pieces.
    static std::int64_t elementsOfPiece(const BufferLayout& layout);
    static void evaluate(const Formula& formula, const Variables& variables, std::span<std::uint64_t> values,
                         const std::uint8_t* wanted = nullptr);
    /// Sets `c`, and gives each leaf of each element its own random numbers.
    static void selectLeaf(Variables& variables, const Assignment& assignment, int count);

    const std::byte* element(int buffer, std::int64_t index) override;
    /// Gives work that is no part of the run a time limit of its own.
    void restartClock();
    void workOutOnRequest(const std::function<void()>& work);
    void workOutExpected(int buffer, std::int64_t first, std::int64_t count, std::byte* elements,
                         std::uint8_t* covered);
    /// Calls `use(assignment, values, covered)` for each leaf that `expect` gives a value, for a batch of cells.
    template <class Use> void forExpectedLeaves(const BufferPlan& plan, Variables& variables, int count, Use use);
    /// For each leaf that `expect` gives a value.
    std::vector<TypicalSize> typicalSizes(int buffer);
    OriginalContents originalOf(int buffer);
    void fillFromFormulas(int buffer, std::int64_t first, std::span<std::byte> elements);
    /// Calls `work(variables, first, count)` for the cells [first, last) in batches, on all cores.
    void forBatches(int buffer, std::int64_t first, std::int64_t last,
                    const std::function<void(Variables&, std::int64_t, int)>& work);

    const Plan& m_plan;
    BufferSet& m_buffers;
    ThreadTeam& m_team;
    const Supervision& m_supervision;
    std::mutex m_requestMutex; ///< A reader may be used by several threads, and the team by one.
    std::map<int, CellMarks> m_mismatches;
    double m_deadline = 0;
    std::vector<Pages> m_initial; ///< By buffer; kept only where something reads it.
};

} // namespace kp
