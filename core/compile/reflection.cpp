#include "compile/reflection.h"

#include "platform/format.h"
#include "ptx/dwarf_types.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

using ptx::DwarfAttribute;
using ptx::DwarfEntry;
using ptx::DwarfTag;

constexpr std::string_view typeProbePrefix = "__kernelpad_type_";

Kernel kernelOf(const ptx::Function& function, const ptx::Module& module, const ptx::Dwarf& dwarf,
                const DwarfEntry* entry) {
    Kernel kernel{.name = ptx::sourceName(function.name), .symbol = function.name, .launchBound = function.maxThreads};
    std::vector<const DwarfEntry*> described;
    if (entry) {
        kernel.line = module.userLine(entry->number(DwarfAttribute::File), entry->number(DwarfAttribute::Line));
        kernel.isLibrarys = kernel.line == 0;
        std::ranges::copy_if(entry->children, std::back_inserter(described),
                             [](const DwarfEntry* child) { return child->tag == DwarfTag::Parameter; });
    }
    for (const int index : function.parameters) {
        const ptx::Variable& declared = function.variables[index];
        Parameter parameter{.offset = roundUp(kernel.parameterBytes, declared.alignment)};
        if (described.size() == function.parameters.size()) {
            const DwarfEntry& description = *described[kernel.parameters.size()];
            parameter.name = description.text(DwarfAttribute::Name);
            parameter.type = ptx::typeOf(dwarf, description);
        }
        if (parameter.type.size != declared.size)
            parameter.type = {.name = parameter.type.name, .size = declared.size};
        kernel.parameterBytes = parameter.offset + declared.size;
        kernel.parameters.push_back(std::move(parameter));
    }
    return kernel;
}

/// The number before `unit` in "Used 24 registers, 128 bytes smem", or 0.
std::int64_t amountBefore(std::string_view line, std::string_view unit) {
    const std::size_t end = line.find(unit);
    if (end == std::string_view::npos || end == 0)
        return 0;
    const std::size_t start = line.rfind(' ', end - 1) + 1;
    return parseInteger(line.substr(start, end - start)).value_or(0);
}

} // namespace

std::string probeFile(std::size_t number) { return formatted("<type {}>", number); }

std::string typeProbe(std::size_t number, std::string_view typeName) {
    return formatted("\n\n#line 1 \"{0}\"\nusing {1}{2}_t = {3}; __device__ {1}{2}_t* {1}{2}; __device__ char "
                     "{1}{2}_size[sizeof({1}{2}_t) > 0];\n",
                     probeFile(number), typeProbePrefix, number, typeName);
}

void reflect(Program& program, const std::vector<std::string>& typeNames, const std::vector<NamedExpr>& instances) {
    const ptx::Module module = ptx::parse(program.debugPtx);
    const ptx::Dwarf dwarf(module);
    std::map<std::string, const DwarfEntry*> bySymbol;
    for (const auto& [place, entry] : dwarf.entries()) {
        if (entry.tag == DwarfTag::Subprogram && entry.find(DwarfAttribute::LowPc))
            bySymbol[entry.text(entry.find(DwarfAttribute::LinkageName) ? DwarfAttribute::LinkageName
                                                                        : DwarfAttribute::Name)] = &entry;
        else if (entry.tag == DwarfTag::Variable)
            bySymbol[entry.text(DwarfAttribute::Location)] = &entry;
    }

    for (const ptx::Function& function : module.functions) {
        if (!function.isKernel || !function.isDefined)
            continue;
        Kernel kernel = kernelOf(function, module, dwarf, bySymbol[function.name]);
        const std::size_t before = program.kernels.size();
        for (const NamedExpr& instance : instances) {
            if (instance.value == function.name)
                program.kernels.emplace_back(kernel).name = instance.name;
        }
        // CUB's headers bring a kernel of their own, which only host code can launch.
        if (program.kernels.size() == before && (!program.executable.empty() || !kernel.name.starts_with("cub::")))
            program.kernels.push_back(std::move(kernel));
    }
    std::ranges::stable_sort(program.kernels, {}, &Kernel::line);

    for (const ptx::Variable& variable : module.variables) {
        const DwarfEntry* entry = bySymbol[variable.name];
        if (!entry || variable.space == ptx::Space::Shared)
            continue;
        if (variable.name.starts_with(typeProbePrefix)) {
            const auto number = parseInteger(std::string_view(variable.name).substr(typeProbePrefix.size()));
            if (Type pointer = ptx::typeOf(dwarf, *entry);
                number && *number < std::ssize(typeNames) && !pointer.inner.empty()) {
                pointer.inner[0].name = typeNames[*number];
                program.types.push_back({typeNames[*number], pointer.target()});
            }
        } else if ((module.userFiles.contains(entry->number(DwarfAttribute::File)) &&
                    !variable.name.starts_with("_ZZ")) ||
                   ptx::typeOf(dwarf, *entry).name.starts_with("texture<")) {
            program.variables.push_back({ptx::sourceName(variable.name), variable.name, ptx::typeOf(dwarf, *entry),
                                         variable.space == ptx::Space::Constant});
        }
    }
}

void readResourceUsage(Program& program, std::string_view log) {
    std::string_view symbol;
    std::string_view framed; // The function whose stack frame comes next.
    std::int64_t spilledBytes = 0;
    for (const std::string_view line : splitLines(log)) {
        if (line.starts_with("ptxas") && line.find("Compiling entry function '") != std::string_view::npos) {
            symbol = line.substr(line.find('\'') + 1);
            symbol = symbol.substr(0, symbol.find('\''));
        }
        if (line.find("Function properties for ") != std::string_view::npos)
            framed = trimmed(line.substr(line.rfind(' ')));
        if (const std::int64_t bytes = amountBefore(line, " bytes stack frame"); bytes > 0 && framed != symbol)
            program.stackFrames.push_back({std::string(framed), bytes});
        // A kernel's own figure comes just before its registers, and those of the functions that it calls after them.
        if (line.find(" bytes spill stores") != std::string_view::npos)
            spilledBytes = amountBefore(line, " bytes spill stores");
        if (!line.starts_with("ptxas") || line.find(": Used ") == std::string_view::npos)
            continue;
        for (Kernel& kernel : program.kernels) {
            if (kernel.symbol != symbol)
                continue;
            kernel.registers = static_cast<int>(amountBefore(line, " registers"));
            kernel.staticSharedBytes = amountBefore(line, " bytes smem");
            kernel.localBytes = amountBefore(line, " bytes cumulative stack size");
            kernel.spilledBytes = spilledBytes;
            kernel.barriers = static_cast<int>(amountBefore(line, " barriers"));
        }
    }
}

std::vector<std::string> kernelTemplatesIn(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    std::vector<std::string> names;
    bool isTemplate = false;
    bool isKernel = false;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        const bool declarationEnds = word == ";" || word == "{" || word == "}";
        isTemplate = !declarationEnds && (isTemplate || (word == "template" && tokens[at + 1].text == "<"));
        isKernel = !declarationEnds && (isKernel || word == "__global__");
        if (isTemplate && isKernel && tokens[at].kind == Token::Kind::Name && tokens[at + 1].text == "(" &&
            !word.starts_with("__")) {
            if (std::ranges::find(names, word) == names.end())
                names.emplace_back(word);
            isKernel = false;
        }
    }
    return names;
}

} // namespace kp
