#include "sim/decode/image.h"

#include "compile/shared_types.h"
#include "compile/subscripts.h"
#include "ptx/dwarf_types.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace kp::sim {

namespace {

bool hasData(const Type& type) {
    const Type& element = type.element();
    return element.kind == Type::Kind::Struct ? std::ranges::any_of(element.fields, hasData, &Field::type)
                                              : element.kind != Type::Kind::Opaque;
}

/// The string of an assert() or another macro may quote the marks of subscripts, and gets the user's own text back.
std::vector<std::byte> initialBytesOf(const ptx::Variable& variable) {
    const bool isStringLiteral = variable.name.starts_with("$str");
    if (!isStringLiteral)
        return variable.initial;
    const std::string text =
        withoutSubscriptMarks({reinterpret_cast<const char*>(variable.initial.data()), variable.initial.size()});
    const std::span bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

} // namespace

Image::Image(std::string_view ptx, const Program& program, Memory& memory, const VectorUnit& unit)
    : m_module(ptx::parse(ptx)), m_memory(memory), m_unit(unit), m_stackUse(program), m_restricted(program) {
    for (int number = 0; number < std::ssize(m_module.functions); ++number) {
        m_functions[m_module.functions[number].name] = number;
        m_addresses[m_module.functions[number].name] = addressOfFunction(number);
    }
    placeVariables(program);
    readLocals();
    findIndirectTargets();
}

void Image::placeVariables(const Program& program) {
    std::vector<std::pair<const ptx::Variable*, std::byte*>> placed;
    for (const ptx::Variable& variable : m_module.variables) {
        if (variable.space != ptx::Space::Global && variable.space != ptx::Space::Constant)
            continue;
        const Array& array = m_memory.allocate(
            {.space = variable.space == ptx::Space::Global ? ArrayFacts::Space::Global : ArrayFacts::Space::Constant,
             .name = ptx::sourceName(variable.name),
             .bytes = static_cast<std::int64_t>(variable.size),
             .elementBytes = elementBytesOfVariable(program, variable.name),
             .shape = extentsOfVariable(program, variable.name)});
        std::ranges::copy(initialBytesOf(variable), array.host);
        m_addresses[variable.name] = array.base();
        placed.emplace_back(&variable, array.host);
    }
    for (const auto& [variable, host] : placed) {
        for (const ptx::Relocation& relocation : variable->relocations) {
            const Address bits = (addressOf(relocation.symbol) + relocation.addend) >> relocation.shift;
            std::memcpy(host + relocation.offset, &bits, std::min(relocation.size, sizeof bits));
        }
    }
}

void Image::useVariablesOf(const Image& other) {
    for (const ptx::Variable& variable : m_module.variables) {
        // Strings are named by numbers, which each compile gives out anew.
        const Address theirs = variable.name.starts_with('$') ? 0 : other.addressOf(variable.name);
        if (theirs != 0 && std::cmp_equal(m_memory.regionOf(theirs).array->facts.bytes, variable.size))
            m_addresses[variable.name] = theirs;
    }
}

void Image::readLocals() {
    const ptx::Dwarf dwarf(m_module);
    m_variables = ptx::variablesOfFunctions(m_module, dwarf);
    for (const auto& [function, variables] : m_variables) {
        for (const ptx::SourceVariable& pointer : variables) {
            if (pointer.name.starts_with(sharedTypePrefix) && !pointer.type.inner.empty())
                m_types.emplace(pointer.name.substr(sharedTypePrefix.size()), pointer.type.target());
        }
    }
    for (const auto& [place, entry] : dwarf.entries()) {
        const ptx::DwarfValue* location = entry.find(ptx::DwarfAttribute::Location);
        if (!location || location->text.empty() || entry.tag == ptx::DwarfTag::Subprogram)
            continue;
        if (!location->text.starts_with("__local_depot")) {
            if (entry.tag == ptx::DwarfTag::Variable &&
                m_module.userFiles.contains(entry.number(ptx::DwarfAttribute::File)))
                m_types.emplace(ptx::sourceName(location->text), ptx::typeOf(dwarf, entry));
            continue;
        }
        // The variable of an inlined function is described once, elsewhere.
        const ptx::DwarfEntry* origin = dwarf.follow(entry, ptx::DwarfAttribute::AbstractOrigin);
        const ptx::DwarfEntry& described = origin ? *origin : entry;
        const Type type = ptx::typeOf(dwarf, described);
        // An object without data is copied all the same.
        const bool startsUnset = described.tag == ptx::DwarfTag::Variable &&
                                 m_module.userFiles.contains(described.number(ptx::DwarfAttribute::File)) &&
                                 hasData(type);
        m_locals[location->text].push_back({described.text(ptx::DwarfAttribute::Name),
                                            static_cast<std::int64_t>(ptx::offsetIn(*location)),
                                            static_cast<std::int64_t>(type.size), type, startsUnset});
    }
}

const std::string* Image::variableIn(const ptx::Function& function, const std::string& reg) const {
    for (const ptx::SourceVariable& variable : variablesOf(function)) {
        if (findNamed(variable.registers, reg))
            return &variable.name;
    }
    return nullptr;
}

std::span<const ptx::SourceVariable> Image::variablesOf(const ptx::Function& function) const {
    const auto found = m_variables.find(function.name);
    return found == m_variables.end() ? std::span<const ptx::SourceVariable>() : found->second;
}

const Type* Image::typeOfVariable(const ArrayFacts& array) const {
    // Several kernels may each have one of this name.
    const auto [first, last] = m_types.equal_range(array.name);
    const auto fitting =
        std::find_if(first, last, [&](const auto& entry) { return std::cmp_equal(entry.second.size, array.bytes); });
    return first == last ? nullptr : &(fitting == last ? first : fitting)->second;
}

std::vector<LocalVariable> Image::localsIn(const ptx::Variable& depot) const {
    const auto size = static_cast<std::int64_t>(depot.size);
    const auto known = m_locals.find(depot.name);
    std::vector<LocalVariable> named = known == m_locals.end() ? std::vector<LocalVariable>{} : known->second;
    std::ranges::sort(named, {},
                      [](const LocalVariable& variable) { return std::pair(variable.offset, -variable.bytes); });
    std::vector<LocalVariable> all;
    std::int64_t end = 0;
    for (const LocalVariable& variable : named) {
        if (variable.offset < end || variable.bytes == 0 || variable.offset + variable.bytes > size)
            continue;
        if (variable.offset > end)
            all.push_back({.offset = end, .bytes = variable.offset - end});
        all.push_back(variable);
        end = variable.offset + variable.bytes;
    }
    if (end < size || all.empty())
        all.push_back({.offset = end, .bytes = size - end});
    return all;
}

void Image::findIndirectTargets() {
    std::set<int> targets;
    for (const ptx::Variable& variable : m_module.variables) {
        for (const ptx::Relocation& relocation : variable.relocations)
            targets.insert(functionNumber(relocation.symbol));
    }
    for (const ptx::Function& function : m_module.functions) {
        for (const ptx::Statement& statement : function.body) {
            for (const ptx::Operand& operand : statement.operands) {
                if (operand.kind == ptx::Operand::Kind::Symbol && statement.opcode != "call")
                    targets.insert(functionNumber(operand.name));
            }
        }
    }
    std::ranges::copy_if(targets, std::back_inserter(m_indirectTargets), [this](int number) {
        return number >= 0 && m_module.functions[number].isDefined && !m_module.functions[number].isKernel;
    });
}

const Operation* Image::operation(const std::string& mnemonic) {
    const auto [place, isNew] = m_operations.try_emplace(mnemonic);
    std::optional<Operation>& found = place->second;
    if (isNew)
        found = findOperation(m_unit.rows, mnemonic);
    if (isNew && !found)
        found = findOperation(instructionRows(), mnemonic);
    return found ? &*found : nullptr;
}

const Operation* Image::comparingBranch(const std::string& mnemonic) {
    const auto [place, isNew] = m_comparingBranches.try_emplace(mnemonic);
    if (isNew)
        place->second = findOperation(m_unit.comparingBranches, mnemonic);
    return place->second ? &*place->second : nullptr;
}

Address Image::addressOf(const std::string& symbol) const {
    const auto found = m_addresses.find(symbol);
    return found == m_addresses.end() ? 0 : found->second;
}

const ptx::Variable* Image::sharedVariable(const std::string& symbol) const {
    const ptx::Variable* variable = findNamed(m_module.variables, symbol);
    return variable && variable->space == ptx::Space::Shared ? variable : nullptr;
}

int Image::functionNumber(const std::string& symbol) const {
    const auto found = m_functions.find(symbol);
    return found == m_functions.end() ? -1 : found->second;
}

} // namespace kp::sim
