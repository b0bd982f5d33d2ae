#pragma once

#include "paste/scan.h"

namespace kp::paste {

/// HTML takes the <BLOCK> of sum<BLOCK>(s) for a tag. Gives them back to the calls from the token `first` to before
/// `end` that cannot do without, where the code around them says what they were.
Change eatenTemplateArguments(const Scan& scan, std::size_t first, std::size_t end);

/// The same for all calls of the text's own templates. Inside another template, the compiler would see them too late.
void restoreTemplateArguments(RepairedText& post);

} // namespace kp::paste
