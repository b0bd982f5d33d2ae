#pragma once

#include "formats/number_table.h"

// PGM and PPM, the pictures of most CUDA courses. stb takes a file that is cut off, and none that is written as text.
namespace kp {

bool isNetpbm(std::string_view start);

/// These do what readImageHeader() and readImage() do, but leave the file's own channels. Throw InputError.
NumberTable readNetpbmHeader(std::string_view start);
NumberTable readNetpbm(std::string_view file, bool keeps16Bits);

/// `image` is height × width × 1 or 3 numbers of 8 or 16 bits, which make a PGM or a PPM.
std::string writeNetpbm(const NumberTable& image);

} // namespace kp
