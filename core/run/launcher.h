#pragma once

#include "run/convergence_log.h"
#include "run/estimate_log.h"
#include "run/function_calls.h"
#include "run/pauses.h"
#include "run/setup_forecast.h"

namespace kp {

/// Runs the launches of a plan: the phases, the repeats and the loop.
///
/// Steps are queued and handed to the device in batches, since a GPU wastes most of its time on launches that it
/// gets one by one. An expression that reads a buffer empties the queue first.
class Launcher : private ElementSource {
public:
    /// Without `functions`, the entries that call a host function are passed over.
    Launcher(const Plan& plan, const DeviceInfo& info, Device& device, BufferSet& buffers, Supervision& supervision,
             Report& report, FunctionCalls* functions = nullptr);

    /// False after a fault or a stop. The buffers are left arranged for the iterations that were done.
    /// `pause` is called between two iterations when `pauses` says that it is time. It may replace the plan's launches
    /// and the numbers of its loop.
    bool run(const std::function<void(const Progress&)>& onProgress = {}, const Pauses* pauses = nullptr,
             const std::function<Resume()>& pause = {});
    std::optional<Finding> stall() { return m_convergence.stall(); }
    /// For a pause in which buffers were written. The next change is measured from what they hold now.
    void watchAnew();

    /// How often each launch has been done, by LaunchPlan::number.
    const std::vector<std::int64_t>& launchCounts() const { return m_launchCounts; }

private:
    /// Where a queued step came from.
    struct Origin {
        int launch = -1;
        std::optional<std::int64_t> iteration;
        std::int64_t iterationsBefore = 0; ///< Tells how the buffers were arranged.
    };

    const std::byte* element(int buffer, std::int64_t index) override;
    Number evaluate(const Formula& formula);

    void runPhase(Phase phase);
    void runLoop();
    void pauseIfDue(std::int64_t iteration);
    void endIteration();
    void queue(const LaunchPlan& launch, std::size_t repeat = 0);
    void queueKernel(const LaunchPlan& plan);
    void callFunction(const LaunchPlan& plan);
    std::vector<std::byte> argumentsOf(const LaunchPlan& plan);
    void queueTextureBindings();
    void push(Step step, int launch = -1);
    void flush();
    std::int64_t equalBatchesAhead() const;
    void logEstimates(const BatchResult& result);
    void record(const Incident& incident);
    void forecastLaunch(double launchesIntoBatch);
    void reportProgress(double launchesIntoBatch);

    const Plan& m_plan;
    const DeviceInfo& m_info;
    Device& m_device;
    BufferSet& m_buffers;
    Supervision& m_supervision;
    Report& m_report;
    FunctionCalls* m_functions;

    Variables m_variables;
    std::vector<std::byte> m_element;
    std::optional<MeasureChange> m_watch;
    ConvergenceLog m_convergence;
    SetupForecast m_forecast{m_supervision};
    std::optional<EstimateLog> m_estimates; ///< Where the report has an estimate.

    const Pauses* m_pauses = nullptr; ///< Null unless the loop is live.
    std::function<Resume()> m_pause;
    double m_batchSeconds = 0; ///< Of the last one.

    Origin m_origin;
    std::vector<Step> m_steps;
    std::vector<Origin> m_origins;
    std::size_t m_batchSize = 1;
    std::size_t m_lastBatchSize = 0;

    std::function<void(const Progress&)> m_onProgress;
    double m_startSeconds = m_supervision.clock.seconds();
    double m_nextProgress = progressSeconds;
    double m_launchesDone = 0;
    double m_launchesExpected = 0;
    std::vector<std::int64_t> m_launchCounts;
};

} // namespace kp
