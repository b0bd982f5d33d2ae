#include "formats/data/data_fit.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace kp {

namespace {

/// More would have too many orders to try.
constexpr std::size_t mostPermutedAxes = 7;

std::int64_t countOf(const Shape& shape) {
    std::int64_t count = 1;
    for (const std::int64_t extent : shape)
        count = volume({count, extent, 1});
    return count;
}

/// How many things lie in a row, a layer and so on.
std::set<std::int64_t> stridesOf(const Shape& shape) {
    std::set<std::int64_t> strides{1};
    std::int64_t stride = 1;
    for (const std::int64_t extent : std::views::reverse(shape))
        strides.insert(stride *= extent);
    return strides;
}

/// Whether one shape is the other with some neighbouring axes joined.
bool haveSameOrder(const Shape& a, const Shape& b) {
    return std::ranges::includes(stridesOf(a), stridesOf(b)) || std::ranges::includes(stridesOf(b), stridesOf(a));
}

bool fitsInSomeOrder(Shape shape, const Shape& other) {
    std::erase(shape, 1);
    if (shape.size() > mostPermutedAxes)
        return false;
    std::ranges::sort(shape);
    while (!haveSameOrder(shape, other)) {
        if (!std::ranges::next_permutation(shape).found)
            return false;
    }
    return true;
}

struct IntegerRange {
    std::int64_t lowest = 0;
    std::uint64_t highest = 0;
};

IntegerRange rangeOf(const Leaf& leaf) {
    const unsigned bits = leaf.scalar == Scalar::Bool ? 1 : leaf.bitCount ? leaf.bitCount : 8 * sizeOf(leaf.scalar);
    const std::uint64_t allOnes = ~std::uint64_t{0} >> (64 - bits);
    if (!isSigned(leaf.scalar))
        return {0, allOnes};
    return {-static_cast<std::int64_t>(allOnes / 2) - 1, allOnes / 2};
}

bool isWhole(Number number) { return number.kind != Number::Kind::Real || number.real() == std::trunc(number.real()); }

} // namespace

std::string describeShape(const Shape& shape) {
    std::string text;
    for (const std::int64_t extent : shape)
        text += (text.empty() ? "" : " × ") + withCommas(extent);
    return text.empty() ? "1" : text;
}

void requireShape(const Shape& shape, const Shape& wanted, std::string_view things, bool keepsRows) {
    const std::string difference =
        formatted("it holds {} {}, but the buffer holds {}", describeShape(shape), things, describeShape(wanted));
    if (countOf(shape) != countOf(wanted))
        throw InputError(difference);
    if (haveSameOrder(shape, wanted))
        return;
    if (fitsInSomeOrder(shape, wanted) || fitsInSomeOrder(wanted, shape))
        throw InputError(difference + ": the axes are in another order. Transpose the data, or change the buffer's "
                                      "shape, whose slowest axis comes first");
    if (keepsRows)
        throw InputError(difference);
}

bool fits(Number number, const Leaf& leaf) {
    if (isFloating(leaf.scalar)) {
        const Leaf alone{.scalar = leaf.scalar};
        std::byte stored[8]{};
        storeLeaf(alone, stored, number);
        return std::isfinite(loadLeaf(alone, stored).real()) || !std::isfinite(number.real());
    }
    const auto [lowest, highest] = rangeOf(leaf);
    // A double cannot hold the highest 64-bit integers, but it holds the power of two after them.
    if (number.kind == Number::Kind::Real)
        return isWhole(number) && number.real() >= static_cast<double>(lowest) &&
               number.real() < static_cast<double>(highest) + 1;
    const bool isNegative = number.kind == Number::Kind::Signed && number.integer() < 0;
    return isNegative ? number.integer() >= lowest : number.bits <= highest;
}

std::string whyItDoesNotFit(Number number, const Leaf& leaf, const Type& type) {
    const std::string holder =
        leaf.path.empty() ? formatted("the buffer's type, {},", type.name) : formatted("{}.{}", type.name, leaf.path);
    if (isFloating(leaf.scalar))
        return formatted("{} holds nothing so large; use a wider type", holder);
    if (!isWhole(number))
        return formatted("{} holds only whole numbers; use a float, or round the data", holder);
    const auto [lowest, highest] = rangeOf(leaf);
    return formatted("{} holds {} to {}; use a type that has room for it", holder, lowest, highest);
}

} // namespace kp
