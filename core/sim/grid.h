#pragma once

#include "explain/incident_log.h"
#include "sim/code.h"
#include "sim/events.h"
#include "sim/footprint.h"

#include <atomic>

namespace kp::sim {

namespace jit {
class HotKernel;
}

class LaunchWrites;
class TouchMap;
struct Warp;

/// One launch, as all its blocks share it.
struct Grid {
    enum class Ending { Complete, TimedOut, Stopped, Abandoned };
    /// The last block goes first, and in each block the last warp. OfLanes also runs the lanes of a warp one at a time.
    enum class Reversal { None, OfWarps, OfLanes };

    const Code& code;
    const Launch& launch;
    const DeviceInfo& device;
    Memory& memory;
    bool checks = false;
    std::uint64_t serial = 0; ///< Differs from launch to launch.
    std::size_t sharedBytes = 0;
    const Supervision& supervision;
    double deadline = 0;
    double launchesBefore = 0; ///< In its batch, for progress.

    std::function<Observer*()> newObserver; ///< For each Block; safe from any thread. It may be empty.
    Hearing hearing = Hearing::All;         ///< That of the observers, at first.
    bool isInOrder = false;                 ///< One core runs the blocks.
    Reversal reversal = Reversal::None;
    jit::HotKernel* hotKernel = nullptr; ///< Null where the interpreter must do it all.
    std::vector<std::int64_t> sample;    ///< If not empty, only these blocks are run.

    std::atomic<Ending> ending = Ending::Complete;
    std::atomic<bool> isAbandoned = false; ///< Set to end it early, since it will be run again.
    double abandonsAt = INFINITY;          ///< The same at a reading of the clock, where one core runs the blocks.
    bool nearsFinding = false;         ///< It will soon be abandoned or examined, so it does not give up with the run.
    std::optional<ThreadAt> straggler; ///< After an early end: the first thread that was still running.

    Footprint footprint{serial};  ///< Complete only where an observer fills it in.
    TouchMap* touchMap = nullptr; ///< If given, the checks fill it in.
    IncidentLog incidents;
    std::atomic<bool> hasFault = false;

    std::size_t stackBytes = defaultStackBytes;

    /// Code that does not follow unset values is abandoned at the first, if it can be run again as code that does.
    bool yieldsToUnset = false;
    std::atomic<bool> metUnset = false;
    LaunchWrites* writes = nullptr; ///< Of code that follows them.

    void meetUnset() {
        if (yieldsToUnset)
            isAbandoned = metUnset = true;
    }

    /// What blocks printed, by their index.
    std::mutex outputMutex;
    std::vector<std::pair<std::int64_t, std::string>> output;
    std::atomic<std::size_t> outputBytes = 0;
};

} // namespace kp::sim
