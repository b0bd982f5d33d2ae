#pragma once

#include "paste/repaired_text.h"

#include <climits>

namespace kp::paste {

struct Selection {
    bool hasKernel = false;
    bool hasMain = false;
    std::vector<PasteChoice> choices;
    std::string hostCode;         ///< For Clues.
    std::optional<Finding> gap;   ///< That a kernel is cut off or dotted.
    std::string whyMainIsLeftOut; ///< Where it is cut off or dotted.
    int mainLine = 0;             ///< As pasted.
    int firstLine = 0;            ///< These two are for Clues as well.
    int endLine = INT_MAX;
    std::optional<Finding> passedOver; ///< That the asker's kernel cannot run, and this is a later one.
};

/// Leaves the code of one choice, and turns the rest into comments. Throws InputError where there is no such choice.
Selection selectCode(RepairedText& post, int choice);

} // namespace kp::paste
