#pragma once

#include <string>
#include <string_view>

namespace kp {

/// The source with blanks in place of host code: all but the kernels, what is marked for the device, and what those
/// or the names in `alsoUsed` need. Every line and column stays where it was.
std::string deviceCodeOf(std::string_view source, std::string_view alsoUsed = {});

bool hasMain(std::string_view source);
/// Whether it has a main() or a launch.
bool hasHostCode(std::string_view source);

} // namespace kp
