#include "perf/traffic.h"

#include "ptx/provenance.h"

#include <algorithm>

namespace kp {

namespace {

using ptx::Operand;
using ptx::Provenance;

enum Use { Reads = 1, Writes = 2 };

/// What a kernel's code does with its pointers.
class Uses {
public:
    Uses(const ptx::Function& function, const Kernel& kernel) : m_provenance(function, &kernel) {
        for (const ptx::Statement& statement : function.body) {
            for (const int result : ptx::resultsOf(statement))
                m_writes.emplace(result, &statement);
        }
        for (const ptx::Statement& statement : function.body) {
            const int use = statement.opcode == "atom" || statement.opcode == "red" ? Reads | Writes
                            : statement.opcode == "st" || statement.has("store")    ? Writes
                                                                                    : Reads;
            for (const Operand& operand : statement.operands) {
                const Operand& base =
                    operand.kind == Operand::Kind::Address && !operand.parts.empty() ? operand.parts[0] : operand;
                if (base.kind == Operand::Kind::Symbol)
                    symbols.insert(base.name);
                else if (base.kind == Operand::Kind::Register && operand.kind == Operand::Kind::Address)
                    note(base.index, use);
            }
        }
    }

    std::map<std::size_t, int> byArgumentOffset;
    std::set<std::string> symbols;

private:
    void note(int address, int use) {
        for (std::vector<int> waiting{address}; !waiting.empty();) {
            const int next = waiting.back();
            waiting.pop_back();
            if (!m_noted.emplace(next, use).second)
                continue;
            for (auto [write, end] = m_writes.equal_range(next); write != end; ++write) {
                const Provenance::Origin origin = m_provenance.originOf(*write->second);
                if (origin.kind == Provenance::Origin::Kind::Argument)
                    byArgumentOffset[origin.place] |= use;
                else if (origin.kind == Provenance::Origin::Kind::Operand)
                    waiting.push_back(write->second->operands[origin.place].index);
            }
        }
    }

    Provenance m_provenance;
    std::multimap<int, const ptx::Statement*> m_writes;
    std::set<std::pair<int, int>> m_noted;
};

std::int64_t bytesOfOneLaunch(const LaunchPlan& launch, const Plan& plan, const ptx::Function& function) {
    Uses uses(function, *launch.kernel);
    std::map<int, int> byBuffer;
    for (const Assignment& argument : launch.arguments) {
        if (argument.kind == Assignment::Kind::Texture)
            byBuffer[plan.textures[argument.target].buffer] |= Reads;
        else if (argument.kind != Assignment::Kind::Number)
            byBuffer[argument.target] |= uses.byArgumentOffset[argument.leaf.offset];
    }
    for (const TexturePlan& texture : plan.textures) {
        if (uses.symbols.contains(texture.referenceSymbol))
            byBuffer[texture.buffer] |= Reads;
    }
    std::int64_t bytes = 0;
    for (const auto& [buffer, use] : byBuffer)
        bytes +=
            static_cast<std::int64_t>(plan.buffers[buffer].layout.denseBytes()) * (use == (Reads | Writes) ? 2 : 1);
    return bytes;
}

std::int64_t bytesOf(std::span<const LaunchPlan> launches, const Plan& plan, const ptx::Module& module,
                     std::span<const std::int64_t> counts) {
    std::int64_t bytes = 0;
    for (const LaunchPlan& launch : launches) {
        if (!launch.nested.empty())
            bytes += bytesOf(launch.nested, plan, module, counts);
        else if (const ptx::Function* function = module.findFunction(launch.kernel->symbol))
            bytes += counts[launch.number] * bytesOfOneLaunch(launch, plan, *function);
    }
    return bytes;
}

} // namespace

std::int64_t bytesMovedBy(const Plan& plan, const Program& program, std::span<const std::int64_t> launchCounts) {
    try {
        return bytesOf(plan.launches, plan, ptx::parse(program.optimisedPtx), launchCounts);
    } catch (const InputError&) {
        return 0; // A GPU can run PTX that Kernelpad cannot read.
    }
}

} // namespace kp
