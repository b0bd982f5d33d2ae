#pragma once

#include "experiments/engine.h"
#include "model/outcome.h"

#include <functional>
#include <stop_token>

// Reruns a playground at the sizes where kernels tend to break: tiny ones, and those around a warp and a block.
namespace kp {

/// What came of trying one entry of the set-up's values at each size.
struct AwkwardTrial {
    std::string value;
    std::vector<std::int64_t> sizes;   ///< Those that got a verdict, ascending. Only the last can have failed.
    std::vector<std::int64_t> skipped; ///< Those at which the set-up itself cannot be evaluated.
    std::optional<std::int64_t> smallestFailing;
    std::optional<std::int64_t> reportedSize; ///< That of the run whose outcome goes with this trial.
    bool stopped = false;

    /// "n = 33"
    std::string setting(std::int64_t size) const;
    /// One sentence, without the lists.
    std::string verdict() const;
    /// The sizes that were tried and skipped, a line each.
    std::vector<std::string> details() const;
};

struct AwkwardResult {
    AwkwardTrial trial;
    /// Of the failing or last run, or of the first size where all were skipped. The compiler's findings are in its
    /// program alone.
    Outcome outcome;
};

/// Whether the set-up itself cannot be evaluated. A grid of 0 can, and is an error of its launch.
bool hasSetupError(std::span<const Finding> findings);

/// The first value that a buffer's shape uses, else the first of all; null where there is none.
const NamedExpr* likelySizeValue(const Setup& setup);

/// Runs `request` with `value`, which its set-up must have, at ascending sizes until one fails. The request's program
/// is that of `source` with the set-up as it is. `onSize` hears of each size before it runs. Throws what the engine
/// throws.
AwkwardResult tryAwkwardSizes(const std::string& source, RunRequest request, const DeviceInfo& device,
                              const std::string& value, Engine& engine, const RunControl& control,
                              const std::function<void(const std::string& setting)>& onSize);

} // namespace kp
