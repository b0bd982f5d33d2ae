#include "share/export_program.h"

#include "compile/headers.h"
#include "model/wording.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "share/main_writer.h"
#include "share/single_file.h"
#include "share/source_for_nvcc.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// The basics, and each of resources/export/helpers/ that main() names.
std::string helpersFor(std::string_view main) {
    std::string used;
    for (const Resource& helper : resourcesUnder("resources/export/helpers/")) {
        const std::string_view file = helper.path.substr(helper.path.rfind('/') + 1);
        if (main.find(formatted("kp::{}", file.substr(0, file.find('.')))) != std::string_view::npos)
            used += formatted("{}\n", helper.text);
    }
    std::string text(resource("resources/export/basics.h"));
    return text.insert(text.rfind("} // namespace"), used);
}

std::string heading(const Setup& setup, const Plan& plan, std::string_view source) {
    std::string text;
    for (const std::string_view line : splitLines(setup.title))
        text += formatted("// {}.\n", printable(line));
    if ((setup.reference && !canExportReference(plan)) || hasRecordedAnswers(setup))
        text += "// It does not compare its results with the playground's reference or recorded answers.\n";
    text += "// Exported from Kernelpad. Build it with\n//     nvcc -arch=native";
    if (source.find("constexpr") != std::string_view::npos || source.find("std::") != std::string_view::npos)
        text += " --expt-relaxed-constexpr";
    for (const std::string& option : setup.options)
        text += " " + option;
    return text + " FILE.cu\n\n";
}

} // namespace

bool preventsExport(const Finding& finding) {
    return finding.severity == Severity::Error && finding.kind != FindingKind::LaunchConfig;
}

std::optional<std::string> mainFor(std::string_view source, const Setup& setup, const Program& program,
                                   const DeviceInfo& device) {
    if (!program.compiled)
        return std::nullopt;
    const Plan plan = makePlan(setup, &program, device);
    if (std::ranges::any_of(plan.check.findings, preventsExport))
        return std::nullopt;
    const std::string main = MainWriter(setup, program, plan, source).write("");
    return helpersFor(main) + '\n' + main;
}

std::string exportProgram(std::string_view source, const Setup& setup, const Program& program, const DeviceInfo& device,
                          const std::string& folder) {
    if (setup.program) {
        std::vector<std::string> command = furtherSourcesAmong(program.files);
        command.insert(command.begin(), "nvcc -arch=native FILE.cu");
        throw InputError("this playground is a whole program already; build it in its folder with " +
                         joined(command, " "));
    }
    if (!program.compiled)
        throw InputError("the source does not compile");
    const Plan plan = makePlan(setup, &program, device);
    for (const Finding& finding : plan.check.findings) {
        if (preventsExport(finding))
            throw InputError(finding.message);
    }
    const std::string kernels = sourceForNvcc(
        asSingleFile(compileRequestFor(std::string(source), setup, device, folder), program.files), setup, device);
    const std::string main = MainWriter(setup, program, plan, kernels).write(folder);
    return formatted("{}{}\n{}\n{}", heading(setup, plan, kernels), helpersFor(main), kernels, main);
}

} // namespace kp
