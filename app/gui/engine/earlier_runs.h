#pragma once

#include "engine/ended_run.h"

#include <deque>

namespace kp::gui {

/// A run's curves, under a name that tells it from the others.
struct PlottedRun {
    std::string name;
    const Curves* curves = nullptr;
    int colour = 0;       ///< Stays with the run, and so stands for it.
    bool isNamed = false; ///< By the user.
};

/// The curves of the last few loops, of any playground, to compare the present one with.
class EarlierRuns {
public:
    void add(const EndedRun& run);
    /// An empty name brings the usual one back. `colour` is a PlottedRun's, which may be the present one's.
    void rename(int colour, std::string name);
    void clear() { m_runs.clear(); }
    bool empty() const { return m_runs.empty(); }

    /// Oldest first, and ending with `present` where that has a curve.
    std::vector<PlottedRun> with(const EndedRun* present) const;

private:
    struct Kept {
        EndedRun run;
        int number = 0;
        std::string name; ///< From the user; may be empty.
    };

    std::deque<Kept> m_runs;
    int m_nextNumber = 0;
    std::string m_presentName;
};

} // namespace kp::gui
