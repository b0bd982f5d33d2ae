#include "support/playground_run.h"

#include "compile/compile.h"
#include "formats/playground_file.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "run/devices.h"

namespace kp {

std::vector<Target> bothDevices() {
    return {{"sim"}, {"simUnchecked", "sim", false}, {"gpu", "gpu"}, {"gpuUnchecked", "gpu", false}};
}

std::vector<Target> simulatorTunings() {
    return {{"simWithoutPasses", "sim", true, {.decodePasses = false}},
            {"simCompiled", "sim", true, {.compiling = Compiling::AtOnce}},
            {"simCompiledUnchecked", "sim", false, {.compiling = Compiling::AtOnce}},
            {"simAvx2", "sim", false, {.instructionSet = InstructionSet::Avx2}},
            {"simPortable", "sim", true, {.instructionSet = InstructionSet::Portable}}};
}

std::string whyMissing(const Target& target) { return target.isGpu() ? listDevices().whyNoGpu : ""; }

void OnTarget::SetUp() {
    if (const std::string why = whyMissing(GetParam()); !why.empty())
        GTEST_SKIP() << why;
}

PlaygroundRun::PlaygroundRun(std::string_view file, const Target& target,
                             const std::function<void(RunRequest&)>& adjust, const RunControl& control) {
    const PlaygroundText text = splitPlayground(file);
    const ParsedSetup parsed = parseSetup(text.setup.value());
    if (hasErrors(parsed.findings))
        throw std::invalid_argument(parsed.findings.front().message);
    RunRequest request{.setup = parsed.setup, .device = target.device, .checks = target.checks};
    if (adjust)
        adjust(request);
    // Several targets in a row run the same playground.
    static CompileRequest lastRequest;
    static Program lastProgram;
    if (const CompileRequest wanted =
            compileRequestFor(text.sourceInPlace, request.setup, chooseDevice(request.device), request.folder);
        wanted != lastRequest) {
        lastProgram = compile(wanted);
        lastRequest = wanted;
    }
    request.program = lastProgram;
    m_engine = std::make_unique<LocalEngine>(target.tuning);
    report = m_engine->run(request, control);
    for (const Finding& finding : request.program.findings) {
        if (finding.kind != FindingKind::Compile || finding.severity == Severity::Error)
            report.findings.push_back(finding);
    }
}

std::vector<std::byte> PlaygroundRun::bytes(const std::string& buffer) const {
    const BufferReader reader = m_engine->buffer({buffer});
    std::vector<std::byte> all(reader.layout.denseBytes());
    reader.read(0, all);
    return all;
}

std::vector<double> PlaygroundRun::numbers(const std::string& buffer) const {
    const Type type = m_engine->buffer({buffer}).layout.type;
    const std::vector<Leaf> leaves = leavesOf(type);
    const std::vector<std::byte> all = bytes(buffer);
    std::vector<double> values;
    for (std::size_t at = 0; at < all.size(); at += type.size) {
        for (const Leaf& leaf : leaves)
            values.push_back(loadLeaf(leaf, &all[at]).real());
    }
    return values;
}

std::string PlaygroundRun::findingsText() const {
    std::string text;
    for (const Finding& finding : report.findings)
        text += formatted("{} {} at line {}: {}{}{}\n", nameOf(finding.severity), nameOf(finding.kind), finding.line,
                          finding.message, finding.hint.empty() ? "" : " | ", finding.hint);
    return text;
}

std::string playground(std::string_view source, std::string_view setup) {
    return joinPlayground(source, formatted("format = 1\n{}", setup));
}

} // namespace kp
