#pragma once

#include "inspect/picture.h"

// Painting: giving cells of a buffer a value by hand.
namespace kp {

/// `count` cells, by their flat indices.
struct CellRun {
    std::int64_t first = 0;
    std::int64_t count = 1;
    std::int64_t step = 1;
};

/// What a stroke leaves in each of its cells.
struct Ink {
    std::vector<std::byte> element;
    std::optional<std::size_t> leaf; ///< With one, the other leaves stay as they are.
};

struct Stroke {
    BufferLayout layout; ///< Of the buffer, as it was when the stroke was made.
    std::vector<CellRun> cells;
    Ink ink;

    /// Whether it is for a buffer of this name, shape and type, and stays inside it.
    bool fits(const BufferLayout& buffer) const;
};

/// From a constant expression such as "1 / 3.0", or one for each leaf with commas between them. A single number goes
/// into `leaf`, or without one into every leaf. Throws InputError, also for a number that the type cannot hold.
Ink parseInk(std::string_view text, const Type& type, std::optional<std::size_t> leaf);

/// A cell of a slice.
struct Spot {
    std::int64_t row = 0;
    std::int64_t column = 0;
    bool operator==(const Spot&) const = default;
};

/// The cells that a round brush, `width` cells across, covers on its way between two spots of `slice`. Each is a
/// region of one row.
std::vector<Region> regionsAlong(const Region& slice, Spot from, Spot to, int width);

/// The cells of some regions of a buffer.
std::vector<CellRun> runsOf(const BufferLayout& layout, std::span<const Region> regions);

using ElementWriter = std::function<void(std::int64_t first, std::span<const std::byte> elements)>;

/// Paints a buffer that the stroke fits.
void applyStroke(const Stroke& stroke, const BufferReader& buffer, const ElementWriter& write);

/// The buffer as it would be after those of the strokes that fit it. Cells without a value read as they are stored.
BufferReader withStrokes(BufferReader buffer, std::vector<Stroke> strokes);

} // namespace kp
