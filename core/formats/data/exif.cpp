#include "formats/data/exif.h"

#include <algorithm>

namespace kp {

namespace {

using namespace std::string_view_literals;

std::string_view from(std::string_view bytes, std::size_t start, std::size_t count = std::string_view::npos) {
    return bytes.substr(std::min(start, bytes.size()), count);
}

/// 0 beyond the end.
std::size_t numberAt(std::string_view bytes, std::size_t start, std::size_t size, bool isBigEndian = true) {
    const std::string_view own = from(bytes, start, size);
    std::size_t number = 0;
    for (std::size_t k = 0; own.size() == size && k < size; ++k)
        number = number << 8 | static_cast<unsigned char>(own[isBigEndian ? k : size - 1 - k]);
    return number;
}

/// Each segment has a marker of two bytes and a length that counts itself. The pixels begin at the marker DA.
std::string_view exifOfJpeg(std::string_view file) {
    constexpr std::string_view signature = "Exif\0\0"sv;
    for (std::size_t at = 2; numberAt(file, at, 1) == 0xFF && numberAt(file, at + 1, 1) != 0xDA;) {
        const std::size_t length = numberAt(file, at + 2, 2);
        const std::string_view content = from(from(file, at + 2, length), 2);
        if (numberAt(file, at + 1, 1) == 0xE1 && content.starts_with(signature))
            return content.substr(signature.size());
        const bool isPadding = numberAt(file, at + 1, 1) == 0xFF;
        at += isPadding ? 1 : 2 + length;
    }
    return {};
}

/// Each chunk has a length, a name, its content and a check sum.
std::string_view exifOfPng(std::string_view file) {
    for (std::size_t at = 8; at < file.size() && from(file, at + 4, 4) != "IDAT"; at += 12 + numberAt(file, at, 4)) {
        if (from(file, at + 4, 4) == "eXIf")
            return from(file, at + 8, numberAt(file, at, 4));
    }
    return {};
}

/// EXIF data are a TIFF file, whose first directory has a count and entries of 12 bytes. 0 for none.
std::size_t orientationTag(std::string_view tiff) {
    const auto number = [&](std::size_t at, std::size_t size) {
        return numberAt(tiff, at, size, tiff.starts_with("MM"));
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        if (const std::size_t at = directory + 2 + 12 * entry; number(at, 2) == 0x0112)
            return number(at + 8, 2);
    }
    return 0;
}

} // namespace

Orientation orientationOf(std::string_view start) {
    const std::size_t tag = orientationTag(start.starts_with("\xFF\xD8")  ? exifOfJpeg(start)
                                           : start.starts_with("\x89PNG") ? exifOfPng(start)
                                                                          : "");
    return {.mirrorsColumns = tag == 2 || tag == 3 || tag == 7 || tag == 8,
            .mirrorsRows = tag == 3 || tag == 4 || tag == 6 || tag == 7,
            .transposes = tag >= 5 && tag <= 8};
}

NumberTable upright(NumberTable image, const Orientation& orientation) {
    const std::int64_t height = image.shape[0];
    const std::int64_t width = image.shape[1];
    if (orientation.transposes)
        std::swap(image.shape[0], image.shape[1]);
    const bool movesPixels = orientation.mirrorsColumns || orientation.mirrorsRows || orientation.transposes;
    if (!movesPixels || image.bytes.empty())
        return image;
    const std::int64_t pixelBytes = std::ssize(image.bytes) / (height * width);
    std::vector<std::byte> turned(image.bytes.size());
    for (std::int64_t row = 0; row < height; ++row) {
        for (std::int64_t column = 0; column < width; ++column) {
            const std::int64_t y = orientation.mirrorsRows ? height - 1 - row : row;
            const std::int64_t x = orientation.mirrorsColumns ? width - 1 - column : column;
            const std::int64_t place = orientation.transposes ? x * height + y : y * width + x;
            std::copy_n(&image.bytes[(row * width + column) * pixelBytes], pixelBytes, &turned[place * pixelBytes]);
        }
    }
    image.bytes = std::move(turned);
    return image;
}

} // namespace kp
