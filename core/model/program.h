#pragma once

#include "model/finding.h"
#include "model/setup.h"
#include "model/type.h"

namespace kp {

/// Everything that a compile depends on, apart from the files that it leads to.
struct CompileRequest {
    std::string source;
    std::vector<NamedExpr> defines; ///< Evaluated.
    std::vector<std::string> options;
    std::vector<std::string> instances; ///< Template kernels to instantiate: "reduce<256, float>".
    std::vector<std::string> typeNames; ///< Types of the source that the set-up names.
    std::string folder;                 ///< Where #include "…" may look; empty for nowhere.
    int computeCapability = 90;
    bool forGpu = false;   ///< A GPU needs code for exactly its architecture; the simulator takes the nearest.
    bool withHost = false; ///< nvcc builds a whole program, or one that calls `functions`.
    std::vector<std::string> sources; ///< As Setup::sources.
    bool keepsToFolder = false;       ///< No file above `folder` may be included, as in a graded submission.
    bool runsElsewhere = false;       ///< The program is for another machine, which may lack this one's libraries.
    std::vector<SourceEdit> edits;    ///< As Setup::edits.
    /// Host functions that launches name. Without `withHost` they are only described.
    std::vector<std::string> functions;
    std::string reference; ///< A host function that is built apart from the rest.
    /// Set for a graded submission. It may include nothing but headers, and none of these files.
    std::optional<std::vector<std::string>> withheldFiles;
    bool operator==(const CompileRequest&) const = default;
};

struct Parameter {
    std::string name; ///< Empty where the source gives none.
    Type type;
    std::size_t offset = 0; ///< In the kernel's block of argument bytes.
};

struct Kernel {
    std::string name; ///< As a launch names it.
    std::string symbol;
    int line = 0;
    std::vector<Parameter> parameters;
    std::size_t parameterBytes = 0;
    int registers = 0;
    std::int64_t staticSharedBytes = 0;
    std::int64_t localBytes = 0;
    std::int64_t launchBound = 0;  ///< From __launch_bounds__; 0 for none.
    std::int64_t spilledBytes = 0; ///< Of registers, which a thread stores in local memory.
    int barriers = 0;
    bool isLibrarys = false; ///< It stands in none of the user's files, as those of Thrust and CUB.
};

/// A __device__ or __constant__ variable at file scope.
struct Variable {
    std::string name;
    std::string symbol;
    Type type;
    bool isConstant = false;
};

struct NamedType {
    std::string name;
    Type type;
};

/// The stack that one call of a function takes in the optimised code, as the assembler has laid it out.
struct StackFrame {
    std::string symbol;
    std::int64_t bytes = 0;
};

struct Program {
    bool compiled = false;         ///< False after an error in the source; the rest but `findings` is then empty.
    std::vector<Finding> findings; ///< The compiler's diagnostics.
    std::vector<NamedExpr>
        refusals; ///< Instances and types of the request that do not exist, with the compiler's reason.
    std::vector<Kernel> kernels;
    std::vector<std::string> kernelTemplates; ///< Names of templates, which need arguments to become kernels.
    std::vector<Variable> variables;
    std::vector<NamedType> types; ///< Those of CompileRequest::typeNames that exist.
    int architecture = 0;         ///< What was compiled for, as 90 for sm_90.
    std::string note;             ///< Says so where register counts are those of another architecture.
    std::string debugPtx;
    std::string optimisedPtx;
    std::string cubin;
    std::string executable; ///< A whole program's host code, as the bytes of its file.
    double milliseconds = 0;
    std::vector<SourceFile> files; ///< By their numbers in lines; also after an error.
    std::vector<StackFrame> stackFrames;
    bool restrictsKernelPointers =
        false;                     ///< By the option --restrict, every pointer that a kernel takes is __restrict__.
    std::vector<std::string> gaps; ///< For Coverage::gaps: the checks that could not be compiled into it.
    /// The signatures of those of CompileRequest::functions that can be called. `executable` knows each by its place.
    std::vector<Kernel> functions;
    std::optional<Kernel> reference; ///< The same for CompileRequest::reference…
    std::string referenceExecutable; ///< …which is the one function of this program.
};

/// 0 where the symbol is no variable of the source.
std::int64_t elementBytesOfVariable(const Program& program, std::string_view symbol);
/// Empty for a variable that is no array, or is not known.
std::vector<std::int64_t> extentsOfVariable(const Program& program, std::string_view symbol);

/// White space in `name` does not matter. Among overloads, one with `argumentCount` parameters wins.
const Kernel* findKernel(const Program& program, std::string_view name, std::size_t argumentCount = 0);
/// The kernel or the host function that a launch or a reference names.
const Kernel* findCallee(const Program& program, const LaunchSpec& launch);

} // namespace kp
