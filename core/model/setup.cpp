#include "model/setup.h"

#include <algorithm>

namespace kp {

namespace {

template <class Launches, class Pointer> void collect(Launches& launches, std::vector<Pointer>& found) {
    for (auto& launch : launches) {
        if (launch.nested.empty())
            found.push_back(&launch);
        else
            collect(launch.nested, found);
    }
}

template <class Pointer, class Whole> std::vector<Pointer> launchesOf(Whole& setup, bool ofFunctions) {
    std::vector<Pointer> found;
    collect(setup.launches, found);
    std::erase_if(found, [&](const LaunchSpec* launch) { return launch->function.empty() == ofFunctions; });
    return found;
}

template <class Pointer, class Whole> std::vector<Pointer> callsOf(Whole& setup) {
    std::vector<Pointer> found;
    collect(setup.launches, found);
    if (setup.reference)
        found.push_back(&*setup.reference);
    return found;
}

} // namespace

std::vector<const LaunchSpec*> kernelLaunches(const Setup& setup) {
    return launchesOf<const LaunchSpec*>(setup, false);
}
std::vector<LaunchSpec*> kernelLaunches(Setup& setup) { return launchesOf<LaunchSpec*>(setup, false); }
std::vector<const LaunchSpec*> functionLaunches(const Setup& setup) {
    return launchesOf<const LaunchSpec*>(setup, true);
}
std::vector<const LaunchSpec*> allCalls(const Setup& setup) { return callsOf<const LaunchSpec*>(setup); }
std::vector<LaunchSpec*> allCalls(Setup& setup) { return callsOf<LaunchSpec*>(setup); }

bool hasRecordedAnswers(const Setup& setup) {
    return setup.exercise &&
           std::ranges::any_of(setup.exercise->cases, [](const CaseSpec& each) { return !each.answers.empty(); });
}

const CaseSpec* answeredCase(const Setup& setup) {
    if (!setup.exercise)
        return nullptr;
    const auto isPresent = [&](const NamedExpr& value) { return std::ranges::count(setup.values, value) > 0; };
    for (const CaseSpec& each : setup.exercise->cases) {
        if (!each.answers.empty() && std::ranges::all_of(each.values, isPresent))
            return &each;
    }
    return nullptr;
}

void dropExpectations(Setup& setup) {
    for (BufferSpec& buffer : setup.buffers) {
        buffer.expect = {};
        buffer.expectWhere.clear();
    }
    setup.reference.reset();
    setup.exercise.reset();
}

} // namespace kp
