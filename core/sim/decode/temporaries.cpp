#include "sim/access.h"
#include "sim/decode/passes.h"

#include <algorithm>
#include <set>

namespace kp::sim {

namespace {

/// Local arrays that only pass values on within a basic block. Debug code has one for each result that a library's
/// function gives through a pointer, and an access to local memory costs many times as much as a move.
class Temporaries {
public:
    Temporaries(Image& image, ir::Unit& unit) : m_image(image), m_unit(unit) {
        for (const ir::Instruction& instruction : unit.prologue)
            keepInMemory(instruction.operands);
        for (const ir::Block& block : unit.functions[0].blocks)
            examine(block);
    }

    void moveToRegisters(ir::Block& block) {
        std::map<Address, ir::Register> held;
        std::vector<ir::Instruction> body;
        for (ir::Instruction& instruction : block.body) {
            const std::optional<Place> place = placeOf(instruction);
            if (!place || m_inMemory.contains(place->array)) {
                body.push_back(std::move(instruction));
                continue;
            }
            const int bytes = instruction.traits.componentBytes;
            const Width width = bytes == 8 ? Width::Wide : Width::Word;
            for (int component = 0; component < instruction.traits.components; ++component) {
                ir::Register& value = held[place->address + static_cast<Address>(component * bytes)];
                const bool isStore = instruction.kind == ir::Instruction::Kind::Store;
                value = isStore ? m_unit.newRegister(width) : value;
                body.push_back({.operation = m_image.operation(moveOf(width)),
                                .results = {isStore ? value : instruction.results[component]},
                                .operands = {isStore ? instruction.operands[1 + component] : value},
                                .traits = {.line = instruction.traits.line}});
            }
        }
        block.body = std::move(body);
    }

private:
    struct Place {
        const Array* array;
        Address address;
    };

    const Array* arrayNamedBy(ir::Register reg) const {
        return m_image.memory().regionOf(m_unit.constantIn(reg).value_or(0)).array;
    }

    void keepInMemory(std::span<const ir::Register> registers) {
        for (const ir::Register reg : registers)
            m_inMemory.insert(arrayNamedBy(reg));
    }

    /// Of a load or store of whole words at a fixed place in local memory, about which no check can have anything to
    /// say.
    std::optional<Place> placeOf(const ir::Instruction& access) const {
        const Traits& traits = access.traits;
        const bool isAccess = access.kind == ir::Instruction::Kind::Load || access.kind == ir::Instruction::Kind::Store;
        const bool isPlain = isAccess && !access.handler && !(traits.mode.variant & isIndexed) && !traits.isAsync &&
                             traits.componentBytes >= 4;
        const Array* array = isPlain ? arrayNamedBy(access.operands[0]) : nullptr;
        if (!array || !array->isLocal() || array->startsUnset || array->isInFrame)
            return std::nullopt;
        const Address address = *m_unit.constantIn(access.operands[0]) + access.immediate;
        const auto offset = static_cast<std::int64_t>(address - array->base());
        const bool fits = offset >= 0 && offset <= array->facts.bytes - traits.accessBytes() &&
                          address % static_cast<Address>(traits.accessBytes()) == 0;
        return fits ? std::optional(Place{array, address}) : std::nullopt;
    }

    void examine(const ir::Block& block) {
        std::set<Address> stored;
        for (const ir::Instruction& instruction : block.body) {
            const std::optional<Place> place = placeOf(instruction);
            // Any other use of an array's address may reach all of it.
            keepInMemory(std::span(instruction.operands).subspan(place ? 1 : 0));
            if (!place)
                continue;
            const int bytes = instruction.traits.componentBytes;
            // Components of one size are either at the same place or apart.
            bool isPassedOn = m_componentBytes.try_emplace(place->array, bytes).first->second == bytes;
            for (int component = 0; component < instruction.traits.components; ++component) {
                const Address address = place->address + static_cast<Address>(component * bytes);
                if (instruction.kind == ir::Instruction::Kind::Store)
                    stored.insert(address);
                isPassedOn &= stored.contains(address);
            }
            if (!isPassedOn)
                m_inMemory.insert(place->array);
        }
        keepInMemory(block.exit.operands);
    }

    Image& m_image;
    ir::Unit& m_unit;
    std::set<const Array*> m_inMemory;
    std::map<const Array*, int> m_componentBytes;
};

} // namespace

void keepTemporariesInRegisters(Image& image, ir::Unit& unit) {
    Temporaries temporaries(image, unit);
    for (ir::Block& block : unit.functions[0].blocks)
        temporaries.moveToRegisters(block);
}

} // namespace kp::sim
