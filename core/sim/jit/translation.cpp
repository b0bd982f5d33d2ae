#include "sim/jit/translation.h"

#include "sim/instructions/control.h"

#include <algorithm>

namespace kp::sim::jit {

namespace {

using ExitKind = ir::Exit::Kind;
using Odds = Writer::Odds;

/// The masks of the lanes that wait at blocks, by the block's number. Any may turn out to be empty.
using Waiting = std::map<int, Value>;

class Translator {
public:
    Translator(const Code& code, const Analysis& analysis)
        : m_code(code), m_kernel(*code.decoded), m_blocks(m_kernel.unit.functions[0].blocks), m_analysis(analysis) {}

    Translation translate(std::string_view attributes) {
        const Label dispatch = m_out.newLabel();
        m_out.store(m_out.load(m_context.placeOf(&Warp::fuel), "i32"), m_fuel);
        m_out.jump(dispatch);
        addEntry(addSite(Site::Kind::Start, 0, 0), 0, 0);
        m_out.jump(labelOf(0));
        for (m_block = 0; m_block < std::ssize(m_blocks); ++m_block)
            writeBlock();
        for (const int head : m_loopHeads)
            writeLoopHead(head);
        m_out.begin(dispatch);
        m_out.line("switch i32 %site, label %entry0 [{}]", m_entries);

        for (const ir::Instruction& instruction : m_kernel.unit.prologue) {
            if (const ir::Register reg = instruction.results[0]; m_analysis.mayBreakPattern(instruction))
                m_result.assumptions.push_back({m_kernel.file.slots[reg], m_analysis.formOf(reg)});
        }
        m_result.text = m_out.finish(
            formatted("define i32 @run(ptr %warp, ptr %file, ptr noalias %parked, i32 %site) {}", attributes));
        return std::move(m_result);
    }

private:
    static Label labelOf(int block) { return formatted("block{}", block); }
    static Value parkedAt(Writer& out, std::uint32_t offset) { return out.offset({"ptr", 1, "%parked"}, offset); }
    const Op* opAt(int block, std::size_t instruction) const {
        return &m_code.ops[m_kernel.blockStarts[block] + instruction];
    }

    const Value& variableOfWaiting(int block) {
        if (!m_waitingVariables.contains(block))
            m_waitingVariables[block] = m_out.variable("i32");
        return m_waitingVariables[block];
    }

    /// Registers and masks have the same place at every site. A mask goes by the block's number, less than 0.
    std::uint32_t placeInParking(int owner, std::uint32_t bytes) {
        if (!m_parkingPlaces.contains(owner)) {
            const auto start = roundUp<std::uint32_t>(m_result.parkedBytes, std::min(std::bit_floor(bytes), 64U));
            m_parkingPlaces[owner] = start;
            m_result.parkedBytes = start + bytes;
        }
        return m_parkingPlaces[owner];
    }

    /// The registers of a site, each with the groups that need it.
    std::map<ir::Register, std::vector<std::size_t>> registersAt(int block, std::size_t instruction) const {
        std::map<ir::Register, std::vector<std::size_t>> needed;
        for (const ir::Register reg : m_analysis.liveBefore(block, instruction))
            needed[reg].push_back(0);
        std::size_t group = 0;
        for (const int other : m_analysis.waitingDuring(block)) {
            ++group;
            for (const ir::Register reg : m_analysis.liveAtStart(other))
                needed[reg].push_back(group);
        }
        return needed;
    }

    int addSite(Site::Kind kind, int block, std::size_t instruction) {
        Site& site = m_result.sites.emplace_back(Site{kind});
        site.groups.push_back({opAt(block, instruction), placeInParking(-1, sizeof(Mask))});
        for (const int other : m_analysis.waitingDuring(block))
            site.groups.push_back({opAt(other, 0), placeInParking(-2 - other, sizeof(Mask))});
        for (auto& [reg, groups] : registersAt(block, instruction))
            site.registers.push_back({m_kernel.file.slots[reg], m_analysis.formOf(reg), m_analysis.hasRawNans(reg),
                                      placeInParking(reg, m_registers.parkedBytesOf(reg)), std::move(groups)});
        return static_cast<int>(m_result.sites.size()) - 1;
    }

    /// Calls `visit(variable, place)` for the mask of each group.
    template <class Visit> void forMasks(int block, Visit visit) {
        visit(m_running, parkedAt(m_out, m_parkingPlaces.at(-1)));
        for (const int other : m_analysis.waitingDuring(block))
            visit(variableOfWaiting(other), parkedAt(m_out, m_parkingPlaces.at(-2 - other)));
    }

    void returnWith(int site) {
        m_out.store(m_out.load(m_fuel, "i32"), m_context.placeOf(&Warp::fuel));
        m_out.line("ret i32 {}", site);
    }

    /// Adds a site, parks the warp there and returns.
    int park(Site::Kind kind, int block, std::size_t instruction) {
        const int site = addSite(kind, block, instruction);
        forMasks(block, [this](const Value& variable, const Value& place) {
            m_out.store(m_out.load(variable, "i32"), place);
        });
        for (const auto& [reg, groups] : registersAt(block, instruction))
            m_registers.park(reg, parkedAt(m_out, m_parkingPlaces.at(reg)));
        returnWith(site);
        return site;
    }

    /// Begins the code that takes a warp up at a site.
    void addEntry(int site, int block, std::size_t instruction) {
        m_entries += formatted("i32 {0}, label %entry{0} ", site);
        m_out.begin(formatted("entry{}", site));
        forMasks(block, [this](const Value& variable, const Value& place) {
            m_out.store(m_out.load(place, "i32"), variable);
        });
        for (const auto& [reg, groups] : registersAt(block, instruction))
            m_registers.takeUp(reg, parkedAt(m_out, m_parkingPlaces.at(reg)));
    }

    void writeLoopHead(int head) {
        m_out.begin(formatted("tired{}", head));
        addEntry(park(Site::Kind::LoopHead, head, 0), head, 0);
        m_out.jump(labelOf(head));
    }

    bool isPlainBarrier(const ir::Instruction& instruction) const {
        return instruction.results.empty() && std::ranges::all_of(instruction.operands, [this](ir::Register reg) {
                   return m_kernel.unit.registers[reg].isInvariant;
               });
    }

    void writeBlock() {
        m_out.begin(labelOf(m_block));
        const std::vector<ir::Instruction>& body = m_blocks[m_block].body;
        for (m_instruction = 0; m_instruction < body.size(); ++m_instruction) {
            const ir::Instruction& instruction = body[m_instruction];
            if (instruction.handler != waitAtBarrier) {
                m_instructions.write(instruction, *opAt(m_block, m_instruction));
                continue;
            }
            // The interpreter does a barrier that counts or votes, and the warp can come back after it.
            const std::size_t next = m_instruction + 1;
            if (!isPlainBarrier(instruction))
                park(Site::Kind::Handover, m_block, m_instruction);
            addEntry(isPlainBarrier(instruction) ? park(Site::Kind::Barrier, m_block, next)
                                                 : addSite(Site::Kind::Barrier, m_block, next),
                     m_block, next);
        }
        writeExit(m_blocks[m_block].exit);
    }

    void retire(const Value& lanes) {
        const Value live = m_context.placeOf(&Warp::live);
        m_out.store(m_out.binary("and", m_out.load(live, "i32"), m_out.binary("xor", lanes, -1)), live);
    }

    void writeExit(const ir::Exit& exit) {
        Waiting waiting;
        for (const int other : m_analysis.waitingDuring(m_block))
            waiting[other] = m_out.load(variableOfWaiting(other), "i32");
        const Value lanes = m_context.running();
        if (exit.kind == ExitKind::Leave) {
            retire(lanes);
            runHindmostBefore(INT32_MAX, waiting);
            returnWith(endSite);
            return;
        }
        const auto [nearer, further] = std::ranges::minmax(exit.successors);
        if (nearer == further)
            return goTo(nearer, lanes, waiting);

        const bool isUniform = m_analysis.isUniform(exit);
        const Form form = isUniform ? Form{1, 0} : Form{};
        const Value holds = (exit.comparison ? m_instructions.apply(*exit.comparison, exit.operands, form)
                                             : m_registers.read(exit.operands[0], form))
                                .parts[0];
        const Value leadsFurther = exit.successors[0] == further ? holds : m_out.binary("xor", holds, -1);
        const Value goingFurther = isUniform ? leadsFurther : m_out.binary("and", leadsFurther, lanes);
        m_out.leaveIf(isUniform ? leadsFurther : m_out.compare("eq", goingFurther, lanes), Odds::Even,
                      [&, to = further] { goTo(to, lanes, waiting); });
        if (isUniform)
            return goTo(nearer, lanes, waiting);
        if (m_analysis.isEnd(further))
            retire(goingFurther);
        else
            addWaiting(waiting, further, goingFurther);
        goTo(nearer, m_out.binary("xor", lanes, goingFurther), waiting);
    }

    void addWaiting(Waiting& waiting, int block, const Value& lanes) {
        const auto [place, isNew] = waiting.try_emplace(block, lanes);
        if (!isNew)
            place->second = m_out.binary("or", place->second, lanes);
    }

    /// Makes the lanes that wait at this block the running ones, and sets the masks that the block expects.
    void prepareFor(int block, const Waiting& waiting) {
        m_out.store(waiting.at(block), m_running);
        for (const int other : m_analysis.waitingDuring(block))
            m_out.store(waiting.contains(other) ? waiting.at(other) : Writer::integer("i32", 0),
                        variableOfWaiting(other));
    }

    /// Goes to the first block before `end` at which lanes are waiting, and falls through where there is none.
    void runHindmostBefore(int end, const Waiting& waiting) {
        for (auto next = waiting.begin(); next != waiting.end() && next->first < end; ++next) {
            m_out.leaveIf(m_out.compare("ne", next->second, 0), Odds::Even, [&] {
                prepareFor(next->first, waiting);
                m_out.jump(labelOf(next->first));
            });
        }
    }

    void goTo(int target, const Value& lanes, Waiting waiting) {
        addWaiting(waiting, target, lanes);
        runHindmostBefore(target, waiting);
        prepareFor(target, waiting);
        if (target > m_block)
            return m_out.jump(labelOf(target));
        // Each backward jump uses fuel, so that other warps get their turns, and Stop and the clock are looked at.
        const Value fuel = m_out.binary("sub", m_out.load(m_fuel, "i32"), 1);
        m_out.store(fuel, m_fuel);
        m_loopHeads.insert(target);
        m_out.branch(m_out.compare("sle", fuel, 0), formatted("tired{}", target), labelOf(target), Odds::Rare);
    }

    const Code& m_code;
    const DecodedKernel& m_kernel;
    const std::vector<ir::Block>& m_blocks;
    const Analysis& m_analysis;
    Translation m_result;
    Writer m_out;
    RegisterValues m_registers{m_out, m_kernel, m_analysis, {"ptr", 1, "%file"}};
    WritingContext m_context{
        m_out,       m_kernel,         m_analysis,
        m_registers, m_result.loneOps, [this] { park(Site::Kind::Handover, m_block, m_instruction); }};
    InstructionWriter m_instructions{m_context};
    const Value& m_running = m_context.runningVariable;
    int& m_block = m_context.block;
    Value m_fuel = m_out.variable("i32");
    std::map<int, Value> m_waitingVariables;
    std::map<int, std::uint32_t> m_parkingPlaces{{-1, runningOffset}};
    std::set<int> m_loopHeads;
    std::string m_entries; ///< The cases of the switch on the site.
    std::size_t m_instruction = 0;
};

} // namespace

bool canBeTranslated(const Code& code) {
    const auto endsPlainly = [](const ir::Block& block) {
        return block.exit.kind == ExitKind::Jump || block.exit.kind == ExitKind::Branch ||
               block.exit.kind == ExitKind::Leave;
    };
    return code.decoded && std::ranges::all_of(code.decoded->unit.functions[0].blocks, endsPlainly);
}

Translation translate(const Code& code, const Analysis& analysis, std::string_view attributes) {
    return Translator(code, analysis).translate(attributes);
}

} // namespace kp::sim::jit
