#pragma once

#include "plan/plan_check.h"

#include <set>

// Which of a set-up's values can change under a running loop, and the sliders that change them.
namespace kp {

/// The values that shape nothing but the launches of the loop, those after it, and the loop itself.
std::set<std::string> liveValuesOf(const Setup& setup);

/// Whether a loop that runs `running` can take up `edited` without starting again.
bool differsOnlyInLiveValues(const Setup& running, const Setup& edited);

struct Slider {
    std::string name;
    double value = 0;
    double low = 0;
    double high = 1;
    bool isInteger = false;
    bool hasGivenRange = false;
};

/// Those that the set-up lists or else, for a watched loop, one for each live value that a kernel is given.
std::vector<Slider> slidersOf(const Setup& setup, const SetupCheck& check);

} // namespace kp
