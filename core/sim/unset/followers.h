#pragma once

#include "sim/decode/image.h"
#include "sim/decode/ir.h"

// What the decoder writes into a kernel for the sake of unset values.
namespace kp::sim {

/// For ordinary checked code: notices the use of a variable that nothing has set. It must run before any pass.
void guardUnsetVariables(Image& image, ir::Unit& unit, ir::Function& function);
/// In its place, for code that follows unset values: tells the tracker of each such variable.
void declareUnsetVariables(const ir::Unit& unit, ir::Function& function);

/// An operation that stands just before another, and tells the UnsetTracker what that is about to do.
struct Follower {
    Handler handler = nullptr; ///< Null where none is needed.
    std::int32_t immediate = 0;
};

Follower followerOf(const ir::Instruction& instruction);
Follower followerOf(const ir::Exit& exit);
/// This one stands after afterCall().
const Op* followReturn(const Op* op, Registers registers, Warp& warp);
/// Whether it is a plain load, store or atomic, as opposed to a texture fetch, say.
bool isFollowedAccess(const Op* op);

/// Stands where the user's code goes on after a library's; see UnsetTracker::taintByBranch().
const Op* endTaint(const Op* op, Registers registers, Warp& warp);
/// Stands where a function is entered: the bytes of its frame from Op::immediate on, Op::form of them, are unset again.
const Op* forgetLocals(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
