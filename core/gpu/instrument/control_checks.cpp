// Traps, assertions, loops and calls. A real trap would cost the context, so a thread notes its failure and exits.
#include "gpu/instrument/function_instrumenter.h"
#include "gpu/instrument/straight_loops.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::gpu {

namespace {

/// A loop looks for the order to stop once in so many turns.
constexpr int turnsBetweenLooks = 1 << 12;

bool jumpsBack(const ptx::Function& function, const ptx::Statement& statement) {
    return statement.opcode == "bra" && statement.operands[0].kind == ptx::Operand::Kind::Label &&
           function.labels[statement.operands[0].index].statement <= &statement - function.body.data();
}

} // namespace

/// For a cooperative launch, the driver leaves the two halves of that address in these special registers.
bool FunctionInstrumenter::readsAddressOfGridBarrier(const Statement& statement) {
    return statement.opcode == "mov" &&
           (statement.operands.back().name == "%envreg1" || statement.operands.back().name == "%envreg2");
}

void FunctionInstrumenter::checkControl(const Statement& statement) {
    if (statement.opcode == "trap") {
        const Site::Kind kind = statement.refusesGridSync ? Site::Kind::GridSync : Site::Kind::Trap;
        insertBefore(statement, failure(addSite({kind, statement.line})));
    } else if (m_kernel && readsAddressOfGridBarrier(statement)) {
        // An ordinary launch would find what an earlier cooperative one has left there, so it is multiplied by 0.
        m_edits.push_back({statement.end, formatted("\n{{ .reg .b32 kpIsCooperative; ld.param.u32 kpIsCooperative, "
                                                    "[kp_extra+4]; mul.lo.u32 {0}, {0}, kpIsCooperative; }}\n",
                                                    textOf(statement.operands[0]))});
    } else if (statement.opcode == "call" && statement.operands[0].name == "__assertfail") {
        replaceAssertion(statement);
    } else if (statement.opcode == "call" && m_result.marksFreedBlocks) {
        redirectHeapCall(statement);
    } else if (jumpsBack(m_function, statement) && !isSureToEndSoon(m_function, statement)) {
        letLoopBeStopped(statement);
    }
}

/// The site's record gets the address of the condition's text, in the place of an offset.
void FunctionInstrumenter::replaceAssertion(const Statement& call) {
    // That is the call's first argument, which was stored a few statements earlier.
    const int firstArgument = call.operands[1].parts.at(0).index;
    const Statement* store = &call;
    while (store != m_function.body.data() &&
           (store->opcode != "st" || store->operands[0].parts.at(0).index != firstArgument))
        --store;
    m_edits.push_back({.at = call.begin,
                       .text = failure(addSite({Site::Kind::Assert, call.line}), textOf(store->operands.at(1))),
                       .removed = call.end - call.begin});
}

/// To kp_malloc and kp_free of resources/gpu/heap.ptx.
void FunctionInstrumenter::redirectHeapCall(const Statement& call) {
    for (const std::string name : {"malloc", "free"}) {
        if (std::ranges::count(call.operands, name, &Operand::name) > 0)
            m_edits.push_back({m_program.optimisedPtx.find(name, call.begin), "kp_"});
    }
}

/// A copy of the jump goes before it, and takes the usual turn with no further branch. Whenever %kpTurns wraps round to
/// 0, the copy falls through to a look at the order to stop, and from there to the original.
void FunctionInstrumenter::letLoopBeStopped(const Statement& jump) {
    const std::string goOn = newLabel();
    const std::string look = formatted("ld.volatile.global.u32 %kpWord, [kp_state]; setp.ne.u32 %kpFine, %kpWord, -1; "
                                       "@%kpFine bra {0};\n{1}{0}:\n",
                                       goOn, failure(addSite({Site::Kind::Loop, jump.line})));
    const std::string isUsualTurn = jump.guard ? formatted("setp.ne.and.u32 %kpFine, %kpTurns, 0, {}", guardOf(jump))
                                               : "setp.ne.u32 %kpFine, %kpTurns, 0";
    m_edits.push_back({jump.begin, formatted("add.u32 %kpTurns, %kpTurns, {}; {}; @%kpFine bra {};{}",
                                             (std::uint64_t{1} << 32) / turnsBetweenLooks, isUsualTurn,
                                             m_function.labels[jump.operands[0].index].name, guarded(jump, look))});
}

} // namespace kp::gpu
