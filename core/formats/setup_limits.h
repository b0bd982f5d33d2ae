#pragma once

#include "formats/toml.h"

#include <string_view>

// Both throw FindingError, with a line of the TOML text.
namespace kp {

/// For the text before it is parsed: toml++ bounds nested brackets, but overflows its stack on a.a.a.a…
void requireShallowKeys(std::string_view toml);

void requireModestSize(const toml::table& root);

} // namespace kp
