#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kp {

enum class Scalar { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64 };

constexpr std::size_t sizeOf(Scalar scalar) {
    constexpr std::size_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes[static_cast<int>(scalar)];
}
bool isFloating(Scalar scalar);
bool isSigned(Scalar scalar);

struct Field;

/// A C++ type as the compiler laid it out.
struct Type {
    /// Opaque is void, a function, or a struct whose fields are not known.
    enum class Kind { Opaque, Scalar, Vector, Struct, Array, Pointer, Texture };

    Kind kind = Kind::Opaque;
    std::string name; ///< As the source spells it, without a const of its own: "float", "const Particle*".
    std::size_t size = 0;
    bool isConst = false;
    Scalar scalar = Scalar::U64; ///< Of a scalar, or of a vector's components.
    std::size_t count = 1;       ///< Of a vector or an array.
    std::vector<Field> fields;   ///< Of a struct or a vector.
    std::vector<Type> inner;     ///< One entry: a pointer's target or an array's element.

    const Type& target() const { return inner.front(); }
    /// What an array of any number of dimensions is made of; for anything else, the type itself.
    const Type& element() const { return kind == Kind::Array ? target().element() : *this; }
};

struct Field {
    std::string name;
    std::size_t offset = 0;
    Type type;
    unsigned bitOffset = 0; ///< From the least significant bit.
    unsigned bitCount = 0;  ///< 0 unless this is a bit field.
};

/// One number inside an element.
struct Leaf {
    std::string path; ///< "" for a scalar, else "x", "position.y" or "weights[2]".
    std::size_t offset = 0;
    Scalar scalar = Scalar::U8;
    bool isPointer = false;
    unsigned bitOffset = 0;
    unsigned bitCount = 0;
};

std::vector<Leaf> leavesOf(const Type& type);

/// A CUDA scalar or vector type by any of its spellings: "unsigned long long", "uint8_t", "float4".
std::optional<Type> builtinType(std::string_view name);

/// The usual spellings, for a picker.
std::span<const std::string_view> commonTypeNames();

/// Whether memory of one type can be read as the other. Signedness of integers does not matter.
bool sameLayout(const Type& a, const Type& b);

} // namespace kp
