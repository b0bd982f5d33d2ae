#pragma once

#include <string>

namespace kp {

/// The simulator's profile for a card that the text names, as "sim:gt755m"; else empty.
std::string profileNamedIn(std::string_view text);

} // namespace kp
