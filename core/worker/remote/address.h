#pragma once

#include "model/finding.h"

namespace kp {

/// A machine that ssh reaches, or a job of the Slurm cluster behind it.
struct RemoteHost {
    std::string name;                       ///< As ssh takes it: "lab", "ada@gpu1.example.edu".
    std::optional<std::string> srunOptions; ///< Text for the shell there.

    /// What --device takes for a device there; "auto" is left out.
    std::string idOf(std::string_view device = "auto") const;
    bool operator==(const RemoteHost&) const = default;
};

/// A device's id, taken apart: "ssh:HOST[/DEVICE][ srun OPTIONS]", or one of this machine.
struct DeviceAddress {
    std::optional<RemoteHost> host;
    std::string device; ///< As its own machine calls it: "gpu:0".
};

/// Throws InputError.
DeviceAddress parseDeviceAddress(std::string_view id);

/// The host has no kpad of this version. Copying ours there mends it.
struct KpadMissing : Unavailable {
    using Unavailable::Unavailable;
};

} // namespace kp
