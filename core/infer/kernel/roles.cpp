#include "infer/kernel/roles.h"

#include "infer/name_meanings.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace kp::infer {

namespace {

bool isPositive(const Polynomial& value) {
    return value.constant() ? value.constant() > 0 : !value.leadingPart().isZero();
}

/// What the kernel's constants say of the block's extent along one axis. Each is 0 where there is no such sign.
struct BlockSigns {
    std::int64_t fromSteps = 0;  ///< 256 in `for (k = threadIdx.x; …; k += 256)`
    std::int64_t fromIndex = 0;  ///< 256 in `blockIdx.x * 256 + threadIdx.x`
    std::int64_t fromShared = 0; ///< The shortest shared array that threadIdx indexes without a guard.

    std::int64_t threads() const {
        if (const std::int64_t written = fromSteps > 1 ? fromSteps : fromIndex; written > 1)
            return fromShared > 0 ? std::min(written, fromShared) : written;
        // tile[33] has padding against bank conflicts, and tile[18] a halo.
        const bool isPadded = fromShared > 16 && fromShared % 32 != 0;
        return isPadded ? static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(fromShared)) : fromShared;
    }
};

std::int64_t wholeConstantOf(const Polynomial& value) {
    return static_cast<std::int64_t>(value.constant().value_or(0));
}

class RoleFinder {
public:
    explicit RoleFinder(const KernelFacts& facts) : m_facts(facts) {}

    Roles find() {
        findTileSides();
        for (int axis = 0; axis < 3; ++axis) {
            m_roles.rank = m_facts.readsThread[axis] || m_facts.readsBlock[axis] ? axis + 1 : m_roles.rank;
            findGuard(axis);
        }
        for (int axis = 0; axis < m_roles.rank; ++axis)
            findBlockExtent(axis);
        for (int axis = 0; axis < m_roles.rank; ++axis) {
            if (!m_roles.axes[axis].isGuarded && m_facts.readsBlock[axis])
                findUnguardedExtent(axis);
        }
        if (m_facts.hidesIndexing)
            takeExtentsFromNames();
        tieBlockMacros();
        std::erase_if(m_roles.blockExtents, [&](const auto& entry) { return m_roles.tileSides.contains(entry.first); });
        findFootprints();
        findTables();
        return std::move(m_roles);
    }

private:
    bool isBuffer(const Access& access) const { return findNamed(m_facts.arrays, access.array)->isPassed(); }

    /// Moves divisions to the other side: `i / 32 < rows` limits i.
    Limit undivided(const Limit& limit) const {
        const Varying* quotient = m_facts.varyingOfKind(limit.varying.bareFactor(), Varying::Kind::Quotient);
        if (!quotient || quotient->second.varies())
            return limit;
        return undivided({quotient->first.varyingPart(), limit.bound * quotient->second});
    }

    struct Candidate {
        Limit limit;
        std::size_t guardedAccesses = 0;
    };

    /// The limits that may be the guard of an axis: they bound its blocks from above by the size of the data.
    std::vector<Candidate> guardsAlong(int number) const {
        std::vector<Candidate> candidates;
        std::size_t accesses = 0;
        for (const Access& access : m_facts.accesses) {
            accesses += isBuffer(access);
            for (const Limit& given : access.limits) {
                const Limit limit = undivided(given);
                const Polynomial perBlock = limit.varying.coefficientOf(blockFactor(number));
                if (!isPositive(perBlock) || perBlock.varies() || !isPositive(limit.bound))
                    continue;
                const auto known = std::ranges::find(candidates, limit, &Candidate::limit);
                Candidate& candidate = known == candidates.end() ? candidates.emplace_back(Candidate{limit}) : *known;
                candidate.guardedAccesses += isBuffer(access);
            }
        }
        std::erase_if(candidates, [&](const Candidate& candidate) {
            // `i < 1000` may be the size, but `i < 1` and `i < gridDim.x` pick out threads for a special task.
            const Polynomial& bound = candidate.limit.bound;
            const bool isWrittenSize = bound.constant() >= 4 && 2 * candidate.guardedAccesses > accesses;
            const bool isSize = isWrittenSize || !std::ranges::all_of(bound.symbols(), isLaunchSymbol);
            return !isSize || !isOwnAxis(candidate.limit.varying, number);
        });
        return candidates;
    }

    /// The guard that most accesses have, and of those the outermost.
    void findGuard(int number) {
        const std::vector<Candidate> candidates = guardsAlong(number);
        if (candidates.empty())
            return;
        const Limit& guard = std::ranges::max_element(candidates, {}, &Candidate::guardedAccesses)->limit;
        Axis& axis = m_roles.axes[number];
        axis.place = guard.varying;
        axis.perBlock = guard.varying.coefficientOf(blockFactor(number));
        axis.extent = guard.bound.constant() ? guard.bound : guard.bound.leadingPart();
        axis.isGuarded = true;
        axis.testsOnlyEdges = std::ranges::none_of(
            candidates, [](const Candidate& each) { return each.limit.bound.terms().size() == 1; });
        for (int other = number + 1; other < 3; ++other)
            m_roles.axes[other].isIdle |= !guard.varying.coefficientOf(blockFactor(other)).isZero();
    }

    /// Whether any other axis's blocks only continue this one's, in a grid that is folded.
    static bool isOwnAxis(const Polynomial& place, int number) {
        return std::ranges::all_of(std::views::iota(0, 3), [&](int other) {
            const Polynomial coefficient = place.coefficientOf(blockFactor(other));
            return other == number || coefficient.isZero() || coefficient.factors().contains(gridSymbol(number));
        });
    }

    /// `threadIdx.x / TILE` is a row of a square tile.
    void findTileSides() {
        for (const Varying& part : m_facts.varying | std::views::values) {
            const std::string divisor = part.second.bareFactor();
            if (part.kind == Varying::Kind::Quotient && part.first.bareFactor() == threadFactor(0) &&
                namesBlock(divisor) && !isLaunchSymbol(divisor))
                m_roles.tileSides.insert(divisor);
        }
    }

    void tieOnce(const std::string& symbol, int axis) {
        if (!m_roles.blockExtents.contains(symbol))
            m_roles.blockExtents.emplace(symbol, axis);
    }

    /// Notes that the block is `extent` threads long. In a product, as TILE * ITEMS, the name decides which symbol that
    /// is.
    void tie(const Polynomial& extent, int axis) {
        std::vector<std::string> names;
        std::ranges::copy_if(extent.leadingPart().factors(), std::back_inserter(names), isIdentifier);
        if (std::ranges::any_of(names, isLaunchSymbol))
            return;
        if (names.size() == 1) {
            const std::pair<const std::string, int> entry{names[0], axis};
            if (std::ranges::count(m_roles.blockExtents, entry) == 0)
                m_roles.blockExtents.insert(entry);
        } else if (const auto named = std::ranges::find_if(names, namesBlock); named != names.end()) {
            tieOnce(*named, axis);
        }
    }

    /// Whether the blocks of an axis go with the threads of the other, as where a tile is turned over.
    bool isTransposed(const Polynomial& index, int axis) const {
        const auto isRow = [&](const std::string& thread, const std::string& block) {
            const Polynomial row = index.coefficientOf(thread);
            const Polynomial blocks = index.coefficientOf(block);
            return row != 1 && !blocks.isZero() && blocks.dividedBy(row).has_value();
        };
        return m_roles.rank == 2 && !index.coefficientOf(blockFactor(1 - axis)).isZero() &&
               isRow(threadFactor(1), blockFactor(0)) && !isRow(threadFactor(1), blockFactor(1));
    }

    void findBlockExtent(int number) {
        Axis& axis = m_roles.axes[number];
        const std::string thread = threadFactor(number);
        // What counts whole blocks: blockIdx, or in a kernel for one block the next axis's threadIdx.
        const std::string outer = m_facts.readsBlock[number] ? blockFactor(number) : threadFactor(number + 1);
        BlockSigns signs;
        for (const Access& access : m_facts.accesses) {
            const Array& array = *findNamed(m_facts.arrays, access.array);
            // Under `threadIdx.x < 32`, an index says nothing of how many threads there are.
            const auto own = std::ranges::find_if(
                access.limits, [&](const Limit& limit) { return limit.varying.bareFactor() == thread; });
            const bool isBounded = own != access.limits.end();
            std::vector<Polynomial> indices = access.subscripts;
            indices.push_back(axis.place);
            for (std::size_t place = 0; place < indices.size(); ++place) {
                const Polynomial& index = indices[place];
                const bool isSubscript = place < access.subscripts.size();
                const Polynomial stride = index.coefficientOf(thread);
                signs.fromSteps = std::max(signs.fromSteps, stepAlongside(index, number));
                if (stride.isZero())
                    continue;
                if (isBounded && axis.threadBound.isZero() && isBuffer(access) && !own->bound.constant())
                    axis.threadBound = own->bound.leadingPart();
                if (isBounded && isSubscript)
                    continue;
                const Polynomial perBlock =
                    isTransposed(index, number) ? 0 : index.coefficientOf(outer).dividedBy(stride).value_or(0);
                tie(perBlock, number);
                signs.fromIndex = signs.fromIndex ? signs.fromIndex : wholeConstantOf(perBlock);
                if (array.space != Array::Space::Shared || !isSubscript || place >= array.extents.size())
                    continue;
                tie(array.extents[place], number);
                if (const std::int64_t room = wholeConstantOf(array.extents[place]); stride == 1 && room > 0)
                    signs.fromShared = signs.fromShared ? std::min(signs.fromShared, room) : room;
            }
        }
        axis.threads = signs.threads();
    }

    /// The step of a loop that leaves its gaps to the threads of the block, as one does that starts at threadIdx.x or
    /// is added to it. 0 where there is none, or its step is a symbol; that is then tied to the block.
    std::int64_t stepAlongside(const Polynomial& index, int axis) {
        for (const std::string& name : index.factors()) {
            const Varying* counter = m_facts.varyingOfKind(name, Varying::Kind::Counter);
            if (!counter || counter->step == 1)
                continue;
            const bool isAddedToThread = index.coefficientOf(name) == index.coefficientOf(threadFactor(axis));
            if (!isAddedToThread && counter->first != Polynomial::factor(threadFactor(axis)))
                continue;
            tie(counter->step, axis);
            return wholeConstantOf(counter->step);
        }
        return 0;
    }

    /// Without a guard, the length of a row tells how many threads there are, or else a size that is never used.
    void findUnguardedExtent(int number) {
        Axis& axis = m_roles.axes[number];
        const Polynomial block = Polynomial::factor(blockFactor(number));
        const Polynomial thread = Polynomial::factor(threadFactor(number));
        for (const Access& access : m_facts.accesses) {
            const Polynomial& index = access.subscripts.back();
            const Polynomial outer = index.coefficientOf(blockFactor(number));
            if (!isBuffer(access) || outer.isZero() || axis.isIdle)
                continue;
            const Polynomial perBlock = outer.dividedBy(index.coefficientOf(threadFactor(number))).value_or(0);
            // Either the threads of a block take adjacent cells, or each block takes one item, such as a row.
            const bool isTile = perBlock.constant() > 1 || perBlock.factors().contains(blockSymbol(number)) ||
                                (m_roles.rank > 1 && m_roles.blockExtents.contains(perBlock.bareFactor()));
            if (axis.place.isZero()) {
                axis.perBlock = isTile ? perBlock : 1;
                axis.place = isTile ? block * perBlock + thread : block;
            }
            // In `y * width + x`, the stride of the other axis is this one's extent.
            for (int other = 0; other < 3 && isTile && outer == perBlock && axis.extent.isZero(); ++other) {
                const std::string row = index.coefficientOf(threadFactor(other)).bareFactor();
                if (other != number && findNamed(m_facts.symbols, row) && !m_roles.blockExtents.contains(row))
                    axis.extent = Polynomial::factor(row);
            }
        }
        if (axis.place.isZero() || !axis.extent.isZero())
            return;
        if (const Symbol* size = unusedSize(namesSize)) {
            axis.extent = Polynomial::factor(size->name);
            // A kernel that takes its length and never looks at it lacks its guard. It is sized as if it had one, so
            // that the spare threads show this. So is one that takes its height, and finds its pixel in the usual way.
            axis.isGuarded = m_roles.rank == 1 && axis.place != block;
            if (number == 1 && dataAxisNamedBy(size->name) == 1 && followsBlockDim(0) && followsBlockDim(1))
                axis.isGuarded = m_roles.axes[0].isGuarded = true;
        } else if (number > 0 && axis.perBlock != 1 && !m_roles.axes[0].isGuarded) {
            axis.extent = m_roles.axes[0].extent; // A square.
        }
    }

    bool followsBlockDim(int number) const {
        const Axis& axis = m_roles.axes[number];
        return axis.perBlock.bareFactor() == blockSymbol(number) && !axis.extent.isZero();
    }

    /// The first integer parameter with a name like this that neither the kernel nor an axis uses; null for none.
    const Symbol* unusedSize(const std::function<bool(std::string_view)>& isNamedSo) const {
        const auto found = std::ranges::find_if(m_facts.symbols, [&](const Symbol& symbol) {
            const auto hasIt = [&](const Axis& axis) { return axis.extent.bareFactor() == symbol.name; };
            return symbol.kind == Symbol::Kind::Argument && !isFloating(symbol.scalar) && isNamedSo(symbol.name) &&
                   (!symbol.isUsed || m_facts.hidesIndexing) && std::ranges::none_of(m_roles.axes, hasIt);
        });
        return found == m_facts.symbols.end() ? nullptr : &*found;
    }

    /// The fallback, where the code tells nothing: each thread has one cell, and the names say how many there are.
    void takeExtentsFromNames() {
        for (int number = 0; number < m_roles.rank; ++number) {
            const Symbol* size = unusedSize([&](std::string_view name) { return dataAxisNamedBy(name) == number; });
            size = size ? size : unusedSize(namesSize);
            Axis& axis = m_roles.axes[number];
            axis.perBlock = Polynomial::factor(blockSymbol(number));
            axis.extent = size ? Polynomial::factor(size->name) : m_roles.axes[0].extent;
            axis.isGuarded = !axis.extent.isZero();
        }
    }

    /// A macro or a template parameter such as BLOCK_SIZE is the block's extent, however the kernel uses it.
    void tieBlockMacros() {
        for (const Symbol& symbol : m_facts.symbols) {
            const bool isConstant =
                symbol.kind == Symbol::Kind::Define || symbol.kind == Symbol::Kind::TemplateArgument;
            const bool isSecond =
                m_roles.rank > 1 && (hasPart(symbol.name, {"y", "rows", "height"}) || symbol.name.ends_with('Y'));
            if (isConstant && symbol.isUsed && namesBlock(symbol.name) && !hasPart(symbol.name, {"num", "items"}))
                tieOnce(symbol.name, isSecond ? 1 : 0);
        }
    }

    void findFootprints() {
        Limits guards;
        for (const Axis& axis : m_roles.axes) {
            if (axis.isGuarded)
                guards.push_back({axis.place, axis.extent});
        }
        for (const Access& access : m_facts.accesses) {
            Footprint& footprint = m_roles.footprints.emplace_back(Footprint{&access});
            footprint.isUnderGuards = std::ranges::all_of(m_roles.axes, [&](const Axis& axis) {
                return !axis.isGuarded || axis.testsOnlyEdges ||
                       std::ranges::any_of(access.limits, [&](const Limit& own) {
                           return undivided(own).varying == axis.place && !own.wasInclusive;
                       });
            });
            // The grid's guards are assumed for an access that lacks them too. So its array does not grow, and the run
            // shows it.
            Limits limits = guards;
            limits.insert(limits.end(), access.limits.begin(), access.limits.end());
            for (const Polynomial& subscript : access.subscripts) {
                for (const Reach& reach : footprint.reaches.emplace_back(reachesOf(subscript, limits, m_facts))) {
                    for (const Dimension& dimension : reach.dimensions) {
                        m_roles.counts.merge(dimension.count.symbols());
                        m_roles.strides.merge(dimension.stride.symbols());
                    }
                }
            }
        }
        std::erase_if(m_roles.strides, [&](const std::string& name) { return m_roles.counts.contains(name); });
    }

    /// Finds arrays that bound loops, as the row offsets of a sparse matrix do.
    void findTables() {
        for (const Varying& counter : m_facts.varying | std::views::values) {
            if (counter.kind != Varying::Kind::Counter)
                continue;
            for (const std::string& name : (counter.first + counter.second).factors()) {
                const Varying* loaded = m_facts.varyingOfKind(name, Varying::Kind::Loaded);
                if (!loaded)
                    continue;
                const bool isStart = counter.first.factors().contains(name) || counter.second.coefficientOf(name) == -1;
                (isStart ? m_roles.offsetTables : m_roles.lengthTables).insert(loaded->origin);
            }
        }
    }

    const KernelFacts& m_facts;
    Roles m_roles;
};

} // namespace

Roles rolesIn(const KernelFacts& facts) { return RoleFinder(facts).find(); }

} // namespace kp::infer
