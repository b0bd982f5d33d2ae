#pragma once

#include "formats/number_table.h"
#include "model/report.h"

namespace kp {

/// Versions 1 to 3, either byte order, C or Fortran order. A complex number is one more axis. Throws InputError.
NumberTable readNpy(std::string_view file);
/// The same without the bytes, from the start of a file.
NumberTable readNpyHeader(std::string_view start);

/// What comes before the dense elements. NumPy has no bfloat16, so that is saved as its bits.
std::string npyHeader(const BufferLayout& layout);

} // namespace kp
