#include "doctor/downloads.h"

#include "compile/installing.h"
#include "model/finding.h"
#include "model/wording.h"
#include "platform/child_process.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/resources.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

/// Follows the lines that resources/fetch_wheels.py prints.
bool follow(const ChildProcess& script, const Download& download, const std::function<void(double)>& onProgress,
            const std::stop_token& stop) {
    // Killing it would leave pip running, and its files behind.
    const std::stop_callback onStop(stop, [&script] { script.channel().write(std::as_bytes(std::span("\n", 1))); });
    while (const std::optional<std::string> line = nextLineOf(script)) {
        const std::string word = line->substr(0, line->find(' '));
        const std::string_view rest = trimmed(std::string_view(*line).substr(word.size()));
        if (word == "received")
            onProgress(std::min(0.99, parseReal(rest).value_or(0) / 1e6 / download.megabytes));
        else if (word == "unpacking")
            onProgress(1);
        else if (word == "failed" && !stop.stop_requested())
            throw Unavailable(formatted("{} was not fetched: {}", download.title, rest));
        else if (word == "done" || word == "cancelled")
            return word == "done";
    }
    if (stop.stop_requested())
        return false;
    throw Unavailable(formatted("{} was not fetched: python3 {}. Fetching needs Python 3.7 or later.", download.title,
                                script.describeEnd()));
}

} // namespace

std::filesystem::path Download::folder() const { return userDataFolder() / folderName; }

int megabytesOf(const Downloads& chosen) {
    int sum = 0;
    for (const Download* download : chosen)
        sum += download->megabytes;
    return sum;
}

std::string titlesOf(const Downloads& chosen) {
    std::vector<std::string> titles;
    for (const Download* download : chosen)
        titles.push_back(download->title);
    return listOf(titles, "and");
}

std::string termsOf(const Downloads& chosen) {
    std::vector<std::string> parts;
    int megabytesOnDisk = 0;
    for (const Download* download : chosen) {
        parts.push_back(formatted("{} ({} MB)", download->title, download->megabytes));
        megabytesOnDisk += download->megabytesOnDisk;
    }
    return formatted("pip downloads {}. That takes {} MB in {}, and needs no root. NVIDIA's own licence, the CUDA "
                     "Toolkit EULA, applies.",
                     listOf(parts, "and"), megabytesOnDisk, userDataFolder().string());
}

bool hasPip() {
    const std::optional<std::filesystem::path> python = findProgram("python3");
    // Without -I, since pip may be the user's own. So the current folder, which may be a stranger's, is dropped by
    // hand.
    constexpr const char* question = "import sys; sys.path = [place for place in sys.path if place]; "
                                     "import importlib.util; print(bool(importlib.util.find_spec('pip')))";
    try {
        return python &&
               outputOf(ChildProcess(*python, {"-c", question}, {.keepsErrors = true}), {}).ends_with("True\n");
    } catch (const std::system_error&) {
        return false;
    }
}

std::span<const Download> downloads() {
    // Of cuRAND's wheel only the headers are kept, for kernels that include curand_kernel.h.
    constexpr const char* nvrtcFiles = R"(include/.+|lib/libnvrtc(-builtins)?\.so\.[0-9.]+)";
    static const Download all[] = {
        {.name = "13.0",
         .title = "NVRTC 13.0",
         .reach = NvrtcReach{1300, {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}},
         .wheels = {"nvidia-cuda-nvrtc==13.0.88", "nvidia-cuda-runtime==13.0.96", "nvidia-cuda-cccl==13.0.85",
                    "nvidia-cuda-crt==13.0.88", "nvidia-curand==10.4.0.35"},
         .keptFiles = nvrtcFiles,
         .folderName = "cuda",
         .mainFile = "lib/libnvrtc.so.13",
         .megabytes = 155,
         .megabytesOnDisk = 140},
        {.name = "12.9",
         .title = "NVRTC 12.9",
         .reach = NvrtcReach{1209, {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 120, 121}},
         .wheels = {"nvidia-cuda-nvrtc-cu12==12.9.86", "nvidia-cuda-runtime-cu12==12.9.79",
                    "nvidia-cuda-cccl-cu12==12.9.27", "nvidia-cuda-nvcc-cu12==12.9.86",
                    "nvidia-curand-cu12==10.3.10.19"},
         .keptFiles = nvrtcFiles,
         .folderName = "cuda",
         .mainFile = "lib/libnvrtc.so.12",
         .megabytes = 205,
         .megabytesOnDisk = 140},
        {.name = "nvcc",
         .title = "nvcc 13.0",
         .wheels = {"nvidia-cuda-nvcc==13.0.88", "nvidia-nvvm==13.0.88", "nvidia-cuda-runtime==13.0.96",
                    "nvidia-cuda-cccl==13.0.85", "nvidia-cuda-crt==13.0.88", "nvidia-curand==10.4.0.35",
                    "nvidia-nvtx==13.0.85"},
         .keptFiles = R"((include|bin|nvvm)/.+|lib/libcudadevrt\.a)",
         .folderName = "nvcc",
         .mainFile = "bin/nvcc",
         .megabytes = 165,
         .megabytesOnDisk = 220},
        {.name = "nvdisasm",
         .title = "nvdisasm",
         .wheels = {"nvidia-cuda-nvdisasm==13.2.86"},
         .keptFiles = "bin/nvdisasm",
         .folderName = "nvdisasm",
         .mainFile = "bin/nvdisasm",
         .megabytes = 5,
         .megabytesOnDisk = 5}};
    return all;
}

const Download& downloadNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const Download& download : downloads()) {
        if (download.name == name)
            return download;
        names.push_back(download.name);
    }
    throw InputError(formatted("\"{}\" cannot be fetched; name {}", name, listOf(names, "or")));
}

bool fetch(const Download& download, const std::function<void(double)>& onProgress, const std::stop_token& stop) {
    const std::optional<std::filesystem::path> python = findProgram("python3");
    if (!python || !hasPip())
        throw Unavailable(formatted("{} was not fetched, since there is no python3 with pip. {}", download.title,
                                    howToInstall({SystemPackage::Pip})));
    // -I keeps the current folder, which may be a stranger's, out of the places that Python imports from.
    std::vector<std::string> arguments{"-I",
                                       "-c",
                                       std::string(resource("resources/fetch_wheels.py")),
                                       download.folder(),
                                       download.mainFile,
                                       download.keptFiles};
    arguments.insert(arguments.end(), download.wheels.begin(), download.wheels.end());
    try {
        return follow(ChildProcess(*python, arguments), download, onProgress, stop);
    } catch (const std::system_error& error) {
        throw Unavailable(formatted("{} was not fetched: {}.", download.title, error.what()));
    }
}

} // namespace kp
