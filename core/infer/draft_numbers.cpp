// Sizes differ from each other and are no multiple of the block where the kernel guards them, so that a swapped row
// and column or a weak guard shows. Where it has no guard, they fit the blocks.
#include "infer/drafter.h"
#include "infer/words.h"
#include "model/guesses.h"
#include "platform/format.h"
#include "suggest/names.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

constexpr int mostLooseNumbers = 5;

/// `others` counts the real numbers that were chosen before it.
Expr realFor(std::string_view name, int others) {
    if (hasPart(name, {"omega"}))
        return "1.5";
    if (hasPart(name, {"eps", "epsilon", "tol", "tolerance", "dt", "lr", "softening"}))
        return "0.001";
    if (hasPart(name, {"lo", "low", "lower", "min", "xmin", "ymin"}))
        return "0.25";
    return hasPart(name, {"hi", "high", "upper", "max", "xmax", "ymax"}) ? "0.75"
                                                                         : formatted("{}", 0.5 + 0.0625 * others);
}

/// 0 where the name does not say that the number is small.
int smallCountFor(std::string_view name) {
    if (hasPart(name, {"radius", "halo", "pad", "padding", "dilation", "half"}))
        return 1;
    if (hasPart(name, {"channels", "channel", "kh", "kw", "ksize", "kernel", "mask", "filter", "window", "dims"}))
        return 3;
    return hasPart(name, {"batch", "batches", "heads", "items", "unroll", "coarse", "factor"}) ? 4 : 0;
}

bool namesStart(std::string_view name) {
    return hasPart(name, {"offset", "start", "begin", "first", "base", "colour", "color", "parity", "phase", "level",
                          "min", "lo"});
}

} // namespace

const Symbol* Drafter::openSymbol(const std::string& name) const {
    return m_bound.contains(name) ? nullptr : findNamed(m_facts.symbols, name);
}

/// Without `why` it is no guess.
std::string Drafter::addValue(const std::string& wanted, const Expr& value, const std::string& why) {
    const NamedExpr* same = findNamed(m_setup.values, wanted);
    if (same && same->value == value)
        return wanted;
    // A fill has a meaning of its own for these names.
    std::string name =
        unusedName(m_setup, isOneOf(wanted, {"i", "x", "y", "z", "c", "iteration"}) ? wanted + "Value" : wanted);
    m_setup.values.push_back({name, value});
    if (!why.empty())
        guess("values." + name, why);
    return name;
}

void Drafter::give(const std::string& name, const Expr& value, const std::string& why) {
    const Symbol::Kind kind = findNamed(m_facts.symbols, name)->kind;
    if (kind == Symbol::Kind::TemplateArgument) {
        m_bound[name] = std::to_string(numberOf(value));
    } else if (kind == Symbol::Kind::Define) {
        findNamed(m_setup.defines, name)->value = m_bound[name] = addValue(lowerCase(name), value, why);
        forgetGuess(m_setup, "defines." + name);
    } else if (m_ownNames.contains(name)) {
        m_draft.numbersByVariable[m_ownNames[name]] = m_bound[name] = addValue(m_ownNames[name], value, why);
        bindDerivedArguments();
    } else {
        m_bound[name] = addValue(name, value, why);
    }
}

std::int64_t Drafter::unequalSize(std::int64_t wanted, std::int64_t step) {
    while (!m_sizes.insert(wanted).second)
        wanted += step;
    return wanted;
}

/// Three channels are a convention, and a radius is no size. A filter's sides stay odd.
void Drafter::giveSmallCount(const std::string& name, const std::string& why) {
    const int usual = smallCountFor(name);
    const bool isSize =
        usual > 1 && !hasPart(name, {"channels", "channel", "dims", "items", "unroll", "coarse", "factor"});
    give(name, std::to_string(isSize ? unequalSize(usual, 2) : usual), why);
}

Polynomial Drafter::mainExtent() const {
    Polynomial product = 1;
    for (int number = 0; number < m_roles.rank; ++number) {
        const Axis& axis = m_roles.axes[number];
        const Polynomial blocks = m_facts.readsBlock[number] ? Polynomial::factor(gridSymbol(number)) : 1;
        product = product * (!axis.extent.isZero() ? axis.extent : Polynomial::factor(blockSymbol(number)) * blocks);
    }
    return product;
}

void Drafter::chooseAxisExtent(int number) {
    const Axis& axis = m_roles.axes[number];
    std::vector<std::string> open;
    std::ranges::copy_if(axis.extent.symbols(), std::back_inserter(open),
                         [&](const std::string& name) { return openSymbol(name); });
    if (open.size() > 1) {
        std::erase_if(open, [&](const std::string& name) {
            if (smallCountFor(name) > 0 && openSymbol(name))
                giveSmallCount(name, "by its name, a small number");
            return smallCountFor(name) > 0;
        });
    }
    if (open.empty())
        return;
    const std::int64_t perBlock = std::max<std::int64_t>(numberOf(axis.perBlock), 1);
    std::vector<Expr> grid =
        resolved(m_subject.stated.grid.empty() ? m_subject.statement.loose.grid : m_subject.stated.grid);
    if (number < std::ssize(grid) && axis.extent.bareFactor() == open[0])
        return give(open[0], std::to_string(numberOf(grid[number]) * perBlock), "as many as the launch covers");

    // A loop of n / TILE steps leaves out the rest, so it is meant for whole tiles.
    const bool countsWholeTiles = std::ranges::any_of(m_facts.varying, [&](const auto& entry) {
        return entry.second.kind == Varying::Kind::Counter &&
               entry.second.second.bareFactor().starts_with("(" + open[0] + " / ");
    });
    const bool fillsBlocks = !axis.isGuarded || countsWholeTiles || m_choices.fillsBlocks ||
                             (!m_subject.stated.grid.empty() && grid.empty());
    const std::size_t factors = open.size() + m_roles.rank - 1;
    const std::array<std::vector<int>, 3> ragged{{{1000}, {100, 60}, {28, 20, 12, 6, 4}}};
    const std::array<std::vector<int>, 3> whole{{{1024}, {128, 64}, {32, 16, 8, 4, 2}}};
    const std::vector<int>& sizes = (fillsBlocks ? whole : ragged)[std::min<std::size_t>(factors, 3) - 1];
    for (std::size_t place = 0; place < open.size(); ++place) {
        std::int64_t size = sizes[std::min(number + place * m_roles.rank, sizes.size() - 1)];
        size = factors == 1 && perBlock < 16 ? fillsBlocks ? 64 : 60 : m_choices.isSmall ? size / 4 + 1 : size;
        if (factors == 1 && perBlock > size / 2 && !m_choices.isSmall)
            size = 4 * perBlock - (fillsBlocks ? 0 : 24);
        if (!openSymbol(open[place]))
            continue;
        const std::int64_t step = fillsBlocks && open.size() == 1 ? perBlock : 2;
        give(open[place],
             std::to_string(unequalSize(fillsBlocks && open.size() == 1 ? roundUp(size, step) : size, step)),
             (fillsBlocks ? "a multiple of the block" : "no multiple of the block, so that a wrong guard shows") +
                 m_remarkOnSizes);
    }
}

void Drafter::chooseExtents() {
    for (const std::string& name : m_roles.tileSides) {
        if (openSymbol(name))
            give(name, std::to_string(static_cast<int>(std::sqrt(m_draft.block[0]))),
                 "the block's threads make a square of this side");
    }
    for (int number = 0; number < 3; ++number) {
        for (const std::string& name : m_roles.axes[number].perBlock.symbols()) {
            if (openSymbol(name))
                give(name, "4", "how much each thread or block takes on");
        }
    }
    for (int number = 0; number < 3; ++number)
        chooseAxisExtent(number);
    for (int number = 0; number < 3; ++number) {
        const std::int64_t threads = m_draft.block[number];
        const bool fills = m_choices.fillsBlocks || !m_draft.blockIsGuessed;
        for (const std::string& name : m_roles.axes[number].threadBound.symbols()) {
            if (openSymbol(name))
                give(name,
                     std::to_string(fills ? threads : unequalSize(threads - threads * 7 / 32, threads > 4 ? -1 : 1)),
                     "the kernel has one block's threads for it");
        }
    }
}

void Drafter::chooseCounts() {
    std::size_t made = 0;
    // Nested loops multiply.
    const bool areMany =
        std::ranges::count_if(m_roles.counts, [&](const std::string& name) { return openSymbol(name); }) > 2 ||
        m_roles.axes[0].extent.symbols().size() > 2;
    for (const Symbol& symbol : m_facts.symbols) {
        if (!openSymbol(symbol.name) || !m_roles.counts.contains(symbol.name))
            continue;
        const auto isStepOfLoop = [&](const auto& entry) { return entry.second.step.symbols().contains(symbol.name); };
        const auto isStartOfLoop = [&](const auto& entry) {
            return entry.second.second.coefficientOf(symbol.name) == -1;
        };
        const bool isSmall = m_choices.isSmall || areMany || made > 1 || m_roles.rank > 2;
        int count = isSmall ? std::array{8, 4, 6}[made % 3] : std::array{64, 96}[made];
        const std::string why = "the kernel counts up to it";
        if (smallCountFor(symbol.name) > 0) {
            giveSmallCount(symbol.name, why);
        } else if (namesStart(symbol.name) || std::ranges::any_of(m_facts.varying, isStartOfLoop)) {
            give(symbol.name, "0", why);
        } else if (std::ranges::any_of(m_facts.varying, isStepOfLoop) ||
                   m_roles.axes[0].place.symbols().contains(symbol.name)) {
            give(symbol.name, "4", why);
        } else {
            if (m_facts.readsThread[0] && m_roles.axes[0].extent.isZero() && m_roles.rank == 1 && made++ == 0)
                count = m_choices.isSmall ? 64 : 1024;
            else
                ++made;
            // The step keeps it a multiple of the usual tiles.
            give(symbol.name, std::to_string(unequalSize(count, count < 32 ? 2 : 32)), why);
        }
        m_draft.freeSymbols.push_back(symbol.name);
    }
}

/// The rows of a table lie as far apart as the rest of the index reaches.
void Drafter::chooseStrides() {
    std::vector<std::string> names(m_roles.strides.begin(), m_roles.strides.end());
    std::ranges::stable_partition(
        names, [](const std::string& name) { return !hasPart(name, {"slice", "plane", "batch", "z"}); });
    for (const std::string& name : names) {
        if (!openSymbol(name))
            continue;
        Polynomial needed = std::max(smallCountFor(name), 2);
        for (const Footprint& footprint : m_roles.footprints) {
            for (Reach reach : footprint.reaches.back()) {
                const auto own = std::ranges::find_if(reach.digits, [&](const Digit& digit) {
                    return digit.stride.terms().size() == 1 && digit.stride.factors() == std::set{name};
                });
                if (own == reach.digits.end())
                    continue;
                const double scale = own->stride.terms().begin()->second;
                std::erase_if(reach.digits, [&](const Digit& digit) {
                    return std::ranges::any_of(digit.stride.symbols(),
                                               [&](const std::string& other) { return openSymbol(other); });
                });
                reach.offset = reach.digits.empty() ? reach.offset.constantTerm() : 0;
                const Polynomial row = extentOf(reach, false).size * (1 / std::min(scale, 1.0));
                needed = numberOf(row) > numberOf(needed) ? row : needed;
            }
        }
        give(name, plainest(needed), "the length of a row");
    }
}

void Drafter::chooseOthers() {
    int reals = 0;
    for (const Symbol& symbol : m_facts.symbols) {
        const std::string& name = symbol.name;
        if (!openSymbol(name))
            continue;
        const bool isSize = namesSize(name) && smallCountFor(name) == 0;
        if (symbol.kind == Symbol::Kind::Define) {
            m_bound[name] = findNamed(m_setup.defines, name)->value;
        } else if (symbol.kind == Symbol::Kind::Stored && (!isSize || isFloating(symbol.scalar))) {
            continue;
        } else if (isFloating(symbol.scalar)) {
            give(name, realFor(name, reals++), "the paste gives no value");
        } else if (namesStart(name) || m_facts.paritySymbols.contains(name)) {
            give(name, "0", "the paste gives no value");
        } else if (isSize) {
            const Polynomial& across = m_roles.axes[hasPart(name, {"height", "rows", "h", "ny"}) ? 1 : 0].extent;
            give(name, plainest(m_roles.rank > 1 && !across.isZero() ? across : mainExtent()),
                 "by its name, the size of the data");
        } else {
            give(name,
                 std::to_string(std::max(smallCountFor(name), symbol.kind == Symbol::Kind::TemplateArgument ? 4 : 1)),
                 "the paste gives no value");
        }
        if (!isFloating(symbol.scalar) && symbol.isUsed)
            m_draft.freeSymbols.push_back(name);
    }
}

/// Numbers that serve as indices must stay inside whatever they index.
void Drafter::chooseRanges() {
    const std::string prefix = rangeSymbol("");
    for (const Footprint& footprint : m_roles.footprints) {
        const Array& target = *findNamed(m_facts.arrays, footprint.access->array);
        for (std::size_t subscript = 0; subscript < footprint.reaches.size(); ++subscript) {
            for (const Digit& digit : footprint.reaches[subscript].front().digits) {
                for (const std::string& symbol : digit.count.symbols()) {
                    if (!symbol.starts_with(prefix))
                        continue;
                    const std::string origin = symbol.substr(prefix.size());
                    const Array* source = findNamed(m_facts.arrays, origin);
                    Expr range = m_roles.offsetTables.contains(origin)   ? textOf(mainExtent() * 3 + 1)
                                 : m_roles.lengthTables.contains(origin) ? std::to_string(mostLooseNumbers)
                                 : source && source->element.size == 1
                                     ? source->element.scalar == Scalar::U8 ? "256" : "128"
                                     : plainest(mainExtent());
                    const StatedMemory* memory = statedMemory(target.name);
                    const std::vector<Expr> shape = memory ? statedShape(*memory, target.element) : std::vector<Expr>{};
                    const Polynomial fixed = subscript < target.extents.size() ? target.extents[subscript] : 0;
                    const std::int64_t stride = std::max<std::int64_t>(numberOf(digit.stride), 1);
                    if (const Expr room = shape.size() == 1 ? shape[0] : textOf(fixed);
                        room != "0" && numberOf(room) / stride < numberOf(range))
                        range = stride == 1 ? room : std::to_string(std::max<std::int64_t>(numberOf(room) / stride, 1));
                    if (!m_bound.contains(symbol) || numberOf(range) < numberOf(m_bound[symbol]))
                        m_bound[symbol] = range;
                    if (footprint.access->isWrite && !target.isRead)
                        m_permutations.insert(origin);
                }
            }
        }
    }
}

} // namespace kp::infer
