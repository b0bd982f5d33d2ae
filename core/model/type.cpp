#include "model/type.h"

#include <algorithm>
#include <array>
#include <sstream>

namespace kp {

namespace {

struct Spelling {
    std::string_view name;
    Scalar scalar;
};

// Names that are one word. Those of several words ("unsigned long int") are worked out by integerOfWords().
constexpr Spelling scalarNames[] = {
    {"bool", Scalar::Bool},    {"float", Scalar::F32},          {"double", Scalar::F64},
    {"__half", Scalar::F16},   {"half", Scalar::F16},           {"nv_bfloat16", Scalar::BF16},
    {"int8_t", Scalar::I8},    {"__nv_bfloat16", Scalar::BF16}, {"uint8_t", Scalar::U8},
    {"int16_t", Scalar::I16},  {"uint16_t", Scalar::U16},       {"int32_t", Scalar::I32},
    {"uint32_t", Scalar::U32}, {"int64_t", Scalar::I64},        {"uint64_t", Scalar::U64},
    {"size_t", Scalar::U64},   {"ptrdiff_t", Scalar::I64},      {"uchar", Scalar::U8},
    {"ushort", Scalar::U16},   {"uint", Scalar::U32},           {"ulong", Scalar::U64},
};

constexpr Spelling vectorStems[] = {
    {"char", Scalar::I8},      {"uchar", Scalar::U8},         {"short", Scalar::I16}, {"ushort", Scalar::U16},
    {"int", Scalar::I32},      {"uint", Scalar::U32},         {"long", Scalar::I64},  {"ulong", Scalar::U64},
    {"longlong", Scalar::I64}, {"ulonglong", Scalar::U64},    {"float", Scalar::F32}, {"double", Scalar::F64},
    {"__half", Scalar::F16},   {"nv_bfloat16", Scalar::BF16}, {"half", Scalar::F16},  {"__nv_bfloat16", Scalar::BF16},
};

std::optional<Scalar> lookUp(std::span<const Spelling> table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &Spelling::name);
    return found == table.end() ? std::nullopt : std::optional(found->scalar);
}

std::optional<Scalar> integerOfWords(std::string_view name) {
    std::istringstream stream{std::string(name)};
    bool isUnsigned = false;
    std::size_t bytes = 0;
    for (std::string word; stream >> word;) {
        if (word == "char" || word == "short" || word == "long")
            bytes = word == "char" ? 1 : word == "short" ? 2 : 8;
        else if (word != "int" && word != "signed" && word != "unsigned")
            return std::nullopt;
        isUnsigned |= word == "unsigned";
        bytes = bytes ? bytes : 4;
    }
    switch (bytes) {
    case 1: return isUnsigned ? Scalar::U8 : Scalar::I8;
    case 2: return isUnsigned ? Scalar::U16 : Scalar::I16;
    case 4: return isUnsigned ? Scalar::U32 : Scalar::I32;
    case 8: return isUnsigned ? Scalar::U64 : Scalar::I64;
    default: return std::nullopt;
    }
}

Type scalarType(std::string_view name, Scalar scalar) {
    return {.kind = Type::Kind::Scalar, .name = std::string(name), .size = sizeOf(scalar), .scalar = scalar};
}

void collectLeaves(const Type& type, Leaf leaf, std::vector<Leaf>& leaves) {
    switch (type.kind) {
    case Type::Kind::Opaque: break;
    case Type::Kind::Vector:
    case Type::Kind::Struct:
        for (const Field& field : type.fields) {
            collectLeaves(field.type,
                          {.path = leaf.path.empty() ? field.name : leaf.path + "." + field.name,
                           .offset = leaf.offset + field.offset,
                           .bitOffset = field.bitOffset,
                           .bitCount = field.bitCount},
                          leaves);
        }
        break;
    case Type::Kind::Array:
        for (std::size_t k = 0; k < type.count; ++k) {
            collectLeaves(
                type.target(),
                {.path = leaf.path + "[" + std::to_string(k) + "]", .offset = leaf.offset + k * type.target().size},
                leaves);
        }
        break;
    default:
        leaf.scalar = type.scalar;
        leaf.isPointer = type.kind == Type::Kind::Pointer;
        leaves.push_back(std::move(leaf));
    }
}

} // namespace

bool isFloating(Scalar scalar) { return scalar >= Scalar::F16; }

bool isSigned(Scalar scalar) {
    return scalar == Scalar::I8 || scalar == Scalar::I16 || scalar == Scalar::I32 || scalar == Scalar::I64;
}

std::vector<Leaf> leavesOf(const Type& type) {
    std::vector<Leaf> leaves;
    collectLeaves(type, {}, leaves);
    return leaves;
}

std::optional<Type> builtinType(std::string_view name) {
    const std::string_view bare = name.starts_with("std::") ? name.substr(5) : name;
    if (const auto scalar = lookUp(scalarNames, bare))
        return scalarType(name, *scalar);
    if (const auto scalar = integerOfWords(bare))
        return scalarType(name, *scalar);
    if (name.empty() || name.back() < '1' || name.back() > '4')
        return std::nullopt;
    const std::string_view stem = name.substr(0, name.size() - 1);
    const auto scalar = lookUp(vectorStems, stem);
    const std::size_t count = name.back() - '0';
    if (!scalar || (isFloating(*scalar) && sizeOf(*scalar) == 2 && count != 2))
        return std::nullopt;
    Type vector{.kind = Type::Kind::Vector,
                .name = std::string(name),
                .size = count * sizeOf(*scalar),
                .scalar = *scalar,
                .count = count};
    for (std::size_t k = 0; k < count; ++k)
        vector.fields.push_back({std::string(1, "xyzw"[k]), k * sizeOf(*scalar), scalarType(stem, *scalar)});
    return vector;
}

std::span<const std::string_view> commonTypeNames() {
    static constexpr std::string_view names[] = {"float",
                                                 "double",
                                                 "int",
                                                 "unsigned",
                                                 "char",
                                                 "unsigned char",
                                                 "short",
                                                 "unsigned short",
                                                 "bool",
                                                 "long long",
                                                 "unsigned long long",
                                                 "__half",
                                                 "float2",
                                                 "float3",
                                                 "float4",
                                                 "double2",
                                                 "int2",
                                                 "int4",
                                                 "uchar3",
                                                 "uchar4"};
    return names;
}

bool sameLayout(const Type& a, const Type& b) {
    if (a.size != b.size)
        return false;
    if (a.kind == Type::Kind::Opaque || b.kind == Type::Kind::Opaque)
        return a.name == b.name;
    return std::ranges::equal(leavesOf(a), leavesOf(b), [](const Leaf& x, const Leaf& y) {
        const bool integers = !isFloating(x.scalar) && !isFloating(y.scalar);
        return x.offset == y.offset && (integers ? sizeOf(x.scalar) == sizeOf(y.scalar) : x.scalar == y.scalar);
    });
}

} // namespace kp
