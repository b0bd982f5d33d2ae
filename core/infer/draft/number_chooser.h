#pragma once

#include "infer/draft/array_sizer.h"

namespace kp::infer {

/// Guesses the numbers that the paste leaves open. Sizes differ from each other, and are no multiple of the block where
/// the kernel guards them, so that a swapped row and column or a weak guard shows. Without a guard they fit the blocks.
class NumberChooser {
public:
    NumberChooser(const LaunchFacts& known, const Variation& variation, SymbolValues& values, const ArraySizer& sizer,
                  LaunchDraft& draft)
        : m_known(known), m_variation(variation), m_values(values), m_sizer(sizer), m_draft(draft) {}

    /// Those that the grid may depend on. The block must be chosen.
    void chooseSizes();
    /// All others. The grid must be chosen.
    void chooseRest();

private:
    bool isOpen(const std::string& name) const { return m_values.openSymbol(name) != nullptr; }
    void guess(const std::string& name, std::int64_t number, const std::string& why);
    /// The first size from `wanted` on, by `step`, that no other of this launch has.
    std::int64_t unequalSize(std::int64_t wanted, std::int64_t step);
    void guessSmallCount(const std::string& name, const std::string& why);

    void chooseFromProse();
    void chooseExtents();
    void chooseAxisExtent(int number);
    void chooseCounts();
    void chooseRanges();
    Expr rangeFor(const std::string& origin, const Array& target, std::size_t subscript,
                  const Polynomial& stride) const;
    void chooseStrides();
    void chooseByName(const std::string& name);
    void chooseOthers();

    const LaunchFacts& m_known;
    const KernelFacts& m_facts = m_known.facts;
    const Roles& m_roles = m_known.roles;
    const Variation& m_variation;
    SymbolValues& m_values;
    const ArraySizer& m_sizer;
    LaunchDraft& m_draft;
    std::set<std::int64_t> m_sizes; ///< Those that were guessed.
    std::string m_remarkOnSizes;
};

} // namespace kp::infer
