#include "sim/profile/notes.h"

#include "perf/assembler.h"

#include <algorithm>
#include <utility>

namespace kp::sim {

namespace {

ptx::Statement noteAt(const ptx::Statement& statement, std::string_view opcode, std::int64_t number) {
    return {.opcode = std::string(opcode),
            .operands = {{.kind = ptx::Operand::Kind::Integer, .value = number}},
            .line = statement.line};
}

void writeNotes(ptx::Function& function, const std::vector<Assembled>& fates, std::vector<Stretch>& stretches) {
    const std::vector<bool> starts = startsOfStretches(function);
    std::vector<std::vector<ptx::Statement>> before(function.body.size());
    Stretch stretch;
    for (std::size_t place = 0; place < function.body.size(); ++place) {
        const ptx::Statement& statement = function.body[place];
        ++stretch.instructions[statement.line];
        if (starts[place + 1]) {
            ptx::Statement& note = before[place].emplace_back(noteAt(statement, stretchNote, std::ssize(stretches)));
            const bool isTable = statement.opcode == "brx";
            stretch.endsInBranch = isTable || (statement.guard && statement.opcode == "bra");
            if (stretch.endsInBranch)
                note.operands.push_back(isTable ? statement.operands.at(0) : *statement.guard);
            stretches.push_back(std::exchange(stretch, {}));
        }
        if (fates[place] != Assembled::AsWritten && !statement.guard)
            before[place].push_back(noteAt(statement, accessNote, static_cast<int>(fates[place])));
    }
    insertStatements(function, std::move(before));
}

} // namespace

void insertStatements(ptx::Function& function, std::vector<std::vector<ptx::Statement>> before) {
    std::vector<ptx::Statement> body;
    std::vector<int> newPlaces;
    for (std::size_t place = 0; place < function.body.size(); ++place) {
        newPlaces.push_back(static_cast<int>(body.size()));
        std::ranges::move(before[place], std::back_inserter(body));
        body.push_back(std::move(function.body[place]));
    }
    newPlaces.push_back(static_cast<int>(body.size()));
    for (ptx::Label& label : function.labels)
        label.statement = label.statement < 0 ? label.statement : newPlaces.at(label.statement);
    function.body = std::move(body);
}

std::vector<Stretch> writeNotes(ptx::Module& module) {
    std::vector<Stretch> stretches;
    for (ptx::Function& function : module.functions)
        writeNotes(function, foreseeAssembly(module, function), stretches);
    return stretches;
}

} // namespace kp::sim
