#pragma once

#include <string>
#include <vector>

// What a user must do to get something that is missing, in words that are right for this system and this copy of
// Kernelpad.
namespace kp {

enum class SystemPackage : unsigned char { Pip, HostCompiler };

/// The one command that installs them all. Empty on a system whose package manager is not known. `osRelease` is the
/// text of /etc/os-release.
std::string installCommand(const std::vector<SystemPackage>& packages, std::string_view osRelease);
std::string installCommand(const std::vector<SystemPackage>& packages);

/// A sentence that ends in that command, if there is one.
std::string howToInstall(const std::vector<SystemPackage>& packages);

/// What to type to start kpad, which need not be on the PATH and may lie inside the one file.
std::string kpadCommand();

/// A sentence. `download` is what --fetch takes, or empty for all that is missing.
std::string howToFetch(std::string_view download = {});

/// The window sets this for its workers, so that they speak of its button and not of a command.
constexpr const char* windowVariable = "KERNELPAD_IN_WINDOW";

} // namespace kp
