#include "fuzzer.h"
#include "ptx/dwarf_variables.h"

void kp::fuzz(std::string_view bytes) {
    const ptx::Module module = ptx::parse(bytes);
    for (const ptx::Function& function : module.functions) {
        for (const ptx::Statement& statement : function.body) {
            require(statement.begin < statement.end && statement.end <= bytes.size(), "a statement lies in the text");
            for (const ptx::Operand& operand : statement.operands) {
                require(operand.kind != ptx::Operand::Kind::Register || operand.index < std::ssize(function.registers),
                        "a register exists");
                require(operand.kind != ptx::Operand::Kind::Label || operand.index < std::ssize(function.labels),
                        "a label exists");
            }
        }
    }
    // The labels in debug data exist only as text, so the fuzzer of DWARF does not reach what reads them.
    ptx::variablesOfFunctions(module, ptx::Dwarf(module));
}
