#pragma once

#include "formats/playground_file.h"

namespace kp {

/// writeSetup(), with each comment of `oldText` above or behind the key that it stood at. `old` is that text, parsed.
std::string rewriteSetup(std::string_view oldText, const ParsedSetup& old, Setup next);

} // namespace kp
