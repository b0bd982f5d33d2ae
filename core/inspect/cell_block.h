#pragma once

#include "inspect/picture.h"

namespace kp {

struct NumberFormat {
    bool isHex = false; ///< The stored bits, of floats too.
    int digits = 6;     ///< Significant ones of a float; 0 for as many as tell it from its neighbours.
    bool operator==(const NumberFormat&) const = default;
};

/// The cells of a region as text. `cell` counts through the region, row by row.
struct CellBlock {
    Region region;
    std::size_t elementBytes = 0;
    std::vector<Leaf> leaves;
    Cells cells;
    std::optional<Cells> minus;      ///< Where differences are shown. They are never in hex.
    std::optional<Cells> before;     ///< Where changes are marked.
    std::optional<Cells> mismatches; ///< Where those are marked: of BufferRef::Version::Mismatches.

    Picture::Gap gapAt(std::size_t cell) const;
    bool hasChanged(std::size_t cell) const;
    bool isMismatch(std::size_t cell) const { return mismatches && mismatches->bytes[cell] != std::byte{}; }
    bool isFinite(std::size_t cell) const;

    /// "1.5" or "{1, 2, 3}". What follows the first `mostLeaves` is "…".
    std::string text(std::size_t cell, const NumberFormat& format, std::size_t mostLeaves) const;
    /// The first `count` cells with all their digits: a line for each row, and a tab between numbers. A gap is empty.
    std::string spreadsheetText(std::size_t count, bool isHex, char decimalPoint) const;

private:
    std::string leafText(std::size_t cell, const Leaf& leaf, const NumberFormat& format) const;
};

/// The flat index that "123", "4, 5" or "u[1][4][5]" means. Two indices of a 3-D buffer are within the slice
/// `layer` along `sliced`. Throws InputError.
std::int64_t parseIndex(std::string_view text, const BufferLayout& layout, std::int64_t layer,
                        SliceAxis sliced = SliceAxis::Z);

} // namespace kp
