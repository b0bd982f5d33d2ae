#pragma once

#include "arguments.h"
#include "experiments/sweep.h"
#include "model/setup.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

// The flags that name entries of a set-up. Where there is no such entry, each of these throws UsageError.
namespace kp {

template <class Items>
auto& entryFor(std::string_view option, std::string_view noun, Items& items, const std::string& name) {
    if (auto* item = findNamed(items, name))
        return *item;
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), [](const auto& item) { return item.name; });
    std::string advice = didYouMean(name, names);
    if (advice.empty())
        advice = names.empty() ? "it has none at all" : "it has " + listOf(names);
    throw UsageError(formatted("{}: the set-up has no {} called {}; {}", option, noun, name, advice));
}

/// For --set.
void setValues(Setup& setup, std::span<const NamedExpr> values);

/// For --over.
std::vector<SweepAxis> sweepAxes(const Arguments& arguments, const Setup& setup);

} // namespace kp
