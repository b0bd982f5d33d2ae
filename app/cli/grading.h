#pragma once

#include "arguments.h"
#include "experiments/grading/task.h"
#include "model/outcome.h"
#include "model/setup.h"
#include "paste/input_file.h"
#include "worker/worker_engine.h"

#include <stop_token>

// Runs many files, each in a worker, so that none can take the others down.
namespace kp {

class Executor;

struct GradedFile {
    std::string name;
    InputFile input;
    std::vector<GradedRun> runs; ///< Never empty.

    /// The first with the heaviest verdict, or the last if all passed.
    const GradedRun& decisiveRun() const;
};

class Grader {
public:
    /// Reads and checks the task, and finds the device. Throws as the other commands do.
    Grader(const Arguments& arguments, Executor& executor, WorkerClient& client);

    /// Whatever is wrong with the file is in the result.
    GradedFile grade(const std::string& path, const std::stop_token& stop);
    /// Set once NVRTC or the device has turned out to be missing; no file is run from then on.
    const std::string& whyUnavailable() const { return m_whyUnavailable; }

private:
    void readTask();
    Setup withValues(Setup setup, std::span<const NamedExpr> values) const;
    std::vector<GradedRun> plannedRuns(const Setup& setup) const;
    void gradeSubmission(GradedFile& file, const std::stop_token& stop);
    void gradePlayground(GradedFile& file, const std::stop_token& stop);
    void runAll(GradedFile& file, const std::stop_token& stop, const std::function<void(std::size_t)>& runOne) const;
    void runAlone(const InputFile& input, GradedRun& run, const std::stop_token& stop);

    const Arguments& m_arguments;
    Executor& m_executor;
    WorkerClient& m_client;
    WorkerEngine m_engine{m_client};
    std::optional<std::string> m_input;
    std::optional<Task> m_task;
    std::optional<DeviceInfo> m_device; ///< Without a task; empty where each file's set-up chooses.
    std::optional<std::pair<CompileRequest, Program>> m_compiled;
    std::string m_whyUnavailable;
};

} // namespace kp
