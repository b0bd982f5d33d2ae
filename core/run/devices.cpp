#include "run/devices.h"

#include "device/profiles.h"
#include "gpu/gpu.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

DeviceList listDevices() {
    DeviceList list;
    try {
        list.devices = findGpus();
    } catch (const Unavailable& reason) {
        list.whyNoGpu = reason.what();
    }
    list.devices.insert(list.devices.end(), simulatorProfiles().begin(), simulatorProfiles().end());
    return list;
}

DeviceInfo chooseDevice(std::string_view name) {
    if (name == "auto")
        return listDevices().devices.front();
    if (const DeviceInfo* profile = findSimulatorProfile(name))
        return *profile;
    const std::optional<std::int64_t> ordinal = name == "gpu"              ? 0
                                                : name.starts_with("gpu:") ? parseInteger(name.substr(4))
                                                                           : std::nullopt;
    if (ordinal >= 0) {
        const std::vector<DeviceInfo> gpus = findGpus();
        if (*ordinal >= std::ssize(gpus))
            throw Unavailable(
                formatted("There is no {}: this machine has {}, counted from 0.", name, counted(gpus.size(), "GPU")));
        return gpus[*ordinal];
    }
    std::vector<std::string> names{"auto", "gpu", "gpu:N", "sim"};
    for (const DeviceInfo& profile : simulatorProfiles())
        names.push_back(profile.id);
    names.emplace_back("ssh:HOST");
    throw InputError(formatted("{} is no device; use {}", name, listOf(names, "or")));
}

const DeviceInfo& simulatorLike(const DeviceInfo& gpu) {
    const std::vector<DeviceInfo>& profiles = simulatorProfiles();
    const auto alike = std::ranges::find(profiles, gpu.computeCapability, &DeviceInfo::computeCapability);
    return alike == profiles.end() ? profiles.front() : *alike;
}

void moveToSimulator(RunRequest& request) {
    request.checks = true;
    if (!findSimulatorProfile(request.device))
        request.device = simulatorProfiles().front().id;
}

} // namespace kp
