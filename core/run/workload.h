#pragma once

#include "inspect/buffer_reader.h"
#include "inspect/timeline.h"
#include "plan/plan.h"
#include "platform/thread_team.h"
#include "run/pauses.h"

#include <map>
#include <memory>

namespace kp {

/// What a Session lends to its workload. All of it outlives the workload.
struct RunContext {
    const RunRequest& request;
    const DeviceInfo& info;
    Device& device;
    ThreadTeam& team;
    Supervision& supervision;
    const Frame& previousRun;                            ///< The buffers that the run before this one left.
    std::function<std::unique_ptr<Device>()> openDevice; ///< Gives a fresh device like `device`.
    const Frame& handedOver;                             ///< See RunRequest::handover.
};

/// A run that was done once more, in order to time it.
struct Repetition {
    Report report;
    double milliseconds = 0;                  ///< Of all its launches, on the device.
    std::vector<std::int64_t> launchCounts;   ///< Of a set-up: how often each of its launches was made.
    std::map<int, double> launchMilliseconds; ///< Of a whole program: as ProgramRun::launchMilliseconds().
};

/// What a Session runs: the launches of a set-up, or a whole program. It owns the run's buffers.
class Workload {
public:
    virtual ~Workload() = default;

    /// Call it once. Throws FindingError or Stopped.
    virtual void run(const RunControl& control, Pauses& pauses, Report& report) = 0;
    /// Does it all again from the same start. Only for a request that is for timing, after a run without errors.
    virtual Repetition repeat() = 0;

    virtual std::vector<BufferResult> describeBuffers() const = 0;
    /// Throws InputError where there is no such buffer or version.
    virtual BufferReader buffer(const BufferRef& wanted) = 0;
    /// Copies of the buffers for the next run to compare with, as far as they fit.
    virtual Frame keepBuffers() const { return {}; }

    // A device knows a buffer's memory by its Allocation::tag.
    virtual const BufferLayout& layoutOf(int tag) const = 0;
    virtual int tagOf(const std::string& name) const = 0;
};

/// Throws FindingError where the buffers do not fit into the device.
std::unique_ptr<Workload> makeLaunchWorkload(const RunContext& context, Plan plan);
std::unique_ptr<Workload> makeProgramWorkload(const RunContext& context);

} // namespace kp
