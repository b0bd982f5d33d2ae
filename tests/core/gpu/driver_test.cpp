#include "support/kpad_process.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

KpadResult runWith(const std::string& environment, const std::string& device = "gpu") {
    return runKpad(ScratchFolder(), "run '" KERNELPAD_SOURCE_DIR "/samples/vector_add.cu' --device " + device,
                   environment);
}

std::string mock(const std::string& behaviour) {
    return "KERNELPAD_CUDA_DRIVER='" MOCK_DRIVER_PATH "' MOCK_DRIVER=" + behaviour;
}

TEST(Driver, WhatIsMissingIsNamedWithWhatToDo) {
    const std::tuple<std::string, std::string, std::string> situations[] = {
        {"KERNELPAD_CUDA_DRIVER=/nowhere/libcuda.so.1", "No NVIDIA driver was found", "the simulator needs none"},
        {mock("no-gpu"), "sees no GPU", "nvidia-smi"},
        {mock("ancient"), "it runs CUDA 11.4", "Install driver 525"},
        {mock("kepler"), "compute capability 3.0", "simulator works"},
    };
    for (const auto& [environment, cause, advice] : situations) {
        const KpadResult result = runWith(environment);
        EXPECT_EQ(result.status, 3) << environment;
        EXPECT_THAT(result.diagnostics, AllOf(HasSubstr(cause), HasSubstr(advice)));
    }
}

TEST(Driver, WithoutOneTheSimulatorIsChosen) {
    const KpadResult result = runWith(mock("ancient"), "auto");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.diagnostics, HasSubstr("Simulator"));
}

TEST(Driver, ACardWithADisplayGetsAnEstimate) {
    const auto diagnosticsOf = [](const std::string& file) {
        return runKpad(ScratchFolder(), "run '" KERNELPAD_SOURCE_DIR "/" + file + "' --device gpu", mock("display"))
            .diagnostics;
    };
    EXPECT_THAT(diagnosticsOf("tests/cases/faults/outlasts_watchdog.cu"), HasSubstr("[watchdog]"));
    EXPECT_THAT(diagnosticsOf("samples/vector_add.cu"), testing::Not(HasSubstr("[watchdog]")));
}

TEST(Driver, OutOfMemoryGivesTheNumbers) {
    const KpadResult result = runWith(mock("full"), "gpu --checks none");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.diagnostics, AllOf(HasSubstr("buffer a: the GPU is out of memory"),
                                          HasSubstr("1 KiB of its 8 GiB are free"), HasSubstr("nvidia-smi")));
}

} // namespace
} // namespace kp
