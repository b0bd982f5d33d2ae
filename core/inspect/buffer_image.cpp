#include "inspect/buffer_image.h"

#include "formats/data/image.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

struct ImageShape {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t numbers = 0; ///< Of a pixel in the buffer.

    std::int64_t channels() const { return numbers >= 3 ? 3 : 1; }
    bool isTooLarge() const { return std::max(height, width) > longestImageSide; }
};

ImageShape shapeOf(const BufferLayout& layout) {
    const auto numbers = std::ssize(leavesOf(layout.type));
    const bool lastAxisIsChannels = numbers == 1 && layout.shape.size() == 3 && layout.columns() <= 4;
    if (lastAxisIsChannels)
        return {layout.layers(), layout.rows(), layout.columns()};
    return {layout.layers() * layout.rows(), layout.columns(), numbers};
}

/// Calls `use` for each number that the image keeps, in order.
template <class Use> void forEachShade(const BufferReader& buffer, const ImageShape& shape, Use use) {
    const BufferLayout& layout = buffer.layout;
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    const std::int64_t pieceCells = std::max<std::int64_t>(1, (4 << 20) / layout.type.size);
    std::vector<std::byte> piece;
    std::int64_t number = 0;
    for (std::int64_t first = 0; first < layout.elements(); first += pieceCells) {
        piece.resize(std::min(pieceCells, layout.elements() - first) * layout.type.size);
        buffer.read(first, piece);
        for (std::size_t at = 0; at < piece.size(); at += layout.type.size) {
            for (const Leaf& leaf : leaves) {
                if (number++ % shape.numbers < shape.channels())
                    use(loadLeaf(leaf, &piece[at]).real());
            }
        }
    }
}

Scalar depthFor(const BufferReader& buffer, const ImageShape& shape) {
    const Type& type = buffer.layout.type;
    if (type.kind != Type::Kind::Struct && (type.scalar == Scalar::U8 || type.scalar == Scalar::U16))
        return type.scalar;
    double highest = 0;
    bool hasFractions = false;
    forEachShade(buffer, shape, [&](double shade) {
        if (std::isnan(shade) || std::round(shade) < 0 || std::round(shade) > UINT16_MAX)
            throw InputError(formatted("{} holds {}, but a shade is from 0 to 255, or to 65,535; a .png shows any "
                                       "numbers as a heat map",
                                       buffer.layout.name, shade));
        highest = std::max(highest, std::round(shade));
        hasFractions |= shade != std::round(shade);
    });
    if (hasFractions && highest <= 1)
        throw InputError(formatted("{} holds only small fractions, which would all be black; multiply them by 255, or "
                                   "save a heat map as .png",
                                   buffer.layout.name));
    return highest > UINT8_MAX ? Scalar::U16 : Scalar::U8;
}

} // namespace

bool isImage(const BufferLayout& layout) {
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    const auto allAre = [&](Scalar scalar) {
        return std::ranges::count(leaves, scalar, &Leaf::scalar) == std::ssize(leaves);
    };
    const ImageShape shape = shapeOf(layout);
    const bool hasPixels = shape.numbers == 1 || shape.numbers == 3 || shape.numbers == 4;
    return layout.shape.size() > 1 && hasPixels && !shape.isTooLarge() && (allAre(Scalar::U8) || allAre(Scalar::U16));
}

NumberTable imageOf(const BufferReader& buffer) {
    const BufferLayout& layout = buffer.layout;
    const ImageShape shape = shapeOf(layout);
    if (layout.shape.size() == 1)
        throw InputError(formatted("{} has no rows and columns; give it the shape [height, width]", layout.name));
    if (shape.numbers < 1 || shape.numbers > 4)
        throw InputError(
            formatted("a pixel has 1 to 4 numbers, and an element of {} has {}", layout.name, shape.numbers));
    if (shape.isTooLarge())
        throw InputError(formatted("an image has at most {} pixels a side", withCommas(longestImageSide)));
    NumberTable image{.shape = {shape.height, shape.width, shape.channels()},
                      .leaf = {.scalar = depthFor(buffer, shape)}};
    const std::size_t size = sizeOf(image.leaf.scalar);
    image.bytes.resize(shape.height * shape.width * shape.channels() * size);
    std::byte* next = image.bytes.data();
    forEachShade(buffer, shape, [&](double shade) {
        storeLeaf(image.leaf, next, Number::of(std::round(shade)));
        next += size;
    });
    return image;
}

} // namespace kp
