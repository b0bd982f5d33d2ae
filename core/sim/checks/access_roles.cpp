#include "sim/checks/access_roles.h"

#include "sim/checks/pointer_origins.h"
#include "sim/checks/polling.h"
#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim {

namespace {

using ir::Instruction;
using ir::Register;
using Kind = Instruction::Kind;

/// How many loads before an atomic may be a look at its cell.
constexpr std::size_t peekDistance = 16;

struct Access {
    Instruction* instruction;
    int block;

    Traits& traits() const { return instruction->traits; }
    bool isLoad() const { return instruction->kind == Kind::Load; }
    bool isAtomic() const { return traits().access == AccessKind::Atomic; }
    bool givesAnyOf(const ValueFlow::NodeSet& values) const {
        return std::ranges::any_of(instruction->results, [&](Register result) -> bool { return values[result]; });
    }
};

/// Those to global and shared memory, in the order of the code.
std::vector<Access> accessesIn(ir::Function& function, const ValueFlow& flow) {
    std::vector<Access> accesses;
    for (int block = 0; block < std::ssize(function.blocks); ++block) {
        for (Instruction& instruction : function.blocks[block].body) {
            const Access access{&instruction, block};
            if ((access.isLoad() || access.isAtomic() || instruction.kind == Kind::Store) && !flow.isLocal(instruction))
                accesses.push_back(access);
        }
    }
    return accesses;
}

/// Finds the loads and atomics whose value decides a branch, and never reaches memory or a call.
void markDeciding(std::span<const Access> accesses, const ir::Unit& unit, const ir::Function& function,
                  const ValueFlow& flow) {
    std::vector<Register> conditions;
    for (const ir::Block& block : function.blocks)
        conditions.insert(conditions.end(), block.exit.operands.begin(), block.exit.operands.end());
    std::vector<Register> stored = unit.callWords;
    for (const Access& access : accesses) {
        if (!access.isLoad())
            stored.insert(stored.end(), access.instruction->operands.begin(), access.instruction->operands.end());
    }
    const ValueFlow::NodeSet decides = flow.sourcesOf(conditions);
    const ValueFlow::NodeSet isStored = flow.sourcesOf(stored);
    // `last = atomicInc(…) == n - 1` decides too, although it hands its decision on through memory.
    const ValueFlow::NodeSet isStoredAsNumber =
        flow.sourcesOf(stored, [&](ValueFlow::Node node) { return flow.isPredicate(node); });
    for (const Access& access : accesses) {
        const bool isDeciding = access.isAtomic() ? access.traits().isAnswerUsed && !access.givesAnyOf(isStoredAsNumber)
                                                  : access.givesAnyOf(decides) && !access.givesAnyOf(isStored);
        if (isDeciding)
            access.traits().use = ValueUse::Deciding;
    }
}

/// As in `*count = *count + 1`.
bool isStoredBack(const Instruction& load, std::span<const Access> accesses, const ValueFlow& flow) {
    const ValueFlow::NodeSet fromLoad = flow.madeFrom(load.results);
    return std::ranges::any_of(accesses, [&](const Access& access) {
        const Instruction& store = *access.instruction;
        return store.kind == Kind::Store && fromLoad[store.operands.back()] && flow.haveSameAddress(load, store);
    });
}

/// Finds the volatile loads and the atomics that wait for another thread.
void markPolling(std::span<const Access> accesses, const ir::Function& function, const ValueFlow& flow) {
    const PollFinder finder(function, flow);
    const auto isVolatileLoad = [](const Access& access) { return access.isLoad() && access.traits().isVolatile; };
    std::vector<const Instruction*> polls;
    for (const Access& access : accesses) {
        const bool mayWait = isVolatileLoad(access) || (access.isAtomic() && access.traits().isAnswerUsed);
        if (mayWait && access.traits().line != 0 && finder.polls(access.block, *access.instruction)) {
            access.traits().use = ValueUse::Polling;
            polls.push_back(access.instruction);
        }
    }
    // A first look before the loop, and a last one after it, belong to the wait.
    for (const Access& access : accesses) {
        const auto isOfSameWord = [&](const Instruction* poll) {
            return flow.haveSameAddress(*poll, *access.instruction);
        };
        if (isVolatileLoad(access) && std::ranges::any_of(polls, isOfSameWord) &&
            !isStoredBack(*access.instruction, accesses, flow))
            access.traits().use = ValueUse::Polling;
    }
}

/// Finds the atomics that may take a lock, and the loads that look at a cell just before an atomic updates it.
void markAroundAtomics(std::span<const Access> accesses, const ValueFlow& flow) {
    std::vector<Instruction*> loads;
    for (const Access& access : accesses) {
        if (access.isLoad())
            loads.push_back(access.instruction);
        if (!access.isAtomic())
            continue;
        Traits& atomic = access.traits();
        const bool expectsConstant = atomic.compares && flow.isConstant(access.instruction->operands[1]);
        atomic.mayLock = atomic.isAnswerUsed && (expectsConstant || atomic.overwrites);
        for (Instruction* load : std::span(loads).last(std::min(loads.size(), peekDistance))) {
            if (!flow.haveSameAddress(*load, *access.instruction))
                continue;
            load->traits.peeks = true;
            // `old = *p; do { assumed = old; old = atomicCAS(p, assumed, …); } while (old != assumed);`
            const bool isPlain = !load->traits.isVolatile && !load->traits.isRelaxed;
            if (atomic.compares && !expectsConstant && isPlain)
                load->traits.use = ValueUse::Guessing;
        }
    }
}

/// Notes which of the kernel's arguments each address comes from, for Aliases.
void markArguments(std::span<const Access> accesses, const ir::Function& function) {
    std::vector<PointerOrigins::Parameter> arguments;
    for (const ir::Block& block : function.blocks) {
        for (const Instruction& step : block.body) {
            if (step.handler == readArgument && step.traits.componentBytes == sizeof(Address))
                arguments.emplace_back(step.results[0], step.immediate);
        }
    }
    const PointerOrigins origins(function.blocks, std::move(arguments));
    for (const Access& access : accesses)
        access.traits().argument = static_cast<std::int16_t>(origins.of(access.instruction->operands[0]));
}

} // namespace

void findRolesOfAccesses(const Memory& memory, const ir::Unit& unit, ir::Function& function) {
    const ValueFlow flow(memory, unit, function);
    const std::vector<Access> accesses = accessesIn(function, flow);
    // For cards before Volta, and in cooperative groups, NVIDIA's headers spell an atomic load or store as volatile.
    for (const Access& access : accesses)
        access.traits().isRelaxed |= access.traits().isVolatile && !access.instruction->isUsers;
    markDeciding(accesses, unit, function, flow);
    markPolling(accesses, function, flow);
    markAroundAtomics(accesses, flow);
    markArguments(accesses, function);
}

} // namespace kp::sim
