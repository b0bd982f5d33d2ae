#include "gpu/instrument/straight_loops.h"

#include "gpu/instrument/load_runs.h"
#include "ptx/provenance.h"

#include <algorithm>
#include <span>

namespace kp::gpu {

namespace {

constexpr std::int64_t mostTurnsWithoutLook = 1024;

/// A loop in which each turn runs every statement once.
class StraightLoop {
public:
    explicit StraightLoop(std::span<const ptx::Statement> body) : m_body(body) {}

    /// Whether the predicate is false from some early turn on.
    bool turnsFalseSoon(const ptx::Operand& predicate, const ptx::Statement* user) const {
        const ptx::Statement* writer = predicate.negated ? nullptr : onlyWriterOf(predicate);
        if (!writer || writer >= user || writer->operands.size() != 3 ||
            writer->operands[0].kind != ptx::Operand::Kind::Register)
            return false;
        if (writer->opcode == "and")
            return turnsFalseSoon(writer->operands[1], writer) || turnsFalseSoon(writer->operands[2], writer);
        // An unsigned counter that is below a small number cannot wrap round on its way there.
        return writer->mnemonic() == "setp.lt.u32" && isSmallNumber(writer->operands[2]) && rises(writer->operands[1]);
    }

private:
    static bool isSmallNumber(const ptx::Operand& operand) {
        return operand.kind == ptx::Operand::Kind::Integer && operand.value > 0 &&
               operand.value <= mostTurnsWithoutLook;
    }

    /// Null unless exactly one statement of the loop writes the register, and always does.
    const ptx::Statement* onlyWriterOf(const ptx::Operand& operand) const {
        const auto writes = [&](const ptx::Statement& statement) {
            return operand.kind == ptx::Operand::Kind::Register &&
                   std::ranges::count(ptx::resultsOf(statement), operand.index) > 0;
        };
        const auto writer = std::ranges::find_if(m_body, writes);
        return std::ranges::count_if(m_body, writes) == 1 && !writer->guard ? &*writer : nullptr;
    }

    /// Whether each turn adds a small number to what the register had in the turn before, perhaps by way of a copy.
    bool rises(const ptx::Operand& counter) const {
        const ptx::Statement* sum = onlyWriterOf(counter);
        if (!sum || sum->mnemonic() != "add.s32" || !isSmallNumber(sum->operands[2]))
            return false;
        const auto isCounter = [&](const ptx::Operand& operand) {
            return operand.kind == counter.kind && operand.index == counter.index;
        };
        const ptx::Statement* copy = onlyWriterOf(sum->operands[1]);
        return isCounter(sum->operands[1]) || (copy && copy->opcode == "mov" && isCounter(copy->operands[1]));
    }

    std::span<const ptx::Statement> m_body;
};

bool leavesTheWay(const ptx::Statement& statement) {
    return statement.opcode == "bra" || statement.opcode == "brx" || statement.opcode == "call" ||
           statement.opcode == "ret" || statement.opcode == "exit" || statement.opcode == "trap" ||
           statement.opcode == "nanosleep";
}

const ptx::Statement* targetOf(const ptx::Function& function, const ptx::Statement& jump) {
    const bool isPlain = jump.opcode == "bra" && jump.operands[0].kind == ptx::Operand::Kind::Label;
    return isPlain ? function.body.data() + function.labels[jump.operands[0].index].statement : nullptr;
}

} // namespace

const ptx::Statement* placeForOneCheck(const ptx::Function& function, const ptx::Statement& access) {
    const ptx::Statement* end = function.body.data() + function.body.size();
    const ptx::Statement* jump = std::find_if(&access, end, leavesTheWay);
    const ptx::Statement* first = jump == end ? nullptr : targetOf(function, *jump);
    if (access.guard || !first || first > &access || first == function.body.data() ||
        std::any_of(first, jump, leavesTheWay))
        return nullptr;
    const auto entersElsewhere = [&](const ptx::Statement& other) {
        const ptx::Statement* target = targetOf(function, other);
        return other.opcode == "brx" || (&other != jump && target && target >= first && target <= jump);
    };
    const ptx::Operand& base = checkedAddressOf(access)->parts[0];
    const auto changesAddress = [&](const ptx::Statement& other) {
        return base.kind == ptx::Operand::Kind::Register && std::ranges::count(ptx::resultsOf(other), base.index) > 0;
    };
    return std::any_of(first, jump, changesAddress) || std::ranges::any_of(function.body, entersElsewhere) ? nullptr
                                                                                                           : first - 1;
}

bool isSureToEndSoon(const ptx::Function& function, const ptx::Statement& jump) {
    const std::span body(targetOf(function, jump), &jump);
    return jump.guard && std::ranges::none_of(body, leavesTheWay) &&
           StraightLoop(body).turnsFalseSoon(*jump.guard, &jump);
}

} // namespace kp::gpu
