#pragma once

#include "engine/ended_run.h"
#include "model/verdict.h"

#include <QString>

namespace kp::gui {

// What the window adds to the words of explain/run_words.h.

/// Also of a trial of awkward sizes.
QString endingText(const EndedRun& run);
/// Also of a timed run. Empty while the stepper holds it.
QString timeText(const EndedRun& run);
/// Its headline and its limits, as sentences.
QString describeVerdict(const std::optional<RunVerdict>& verdict);

} // namespace kp::gui
