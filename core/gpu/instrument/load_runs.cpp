#include "gpu/instrument/load_runs.h"

#include <algorithm>
#include <utility>

namespace kp::gpu {

using ptx::Operand;
using ptx::Statement;

namespace {

/// A list of what surely may stand inside a run. Inline assembly may open a scope, so its rarities end one.
bool onlyComputes(const Statement& statement) {
    constexpr std::string_view opcodes[] = {"mov",  "add",  "sub", "mul", "mad", "fma",  "cvt",  "cvta", "shl",
                                            "shr",  "and",  "or",  "xor", "not", "neg",  "abs",  "min",  "max",
                                            "setp", "selp", "div", "rem", "rcp", "sqrt", "rsqrt"};
    return !statement.guard && std::ranges::find(opcodes, statement.opcode) != std::end(opcodes);
}

} // namespace

const Operand* checkedAddressOf(const Statement& statement) {
    const bool isAccess = statement.opcode == "ld" || statement.opcode == "ldu" || statement.opcode == "st" ||
                          statement.opcode == "atom" || statement.opcode == "red";
    const auto address = std::ranges::find(statement.operands, Operand::Kind::Address, &Operand::kind);
    const bool isExempt =
        statement.has("param") || statement.has("local") || statement.has("shared::cluster") || statement.has("async");
    return isAccess && !isExempt && address != statement.operands.end() && !address->parts.empty() ? &*address
                                                                                                   : nullptr;
}

AccessKind accessKindOf(const Statement& statement) {
    return statement.opcode == "st"             ? AccessKind::Write
           : statement.opcode.starts_with("ld") ? AccessKind::Read
                                                : AccessKind::Atomic;
}

int accessBytesOf(const Statement& statement) {
    int bytes = statement.has("v2") ? 2 : statement.has("v4") ? 4 : statement.has("v8") ? 8 : 1;
    for (const std::string& word : statement.modifiers)
        bytes *= std::max(static_cast<int>(ptx::sizeOfType(word)), 1);
    return bytes;
}

std::vector<LoadRun> findLoadRuns(const ptx::Function& function, const ptx::Provenance& provenance) {
    std::set<int> labelled;
    for (const ptx::Label& label : function.labels)
        labelled.insert(label.statement);
    std::vector<LoadRun> runs;
    LoadRun run;
    std::set<int> written;                 // The registers that the run has written so far.
    std::map<int, std::size_t> openGroups; // By register: the group that further loads from it can join.
    const auto endRun = [&] {
        if (LoadRun ended = std::exchange(run, {}); !ended.groups.empty())
            runs.push_back(std::move(ended));
        written.clear();
        openGroups.clear();
    };
    for (const Statement& statement : function.body) {
        const Operand* address = statement.opcode == "ld" && !statement.guard ? checkedAddressOf(statement) : nullptr;
        const Operand* base =
            address && address->parts[0].kind == Operand::Kind::Register ? address->parts.data() : nullptr;
        const bool isMember =
            base && provenance.isAlwaysKnown(base->index) && ptx::sizeOfType(function.registers[base->index].type) == 8;
        if (labelled.contains(static_cast<int>(&statement - function.body.data())) ||
            (!isMember && !onlyComputes(statement)))
            endRun();
        if (isMember) {
            const int bytes = accessBytesOf(statement);
            const auto open = openGroups.find(base->index);
            // One test of alignment must serve the whole group.
            const bool fitsOpenGroup = open != openGroups.end() && run.groups[open->second].bytes == bytes &&
                                       (address->value - run.groups[open->second].lowest) % bytes == 0;
            if (!fitsOpenGroup) {
                openGroups[base->index] = run.groups.size();
                run.groups.push_back(
                    {base->index, {}, address->value, address->value, bytes, !written.contains(base->index)});
            }
            LoadGroup& group = run.groups[openGroups[base->index]];
            group.loads.push_back(&statement);
            group.lowest = std::min(group.lowest, address->value);
            group.highest = std::max(group.highest, address->value);
            run.first = run.first ? run.first : &statement;
            run.last = &statement;
        }
        for (const int reg : run.first ? ptx::resultsOf(statement) : std::vector<int>()) {
            written.insert(reg);
            openGroups.erase(reg);
        }
    }
    endRun();
    return runs;
}

} // namespace kp::gpu
