#include "experiments/versions/roofline.h"

#include "device/profiles.h"
#include "perf/estimate/card.h"
#include "perf/request_cost.h"

#include <cmath>

namespace kp {

Roofline rooflineOf(std::span<const Version> versions) {
    Roofline roofline;
    const DeviceInfo* device = nullptr;
    for (const Version& version : versions) {
        if (!version.figures)
            continue;
        device = findSimulatorProfile(version.figures->device);
        roofline.countsFloats &= version.figures->work.floatOperations > 0;
    }
    if (!device)
        return roofline;

    const perf::Card card(*device);
    const double cyclesPerSecond = 1e3 * static_cast<double>(device->clockKilohertz);
    const double warpsPerCycle = roofline.countsFloats ? 2 / card.costOf(perf::Kind::Float).cycles : perf::schedulers;
    roofline.peakOperationsPerSecond =
        warpsPerCycle * warpSize * static_cast<double>(device->multiprocessors) * cyclesPerSecond;
    roofline.memoryBytesPerSecond = card.memoryBytesPerCycle * cyclesPerSecond;
    roofline.l2BytesPerSecond = sectorBytes / card.l2Loads.sectorCycles * cyclesPerSecond;
    for (std::size_t number = 0; number < versions.size(); ++number) {
        const std::optional<VersionFigures>& figures = versions[number].figures;
        if (!figures || figures->device != device->id || figures->work.memoryBytes <= 0)
            continue;
        const double operations =
            roofline.countsFloats ? figures->work.floatOperations : figures->work.threadInstructions;
        const Roofline::Point point{number, operations / figures->work.memoryBytes,
                                    1e3 * operations / figures->milliseconds};
        // Logarithmic axes have no place for others.
        if (std::isnormal(point.operationsPerByte) && std::isnormal(point.operationsPerSecond))
            roofline.points.push_back(point);
    }
    return roofline;
}

} // namespace kp
