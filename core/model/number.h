#pragma once

#include "model/type.h"

#include <bit>

namespace kp {

/// A value of a set-up expression or of one leaf of a buffer.
struct Number {
    enum class Kind { Signed, Unsigned, Real };

    Kind kind = Kind::Signed;
    std::uint64_t bits = 0;

    static Number of(std::int64_t value) { return {Kind::Signed, static_cast<std::uint64_t>(value)}; }
    static Number of(double value) { return {Kind::Real, std::bit_cast<std::uint64_t>(value)}; }

    double real() const {
        if (kind == Kind::Real)
            return std::bit_cast<double>(bits);
        return kind == Kind::Signed ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
    }
    /// Truncates as C does. Where C leaves the result open, it saturates, and NaN gives 0.
    std::int64_t integer() const;
};

Number::Kind numberKindOf(Scalar scalar);

Number loadLeaf(const Leaf& leaf, const std::byte* element);
/// Converts as C would.
void storeLeaf(const Leaf& leaf, std::byte* element, Number value);

// The same for one leaf of many elements, which are `stride` bytes apart. A value is its Number::bits.
void loadLeaves(const Leaf& leaf, const std::byte* elements, std::size_t stride, std::span<std::uint64_t> values);
void storeLeaves(const Leaf& leaf, std::byte* elements, std::size_t stride, Number::Kind kind,
                 std::span<const std::uint64_t> values);
/// Makes each value what the leaf would hold, had it been stored there. They are then of the leaf's kind.
void convertAsStored(const Leaf& leaf, Number::Kind kind, std::span<std::uint64_t> values);

/// The shortest text that reads back as the same value of `precision`.
std::string formatNumber(Number value, Scalar precision = Scalar::F64);

/// "1.5" for a scalar, "{1, 2, 3}" for anything with several leaves.
std::string formatElement(std::span<const Leaf> leaves, const std::byte* element);

} // namespace kp
