#pragma once

#include <array>
#include <cstdint>

namespace kp::perf {

/// The parts of a card that can be kept busy.
enum class Unit : std::uint8_t {
    // Each multiprocessor has its own.
    Issue,
    Routines, ///< The part of Issue that divisions and roots take.
    Floats,
    Doubles,
    Integers,
    Products,
    Special,
    Tensor,
    Constants,
    Shared, ///< This and L1 are one piece of hardware, so their times add up.
    L1,
    Link,
    // All multiprocessors share these.
    L2,
    Memory,
    SpreadAtomics,
    // No part, but the cycles for which warps wait for a result.
    Waiting,
};
constexpr std::size_t unitCount = static_cast<std::size_t>(Unit::Waiting) + 1;

/// The cycles for which some work keeps each unit busy.
class Demand {
public:
    double& operator[](Unit unit) { return m_cycles[static_cast<std::size_t>(unit)]; }
    double operator[](Unit unit) const { return m_cycles[static_cast<std::size_t>(unit)]; }

    void add(const Demand& other, double times = 1) {
        for (std::size_t unit = 0; unit < unitCount; ++unit)
            m_cycles[unit] += times * other.m_cycles[unit];
    }

    /// The pipelines work side by side, each on instructions that were issued for it.
    double ofArithmetic() const {
        double most = 0;
        for (std::size_t unit = 0; unit < static_cast<std::size_t>(Unit::Shared); ++unit)
            most = m_cycles[unit] > most ? m_cycles[unit] : most;
        return most;
    }
    double ofAccesses() const { return (*this)[Unit::Shared] + (*this)[Unit::L1]; }

private:
    std::array<double, unitCount> m_cycles{};
};

} // namespace kp::perf
