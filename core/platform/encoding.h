#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kp {

/// `bytes` in another encoding, by the names that iconv has for them. What is no character of `from`, or none of `to`,
/// becomes `replacement`; without one, there is then no result.
std::optional<std::string> convertText(std::string_view bytes, const char* from, const char* to,
                                       std::optional<std::string_view> replacement = {});

} // namespace kp
