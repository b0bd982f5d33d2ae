#pragma once

#include "experiments/engine.h"
#include "experiments/grading/task.h"

namespace kp {

struct GradingOptions {
    bool checks = true;
    std::optional<double> timeoutSeconds;
    bool deviceIsAutomatic = false;
};

/// One student's source, under a task's set-up. Its own set-up and main() are not used, and nothing is repaired.
class Submission {
public:
    /// `task` has been tried. It and `engine` outlive this.
    Submission(const Task& task, const LoadedPlayground& file, Engine& engine, const GradingOptions& options = {});

    /// Gives one of the task's plannedRuns() its outcome and, unless it is stopped, its verdict. Throws as `engine`
    /// does.
    void run(std::size_t size, GradedRun& graded, const std::stop_token& stop);
    /// Does so for all. `onRun` hears of each.
    std::vector<GradedRun> runAll(const std::stop_token& stop,
                                  const std::function<void(const std::vector<GradedRun>&)>& onRun = {});

private:
    Program programFor(const Setup& setup);

    const Task& m_task;
    Engine& m_engine;
    GradingOptions m_options;
    std::string m_source;
    std::string m_folder;
    std::vector<NamedExpr> m_ownDefines;
    bool m_holdsReference = false; ///< Its own, or a copy of the task's.
    std::optional<std::pair<CompileRequest, Program>> m_compiled;
};

} // namespace kp
