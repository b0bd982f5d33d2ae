#pragma once

#include "doctor/downloads.h"

namespace kp {

/// What this machine has of all that Kernelpad takes from NVIDIA. A path is empty where nothing was found.
struct Diagnosis {
    struct Gpu {
        std::string id;
        std::string name;
        int computeCapability = 0;
    };

    std::optional<NvrtcReach> nvrtc;
    std::string nvrtcPath;
    std::string whyNoNvrtc;
    std::string headersPath;
    std::string disassemblerPath;
    int driverVersion = 0; ///< Of CUDA, as 12020 for 12.2; 0 where it is not known.
    std::vector<Gpu> gpus;
    std::string whyNoGpu;

    /// "12.2"
    std::string driverText() const;
};

/// Loads NVRTC and the driver into this process, for good.
Diagnosis diagnose();

/// Why `nvrtc` cannot serve the GPU, as a sentence; empty where it can.
std::string whyUnsuited(const NvrtcReach& nvrtc, const Diagnosis::Gpu& gpu, int driverVersion);

struct Advice {
    std::string trouble;                 ///< A sentence; empty where NVRTC is there and suits every GPU.
    const Download* nvrtc = nullptr;     ///< The one that would help, if any would.
    std::vector<const Download*> offers; ///< That one, and whatever else is missing.
    std::vector<std::string> steps;      ///< What to do.
};

Advice adviceFor(const Diagnosis& diagnosis);

} // namespace kp
