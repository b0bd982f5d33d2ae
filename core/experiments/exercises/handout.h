#pragma once

#include "experiments/engine.h"
#include "formats/loaded_playground.h"

namespace kp {

/// The file for students that a teacher's exercise makes: the starter code and the public cases, with recorded answers
/// in place of the reference and of each `expect`. Its random data is not that of the teacher's file.
///
/// Throws InputError where the exercise has a mistake, the starter code passes or the teacher's solution misses a
/// goal, and what `engine` throws.
std::string makeHandout(LoadedPlayground exercise, Engine& engine, const std::stop_token& stop = {});

} // namespace kp
