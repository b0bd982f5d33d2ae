#pragma once

#include "compile/nvrtc_reach.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>

namespace kp {

/// A part of CUDA that can be unpacked from NVIDIA's Python wheels into the user's data folder.
struct Download {
    std::string name;                ///< What --fetch takes.
    std::string title;               ///< "NVRTC 13.0"
    std::optional<NvrtcReach> reach; ///< Of an NVRTC.
    std::vector<std::string> wheels; ///< As pip takes them.
    std::string keptFiles;           ///< A regular expression for the paths to unpack.
    std::string folderName;
    std::string mainFile; ///< Within that folder.
    int megabytes = 0;
    int megabytesOnDisk = 0;

    std::filesystem::path folder() const;
};

using Downloads = std::vector<const Download*>;

int megabytesOf(const Downloads& chosen);
/// "NVRTC 13.0, nvcc 13.0 and nvdisasm"
std::string titlesOf(const Downloads& chosen);
/// A sentence or two for a user who is to decide: sizes, place and licence.
std::string termsOf(const Downloads& chosen);

/// Whether there is a python3 with pip, which fetch() needs.
bool hasPip();

/// The versions of NVRTC, with the preferred one first, and then nvcc and nvdisasm.
std::span<const Download> downloads();
/// Throws InputError.
const Download& downloadNamed(std::string_view name);

/// Goes through pip, so the user's settings for it hold. `onProgress` hears of the share that has arrived, and of 1
/// once it is being unpacked. Returns false after a stop, and throws Unavailable after a failure. Either leaves what
/// the folder held before.
bool fetch(const Download& download, const std::function<void(double)>& onProgress, const std::stop_token& stop);

} // namespace kp
