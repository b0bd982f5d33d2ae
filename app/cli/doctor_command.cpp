#include "doctor_command.h"

#include "doctor/diagnosis_json.h"
#include "platform/format.h"
#include "platform/interrupt.h"
#include "platform/system.h"
#include "syntax/text.h"
#include "terminal.h"

namespace kp {

namespace {

std::string describeCompiler(const NvrtcReach& compiler) {
    return formatted("{}, for compute capability {} to {}", compiler.versionText(),
                     capabilityText(compiler.architectures.front()), capabilityText(compiler.architectures.back()));
}

std::string describe(const Diagnosis& found) {
    std::string text;
    const auto row = [&text](std::string_view name, std::string_view what) {
        text += formatted("{:<9} {}\n", name, what.empty() ? "not found" : what);
    };
    row("kpad", KERNELPAD_VERSION);
    if (found.nvrtc) {
        row("NVRTC", describeCompiler(*found.nvrtc));
        row("", found.nvrtcPath);
        row("headers", found.headersPath);
    } else {
        row("NVRTC", found.whyNoNvrtc);
    }
    row("nvcc", found.nvcc ? describeCompiler(*found.nvcc) : found.whyNoNvcc);
    if (found.nvcc)
        row("", found.nvccPath);
    row("g++", found.hostCompilerPath);
    row("pip", found.lacksPip ? "" : "found");
    row("sandbox", found.whyNoConfinement.empty() ? "Landlock and seccomp" : "");
    row("nvdisasm", found.disassemblerPath);
    row("LLVM", found.llvmPath.empty() ? "" : found.llvmPath + ", so the simulator compiles hot kernels");
    if (found.driverVersion > 0)
        row("driver", "for CUDA " + found.driverText());
    if (found.gpus.empty())
        row("GPU", found.whyNoGpu);
    for (const Diagnosis::Gpu& gpu : found.gpus) {
        const std::string reason = found.nvrtc ? whyUnsuited(*found.nvrtc, gpu, found.driverVersion) : "";
        row(gpu.id, formatted("{}, compute capability {}{}", gpu.name, capabilityText(gpu.computeCapability),
                              found.nvrtc && reason.empty() ? ": suits this NVRTC" : ""));
        if (!reason.empty())
            row("", reason);
    }
    const Advice advice = adviceFor(found);
    text += !found.nvrtc                   ? "\nNo kernel can be compiled.\n"
            : !advice.kernels.text.empty() ? "\nKernels run on the simulator, but this NVRTC does not suit every GPU.\n"
            : found.gpus.empty()           ? "\nReady: kernels run on the simulator.\n"
                                           : "\nReady: kernels run on the GPU and on the simulator.\n";
    if (found.nvrtc)
        text += found.runsPrograms() ? "Whole programs run too.\n" : "Whole programs, with a main(), do not run yet.\n";
    for (const std::string& step : advice.steps)
        text += formatted("- {}\n", step);
    return printable(text);
}

/// False after Ctrl+C.
bool fetchWithProgress(const Download& download) {
    const InterruptWatcher interrupt;
    const auto show = [&download](double share) {
        showStatusLine(
            share < 1 ? formatted("{}: {:.0f} of {} MB", download.title, share * download.megabytes, download.megabytes)
                      : download.title + ": unpacking");
    };
    try {
        const bool isDone = fetch(download, show, interrupt.token());
        showStatusLine("");
        writeDiagnostic(formatted("{} {}.\n", download.title, isDone ? "is fetched" : "was not fetched"));
        return isDone;
    } catch (...) {
        showStatusLine("");
        throw;
    }
}

} // namespace

ExitStatus runDoctorCommand(const Arguments& arguments) {
    const bool isNamed = arguments.fetch && !arguments.fetch->empty();
    Diagnosis found = isNamed ? Diagnosis{} : diagnose();
    const Downloads offers = isNamed ? std::vector{&downloadNamed(*arguments.fetch)} : adviceFor(found).offers;
    const auto print = [&] { writeOutput((arguments.json ? diagnosisJson : describe)(found)); };
    if (!arguments.fetch)
        print();

    const auto asksAndAgrees = [&] {
        return !arguments.json && !found.lacksPip &&
               userAgrees(formatted("\n{}\nFetch {} now?", termsOf(offers), titlesOf(offers)));
    };
    const bool fetches = !offers.empty() && (arguments.fetch || asksAndAgrees());
    if (fetches) {
        if (arguments.fetch)
            writeDiagnostic(printable(termsOf(offers)) + '\n');
        for (const Download* offer : offers) {
            if (!fetchWithProgress(*offer))
                return ExitStatus::Interrupted;
        }
        found = diagnoseThrough(runningProgram());
    }
    if (fetches || arguments.fetch)
        print();
    return adviceFor(found).kernels.text.empty() ? ExitStatus::Clean : ExitStatus::Unavailable;
}

} // namespace kp
