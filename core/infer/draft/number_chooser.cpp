#include "infer/draft/number_chooser.h"

#include "infer/draft/prose_sizes.h"
#include "infer/name_meanings.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

/// `others` counts the real numbers that were chosen before it.
Expr realFor(std::string_view name, int others) {
    if (hasPart(name, {"omega"}))
        return "1.5";
    if (namesTinyReal(name))
        return "0.001";
    if (hasPart(name, {"lo", "low", "lower", "min", "xmin", "ymin"}))
        return "0.25";
    return hasPart(name, {"hi", "high", "upper", "max", "xmax", "ymax"}) ? "0.75"
                                                                         : formatted("{}", 0.5 + 0.0625 * others);
}

/// The size at this place among those of data with so many axes, x first. The data have some thousand cells in all.
std::int64_t usualSize(std::size_t axes, std::size_t place, bool fillsBlocks) {
    const std::array<std::vector<int>, 3> ragged{{{1000}, {100, 60}, {28, 20, 12, 6, 4}}};
    const std::array<std::vector<int>, 3> whole{{{1024}, {128, 64}, {32, 16, 8, 4, 2}}};
    const std::vector<int>& sizes = (fillsBlocks ? whole : ragged)[std::min<std::size_t>(axes, 3) - 1];
    return sizes[std::min(place, sizes.size() - 1)];
}

} // namespace

void NumberChooser::chooseSizes() {
    chooseFromProse();
    chooseExtents();
    chooseCounts();
}

void NumberChooser::chooseRest() {
    chooseRanges();
    chooseStrides();
    chooseOthers();
}

/// One guess may settle other symbols, so it leaves alone what is no longer open.
void NumberChooser::guess(const std::string& name, std::int64_t number, const std::string& why) {
    if (isOpen(name))
        m_values.guess(name, std::to_string(number), why);
}

std::int64_t NumberChooser::unequalSize(std::int64_t wanted, std::int64_t step) {
    while (!m_sizes.insert(wanted).second)
        wanted += step;
    return wanted;
}

void NumberChooser::guessSmallCount(const std::string& name, const std::string& why) {
    const SmallCount count = smallCountNamedBy(name);
    guess(name, count.isSize ? unequalSize(count.usual, 2) : count.usual, why); // A filter's sides stay odd.
}

void NumberChooser::chooseFromProse() {
    const StatedSize& stated = m_known.stated.dataSize;
    if (stated.extents.empty() || m_variation.ignoresDataSize)
        return;
    const SizesBySymbol sizes = sizesFromProse(m_known, m_values);
    if (runsTooLongWith(sizes, m_known, m_values)) {
        m_remarkOnSizes = formatted("; the post's {} would take too long", stated.words);
        return;
    }
    for (const auto& [name, size] : sizes)
        guess(name, size, formatted("the post speaks of {}", stated.words));
}

void NumberChooser::chooseAxisExtent(int number) {
    const Axis& axis = m_roles.axes[number];
    std::vector<std::string> open;
    std::ranges::copy_if(axis.extent.symbols(), std::back_inserter(open),
                         [&](const std::string& name) { return isOpen(name); });
    // Of `width * height * channels`, only the first two are large.
    if (open.size() > 1) {
        const auto isSmall = [](const std::string& name) { return smallCountNamedBy(name).usual > 0; };
        for (const std::string& name : open) {
            if (isSmall(name) && isOpen(name))
                guessSmallCount(name, "by its name, a small number");
        }
        std::erase_if(open, isSmall);
    }
    if (open.empty())
        return;
    const std::int64_t perBlock = std::max<std::int64_t>(m_values.numberOf(axis.perBlock), 1);
    const std::vector<Expr>& statedGrid = m_known.launch.grid;
    const std::vector<Expr> grid = m_values.resolved(statedGrid.empty() ? m_known.stated.loose.grid : statedGrid);
    if (number < std::ssize(grid) && axis.extent.bareFactor() == open[0])
        return guess(open[0], m_values.numberOf(grid[number]) * perBlock, "as many as the launch covers");

    // A loop of n / TILE steps leaves out the rest, so it is meant for whole tiles.
    const bool countsWholeTiles = std::ranges::any_of(m_facts.varying, [&](const auto& entry) {
        return entry.second.kind == Varying::Kind::Counter &&
               entry.second.second.bareFactor().starts_with("(" + open[0] + " / ");
    });
    // So may be a stated grid such as n / 256, and a size of our own choice must not make it look wrong.
    const bool gridAwaitsSize = !statedGrid.empty() && grid.empty();
    const bool fillsBlocks = !axis.isGuarded || countsWholeTiles || gridAwaitsSize || m_variation.fillsBlocks;
    const std::size_t axes = open.size() + m_roles.rank - 1;
    for (std::size_t place = 0; place < open.size(); ++place) {
        if (!isOpen(open[place]))
            continue;
        std::int64_t size = usualSize(axes, number + place * m_roles.rank, fillsBlocks);
        if (axes == 1 && perBlock < 16) // A block takes a row or so, and a loop goes along it.
            size = fillsBlocks ? 64 : 60;
        else if (m_variation.isSmall)
            size = size / 4 + 1;
        else if (axes == 1 && perBlock > size / 2) // There should be several blocks.
            size = 4 * perBlock - (fillsBlocks ? 0 : 24);
        size = fillsBlocks && open.size() == 1 ? unequalSize(roundUp(size, perBlock), perBlock) : unequalSize(size, 2);
        guess(open[place], size,
              (fillsBlocks ? "a multiple of the block" : "no multiple of the block, so that a wrong guard shows") +
                  m_remarkOnSizes);
    }
}

void NumberChooser::chooseExtents() {
    for (const std::string& name : m_roles.tileSides)
        guess(name, static_cast<int>(std::sqrt(m_draft.block[0])), "the block's threads make a square of this side");
    for (const Axis& axis : m_roles.axes) {
        for (const std::string& name : axis.perBlock.symbols())
            guess(name, 4, "how much each thread or block takes on");
    }
    for (int number = 0; number < 3; ++number)
        chooseAxisExtent(number);
    // The n of `threadIdx.x < n` leaves some threads spare, as 200 of 256, unless the paste has chosen the block.
    const bool fillsBlock = m_variation.fillsBlocks || !m_draft.blockIsGuessed;
    for (int number = 0; number < 3; ++number) {
        const std::int64_t threads = m_draft.block[number];
        for (const std::string& name : m_roles.axes[number].threadBound.symbols()) {
            if (isOpen(name))
                guess(name, fillsBlock ? threads : unequalSize(threads - threads * 7 / 32, threads > 4 ? -1 : 1),
                      "the kernel has one block's threads for it");
        }
    }
}

/// The ends of loops. Nested loops multiply, so the more there are, the shorter they get.
void NumberChooser::chooseCounts() {
    const std::string why = "the kernel counts up to it";
    const bool areMany =
        std::ranges::count_if(m_roles.counts, [&](const std::string& name) { return isOpen(name); }) > 2 ||
        m_roles.axes[0].extent.symbols().size() > 2;
    // Where the threads of a single axis have no extent, they share out the first loop, which is then the data's.
    const bool firstLoopIsShared = m_facts.readsThread[0] && m_roles.axes[0].extent.isZero() && m_roles.rank == 1;
    std::size_t loops = 0;
    for (const Symbol& symbol : m_facts.symbols) {
        const std::string& name = symbol.name;
        if (!isOpen(name) || !m_roles.counts.contains(name))
            continue;
        const auto isStepOfLoop = [&](const auto& entry) { return entry.second.step.symbols().contains(name); };
        const auto isStartOfLoop = [&](const auto& entry) { return entry.second.second.coefficientOf(name) == -1; };
        if (smallCountNamedBy(name).usual > 0) {
            guessSmallCount(name, why);
        } else if (namesStart(name) || std::ranges::any_of(m_facts.varying, isStartOfLoop)) {
            guess(name, 0, why);
        } else if (std::ranges::any_of(m_facts.varying, isStepOfLoop) ||
                   m_roles.axes[0].place.symbols().contains(name)) {
            guess(name, 4, why);
        } else {
            const bool isShort = m_variation.isSmall || areMany || loops > 1 || m_roles.rank > 2;
            int count = isShort ? std::array{8, 4, 6}[loops % 3] : std::array{64, 96}[loops];
            if (firstLoopIsShared && loops == 0)
                count = m_variation.isSmall ? 64 : 1024;
            ++loops;
            // The step keeps it a multiple of the usual tiles.
            guess(name, unequalSize(count, count < 32 ? 2 : 32), why);
        }
        m_draft.freeSymbols.push_back(name);
    }
}

/// One more than the largest number in `origin`, whose numbers index `target` with this stride.
Expr NumberChooser::rangeFor(const std::string& origin, const Array& target, std::size_t subscript,
                             const Polynomial& stride) const {
    const Array* source = findNamed(m_facts.arrays, origin);
    Expr range = m_sizer.plainest(m_known.mainExtent());
    if (m_roles.offsetTables.contains(origin)) // Each row gets three entries.
        range = m_values.textOf(m_known.mainExtent() * 3 + 1);
    else if (m_roles.lengthTables.contains(origin))
        range = "5";
    else if (source && source->element.size == 1) // Bytes index a histogram or a table.
        range = source->element.scalar == Scalar::U8 ? "256" : "128";

    // Where the paste or a declaration gives the target's size, the numbers must fit into that.
    const StatedMemory* memory = m_known.statedMemory(target.name);
    const std::vector<Expr> stated = memory ? m_sizer.statedShape(*memory, target.element) : std::vector<Expr>{};
    const Expr room = stated.size() == 1
                          ? stated[0]
                          : m_values.textOf(subscript < target.extents.size() ? target.extents[subscript] : 0);
    const std::int64_t step = std::max<std::int64_t>(m_values.numberOf(stride), 1);
    const std::int64_t fitting = m_values.numberOf(room) / step;
    if (room == "0" || fitting >= m_values.numberOf(range))
        return range;
    return step == 1 ? room : std::to_string(std::max<std::int64_t>(fitting, 1));
}

/// Numbers that serve as indices must stay inside whatever they index.
void NumberChooser::chooseRanges() {
    const std::string prefix = rangeSymbol("");
    for (const Footprint& footprint : m_roles.footprints) {
        const Array& target = *findNamed(m_facts.arrays, footprint.access->array);
        for (std::size_t subscript = 0; subscript < footprint.reaches.size(); ++subscript) {
            for (const Dimension& dimension : footprint.reaches[subscript].front().dimensions) {
                for (const std::string& symbol : dimension.count.symbols()) {
                    if (!symbol.starts_with(prefix))
                        continue;
                    const std::string origin = symbol.substr(prefix.size());
                    const Expr range = rangeFor(origin, target, subscript, dimension.stride);
                    if (!m_values.has(symbol) || m_values.numberOf(range) < m_values.numberOf(m_values.of(symbol)))
                        m_values.bind(symbol, range);
                    if (footprint.access->isWrite && !target.isRead)
                        m_draft.permutations.insert(origin);
                }
            }
        }
    }
}

/// The rows of a table lie as far apart as the rest of the index reaches.
void NumberChooser::chooseStrides() {
    std::vector<std::string> names(m_roles.strides.begin(), m_roles.strides.end());
    // The stride of a layer is a number of rows, so that of the rows comes first.
    std::ranges::stable_partition(
        names, [](const std::string& name) { return !hasPart(name, {"slice", "plane", "batch", "z"}); });
    for (const std::string& name : names) {
        if (!isOpen(name))
            continue;
        Polynomial needed = std::max(smallCountNamedBy(name).usual, 2);
        for (const Footprint& footprint : m_roles.footprints) {
            for (Reach reach : footprint.reaches.back()) {
                const auto own = std::ranges::find_if(reach.dimensions, [&](const Dimension& dimension) {
                    return dimension.stride.terms().size() == 1 && dimension.stride.factors() == std::set{name};
                });
                if (own == reach.dimensions.end())
                    continue;
                const double scale = own->stride.terms().begin()->second;
                // What is left is the index within a row.
                std::erase_if(reach.dimensions, [&](const Dimension& dimension) {
                    return std::ranges::any_of(dimension.stride.symbols(),
                                               [&](const std::string& other) { return isOpen(other); });
                });
                reach.offset = reach.dimensions.empty() ? reach.offset.constantTerm() : 0;
                const Polynomial row = m_sizer.extentOf(reach, false).size * (1 / std::min(scale, 1.0));
                needed = m_values.numberOf(row) > m_values.numberOf(needed) ? row : needed;
            }
        }
        m_values.guess(name, m_sizer.plainest(needed), "the length of a row");
    }
}

/// For a size that no index depends on.
void NumberChooser::chooseByName(const std::string& name) {
    const Measure measure = measureNamedBy(name);
    const Polynomial& across = m_roles.axes[measure == Measure::Height ? 1 : 0].extent;
    const Polynomial size = m_roles.rank > 1 && !across.isZero() ? across : m_known.mainExtent();
    const std::int64_t number = m_values.numberOf(size);
    if (measure == Measure::Pitch || m_sizes.insert(number).second) {
        m_values.guess(name, m_sizer.plainest(size), "by its name, the size of the data");
        return;
    }
    // Equal sizes would hide that one stands for the other. A smaller one is less likely to lead outside a buffer.
    guess(name, unequalSize(number - number / 5, number > 40 ? -2 : 1), "by its name a size, and unlike the others");
}

void NumberChooser::chooseOthers() {
    int reals = 0;
    for (const Symbol& symbol : m_facts.symbols) {
        const std::string& name = symbol.name;
        if (!isOpen(name))
            continue;
        const std::string why = "the text gives no value";
        const bool isReal = isFloating(symbol.scalar);
        const int smallCount = smallCountNamedBy(name).usual;
        // Where the indexing is known and does not use them, a k or a pitch is no size.
        const bool isSize =
            smallCount == 0 && (m_facts.hidesIndexing ? measureNamedBy(name) != Measure::Nothing : namesSize(name));
        if (symbol.kind == Symbol::Kind::Stored && (isReal || !isSize))
            continue; // It is data, which the fill of its buffer gives.
        if (symbol.kind == Symbol::Kind::Define)
            m_values.bind(name, findNamed(m_draft.setup.defines, name)->value);
        else if (isReal)
            m_values.guess(name, realFor(name, reals++), why);
        else if (namesStart(name) || m_facts.paritySymbols.contains(name))
            guess(name, 0, why);
        else if (isSize)
            chooseByName(name);
        else
            guess(name, std::max(smallCount, symbol.kind == Symbol::Kind::TemplateArgument ? 4 : 1), why);
        if (!isReal && symbol.isUsed)
            m_draft.freeSymbols.push_back(name);
    }
}

} // namespace kp::infer
