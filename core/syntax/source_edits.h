#pragma once

#include "model/source_file.h"

namespace kp {

/// The file's text after those of the edits that name it, in their order. Throws InputError where one does not find
/// what it is to replace.
std::string textAfter(std::span<const SourceEdit> edits, SourceFile file);

/// An edit that gives the file a whole new text. It is how text that is not saved yet reaches every compile of a run.
SourceEdit wholeTextOf(SourceFile file);

} // namespace kp
