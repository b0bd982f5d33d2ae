#include "compile/installing.h"
#include "compile/nvcc.h"
#include "doctor/diagnosis.h"
#include "driver/tiny_wheels.h"
#include "support/kpad_process.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* sample = "'" KERNELPAD_SOURCE_DIR "/samples/vector_add.cu'";

class Doctor : public testing::Test {
protected:
    Doctor() {
        for (const auto& [name, value] : bareMachine(folder.path()))
            environment += (name + "='").append(value).append("' ");
    }

    KpadResult kpad(const std::string& arguments) const {
        return runKpad(folder, arguments + " </dev/null", environment);
    }
    void useDriver(const std::string& behaviour) {
        environment += "KERNELPAD_CUDA_DRIVER='" MOCK_DRIVER_PATH "' MOCK_DRIVER=" + behaviour + ' ';
    }
    void publish(const char* name) const { makeTinyWheels(folder.pathOf("wheels"), name); }
    bool has(const std::string& path) const { return fs::exists(folder.pathOf("kernelpad/" + path)); }

    ScratchFolder folder;
    std::string environment;
};

TEST(DoctorsAdvice, NamesTheNvrtcThatSuitsDriverAndCard) {
    const NvrtcReach thirteen = *downloadNamed("13.0").reach;
    const NvrtcReach twelve{1200, {50, 60, 75, 90}};
    const struct {
        std::optional<NvrtcReach> has;
        int driver;
        int capability;
        bool isReady;
        std::string offer;
    } cases[] = {
        {{}, 13000, 90, false, "13.0"},       {{}, 12020, 90, false, "12.9"},   {{}, 13000, 70, false, "12.9"},
        {{}, 12020, 35, false, "13.0"},       {thirteen, 13000, 75, true, ""},  {thirteen, 12090, 75, false, "12.9"},
        {thirteen, 13000, 50, false, "12.9"}, {thirteen, 0, 61, false, "12.9"}, {thirteen, 13000, 35, false, ""},
        {thirteen, 14000, 150, false, ""},    {twelve, 13000, 61, true, ""},    {twelve, 13000, 120, false, "13.0"},
        {twelve, 12080, 120, false, "12.9"}};
    for (const auto& [has, driver, capability, isReady, offer] : cases) {
        SCOPED_TRACE(testing::Message() << "driver " << driver << ", card " << capability);
        const Advice advice = adviceFor({.nvrtc = has,
                                         .headersPath = "/h",
                                         .nvcc = has,
                                         .hostCompilerPath = "/g",
                                         .disassemblerPath = "/d",
                                         .llvmPath = "/l",
                                         .driverVersion = driver,
                                         .gpus = {{"gpu:0", "Card", capability}}});
        EXPECT_EQ(advice.kernels.text.empty(), isReady);
        EXPECT_EQ(advice.steps.empty(), isReady);
        if (!std::getenv("KERNELPAD_CUDA_HOME")) {
            EXPECT_EQ(advice.kernels.cures.empty() ? "" : advice.kernels.cures.front()->name, offer);
        }
    }
}

TEST(DoctorsAdvice, SaysWhatWholeProgramsLack) {
    const NvrtcReach thirteen = *downloadNamed("13.0").reach;
    Diagnosis found{.nvrtc = thirteen, .headersPath = "/h", .disassemblerPath = "/d", .llvmPath = "/l"};
    EXPECT_EQ(adviceFor(found).kernels.text, "");
    EXPECT_THAT(adviceFor(found).programs.cures, ElementsAre(&downloadNamed("nvcc")));
    EXPECT_THAT(adviceFor(found).steps, ElementsAre(HasSubstr("--fetch nvcc"), HasSubstr("need g++")));

    found.whyNoConfinement = "This system has no Landlock.";
    EXPECT_THAT(adviceFor(found).steps, ElementsAre(found.whyNoConfinement));
    EXPECT_THAT(adviceFor(found).offers, testing::IsEmpty());

    found = {.nvrtc = downloadNamed("12.9").reach,
             .headersPath = "/h",
             .nvcc = thirteen,
             .hostCompilerPath = "/g",
             .disassemblerPath = "/d",
             .llvmPath = "/l",
             .driverVersion = 12020,
             .gpus = {{"gpu:0", "Card", 86}}};
    EXPECT_TRUE(found.runsPrograms());
    EXPECT_THAT(adviceFor(found).steps, ElementsAre(HasSubstr("nvcc 13.0 does not suit gpu:0")));
}

TEST(DoctorsAdvice, AFirstStartGetsOneOfferAndOneCommand) {
    if (std::getenv("KERNELPAD_CUDA_HOME"))
        GTEST_SKIP() << "a fetched NVRTC would not be found";
    const Trouble first = adviceFor({.lacksPip = true}).kernels;
    EXPECT_EQ(titlesOf(first.cures), "NVRTC 13.0, nvcc 13.0 and nvdisasm");
    EXPECT_THAT(termsOf(first.cures), AllOf(HasSubstr("nvcc 13.0 (165 MB)"), HasSubstr("takes 365 MB")));
    EXPECT_EQ(first.command, installCommand({SystemPackage::Pip, SystemPackage::HostCompiler}));
    EXPECT_TRUE(first.waitsForStep);

    const Trouble withPip = adviceFor({}).kernels;
    EXPECT_EQ(withPip.command, installCommand({SystemPackage::HostCompiler}));
    EXPECT_FALSE(withPip.waitsForStep);
    EXPECT_EQ(adviceFor({.hostCompilerPath = "/g"}).kernels.step, "");
}

TEST(DoctorsAdvice, TheInstallCommandSuitsTheSystem) {
    const auto commandOn = [](std::string_view osRelease) {
        return installCommand({SystemPackage::Pip, SystemPackage::HostCompiler}, osRelease);
    };
    EXPECT_EQ(commandOn("VERSION_ID=\"22\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"\n"),
              "sudo apt update && sudo apt install python3-pip g++");
    EXPECT_EQ(commandOn("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\""),
              "sudo dnf install python3-pip gcc-c++ libasan");
    EXPECT_EQ(commandOn("ID=manjaro\nID_LIKE=arch\n"), "sudo pacman -S --needed python-pip gcc");
    EXPECT_EQ(commandOn("ID='opensuse-leap'\nID_LIKE='suse opensuse'\n"), "sudo zypper install python3-pip gcc-c++");
    EXPECT_EQ(commandOn("NAME=debian\nID=nixos\n"), "");
}

TEST_F(Doctor, NamesTheCommandThatStartsThisKpad) {
    const std::string run = std::string("run ") + sample;
    environment += "PATH=/nowhere ";
    EXPECT_THAT(kpad(run).diagnostics, HasSubstr("/bin/kpad doctor --fetch"));
    EXPECT_THAT(kpad("doctor --json").output, HasSubstr("\"has_pip\": false"));
    environment += "PATH='" + fs::path(KPAD_PATH).parent_path().string() + "' ";
    EXPECT_THAT(kpad(run).diagnostics, HasSubstr("Run kpad doctor --fetch"));
    environment += std::string(windowVariable) + "=1 ";
    EXPECT_THAT(kpad(run).diagnostics, AllOf(HasSubstr("The bar above"), Not(HasSubstr("doctor"))));
}

TEST(DoctorsReport, NamesWhatIsThere) {
    const KpadResult result =
        runKpad(ScratchFolder(), "doctor </dev/null", "KERNELPAD_CUDA_DRIVER='" MOCK_DRIVER_PATH "'");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, AllOf(HasSubstr(Nvrtc::instance().path()), HasSubstr("for CUDA 13.0"),
                                     HasSubstr(Nvcc::instance().program), HasSubstr("Whole programs run too"),
                                     HasSubstr("Mock GPU, compute capability 9.0: suits this NVRTC")));
}

TEST_F(Doctor, FetchesNothingUnaskedAndThenWhatIsMissing) {
    publish("13.0");
    publish("nvcc");
    publish("nvdisasm");
    const KpadResult before = kpad("doctor");
    EXPECT_EQ(before.status, 3);
    EXPECT_THAT(before.output, HasSubstr("kpad doctor --fetch 13.0"));
    EXPECT_FALSE(has("cuda"));

    const KpadResult after = kpad("doctor --fetch --json");
    EXPECT_EQ(after.status, 0) << after.diagnostics;
    EXPECT_THAT(after.diagnostics, AllOf(HasSubstr(" MB"), HasSubstr("licence")));
    EXPECT_THAT(after.output,
                AllOf(testing::StartsWith("{"), HasSubstr("\"ready\": true"), HasSubstr("\"offers\": []")));
    EXPECT_TRUE(has("cuda/licences/nvidia_curand-10.4.0.35/License.txt"));
    EXPECT_FALSE(has("cuda/lib/libcurand.so.10") || has("fetching"));
    EXPECT_EQ(kpad(std::string("run ") + sample).status, 0);
    EXPECT_THAT(kpad(std::string("code --sass ") + sample).output, HasSubstr("EXIT"));
}

TEST_F(Doctor, ReplacesAnNvrtcThatIsTooNewForTheDriver) {
    publish("13.0");
    publish("12.9");
    publish("nvcc");
    publish("nvdisasm");
    useDriver("driver-535");
    const KpadResult before = kpad("doctor --fetch 13.0");
    EXPECT_EQ(before.status, 3);
    EXPECT_THAT(before.output, AllOf(HasSubstr("too old for NVRTC 13.0"), HasSubstr("kpad doctor --fetch 12.9")));

    const KpadResult after = kpad("doctor --fetch");
    EXPECT_EQ(after.status, 0) << after.diagnostics;
    EXPECT_THAT(after.output, AllOf(HasSubstr("libnvrtc.so.12"), HasSubstr("suits this NVRTC")));
    EXPECT_FALSE(has("cuda/lib/libnvrtc.so.13"));
}

TEST_F(Doctor, TakesAnOldNvrtcForNoneAndOffersTheFetch) {
    publish("12.9");
    ASSERT_EQ(kpad("doctor --fetch 12.9").status, 0);
    environment += "STAND_IN_IS_UNFIT=1";
    const KpadResult result = kpad("doctor");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.output, AllOf(HasSubstr("is version 12.4, which is too old"), HasSubstr("--fetch 13.0")));
    EXPECT_EQ(kpad(std::string("run ") + sample).status, 3);
}

TEST_F(Doctor, PassesOverTheNvrtcThatRefusesValidKernels) {
    publish("13.0");
    ASSERT_EQ(kpad("doctor --fetch 13.0").status, 0);
    environment += "STAND_IN_IS_UNFIT=1";
    const KpadResult result = kpad("doctor");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.output, AllOf(HasSubstr("is version 13.4, which refuses"), HasSubstr("--fetch 13.0")));
}

TEST_F(Doctor, FindsTheHeadersBehindALinkAsCondaLaysThemOut) {
    publish("13.0");
    ASSERT_EQ(kpad("doctor --fetch 13.0").status, 0);
    const fs::path prefix = folder.pathOf("kernelpad/cuda");
    fs::rename(prefix, folder.pathOf("target"));
    fs::create_directories(prefix / "lib");
    fs::create_symlink(folder.pathOf("target/lib/libnvrtc.so.13"), prefix / "lib/libnvrtc.so.13");
    EXPECT_THAT(kpad("doctor").output, HasSubstr("target/include"));
}

TEST_F(Doctor, KernelsNeedNoNvccAndProgramsAskForIt) {
    publish("13.0");
    publish("nvcc");
    const KpadResult before = kpad("doctor --fetch 13.0");
    EXPECT_EQ(before.status, 0);
    EXPECT_THAT(before.output, AllOf(HasSubstr("do not run yet"), HasSubstr("kpad doctor --fetch nvcc")));
    EXPECT_EQ(kpad(std::string("run ") + sample).status, 0);

    const KpadResult after = kpad("doctor --fetch nvcc --json");
    EXPECT_THAT(after.output, AllOf(HasSubstr("\"runs_programs\": true"), HasSubstr("kernelpad/nvcc/bin/nvcc")));
    EXPECT_NE(fs::status(folder.pathOf("kernelpad/nvcc/nvvm/bin/cicc")).permissions() & fs::perms::owner_exec,
              fs::perms::none);

    environment += "PATH=/nowhere";
    EXPECT_THAT(kpad("doctor").output, AllOf(HasSubstr("do not run yet"), HasSubstr("need g++")));
}

TEST_F(Doctor, PassesOverAnNvccThatIsTooOld) {
    fs::create_directories(folder.pathOf("kernelpad/cuda/bin"));
    const std::string old = folder.write("kernelpad/cuda/bin/nvcc", "#!/bin/sh\necho 'release 11.8, V11.8.89'\n");
    fs::permissions(old, fs::perms::owner_all);
    EXPECT_THAT(kpad("doctor").output, AllOf(HasSubstr("is no nvcc of version 12"), HasSubstr("--fetch nvcc")));
    publish("nvcc");
    EXPECT_THAT(kpad("doctor --fetch nvcc").output, HasSubstr("kernelpad/nvcc/bin/nvcc"));
}

TEST_F(Doctor, ChoosesForAnOldCard) {
    useDriver("pascal");
    EXPECT_THAT(kpad("doctor").output, HasSubstr("kpad doctor --fetch 12.9"));
    useDriver("kepler");
    EXPECT_THAT(kpad("doctor").output, AllOf(HasSubstr("kpad doctor --fetch 13.0"), HasSubstr("--device sim")));
}

TEST_F(Doctor, OffersNothingThatWouldNotBeFound) {
    environment += "KERNELPAD_CUDA_HOME=/nowhere";
    EXPECT_THAT(kpad("doctor").output, AllOf(HasSubstr("Unset it"), Not(HasSubstr("--fetch 13.0"))));
}

TEST_F(Doctor, AFailureNamesItsCauseAndKeepsWhatWasThere) {
    publish("13.0");
    ASSERT_EQ(kpad("doctor --fetch 13.0").status, 0);
    const KpadResult result = kpad("doctor --fetch 12.9");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.diagnostics,
                AllOf(HasSubstr("NVRTC 12.9 was not fetched"), HasSubstr("nvidia-cuda-nvrtc-cu12")));
    EXPECT_TRUE(has("cuda/lib/libnvrtc.so.13"));
    EXPECT_FALSE(has("fetching"));

    EXPECT_EQ(kpad("doctor --fetch 11").status, 2);
    environment += "PATH=/nowhere";
    EXPECT_THAT(kpad("doctor --fetch 12.9").diagnostics, HasSubstr(howToInstall({SystemPackage::Pip})));
}

} // namespace
} // namespace kp
