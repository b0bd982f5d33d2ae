#include "inspect/picture.h"

#include "inspect/survey.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

void requireSound(const Region& region) {
    const bool ordered = region.rowLength > 0 && region.firstRow >= 0 && region.firstColumn >= 0 && region.rows >= 0 &&
                         region.columns >= 0;
    constexpr std::int64_t huge = std::int64_t{1} << 48;
    if (!ordered || std::max({region.firstRow, region.rows, region.firstColumn, region.columns}) > huge ||
        volume({region.firstRow + region.rows, region.rowLength, 1}) > huge)
        throw InputError("the cells asked for lie outside any buffer");
}

/// How many cells of the region's `row` exist, and the flat index of the first.
std::pair<std::int64_t, std::int64_t> cellsOfRow(const BufferLayout& layout, const Region& region, std::int64_t row) {
    const std::int64_t first = (region.firstRow + row) * region.rowLength + region.firstColumn;
    const std::int64_t count =
        std::min({region.columns, region.rowLength - region.firstColumn, layout.elements() - first});
    return {std::max<std::int64_t>(count, 0), first};
}

/// `unit` entries of the result for each cell of the region.
template <class T, class Read>
std::vector<std::byte> gather(const BufferLayout& layout, const Region& region, std::int64_t unit, const Read& read) {
    requireSound(region);
    const std::int64_t bytes = volume({region.rows, region.columns, unit});
    if (bytes > std::int64_t{256} << 20)
        throw InputError("more than 256 MiB of cells were asked for at once");
    std::vector<std::byte> cells(bytes);
    for (std::int64_t row = 0; row < region.rows && bytes > 0; ++row) {
        if (const auto [count, first] = cellsOfRow(layout, region, row); count > 0)
            read(first, std::span(reinterpret_cast<T*>(&cells[row * region.columns * unit]), count * unit));
    }
    return cells;
}

void setPixel(Picture& picture, std::size_t pixel, const Tally& tally) {
    using enum Picture::Gap;
    const bool isFinite = tally.nans + tally.infinities == 0;
    const bool isEmpty = isFinite && tally.finite == 0;
    Picture::Gap gap = None;
    if (isFinite && tally.unwritten > 0)
        gap = Unwritten;
    else if (isEmpty)
        gap = tally.uncovered > 0 ? Uncovered : PastTheEnd;
    picture.gaps[pixel] = static_cast<std::byte>(gap);
    if (tally.nans > 0 || gap == PastTheEnd)
        picture.values[pixel] = NAN;
    else if (tally.infinities > 0)
        picture.values[pixel] = tally.negativeInfinities == tally.infinities ? -INFINITY : INFINITY;
    else
        picture.values[pixel] = tally.mean();
    if (!picture.lows.empty()) {
        picture.lows[pixel] = tally.minimum;
        picture.highs[pixel] = tally.maximum;
    }
}

Axis axisFor(const ValueRange& range, const Tally& total) {
    const bool isLocked = range.mode == ValueRange::Mode::Locked;
    Axis axis{0, 0};
    if (isLocked)
        axis = {std::min(range.low, range.high), std::max(range.low, range.high)};
    else if (total.finite > 0)
        axis = {total.minimum, total.maximum};
    if (range.mode == ValueRange::Mode::Symmetric) {
        const double reach = std::max(std::abs(axis.low), std::abs(axis.high));
        return {0 - reach, reach};
    }
    if (range.isLog && axis.high > 0) {
        // The fringe of a spreading front reaches down to the least float, and would take most of the colours.
        const double floor = axis.high * 1e-12;
        if (axis.low <= 0)
            axis.low = isLocked ? floor : std::max(total.leastPositive, floor);
        axis.isLog = axis.low > 0;
    }
    return axis;
}

} // namespace

std::vector<std::byte> readCells(const BufferReader& buffer, const Region& region) {
    const BufferReader turned = turnedReader(buffer, region.axis);
    return gather<std::byte>(turned.layout, region, static_cast<std::int64_t>(turned.layout.type.size), turned.read);
}

std::vector<std::byte> readKnownCells(const BufferReader& buffer, const Region& region) {
    const BufferReader turned = turnedReader(buffer, region.axis);
    return turned.readKnown ? gather<std::uint8_t>(turned.layout, region, 1, turned.readKnown)
                            : std::vector<std::byte>();
}

Picture takePicture(const BufferReader& buffer, const PictureQuery& query, const std::optional<BufferReader>& minus) {
    if (const SliceAxis axis = query.region.axis; axis != SliceAxis::Z) {
        PictureQuery ofTurned = query;
        ofTurned.region.axis = SliceAxis::Z;
        return takePicture(turnedReader(buffer, axis), ofTurned,
                           minus ? std::optional(turnedReader(*minus, axis)) : std::nullopt);
    }
    requireSound(query.region);
    const std::vector<Leaf> leaves = leavesOf(buffer.layout.type);
    if (query.leaf >= leaves.size())
        throw InputError("the elements of " + buffer.layout.name + " have no such component");
    if (minus && (minus->layout.shape != buffer.layout.shape || leavesOf(minus->layout.type).size() != leaves.size()))
        throw InputError("a buffer of another shape or type cannot be subtracted from " + buffer.layout.name);
    const auto pixelsFor = [](std::int64_t cells, int most) {
        return static_cast<int>(std::min<std::int64_t>(cells, std::clamp(most, 1, 8192)));
    };
    Picture picture{.width = pixelsFor(query.region.columns, query.maxWidth),
                    .height = pixelsFor(query.region.rows, query.maxHeight)};
    const std::size_t pixels = static_cast<std::size_t>(picture.width) * picture.height;
    if (pixels == 0)
        return picture;
    picture.values.resize(pixels);
    picture.gaps.resize(pixels);
    picture.lows.resize(query.withExtremes ? pixels : 0);
    picture.highs.resize(picture.lows.size());

    Survey survey{.region = query.region, .leaf = query.leaf, .width = picture.width, .height = picture.height};
    const Tally total = tallyPatches(buffer, minus, survey, [&](std::size_t first, std::span<const Tally> tallies) {
        for (const Tally& tally : tallies)
            setPixel(picture, first++, tally);
    });
    picture.minimum = total.finite > 0 ? total.minimum : 0;
    picture.maximum = total.finite > 0 ? total.maximum : 0;
    picture.mean = total.mean();
    picture.finite = total.finite;
    picture.nonFinite = total.nans + total.infinities;
    picture.nans = total.nans;
    picture.unwritten = total.unwritten;
    picture.uncovered = total.uncovered;
    picture.axis = axisFor(query.range, total);

    if (query.withHistogram && picture.axis.low < picture.axis.high) {
        for (std::size_t bin = 0; bin < Survey::bins; ++bin)
            survey.edges.push_back(picture.axis.valueAt(static_cast<double>(bin) / Survey::bins));
        const Histogram counts = countInBins(buffer, minus, survey);
        picture.histogram.assign(counts.begin(), counts.end());
    }
    return picture;
}

Picture takePicture(const BufferReader& buffer, const Region& region, std::size_t leaf, int maxWidth, int maxHeight) {
    return takePicture(buffer, PictureQuery{region, leaf, maxWidth, maxHeight});
}

} // namespace kp
