#include "window_test.h"

namespace kp::gui {

namespace {

std::string fillingWith(int value) {
    return "__global__ void fill(int* out) { out[threadIdx.x] = " + std::to_string(value) + R"(; }
//| format = 1
//| buffers.out = { type = "int", shape = [4] }
//| launch = [{ kernel = "fill", grid = 1, block = 4, args = ["out"] }]
)";
}

using Tabs = WindowTest;

TEST_F(Tabs, ShareTheCompilerAndKeepTheirOwnResults) {
    load(fillingWith(1));
    run();

    auto other = std::make_unique<Tab>(*services);
    other->devices.choose("sim:t4");
    other->document.load(fillingWith(2));
    other->runner.start();
    waitUntil([&] { return other->runner.outcome() != nullptr; }, "the other tab's run");
    EXPECT_TRUE(other->runner.outcome()->report.findings.empty());
    EXPECT_EQ(other->runner.outcome()->device.id, "sim:t4");
    EXPECT_EQ(tab->devices.current().id, "sim:h100");
    EXPECT_EQ(cell(0, 0), "1");

    // Closing a tab in the middle of its compile leaves the compiler to the others.
    other->document.editSource(fillingWith(3));
    other->liveCheck.compileNow();
    other.reset();
    load(fillingWith(4));
    run();
    EXPECT_EQ(cell(0, 0), "4");
}

} // namespace

} // namespace kp::gui
