#pragma once

#include "model/named.h"
#include "model/source_file.h"

#include <vector>

namespace kp {

/// The macros without parameters, the enumerators with a value, and the `const` and `constexpr` variables at file
/// scope, each with an expression for it. That is empty where the files give the name several different values, as the
/// two sides of an #if do. An expression need not be one of numbers.
std::vector<NamedExpr> constantsOf(std::span<const SourceFile> files);

} // namespace kp
