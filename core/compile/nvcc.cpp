#include "compile/nvcc.h"

#include "compile/installing.h"
#include "compile/nvrtc.h"
#include "model/finding.h"
#include "platform/child_process.h"
#include "platform/format.h"
#include "platform/programs.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr int oldestNvcc = 1200;

/// With links resolved, and none twice.
std::vector<fs::path> candidates() {
    const std::string chosen = environmentVariable("KERNELPAD_CUDA_HOME");
    std::vector<fs::path> places;
    for (const fs::path& folder : toolkitFolders(chosen))
        places.push_back(folder / "bin/nvcc");
    // Whoever fetches nvcc beside a toolkit that has one wants the fetched one, unless they name the toolkit.
    places.insert(chosen.empty() ? places.begin() : places.end(), userDataFolder() / "nvcc/bin/nvcc");
    if (const std::optional<fs::path> onPath = findProgram("nvcc"); onPath && chosen.empty())
        places.push_back(*onPath);

    std::vector<fs::path> programs;
    for (const fs::path& place : places) {
        std::error_code error;
        const fs::path program = fs::canonical(place, error);
        if (!error && std::ranges::count(programs, program) == 0)
            programs.push_back(program);
    }
    return programs;
}

/// It has no architectures where the program does not answer as nvcc does.
NvrtcReach reachOf(const fs::path& nvcc) {
    NvrtcReach reach;
    // "Cuda compilation tools, release 13.0, V13.0.88"
    const std::string about = outputOf(ChildProcess(nvcc, {"--version"}), {});
    if (const std::size_t release = about.find("release "); release != std::string::npos) {
        const std::size_t major = release + std::string_view("release ").size();
        const std::size_t dot = about.find('.', major);
        reach.version =
            static_cast<int>(100 * parseInteger(about.substr(major, dot - major)).value_or(0) +
                             parseInteger(about.substr(dot + 1, about.find(',', dot) - dot - 1)).value_or(0));
    }
    const std::string architectures = outputOf(ChildProcess(nvcc, {"--list-gpu-arch"}), {});
    for (const std::string_view line : splitLines(architectures)) {
        if (const auto number = parseInteger(line.substr(line.find('_') + 1)))
            reach.architectures.push_back(static_cast<int>(*number));
    }
    std::ranges::sort(reach.architectures);
    return reach;
}

/// NVRTC has been chosen to suit the driver and the card, so an nvcc of its generation suits them too.
bool isOfNvrtcsGeneration(const Nvcc& nvcc) {
    try {
        return nvcc.reach.version / 100 == Nvrtc::instance().reach().version / 100;
    } catch (const Unavailable&) {
        return false;
    }
}

} // namespace

Nvcc Nvcc::find() {
    std::vector<Nvcc> usable;
    std::string passedOver;
    for (const fs::path& program : candidates()) {
        try {
            const NvrtcReach reach = reachOf(program);
            if (reach.version >= oldestNvcc && !reach.architectures.empty())
                usable.push_back({.program = program, .toolkit = program.parent_path().parent_path(), .reach = reach});
            else
                passedOver = formatted(" {} is no nvcc of version 12 or later.", program.string());
        } catch (const std::system_error& error) {
            passedOver = formatted(" {} could not be started: {}.", program.string(), error.code().message());
        }
    }
    if (usable.empty())
        throw Unavailable(formatted("A whole program is built with NVIDIA's nvcc, which was not found.{} {}",
                                    passedOver, howToFetch("nvcc")));
    if (usable.size() > 1)
        std::ranges::stable_partition(usable, isOfNvrtcsGeneration);
    return usable.front();
}

std::string howToGetHostCompiler() {
    return "nvcc needs g++ to build a whole program, and there is none on the PATH. " +
           howToInstall({SystemPackage::HostCompiler});
}

const Nvcc& Nvcc::instance() {
    static const Nvcc found = [] {
        Nvcc nvcc = find();
        const std::optional<fs::path> compiler = findProgram("g++");
        if (!compiler)
            throw Unavailable(howToGetHostCompiler());
        nvcc.hostCompiler = *compiler;
        return nvcc;
    }();
    return found;
}

} // namespace kp
