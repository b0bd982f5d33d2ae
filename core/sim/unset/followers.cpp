#include "sim/unset/followers.h"

#include "sim/access.h"
#include "sim/block.h"
#include "sim/instructions/control.h"
#include "sim/unset/tracker.h"

namespace kp::sim {

namespace {

using Kind = ir::Instruction::Kind;
using Outcome = Incident::Outcome;

std::span<const Slot> operandsOf(const Op* op) { return op->detail->operands; }

/// `Follow` gets the follower, and the operation that it stands before.
template <void (*Follow)(const Op*, const Op*, Warp&)> const Op* follow(const Op* op, Registers, Warp& warp) {
    if (warp.holdsUnset)
        Follow(op, op + 1, warp);
    return op + 1;
}

void computing(const Op* own, const Op* op, Warp& warp) {
    warp.unset->compute(warp, op, static_cast<BitRule>(own->immediate));
}

/// The follower's immediate says whether the code is the user's.
void deciding(const Op* own, const Op* op, Warp& warp, std::span<const Slot> operands, Outcome outcome) {
    if (own->immediate)
        warp.unset->require(warp, op, operands, outcome);
    else
        warp.unset->taintByBranch(warp, op, operands);
}

void branching(const Op* own, const Op* op, Warp& warp) { deciding(own, op, warp, operandsOf(op), Outcome::Branch); }

/// Its values are followed once the access is located.
void accessing(const Op* own, const Op* op, Warp& warp) {
    const bool hasIndex = op->detail->access != AccessKind::Atomic && op->form & isIndexed;
    const std::span address = operandsOf(op).first(1 + hasIndex);
    if (op->detail->access == AccessKind::Atomic)
        warp.unset->require(warp, op, address, Outcome::Address);
    else
        deciding(own, op, warp, address, Outcome::Address);
}

/// Its value is followed once the lanes have met.
void shuffling(const Op*, const Op* op, Warp& warp) {
    // Operand 1 is the value. The others say which lanes take part, and from which one each reads.
    warp.unset->require(warp, op, operandsOf(op).first(1), Outcome::Passed);
    warp.unset->require(warp, op, operandsOf(op).subspan(2), Outcome::Passed);
}

void calling(const Op*, const Op* op, Warp& warp) {
    warp.unset->require(warp, op, operandsOf(op).first(1), Outcome::Address);
    warp.unset->moveSaved(warp, operandsOf(op).subspan(1), true);
}

/// Votes, textures, tensor cores and the like.
void passing(const Op*, const Op* op, Warp& warp) {
    warp.unset->require(warp, op, operandsOf(op), Outcome::Passed);
    warp.unset->setResults(warp, op, warp.mask);
}

bool isShuffle(const ir::Instruction& instruction) {
    const auto kind = static_cast<Collective>(instruction.traits.mode.variant);
    return instruction.handler == collective && kind >= Collective::ShuffleUp && kind <= Collective::ShuffleIndex;
}

} // namespace

Follower followerOf(const ir::Instruction& instruction) {
    if (instruction.operation)
        return {follow<computing>, static_cast<int>(bitRuleOf(*instruction.operation))};
    if (instruction.kind == Kind::Load || instruction.kind == Kind::Store ||
        instruction.traits.access == AccessKind::Atomic)
        return {follow<accessing>, instruction.isUsers};
    if (isShuffle(instruction))
        return {follow<shuffling>};
    const bool hasRegisters = !instruction.operands.empty() || !instruction.results.empty();
    return {hasRegisters && !instruction.isCheck ? follow<passing> : nullptr};
}

Follower followerOf(const ir::Exit& exit) {
    if (exit.kind == ir::Exit::Kind::Call)
        return {follow<calling>};
    return {exit.operands.empty() ? nullptr : follow<branching>, exit.isUsers};
}

const Op* followReturn(const Op* op, Registers, Warp& warp) {
    const Op* callOp = op - 2;
    if (warp.holdsUnset)
        warp.unset->moveSaved(warp, operandsOf(callOp).subspan(1), false);
    return op + 1;
}

bool isFollowedAccess(const Op* op) { return op[-1].run == follow<accessing>; }

const Op* endTaint(const Op* op, Registers, Warp& warp) {
    warp.unset->endTaint(warp);
    return op + 1;
}

const Op* forgetLocals(const Op* op, Registers, Warp& warp) {
    const std::size_t start = warp.block->grid().code.startOfFrame(warp.depth) + op->immediate;
    for (Mask& writers : std::span(warp.localWritten).subspan(start, op->form))
        writers &= ~warp.mask;
    if (warp.unset)
        warp.unset->memory().forgetStored(warp, start, op->form, warp.mask);
    return op + 1;
}

} // namespace kp::sim
