#pragma once

#include "sim/decode/image.h"
#include "sim/decode/ir.h"

// The decode passes. Each leaves a kernel's results and the events that it causes as they were.
namespace kp::sim {

/// Gives zero to each register that may be read before it is written, so that runs repeat. This one is not optional.
void zeroUnsetRegisters(Image& image, ir::Unit& unit, ir::Function& function);

/// Replaces copies and repeated work by their originals, moves what is the same in every block to the prologue, and
/// folds address arithmetic into accesses and negations into branches. The blocks must be in order.
void simplifyValues(Image& image, ir::Unit& unit, ir::Function& function);

/// Drops the checks of constants that pass them.
void dropNeedlessChecks(const ir::Unit& unit, ir::Function& function);

/// Drops instructions whose results nothing needs, in the prologue too.
void dropDeadInstructions(ir::Unit& unit);

/// Replaces the loads and stores of a local array by moves, where each load takes what its own basic block has stored
/// and nothing else has the array's address. The unit has one function, whose values are simplified.
void keepTemporariesInRegisters(Image& image, ir::Unit& unit);

/// Lets a branch make its own comparison.
void fuseBranches(Image& image, const ir::Unit& unit, ir::Function& function);

/// Gives both sides of a move the same register where their lives allow it.
void coalesceMoves(const ir::Unit& unit, ir::Function& function);

} // namespace kp::sim
