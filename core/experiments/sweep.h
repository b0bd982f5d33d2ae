#pragma once

#include "experiments/comparison.h"
#include "experiments/versions/version.h"
#include "model/setup.h"
#include "perf/occupancy.h"

// Runs a playground with each combination of some of its values, to find the fastest that is right.
namespace kp {

/// An entry of the set-up's values, and the expressions to try for it.
struct SweepAxis {
    std::string name;
    std::vector<Expr> choices;
};

/// `list` is "8, 16, min(n, 32)". Throws InputError.
SweepAxis parseSweepAxis(const std::string& name, std::string_view list);

struct SweepVariant {
    enum class Status {
        NotRun,
        Skipped, ///< It does not compile, or its set-up or a launch is not valid.
        Failed,  ///< Its run has an error.
        Differs, ///< Its results are not those of the variant that it was held against.
        Passed
    };

    std::vector<NamedExpr> values;
    Status status = Status::NotRun;
    std::string remark;                     ///< The reason for the status.
    std::optional<Occupancy> occupancy;     ///< The lowest of its launches.
    std::optional<Timing> timing;           ///< Only a GPU has it…
    std::optional<VersionFigures> estimate; ///< …and only the simulator this.

    /// "tile = 16, unroll = 4"
    std::string setting() const;
    /// Measured or estimated.
    std::optional<double> milliseconds() const;
    /// Empty where it has none.
    std::string formattedTime() const;
};

/// "skipped", as in the JSON.
std::string_view nameOf(SweepVariant::Status status);

struct Sweep {
    DeviceInfo device;
    std::vector<SweepVariant> variants;
    bool stopped = false;

    /// The fastest of those that passed; null where none has a time.
    const SweepVariant* best() const;
    std::int64_t count(SweepVariant::Status status) const;
    /// Some passed, and the others were skipped.
    bool isClean() const;
    /// A sentence or two.
    std::string verdict() const;
};

/// Every combination, with the last axis varying fastest. Throws InputError for a sweep that cannot be made.
Sweep planSweep(const Setup& setup, std::span<const SweepAxis> axes, const DeviceInfo& device);

/// Gives the variants their verdicts, and calls `onChange` after each. A variant is run with the checks and, on a GPU,
/// timed without them. Of `request`, the set-up, the folder and the time limit count. Throws what `engine` throws.
void runSweep(Sweep& sweep, const std::string& source, RunRequest request, Engine& engine, const std::stop_token& stop,
              const std::function<void(const Sweep&)>& onChange);

} // namespace kp
