// What nvcc, g++, the linker, the assembler and the disassembler print. A source can put any text into that.

#include "compile/diagnostics.h"
#include "compile/listing.h"
#include "compile/probes.h"
#include "compile/program/device_variables.h"
#include "compile/program/linking.h"
#include "compile/program/missing_libraries.h"
#include "compile/reflection.h"
#include "fuzzer.h"
#include "ptx/module.h"
#include "two_parts.h"

#include <algorithm>

void kp::fuzz(std::string_view bytes) {
    const auto [log, source] = twoPartsOf(bytes);
    const SourceFile files[] = {{.text = std::string(source)}};

    std::vector<Finding> findings = explainLinkErrors(log);
    for (const bool isWholeProgram : {false, true})
        std::ranges::transform(parseDiagnostics(log, files, isWholeProgram), std::back_inserter(findings),
                               &Diagnostic::finding);
    explainMissingLibraries(findings, [](std::string_view) { return true; });
    for (const Finding& finding : findings) {
        require(finding.line >= 0, "a finding's line is one that can be shown");
        describeLine(finding.line, files);
    }
    StagedProgram staged{.files = {{ptx::nameOfUserFile(0), files[0].text}}};
    probeDeviceVariables(staged, findings);

    Probes probes(files, true);
    probes.addTo(source, 0);
    if (probes.mayHaveCaused(log))
        probes.dropSome(log);

    Program program{.kernels = {{.symbol = "_Z4fillPfi"}}};
    readResourceUsage(program, log);
    parseSass(log);
}
