#pragma once

#include <string_view>

namespace kp {

/// Whether it is a JPEG file with a Huffman table of more than 256 codes, which one damaged byte can make. Up to its
/// version 2.27, stb writes such a table past the end of its arrays.
bool hasOverlongHuffmanTable(std::string_view file);

} // namespace kp
