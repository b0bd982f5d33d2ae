#include "inspect/cell_block.h"

#include "model/number.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace kp {

namespace {

bool isKnown(const Cells& cells, std::size_t cell) { return cells.known.empty() || cells.known[cell] != std::byte{}; }

std::string decimal(Number number, Scalar scalar, int digits) {
    const double value = number.real();
    if (number.kind != Number::Kind::Real || !std::isfinite(value) || digits == 0)
        return formatNumber(number, scalar);
    // A whole number that fits a column keeps all of its digits.
    return std::abs(value) < 1e9 && value == std::trunc(value) ? formatted("{:.0f}", value)
                                                               : formatted("{:.{}g}", value, digits);
}

std::string hex(const Leaf& leaf, const std::byte* element) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, element + leaf.offset, sizeOf(leaf.scalar));
    if (leaf.bitCount == 0)
        return formatted("0x{:0{}x}", bits, 2 * sizeOf(leaf.scalar));
    return formatted("0x{:x}", bits >> leaf.bitOffset & (~0ULL >> (64 - leaf.bitCount)));
}

/// Exact for integers, whose difference a double may not hold.
std::string difference(Number one, Number other, Scalar scalar, int digits) {
    if (one.kind == Number::Kind::Real || other.kind == Number::Kind::Real)
        return decimal(Number::of(one.real() - other.real()), scalar == Scalar::F64 ? scalar : Scalar::F32, digits);
    const bool isLess = one.kind == Number::Kind::Signed ? one.integer() < other.integer() : one.bits < other.bits;
    return isLess ? formatted("-{}", other.bits - one.bits) : formatted("{}", one.bits - other.bits);
}

std::vector<std::int64_t> indicesIn(std::string_view text) {
    std::vector<std::int64_t> indices;
    constexpr std::string_view separators = "[], \t";
    for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
        const std::string word(text.substr(at, text.find_first_of(separators, at) - at));
        const bool isHex = word.starts_with("0x");
        const char* end = word.data() + word.size();
        const auto read = std::from_chars(word.data() + (isHex ? 2 : 0), end, indices.emplace_back(), isHex ? 16 : 10);
        if (read.ec != std::errc() || read.ptr != end)
            throw InputError(word +
                             (read.ec == std::errc::result_out_of_range ? " is too large" : " is not a whole number"));
        at = text.find_first_not_of(separators, at + word.size());
    }
    return indices;
}

} // namespace

Picture::Gap CellBlock::gapAt(std::size_t cell) const {
    if (!isKnown(cells, cell))
        return Picture::Gap::Unwritten;
    return minus && !isKnown(*minus, cell) ? Picture::Gap::Uncovered : Picture::Gap::None;
}

bool CellBlock::hasChanged(std::size_t cell) const {
    if (!before || !isKnown(cells, cell))
        return false;
    return !isKnown(*before, cell) || std::ranges::any_of(leaves, [&](const Leaf& leaf) {
        const std::size_t at = cell * elementBytes + leaf.offset;
        return std::memcmp(&cells.bytes[at], &before->bytes[at], sizeOf(leaf.scalar)) != 0;
    });
}

bool CellBlock::isFinite(std::size_t cell) const {
    return std::ranges::all_of(leaves, [&](const Leaf& leaf) {
        return std::isfinite(loadLeaf(leaf, &cells.bytes[cell * elementBytes]).real());
    });
}

std::string CellBlock::leafText(std::size_t cell, const Leaf& leaf, const NumberFormat& format) const {
    const std::byte* element = &cells.bytes[cell * elementBytes];
    if (minus) {
        return difference(loadLeaf(leaf, element), loadLeaf(leaf, &minus->bytes[cell * elementBytes]), leaf.scalar,
                          format.digits);
    }
    return format.isHex || leaf.isPointer ? hex(leaf, element)
                                          : decimal(loadLeaf(leaf, element), leaf.scalar, format.digits);
}

std::string CellBlock::text(std::size_t cell, const NumberFormat& format, std::size_t mostLeaves) const {
    if (leaves.size() == 1)
        return leafText(cell, leaves.front(), format);
    std::vector<std::string> parts(std::min(leaves.size(), mostLeaves));
    for (std::size_t k = 0; k < parts.size(); ++k)
        parts[k] = leafText(cell, leaves[k], format);
    return "{" + joined(parts, ", ") + (parts.size() < leaves.size() ? ", …}" : "}");
}

std::string CellBlock::spreadsheetText(std::size_t count, bool isHex, char decimalPoint) const {
    std::string text;
    for (std::size_t cell = 0; cell < count; ++cell) {
        for (const Leaf& leaf : leaves) {
            if (gapAt(cell) == Picture::Gap::None)
                text += leafText(cell, leaf, {.isHex = isHex, .digits = 0});
            text += '\t';
        }
        if (!text.empty() && ((cell + 1) % region.columns == 0 || cell + 1 == count))
            text.back() = '\n';
    }
    std::ranges::replace(text, '.', decimalPoint);
    return text;
}

std::int64_t parseIndex(std::string_view text, const BufferLayout& layout, std::int64_t layer, SliceAxis sliced) {
    if (text.starts_with(layout.name + "["))
        text.remove_prefix(layout.name.size());
    std::vector<std::int64_t> indices = indicesIn(text);
    if (indices.empty())
        throw InputError("give an index");
    if (indices.size() > layout.shape.size())
        throw InputError(layout.name + " has only " + counted(std::ssize(layout.shape), "dimension"));
    if (indices.size() == 2 && layout.shape.size() == 3)
        indices.insert(indices.begin() + static_cast<int>(sliced), layer);
    constexpr std::array<std::string_view, 3> axes{"layer", "row", "column"};
    const bool isFlat = indices.size() == 1;
    std::int64_t flat = 0;
    for (std::size_t k = 0; k < indices.size(); ++k) {
        const std::int64_t extent = isFlat ? layout.elements() : layout.shape[k];
        if (indices[k] < 0 || indices[k] >= extent) {
            const std::string_view axis = isFlat ? "index" : axes[k + axes.size() - indices.size()];
            throw InputError(formatted("{} {} is outside 0 to {}", axis, indices[k], extent - 1));
        }
        flat = flat * extent + indices[k];
    }
    return flat;
}

} // namespace kp
