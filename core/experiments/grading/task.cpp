#include "experiments/grading/task.h"

#include "platform/format.h"

#include <algorithm>

namespace kp {

std::vector<GradedRun> Task::plannedRuns() const {
    std::vector<GradedRun> runs;
    runs.reserve(sizes.size());
    for (const TaskSize& size : sizes)
        runs.push_back({.values = size.values, .isPrivate = size.isPrivate, .goals = size.goals});
    return runs;
}

Setup setupOfCase(Setup setup, const CaseSpec& chosen) {
    for (const NamedExpr& value : chosen.values) {
        NamedExpr* own = findNamed(setup.values, value.name);
        if (!own)
            throw InputError(formatted("a case sets {}, but the set-up has no such value", value.name));
        own->value = value.value;
    }
    return setup;
}

std::vector<TaskSize> sizesOf(const Setup& setup) {
    if (!setup.exercise || setup.exercise->cases.empty())
        return {{.setup = setup}};
    const std::vector<CaseSpec>& cases = setup.exercise->cases;
    Setup plain = setup;
    plain.exercise.reset();
    std::vector<TaskSize> sizes;
    for (const CaseSpec& each : cases) {
        TaskSize& size = sizes.emplace_back(
            TaskSize{.setup = setupOfCase(plain, each), .isPrivate = each.isPrivate, .goalTexts = each.goals});
        size.setup.exercise = {.cases = {each}};
    }
    for (std::size_t value = 0; value < setup.values.size(); ++value) {
        const auto differs = [&](const TaskSize& size) {
            return size.setup.values[value] != sizes[0].setup.values[value];
        };
        if (std::ranges::none_of(sizes, differs))
            continue;
        for (TaskSize& size : sizes)
            size.values.push_back(size.setup.values[value]);
    }
    return sizes;
}

} // namespace kp
