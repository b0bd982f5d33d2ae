#pragma once

#include <string>
#include <vector>

namespace kp {

/// Which cards and drivers a version of NVRTC serves.
struct NvrtcReach {
    int version = 0;                ///< 1300 for 13.0.
    std::vector<int> architectures; ///< Ascending; 75 for sm_75.

    /// The latest architecture that is not later than the card's, or else the first.
    int nearestTo(int computeCapability) const;
    bool suitsCard(int computeCapability) const;
    /// Takes the driver's version of CUDA: 12020 for 12.2.
    bool suitsDriver(int driverVersion) const { return version / 100 <= driverVersion / 1000; }
    std::string versionText() const;
};

/// "7.5" for 75.
std::string capabilityText(int computeCapability);

} // namespace kp
