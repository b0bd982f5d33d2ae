#pragma once

#include "infer/draft/launch_draft.h"

namespace kp::infer {

/// Arguments to try for a kernel, likeliest first; one empty list where it is no template. `launched` is its name as
/// the paste launches it, and `elementType` that of the memory which it is given.
std::vector<std::vector<TemplateParameter>> templateArgumentsFor(const Node& kernel, std::string_view launched,
                                                                 const std::string& elementType);

} // namespace kp::infer
