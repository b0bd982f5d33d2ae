#pragma once

#include "sim/checks/shadow.h"

#include <ranges>

namespace kp::sim {

/// Lines of shadows that hold marks, which someone has to clear after the launch. Each line is added once.
class MergedLines {
public:
    void add(Shadow& shadow, std::int64_t line) {
        // Most kernels go along a few arrays, so a line mostly follows one that was added a moment ago.
        constexpr std::size_t arraysAtOnce = 3;
        for (Run& run : m_runs | std::views::reverse | std::views::take(arraysAtOnce)) {
            if (run.shadow == &shadow && run.end == line) {
                ++run.end;
                return;
            }
        }
        m_runs.push_back({&shadow, line, line + 1});
    }

    void takeOver(MergedLines& other) {
        m_runs.insert(m_runs.end(), other.m_runs.begin(), other.m_runs.end());
        other.m_runs.clear();
    }

    /// Calls `visit(shadow, line)` for each.
    template <class Visit> void forEach(Visit visit) const {
        for (const Run& run : m_runs) {
            for (std::int64_t line = run.first; line < run.end; ++line)
                visit(*run.shadow, line);
        }
    }

    /// The same, and forgets them.
    template <class Settle> void drain(Settle settle) {
        forEach(settle);
        m_runs.clear();
    }

private:
    struct Run {
        Shadow* shadow;
        std::int64_t first;
        std::int64_t end;
    };

    std::vector<Run> m_runs;
};

} // namespace kp::sim
