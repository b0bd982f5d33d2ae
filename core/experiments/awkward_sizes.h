#pragma once

#include "model/outcome.h"
#include "run/run_request.h"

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

/// What compiles, runs and then holds the buffers: this process, or a worker.
struct AwkwardHost {
    std::function<Program(const CompileRequest&)> compile;
    std::function<Report(const RunRequest&)> run;
    std::function<void(const std::string& setting)> onSize;
};

/// Whether the set-up itself cannot be evaluated. A grid of 0 can, and is an error of its launch.
bool hasSetupError(std::span<const Finding> findings);

/// The first value that a buffer's shape uses, else the first of all; null where there is none.
const NamedExpr* likelySizeValue(const Setup& setup);

/// Runs `request` with `value`, which its set-up must have, at ascending sizes until one fails. The request's program
/// is that of `source` with the set-up as it is. Throws what the host throws.
AwkwardResult tryAwkwardSizes(const std::string& source, RunRequest request, const DeviceInfo& device,
                              const std::string& value, const AwkwardHost& host, const std::stop_token& stop);

} // namespace kp
