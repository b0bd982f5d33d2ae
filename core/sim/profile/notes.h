#pragma once

#include "ptx/module.h"
#include "sim/op.h"

// Statements that a profile writes into the PTX before it is decoded. So it counts the compiler's instructions,
// whatever the decoder makes of them.
namespace kp::sim {

/// Statements in a row that the same lanes run.
struct Stretch {
    std::map<int, int> instructions; ///< By line. 0 is the line of the call that led there.
    bool endsInBranch = false;
};

/// Operands: the number of the Stretch, then the register that its branch depends on, if any.
constexpr std::string_view stretchNote = "_stretch";
/// Operand: what is `Assembled` of the next access.
constexpr std::string_view accessNote = "_access";

std::vector<Stretch> writeNotes(ptx::Module& module);

/// `before` has the statements that go in front of each of the function's. A label then leads to the first of those.
void insertStatements(ptx::Function& function, std::vector<std::vector<ptx::Statement>> before);

/// Op::immediate is the note's first operand. The warp's observer must be a Tally.
const Op* passStretchNote(const Op* op, Registers registers, Warp& warp);
const Op* passAccessNote(const Op* op, Registers registers, Warp& warp);

} // namespace kp::sim
