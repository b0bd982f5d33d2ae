#pragma once

#include "model/program.h"
#include "model/setup.h"

namespace kp {

// random() differs between buffers and has no symmetry, so that swapped indices or arguments give another result.
// Whole numbers are small and above 0, so that they fit every type and can serve as divisors.
constexpr const char* variedReal = "random()";
constexpr const char* variedWhole = "1 + (int)(random() * 99)";
constexpr const char* variedTruth = "random() < 0.5";

/// Makes arguments for the parameters that a launch has gained. The kernel seldom uses those yet, so this goes by
/// their names and by the launch's other buffers. A value or buffer that has a parameter's name is used as it is.
class DefaultArguments {
public:
    DefaultArguments(Setup& setup, const LaunchSpec& launch, const Kernel& kernel);

    /// It adds the values and buffers that the argument names to the set-up.
    ValueSpec valueFor(const std::string& name, const Type& type);
    /// Whether the buffer is still as this class or a guess has made it for such a parameter.
    bool isUntouched(const BufferSpec& buffer, const Type& pointer) const;

private:
    void chooseShape(const LaunchSpec& launch);
    void defineExtents();
    BufferSpec bufferFor(const std::string& name, const Type& pointer, bool isOutput) const;
    Expr scalarFor(const std::string& name, const Type& type);
    std::string addBuffer(const std::string& name, const Type& pointer);
    std::string addTexture(const std::string& name);

    Setup& m_setup;
    const Kernel& m_kernel;
    std::vector<Expr> m_shape;        ///< Of every new buffer, slowest first.
    std::vector<NamedExpr> m_extents; ///< The values that `m_shape` names, which the set-up may lack.
    std::vector<Expr> m_passed;       ///< The launch's arguments so far.
};

/// The type that a buffer for this pointer has: "float" for `const float*` and for `float**`.
std::string elementTypeName(const Type& pointer);

/// Adds a buffer that fills the variable exactly, and returns its name.
std::string addBufferFor(Setup& setup, const Variable& variable);

/// A launch of a kernel whose signature is not known yet, such as a template that still lacks its arguments.
LaunchSpec placeholderLaunch(std::string kernel);

} // namespace kp
