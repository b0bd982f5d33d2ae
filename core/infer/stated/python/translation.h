#pragma once

#include <string>

namespace kp::infer {

/// The variable that stands for the module whose names a script imports one by one, or all at once.
inline const std::string importedModule = "importedModule";
/// The name of the j in 2.5j.
inline const std::string imaginaryUnit = "imaginaryUnit";

/// Whether a post drives its kernels from Python.
bool holdsPython(std::string_view text);

/// Python as statements that the parser of C++ reads, each on the line where it was: without comments and long strings,
/// with braces for indentation, and with C's operators. "@" is the power.
std::string pythonAsStatements(std::string_view text);

} // namespace kp::infer
