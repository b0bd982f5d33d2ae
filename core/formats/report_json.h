#pragma once

#include "model/outcome.h"
#include "model/repair.h"

// The JSON of docs/command-line.md, which is a public interface. Each function returns one object and a newline.
// Bytes that are no UTF-8 become U+FFFD, and numbers that are not finite become null.
namespace kp {

/// `error` says what went wrong outside the playground, such as a buffer that could not be saved.
std::string outcomeJson(const Outcome& outcome, std::string_view error = {}, std::span<const Repair> repairs = {});
std::string devicesJson(const DeviceList& list);
std::string errorJson(std::string_view error);
/// For a process that must end at once, and knows nothing else.
std::string lastFindingJson(const Finding& finding);

} // namespace kp
