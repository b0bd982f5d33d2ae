#include "window_test.h"

#include <QSlider>

namespace kp::gui {
namespace {

constexpr const char* counting = R"(__global__ void count(float* u) { u[threadIdx.x] += 1; }
int main() {
    float* d_u;
    cudaMalloc(&d_u, 600 * sizeof(float));
    cudaMemset(d_u, 0, 600 * sizeof(float));
    for (int turn = 0; turn < 5; ++turn)
        count<<<1, 600>>>(d_u);
    cudaFree(d_u);
    printf("done\n");
}
//| format = 1
//| program = true
)";

using Programs = WindowTest;

TEST_F(Programs, ShowTheirOutputBuffersAndLaunches) {
    load(counting);
    run();
    EXPECT_EQ(textOf("output"), "done\n");
    EXPECT_EQ(cell(0, 0), "5");
    EXPECT_TRUE(contains(panelText(), "Grid 1 · block 600"));
    EXPECT_TRUE(contains(panelText(), "line 7 · 5 times"));
}

TEST_F(Programs, CanBeWatchedOnTheirWay) {
    load(counting);
    pick("speed", "1 / s");
    press("F5");
    waitForText("status", "Iteration ");
    press("F6");
    waitForText("status", "Paused");
    EXPECT_EQ(cell(0, 0).toInt(), tab->runner.outcome()->report.loop.iterations);
    pick("speed", "Flat out");
    run();
    find<QSlider>("timeline").setValue(0);
    waitUntil([this] { return cell(0, 0) == "1"; }, "the first frame");
}

TEST_F(Programs, GiveTheirLaunchAsASetupAndTakeItBack) {
    load(counting);
    run();
    click("extract.0");
    waitForCompile();
    type("launch.0.block.0", "2");
    run();
    EXPECT_EQ(cell(0, 1), "1");
    EXPECT_EQ(cell(0, 2), "0");
    click("switchProgram");
    run();
    EXPECT_EQ(textOf("output"), "done\n");
}

TEST_F(Programs, AreMadeSmallerByAFixThatCanBeUndone) {
    const std::string large = R"(int main() {
    const int blocks = 1 << 30;
    float* u;
    cudaMalloc(&u, 128ULL * blocks);
}
//| format = 1
//| program = true
)";
    load(large);
    const std::string written = document().source();
    run();
    click("applyFix");
    EXPECT_FALSE(contains(textOf("source"), "1 << 30"));
    run();
    EXPECT_EQ(problems(), QStringList());
    press("Ctrl+Z");
    EXPECT_EQ(document().source(), written);
}

} // namespace
} // namespace kp::gui
