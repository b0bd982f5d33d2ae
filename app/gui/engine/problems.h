#pragma once

#include "model/finding.h"

#include <QString>

namespace kp::gui {

struct Tab;

/// A finding, and where the window shows it.
struct Problem {
    enum class Place { Nowhere, Source, SetupText, Field };

    Finding finding; ///< Its `line` counts in the source, in its `file` or, for the other places, in the set-up's text.
    Place place = Place::Nowhere;
    bool isOutdated = false; ///< From a run of the document as it was before an edit.
    int launchNumber = 0;    ///< From 1, for a field of one of several launches.
};

/// Those of the set-up's text, the compiler, the check and the last run, each once, errors first.
std::vector<Problem> problemsOf(const Tab& tab);

/// "Line 7: " or "kernels.cuh, line 7: " for a finding in the user's code; empty for one without a line.
QString placeOf(const Finding& finding);

} // namespace kp::gui
