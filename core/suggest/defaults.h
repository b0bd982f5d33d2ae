#pragma once

#include "model/program.h"
#include "model/setup.h"

// Defaults from a kernel's signature. Sizes are no multiple of the block and extents differ, so that a missing guard
// or a swapped row and column shows on the first run.
namespace kp {

/// Makes the arguments of one kernel, and adds the values and buffers that they name to a set-up.
/// A value or buffer that already has a parameter's name is used as it is.
class ArgumentSuggester {
public:
    ArgumentSuggester(Setup& setup, const Program& program, const Kernel& kernel);

    ValueSpec argumentFor(const Parameter& parameter);
    /// The buffer that a pointer parameter would get, without adding it.
    BufferSpec bufferFor(const std::string& name, const Type& pointer) const;
    /// All arguments, a block, and a grid that covers the buffers.
    LaunchSpec launch();

private:
    void chooseExtents();
    void adoptShape();
    /// Adds the values that the shape needs.
    void defineExtents();
    ValueSpec valueFor(const std::string& name, const Type& type);
    Expr scalarFor(const std::string& name, const Type& type);
    std::string addBuffer(const std::string& name, const Type& pointer);
    std::string addTexture(const std::string& name);

    Setup& m_setup;
    const Kernel& m_kernel;
    std::size_t m_rank;               ///< How many of x, y and z the kernel reads.
    std::vector<Expr> m_shape;        ///< Of every buffer, slowest first.
    std::vector<NamedExpr> m_extents; ///< The values that `m_shape` names.
};

/// Whether it has several sizes, whose names do not tell what they measure.
bool hasUnplacedSizes(const Kernel& kernel);

/// The type that a buffer for this pointer has: "float" for `const float*` and for `float**`.
std::string elementTypeName(const Type& pointer);

/// Adds a buffer that fills the variable exactly, and returns its name.
std::string addBufferFor(Setup& setup, const Variable& variable);

/// A launch of a kernel whose signature is not known yet, such as a template that still lacks its arguments.
LaunchSpec placeholderLaunch(std::string kernel);

/// A set-up that runs the program's first kernel, or else names its first template. It is empty where there is neither.
Setup suggestSetup(const Program& program);

} // namespace kp
