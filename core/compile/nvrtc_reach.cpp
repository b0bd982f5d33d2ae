#include "compile/nvrtc_reach.h"

#include "platform/format.h"

#include <algorithm>

namespace kp {

int NvrtcReach::nearestTo(int computeCapability) const {
    const auto above = std::ranges::upper_bound(architectures, computeCapability);
    return above == architectures.begin() ? architectures.front() : *std::prev(above);
}

bool NvrtcReach::suitsCard(int computeCapability) const {
    // Code runs on later cards of its own generation.
    const int nearest = nearestTo(computeCapability);
    return nearest <= computeCapability && nearest / 10 == computeCapability / 10;
}

std::string NvrtcReach::versionText() const { return formatted("{}.{}", version / 100, version % 100); }

std::string capabilityText(int computeCapability) {
    return formatted("{}.{}", computeCapability / 10, computeCapability % 10);
}

} // namespace kp
