#include "sim/checks/access_patterns.h"

#include "sim/access.h"
#include "sim/instructions/control.h"

#include <algorithm>
#include <limits>

namespace kp::sim {

namespace {

/// What a value can depend on, beside its thread's place in the block and the launch's shape.
struct Sources {
    std::uint64_t arguments = 0; ///< As AccessPatterns::decidingArguments.
    std::uint64_t settings = 0;  ///< A bit for each place in Dependences::settings().
    bool blockIndex = false;
    bool data = false; ///< Memory, other lanes or the clock.

    /// The launch itself may change a setting.
    bool isAlikeInBlocks() const { return !blockIndex && !data && settings == 0; }
    bool operator==(const Sources&) const = default;
    Sources operator|(const Sources& other) const {
        return {arguments | other.arguments, settings | other.settings, blockIndex || other.blockIndex,
                data || other.data};
    }
    /// Returns whether that is news.
    bool add(const Sources& more) {
        const Sources both = *this | more;
        return std::exchange(*this, both) != both;
    }
};

/// The operands that decide where an instruction accesses memory, or whom it waits for. Of one that is not known here,
/// all.
std::span<const ir::Register> decidingOperands(const ir::Instruction& instruction) {
    const std::span all(instruction.operands);
    if (instruction.kind == ir::Instruction::Kind::Store && !instruction.handler)
        return all.first(all.size() - instruction.traits.components);
    if (instruction.traits.access == AccessKind::Atomic || instruction.handler == collective)
        return all.first(1);
    return instruction.handler == waitAtBarrier ? all.first(BarrierVote) : all;
}

/// Follows the Sources of each register, and of whether a thread runs each block. It errs towards more of them.
class Dependences {
public:
    Dependences(const Memory& memory, const ir::Unit& unit)
        : m_memory(memory), m_unit(unit), m_blocks(unit.functions[0].blocks), m_ofRegister(unit.registers.size()),
          m_ofBlock(m_blocks.size()), m_ofExit(m_blocks.size()), m_mayBeShared(unit.registers.size()) {
        for (ir::Register reg = 0; reg < std::ssize(m_mayBeShared); ++reg) {
            const std::uint64_t region = unit.constantIn(reg).value_or(0) >> regionShift;
            m_mayBeShared[reg] = region >= 1 && region <= unit.sharedArrays.size();
        }
        for (const ir::Instruction& instruction : unit.prologue)
            follow(instruction, {});
        while (std::exchange(m_hasLearnt, false)) {
            for (int block = 0; block < std::ssize(m_blocks); ++block) {
                for (const ir::Instruction& instruction : m_blocks[block].body)
                    follow(instruction, m_ofBlock[block]);
                followExit(block);
            }
        }
    }

    /// Of whether a thread runs the instruction, and of its decidingOperands().
    Sources of(const ir::Instruction& instruction, std::size_t block) const {
        return m_ofBlock[block] | ofAll(decidingOperands(instruction));
    }

    /// A guess: it misses an address that has been through memory.
    bool mayBeShared(std::span<const ir::Register> registers) const {
        return std::ranges::any_of(registers, [this](ir::Register reg) -> bool { return m_mayBeShared[reg]; });
    }

    const std::vector<AccessPatterns::Setting>& settings() const { return m_settings; }

private:
    /// Nothing unless it is a plain load from a fixed place in a variable, and there is room for one more such place.
    std::optional<std::size_t> settingLoadedBy(const ir::Instruction& load) {
        if (load.kind != ir::Instruction::Kind::Load || load.handler || (load.traits.mode.variant & isIndexed))
            return std::nullopt;
        const Address address = m_unit.constantIn(load.operands[0]).value_or(0);
        const Array* variable = m_memory.regionOf(address).array;
        if (!variable || (variable->facts.space != ArrayFacts::Space::Global &&
                          variable->facts.space != ArrayFacts::Space::Constant))
            return std::nullopt;
        const auto offset = static_cast<std::int64_t>(address + load.immediate - variable->base());
        if (offset < 0 || offset > variable->facts.bytes - load.traits.accessBytes())
            return std::nullopt;
        const std::span<const std::byte> bytes(variable->host + offset, load.traits.accessBytes());
        const auto known = std::ranges::find_if(m_settings, [&](const AccessPatterns::Setting& setting) {
            return setting.bytes.data() == bytes.data() && setting.bytes.size() == bytes.size();
        });
        const std::size_t place = known - m_settings.begin();
        if (place == std::numeric_limits<decltype(Sources::settings)>::digits)
            return std::nullopt;
        if (place == m_settings.size())
            m_settings.push_back({variable, bytes});
        return place;
    }

    Sources ofAll(std::span<const ir::Register> registers) const {
        Sources all;
        for (const ir::Register reg : registers)
            all.add(m_ofRegister[reg]);
        return all;
    }

    Sources ofResults(const ir::Instruction& instruction) {
        if (instruction.operation)
            return ofAll(instruction.operands);
        if (instruction.handler == readArgument)
            return {.arguments = AccessPatterns::bitOfArgumentByte(instruction.immediate) |
                                 AccessPatterns::bitOfArgumentByte(instruction.immediate +
                                                                   instruction.traits.componentBytes - 1)};
        if (instruction.handler == m_unit.blockIndex)
            return {.blockIndex = true};
        if (const std::optional<std::size_t> setting = settingLoadedBy(instruction))
            return {.settings = std::uint64_t{1} << *setting};
        return {.data = true};
    }

    /// A register that only some threads write depends on what picks them.
    void follow(const ir::Instruction& instruction, const Sources& ofBlock) {
        const Sources sources = ofResults(instruction) | ofBlock;
        const bool isShared = instruction.operation && mayBeShared(instruction.operands);
        for (const ir::Register result : instruction.results) {
            m_hasLearnt |= m_ofRegister[result].add(sources) || (isShared && !m_mayBeShared[result]);
            m_mayBeShared[result] = m_mayBeShared[result] || isShared;
        }
    }

    void followExit(int block) {
        if (!m_ofExit[block].add(ofAll(m_blocks[block].exit.operands)))
            return;
        m_hasLearnt = true;
        const auto [first, join] = stretchDecidedBy(block);
        for (int decided = first; decided < join; ++decided)
            m_ofBlock[decided].add(m_ofExit[block]);
    }

    /// The blocks [first, join), in which every way from this one's exit stays until it comes to `join`.
    std::pair<int, int> stretchDecidedBy(int block) const {
        int first = block + 1;
        int join = block + 1;
        const auto include = [&](const ir::Exit& exit) {
            if (exit.successors.empty())
                join = static_cast<int>(m_blocks.size());
            for (const int successor : exit.successors) {
                first = std::min(first, successor);
                join = std::max(join, successor);
            }
        };
        include(m_blocks[block].exit);
        // The exits of [low, high) have been included.
        for (int low = block, high = block + 1; first < low || high < join;)
            include(m_blocks[first < low ? --low : high++].exit);
        return {first, join};
    }

    const Memory& m_memory;
    const ir::Unit& m_unit;
    const std::vector<ir::Block>& m_blocks;
    std::vector<Sources> m_ofRegister;
    std::vector<Sources> m_ofBlock;
    std::vector<Sources> m_ofExit;
    std::vector<bool> m_mayBeShared;
    std::vector<AccessPatterns::Setting> m_settings;
    bool m_hasLearnt = true;
};

} // namespace

AccessPatterns findAccessPatterns(const Memory& memory, ir::Unit& unit) {
    using Kind = ir::Instruction::Kind;
    // The time that this takes can grow with the square of their number.
    constexpr std::size_t mostBlocks = 2000;
    std::vector<ir::Block>& blocks = unit.functions[0].blocks;
    if (blocks.size() > mostBlocks)
        return {};

    const Dependences dependences(memory, unit);
    Sources ofAll;
    bool isSharedAlike = !unit.sharedArrays.empty();
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (ir::Instruction& instruction : blocks[block].body) {
            if (instruction.kind == Kind::Pure || instruction.kind == Kind::Reading)
                continue;
            // These leave more behind in the checks than their accesses show.
            if (instruction.traits.isAsync || instruction.handler == allocateOnHeap ||
                instruction.handler == freeOnHeap)
                return {};
            const Sources sources = dependences.of(instruction, block);
            ofAll.add(sources);
            instruction.traits.isAlikeInBlocks = sources.isAlikeInBlocks();
            const bool orders = instruction.kind == Kind::Waiting || instruction.handler == arriveAtBarrier;
            if (orders || dependences.mayBeShared(decidingOperands(instruction)))
                isSharedAlike &= sources.isAlikeInBlocks();
        }
    }
    AccessPatterns patterns{.decidingArguments = ofAll.data ? std::nullopt : std::optional(ofAll.arguments),
                            .isSharedAlikeInBlocks = isSharedAlike};
    for (std::size_t place = 0; place < dependences.settings().size(); ++place) {
        if (ofAll.settings >> place & 1)
            patterns.decidingSettings.push_back(dependences.settings()[place]);
    }
    return patterns;
}

} // namespace kp::sim
