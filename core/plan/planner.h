#pragma once

#include "expression/expression_meter.h"
#include "plan/plan.h"
#include "plan/source_constants.h"

#include <set>

namespace kp {

/// Thrown past whatever depends on a mistake that has its own finding, or on a program that is not there.
struct AlreadyKnown {};

/// What the parts of makePlan() share.
class Planner {
public:
    Planner(const Setup& written, const Program* compiled);

    /// Runs `work`, and makes a finding at `field` of what it throws. True if it threw nothing.
    bool attempt(const std::string& field, const std::function<void()>& work);

    /// A built-in type, or one of the source.
    Type type(const std::string& name) const;
    /// Its place in the set-up; throws InputError where there is none.
    int bufferNamed(std::string_view name) const;
    /// Throws AlreadyKnown where its type or shape is wrong.
    const BufferLayout& layoutOf(int buffer) const;
    /// As SourceConstants::valueOf().
    std::optional<Number> constantOfSource(std::string_view name);

    const Setup& setup;
    const Program* program; ///< Null unless it compiled.
    Plan plan;
    std::set<std::string, std::less<>> brokenValues;

private:
    ExpressionMeter m_meter;
    bool m_isExhausted = false;
    std::span<const SourceFile> m_files;        ///< Also of a program that did not compile.
    std::optional<SourceConstants> m_constants; ///< Read when the first is asked for.
};

/// The meaning of names in one place of a set-up. A value is parsed anew for each place, since `iteration` and the
/// indices of `for` mean something only in some.
class Names {
public:
    struct Place {
        /// By slot; an empty name is a slot that has no meaning here. Values see them unless `isCell`.
        std::vector<std::string> variables;
        bool readsBuffers = false;
        bool isCell = false;
    };

    explicit Names(Planner& planner, Place place);
    explicit Names(Planner& planner) : Names(planner, Place{}) {}

    /// Also notes the value for the window to show, where it is constant.
    Formula formula(const Expr& text, const std::string& field);
    Number constant(const Expr& text, const std::string& field);
    /// Truncates as C does, and refuses what is not finite.
    std::int64_t integer(const Expr& text, const std::string& field);
    Expression value(std::string_view name);

private:
    Expression parse(std::string_view text, bool isInsideValue);
    std::optional<Expression> lookUp(std::string_view name, bool isInsideValue);
    Expression::Subscripted subscripted(std::string_view name, std::string_view member) const;
    /// Throws for a name that has no meaning anywhere in the set-up.
    std::string adviseOn(std::string_view name) const;

    Planner& m_planner;
    Place m_place;
    std::map<std::string, Expression, std::less<>> m_values;
    std::vector<std::string> m_valuesBeingParsed;
};

/// Throws InputError unless expressions can use `name`.
void requireName(std::string_view name);

/// The names of all `for` indices of a set-up.
std::vector<std::string> repeatIndicesOf(const Setup& setup);

template <class Items> std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items)
        names.push_back(item.name);
    return names;
}

/// "did you mean …?" where a candidate is close; else what there is.
std::string alternativesTo(std::string_view name, const std::vector<std::string>& candidates, std::string_view plural);

/// The leaves of a `type` at `offset` that `spec` gives a value. Those left out are zero.
std::vector<Assignment> planValue(Planner& planner, Names& names, const ValueSpec& spec, const Type& type,
                                  std::size_t offset, const std::string& field);

void planBufferLayouts(Planner& planner, const DeviceInfo& device);
void planBufferContents(Planner& planner);
void planBindings(Planner& planner);
void planLaunches(Planner& planner, const DeviceInfo& device);

} // namespace kp
