#pragma once

#include <map>
#include <string>

namespace kp::gui {

/// What the editor says about a name.
struct Explanation {
    std::string declaration;
    std::string sentence; ///< Empty for a name of the user's.
};

/// CUDA's own names, from resources/editor/builtins.txt. A launch's angle brackets are under "<<<".
const std::map<std::string, Explanation, std::less<>>& builtIns();

} // namespace kp::gui
