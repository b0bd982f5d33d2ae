#include "debugger/step_marks.h"
#include "debugger/warp_view.h"
#include "window_test.h"

#include <QTreeWidget>
#include <QtTest/qtestmouse.h>

namespace kp::gui {
namespace {

constexpr const char* reversing = R"(__global__ void reverse(const int* in, int* out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = in[t];
    int other = 63 - t;
    __syncthreads();
    if (t % 2 == 0)
        out[t] = tile[other];
}
//| format = 1
//| buffers.in = { type = "int", shape = 64, init = "100 + i" }
//| buffers.out = { type = "int", shape = 64, init = 0 }
//| launch = [{ kernel = "reverse", grid = 1, block = 64, args = ["in", "out"] }]
)";

class Stepping : public WindowTest {
protected:
    void waitForLine(int line) {
        waitUntil([&] { return tab->runner.stepperStop() && tab->runner.stepperStop()->line == line; }, "a stop");
    }

    void stepTo(const char* keys, int line) {
        press(keys);
        waitForLine(line);
    }

    const QTableWidgetItem& itemOf(const QString& variable, int lane) const {
        const auto& view = find<WarpView>("warpView");
        for (int column = 0; column < view.columnCount(); ++column) {
            if (view.horizontalHeaderItem(column)->text() == variable)
                return *view.item(lane, column);
        }
        throw std::runtime_error("no column has " + variable.toStdString());
    }

    const StepMarks& marks() const { return find<StepMarks>("stepMarks"); }
};

TEST_F(Stepping, WalksAWarpForwardAndBack) {
    load(reversing);
    source().goTo(5);
    press("F9");
    stepTo("F5", 5);
    EXPECT_FALSE(widget("LaunchDock").isVisible());
    EXPECT_EQ(marks().noteAt(1), "warp 1 not started");
    pick("shownBuffer", "tile (shared)");
    EXPECT_EQ(cell(0, 3), "103");
    stepTo("F10", 6);
    EXPECT_EQ(itemOf("other", 3).text(), "60");
    EXPECT_EQ(marks().describeVariable("other"), "other = 63 in lane 0");
    stepTo("Shift+F10", 5);
    stepTo("Shift+F10", 4);
    waitUntil([this] { return cell(0, 3) == "0"; }, "the tile as it was");

    press("Ctrl+Shift+F9");
    stepTo("Ctrl+F10", 6);
    EXPECT_EQ(marks().noteAt(6), "this warp at the barrier · warp 1 at the barrier");
    stepTo("F10", 7);
    stepTo("F11", 8);
    EXPECT_NE(itemOf("t", 0).foreground(), itemOf("t", 1).foreground());
    run();
    EXPECT_EQ(textOf("status"), "Finished");
    EXPECT_TRUE(widget("LaunchDock").isVisible());
}

TEST_F(Stepping, ShowsAllLanesWithTheirThreadIndices) {
    load(QString(reversing).replace("block = 64", "block = [8, 8]").toStdString());
    stepTo("F10", 3);
    widget("stepperWarp").setProperty("value", 1);
    waitUntil([this] { return itemOf("threadIdx", 0).text() == "0,4"; }, "the second warp");
    EXPECT_EQ(itemOf("threadIdx", 31).text(), "7,7");
    const auto& view = find<WarpView>("warpView");
    for (const int height : {768, 680}) {
        window->resize(1366, height);
        waitUntil([&] { return window->page().height() == height; }, "the size");
        for (const int lane : {0, 31})
            EXPECT_TRUE(view.viewport()->rect().contains(view.visualItemRect(&itemOf("threadIdx", lane)))) << height;
    }
}

TEST_F(Stepping, EndsWithStopOrAnEdit) {
    load(reversing);
    stepTo("F10", 3);
    press("Shift+F5");
    waitForText("status", "Stopped");
    stepTo("F11", 3);
    retype(source(), "63", "62");
    waitForEnd();
    EXPECT_FALSE(widget("warpView").isVisible());
}

TEST_F(Stepping, GoesFromACellToItsWrite) {
    load(reversing);
    run();
    press("Ctrl+G");
    enter("prompt", "34");
    choose("Who wrote this?");
    waitForText("historyHeading", "out[34] is 129 after 1 write");
    auto& history = find<QTreeWidget>("history");
    EXPECT_EQ(history.topLevelItem(0)->child(1)->text(0), "read tile[29] = 129 in line 8");
    QTest::mouseClick(history.viewport(), Qt::LeftButton, {}, history.visualItemRect(history.topLevelItem(0)).center());
    waitForLine(8);
    EXPECT_EQ(itemOf("t", find<WarpView>("warpView").lane()).text(), "34");
}

TEST_F(Stepping, ColoursABufferByItsWriters) {
    load(reversing);
    run();
    choose("The warp that wrote it");
    waitUntil([this] { return widget("shownBuffer").property("currentText").toString().startsWith("out: warp"); },
              "the map");
    EXPECT_EQ(cell(4, 0), "1");
}

TEST_F(Stepping, DebugsAFinding) {
    load(QString(reversing).replace("in[t]", "in[t + (t == 40) * 90]").toStdString());
    run();
    clickProblem(0);
    click("debugThis");
    waitForLine(4);
    EXPECT_EQ(itemOf("t", find<WarpView>("warpView").lane()).text(), "40");

    press("Shift+F5");
    load(QString(reversing).replace("__syncthreads();", "").toStdString());
    waitForEnd();
    run();
    const Finding race = tab->runner.outcome()->report.findings.at(0);
    ASSERT_EQ(race.kind, FindingKind::Race);
    stepTo("Ctrl+F8", race.line);
    EXPECT_EQ(itemOf("t", find<WarpView>("warpView").lane()).text().toInt(), race.thread.value()[0]);
    EXPECT_TRUE(contains(textOf("stepperPlace"), QString("tile[%1]").arg(race.index.value())));
}

} // namespace
} // namespace kp::gui
