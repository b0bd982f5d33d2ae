#include "perf/shared_layout.h"

#include "model/geometry.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

/// What a kernel and the functions that it calls name.
struct Reach {
    const ptx::Module& module;
    std::vector<const ptx::Function*> functions;
    std::set<std::string_view> symbols;

    void add(const ptx::Function& function) {
        functions.push_back(&function);
        for (const ptx::Statement& statement : function.body)
            add(statement.operands);
    }

    void add(const std::vector<ptx::Operand>& operands) {
        for (const ptx::Operand& operand : operands) {
            add(operand.parts);
            const bool isNew = operand.kind == ptx::Operand::Kind::Symbol && symbols.insert(operand.name).second;
            if (const ptx::Function* called = isNew ? module.findFunction(operand.name) : nullptr)
                add(*called);
        }
    }
};

} // namespace

std::vector<PlacedVariable> layOutShared(const ptx::Module& module, const ptx::Function& kernel) {
    Reach reach{module};
    reach.add(kernel);
    std::vector<PlacedVariable> placed;
    for (const ptx::Variable& variable : module.variables) {
        if (variable.space == ptx::Space::Shared && reach.symbols.contains(variable.name))
            placed.push_back({&variable});
    }
    for (const ptx::Function* function : reach.functions) {
        for (const ptx::Variable& variable : function->variables) {
            if (variable.space == ptx::Space::Shared)
                placed.push_back({&variable});
        }
    }
    std::ranges::stable_sort(placed, {}, [](const PlacedVariable& one) { return one.variable->isExtern; });
    std::size_t end = 0;
    for (auto& [variable, start] : placed) {
        end = roundUp<std::size_t>(end, std::max<std::size_t>(variable->alignment, variable->isExtern ? 16 : 1));
        start = static_cast<std::int64_t>(end);
        end += variable->size;
    }
    return placed;
}

} // namespace kp
