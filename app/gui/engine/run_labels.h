#pragma once

#include "engine/ended_run.h"
#include "plan/plan_check.h"

// What the window remembers of a run in order to show it: its title, its main buffer and its numbers.
namespace kp::gui {

class Document;

/// For a run of `document` that is about to begin. It has no report yet.
EndedRun labelRun(const Document& document, const RunRequest& request, const SetupCheck& check);

/// Notes that a loop goes on with the document's values.
void noteNewValues(EndedRun& run, const Document& document, const SetupCheck& check, std::int64_t iterations);

/// Takes the main buffer of a whole program from the launches in its report.
void noteRecordedLaunches(EndedRun& run, const Program& program);

} // namespace kp::gui
