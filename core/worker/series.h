#pragma once

#include "experiments/sweep.h"
#include "worker/client.h"

// Series of runs whose compiles, runs and buffers are a worker's.
namespace kp {

/// A stop that comes just before its call begins is lost. This handler of progress repeats it, and calls `onProgress`.
std::function<void(const Progress&)> repeatingStop(WorkerClient& client, const std::stop_token& stop,
                                                   const std::function<void(const Progress&)>& onProgress);

BufferReader readerOf(WorkerClient& client, const BufferLayout& layout,
                      BufferRef::Version version = BufferRef::Version::Now);

ComparisonSide sideOf(WorkerClient& client, const std::function<void(const Progress&)>& onProgress);

/// runSweep() in a worker of its own, so that a variant that costs a process its GPU does not end the sweep.
/// Throws Unavailable, InputError or WorkerLost.
void sweepInWorker(const std::filesystem::path& kpad, Sweep& sweep, const std::string& source,
                   const RunRequest& request, const std::stop_token& stop,
                   const std::function<void(const Sweep&)>& onChange);

} // namespace kp
