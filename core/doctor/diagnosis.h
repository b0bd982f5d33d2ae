#pragma once

#include "doctor/downloads.h"

namespace kp {

/// What this machine has of all that Kernelpad needs at run time. A path is empty where nothing was found.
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
    std::optional<NvrtcReach> nvcc;
    std::string nvccPath;
    std::string whyNoNvcc;
    std::string hostCompilerPath;
    std::string whyNoConfinement; ///< Empty where programs can be confined.
    std::string disassemblerPath;
    std::string llvmPath;  ///< With it, the simulator compiles kernels to machine code.
    int driverVersion = 0; ///< Of CUDA, as 12020 for 12.2; 0 where it is not known.
    std::vector<Gpu> gpus;
    std::string whyNoGpu;
    bool lacksPip = false;

    /// "12.2"
    std::string driverText() const;
    /// Whether whole programs run, at least on the simulator.
    bool runsPrograms() const { return nvrtc && nvcc && !hostCompilerPath.empty() && whyNoConfinement.empty(); }
};

/// Loads NVRTC and the driver into this process, for good.
Diagnosis diagnose();

/// Why `nvrtc` cannot serve the GPU, as a sentence; empty where it can.
std::string whyUnsuited(const NvrtcReach& nvrtc, const Diagnosis::Gpu& gpu, int driverVersion);

/// Something that is missing or unsuitable.
struct Trouble {
    std::string text;    ///< A sentence; empty where there is none.
    Downloads cures;     ///< What to fetch, if that would help. Where there is no NVRTC, it is all that is missing.
    std::string step;    ///< What else to do.
    std::string command; ///< The command that `step` ends in, if any.
    bool waitsForStep = false; ///< Nothing helps until the user has installed what `step` names.
};

struct Advice {
    Trouble kernels;                ///< None where NVRTC is there and suits every GPU.
    Trouble programs;               ///< The first thing that whole programs lack besides.
    Downloads offers;               ///< The cures, and whatever else is missing.
    std::vector<std::string> steps; ///< What to do.
};

Advice adviceFor(const Diagnosis& diagnosis);

} // namespace kp
