#pragma once

#include <string>
#include <string_view>

namespace kp::gui {

/// The bytes of a file for `text`, in the encoding of the file `model`, with its byte-order mark and its line ends.
/// A line that both have keeps its own end. Text that Windows-1252 cannot hold becomes UTF-8.
std::string inStyleOf(std::string_view model, std::string_view text);

} // namespace kp::gui
