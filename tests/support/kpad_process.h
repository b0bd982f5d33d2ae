#pragma once

#include "support/scratch_folder.h"

#include <sys/wait.h>

namespace kp {

struct KpadResult {
    int status = 0;
    std::string output;
    std::string diagnostics;
};

/// Runs the real kpad in `folder`. `arguments` and `environment` are shell text.
inline KpadResult runKpad(const ScratchFolder& folder, const std::string& arguments,
                          const std::string& environment = "") {
    const std::string command = "cd '" + folder.path().string() + "' && " + environment + " '" KPAD_PATH "' " +
                                arguments + " >.output 2>.diagnostics";
    const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor): users have a shell too.
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder.read(".output"), folder.read(".diagnostics")};
}

} // namespace kp
