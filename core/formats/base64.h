#pragma once

#include <optional>
#include <string>

namespace kp {

/// In lines of 100 characters, each with its end.
std::string toBase64(std::string_view bytes);
/// White space does not matter. Nothing where the text is no Base64.
std::optional<std::string> fromBase64(std::string_view text);

} // namespace kp
