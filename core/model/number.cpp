#include "model/number.h"

#include "model/small_float.h"
#include "platform/format.h"

#include <charconv>
#include <cstring>

namespace kp {

namespace {

std::uint64_t lowBits(unsigned count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

std::uint64_t bitsFor(Scalar scalar, Number value) {
    switch (scalar) {
    case Scalar::Bool: return value.real() != 0;
    case Scalar::F16: return Half::narrow(value.real());
    case Scalar::BF16: return BFloat16::narrow(value.real());
    case Scalar::F32:
        return std::bit_cast<std::uint32_t>(value.kind == Number::Kind::Signed ? static_cast<float>(value.integer())
                                                                               : static_cast<float>(value.real()));
    case Scalar::F64: return std::bit_cast<std::uint64_t>(value.real());
    case Scalar::U64:
        if (value.kind == Number::Kind::Real && value.real() >= 0x1p63)
            return value.real() >= 0x1p64 ? ~0ULL : static_cast<std::uint64_t>(value.real());
        [[fallthrough]];
    default: return value.integer();
    }
}

template <class Format> std::string formatSmallFloat(double value) {
    for (int digits = 1;; ++digits) {
        const std::string text = formatted("{:.{}g}", value, digits);
        double rounded = 0;
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (digits == 5 || Format::narrow(rounded) == Format::narrow(value))
            return formatted("{}", rounded);
    }
}

} // namespace

std::int64_t Number::integer() const {
    if (kind != Kind::Real)
        return static_cast<std::int64_t>(bits);
    const double value = real();
    if (std::abs(value) < 0x1p63)
        return static_cast<std::int64_t>(value);
    return std::isnan(value) ? 0 : value > 0 ? INT64_MAX : INT64_MIN;
}

Number::Kind numberKindOf(Scalar scalar) {
    return isFloating(scalar)      ? Number::Kind::Real
           : scalar == Scalar::U64 ? Number::Kind::Unsigned
                                   : Number::Kind::Signed;
}

Number loadLeaf(const Leaf& leaf, const std::byte* element) {
    const std::byte* at = element + leaf.offset;
    const auto read = [at]<class T>(T value) {
        std::memcpy(&value, at, sizeof value);
        return value;
    };
    switch (leaf.scalar) {
    case Scalar::F16: return Number::of(Half::widen(read(std::uint16_t{})));
    case Scalar::BF16: return Number::of(BFloat16::widen(read(std::uint16_t{})));
    case Scalar::F32: return Number::of(read(0.0F));
    case Scalar::F64: return Number::of(read(0.0));
    default: break;
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, sizeOf(leaf.scalar));
    const unsigned unused = 64 - (leaf.bitCount ? leaf.bitCount : 8 * sizeOf(leaf.scalar));
    bits = bits >> leaf.bitOffset << unused;
    return {numberKindOf(leaf.scalar),
            isSigned(leaf.scalar) ? static_cast<std::int64_t>(bits) >> unused : bits >> unused};
}

void storeLeaf(const Leaf& leaf, std::byte* element, Number value) {
    std::byte* at = element + leaf.offset;
    std::uint64_t bits = bitsFor(leaf.scalar, value);
    const std::size_t size = sizeOf(leaf.scalar);
    if (leaf.bitCount) {
        std::uint64_t around = 0;
        std::memcpy(&around, at, size);
        const std::uint64_t mask = lowBits(leaf.bitCount) << leaf.bitOffset;
        bits = (around & ~mask) | (bits << leaf.bitOffset & mask);
    }
    std::memcpy(at, &bits, size);
}

namespace {

/// Calls `loop` with a leaf like this one, at offset 0. For the usual types that leaf is a constant, so that a caller
/// which inlines everything gets a loop of its own for each.
template <class Loop> void withConstantLeaf(const Leaf& leaf, Loop loop) {
    if (leaf.bitCount)
        return loop(Leaf{.scalar = leaf.scalar, .bitOffset = leaf.bitOffset, .bitCount = leaf.bitCount});
    switch (leaf.scalar) {
    case Scalar::F32: return loop(Leaf{.scalar = Scalar::F32});
    case Scalar::F64: return loop(Leaf{.scalar = Scalar::F64});
    case Scalar::I32: return loop(Leaf{.scalar = Scalar::I32});
    case Scalar::U32: return loop(Leaf{.scalar = Scalar::U32});
    case Scalar::U8: return loop(Leaf{.scalar = Scalar::U8});
    default: return loop(Leaf{.scalar = leaf.scalar});
    }
}

} // namespace

[[gnu::flatten]] void loadLeaves(const Leaf& leaf, const std::byte* elements, std::size_t stride,
                                 std::span<std::uint64_t> values) {
    withConstantLeaf(leaf, [=, first = elements + leaf.offset](const Leaf& alone) {
        for (std::size_t k = 0; k < values.size(); ++k)
            values[k] = loadLeaf(alone, first + k * stride).bits;
    });
}

[[gnu::flatten]] void storeLeaves(const Leaf& leaf, std::byte* elements, std::size_t stride, Number::Kind kind,
                                  std::span<const std::uint64_t> values) {
    withConstantLeaf(leaf, [=, first = elements + leaf.offset](const Leaf& alone) {
        for (std::size_t k = 0; k < values.size(); ++k)
            storeLeaf(alone, first + k * stride, {kind, values[k]});
    });
}

[[gnu::flatten]] void convertAsStored(const Leaf& leaf, Number::Kind kind, std::span<std::uint64_t> values) {
    withConstantLeaf(leaf, [=](const Leaf& alone) {
        for (std::uint64_t& value : values) {
            std::byte stored[8]{};
            storeLeaf(alone, stored, {kind, value});
            value = loadLeaf(alone, stored).bits;
        }
    });
}

std::string formatNumber(Number value, Scalar precision) {
    if (value.kind != Number::Kind::Real)
        return value.kind == Number::Kind::Signed ? formatted("{}", value.integer()) : formatted("{}", value.bits);
    if (std::isnan(value.real()))
        return "nan";
    switch (precision) {
    case Scalar::F16: return formatSmallFloat<Half>(value.real());
    case Scalar::BF16: return formatSmallFloat<BFloat16>(value.real());
    case Scalar::F32: return formatted("{}", static_cast<float>(value.real()));
    default: return formatted("{}", value.real());
    }
}

std::string formatElement(std::span<const Leaf> leaves, const std::byte* element) {
    std::string text;
    for (const Leaf& leaf : leaves) {
        const Number value = loadLeaf(leaf, element);
        text += text.empty() ? "" : ", ";
        text += leaf.isPointer ? formatted("{:#x}", value.bits) : formatNumber(value, leaf.scalar);
    }
    return leaves.size() == 1 ? text : "{" + text + "}";
}

} // namespace kp
