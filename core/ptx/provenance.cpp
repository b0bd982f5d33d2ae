#include "ptx/provenance.h"

#include "syntax/text.h"

#include <algorithm>

namespace kp::ptx {

namespace {

using ptx::Operand;
using Kind = Provenance::Origin::Kind;

/// As opposed to a special register such as %tid.x.
bool namesVariable(const Operand& operand) {
    return operand.kind == Operand::Kind::Variable ||
           (operand.kind == Operand::Kind::Symbol && !operand.name.starts_with('%'));
}

bool isWide(const ptx::Statement& statement) {
    return statement.has("u64") || statement.has("s64") || statement.has("b64");
}

bool readsMemory(const ptx::Statement& statement) { return isOneOf(statement.opcode, {"ld", "ldu", "atom"}); }
bool copies(const ptx::Statement& statement) { return isOneOf(statement.opcode, {"mov", "cvta", "cvt"}); }
/// Either operand may be the pointer. `and` and `or` align one, or add a small offset to it.
bool combines(const ptx::Statement& statement) { return isOneOf(statement.opcode, {"add", "sub", "and", "or"}); }

} // namespace

std::vector<int> resultsOf(const ptx::Statement& statement) {
    std::vector<int> results;
    if (statement.operands.empty() || isOneOf(statement.opcode, {"call", "brx", "bar", "barrier", "nanosleep"}))
        return results;
    const Operand& first = statement.operands[0];
    for (const Operand& part : first.kind == Operand::Kind::List ? std::span(first.parts) : std::span(&first, 1)) {
        if (part.kind == Operand::Kind::Register)
            results.push_back(part.index);
    }
    return results;
}

Provenance::Provenance(const ptx::Function& function, const Kernel* kernel)
    : m_function(function), m_kernel(kernel), m_likelihoods(function.registers.size()) {
    for (const ptx::Statement& statement : function.body) {
        for (const int result : resultsOf(statement))
            m_writes.emplace(result, &statement);
    }
    // Loops carry values back, so this goes on until nothing rises any more.
    for (bool changed = true; changed;) {
        changed = false;
        for (const auto& [reg, statement] : m_writes) {
            const Likelihood found = likelihoodOfResult(*statement);
            changed |= found > m_likelihoods[reg];
            m_likelihoods[reg] = std::max(m_likelihoods[reg], found);
        }
    }
}

Provenance::Likelihood Provenance::likelihoodOf(const Operand& operand) const {
    if (namesVariable(operand))
        return Likelihood::Pointer;
    return operand.kind == Operand::Kind::Register ? m_likelihoods[operand.index] : Likelihood::Number;
}

std::optional<std::size_t> Provenance::pointerArgumentOf(const ptx::Statement& statement) const {
    const Operand& address = statement.operands.back();
    if (!m_kernel || !statement.has("param") || address.parts.empty() ||
        address.parts[0].kind != Operand::Kind::Variable || statement.operands[0].kind != Operand::Kind::Register)
        return std::nullopt;
    const auto place = static_cast<std::size_t>(std::ranges::find(m_function.parameters, address.parts[0].index) -
                                                m_function.parameters.begin());
    if (place >= m_kernel->parameters.size())
        return std::nullopt;
    const Parameter& parameter = m_kernel->parameters[place];
    for (const Leaf& leaf : leavesOf(parameter.type)) {
        if (leaf.isPointer && static_cast<std::int64_t>(leaf.offset) == address.value)
            return parameter.offset + leaf.offset;
    }
    return std::nullopt;
}

Provenance::Likelihood Provenance::likelihoodOfResult(const ptx::Statement& statement) const {
    const std::vector<Operand>& operands = statement.operands;
    if (statement.opcode == "cvta")
        return Likelihood::Pointer;
    if (readsMemory(statement) && isWide(statement))
        return pointerArgumentOf(statement) ? Likelihood::Pointer : Likelihood::Maybe;
    if (statement.opcode == "mad") // index * size + base
        return likelihoodOf(operands.back());
    if (!copies(statement) && !combines(statement) && statement.opcode != "selp")
        return Likelihood::Number;
    Likelihood best = Likelihood::Number;
    for (std::size_t place = 1; place < operands.size(); ++place)
        best = std::max(best, likelihoodOf(operands[place]));
    return best;
}

Provenance::Origin Provenance::originOf(const ptx::Statement& statement) const {
    const std::vector<Operand>& operands = statement.operands;
    if (readsMemory(statement)) {
        if (const std::optional<std::size_t> offset = isWide(statement) ? pointerArgumentOf(statement) : std::nullopt)
            return {Kind::Argument, *offset};
        // A loaded pointer is looked up by a call. That may not come between another call and the load of its result.
        return {isWide(statement) && !statement.has("param") ? Kind::Lookup : Kind::Unknown};
    }
    if (operands.size() < 2 || operands[0].kind != Operand::Kind::Register)
        return {};
    if (copies(statement) && namesVariable(operands[1]))
        return {Kind::Symbol};
    if (statement.opcode == "selp")
        return {Kind::Choice};
    std::size_t place = statement.opcode == "mad" ? 3 : 1;
    if (combines(statement)) {
        // The likelier pointer gives the array. But the optimiser may reach one array from another by their
        // difference, so nothing can be said where both are as likely, or where the pointer is subtracted.
        const Likelihood first = likelihoodOf(operands[1]);
        const Likelihood second = likelihoodOf(operands[2]);
        if (first == second || (second > first && statement.opcode == "sub"))
            return {};
        place = second > first ? 2 : 1;
    } else if (!copies(statement) && statement.opcode != "mad") {
        return {};
    }
    return operands[place].kind == Operand::Kind::Register && likelihoodOf(operands[place]) != Likelihood::Number
               ? Origin{Kind::Operand, place}
               : Origin{};
}

bool Provenance::isAlwaysKnown(int reg) const {
    // Follows each write back through the registers that it copies its bounds from.
    std::set<int> seen;
    for (std::vector<int> waiting{reg}; !waiting.empty();) {
        const int next = waiting.back();
        waiting.pop_back();
        for (auto [write, end] = m_writes.equal_range(next); write != end && !seen.contains(next); ++write) {
            const Origin origin = originOf(*write->second);
            const Operand& source =
                origin.kind == Kind::Operand ? write->second->operands[origin.place] : write->second->operands.back();
            const bool isInFrame = source.kind == Operand::Kind::Variable &&
                                   m_function.variables[source.index].space != ptx::Space::Shared;
            const bool hasBounds = origin.kind == Kind::Argument || (origin.kind == Kind::Symbol && !isInFrame);
            if (origin.kind == Kind::Operand)
                waiting.push_back(source.index);
            else if (!hasBounds)
                return false;
        }
        seen.insert(next);
    }
    return true;
}

void Provenance::need(int reg) {
    for (std::vector<int> waiting{reg}; !waiting.empty();) {
        const int next = waiting.back();
        waiting.pop_back();
        if (!m_needed.insert(next).second)
            continue;
        for (auto [write, end] = m_writes.equal_range(next); write != end; ++write) {
            const std::vector<Operand>& operands = write->second->operands;
            const Origin origin = originOf(*write->second);
            for (std::size_t place = 1; place < operands.size(); ++place) {
                const bool isSource =
                    origin.kind == Kind::Choice ? place < 3 : origin.kind == Kind::Operand && place == origin.place;
                if (isSource && operands[place].kind == Operand::Kind::Register)
                    waiting.push_back(operands[place].index);
            }
        }
    }
}

} // namespace kp::ptx
