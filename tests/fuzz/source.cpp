// All that reads or rewrites a source before the compilers get it, and what a running program's findings read there.

#include "compile/probes.h"
#include "compile/program/callback_variables.h"
#include "compile/program/default_arguments.h"
#include "compile/program/device_variables.h"
#include "compile/program/further_sources.h"
#include "compile/program/staging.h"
#include "compile/reflection.h"
#include "fuzzer.h"
#include "host/runtime/source_lines.h"
#include "syntax/constants.h"
#include "syntax/device_code.h"
#include "syntax/functions.h"
#include "syntax/macros.h"
#include "syntax/syntax_tree.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

void requireSameLines(std::string_view changed, std::string_view source) {
    require(std::ranges::count(changed, '\n') == std::ranges::count(source, '\n'), "every line stays where it was");
}

void readFunctions(const std::string& source) {
    const std::vector<FunctionText> functions = functionsOf(source);
    if (functions.empty())
        return;
    const std::string& name = functions[source.size() % functions.size()].name;
    hostCodeOf(source, name);
    requireSameLines(withFunctionBlanked(source, name), source);
    withoutFunction(source, name);
    skeletonOf(source, {&name, 1});
}

void stage(const std::string& source) {
    const CompileRequest request{.source = source, .withHost = true};
    SourceTree tree(request, [](const std::string&) { return true; });
    Probes probes(tree.files(), true);
    StagedProgram staged = stageProgram(tree, addFurtherSources(tree, request), request, &probes);
    probeCallbackVariables(staged);
    requireSameLines(withoutRepeatedDefaults(source, tree.files()), source);
}

void askAboutLine(std::span<const SourceFile> files, int line) {
    host::SourceLines lines(files);
    for (const std::string& name : {lines.allocatedVariable(line, "cudaMalloc"), lines.assignedVariable(line),
                                    lines.subscriptedName(line), lines.declaredVector(line)}) {
        lines.elementOf(name, line);
        lines.declaresArray(name, line);
    }
    lines.ignoresResult(line, "cudaMalloc");
    lines.useOnDevice("x");
    lines.hasVolatileFlagOnHost();
}

} // namespace

void fuzz(std::string_view bytes) {
    std::string source = decodeText(bytes);
    std::erase(source, '\r');
    const SourceFile files[] = {{.text = source}};

    parseStatements(expandMacros(lex(source)));
    constantsOf(files);
    kernelTemplatesIn(source);
    requireSameLines(deviceCodeOf(source), source);
    requireSameLines(Probes(files, false).addTo(source, 0), source);
    readFunctions(source);
    askAboutLine(files, 1 + static_cast<int>(source.size() % (std::ranges::count(source, '\n') + 1)));
    try {
        stage(source);
    } catch (const FindingError& error) {
        require(!error.finding().message.empty(), "a refusal names its cause");
    }
}

} // namespace kp
