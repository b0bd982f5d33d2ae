#pragma once

#include "model/device_info.h"
#include "model/setup.h"

namespace kp {

/// From resources/profiles/. The first is plain "sim".
const std::vector<DeviceInfo>& simulatorProfiles();

/// Takes "sim" or "sim:PROFILE"; null for anything else.
const DeviceInfo* findSimulatorProfile(std::string_view id);

/// What a profile's file says for a key, without quotes.
std::optional<std::string_view> entryOfProfile(const DeviceInfo& profile, std::string_view key);

/// The profile of a GPU's own generation, or else of the nearest one. A profile is its own.
const DeviceInfo& profileNearest(const DeviceInfo& device);

/// The name of the device that a playground runs on: the user's choice, else the set-up's, else `otherwise`. A set-up
/// can choose only among the simulator's profiles, so that a file never sends a run to a GPU or to another machine.
std::string deviceFor(std::string_view chosen, const Setup& setup, std::string_view otherwise = "auto");

} // namespace kp
