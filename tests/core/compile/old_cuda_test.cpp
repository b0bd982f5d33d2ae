#include "support/kpad_process.h"
#include "support/playground_run.h"

namespace kp {
namespace {

class OldCuda : public OnTarget {};

TEST_P(OldCuda, RunsAsPosted) {
    for (const std::string name : {"old_warp_functions.cu", "old_vector_maths.cu"}) {
        const PlaygroundRun run(readFile(KERNELPAD_SOURCE_DIR "/tests/playgrounds/" + name, 1 << 20), GetParam());
        EXPECT_EQ(run.findingsText(), "") << name;
        EXPECT_EQ(run.report.loop.iterations, 1) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(, OldCuda, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

TEST(BorrowedHeaders, YieldToThoseOfTheFolder) {
    const ScratchFolder folder;
    folder.write("helper_math.h", "#define MINE 7\n");
    folder.write("a.cu", playground("#include \"helper_math.h\"\n__global__ void k() { printf(\"%d\", MINE); }",
                                    "[[launch]]\nkernel = 'k'\ngrid = 1\nblock = 1\n"));
    EXPECT_EQ(runKpad(folder, "run a.cu --device sim").output, "7");
}

} // namespace
} // namespace kp
