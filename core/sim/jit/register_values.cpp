#include "sim/jit/register_values.h"

#include "sim/events.h"

namespace kp::sim::jit {

Value RegisterValues::partOf(ir::Register reg, Form form) const {
    const Width width = m_kernel.unit.registers[reg].width;
    if (width == Width::Predicate)
        return {form.isVector() ? "i32" : "i1"};
    return {width == Width::Word ? "i32" : "i64", form.isVector() ? warpSize : 1};
}

const std::vector<Value>& RegisterValues::variablesOf(ir::Register reg) {
    std::vector<Value>& variables = m_variables[reg];
    const Form form = m_analysis.formOf(reg);
    const Value part = partOf(reg, form);
    while (std::ssize(variables) < std::max(form.rows, 1))
        variables.push_back(m_out.variable(part.element, part.lanes));
    return variables;
}

Pattern RegisterValues::generalised(Pattern value, Form form) {
    const Form from = value.form;
    if (from == form)
        return value;
    const Value first = value.parts[0];
    if (!form.isVector())
        return {form, {first, m_out.binary("add", first, halfWarp * from.step)}};
    if (first.element == "i1")
        return {form, {m_out.resize(first, "i32", true)}};
    std::array<std::int64_t, warpSize> rows{};
    std::array<std::int64_t, warpSize> steps{};
    for (int lane = 0; lane < warpSize; ++lane) {
        rows[lane] = lane / from.lanesOfRow();
        steps[lane] = lane % from.lanesOfRow() * from.step;
    }
    const Value starts = m_out.vectorOf(value.parts);
    const Value spread = m_out.shuffle(starts, starts, rows);
    return {form, {from.step == 0 ? spread : m_out.binary("add", spread, Writer::constants(first.element, steps))}};
}

Pattern RegisterValues::readInvariant(ir::Register reg) {
    const Form form = m_analysis.formOf(reg);
    const Value part = partOf(reg, form);
    const Slot slot = m_kernel.file.slots[reg];
    Pattern value{form};
    for (int row = 0; row < std::max(form.rows, 1); ++row) {
        const Value place = m_out.offset(m_file, slot.offset + row * bytesOf(slot.width) / 2);
        value.parts.push_back(part.element == "i1" ? m_out.resize(m_out.loadFixed(place, "i32"), "i1")
                                                   : m_out.loadFixed(place, part.element, part.lanes));
    }
    return value;
}

Pattern RegisterValues::read(ir::Register reg, Form form, Nans nans) {
    if (const std::optional<std::int64_t> constant = m_analysis.constantIn(reg)) {
        const Value part = partOf(reg, form);
        const bool isPredicate = m_kernel.unit.registers[reg].width == Width::Predicate;
        return {form,
                std::vector(std::max(form.rows, 1), Writer::bitPattern(part, isPredicate ? -*constant : *constant))};
    }
    if (m_kernel.unit.registers[reg].isInvariant)
        return generalised(readInvariant(reg), form);
    Pattern value{m_analysis.formOf(reg)};
    const Value part = partOf(reg, value.form);
    for (const Value& variable : variablesOf(reg)) {
        const Value held = m_out.load(variable, part.element, part.lanes);
        value.parts.push_back(m_analysis.hasRawNans(reg) && nans == Nans::Canonical ? withCanonicalNans(m_out, held)
                                                                                    : held);
    }
    return generalised(std::move(value), form);
}

void RegisterValues::write(ir::Register reg, Pattern value, const std::optional<Value>& lanes, Nans nans) {
    for (Value& part : value.parts)
        part = nans == Nans::AsTheyAre && !m_analysis.hasRawNans(reg) ? withCanonicalNans(m_out, part) : part;
    value = generalised(std::move(value), m_analysis.formOf(reg));
    const std::vector<Value>& variables = variablesOf(reg);
    if (lanes) {
        Value& fresh = value.parts[0];
        const Value old = m_out.load(variables[0], fresh.element, fresh.lanes);
        const bool isMask = fresh.lanes == 1;
        fresh = isMask ? m_out.binary("xor", old, m_out.binary("and", m_out.binary("xor", old, fresh), *lanes))
                       : m_out.select(lanesOf(*lanes), fresh, old);
    }
    for (std::size_t part = 0; part < variables.size(); ++part)
        m_out.store(value.parts[part], variables[part]);
}

void RegisterValues::copyToFile(ir::Register reg) {
    if (!m_kernel.unit.registers[reg].isInvariant)
        m_out.store(readVector(reg), m_out.offset(m_file, m_kernel.file.slots[reg].offset));
}

Pattern RegisterValues::readFromFile(ir::Register reg) {
    const Value part = partOf(reg, {});
    return {{}, {m_out.load(m_out.offset(m_file, m_kernel.file.slots[reg].offset), part.element, part.lanes)}};
}

std::uint32_t RegisterValues::parkedBytesOf(ir::Register reg) const {
    const Form form = m_analysis.formOf(reg);
    return form.isVector() ? std::max(bytesOf(m_kernel.unit.registers[reg].width), 8U) : 8 * form.rows;
}

void RegisterValues::park(ir::Register reg, const Value& place) {
    const Pattern value = read(reg, m_analysis.formOf(reg), Nans::AsTheyAre);
    for (int part = 0; part < std::ssize(value.parts); ++part)
        m_out.store(value.form.isVector() ? value.parts[0] : m_out.resize(value.parts[part], "i64"),
                    m_out.offset(place, 8 * part));
}

void RegisterValues::takeUp(ir::Register reg, const Value& place) {
    const Form form = m_analysis.formOf(reg);
    const Value part = partOf(reg, form);
    const std::vector<Value>& variables = variablesOf(reg);
    for (int row = 0; row < std::ssize(variables); ++row) {
        const Value value = form.isVector()
                                ? m_out.load(place, part.element, part.lanes)
                                : m_out.resize(m_out.load(m_out.offset(place, 8 * row), "i64"), part.element);
        m_out.store(value, variables[row]);
    }
}

} // namespace kp::sim::jit
