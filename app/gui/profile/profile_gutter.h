#pragma once

#include "experiments/versions/version_table.h"

#include <span>

namespace kp::gui {

class CodeEditor;

/// Writes each line's share of the instructions, and its worst waste, beside it. No lines take the gutter away.
/// It must be done again after a change of the theme or the zoom. The editor shows `file`, and `lines` are of all
/// files.
void showProfileGutter(CodeEditor& editor, int file, std::span<const LineProfile> lines);

/// The same for how the lines of the main source have changed since a pinned version.
void showChangeGutter(CodeEditor& editor, std::span<const LineChange> changes);

} // namespace kp::gui
