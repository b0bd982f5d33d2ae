#pragma once

#include "ptx/module.h"

// What can be left out of a loop that has no branch in it, so that each turn runs every statement once.
namespace kp::gpu {

/// The statement before such a loop, where the loop has this access, is entered only from there, and never changes the
/// access's address. One check after that statement then serves all turns. Else null.
const ptx::Statement* placeForOneCheck(const ptx::Function& function, const ptx::Statement& access);

/// Whether the loop that this backward jump closes can make only a few hundred turns, as one of `k < 256 && …` does. It
/// then needs no look at the order to stop: any loop around it has one.
bool isSureToEndSoon(const ptx::Function& function, const ptx::Statement& jump);

} // namespace kp::gpu
