#include "window_test.h"

#include <QAction>
#include <QTableWidget>
#include <QTest>

namespace kp::gui {
namespace {

class Comparing : public WindowTest {
protected:
    Comparing() { waitForCompile(); }

    bool hasGpu() const { return tab->devices.all().list().devices.front().kind == DeviceKind::Gpu; }

    void compareWithT4() {
        const std::vector<DeviceInfo>& devices = tab->devices.all().list().devices;
        tab->runner.compareWith(*std::ranges::find(devices, "sim:t4", &DeviceInfo::id));
    }
};

TEST_F(Comparing, LeadsToTheFirstDifferingCell) {
    load(R"(__global__ void mark(int* out) { out[threadIdx.x] = threadIdx.x == 13 ? __CUDA_ARCH__ : 1; }
//| format = 1
//| buffers.out = { type = "int", shape = [4, 8] }
//| launch = [{ kernel = "mark", grid = 1, block = 32, args = ["out"] }]
)");
    compareWithT4();
    waitForEnd();
    EXPECT_TRUE(textOf("verdict").endsWith(" differ"));
    auto& table = find<QTableWidget>("differences");
    EXPECT_EQ(table.item(0, 2)->text(), "out[1][5]");
    EXPECT_EQ(table.item(0, 3)->text(), "900");
    EXPECT_EQ(table.item(0, 4)->text(), "750");

    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(0, 2)).center());
    const QModelIndex current = widget("ResultsDock").findChild<QTableView*>()->currentIndex();
    EXPECT_EQ(std::pair(current.row(), current.column()), std::pair(1, 5));
    EXPECT_EQ(cell(1, 5), "900");

    retype(source(), "13", "14");
    EXPECT_TRUE(contains(textOf("verdict"), "Edited since"));
    run();
    EXPECT_FALSE(table.isVisible());
}

TEST_F(Comparing, AnotherOrderShowsTheCellsThatARaceChanges) {
    load(R"(__global__ void mark(int* out) { out[13] = blockIdx.x + 10; }
//| format = 1
//| buffers.out = { type = "int", shape = [4, 8], init = 0 }
//| launch = [{ kernel = "mark", grid = 2, block = 1, args = ["out"] }]
)");
    window->findChild<QAction*>("otherOrder")->trigger();
    waitForEnd();
    EXPECT_EQ(textOf("verdict"), "In another order, 1 cell changes");
    auto& table = find<QTableWidget>("differences");
    ASSERT_EQ(table.rowCount(), 1);
    EXPECT_EQ(table.item(0, 2)->text(), "out[1][5]");
    EXPECT_EQ(table.item(0, 3)->text(), "11");
    EXPECT_EQ(table.item(0, 4)->text(), "10");
    EXPECT_EQ(tab->runner.outcome()->report.findings.at(0).kind, FindingKind::Race);
    waitForText("statistics", "<b>out − previous run");

    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(0, 2)).center());
    EXPECT_EQ(cell(1, 5), "10");
}

TEST_F(Comparing, StopsOnTheSecondDevice) {
    load("__global__ void spin(volatile int* out) { while (__CUDA_ARCH__ == 750 && out[0] == 0) {} }");
    type("buffers.out.init", "0");
    tab->runner.setTimeLimit(0);
    compareWithT4();
    waitForText("status", "Running · ");
    press("Shift+F5");
    waitForEnd();
    EXPECT_TRUE(tab->runner.outcome()->report.stopped);
    EXPECT_FALSE(widget("differences").isVisible());
}

TEST_F(Comparing, IsOfferedOnlyWithAGpu) {
    const QAction& action = *window->findChild<QAction*>("compare");
    EXPECT_EQ(action.isEnabled(), hasGpu());
    EXPECT_TRUE(contains(action.toolTip(), hasGpu() ? "Run on the simulator and on" : "There is no GPU"));
}

class ComparingOn : public Comparing, public testing::WithParamInterface<std::string> {};

TEST_P(ComparingOn, ASampleIsIdentical) {
    if (!hasGpu())
        GTEST_SKIP() << "No GPU: " << tab->devices.all().list().whyNoGpu;
    window->findChild<QAction*>("compare")->trigger();
    waitForEnd();
    EXPECT_TRUE(contains(textOf("verdict"), "give identical results"));
}

INSTANTIATE_TEST_SUITE_P(Devices, ComparingOn, testing::Values("gpu"), [](const auto& test) { return test.param; });

} // namespace
} // namespace kp::gui
