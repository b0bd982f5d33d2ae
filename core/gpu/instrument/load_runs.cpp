#include "gpu/instrument/load_runs.h"

#include <algorithm>
#include <optional>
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

/// The registers that only ever hold a 32-bit number times a constant, with that constant. A few steps of such a size
/// cannot wrap an address round.
std::map<int, std::int64_t> stridesOf(const ptx::Function& function) {
    std::map<int, std::int64_t> strides;
    std::set<int> written;
    for (const Statement& statement : function.body) {
        for (const int reg : ptx::resultsOf(statement)) {
            const Operand& factor = statement.operands.back();
            const bool scales = statement.opcode == "mul" && statement.has("wide") &&
                                factor.kind == Operand::Kind::Integer && factor.value > 0 && factor.value <= 1 << 16;
            if (written.insert(reg).second && scales)
                strides[reg] = factor.value;
            else
                strides.erase(reg);
        }
    }
    return strides;
}

/// Sorts the loads of a run into groups.
class RunBuilder {
public:
    explicit RunBuilder(const std::map<int, std::int64_t>& strides) : m_strides(strides) {}

    void addLoad(const Statement& load, int base, std::int64_t offset) {
        const int bytes = accessBytesOf(load);
        if (const auto known = m_addresses.find(base);
            known == m_addresses.end() || !fits(known->second, offset, bytes)) {
            m_addresses[base] = {m_run.groups.size()};
            m_run.groups.push_back({base, {}, offset, offset, bytes, !m_written.contains(base)});
        }
        const KnownAddress& address = m_addresses[base];
        LoadGroup& group = m_run.groups[address.group];
        group.loads.push_back({&load, address.steps});
        group.lowest = std::min(group.lowest, offset);
        group.highest = std::max(group.highest, offset);
        group.stride = address.steps > 0 ? address.stride : group.stride;
        group.mostSteps = std::max(group.mostSteps, address.steps);
        m_run.first = m_run.first ? m_run.first : &load;
        m_run.last = &load;
    }

    void noteResults(const Statement& statement) {
        const std::optional<KnownAddress> stepped = stepOf(statement);
        for (const int reg : m_run.first ? ptx::resultsOf(statement) : std::vector<int>()) {
            m_written.insert(reg);
            m_addresses.erase(reg);
            if (stepped)
                m_addresses[reg] = *stepped;
        }
    }

    void endRun(std::vector<LoadRun>& runs) {
        if (LoadRun ended = std::exchange(m_run, {}); !ended.groups.empty())
            runs.push_back(std::move(ended));
        m_written.clear();
        m_addresses.clear();
    }

private:
    /// A register that holds the base of a group, plus so many times a stride.
    struct KnownAddress {
        std::size_t group = 0;
        int stride = -1;
        int steps = 0;
    };

    /// A test of the group must fail only where one of its loads would, and one test of alignment must serve them all.
    bool fits(const KnownAddress& address, std::int64_t offset, int bytes) const {
        const LoadGroup& group = m_run.groups[address.group];
        if (group.bytes != bytes)
            return false;
        if (address.steps == 0 && group.stride < 0)
            return (offset - group.lowest) % bytes == 0;
        const bool keepsStride = address.steps == 0 || group.stride < 0 || group.stride == address.stride;
        return keepsStride && offset == group.lowest && offset == group.highest;
    }

    /// Of an addition of a stride to a known address. Both must be ready before the run, where the group is tested.
    std::optional<KnownAddress> stepOf(const Statement& statement) const {
        const auto isRegister = [](const Operand& operand) { return operand.kind == Operand::Kind::Register; };
        if (statement.mnemonic() != "add.s64" || !std::ranges::all_of(statement.operands, isRegister))
            return std::nullopt;
        const auto from = m_addresses.find(statement.operands[1].index);
        const auto stride = m_strides.find(statement.operands[2].index);
        if (from == m_addresses.end() || stride == m_strides.end() || m_written.contains(stride->first))
            return std::nullopt;
        const auto [number, strideSoFar, steps] = from->second;
        const LoadGroup& group = m_run.groups[number];
        const bool isEven = (steps == 0 || strideSoFar == stride->first) && stride->second % group.bytes == 0;
        return group.isReadyAtStart && isEven ? std::optional(KnownAddress{number, stride->first, steps + 1})
                                              : std::nullopt;
    }

    const std::map<int, std::int64_t>& m_strides;
    LoadRun m_run;
    std::set<int> m_written; ///< The registers that the run has written so far.
    std::map<int, KnownAddress> m_addresses;
};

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

std::vector<LoadRun> findLoadRuns(const ptx::Function& function, const ptx::Provenance& provenance,
                                  const std::set<const Statement*>& checked) {
    std::set<int> labelled;
    for (const ptx::Label& label : function.labels)
        labelled.insert(label.statement);
    const std::map<int, std::int64_t> strides = stridesOf(function);

    std::vector<LoadRun> runs;
    RunBuilder builder(strides);
    for (const Statement& statement : function.body) {
        const Operand* address = statement.opcode == "ld" && !statement.guard ? checkedAddressOf(statement) : nullptr;
        const Operand* base =
            address && address->parts[0].kind == Operand::Kind::Register ? address->parts.data() : nullptr;
        const bool isMember =
            base && provenance.isAlwaysKnown(base->index) && ptx::sizeOfType(function.registers[base->index].type) == 8;
        if (labelled.contains(static_cast<int>(&statement - function.body.data())) ||
            (!isMember && !onlyComputes(statement)))
            builder.endRun(runs);
        if (isMember && !checked.contains(&statement))
            builder.addLoad(statement, base->index, address->value);
        builder.noteResults(statement);
    }
    builder.endRun(runs);
    return runs;
}

} // namespace kp::gpu
