#pragma once

#include "infer/draft/symbol_values.h"

namespace kp::infer {

/// Makes an array as large as the kernel's guards and loops say. It does not grow to take in a step past the last
/// element, since that is the fault which a run should show.
class ArraySizer {
public:
    ArraySizer(const LaunchFacts& known, const Variation& variation, const SymbolValues& values)
        : m_known(known), m_variation(variation), m_values(values) {}

    /// The size of an array along one subscript.
    struct Extent {
        Polynomial size = 1;
        Polynomial row;     ///< The length of a row; 0 where the index shows no rows.
        bool isSure = true; ///< If not, a trial run may enlarge it.
    };

    struct Shape {
        std::vector<Expr> extents; ///< Slowest first.
        bool isSure = true;
    };

    /// With `keepsOffsets`, an index such as i + 1 is taken to be meant, and gets its room.
    Extent extentOf(Reach reach, bool keepsOffsets) const;
    Extent extentOf(const Array& array, std::size_t subscript) const;
    Shape shapeOf(const Array& array) const;
    /// In elements of this type. It is empty where the paste leaves the size open.
    std::vector<Expr> statedShape(const StatedMemory& memory, const Type& element) const;
    /// The text that is easiest to read: a size in terms of the launch is mostly one of the kernel's own extents.
    Expr plainest(const Polynomial& size) const;

private:
    Polynomial rowLengthIn(const Reach& reach) const;
    std::vector<Polynomial> inRows(const Extent& extent) const;
    Expr elementsIn(Expr bytes, std::int64_t elementBytes) const;

    const LaunchFacts& m_known;
    const KernelFacts& m_facts = m_known.facts;
    const Roles& m_roles = m_known.roles;
    const Variation& m_variation;
    const SymbolValues& m_values;
};

} // namespace kp::infer
