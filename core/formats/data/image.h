#pragma once

#include "formats/number_table.h"

namespace kp {

constexpr int longestImageSide = 16384;

/// A PNG, JPEG, BMP, PGM or PPM, turned as its EXIF data say, as height × width × `channels` numbers: grey, grey and
/// alpha, RGB or RGBA. They are bytes, unless the file has 16 bits a channel and `keeps16Bits`. Throws InputError.
NumberTable readImage(std::string_view file, int channels, bool keeps16Bits = false);
/// The file's own shape and type without the bytes, from its start.
NumberTable readImageHeader(std::string_view start);

/// A grey or RGB image with 1 to 4 channels, as above.
NumberTable withChannels(NumberTable image, std::int64_t channels);

/// `pixels` are 0xAARRGGBB, row by row.
std::string writePng(int width, int height, std::span<const std::uint32_t> pixels);
/// `image` is height × width × 1 or 3 numbers of 8 or 16 bits. Colours keep their upper 8.
std::string writePng(NumberTable image);

} // namespace kp
