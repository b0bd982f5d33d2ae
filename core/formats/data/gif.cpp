#include "formats/data/gif.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <gif_lib.h>
#include <unordered_map>
#include <vector>

namespace kp {

namespace {

constexpr int paletteSize = 256;

/// The output is memory, so nothing else can run out.
void check(int status) {
    if (status == GIF_ERROR)
        throw std::bad_alloc();
}

struct IndexedFrame {
    std::array<GifColorType, paletteSize> palette{};
    std::vector<GifByteType> indices;
};

struct Shade {
    std::uint32_t colour = 0;
    std::int64_t pixels = 0;

    int channel(int shift) const { return static_cast<int>(colour >> shift & 0xFF); }
};

/// Shades that will share an entry of the palette.
struct Box {
    explicit Box(std::span<Shade> members) : shades(members) {
        for (const int shift : {16, 8, 0}) {
            double pixels = 0;
            double sum = 0;
            double squares = 0;
            for (const Shade& shade : shades) {
                const auto weight = static_cast<double>(shade.pixels);
                pixels += weight;
                sum += weight * shade.channel(shift);
                squares += weight * shade.channel(shift) * shade.channel(shift);
            }
            mean[shift / 8] = sum / pixels;
            if (const double spread = squares - sum * mean[shift / 8]; spread > error) {
                error = spread;
                worstShift = shift;
            }
        }
    }

    std::span<Shade> shades;
    std::array<double, 3> mean{}; ///< Blue, green, red.
    double error = 0;             ///< Squared, in the channel where it is largest.
    int worstShift = 0;
};

/// Splits the worst box at its mean until the palette is full or exact. giflib's own quantiser tints even greys.
IndexedFrame indexed(std::span<const std::uint32_t> pixels) {
    std::unordered_map<std::uint32_t, std::int64_t> counts;
    for (const std::uint32_t pixel : pixels)
        ++counts[pixel];
    std::vector<Shade> shades(counts.size());
    std::ranges::transform(counts, shades.begin(), [](const auto& entry) { return Shade{entry.first, entry.second}; });

    std::vector<Box> boxes{Box(shades)};
    while (boxes.size() < paletteSize) {
        Box& worst = *std::ranges::max_element(boxes, {}, &Box::error);
        if (worst.error == 0)
            break;
        const std::span<Shade> upper = std::ranges::partition(worst.shades, [&](const Shade& shade) {
            return shade.channel(worst.worstShift) < worst.mean[worst.worstShift / 8];
        });
        worst = Box(worst.shades.first(worst.shades.size() - upper.size()));
        boxes.emplace_back(upper);
    }

    IndexedFrame frame{.indices = std::vector<GifByteType>(pixels.size())};
    std::unordered_map<std::uint32_t, GifByteType> places;
    for (std::size_t place = 0; place < boxes.size(); ++place) {
        const auto channel = [&](int index) { return static_cast<GifByteType>(std::lround(boxes[place].mean[index])); };
        frame.palette[place] = {channel(2), channel(1), channel(0)};
        for (const Shade& shade : boxes[place].shades)
            places[shade.colour] = static_cast<GifByteType>(place);
    }
    std::ranges::transform(pixels, frame.indices.begin(), [&](std::uint32_t pixel) { return places[pixel]; });
    return frame;
}

int appendBytes(GifFileType* file, const GifByteType* bytes, int count) noexcept {
    try {
        static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
        return count;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

} // namespace

void GifWriter::Close::operator()(GifFileType* file) const noexcept { EGifCloseFile(file, nullptr); }

GifWriter::GifWriter(int width, int height, int scale)
    : m_width(width), m_height(height), m_scale(scale), m_file(EGifOpen(m_bytes.get(), appendBytes, nullptr)) {
    if (!m_file)
        throw std::bad_alloc();
    EGifSetGifVersion(m_file.get(), true);
    check(EGifPutScreenDesc(m_file.get(), width * scale, height * scale, 8, 0, nullptr));
    constexpr std::string_view loopingExtension = "NETSCAPE2.0";
    constexpr GifByteType forEver[] = {1, 0, 0};
    check(EGifPutExtensionLeader(m_file.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(m_file.get(), loopingExtension.size(), loopingExtension.data()));
    check(EGifPutExtensionBlock(m_file.get(), sizeof forEver, forEver));
    check(EGifPutExtensionTrailer(m_file.get()));
}

void GifWriter::addFrame(std::span<const std::uint32_t> pixels, int centiseconds) {
    IndexedFrame frame = indexed(pixels);

    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = centiseconds, .TransparentColor = NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    EGifGCBToExtension(&control, extension);
    check(EGifPutExtension(m_file.get(), GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension));

    const ColorMapObject palette{.ColorCount = paletteSize, .BitsPerPixel = 8, .Colors = frame.palette.data()};
    const int lineLength = m_width * m_scale;
    check(EGifPutImageDesc(m_file.get(), 0, 0, lineLength, m_height * m_scale, false, &palette));
    std::vector<GifPixelType> line(lineLength);
    for (int y = 0; y < m_height; ++y) {
        for (int x = 0; x < lineLength; ++x)
            line[x] = frame.indices[y * m_width + x / m_scale];
        for (int copy = 0; copy < m_scale; ++copy)
            check(EGifPutLine(m_file.get(), line.data(), lineLength));
    }
}

std::string GifWriter::finish() {
    m_file.reset();
    return std::move(*m_bytes);
}

} // namespace kp
