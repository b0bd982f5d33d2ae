#include "sim/estimate/timing_notes.h"

#include "sim/profile/notes.h"
#include "sim/warp.h"

#include <algorithm>
#include <map>

namespace kp::sim {

namespace {

using Before = TimingNote::Before;

/// Each is a note, with the operands that may be registers.
using Planned = std::vector<std::pair<TimingNote, std::vector<ptx::Operand>>>;

Planned::value_type noteOfLoop(int number, const perf::Loop& loop, const ptx::Statement& branch,
                               const ptx::Function& function) {
    TimingNote note{.before = Before::LoopBranch, .number = number, .isNegated = branch.guard->negated};
    std::vector<ptx::Operand> operands = function.body[loop.comparison].operands;
    for (const ptx::Operand& operand : operands)
        note.constant += operand.kind == ptx::Operand::Kind::Integer ? operand.value : 0;
    operands.front() = *branch.guard;
    return {note, operands};
}

} // namespace

std::vector<TimingNote> writeTimingNotes(ptx::Module& module, const perf::Sketch& sketch) {
    std::map<int, int> countedLoops; // By their branches.
    for (int loop = 0; loop < std::ssize(sketch.loops); ++loop) {
        if (sketch.loops[loop].comparison >= 0)
            countedLoops[sketch.loops[loop].branch] = loop;
    }
    std::vector<TimingNote> notes;
    int instruction = 0;
    int stretch = 0;
    for (ptx::Function& function : module.functions) {
        std::vector<std::vector<ptx::Statement>> before(function.body.size());
        for (std::size_t place = 0; place < function.body.size(); ++place, ++instruction) {
            const ptx::Statement& statement = function.body[place];
            const perf::Kind kind = sketch.instructions[instruction].kind;
            Planned planned;
            if (stretch < std::ssize(sketch.stretches) && sketch.stretches[stretch].first == instruction)
                planned.push_back({{Before::Stretch, stretch++}, {}});
            if (kind == perf::Kind::Access)
                planned.push_back({{Before::Access, instruction}, {}});
            if (const auto loop = countedLoops.find(instruction); loop != countedLoops.end())
                planned.push_back(noteOfLoop(loop->second, sketch.loops[loop->second], statement, function));

            for (auto& [note, operands] : planned) {
                std::erase_if(operands,
                              [](const ptx::Operand& operand) { return operand.kind != ptx::Operand::Kind::Register; });
                operands.insert(operands.begin(), {.kind = ptx::Operand::Kind::Integer, .value = std::ssize(notes)});
                before[place].push_back(
                    {.opcode = std::string(timingNote), .operands = operands, .line = statement.line});
                notes.push_back(note);
            }
        }
        insertStatements(function, std::move(before));
    }
    return notes;
}

const Op* passTimingNote(const Op* op, Registers, Warp& warp) {
    warp.observer->probe(warp, op);
    return op + 1;
}

} // namespace kp::sim
