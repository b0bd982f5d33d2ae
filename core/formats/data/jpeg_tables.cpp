#include "formats/data/jpeg_tables.h"

namespace kp {

namespace {

/// 0 beyond the end, as stb has it.
std::size_t jpegByte(std::string_view file, std::size_t at) {
    return at < file.size() ? static_cast<unsigned char>(file[at]) : 0;
}

/// All but these begin a segment: padding, an FF among the pixels, a restart, and the start of the file.
bool beginsSegment(std::size_t marker) { return marker != 0xFF && marker != 0 && (marker < 0xD0 || marker > 0xD8); }

/// A table has its number, how many codes there are of each of 16 lengths, and then a byte for each code.
bool hasOverlongTableBetween(std::string_view file, std::size_t start, std::size_t end) {
    for (std::size_t table = start; table < end;) {
        std::size_t codes = 0;
        for (std::size_t length = 1; length <= 16; ++length)
            codes += jpegByte(file, table + length);
        if (codes > 256)
            return true;
        table += 17 + codes;
    }
    return false;
}

} // namespace

bool hasOverlongHuffmanTable(std::string_view file) {
    constexpr std::size_t startOfFile = 0xD8, endOfFile = 0xD9, huffmanTables = 0xC4;
    if (!file.starts_with('\xFF') || jpegByte(file, file.find_first_not_of('\xFF')) != startOfFile)
        return false;
    // A marker is FF and a byte. The length of its segment follows, and counts itself.
    for (std::size_t at = 0; (at = file.find('\xFF', at)) != std::string_view::npos;) {
        const std::size_t marker = jpegByte(file, ++at);
        if (marker == endOfFile)
            break;
        if (!beginsSegment(marker))
            continue;
        const std::size_t end = at + 1 + (jpegByte(file, at + 1) << 8 | jpegByte(file, at + 2));
        if (marker == huffmanTables && hasOverlongTableBetween(file, at + 3, end))
            return true;
        at = end;
    }
    return false;
}

} // namespace kp
