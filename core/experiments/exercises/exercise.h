#pragma once

#include "model/device_info.h"
#include "model/setup.h"

namespace kp {

/// The kernels and functions that its launches name, without namespaces and template arguments.
std::vector<std::string> launchedNames(const Setup& setup);

/// Exercises are checked on the simulator, which alone sees races and counts costs.
DeviceInfo deviceOfExercise(const Setup& setup);

/// A first draft for a playground: its source with empty bodies, and cases at its own and at awkward sizes.
ExerciseSpec draftExercise(std::string_view source, const Setup& setup);

/// Makes the set-up that of an exercise, with an id and a seed of its own where it has none. Throws InputError where a
/// case or a goal is wrong, and the set-up is then as it was.
void adoptExercise(Setup& setup, const std::string& title, ExerciseSpec exercise);

/// Reads "n = 33, tile = min(n, 16)". Throws InputError.
std::vector<NamedExpr> parseSetting(std::string_view text);

} // namespace kp
