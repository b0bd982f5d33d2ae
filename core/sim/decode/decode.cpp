#include "sim/decode/decode.h"

#include "sim/checks/access_patterns.h"
#include "sim/checks/access_roles.h"
#include "sim/checks/guards.h"
#include "sim/decode/allocation.h"
#include "sim/decode/layout.h"
#include "sim/decode/lowering.h"
#include "sim/decode/passes.h"
#include "sim/instructions/control.h"
#include "sim/unset/followers.h"

#include <algorithm>

namespace kp::sim {

namespace {

using ExitKind = ir::Exit::Kind;

ir::Unit lower(Image& image, const ptx::Function& kernel, const DecodeOptions& options) {
    ir::Unit unit;
    unit.blockIndex = image.vectorUnit().blockIndex;
    KernelScope scope{kernel, options};
    // Lowering one function can add others to those that are called.
    for (std::size_t done = 0; done <= scope.called.size(); ++done) {
        const int number = done == 0 ? -1 : scope.called[done - 1];
        Builder builder(image, unit);
        Lowering(builder, scope, done == 0 ? kernel : image.module().functions[number]).lowerWhole();
        scope.inlinedInstructions += builder.appended;
        unit.functions.emplace_back(builder.take()).number = number;
    }
    return unit;
}

/// Writes a unit out as operations.
class Emitter {
public:
    Emitter(const Image& image, const ir::Unit& unit, const DecodeOptions& options)
        : m_image(image), m_vector(image.vectorUnit()), m_unit(unit), m_options(options),
          m_file(allocateRegisters(unit, options.passes)), m_entries(image.module().functions.size(), -1) {}

    Code emit() {
        for (const ir::Instruction& instruction : m_unit.prologue)
            emit(instruction);
        add(stop, {}, {}, {});
        m_code.entry = m_code.ops.size();
        for (std::size_t number = 0; number < m_unit.functions.size(); ++number)
            emit(m_unit.functions[number], m_file.keptAcrossCalls[number]);
        for (std::size_t place = 0; place < m_code.ops.size(); ++place) {
            m_code.ops[place].detail = &m_code.details[place];
            if (m_code.ops[place].run == call)
                m_code.details[place].targets = m_entries;
        }
        m_code.presets = m_file.presets;
        m_code.registerBytes = m_file.bytes;
        return std::move(m_code);
    }

    /// After emit().
    const RegisterFile& file() const { return m_file; }
    const std::vector<int>& blockStartsOfKernel() const { return m_blockStartsOfKernel; }

private:
    Op& add(Handler handler, const Traits& traits, const std::vector<ir::Register>& results,
            const std::vector<ir::Register>& operands) {
        Detail& detail = m_code.details.emplace_back(Detail{traits});
        for (const ir::Register reg : results)
            detail.results.push_back(m_file.slots[reg]);
        for (const ir::Register reg : operands)
            detail.operands.push_back(m_file.slots[reg]);
        const auto offsetAt = [](const std::vector<Slot>& slots, std::size_t place) {
            return slots.empty() ? 0 : slots[std::min(place, slots.size() - 1)].offset;
        };
        const bool isTemporary =
            std::ranges::all_of(results, [this](ir::Register reg) -> bool { return m_file.isTemporary[reg]; });
        return m_code.ops.emplace_back(Op{.run = handler,
                                          .result = offsetAt(detail.results, 0),
                                          .a = offsetAt(detail.operands, 0),
                                          .b = offsetAt(detail.operands, 1),
                                          .c = offsetAt(detail.operands, 2),
                                          .spare = isTemporary ? allLanes : 0,
                                          .form = traits.mode.variant});
    }

    template <class InstructionOrExit> void follow(const InstructionOrExit& next) {
        if (const Follower follower = m_options.followsUnset ? followerOf(next) : Follower{}; follower.handler)
            add(follower.handler, {}, {}, {}).immediate = follower.immediate;
    }

    void emit(const ir::Instruction& instruction) {
        const bool isObserved = m_options.checks || m_options.isObserved;
        const Handler handler = instruction.operation ? instruction.operation->handler
                                : instruction.handler ? instruction.handler
                                                      : m_vector.access(instruction.traits, isObserved);
        add(handler, instruction.traits, instruction.results, instruction.operands).immediate = instruction.immediate;
        m_code.details.back().operation = instruction.operation;
        m_code.details.back().text = instruction.text;
    }

    void emit(const ir::Function& function, const std::map<int, std::vector<ir::Register>>& keptAcrossCalls) {
        if (function.number >= 0)
            m_entries[function.number] = static_cast<int>(m_code.ops.size());
        const std::vector<std::vector<int>> predecessors = ir::predecessorsIn(function);
        std::vector<int> starts;
        std::vector<std::pair<int, const ir::Exit*>> jumps;
        for (int number = 0; number < std::ssize(function.blocks); ++number) {
            const ir::Block& block = function.blocks[number];
            starts.push_back(static_cast<int>(m_code.ops.size()));
            for (const ir::Instruction& instruction : block.body) {
                follow(instruction);
                emit(instruction);
            }
            const ir::Exit& exit = block.exit;
            follow(exit);
            if (exit.kind == ExitKind::Call)
                emitCall(exit, keptAcrossCalls.at(number));
            // No other lanes can be waiting at the next block unless another earlier one leads there.
            const bool goesStraightOn =
                (exit.kind == ExitKind::Jump || exit.kind == ExitKind::Call) && exit.successors[0] == number + 1 &&
                std::ranges::count_if(predecessors[number + 1], [&](int from) { return from <= number; }) == 1;
            if (goesStraightOn)
                continue;
            jumps.emplace_back(m_code.ops.size(), &exit);
            add(handlerOf(exit), {.line = exit.line}, {}, exit.operands);
            m_code.details.back().isEnd = exit.kind == ExitKind::Leave;
        }
        if (function.number < 0)
            m_blockStartsOfKernel = starts;
        for (const auto& [place, exit] : jumps) {
            std::vector<int>& targets = m_code.details[place].targets;
            for (const int successor : exit->successors)
                targets.push_back(starts[successor]);
            if (!targets.empty()) {
                m_code.ops[place].immediate =
                    static_cast<std::int32_t>((targets.front() - place) * std::int64_t{sizeof(Op)});
                m_code.ops[place].result =
                    static_cast<std::uint32_t>((targets.back() - place) * std::int64_t{sizeof(Op)});
            }
        }
    }

    void emitCall(const ir::Exit& exit, const std::vector<ir::Register>& kept) {
        std::vector<ir::Register> operands = exit.operands;
        operands.insert(operands.end(), kept.begin(), kept.end());
        add(call, {.line = exit.line}, {}, operands).immediate = exit.stackBytes;
        for (const ptx::Function& function :
             exit.isIndirect ? m_image.module().functions : std::span<const ptx::Function>())
            m_code.details.back().stackBytes.push_back(m_image.stackUse().bytesOfIndirectCall(function.name));
        add(afterCall, {.line = exit.line}, {}, {});
        if (m_options.followsUnset)
            add(followReturn, {.line = exit.line}, {}, {});
        m_code.savedRegisterBytes =
            std::max<std::size_t>(m_code.savedRegisterBytes, kept.size() * bytesOf(Width::Wide));
    }

    Handler handlerOf(const ir::Exit& exit) const {
        switch (exit.kind) {
        case ExitKind::Poll: return jumpAndPoll;
        case ExitKind::Branch: return exit.comparison ? exit.comparison->handler : m_vector.branch;
        case ExitKind::Table: return jumpByTable;
        case ExitKind::Return: return returnFromCall;
        case ExitKind::Leave: return m_vector.leave;
        default: return m_vector.jump;
        }
    }

    const Image& m_image;
    const VectorUnit& m_vector;
    const ir::Unit& m_unit;
    const DecodeOptions& m_options;
    RegisterFile m_file;
    std::vector<int> m_entries; ///< By a function's number in the module.
    std::vector<int> m_blockStartsOfKernel;
    Code m_code;
};

} // namespace

Code decode(Image& image, const ptx::Function& kernel, const DecodeOptions& options) {
    ir::Unit unit = lower(image, kernel, options);
    for (ir::Function& function : unit.functions) {
        simplifyBlocks(function);
        if (options.checks) {
            if (!options.isOptimised && options.followsUnset)
                declareUnsetVariables(unit, function);
            else if (!options.isOptimised)
                guardUnsetVariables(image, unit, function);
            guardDivisions(unit, function);
            describeAccesses(unit, function);
            findRolesOfAccesses(image.memory(), unit, function);
        }
        zeroUnsetRegisters(image, unit, function);
        if (options.passes) {
            orderBlocks(function);
            simplifyValues(image, unit, function);
            dropNeedlessChecks(unit, function);
        }
    }
    if (options.passes)
        dropDeadInstructions(unit);
    if (options.passes && !options.followsUnset && unit.functions.size() == 1 && unit.kernelFrameBytes > 0) {
        keepTemporariesInRegisters(image, unit);
        dropDeadInstructions(unit);
    }
    bool polls = false;
    for (ir::Function& function : unit.functions) {
        if (options.passes) {
            fuseBranches(image, unit, function);
            coalesceMoves(unit, function);
            simplifyBlocks(function);
        }
        polls |= orderBlocks(function);
    }

    const bool hasPatterns = options.checks && !options.followsUnset && !polls && unit.functions.size() == 1;
    const AccessPatterns patterns = hasPatterns ? findAccessPatterns(image.memory(), unit) : AccessPatterns{};
    Emitter emitter(image, unit, options);
    Code code = emitter.emit();
    code.patterns = patterns;
    code.sharedArrays = std::move(unit.sharedArrays);
    code.arguments = unit.arguments;
    code.gridWorkspace = unit.gridWorkspace;
    code.kernelFrameBytes = unit.kernelFrameBytes;
    code.callFrameBytes = unit.callFrameBytes;
    code.callPointers = std::move(unit.callPointers);
    code.hasSourceChecks = unit.hasSourceChecks;
    code.isOptimised = options.isOptimised;
    code.polls = polls;
    code.followsUnset = options.followsUnset;
    code.needsWholeWarps = std::ranges::any_of(code.ops, [](const Op& op) { return op.run == activeMask; });
    if (options.passes && !options.followsUnset && unit.functions.size() == 1)
        code.decoded = std::make_shared<DecodedKernel>(DecodedKernel{.unit = std::move(unit),
                                                                     .file = emitter.file(),
                                                                     .blockStarts = emitter.blockStartsOfKernel(),
                                                                     .isObserved = options.checks || options.isObserved,
                                                                     .usesHeap = image.functionNumber("malloc") >= 0});
    return code;
}

} // namespace kp::sim
