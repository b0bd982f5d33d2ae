#pragma once

#include "compile/listing.h"
#include "experiments/sweep.h"
#include "shown_sources.h"

#include <nlohmann/json_fwd.hpp>

// The text and the JSON of occupancy, and of kpad time, sweep and code.
namespace kp {

/// All in ASCII, and with a newline.
std::string textOf(const nlohmann::ordered_json& json);

std::string withOccupancyJson(const std::string& runJson, const Outcome& outcome);

// The report of these two has a timing.
std::string timingText(const Report& report, const DeviceInfo& device);
std::string withTimingJson(const std::string& runJson, const Report& report, const DeviceInfo& device);

std::string sweepTable(const Sweep& sweep);
std::string sweepJson(const Sweep& sweep);

/// Quotes the line of `source` before each stretch of its instructions.
std::string listingText(const Listing& listing, const ShownSources& sources);

} // namespace kp
