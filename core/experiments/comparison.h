#pragma once

#include "inspect/difference.h"
#include "model/outcome.h"
#include "run/run_request.h"

namespace kp {

/// What compiles, runs and then holds the buffers for one device: this process, or a worker.
struct ComparisonSide {
    std::function<Program(const CompileRequest&)> compile;
    std::function<Report(const RunRequest&)> run;
    std::function<BufferReader(const BufferLayout&)> reader;
};

/// One playground on two devices, or in two orders of its threads. Each pair has the simulator or the usual order
/// first.
struct Comparison {
    std::array<Outcome, 2> runs;
    bool isOfOrders = false;
    bool stopped = false;
    bool compared = false; ///< Both ran and kept their buffers. Otherwise the members below say nothing.
    std::vector<BufferDifference> buffers;
    /// Where the sorted printed lines first part. A device that has no further line has an empty text.
    std::optional<std::array<std::string, 2>> differingLine;

    std::string labelOf(std::size_t side) const {
        return !isOfOrders ? runs[side].device.id : side == 0 ? "usual order" : "other order";
    }
    bool iterationsAgree() const { return runs[0].report.iterations == runs[1].report.iterations; }
    bool hasRunErrors() const { return hasErrors(runs[0].report.findings) || hasErrors(runs[1].report.findings); }
    /// Within tolerance, and with no error on either device.
    bool agrees() const;
};

/// Runs the optimised code on the simulator and then on `other`. Of `request`, the set-up, the folder and the time
/// limit count. A GPU's program serves both devices; a simulator profile is compiled for separately.
/// Throws what the sides and compareBuffers() throw.
Comparison compareDevices(const std::string& source, const RunRequest& request, const DeviceInfo& other,
                          const std::array<ComparisonSide, 2>& sides, const std::stop_token& stop);

/// `usual` is what `request` has given on the first side, a simulator with its checks. If threads raced there, this
/// runs it in another order on the second side. Of that run it keeps the findings that are new.
Comparison compareOrders(const Outcome& usual, RunRequest request, const std::array<ComparisonSide, 2>& sides,
                         const std::stop_token& stop);

} // namespace kp
