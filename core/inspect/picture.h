#pragma once

#include "inspect/axis.h"
#include "inspect/buffer_reader.h"
#include "inspect/slicing.h"

namespace kp {

/// A rectangle of a buffer that is seen as rows of `rowLength` elements: cell (r, c) has the flat index
/// r * rowLength + c. A layer of a 3-D buffer is a range of rows, and a 1-D buffer can be folded to any width.
struct Region {
    std::int64_t rowLength = 1;
    std::int64_t firstRow = 0;
    std::int64_t firstColumn = 0;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    SliceAxis axis = SliceAxis::Z; ///< With another, all of this counts in the turned buffer (see slicing.h).
    bool operator==(const Region&) const = default;
};

/// The region's elements, row by row. Cells past the buffer's end are zero bytes.
std::vector<std::byte> readCells(const BufferReader& buffer, const Region& region);

/// BufferReader::readKnown for the same cells, or nothing where all are known.
std::vector<std::byte> readKnownCells(const BufferReader& buffer, const Region& region);

struct Cells {
    std::vector<std::byte> bytes; ///< From readCells().
    std::vector<std::byte> known; ///< From readKnownCells().
};

/// Which values the colours of a picture span.
struct ValueRange {
    enum class Mode { Automatic, Symmetric, Locked };

    Mode mode = Mode::Automatic;
    bool isLog = false; ///< Not with Symmetric. The range then starts above 0.
    double low = 0;     ///< Where it is locked.
    double high = 1;
    bool operator==(const ValueRange&) const = default;
};

struct PictureQuery {
    Region region;
    std::size_t leaf = 0;
    /// The picture has a pixel a cell, or fewer where the region exceeds these.
    int maxWidth = 0;
    int maxHeight = 0;
    ValueRange range;
    bool withHistogram = false;
    bool withExtremes = false;
    bool operator==(const PictureQuery&) const = default;
};

/// One leaf of a region, shrunk to a size that a screen can show, and its statistics before shrinking.
struct Picture {
    /// Why a pixel has no value to show.
    enum class Gap : std::uint8_t {
        None,
        Unwritten, ///< One of its cells was never written.
        Uncovered, ///< None of its cells has a value in the buffer that is subtracted.
        PastTheEnd
    };

    int width = 0;
    int height = 0;
    /// Row by row: the mean of the cells under each pixel, or their NaN or infinity if they hold one.
    /// Pixels past the buffer's end are NaN.
    std::vector<double> values;
    std::vector<std::byte> gaps; ///< A Gap for each pixel.
    std::vector<double> lows;    ///< With `withExtremes`, the least finite cell of each pixel; infinity for none.
    std::vector<double> highs;

    double minimum = 0; ///< Of the finite cells.
    double maximum = 0;
    double mean = 0;
    std::int64_t finite = 0;
    std::int64_t nonFinite = 0;
    std::int64_t nans = 0; ///< Among those that are not finite.
    std::int64_t unwritten = 0;
    std::int64_t uncovered = 0;

    Axis axis; ///< What the query's range comes to.
    /// How many finite cells lie in each of equal steps along `axis`. Those beyond it count for its ends.
    std::vector<double> histogram;

    Gap gapAt(std::size_t pixel) const { return static_cast<Gap>(gaps[pixel]); }
};

/// Of `buffer`, or of its difference from `minus`. Throws InputError.
Picture takePicture(const BufferReader& buffer, const PictureQuery& query,
                    const std::optional<BufferReader>& minus = {});
Picture takePicture(const BufferReader& buffer, const Region& region, std::size_t leaf, int maxWidth, int maxHeight);

} // namespace kp
