#pragma once

#include "arguments.h"
#include "model/source_file.h"
#include "model/stepping.h"

namespace kp {

/// From "u[5][7]" or "u[5,7]". Of a whole program only the last brackets are the index. Throws UsageError.
TraceRequest traceOfCell(std::string_view cell, bool isOfProgram);

std::string describeWrites(const CellHistory& history, std::span<const SourceFile> files);

} // namespace kp
