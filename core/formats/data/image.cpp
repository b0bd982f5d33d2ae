#include "formats/data/image.h"

#include "formats/data/exif.h"
#include "formats/data/jpeg_tables.h"
#include "formats/data/netpbm.h"
#include "model/finding.h"

#include <climits>
#include <memory>

// The static analyzer is shown stb's declarations only: its findings in that library are not ours to mend.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
// A damaged JPEG can use tables that it never gave, which must then be empty.
#define STBI_MALLOC(bytes) std::calloc(1, bytes)
#define STBI_REALLOC std::realloc
#define STBI_FREE std::free
#define STBI_WRITE_NO_STDIO
#define STBI_MAX_DIMENSIONS kp::longestImageSide
#include <cstdlib>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

namespace kp {

namespace {

const stbi_uc* startOf(std::string_view file) { return reinterpret_cast<const stbi_uc*>(file.data()); }
int lengthOf(std::string_view file) { return static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX)); }
bool has16Bits(std::string_view file) { return stbi_is_16_bit_from_memory(startOf(file), lengthOf(file)) != 0; }

[[noreturn]] void refuse(const char* reason = stbi_failure_reason()) {
    throw InputError(std::string("it cannot be read as a PNG, JPEG, BMP, PGM or PPM image: ") +
                     (reason ? reason : "it is damaged"));
}

void requireSafeForStb(std::string_view file) {
    if (hasOverlongHuffmanTable(file))
        refuse("a table of its codes is damaged");
}

std::string pngOfBytes(int width, int height, int pixelBytes, const void* pixels) {
    std::string file;
    const auto append = [](void* text, void* bytes, int count) {
        static_cast<std::string*>(text)->append(static_cast<char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &file, width, height, pixelBytes, pixels, pixelBytes * width) == 0)
        throw std::bad_alloc();
    return file;
}

/// stb writes only 8 bits a channel. A grey pixel of 16 is filtered and packed like one of grey and alpha, so only the
/// header differs.
std::string pngOfDeepGrey(NumberTable image) {
    for (std::size_t at = 0; at < image.bytes.size(); at += 2)
        std::swap(image.bytes[at], image.bytes[at + 1]);
    std::string file =
        pngOfBytes(static_cast<int>(image.shape[1]), static_cast<int>(image.shape[0]), 2, image.bytes.data());
    constexpr std::size_t chunkName = 12, depth = 24, colourType = 25, checkSum = 29;
    file[depth] = 16;
    file[colourType] = 0;
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : file.substr(chunkName, checkSum - chunkName)) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    for (std::size_t k = 0; k < 4; ++k)
        file[checkSum + k] = static_cast<char>(~crc >> (24 - 8 * k));
    return file;
}

} // namespace

NumberTable withChannels(NumberTable image, std::int64_t channels) {
    const std::int64_t own = image.shape[2];
    if (own == channels)
        return image;
    const std::size_t size = sizeOf(image.leaf.scalar);
    NumberTable result{.shape = {image.shape[0], image.shape[1], channels}, .leaf = image.leaf};
    result.bytes.resize(image.bytes.size() / own * channels);
    for (std::size_t pixel = 0; pixel < image.count() / own; ++pixel) {
        const auto shade = [&](std::int64_t channel) { return image.at(pixel * own + channel % own).integer(); };
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const bool isAlpha = channels % 2 == 0 && channel == channels - 1;
            // The weights are those that stb uses for the other formats.
            const std::int64_t number = isAlpha        ? UINT16_MAX
                                        : channels < 3 ? (77 * shade(0) + 150 * shade(1) + 29 * shade(2)) >> 8
                                                       : shade(channel);
            storeLeaf(result.leaf, &result.bytes[(pixel * channels + channel) * size], Number::of(number));
        }
    }
    return result;
}

NumberTable readImage(std::string_view file, int channels, bool keeps16Bits) {
    if (isNetpbm(file))
        return withChannels(readNetpbm(file, keeps16Bits), channels);
    requireSafeForStb(file);
    int width = 0;
    int height = 0;
    const auto load = [&](auto decoder) -> void* {
        return decoder(startOf(file), lengthOf(file), &width, &height, nullptr, channels);
    };
    const Scalar scalar = keeps16Bits && has16Bits(file) ? Scalar::U16 : Scalar::U8;
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        scalar == Scalar::U16 ? load(stbi_load_16_from_memory) : load(stbi_load_from_memory), &stbi_image_free);
    if (!pixels)
        refuse();
    const auto* first = static_cast<const std::byte*>(pixels.get());
    return upright({.shape = {height, width, channels},
                    .leaf = {.scalar = scalar},
                    .bytes = {first, first + sizeOf(scalar) * width * height * channels}},
                   orientationOf(file));
}

NumberTable readImageHeader(std::string_view start) {
    if (isNetpbm(start))
        return readNetpbmHeader(start);
    requireSafeForStb(start);
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(startOf(start), lengthOf(start), &width, &height, &channels) == 0)
        refuse();
    // A BMP that is stored from the top has a negative height.
    return upright(
        {.shape = {std::abs(height), width, channels}, .leaf = {.scalar = has16Bits(start) ? Scalar::U16 : Scalar::U8}},
        orientationOf(start));
}

std::string writePng(int width, int height, std::span<const std::uint32_t> pixels) {
    std::vector<std::uint8_t> rgb;
    rgb.reserve(3 * pixels.size());
    for (const std::uint32_t pixel : pixels) {
        for (const int shift : {16, 8, 0})
            rgb.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
    return pngOfBytes(width, height, 3, rgb.data());
}

std::string writePng(NumberTable image) {
    if (image.leaf.scalar == Scalar::U16 && image.shape[2] == 1)
        return pngOfDeepGrey(std::move(image));
    if (image.leaf.scalar == Scalar::U16) {
        for (std::size_t index = 0; index < image.count(); ++index)
            image.bytes[index] = image.bytes[2 * index + 1];
    }
    return pngOfBytes(static_cast<int>(image.shape[1]), static_cast<int>(image.shape[0]),
                      static_cast<int>(image.shape[2]), image.bytes.data());
}

} // namespace kp
