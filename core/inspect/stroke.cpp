#include "inspect/stroke.h"

#include "expression/expression.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// Splits at the commas that lie outside all brackets.
std::vector<std::string_view> numbersIn(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('{') && text.ends_with('}'))
        text = text.substr(1, text.size() - 2);
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += (text[at] == '(') - (text[at] == ')');
        if (text[at] == ',' && depth == 0) {
            parts.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    return parts;
}

void storeTyped(std::string_view text, const Leaf& leaf, const Type& type, std::byte* element) {
    if (leaf.isPointer)
        throw InputError("a pointer cannot be set by hand");
    if (text.empty())
        throw InputError("give a number");
    const Number wanted = Expression::parse(text, {}).evaluate({.maxSumTerms = 1 << 12});
    storeLeaf(leaf, element, wanted);
    const double stored = loadLeaf(leaf, element).real();
    const bool isHeld =
        isFloating(leaf.scalar) ? std::isfinite(stored) == std::isfinite(wanted.real()) : stored == wanted.real();
    if (!isHeld)
        throw InputError(formatted("{} cannot hold {}", leaf.path.empty() ? type.name : leaf.path, text));
}

/// Paints those of the run's cells that lie among `elements`, which start at the flat index `first`.
void paintWithin(const Stroke& stroke, const Leaf* onlyLeaf, const CellRun& run, std::int64_t first,
                 std::span<std::byte> elements) {
    const auto size = static_cast<std::int64_t>(stroke.layout.type.size);
    const std::int64_t end = std::min(first + std::ssize(elements) / size, run.first + (run.count - 1) * run.step + 1);
    const std::int64_t skipped = roundUp(std::max<std::int64_t>(first - run.first, 0), run.step);
    for (std::int64_t cell = run.first + skipped; cell < end; cell += run.step) {
        std::byte* element = &elements[(cell - first) * size];
        if (onlyLeaf)
            storeLeaf(*onlyLeaf, element, loadLeaf(*onlyLeaf, stroke.ink.element.data()));
        else
            std::ranges::copy(stroke.ink.element, element);
    }
}

/// The square of the distance from a point to the segment from (0, 0) to (across, down).
double squaredDistance(double x, double y, double across, double down) {
    const double length = across * across + down * down;
    const double share = length == 0 ? 0 : std::clamp((x * across + y * down) / length, 0.0, 1.0);
    return std::pow(x - share * across, 2) + std::pow(y - share * down, 2);
}

} // namespace

bool Stroke::fits(const BufferLayout& buffer) const {
    const auto isInside = [elements = buffer.elements()](const CellRun& run) {
        return run.first >= 0 && run.first < elements && run.count > 0 && run.step > 0 && run.step <= elements &&
               run.count - 1 <= (elements - 1 - run.first) / run.step;
    };
    return layout.name == buffer.name && layout.shape == buffer.shape && layout.type.size == buffer.type.size &&
           sameLayout(layout.type, buffer.type) && ink.element.size() == buffer.type.size &&
           ink.leaf.value_or(0) < leavesOf(buffer.type).size() && std::ranges::all_of(cells, isInside);
}

Ink parseInk(std::string_view text, const Type& type, std::optional<std::size_t> leaf) {
    const std::vector<Leaf> leaves = leavesOf(type);
    const std::vector<std::string_view> numbers = numbersIn(text);
    if (numbers.size() != 1 && numbers.size() != leaves.size())
        throw InputError(leaves.size() == 1 ? "give one number, with a point before its decimals"
                                            : formatted("give one number, or {} with commas", leaves.size()));
    Ink ink{.element = std::vector<std::byte>(type.size)};
    if (numbers.size() == 1 && leaves.size() > 1)
        ink.leaf = leaf;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
        if (ink.leaf.value_or(k) == k)
            storeTyped(numbers[numbers.size() == 1 ? 0 : k], leaves[k], type, ink.element.data());
    }
    return ink;
}

std::vector<Region> regionsAlong(const Region& slice, Spot from, Spot to, int width) {
    // An even width has its centre on the corner between four cells.
    const double centre = width % 2 == 0 ? 0.5 : 0;
    const double radius = width / 2.0;
    const auto across = static_cast<double>(to.column - from.column);
    const auto down = static_cast<double>(to.row - from.row);
    std::vector<Region> rows;
    const std::int64_t top = std::max<std::int64_t>(std::min(from.row, to.row) - width, 0);
    const std::int64_t bottom = std::min(std::max(from.row, to.row) + width, slice.rows - 1);
    for (std::int64_t row = top; row <= bottom; ++row) {
        const double y = static_cast<double>(row - from.row) - centre;
        const auto isCovered = [&](std::int64_t column) {
            return column >= 0 && column < slice.columns &&
                   squaredDistance(static_cast<double>(column - from.column) - centre, y, across, down) <=
                       radius * radius;
        };
        // The covered cells of a row are adjacent, and lie around the place where the line comes nearest to it.
        const double share = down == 0 ? 0 : std::clamp(y / down, 0.0, 1.0);
        std::int64_t left = from.column + std::llround(share * across + centre);
        left = std::clamp<std::int64_t>(left, 0, slice.columns - 1);
        if (!isCovered(left))
            continue;
        std::int64_t right = left;
        while (isCovered(left - 1))
            --left;
        while (isCovered(right + 1))
            ++right;
        rows.push_back({slice.rowLength, slice.firstRow + row, left, 1, right - left + 1, slice.axis});
    }
    return rows;
}

std::vector<CellRun> runsOf(const BufferLayout& layout, std::span<const Region> regions) {
    std::vector<CellRun> runs;
    for (const Region& region : regions) {
        const std::int64_t step = layout.shape.size() == 3 && region.axis == SliceAxis::X ? layout.columns() : 1;
        for (std::int64_t row = region.firstRow; row < region.firstRow + region.rows; ++row) {
            const std::int64_t turned = row * region.rowLength + region.firstColumn;
            // The last row of a folded buffer may be short.
            const std::int64_t count = std::min(region.columns, layout.elements() - turned);
            if (count <= 0)
                continue;
            const std::int64_t first = unturnedIndex(layout, region.axis, turned);
            if (!runs.empty() && runs.back().step == step && runs.back().first + runs.back().count * step == first)
                runs.back().count += count;
            else
                runs.push_back({first, count, step});
        }
    }
    return runs;
}

void applyStroke(const Stroke& stroke, const BufferReader& buffer, const ElementWriter& write) {
    const std::vector<Leaf> leaves = leavesOf(buffer.layout.type);
    const Leaf* onlyLeaf = stroke.ink.leaf ? &leaves[*stroke.ink.leaf] : nullptr;
    const auto size = static_cast<std::int64_t>(buffer.layout.type.size);
    std::vector<std::byte> piece;
    for (const CellRun& run : stroke.cells) {
        // The cells between those of a run are not written, since one that is unset must stay so.
        const std::int64_t most = run.step == 1 ? std::max<std::int64_t>(1, (4 << 20) / size) : 1;
        for (std::int64_t done = 0; done < run.count; done += most) {
            const std::int64_t first = run.first + done * run.step;
            piece.resize(std::min(most, run.count - done) * size);
            if (onlyLeaf)
                buffer.read(first, piece);
            paintWithin(stroke, onlyLeaf, run, first, piece);
            write(first, piece);
        }
    }
}

BufferReader withStrokes(BufferReader buffer, std::vector<Stroke> strokes) {
    std::erase_if(strokes, [&](const Stroke& stroke) { return !stroke.fits(buffer.layout); });
    BufferReader painted{.layout = buffer.layout};
    painted.read = [read = std::move(buffer.read), strokes = std::move(strokes),
                    leaves = leavesOf(painted.layout.type)](std::int64_t first, std::span<std::byte> out) {
        read(first, out);
        for (const Stroke& stroke : strokes) {
            for (const CellRun& run : stroke.cells)
                paintWithin(stroke, stroke.ink.leaf ? &leaves[*stroke.ink.leaf] : nullptr, run, first, out);
        }
    };
    return painted;
}

} // namespace kp
