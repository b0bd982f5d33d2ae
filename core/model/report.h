#pragma once

#include "model/estimate.h"
#include "model/finding.h"
#include "model/profile.h"
#include "model/setup.h"
#include "model/stepping.h"
#include "model/stream_timeline.h"
#include "model/type.h"

#include <variant>

namespace kp {

/// How a buffer lies in memory.
struct BufferLayout {
    std::string name;
    Type type;
    std::vector<std::int64_t> shape; ///< One to three extents, slowest first.
    std::int64_t pitch = 0;          ///< Elements from one row to the next; at least columns().

    std::int64_t columns() const { return shape.back(); }
    std::int64_t rows() const { return shape.size() > 1 ? shape[shape.size() - 2] : 1; }
    std::int64_t layers() const { return shape.size() > 2 ? shape.front() : 1; }
    std::int64_t elements() const { return columns() * rows() * layers(); }
    /// Without padding.
    std::size_t denseBytes() const { return static_cast<std::size_t>(elements()) * type.size; }
    std::size_t storedBytes() const { return static_cast<std::size_t>(pitch * rows() * layers()) * type.size; }
};

/// A launch of the set-up, evaluated for its first time.
struct LaunchSummary {
    std::string kernel;
    Dim3 grid{1, 1, 1};
    Dim3 block{1, 1, 1};
    std::int64_t sharedBytes = 0;
    bool evaluated = false; ///< False where one of its expressions is wrong.
};

/// What else is known of a launch that a whole program made.
struct RecordedLaunch {
    int line = 0;
    std::int64_t times = 0;
    Setup setup; ///< It makes the same launch without main(), as it was the first time.
};

/// A file that a whole program wrote.
struct WrittenFile {
    std::string name; ///< A relative path that stays inside the folder that it is joined to.
    std::string bytes;
};

struct BufferResult {
    BufferLayout layout;
    std::int64_t comparedCells = 0; ///< How many were held against `expect`.
    std::int64_t mismatches = 0;
    bool hasExpectation = false;
    bool hasPreviousRun = false; ///< The run before this one left a buffer like it, which has been kept.
};

/// A number that a loop had after so many iterations.
struct CurvePoint {
    std::int64_t iterations = 0;
    double value = 0;
};

/// The course of a loop.
struct Curves {
    std::vector<CurvePoint> measure; ///< Each iteration at first, and ever fewer of them after 16,384.
    std::vector<CurvePoint> error;   ///< The watched buffer's largest distance from its `expect`, at each pause.
    std::optional<double> until;
    std::string measureName; ///< For the plot's axis: "largest change of u".
    // What one iteration costs. Each lets the curves be plotted against something other than iterations.
    std::optional<double> threadsOfIteration;
    std::optional<double> millisecondsOfIteration; ///< On a GPU, by an estimate.
};

struct Progress {
    double fraction = 0; ///< Of the whole run, were the loop to use its full count.
    double elapsedSeconds = 0;
    std::optional<double> secondsLeft;
    std::int64_t iteration = 0;
    std::optional<double> measure; ///< The last plotted number.
};

/// How far the simulator got with a run that a GPU had done.
struct SimulatedPass {
    bool isWhole = false;
    std::int64_t launches = 0; ///< Those that it finished.
    double fraction = 0;       ///< Of a set-up's launches; 0 where that is not known.
    std::string whyItEnded;    ///< Where it is not whole.
};

/// What a run has looked at, which limits what its lack of findings means. See verdict.h.
struct Coverage {
    bool hasRun = false;
    std::int64_t launches = 0; ///< Kernels that ran, and routines of libraries that stand for kernels.
    bool hadChecks = false;
    bool wasOnGpu = false;
    bool wasProgram = false;
    bool leftOutMain = false;
    bool hadGuesses = false; ///< Sizes or data were guessed for a paste.
    std::optional<SimulatedPass> simulatedPass;
    /// What else the checks have missed, each as a clause: "only the start of launch 3 was examined for races".
    std::vector<std::string> gaps;
};

/// How far a run's loop has come. In a whole program, an iteration is a turn of a host loop that launches kernels.
struct LoopReport {
    std::int64_t iterations = 0;
    std::int64_t mostIterations = 0;  ///< The loop's count.
    std::optional<double> measure;    ///< The last plotted number, where the loop has one.
    bool converged = false;           ///< It ended through `until`.
    Curves curves;                    ///< The points since the report of the last pause.
    std::vector<std::int64_t> frames; ///< The counts of iterations after which the buffers have been kept.
};

/// What only a whole program has.
struct ProgramReport {
    std::optional<int> status;            ///< Of a main() that has ended by itself.
    std::vector<RecordedLaunch> recorded; ///< One for each of Report::launches.
    std::vector<WrittenFile> files;
    StreamTimeline streams; ///< Empty without checks.
};

struct RunTimes {
    double kernelMilliseconds = 0;         ///< Wall time of the launches. On the simulator it says nothing about a GPU.
    std::optional<double> gpuMilliseconds; ///< Between CUDA events; only a GPU has it.
    double totalMilliseconds = 0;
};

/// What came of a run, or of the part of it before a pause.
struct Report {
    std::vector<Finding> findings;
    std::vector<LaunchSummary> launches;
    std::vector<BufferResult> buffers; ///< Those that can be read now; none after a fault that took the GPU's memory.
    std::string output;
    std::vector<std::string> notes; ///< Sentences on how the run was done, which tell of no problem.
    Coverage coverage;

    bool paused = false;     ///< The run is waiting, and can go on.
    bool stopped = false;    ///< The user ended the run.
    bool deviceLost = false; ///< This process cannot use the GPU again.

    LoopReport loop;
    ProgramReport program;
    RunTimes times;
    std::optional<Estimate> estimate; ///< Of the launches so far, where a run on the simulator was asked for it.
    /// What the run was made for, if it was more than its results. See RunRequest::purpose.
    std::variant<std::monostate, StepperStop, CellHistory, Profile, Timing, std::vector<Answer>> product;

    // Each is null unless it is the product.
    const StepperStop* stop() const { return std::get_if<StepperStop>(&product); }
    const CellHistory* history() const { return std::get_if<CellHistory>(&product); }
    const Profile* profile() const { return std::get_if<Profile>(&product); }
    const Timing* timing() const { return std::get_if<Timing>(&product); }
    /// Empty without a profile.
    std::span<const LineProfile> lines() const {
        return profile() ? std::span(profile()->lines) : std::span<const LineProfile>();
    }
};

} // namespace kp
