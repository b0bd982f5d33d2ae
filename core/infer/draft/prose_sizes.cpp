#include "infer/draft/prose_sizes.h"

#include "infer/formulas.h"
#include "infer/name_meanings.h"

#include <algorithm>

namespace kp::infer {

namespace {

constexpr double mostCells = 1 << 24;
constexpr double mostAccesses = 1LL << 31;
/// A smaller picture or matrix is more often what one thread works on than all of the data.
constexpr std::int64_t fewestCellsInOneRow = 1024;

bool isRowLength(const LaunchFacts& known, const std::string& name, bool onlyOfInputs = false) {
    return std::ranges::any_of(known.roles.footprints, [&](const Footprint& footprint) {
        if (onlyOfInputs && footprint.access->isWrite)
            return false;
        return std::ranges::any_of(footprint.reaches.back(), [&](const Reach& reach) {
            return std::ranges::any_of(reach.dimensions, [&](const Dimension& dimension) {
                return dimension.stride.symbols().contains(name);
            });
        });
    });
}

} // namespace

SizesBySymbol sizesFromProse(const LaunchFacts& known, const SymbolValues& values) {
    const std::vector<std::int64_t>& extents = known.stated.dataSize.extents;
    // One that a single block's threads cover is no size of a whole picture.
    const auto isFree = [&](const std::string& name) {
        const Symbol* symbol = values.openSymbol(name);
        return symbol && !isFloating(symbol->scalar) && symbol->kind != Symbol::Kind::TemplateArgument &&
               std::ranges::none_of(known.roles.axes, [&](const Axis& axis) {
                   return axis.perBlock.symbols().contains(name) ||
                          (axis.extent.isZero() && axis.threadBound.symbols().contains(name));
               });
    };
    // First by name: the only width, and the only height.
    SizesBySymbol sizes;
    for (int axis = 0; axis < std::ssize(extents) && extents.size() > 1; ++axis) {
        std::vector<std::string> named;
        for (const Symbol& symbol : known.facts.symbols) {
            if (isFree(symbol.name) && dataAxisNamedBy(symbol.name) == axis)
                named.push_back(symbol.name);
        }
        if (named.size() == 1)
            sizes[named[0]] = extents[axis];
    }

    // Then by use: the extents of the grid's axes.
    std::vector<std::string> ofAxes;
    for (const Axis& axis : std::span(known.roles.axes).first(known.roles.rank))
        ofAxes.push_back(axis.extent.bareFactor());
    // x may run down the rows. Where the output is turned over, the input decides.
    const auto runsDownRows = [&](bool ofInputs) {
        return isRowLength(known, ofAxes[1], ofInputs) && !isRowLength(known, ofAxes[0], ofInputs);
    };
    if (ofAxes.size() == 2 && (runsDownRows(true) || runsDownRows(false)))
        std::swap(ofAxes[0], ofAxes[1]);
    const bool isSquare = std::ranges::count(extents, extents[0]) == std::ssize(extents);
    const std::int64_t cells = known.stated.dataSize.cells();
    for (std::size_t axis = 0; axis < ofAxes.size(); ++axis) {
        const std::string& name = ofAxes[axis];
        if (!isFree(name) || (dataAxisNamedBy(name) >= 0 && extents.size() > 1))
            continue;
        const bool isAxisOfData =
            ofAxes.size() == extents.size() && (isSquare || std::ranges::count(ofAxes, name) == 1);
        // With one axis, a thread may take a row of a square, or a cell of data that the kernel sees as flat.
        const bool isSideOfSquare = ofAxes.size() == 1 && isSquare && isRowLength(known, name);
        const bool seesFlatData = ofAxes.size() == 1 && known.roles.strides.empty() && !isRowLength(known, name);
        const bool isOnlySize = sizes.empty() && std::ranges::count_if(known.roles.counts, isFree) == 1;
        if (isAxisOfData || isSideOfSquare)
            sizes.emplace(name, extents[axis]);
        else if (seesFlatData && isOnlySize && cells >= fewestCellsInOneRow)
            sizes.emplace(name, cells);
    }
    return sizes;
}

bool runsTooLongWith(const SizesBySymbol& sizes, const LaunchFacts& known, const SymbolValues& values) {
    const auto valueOf = [&](const Polynomial& size) {
        const Expr text = withNamesReplaced(size.text(), [&](const std::string& name) {
            return sizes.contains(name) ? std::to_string(sizes.at(name)) : values.has(name) ? values.of(name) : "";
        });
        return static_cast<double>(std::max<std::int64_t>(values.numberOf(text), 1));
    };
    const double threads = valueOf(known.mainExtent());
    double longestLoops = 1;
    for (const Access& access : known.facts.accesses) {
        double turns = 1;
        for (const std::string& factor : access.subscripts.back().factors()) {
            // A grid-stride loop only shares out the cells, which are counted already.
            const Varying* loop = known.facts.varyingOfKind(factor, Varying::Kind::Counter);
            if (loop && !loop->second.varies() && !loop->step.factors().contains(gridSymbol(0)))
                turns *= valueOf(loop->second);
        }
        longestLoops = std::max(longestLoops, turns);
    }
    return threads > mostCells || threads * longestLoops > mostAccesses;
}

} // namespace kp::infer
