#include "inspect/difference.h"

#include "inspect/tolerance.h"
#include "model/number.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace kp {

namespace {

constexpr std::int64_t pieceBytes = 4 << 20;
constexpr std::size_t mostNextCells = 4;

template <class Integer> std::uint64_t distance(Integer a, Integer b) {
    return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

/// A float's place among all those of its format, counted from zero.
std::int64_t rankOf(const Leaf& leaf, const std::byte* element) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, element + leaf.offset, sizeOf(leaf.scalar));
    const std::uint64_t sign = std::uint64_t{1} << (8 * sizeOf(leaf.scalar) - 1);
    const auto magnitude = static_cast<std::int64_t>(bits & ~sign);
    return bits & sign ? -magnitude : magnitude;
}

double gapBetween(Number a, Number b) {
    // Integers are subtracted first, since a double cannot tell large neighbours apart.
    if (a.kind != Number::Kind::Real)
        return a.kind == Number::Kind::Signed ? distance(a.integer(), b.integer()) : distance(a.bits, b.bits);
    return std::isfinite(a.real()) && std::isfinite(b.real()) ? std::abs(a.real() - b.real()) : HUGE_VAL;
}

/// For each leaf.
std::vector<Tolerance> defaultTolerances(const BufferReader& reference, std::span<const Leaf> leaves,
                                         std::int64_t pieceCells) {
    const BufferLayout& layout = reference.layout;
    std::vector<TypicalSize> sizes(leaves.size());
    std::vector<std::byte> piece;
    for (std::int64_t first = 0; first < layout.elements(); first += pieceCells) {
        piece.resize(std::min(pieceCells, layout.elements() - first) * layout.type.size);
        reference.read(first, piece);
        for (std::size_t at = 0; at < piece.size(); at += layout.type.size) {
            for (std::size_t k = 0; k < leaves.size(); ++k)
                sizes[k].add(loadLeaf(leaves[k], &piece[at]).real());
        }
    }
    std::vector<Tolerance> tolerances;
    tolerances.reserve(leaves.size());
    // Nothing tells whether a double was computed from floats.
    for (std::size_t k = 0; k < leaves.size(); ++k)
        tolerances.push_back(
            defaultTolerance(leaves[k].scalar == Scalar::F64 ? Scalar::F32 : leaves[k].scalar, sizes[k]));
    return tolerances;
}

void compareCell(std::span<const Leaf> leaves, std::int64_t index, const std::byte* cell, const std::byte* reference,
                 std::span<const Tolerance> tolerances, BufferDifference& result) {
    bool differs = false;
    bool isBeyond = false;
    for (const Leaf& leaf : leaves) {
        const Number a = loadLeaf(leaf, cell);
        const Number b = loadLeaf(leaf, reference);
        if (leaf.isPointer || a.bits == b.bits || (std::isnan(a.real()) && std::isnan(b.real())))
            continue;
        if (!differs && result.next.size() < mostNextCells)
            (result.first ? result.next.emplace_back() : result.first.emplace()) =
                DifferingCell{index, leaf.path, {formatNumber(a, leaf.scalar), formatNumber(b, leaf.scalar)}};
        differs = true;
        const double gap = gapBetween(a, b);
        isBeyond = isBeyond || std::isinf(gap) || gap > tolerances[&leaf - leaves.data()].allowedAround(b.real());
        result.largest = std::max(result.largest, gap);
        if (isFloating(leaf.scalar) && std::isfinite(gap)) {
            const std::uint64_t ulps = distance(rankOf(leaf, cell), rankOf(leaf, reference));
            result.largestUlps = std::max(result.largestUlps.value_or(0), ulps);
        }
    }
    result.differingCells += differs;
    result.cellsBeyondTolerance += isBeyond;
}

} // namespace

std::optional<BufferDifference> compareBuffers(const BufferReader& buffer, const BufferReader& reference,
                                               std::optional<double> tolerance, const std::stop_token& stop) {
    const BufferLayout& layout = buffer.layout;
    if (layout.shape != reference.layout.shape || !sameLayout(layout.type, reference.layout.type))
        throw InputError(layout.name + " cannot be compared: its type or shape is not the same on both devices");
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    const auto size = static_cast<std::int64_t>(layout.type.size);
    const std::int64_t pieceCells = std::max<std::int64_t>(1, pieceBytes / size);
    BufferDifference result{.layout = layout};
    std::vector<std::byte> piece;
    std::vector<std::byte> referencePiece;
    std::vector<Tolerance> tolerances(tolerance ? leaves.size() : 0, {.relative = tolerance.value_or(0)});
    for (std::int64_t first = 0; first < layout.elements(); first += pieceCells) {
        if (stop.stop_requested())
            return std::nullopt;
        const std::int64_t count = std::min(pieceCells, layout.elements() - first);
        piece.resize(count * size);
        referencePiece.resize(count * size);
        buffer.read(first, piece);
        reference.read(first, referencePiece);
        if (std::memcmp(piece.data(), referencePiece.data(), piece.size()) == 0)
            continue;
        if (tolerances.empty())
            tolerances = defaultTolerances(reference, leaves, pieceCells);
        for (std::int64_t k = 0; k < count; ++k)
            compareCell(leaves, first + k, &piece[k * size], &referencePiece[k * size], tolerances, result);
    }
    return result;
}

} // namespace kp
