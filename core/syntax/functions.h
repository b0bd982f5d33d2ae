#pragma once

#include <span>
#include <string>
#include <vector>

// The functions of a source, as far as its text tells.
namespace kp {

struct ParameterText {
    std::string name; ///< Empty where the source gives none.
    std::string type; ///< "const float*"; without __restrict__.

    bool isPointer() const { return type.find_first_of("*[") != std::string::npos; }
    bool isConst() const { return type.find("const") < type.find_first_of("*[&"); }
};

struct FunctionText {
    std::string name; ///< Without its namespace.
    int line = 0;
    bool isKernel = false;
    bool usesDevice = false; ///< It has a launch, or calls a function of the source that has.
    std::vector<std::string> templateParameters;
    std::vector<ParameterText> parameters;
};

/// The kernels and the functions that the host can call, but for main(). Only those with a body count.
std::vector<FunctionText> functionsOf(std::string_view source);

/// "sums" for "cpu::sums<float>"
std::string bareFunctionName(std::string_view name);

/// The source without device code, and without the functions that this one does not need. Every line stays where it
/// was, and the result does not change with the text of what is left out.
std::string hostCodeOf(std::string_view source, std::string_view function);

/// Leaves this one function out. Every line stays where it was.
std::string withFunctionBlanked(std::string_view source, std::string_view function);

/// Cuts out a function, those that nothing else needs, and the comments above them.
std::string withoutFunction(std::string_view source, std::string_view function);

/// Leaves of these functions only their heads, with an empty body, and cuts out all others.
std::string skeletonOf(std::string_view source, std::span<const std::string> functions);

} // namespace kp
