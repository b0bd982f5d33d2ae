#pragma once

#include "plan/plan_check.h"

namespace kp {

/// The numbers that a source names with #define, `const`, `constexpr` or an enum, for the set-up's expressions to use.
/// The set-up's own values and defines, and constants such as M_PI, come first.
class SourceConstants {
public:
    /// `setup` must outlive this object.
    SourceConstants(const Setup& setup, std::span<const SourceFile> files);

    /// Nothing where the source has no such constant. Throws InputError where it has, but its number is not known.
    std::optional<Number> valueOf(std::string_view name) const;
    /// Those whose numbers are known, in the source's order, and no more than `most`.
    std::vector<std::pair<std::string, Number>> known(std::size_t most) const;

private:
    bool isSetFromOutside(std::string_view name) const;
    void expand(std::string_view name, int depth, std::string& text) const;

    const Setup& m_setup;
    std::vector<NamedExpr> m_constants;
};

/// checkSetup() without a program, and without the complaints about names that the source may yet turn out to have.
SetupCheck checkBeforeCompiling(const Setup& setup, const DeviceInfo& device);

} // namespace kp
