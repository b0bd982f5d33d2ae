#pragma once

#include "sim/decode/image.h"
#include "sim/decode/ir.h"

// The checks that are written into a kernel as it is decoded.
namespace kp::sim {

/// Reports an integer division by zero.
void guardDivisions(const ir::Unit& unit, ir::Function& function);

struct PointerParameter {
    ir::Register value;
    std::string name;
    bool isRestricted = false;
};

/// Tells RestrictedCalls of a call's start, and of each access through its pointers. `body` is all of the function,
/// with what is inlined into it, and starts with its first block.
void guardRestrictedCall(ir::Unit& unit, std::span<ir::Block> body, std::span<const PointerParameter> pointers);

/// Sets Traits::isAnswerUsed of each atomic.
void describeAccesses(const ir::Unit& unit, ir::Function& function);

} // namespace kp::sim
