// The code that keeps the Bounds of each pointer register beside it.
#include "gpu/instrument/function_instrumenter.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::gpu {

namespace {

std::string setBounds(std::string_view of, std::string_view start, std::string_view bytes, std::string_view array) {
    return formatted("mov.u64 %kpStart{0}, {1}; mov.u64 %kpBytes{0}, {2}; mov.u64 %kpArray{0}, {3};\n", of, start,
                     bytes, array);
}

/// Every access fails the quick test against these, and is then looked up in the table of arrays.
std::string setUnknownBounds(std::string_view of) { return setBounds(of, "0", "0", "-1"); }

} // namespace

std::size_t numberOfArray(const ptx::Variable& variable, const Program& program, Instrumented& result) {
    const auto number =
        static_cast<std::size_t>(std::ranges::find(result.arraySymbols, variable.name) - result.arraySymbols.begin());
    if (number < result.arraySymbols.size())
        return number;
    using Space = ArrayFacts::Space;
    result.arraySymbols.push_back(variable.name);
    result.arrays.push_back({.space = variable.space == ptx::Space::Global     ? Space::Global
                                      : variable.space == ptx::Space::Constant ? Space::Constant
                                      : variable.isExtern                      ? Space::DynamicShared
                                                                               : Space::Shared,
                             .name = ptx::sourceName(variable.name),
                             .bytes = static_cast<std::int64_t>(variable.size),
                             .elementBytes = elementBytesOfVariable(program, variable.name)});
    return number;
}

std::string FunctionInstrumenter::copyBounds(const std::string& of, const Operand& from) const {
    if (from.kind != Operand::Kind::Register)
        return setUnknownBounds(of);
    return setBounds(of, formatted("%kpStart{}", from.index), formatted("%kpBytes{}", from.index),
                     formatted("%kpArray{}", from.index));
}

std::string FunctionInstrumenter::boundsOfSymbol(const std::string& of, const Operand& symbol) {
    const ptx::Variable* variable = symbol.kind == Operand::Kind::Variable ? &m_function.variables[symbol.index]
                                                                           : findNamed(m_module.variables, symbol.name);
    if (!variable || variable->space == ptx::Space::Parameter || variable->space == ptx::Space::Local)
        return setUnknownBounds(of);
    const std::string array = std::to_string(numberOfArray(*variable, m_program, m_result));
    if (variable->space == ptx::Space::Shared && variable->isExtern)
        return "mov.u32 %kpWord, %dynamic_smem_size; cvt.u64.u32 %kpWide, %kpWord;\n" +
               setBounds(of, variable->name, "%kpWide", array);
    return setBounds(of, variable->name, std::to_string(variable->size), array);
}

/// The host passes them in kp_extra, for those pointers that are asked for here.
std::string FunctionInstrumenter::boundsOfArgument(const std::string& of, std::size_t offset) {
    std::vector<std::size_t>& offsets = m_result.pointerArguments[m_function.name];
    if (std::ranges::count(offsets, offset) == 0)
        offsets.push_back(offset);
    const std::size_t at = extraHeaderBytes + sizeof(Bounds) * (std::ranges::find(offsets, offset) - offsets.begin());
    return formatted("ld.param.u64 %kpStart{0}, [kp_extra+{1}]; ld.param.u64 %kpBytes{0}, [kp_extra+{2}]; "
                     "ld.param.u64 %kpArray{0}, [kp_extra+{3}];\n",
                     of, at, at + offsetof(Bounds, bytes), at + offsetof(Bounds, array));
}

std::string FunctionInstrumenter::boundsUpdate(const Statement& statement, int reg) {
    using Origin = ptx::Provenance::Origin;
    const std::string of = std::to_string(reg);
    const Origin origin = m_provenance.originOf(statement);
    // A start goes from one address space to another with its pointer. Global addresses are the same in both.
    const std::string converted = statement.opcode == "cvta" && !statement.has("global")
                                      ? formatted("{0} %kpStart{1}, %kpStart{1};\n", statement.mnemonic(), of)
                                      : "";
    switch (origin.kind) {
    case Origin::Kind::Operand: return copyBounds(of, statement.operands[origin.place]) + converted;
    case Origin::Kind::Symbol: return boundsOfSymbol(of, statement.operands[1]) + converted;
    case Origin::Kind::Choice: {
        std::string text = copyBounds("A", statement.operands[1]) + copyBounds("B", statement.operands[2]);
        for (const std::string_view part : {"%kpStart", "%kpBytes", "%kpArray"})
            text += formatted("selp.u64 {0}{1}, {0}A, {0}B, {2};\n", part, of, textOf(statement.operands[3]));
        return text;
    }
    case Origin::Kind::Argument: return boundsOfArgument(of, origin.place);
    case Origin::Kind::Lookup:
        return formatted("{{ .param .b64 kp0; .param .align 8 .b8 kp1[24]; st.param.b64 [kp0], {1}; "
                         "call (kp1), kp_find, (kp0); ld.param.b64 %kpStart{0}, [kp1]; "
                         "ld.param.b64 %kpBytes{0}, [kp1+8]; ld.param.b64 %kpArray{0}, [kp1+16]; }}\n",
                         of, m_function.registers[reg].name);
    default: return setUnknownBounds(of);
    }
}

} // namespace kp::gpu
