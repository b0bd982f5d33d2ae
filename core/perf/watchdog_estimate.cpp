#include "perf/watchdog_estimate.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::int64_t sampleSize = 4;
/// A multiprocessor issues this many instructions a cycle when it has warps enough…
constexpr double issuedPerCycle = 3;
/// …and one warp alone waits this many cycles for each.
constexpr double cyclesAlone = 3.5;

} // namespace

int costOfArithmetic(std::string_view mnemonic, OperandType type, const DeviceInfo& device) {
    if (mnemonic.find(".approx") != std::string_view::npos)
        return 4;
    const int capability = device.computeCapability;
    const bool hasFastDoubles = capability % 10 == 0 && capability >= 60 && capability <= 100;
    const int unit = !(type.isFloat && type.is64Bits) ? 1 : hasFastDoubles ? 2 : 40;
    const bool isRoutine = mnemonic.starts_with("div") || mnemonic.starts_with("rem") || mnemonic.starts_with("sqrt") ||
                           mnemonic.starts_with("rcp");
    return !isRoutine ? unit : type.isFloat ? 10 * unit : type.is64Bits ? 50 : 22;
}

std::vector<std::int64_t> sampleOfBlocks(const Dim3& grid) {
    const std::int64_t blocks = volume(grid);
    std::vector<std::int64_t> sample;
    for (std::int64_t number = 0; number < std::min(blocks, sampleSize); ++number) {
        // Along a diagonal, so that in a 2-D grid they share neither a row nor a column.
        std::int64_t index = 0;
        for (const int axis : {2, 1, 0})
            index = index * grid[axis] + grid[axis] * (2 * number + 1) / (2 * sampleSize);
        sample.push_back(blocks <= sampleSize ? number : index);
    }
    return sample;
}

double estimateSeconds(SampledWork work, std::int64_t blocks, std::int64_t residentBlocks, const DeviceInfo& device) {
    const auto blocksOfMultiprocessor = static_cast<double>(divideRoundingUp(blocks, device.multiprocessors));
    const auto waves = static_cast<double>(divideRoundingUp(blocks, residentBlocks));
    const double cycles =
        std::max(work.ofBlock * blocksOfMultiprocessor / issuedPerCycle, work.ofLongestWarp * waves * cyclesAlone);
    return cycles / (1e3 * static_cast<double>(device.clockKilohertz));
}

} // namespace kp
