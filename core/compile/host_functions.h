#pragma once

#include "model/program.h"
#include "syntax/functions.h"

// The host functions that a set-up calls. The text gives their parameters, and the compiler then describes each
// parameter's type as it does a type that the set-up names.
namespace kp {

struct HostFunction {
    std::string name; ///< As the set-up writes it.
    int line = 0;
    std::vector<ParameterText> parameters; ///< With a template's arguments filled in.

    /// For CompileRequest::typeNames. They need typeProbes() or callingMain().
    std::vector<std::string> typeNames() const;
};

/// The request's `functions`, and its `reference`, as far as the user's files have them.
struct HostFunctions {
    /// Each of the others gets a refusal in the program. Throws FindingError where a file cannot be read.
    HostFunctions(const CompileRequest& request, Program& program);

    /// The request with their parameters' types among those to describe.
    CompileRequest askingForTypes(CompileRequest request) const;
    /// Turns those types of the compiled program into its `functions` and `reference`.
    void describeIn(Program& program) const;

    std::vector<HostFunction> launched;
    std::optional<HostFunction> reference;
};

/// Source to append: a typeProbe() for each name.
std::string typeProbes(std::span<const std::string> typeNames);

/// Source to append: a main() that calls each of the functions when the worker asks for it, by its place.
std::string callingMain(std::span<const HostFunction> functions);

} // namespace kp
