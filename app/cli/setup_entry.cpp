#include "setup_entry.h"

#include "model/guesses.h"

namespace kp {

void setValues(Setup& setup, std::span<const NamedExpr> values) {
    for (const NamedExpr& value : values) {
        entryFor("--set", "value", setup.values, value.name).value = value.value;
        forgetGuess(setup, "values." + value.name);
    }
}

std::vector<SweepAxis> sweepAxes(const Arguments& arguments, const Setup& setup) {
    std::vector<SweepAxis> axes(arguments.sweptValues.size());
    std::ranges::transform(arguments.sweptValues, axes.begin(), [&](const NamedExpr& swept) {
        return parseSweepAxis(entryFor("--over", "value", setup.values, swept.name).name, swept.value);
    });
    return axes;
}

} // namespace kp
