#include "formats/data/netpbm.h"

#include "formats/data/image.h"
#include "model/finding.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::string_view whiteSpace = " \t\r\n\v\f";

/// Takes the next word off the text, after any comments. Empty at its end.
std::string_view takeWord(std::string_view& text) {
    const auto skipTo = [&](std::size_t place) { text.remove_prefix(std::min(place, text.size())); };
    for (skipTo(text.find_first_not_of(whiteSpace)); text.starts_with('#'); skipTo(text.find_first_not_of(whiteSpace)))
        skipTo(text.find_first_of("\r\n"));
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\v\f#"));
    text.remove_prefix(word.size());
    return word;
}

struct NetpbmHeader {
    NumberTable table; ///< Without its bytes.
    std::int64_t white = 0;
    bool isText = false;
    std::string_view pixels;
};

NetpbmHeader parseHeader(std::string_view file) {
    const char kind = file[1];
    std::string_view rest = file.substr(2);
    const auto takeNumber = [&](std::string_view what, std::int64_t most) {
        const std::optional<std::int64_t> number = parseInteger(takeWord(rest));
        if (!number || *number < 1 || *number > most)
            throw InputError(formatted("its header needs a {} from 1 to {}", what, withCommas(most)));
        return *number;
    };
    const std::int64_t width = takeNumber("width", longestImageSide);
    const std::int64_t height = takeNumber("height", longestImageSide);
    const std::int64_t white = takeNumber("largest value", UINT16_MAX);
    return {.table = {.shape = {height, width, kind == '3' || kind == '6' ? 3 : 1},
                      .leaf = {.scalar = white > UINT8_MAX ? Scalar::U16 : Scalar::U8}},
            .white = white,
            .isText = kind < '4',
            .pixels = rest.substr(std::min<std::size_t>(1, rest.size()))};
}

[[noreturn]] void refuseAsCutOff(std::size_t promised, std::size_t found) {
    throw InputError(formatted("it is cut off: its header promises {} numbers, and {} follow", promised, found));
}

} // namespace

bool isNetpbm(std::string_view start) {
    return start.size() > 2 && start[0] == 'P' && std::string_view("2356").find(start[1]) != std::string_view::npos;
}

NumberTable readNetpbmHeader(std::string_view start) { return parseHeader(start).table; }

NumberTable readNetpbm(std::string_view file, bool keeps16Bits) {
    NetpbmHeader header = parseHeader(file);
    NumberTable image = header.table;
    const std::size_t count = image.shape[0] * image.shape[1] * image.shape[2];
    const std::size_t storedBytes = sizeOf(image.leaf.scalar);
    if (!header.isText && header.pixels.size() / storedBytes < count)
        refuseAsCutOff(count, header.pixels.size() / storedBytes);
    // A header that was printed on Windows ends in two bytes. Taking one for a pixel would move all the others.
    if (!header.isText && header.pixels.size() > count * storedBytes && header.pixels.starts_with('\n') &&
        header.pixels.data()[-1] == '\r')
        header.pixels.remove_prefix(1);

    const auto numberAt = [&](std::size_t index) -> std::int64_t {
        if (!header.isText) {
            const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(header.pixels[at]); };
            return storedBytes == 1 ? byte(index) : byte(2 * index) << 8 | byte(2 * index + 1);
        }
        const std::string_view word = takeWord(header.pixels);
        if (word.empty())
            refuseAsCutOff(count, index);
        return parseInteger(word).value_or(-1);
    };
    const bool isNarrowed = storedBytes == 2 && !keeps16Bits;
    image.leaf.scalar = isNarrowed ? Scalar::U8 : image.leaf.scalar;
    const std::size_t size = sizeOf(image.leaf.scalar);
    image.bytes.resize(count * size);
    for (std::size_t index = 0; index < count; ++index) {
        const std::int64_t number = numberAt(index);
        if (number < 0 || number > header.white)
            throw InputError(formatted("number {} of its pixels is not from 0 to {}, as its header promises", index + 1,
                                       header.white));
        storeLeaf(image.leaf, &image.bytes[index * size],
                  Number::of(isNarrowed ? (number * UINT8_MAX + header.white / 2) / header.white : number));
    }
    return image;
}

std::string writeNetpbm(const NumberTable& image) {
    const bool has16Bits = image.leaf.scalar == Scalar::U16;
    std::string file = formatted("P{}\n{} {}\n{}\n", image.shape[2] == 1 ? 5 : 6, image.shape[1], image.shape[0],
                                 has16Bits ? UINT16_MAX : UINT8_MAX);
    const std::size_t start = file.size();
    file.append(reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size());
    for (std::size_t at = start; has16Bits && at < file.size(); at += 2)
        std::swap(file[at], file[at + 1]);
    return file;
}

} // namespace kp
