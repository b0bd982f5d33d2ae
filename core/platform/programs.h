#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <vector>

// Finding other programs, and hearing what they say.
namespace kp {

class ChildProcess;

/// Looks in `folders`, and then along the PATH.
std::optional<std::filesystem::path> findProgram(std::string_view name,
                                                 std::vector<std::filesystem::path> folders = {});

/// With a backslash before each character that a shell would not take as it is.
std::string asShellWord(std::string_view text);

/// In this variable, the launcher of the one file tells its programs what to type to start kpad.
constexpr const char* commandVariable = "KERNELPAD_COMMAND";

/// All that it writes until it ends. A stop kills it.
std::string outputOf(const ChildProcess& child, const std::stop_token& stop);

/// Waits for its next line, which comes without the newline. Nothing after the last.
std::optional<std::string> nextLineOf(const ChildProcess& child);

/// Whether somebody can read a question on standard error, and answer it on standard input.
bool canAskUser();

} // namespace kp
