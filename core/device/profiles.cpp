#include "device/profiles.h"

#include "platform/format.h"
#include "platform/resources.h"
#include "syntax/text.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace kp {

namespace {

constexpr std::string_view defaultProfile = "sim:h100";

/// A profile is lines of `key = value`.
std::optional<std::string_view> entryIn(std::string_view text, std::string_view key) {
    for (const std::string_view line : splitLines(text)) {
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos || trimmed(line.substr(0, equals)) != key)
            continue;
        const std::string_view value = trimmed(line.substr(equals + 1));
        return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
    }
    return std::nullopt;
}

DeviceInfo readProfile(const Resource& file) {
    const auto number = [&](std::string_view key) {
        const std::optional<std::int64_t> value = parseInteger(entryIn(file.text, key).value_or(""));
        if (!value)
            throw std::logic_error(formatted("{}: {} is no whole number", file.path, key));
        return *value;
    };
    return {.id = "sim:" + std::filesystem::path(file.path).stem().string(),
            .name = formatted("Simulator ({} limits)", entryIn(file.text, "name").value_or("")),
            .computeCapability = static_cast<int>(number("compute_capability")),
            .memoryBytes = number("total_memory"),
            .maxThreadsPerBlock = number("max_threads_per_block"),
            .maxBlock = {number("max_block_dim_x"), number("max_block_dim_y"), number("max_block_dim_z")},
            .maxGrid = {number("max_grid_dim_x"), number("max_grid_dim_y"), number("max_grid_dim_z")},
            .sharedBytesPerBlock = number("max_shared_memory_per_block"),
            .sharedBytesPerBlockOptIn = number("max_shared_memory_per_block_optin"),
            .registersPerBlock = number("max_registers_per_block"),
            .constantBytes = number("total_constant_memory"),
            .multiprocessors = number("multiprocessor_count"),
            .threadsPerMultiprocessor = number("max_threads_per_multiprocessor"),
            .blocksPerMultiprocessor = number("max_blocks_per_multiprocessor"),
            .sharedBytesPerMultiprocessor = number("max_shared_memory_per_multiprocessor"),
            .registersPerMultiprocessor = number("max_registers_per_multiprocessor"),
            .clockKilohertz = number("clock_rate"),
            .texturePitchAlignment = number("texture_pitch_alignment"),
            .hasWatchdog = number("kernel_exec_timeout") != 0,
            .reservedSharedBytesPerBlock = number("reserved_shared_memory_per_block"),
            .memoryKilohertz = number("memory_clock_rate"),
            .memoryBusBits = number("global_memory_bus_width"),
            .l2CacheBytes = number("l2_cache_size")};
}

} // namespace

const std::vector<DeviceInfo>& simulatorProfiles() {
    static const std::vector<DeviceInfo> profiles = [] {
        std::vector<DeviceInfo> found;
        std::ranges::transform(resourcesUnder("resources/profiles/"), std::back_inserter(found), readProfile);
        // The default, then from the newest generation to the oldest.
        std::ranges::stable_sort(found, {}, [](const DeviceInfo& device) {
            return std::pair(device.id != defaultProfile, -device.computeCapability);
        });
        return found;
    }();
    return profiles;
}

std::optional<std::string_view> entryOfProfile(const DeviceInfo& profile, std::string_view key) {
    return entryIn(resource(formatted("resources/profiles/{}.toml", profile.id.substr(profile.id.find(':') + 1))), key);
}

const DeviceInfo& profileNearest(const DeviceInfo& device) {
    if (const DeviceInfo* own = findSimulatorProfile(device.id))
        return *own;
    return *std::ranges::min_element(simulatorProfiles(), {}, [&](const DeviceInfo& profile) {
        return std::tuple(std::abs(profile.computeCapability - device.computeCapability),
                          std::abs(profile.multiprocessors - device.multiprocessors),
                          std::abs(profile.memoryKilohertz - device.memoryKilohertz));
    });
}

std::string deviceFor(std::string_view chosen, const Setup& setup, std::string_view otherwise) {
    if (!chosen.empty())
        return std::string(chosen);
    const DeviceInfo* profile = findSimulatorProfile(setup.device);
    return profile ? profile->id : std::string(otherwise);
}

const DeviceInfo* findSimulatorProfile(std::string_view id) {
    const std::vector<DeviceInfo>& profiles = simulatorProfiles();
    const auto found = std::ranges::find(profiles, id == "sim" ? defaultProfile : id, &DeviceInfo::id);
    return found == profiles.end() ? nullptr : &*found;
}

} // namespace kp
