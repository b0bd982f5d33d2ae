#include "compile/disassembler.h"

#include "compile/installing.h"
#include "compile/nvrtc.h"
#include "model/finding.h"
#include "platform/programs.h"
#include "platform/system.h"

namespace kp {

std::filesystem::path findDisassembler() {
    std::vector<std::filesystem::path> folders = toolkitFolders(environmentVariable("KERNELPAD_CUDA_HOME"));
    folders.push_back(userDataFolder() / "nvdisasm");
    for (std::filesystem::path& folder : folders)
        folder /= "bin";
    if (const std::optional<std::filesystem::path> program = findProgram("nvdisasm", folders))
        return *program;
    throw Unavailable("SASS needs nvdisasm, NVIDIA's disassembler, which was not found. " + howToFetch("nvdisasm"));
}

} // namespace kp
