#pragma once

#include "platform/system.h"

#include <vector>

// The far end of a Link. Both functions end the process, with all that it started, once the client is gone.
namespace kp::remote {

/// Starts and kills workers as the client says, and passes their bytes on. They share a temporary folder.
[[noreturn]] void serveAsHub(StandardStreams streams);

/// Runs a hub as a Slurm job. srun does not read its input while it waits in the queue, so this process does, and
/// withdraws the job if the client leaves.
[[noreturn]] void serveThroughSlurm(StandardStreams streams, const std::vector<std::string>& srunOptions);

} // namespace kp::remote
