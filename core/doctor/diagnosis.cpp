#include "doctor/diagnosis.h"

#include "compile/disassembler.h"
#include "compile/installing.h"
#include "compile/nvcc.h"
#include "compile/nvrtc.h"
#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "platform/confinement.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/system.h"
#include "sim/jit/llvm.h"

#include <algorithm>

namespace kp {

namespace {

/// Returns the reason where `look` finds nothing.
std::string whyNot(const std::function<void()>& look) {
    try {
        look();
        return {};
    } catch (const Unavailable& reason) {
        return reason.what();
    }
}

std::int64_t suitedGpus(const NvrtcReach& nvrtc, const Diagnosis& diagnosis) {
    return std::ranges::count_if(diagnosis.gpus, [&](const Diagnosis::Gpu& gpu) {
        return whyUnsuited(nvrtc, gpu, diagnosis.driverVersion).empty();
    });
}

/// The first of those that suit the most GPUs.
const Download& bestNvrtcFor(const Diagnosis& diagnosis) {
    return *std::ranges::max_element(downloads(), {}, [&](const Download& download) {
        return download.reach ? suitedGpus(*download.reach, diagnosis) : -1;
    });
}

/// KERNELPAD_CUDA_HOME, where it would keep a fetched NVRTC from being found.
std::string folderThatHides(const Download& nvrtc) {
    const std::string chosen = environmentVariable("KERNELPAD_CUDA_HOME");
    return (std::filesystem::path(chosen) / "").lexically_normal() == (nvrtc.folder() / "").lexically_normal() ? ""
                                                                                                               : chosen;
}

std::string troubleOfKernels(const Diagnosis& diagnosis) {
    if (!diagnosis.nvrtc)
        return "Kernelpad compiles with NVIDIA's NVRTC, which was not found. It is needed with or without a GPU.";
    for (const Diagnosis::Gpu& gpu : diagnosis.gpus) {
        if (std::string reason = whyUnsuited(*diagnosis.nvrtc, gpu, diagnosis.driverVersion); !reason.empty())
            return reason;
    }
    return {};
}

Trouble troubleOfPrograms(const Diagnosis& diagnosis) {
    if (!diagnosis.whyNoConfinement.empty())
        return {.text = "Whole programs cannot run here.", .step = diagnosis.whyNoConfinement};
    if (!diagnosis.nvcc)
        return {.text = "A whole program is built with NVIDIA's nvcc, which was not found.",
                .cures = {&downloadNamed("nvcc")}};
    if (diagnosis.hostCompilerPath.empty())
        return {.text = "A whole program cannot be built yet."};
    return {};
}

void offer(Advice& advice, const Download& download, std::string_view purpose) {
    advice.offers.push_back(&download);
    advice.steps.push_back(
        formatted("Fetch {} {}: {} doctor --fetch {}", download.title, purpose, kpadCommand(), download.name));
}

void adviseOnKernels(const Diagnosis& diagnosis, Advice& advice) {
    advice.kernels.text = troubleOfKernels(diagnosis);
    const Download& best = bestNvrtcFor(diagnosis);
    const bool helps = !diagnosis.nvrtc || suitedGpus(*best.reach, diagnosis) > suitedGpus(*diagnosis.nvrtc, diagnosis);
    const std::string hiding = folderThatHides(best);
    if (helps && !hiding.empty()) {
        advice.steps.push_back(formatted(
            "KERNELPAD_CUDA_HOME names {}, so no other NVRTC is looked for. Unset it, or name a toolkit with {}.",
            hiding, best.title));
    } else if (helps) {
        advice.kernels.cures = {&best};
        offer(advice, best, diagnosis.nvrtc ? "for the GPU" : "to compile with");
    } else if (diagnosis.headersPath.empty() && hiding.empty()) {
        offer(advice, best, "with headers such as cuda_fp16.h");
    }
    for (const Diagnosis::Gpu& gpu : diagnosis.gpus) {
        if (!whyUnsuited(helps ? *best.reach : *diagnosis.nvrtc, gpu, diagnosis.driverVersion).empty())
            advice.steps.push_back(formatted(
                "No NVRTC that can be fetched serves {}. Use the simulator in its place: --device sim", gpu.id));
    }
    if (!advice.kernels.text.empty() && advice.kernels.cures.empty() && !advice.steps.empty())
        advice.kernels.step = advice.steps.front();
}

void adviseOnPrograms(const Diagnosis& diagnosis, Advice& advice) {
    advice.programs = troubleOfPrograms(diagnosis);
    if (!diagnosis.whyNoConfinement.empty()) {
        advice.steps.push_back(diagnosis.whyNoConfinement);
        return; // No compiler would help.
    }
    for (const Download* cure : advice.programs.cures)
        offer(advice, *cure, "to run whole programs");
    for (const Diagnosis::Gpu& gpu : diagnosis.gpus) {
        // The one that can be fetched is of CUDA 13.0.
        const NvrtcReach& nvcc = diagnosis.nvcc ? *diagnosis.nvcc : *downloadNamed("13.0").reach;
        if (!whyUnsuited(nvcc, gpu, diagnosis.driverVersion).empty())
            advice.steps.push_back(formatted("nvcc {} does not suit {} and its driver. To run whole programs there, "
                                             "install a CUDA toolkit that does; until then use --device sim.",
                                             nvcc.versionText(), gpu.id));
    }
}

/// Names the system's packages that are missing, all in one command, so that a user goes to the terminal once.
void adviseOnPackages(const Diagnosis& diagnosis, Advice& advice) {
    const bool needsPip = diagnosis.lacksPip && !advice.offers.empty();
    const bool needsHostCompiler = diagnosis.hostCompilerPath.empty() && diagnosis.whyNoConfinement.empty();
    std::vector<SystemPackage> packages;
    if (needsPip)
        packages.push_back(SystemPackage::Pip);
    if (needsHostCompiler)
        packages.push_back(SystemPackage::HostCompiler);
    if (packages.empty())
        return;
    const std::string_view need = !needsHostCompiler ? "Fetching needs Python's pip"
                                  : needsPip         ? "Fetching needs Python's pip, and whole programs need g++"
                                                     : "Whole programs need g++";
    const std::string step = formatted("{}. {}", need, howToInstall(packages));
    advice.steps.insert(needsPip ? advice.steps.begin() : advice.steps.end(), step);
    for (Trouble* trouble : {&advice.kernels, &advice.programs}) {
        if (!trouble->text.empty() && trouble->step.empty()) {
            trouble->step = step;
            trouble->command = installCommand(packages);
            trouble->waitsForStep = needsPip || trouble->cures.empty();
        }
    }
}

} // namespace

std::string Diagnosis::driverText() const {
    return formatted("{}.{}", driverVersion / 1000, driverVersion % 1000 / 10);
}

Diagnosis diagnose() {
    Diagnosis found;
    found.whyNoNvrtc = whyNot([&] {
        const Nvrtc& nvrtc = Nvrtc::instance();
        found.nvrtc = nvrtc.reach();
        found.nvrtcPath = nvrtc.path();
        found.headersPath = nvrtc.includeFolders().empty() ? "" : nvrtc.includeFolders().front();
    });
    found.whyNoNvcc = whyNot([&] {
        const Nvcc nvcc = Nvcc::find();
        found.nvcc = nvcc.reach;
        found.nvccPath = nvcc.program;
    });
    found.hostCompilerPath = findProgram("g++").value_or("");
    found.lacksPip = !hasPip();
    found.whyNoConfinement = whyCannotConfine();
    whyNot([&] { found.disassemblerPath = findDisassembler(); });
    if (const sim::jit::Llvm* llvm = sim::jit::Llvm::instance())
        found.llvmPath = llvm->path();
    found.whyNoGpu = whyNot([&] {
        found.driverVersion = gpu::driver().version;
        for (const DeviceInfo& gpu : findGpus())
            found.gpus.push_back({gpu.id, gpu.name, gpu.computeCapability});
    });
    return found;
}

std::string whyUnsuited(const NvrtcReach& nvrtc, const Diagnosis::Gpu& gpu, int driverVersion) {
    if (!nvrtc.suitsCard(gpu.computeCapability))
        return formatted("{} has compute capability {}, but NVRTC {} compiles for {} to {}.", gpu.name,
                         capabilityText(gpu.computeCapability), nvrtc.versionText(),
                         capabilityText(nvrtc.architectures.front()), capabilityText(nvrtc.architectures.back()));
    if (driverVersion > 0 && !nvrtc.suitsDriver(driverVersion))
        return formatted("The driver of {} is too old for NVRTC {}, which needs driver 580.", gpu.name,
                         nvrtc.versionText());
    return {};
}

Advice adviceFor(const Diagnosis& diagnosis) {
    Advice advice;
    adviseOnKernels(diagnosis, advice);
    adviseOnPrograms(diagnosis, advice);
    if (diagnosis.llvmPath.empty())
        advice.steps.push_back(formatted("The simulator is several times faster with LLVM's library, version {} to {}. "
                                         "Kernelpad's one file has it, and so has Debian's package libllvm19.",
                                         sim::jit::oldestLlvm, sim::jit::newestLlvm));
    if (diagnosis.disassemblerPath.empty())
        offer(advice, downloadNamed("nvdisasm"), "if you want to see SASS");
    // This is a first start, which should ask only once.
    if (!diagnosis.nvrtc && !advice.kernels.cures.empty())
        advice.kernels.cures = advice.offers;
    adviseOnPackages(diagnosis, advice);
    return advice;
}

} // namespace kp
