#include "infer/draft/launch_geometry.h"

#include "infer/draft/fit_grid.h"
#include "infer/formulas.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

constexpr std::int64_t mostThreads = 1024;

} // namespace

/// Empty where neither the launch nor the rest of the post gives one.
std::vector<Expr> LaunchGeometry::statedBlock() const {
    if (std::vector<Expr> own = m_values.resolved(m_known.launch.block); !own.empty())
        return own;
    std::vector<Expr> loose = m_values.resolved(m_known.stated.loose.block);
    const bool needsSquare = m_facts.readsThread[1] && !m_facts.readsThread[2];
    if (loose.size() != 1 || !needsSquare)
        return loose;
    // Prose gives a square block by its side, or by its threads.
    const std::int64_t number = m_values.numberOf(loose[0]);
    const auto side = number <= 32 ? number : static_cast<std::int64_t>(std::sqrt(number));
    return number <= 32 || side * side == number ? std::vector<Expr>(2, std::to_string(side)) : std::vector<Expr>{};
}

/// Along one axis.
std::int64_t LaunchGeometry::usualThreads(int number) const {
    const Axis& axis = m_roles.axes[number];
    // A kernel for one block, with `if (threadIdx.x < n)`, needs n threads.
    const auto hasValue = [&](const std::string& name) { return m_values.has(name); };
    if (!axis.threadBound.isZero() && !m_facts.readsBlock[number] &&
        std::ranges::all_of(axis.threadBound.symbols(), hasValue))
        return std::clamp<std::int64_t>(m_values.numberOf(axis.threadBound), 1, mostThreads);
    if (!m_facts.readsThread[number])
        return 1;
    if (axis.threads > 0)
        return std::min(axis.threads, mostThreads);
    // One that touches no memory can only print, and a few lines are easier to read than a thousand.
    if (m_facts.accesses.empty() && !m_facts.usesWarps && !m_facts.hidesIndexing)
        return 4;
    constexpr Dim3 byCountOfAxes[] = {{256, 256, 64}, {16, 16, 16}, {8, 8, 4}};
    return byCountOfAxes[std::ranges::count(m_facts.readsThread, true) - 1][number];
}

Dim3 LaunchGeometry::usualBlock() const {
    Dim3 block{1, 1, 1};
    for (int number = 0; number < 3; ++number) {
        const Axis& axis = m_roles.axes[number];
        block[number] = usualThreads(number);
        // Without a guard, the blocks must fit a stated extent exactly.
        const bool mustDivide = !axis.isGuarded && axis.threads == 0 && m_values.has(axis.extent.bareFactor());
        while (mustDivide && m_values.numberOf(axis.extent) % block[number] != 0)
            block[number] /= 2;
    }
    const std::int64_t most = m_known.kernel.launchBound > 0 ? m_known.kernel.launchBound : mostThreads;
    while (volume(block) > most)
        *std::ranges::max_element(block.rbegin(), block.rend()) /= 2;
    return block;
}

void LaunchGeometry::chooseBlock() {
    std::vector<Expr>& block = m_draft.launch().block;
    block = statedBlock();
    const bool isGuessed = m_draft.blockIsGuessed = block.empty();
    if (isGuessed) {
        const Dim3 threads = m_variation.block.value_or(usualBlock());
        for (int axis = 0; axis < m_roles.rank; ++axis)
            block.push_back(std::to_string(threads[axis]));
    }
    // A symbol such as TILE and the block must agree. Whichever is open follows the other.
    for (const auto& [name, axis] : m_roles.blockExtents) {
        if (axis >= std::ssize(block))
            continue;
        if (m_values.openSymbol(name))
            m_values.guess(name, block[axis], "the kernel needs it to be the block's extent");
        if (isGuessed && m_values.has(name) && m_values.numberOf(m_values.of(name)) <= mostThreads)
            block[axis] = m_values.of(name);
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Expr threads = axis < std::ssize(block) ? block[axis] : "1";
        m_values.bind(blockSymbol(axis), threads);
        m_draft.block[axis] = std::max<std::int64_t>(m_values.numberOf(threads), 1);
        // In `k<<<n / threads, threads>>>` the guess is the value of `threads`, so that the stated grid can be kept.
        const Expr stated = axis < std::ssize(m_known.launch.block) ? m_known.launch.block[axis] : "";
        if (isGuessed && isIdentifier(stated) && stated.starts_with('$') && !m_values.has(stated.substr(1)))
            m_values.bind(stated.substr(1), threads);
    }
    if (isGuessed)
        m_draft.markLaunchGuess("block", "it fits how the kernel uses threadIdx");
}

/// Along one axis.
Expr LaunchGeometry::usualBlocks(int number) const {
    const Axis& axis = m_roles.axes[number];
    if (!m_facts.readsBlock[number] || axis.isIdle)
        return "1";
    if (!axis.extent.isZero())
        return gridCovering({m_values.textOf(axis.extent)}, {.block = {m_values.textOf(axis.perBlock)}})[0];
    // Nothing limits the grid. Several blocks show what one would hide.
    return m_variation.hasOneBlock ? "1" : m_facts.accesses.empty() && !m_facts.hidesIndexing ? "2" : "4";
}

void LaunchGeometry::chooseGrid() {
    std::vector<Expr>& grid = m_draft.launch().grid;
    grid = m_values.resolved(m_known.launch.grid);
    if (grid.empty())
        grid = m_values.resolved(m_known.stated.loose.grid);
    const bool isGuessed = grid.empty();
    for (int number = 0; number < 3; ++number) {
        if (isGuessed && (number == 0 || m_facts.readsBlock[number])) {
            grid.resize(number, "1");
            grid.push_back(usualBlocks(number));
        }
        m_values.bind(gridSymbol(number), number < std::ssize(grid) ? grid[number] : "1");

        const Axis& axis = m_roles.axes[number];
        const bool hasGridStrideLoop = std::ranges::any_of(m_facts.varying, [&](const auto& entry) {
            return entry.second.step.factors().contains(gridSymbol(number));
        });
        const std::int64_t covered = m_values.numberOf(axis.perBlock * Polynomial::factor(gridSymbol(number)));
        m_draft.gridCoversData &= !axis.isGuarded || hasGridStrideLoop || covered >= m_values.numberOf(axis.extent);
    }
    if (isGuessed) {
        m_draft.markLaunchGuess("grid", std::ranges::count(m_facts.readsBlock, true) == 0
                                            ? "the kernel never reads blockIdx"
                                        : m_roles.axes[0].extent.isZero() ? "nothing in the kernel limits it"
                                                                          : "it covers the data");
    }
}

void LaunchGeometry::chooseSharedBytes(const ArraySizer& sizer) {
    Expr& shared = m_draft.launch().shared;
    // A launch that is seen to give no bytes keeps that mistake.
    if (const std::optional<Expr>& stated = m_known.launch.shared;
        stated && (stated->empty() || m_values.resolved(*stated))) {
        shared = m_values.resolved(*stated).value_or("");
        return;
    }
    Polynomial threads = 1;
    for (int axis = 0; axis < m_roles.rank; ++axis)
        threads = threads * Polynomial::factor(blockSymbol(axis));
    const std::int64_t growth = m_variation.growth.contains("") ? m_variation.growth.at("") : 1;
    // All such arrays begin at the same address, so the largest decides. Each has at least an element for each thread.
    for (const Array& array : m_facts.arrays) {
        if (array.space != Array::Space::DynamicShared)
            continue;
        const Polynomial reached = sizer.extentOf(array, 0).size;
        const Polynomial elements = m_values.numberOf(reached) > m_values.numberOf(threads) ? reached : threads;
        const Expr bytes = formatted("{} * {}", asOperand(m_values.textOf(elements * growth)),
                                     array.element.size > 0 ? array.element.size : sizeof(double));
        if (shared.empty() || m_values.numberOf(bytes) > m_values.numberOf(shared))
            shared = bytes;
        m_draft.growable[array.name] = "";
        m_draft.markLaunchGuess("shared", "room for what the threads keep in " + array.name);
    }
}

} // namespace kp::infer
