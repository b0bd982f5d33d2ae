#pragma once

#include "model/program.h"
#include "ptx/module.h"

#include <set>

namespace kp::ptx {

/// Which registers of a function hold pointers, and where each write of one gets its array from.
class Provenance {
public:
    struct Origin {
        enum class Kind {
            Unknown,
            Operand,  ///< The same array as the operand `place`.
            Choice,   ///< A selp: that of operand 1 or 2.
            Symbol,   ///< Operand 1 names it.
            Argument, ///< The kernel's pointer at the offset `place` of its arguments.
            Lookup,   ///< Whichever holds the address.
        };

        Kind kind = Kind::Unknown;
        std::size_t place = 0;
    };

    /// `kernel` is null for a device function.
    Provenance(const ptx::Function& function, const Kernel* kernel);

    /// Of the register that the statement writes.
    Origin originOf(const ptx::Statement& statement) const;
    /// Marks a register, and all that it gets its array from, as needing bounds.
    void need(int reg);
    /// Whether every value of a needed register comes from an argument or a variable, so that its bounds are never
    /// unknown.
    bool isAlwaysKnown(int reg) const;
    const std::set<int>& needed() const { return m_needed; }

private:
    /// A loaded 64-bit word may be a pointer or an index, so in a sum it yields to what surely is a pointer.
    enum class Likelihood { Number, Maybe, Pointer };

    Likelihood likelihoodOf(const ptx::Operand& operand) const;
    Likelihood likelihoodOfResult(const ptx::Statement& statement) const;
    /// Of a load of a pointer that is an argument of the kernel, or a field of one: its offset among the arguments.
    std::optional<std::size_t> pointerArgumentOf(const ptx::Statement& statement) const;

    const ptx::Function& m_function;
    const Kernel* m_kernel;
    std::vector<Likelihood> m_likelihoods;              ///< By register: the highest of all that is written to it.
    std::multimap<int, const ptx::Statement*> m_writes; ///< By register.
    std::set<int> m_needed;
};

/// The registers that a statement writes.
std::vector<int> resultsOf(const ptx::Statement& statement);

} // namespace kp::ptx
