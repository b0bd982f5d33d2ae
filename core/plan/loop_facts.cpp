#include "plan/loop_facts.h"

#include "plan/plan.h"

#include <algorithm>

namespace kp {

namespace {

/// Goes through the launches of an iteration without running them.
class ThreadCounter {
public:
    explicit ThreadCounter(const Plan& plan)
        : m_variables{.columns = std::vector<Variables::Column>(plan.launchSlots), .maxSumTerms = 1 << 12} {}

    /// Throws InputError where it cannot be told.
    double threadsOf(const LaunchPlan& launch, std::size_t repeat = 0) {
        double threads = 0;
        if (repeat < launch.repeats.size()) {
            const std::int64_t count = valueOf(launch.repeats[repeat]);
            for (std::int64_t index = 0; index < count; ++index) {
                m_variables.columns[launch.firstSlot + repeat][0] = index;
                threads += threadsOf(launch, repeat + 1);
            }
        } else if (launch.nested.empty()) {
            threads = 1;
            for (int axis = 0; axis < 3; ++axis)
                threads *= static_cast<double>(valueOf(launch.grid[axis])) * valueOf(launch.block[axis]);
        } else {
            for (const LaunchPlan& inner : launch.nested)
                threads += threadsOf(inner);
        }
        return threads;
    }

private:
    std::int64_t valueOf(const Formula& formula) {
        if (!formula.expression.buffersRead().empty() || --m_evaluationsLeft < 0)
            throw InputError("the work of an iteration is not known before it runs");
        return formula.expression.evaluate(m_variables).integer();
    }

    Variables m_variables;
    int m_evaluationsLeft = 50'000; ///< So that counting never holds a run up.
};

} // namespace

std::string describeMeasure(const LoopSpec& loop) {
    return loop.measure.empty() && !loop.watch.empty() ? "largest change of " + loop.watch : loop.measure;
}

std::optional<double> threadsOfIteration(const Plan& plan) {
    ThreadCounter counter(plan);
    double threads = 0;
    try {
        for (const LaunchPlan& launch : plan.launches)
            threads += launch.phase == Phase::Loop ? counter.threadsOf(launch) : 0;
    } catch (const InputError&) {
        return std::nullopt;
    }
    return threads > 0 ? std::optional(threads) : std::nullopt;
}

std::vector<std::string> swapGroupOf(const LoopSpec& loop, const std::string& buffer) {
    std::vector group{buffer};
    for (std::size_t member = 0; member < group.size(); ++member) {
        for (const auto& [first, second] : loop.swaps) {
            const std::string& other = first == group[member] ? second : first;
            if ((first == group[member] || second == group[member]) && std::ranges::count(group, other) == 0)
                group.push_back(other);
        }
    }
    return group;
}

bool hasOwnStart(const Setup& setup, const std::string& buffer) {
    const BufferSpec* spec = findNamed(setup.buffers, buffer);
    if (!spec || (spec->init.empty() && !spec->data && spec->file.empty()))
        return false;
    return std::ranges::none_of(swapGroupOf(setup.loop, buffer),
                                [&](const std::string& other) { return spec->init.expression == other + "[i]"; });
}

} // namespace kp
