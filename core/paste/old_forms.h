#pragma once

#include "paste/repaired_text.h"

namespace kp::paste {

/// Says what today's form is of each thing that CUDA has dropped. Such code runs as it was posted.
void noteOldForms(RepairedText& post);

} // namespace kp::paste
