#include "infer/draft/array_sizer.h"

#include "infer/formulas.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

constexpr int furthestNeighbour = 4;

/// Whether the offset leads to a neighbour in the same row, or in one of the next.
bool leadsToNeighbour(const Polynomial& offset, const Polynomial& row) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int rows) {
        return std::abs((offset - row * rows).constant().value_or(INFINITY)) <= furthestNeighbour;
    });
}

bool isOfLaunch(const Polynomial& value) { return std::ranges::any_of(value.symbols(), isLaunchSymbol); }

bool isOneSymbol(const Polynomial& value) { return !value.bareFactor().empty(); }

/// `x * width + y`, with x below the width and y below the height: the index is turned over, and its rows have the
/// wrong length. `rows` is the count of the slower dimension.
bool hasSwappedAxes(const Reach& reach, const Polynomial& rows) {
    const Dimension& slow = reach.dimensions.front();
    const Dimension& fast = reach.dimensions.back();
    const bool isGuardedPlane = reach.dimensions.size() == 2 && slow.isGuarded && fast.isGuarded && fast.stride == 1;
    const bool countsToOwnStride = rows == slow.stride && isOneSymbol(rows);
    const bool hasOtherColumns = isOneSymbol(fast.count) && fast.count != rows && !isOfLaunch(fast.count);
    return isGuardedPlane && countsToOwnStride && hasOtherColumns;
}

/// Whether a guard compares with a size that the kernel is given, as `i < n` does. That says where the data end, while
/// `i < 16` or `i < blockDim.x` may be about a part of them.
bool isEndOfData(const Dimension& slowest, const Polynomial& rows) {
    return slowest.isGuarded && !rows.constant() && !isOfLaunch(rows);
}

/// "n" for "n * sizeof(float)" and for "sizeof(float) * n".
Expr withoutSizeOf(const Expr& bytes) {
    constexpr std::size_t times = std::size(" * ") - 1;
    const std::size_t first = bytes.find("sizeof(");
    if (first == npos)
        return bytes;
    const std::size_t end = bytes.find(')', first) + 1;
    if (first == 0)
        return bytes.substr(std::min(end + times, bytes.size()));
    return first > times ? bytes.substr(0, first - times) + bytes.substr(end) : bytes;
}

} // namespace

/// The smallest stride above 1 that is the kernel's own. The dimensions are in order, with the slowest first.
Polynomial ArraySizer::rowLengthIn(const Reach& reach) const {
    Polynomial row;
    for (const Dimension& dimension : reach.dimensions) {
        // The 256 of `blockIdx.x * 256 + threadIdx.x` makes no rows.
        const bool countsBlocks =
            dimension.count.bareFactor().starts_with("$grid") &&
            (dimension.stride.constant() || m_roles.blockExtents.contains(dimension.stride.bareFactor()));
        if (m_values.numberOf(dimension.stride) > 1 && !isOfLaunch(dimension.stride) && !countsBlocks)
            row = dimension.stride;
    }
    return row;
}

ArraySizer::Extent ArraySizer::extentOf(Reach reach, bool keepsOffsets) const {
    if (reach.dimensions.empty())
        return {.size = reach.end(), .isSure = reach.isSure};
    // The factor keeps strides apart that are fractions of an element.
    std::ranges::stable_sort(reach.dimensions, std::greater{},
                             [&](const Dimension& dimension) { return m_values.numberOf(dimension.stride * 64); });
    const auto dependsOnData = [](const Dimension& dimension) {
        return std::ranges::any_of(dimension.count.symbols(),
                                   [](const std::string& name) { return name.starts_with(rangeSymbol("")); });
    };
    const bool isSure = reach.isSure && std::ranges::none_of(reach.dimensions, dependsOnData);

    // The nominal size is that of whole rows: h * w for `y * w + x`, also under `y < h - 1`. Rows of w + 2 elements
    // have a border, which is taken to go all around.
    const Dimension& slowest = reach.dimensions.front();
    const double border = slowest.stride.constant() ? 0 : std::max(slowest.stride.constantTerm(), 0.0);
    const Polynomial rows = (slowest.count.constant() ? slowest.count : slowest.count.leadingPart()) + border;
    if (hasSwappedAxes(reach, rows))
        return {rows * reach.dimensions.back().count, rows, isSure};
    const Polynomial nominal = slowest.stride * rows;
    const std::int64_t excess = m_values.numberOf(reach.end()) - m_values.numberOf(nominal);

    // `a[i + 1]` under `i < n`: only the step to a neighbour leaves the data, because the guard forgets the edge.
    const bool onlyNeighbourOverruns =
        leadsToNeighbour(reach.offset, slowest.stride) && excess <= m_values.numberOf(reach.offset);
    const bool isMissingEdgeTest = isEndOfData(slowest, rows) && border == 0 && onlyNeighbourOverruns && !keepsOffsets;
    // Any other excess is meant. Where it is a few rows, as of a halo, the array keeps its shape.
    const std::int64_t stride = m_values.numberOf(slowest.stride);
    const bool addsWholeRows = stride > 1 && (excess <= furthestNeighbour * stride || rows.constant());

    // Without a guard, nothing says where the data end.
    Extent extent{reach.end(), rowLengthIn(reach), isSure && slowest.isGuarded};
    if (excess <= 0 || isMissingEdgeTest)
        extent.size = nominal;
    else if (addsWholeRows)
        extent.size = slowest.stride * (rows + static_cast<double>(divideRoundingUp(excess, stride)));
    return extent;
}

ArraySizer::Extent ArraySizer::extentOf(const Array& array, std::size_t subscript) const {
    const bool isDynamicShared = array.space == Array::Space::DynamicShared;
    // A table of row offsets has n + 1 entries, and shared memory often a halo.
    const bool keepsOffsets = m_roles.offsetTables.contains(array.name) || isDynamicShared;
    std::optional<Extent> largest;
    bool isSure = !array.escapes;
    bool isUnderstood = !array.escapes;
    for (const Footprint& footprint : m_roles.footprints) {
        if (footprint.access->array != array.name)
            continue;
        isUnderstood &= std::ranges::all_of(footprint.reaches.back(), &Reach::isSure);
        if (subscript >= footprint.reaches.size())
            continue;
        for (Reach reach : footprint.reaches[subscript]) {
            if (subscript + 1 == footprint.reaches.size()) // A float4 covers three more floats.
                reach.offset = reach.offset + std::ceil(footprint.access->width) - 1;
            const Extent extent = extentOf(reach, keepsOffsets);
            isSure &= extent.isSure;
            if (!largest || m_values.numberOf(extent.size) > m_values.numberOf(largest->size))
                largest = extent;
        }
    }
    Extent extent = largest.value_or(Extent{});
    // A flat array whose indices are not all understood gets at least an element for each thread.
    const Polynomial cells = m_known.mainExtent();
    if (!(largest && isUnderstood) && array.extents.size() == 1 && !isDynamicShared &&
        m_values.numberOf(extent.size) < m_values.numberOf(cells))
        extent = {cells, m_roles.rank == 2 ? m_roles.axes[0].extent : 0};
    extent.isSure = isSure && largest;
    extent.size = m_values.numberOf(extent.size) < 1 ? 1 : extent.size;
    return extent;
}

Expr ArraySizer::plainest(const Polynomial& size) const {
    const std::int64_t number = m_values.numberOf(size);
    const std::set<std::string> factors = size.factors();
    if (!isOfLaunch(size) && std::ranges::all_of(factors, isIdentifier))
        return m_values.textOf(size);
    for (const Symbol& symbol : m_facts.symbols) {
        const auto isExtent = [&](const Axis& axis) { return axis.extent.bareFactor() == symbol.name; };
        const bool isSize = size.symbols().contains(symbol.name) || std::ranges::any_of(m_roles.axes, isExtent);
        if (isSize && m_values.has(symbol.name) && m_values.numberOf(m_values.of(symbol.name)) == number)
            return m_values.of(symbol.name);
    }
    const Expr text = m_values.textOf(size);
    return evaluateFormula(text, {}) ? std::to_string(number) : text;
}

/// A flat array is shown as rows, or as layers of rows, where its size is a whole number of them.
std::vector<Polynomial> ArraySizer::inRows(const Extent& extent) const {
    const std::optional<Polynomial> rows = extent.size.dividedBy(extent.row);
    if (!rows || m_values.numberOf(*rows) * m_values.numberOf(extent.row) != m_values.numberOf(extent.size))
        return {extent.size};
    const Polynomial& height = m_roles.axes[1].extent;
    if (const auto layers = m_roles.rank == 3 && !height.constant() ? rows->dividedBy(height) : std::nullopt)
        return {*layers, height, extent.row};
    return {*rows, extent.row};
}

ArraySizer::Shape ArraySizer::shapeOf(const Array& array) const {
    Shape result;
    std::vector<Polynomial> shape = array.extents;
    shape.resize(std::max<std::size_t>(shape.size(), 1));
    for (std::size_t subscript = 0, count = shape.size(); subscript < count; ++subscript) {
        if (!shape[subscript].isZero())
            continue;
        const Extent extent = extentOf(array, subscript);
        result.isSure &= extent.isSure;
        if (count == 1)
            shape = inRows(extent);
        else
            shape[subscript] = extent.size;
    }
    // A picture that is fetched at places which are not understood is as large as the grid.
    for (std::size_t axis = 0; array.space == Array::Space::Texture && array.extents.size() == 2 && axis < 2; ++axis) {
        const Polynomial& across = m_roles.axes[1 - axis].extent;
        shape[axis] = m_values.numberOf(shape[axis]) > 1 ? shape[axis] : across.isZero() ? 64 : across;
    }
    if (const auto growth = m_variation.growth.find(array.name); growth != m_variation.growth.end()) {
        shape[0] = shape[0] * static_cast<double>(growth->second);
        if (array.hasRowPointers())
            shape[1] = shape[1] * static_cast<double>(growth->second);
    }
    // A buffer has at most three extents.
    std::vector<Expr>& texts = result.extents;
    for (const Polynomial& extent : shape) {
        if (texts.size() < 3)
            texts.push_back(plainest(extent));
        else
            texts.back() = formatted("{} * {}", asOperand(texts.back()), asOperand(plainest(extent)));
    }
    return result;
}

/// As the paste would have written it: "n" rather than "(n * sizeof(float)) / 4". Bytes that were meant as elements
/// keep their division, and so their mistake.
Expr ArraySizer::elementsIn(Expr bytes, std::int64_t elementBytes) const {
    if (const NamedExpr* value = findNamed(m_values.setupValues(), bytes); value && contains(value->value, "sizeof"))
        bytes = value->value;
    const std::int64_t count = m_values.numberOf(bytes) / elementBytes;
    if (count == 0)
        return "1";
    const Expr plain = withoutSizeOf(bytes);
    return evaluateWhole(plain, m_values.setupValues()) == count ? plain
                                                                 : formatted("{} / {}", asOperand(bytes), elementBytes);
}

std::vector<Expr> ArraySizer::statedShape(const StatedMemory& memory, const Type& element) const {
    const std::optional<Type> own = builtinType(memory.type);
    const auto size = static_cast<std::int64_t>(element.size);
    const std::optional<Expr> pitch = m_values.resolved(memory.pitch);
    if (pitch && size > 0 && m_values.numberOf(*pitch) % size == 0) {
        const std::vector<Expr> rows = m_values.resolved(std::vector{memory.rows});
        const std::vector<Expr> columns = statedShape({.bytes = memory.rowBytes}, element);
        if (!rows.empty() && !columns.empty())
            return {rows[0], columns[0]};
    }
    // Where the kernel's type is only a guess, it is taken to have the size of NumPy's.
    const bool countsElements = !own || own->size == element.size || (memory.isNumPy && m_known.typesAreGuessed);
    // NumPy holds a struct as several numbers, so without the dtype its shape says nothing.
    const bool mayPackStructs = memory.isNumPy && !own && element.kind != Type::Kind::Scalar;
    if (memory.bytes.empty() && countsElements && memory.shape.size() <= 3)
        return mayPackStructs ? std::vector<Expr>{} : m_values.resolved(memory.shape);
    Expr written = memory.bytes;
    if (written.empty() && own && !memory.shape.empty())
        written = formatted("{} * sizeof({})", asOperand(productOf(memory.shape)), memory.type);
    const std::optional<Expr> bytes = m_values.resolved(written);
    if (!bytes || size == 0 || m_values.numberOf(*bytes) < 1)
        return {};
    return {elementsIn(*bytes, size)};
}

} // namespace kp::infer
