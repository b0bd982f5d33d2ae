#pragma once

#include "compile/nvrtc_reach.h"

#include <filesystem>

namespace kp {

/// The compilers that build whole programs.
struct Nvcc {
    std::filesystem::path program;
    std::filesystem::path toolkit;      ///< The folder that holds bin/nvcc.
    std::filesystem::path hostCompiler; ///< g++
    NvrtcReach reach;

    /// Looks among what was fetched, in the toolkit's usual folders, and then along the PATH. It leaves `hostCompiler`
    /// empty. Throws Unavailable, saying how to get nvcc.
    static Nvcc find();
    /// With g++. Throws Unavailable, saying how to get what is missing, and looks again the next time.
    static const Nvcc& instance();
};

std::string howToGetHostCompiler();

} // namespace kp
