#include "infer/draft/fit_to_file.h"

#include "infer/draft/setup_names.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace {

using Shape = std::vector<std::int64_t>;

// In the order of Scalar.
constexpr std::string_view scalarNames[] = {
    "bool",      "signed char",        "unsigned char", "short",         "unsigned short", "int",   "unsigned int",
    "long long", "unsigned long long", "__half",        "__nv_bfloat16", "float",          "double"};

/// The shape at which elements of `type` take the file's numbers; nothing where they cannot, or would cut off
/// fractions.
std::optional<Shape> shapeWithType(const DataFileOutline& file, const Type& type, const BufferSpec& buffer) {
    const std::vector<Leaf> leaves = leavesOf(type);
    const auto numbers = std::ssize(leaves);
    Shape shape = file.shape;
    if (file.structFields > 0)
        return type.kind == Type::Kind::Struct || leaves.size() == file.structFields ? std::optional(shape)
                                                                                     : std::nullopt;
    if (leaves.empty() || (isFloating(file.scalar) && std::ranges::none_of(leaves, isFloating, &Leaf::scalar)))
        return std::nullopt;
    if (file.isImage) {
        if (numbers > 1 || buffer.shape.size() != 3)
            shape.pop_back();
        else if (const auto channels = parseInteger(buffer.shape.back()); channels >= 1 && channels <= 4)
            shape.back() = *channels;
        return numbers <= 4 ? std::optional(shape) : std::nullopt;
    }
    if (numbers == 1)
        return shape;
    if (shape.empty() || shape.back() % numbers != 0)
        return std::nullopt;
    shape.back() /= numbers;
    if (shape.back() == 1)
        shape.pop_back();
    return shape;
}

/// Gives the buffer the file's own type, and returns the shape that goes with it.
Shape takeType(BufferSpec& buffer, const DataFileOutline& file) {
    if (file.structFields > 0)
        throw InputError(formatted("it holds structs of {}; first give {} a struct of the source as its type",
                                   counted(static_cast<std::int64_t>(file.structFields), "number"), buffer.name));
    Shape shape = file.shape;
    buffer.type = scalarNames[static_cast<int>(file.scalar)];
    if (file.isImage) {
        if (shape.back() > 1)
            buffer.type = file.scalar == Scalar::U8 ? "uchar4" : "ushort4";
        shape.pop_back();
    } else if (file.scalar == Scalar::U8 && shape.size() > 2 && (shape.back() == 3 || shape.back() == 4)) {
        buffer.type = formatted("uchar{}", shape.back());
        shape.pop_back();
    }
    return shape;
}

/// Merges the slowest axes until no more than `mostAxes` are left.
void foldSlowAxes(Shape& shape, std::size_t mostAxes) {
    for (; shape.size() > mostAxes; shape.erase(shape.begin()))
        shape[1] = volume({shape[0], shape[1], 1});
}

void giveShape(Setup& setup, BufferSpec& buffer, Shape shape) {
    // A kernel that takes one count for a flat buffer needs that count.
    const bool isCounted = buffer.shape.size() == 1 && findNamed(setup.values, buffer.shape[0]);
    foldSlowAxes(shape, isCounted && isBufferUsed(setup, buffer.name) ? 1 : 3);
    if (shape.empty())
        shape = {1};
    std::vector<Expr> extents(shape.size());
    std::ranges::transform(shape, extents.begin(), [](std::int64_t extent) { return std::to_string(extent); });

    const std::vector<Expr> before = std::exchange(buffer.shape, extents);
    // A pitch that is a number was meant for the old rows.
    if (parseInteger(buffer.pitch) || shape.size() == 1)
        buffer.pitch.clear();
    if (before.size() != extents.size())
        return;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        // The n of a shape [n, n] cannot follow a file that is not square.
        bool isUnambiguous = true;
        for (std::size_t other = 0; other < extents.size(); ++other)
            isUnambiguous = isUnambiguous && (before[other] != before[axis] || extents[other] == extents[axis]);
        if (NamedExpr* value = findNamed(setup.values, before[axis]); value && isUnambiguous) {
            value->value = extents[axis];
            buffer.shape[axis] = before[axis];
        }
    }
}

} // namespace

void fitBufferToFile(Setup& setup, BufferSpec& buffer, const Type* present, const std::string& name,
                     const DataFileOutline& file) {
    if (std::ranges::count(file.shape, 0) > 0)
        throw InputError("it holds no numbers");
    const bool mayKeepType = present && (isBufferUsed(setup, buffer.name) || file.structFields > 0);
    const std::optional<Shape> kept = mayKeepType ? shapeWithType(file, *present, buffer) : std::nullopt;
    giveShape(setup, buffer, kept ? *kept : takeType(buffer, file));
    buffer.init = {};
    buffer.data.reset();
    buffer.file = name;
}

} // namespace kp
