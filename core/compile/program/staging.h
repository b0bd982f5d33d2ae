#pragma once

#include "compile/nvcc.h"
#include "compile/probes.h"
#include "compile/source_files.h"

namespace kp {

/// A source of plain C or C++, which g++ compiles by itself.
struct HostUnit {
    std::string name;
    bool isC = false;
    bool usesCuda = false;
};

/// The copies of a program's files that the compilers get, all in one folder.
struct StagedProgram {
    /// It includes all CUDA sources, since a device takes one module.
    static constexpr const char* unit = "unit.cu";
    /// What each source starts with.
    static constexpr const char* prelude = "prelude.h";
    static constexpr const char* standIns = "stand_ins";

    std::vector<NamedExpr> files; ///< With their texts. Kernelpad's own headers are not among them.
    // Each of these makes the build slower. What a macro hides shows only in the compiler's errors.
    bool hasDeviceLambdas = false;
    bool launchesChildren = false;
    bool isPlainCpp = false; ///< g++ gets `unit` too, and nvcc nothing.
    std::vector<HostUnit> hostUnits;
    std::vector<std::string> nvccOptions;
    std::vector<std::string> hostOptions; ///< For g++, also under nvcc.
};

/// Whether the compilers find a header by that name alone.
bool isSystemHeader(const Nvcc& nvcc, const std::string& name);

/// With null for `probes`, the copies get none.
StagedProgram stageProgram(const SourceTree& tree, std::span<const int> furtherSources, const CompileRequest& request,
                           Probes* probes);

/// Kernelpad's own headers, which are the same for every program.
const std::vector<NamedExpr>& standInFiles();

} // namespace kp
