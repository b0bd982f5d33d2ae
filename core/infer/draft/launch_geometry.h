#pragma once

#include "infer/draft/array_sizer.h"

namespace kp::infer {

/// Chooses what stands between the chevrons, where the paste does not give it.
class LaunchGeometry {
public:
    LaunchGeometry(const LaunchFacts& known, const Variation& variation, SymbolValues& values, LaunchDraft& draft)
        : m_known(known), m_variation(variation), m_values(values), m_draft(draft) {}

    void chooseBlock();
    void chooseGrid();
    void chooseSharedBytes(const ArraySizer& sizer);

private:
    std::vector<Expr> statedBlock() const;
    std::int64_t usualThreads(int number) const;
    Dim3 usualBlock() const;
    Expr usualBlocks(int number) const;

    const LaunchFacts& m_known;
    const KernelFacts& m_facts = m_known.facts;
    const Roles& m_roles = m_known.roles;
    const Variation& m_variation;
    SymbolValues& m_values;
    LaunchDraft& m_draft;
};

} // namespace kp::infer
