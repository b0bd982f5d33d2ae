#pragma once

#include "experiments/engine.h"
#include "inspect/difference.h"
#include "model/outcome.h"

namespace kp {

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
    bool iterationsAgree() const { return runs[0].report.loop.iterations == runs[1].report.loop.iterations; }
    bool hasRunErrors() const { return hasErrors(runs[0].report.findings) || hasErrors(runs[1].report.findings); }
    /// Within tolerance, and with no error on either device.
    bool agrees() const;
};

/// Runs the optimised code on the simulator and then on `other`. Of `request`, the set-up, the folder and the time
/// limit count. A GPU's program serves both devices; a simulator profile is compiled for separately.
/// Throws what the engines and compareBuffers() throw.
Comparison compareDevices(const std::string& source, const RunRequest& request, const DeviceInfo& other, Engine& first,
                          Engine& second, const RunControl& control);

/// `usual` is what `request` has given on `first`, a simulator with its checks. If threads raced there, this
/// runs it in another order on `second`, and keeps the findings that are new. One engine can be both, except for a
/// whole program, of which it keeps no previous run.
Comparison compareOrders(const Outcome& usual, RunRequest request, Engine& first, Engine& second,
                         const RunControl& control);

} // namespace kp
