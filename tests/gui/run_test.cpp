#include "results/heat_map.h"
#include "results/results_pane.h"
#include "window_test.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QListWidget>
#include <QSpinBox>
#include <QTableView>
#include <QtTest/qtestmouse.h>
#include <csignal>

namespace kp::gui {
namespace {

class Running : public WindowTest {
protected:
    HeatMap& shownHeatMap() {
        click("showHeatMap");
        auto& map = find<HeatMap>("heatMap");
        waitUntil([&] { return map.isCurrent(); }, "the picture");
        return map;
    }
};

TEST_F(Running, TheFirstStartRunsAndShowsAHeatMap) {
    run();
    ASSERT_TRUE(widget("heatMap").isVisible());
    HeatMap& map = shownHeatMap();
    const QRect area = map.mapArea();
    const QImage shot = map.grab().toImage();
    const QPoint hot(area.center().x(), area.top());
    EXPECT_GT(shot.pixelColor(hot).lightness(), shot.pixelColor(area.bottomLeft()).lightness() + 50);

    QTest::mouseMove(window->windowHandle(), map.mapTo(window.get(), area.topLeft()));
    waitForText("pointedCell", "u[0][0] = 0");
    QTest::mouseDClick(&map, Qt::LeftButton, {}, area.bottomRight());
    EXPECT_TRUE(widget("table").isVisible());
    waitForText("pointedCell", "u[95][95] = 0");
}

TEST_F(Running, AWorkerThatDiesWithTheBuffersIsReported) {
    run();
    shownHeatMap();
    ASSERT_GT(tab->runWorker->processId(), 0);
    kill(tab->runWorker->processId(), SIGKILL);
    click("showTable");
    waitUntil([this] { return widget("bufferMessage").isVisible(); }, "the message");
    EXPECT_TRUE(contains(textOf("bufferMessage"), "Run again"));
    run();
    EXPECT_EQ(cell(0, 0), "0");
}

TEST_F(Running, TheTimeLimitEndsALaunch) {
    pick("timeLimit", "1 s");
    load(longKernel);
    run();
    ASSERT_TRUE(tab->runner.outcome());
    EXPECT_EQ(tab->runner.outcome()->report.findings.at(0).kind, FindingKind::Timeout);
}

TEST_F(Running, OpeningOrClosingEndsARun) {
    startLongKernel();
    loadSample("Vector add");
    waitForEnd();
    EXPECT_EQ(textOf("resultsMessage"), "Press F5 to run.");

    startLongKernel();
    const int worker = tab->runWorker->processId();
    restart();
    EXPECT_EQ(kill(worker, 0), -1);
}

TEST_F(Running, ALoopShowsItsProgressAndTheTimeLeft) {
    loadSample("Vector add");
    type("loop.count", "2000000000");
    press("F5");
    waitUntil([this] { return textOf("status").endsWith(" left"); }, "an estimate");
    EXPECT_TRUE(contains(textOf("status"), "Iteration "));
    choose("Stop");
    waitForEnd();
    EXPECT_EQ(cell(0, 0), "0");
}

TEST_F(Running, TurningChecksOffRunsTheOptimisedCode) {
    load("__global__ void k(int* out) { [[maybe_unused]] int unused = out[5000]; }");
    type("buffers.out.shape", "1000");
    run();
    EXPECT_EQ(textOf("status"), "Ended with errors");
    choose("Checks");
    run();
    EXPECT_EQ(textOf("status"), "Finished");
}

TEST_F(Running, TheVerdictSaysWhatWasChecked) {
    loadSample("Vector add");
    run();
    EXPECT_EQ(textOf("runVerdict"), "No problems found.");
    type("buffers.sum.expect", "");
    run();
    EXPECT_TRUE(contains(textOf("runVerdict"), "no cell was compared"));
    load("__global__ void k() {}\nint main() {}\n//| format = 1\n//| launch = [{ kernel = 'k', grid = 1, block = 1 "
         "}]\n");
    run();
    EXPECT_TRUE(contains(textOf("runVerdict"), "main() was not run"));
    EXPECT_EQ(find<QListWidget>("problems").item(0)->text(), "Only the kernels were checked: main() was not run.");
}

TEST_F(Running, PrintedTextIsShownAsItIs) {
    load(R"(__global__ void hello() { if (threadIdx.x + blockIdx.x == 0) printf("<b>%d</b>\n", 42); })");
    run();
    EXPECT_TRUE(widget("output").isVisible());
    EXPECT_EQ(textOf("output"), "<b>42</b>\n");
}

TEST_F(Running, AMismatchLeadsToItsCell) {
    loadSample("Vector add");
    retype(source(), "b[i];", "b[i] + (i == 123);");
    run();
    EXPECT_TRUE(contains(widget("comparison").toolTip(), "✗ 1 cell differs from expect"));
    clickProblem(0);
    waitForText("pointedCell", "sum[123] = 110.7");
    type("values.n", "100");
    EXPECT_TRUE(contains(textOf("timing"), "Edited since this run"));
    EXPECT_TRUE(contains(problems().front(), "Last run"));
}

TEST_F(Running, TheTableStaysOnItsCellFromRunToRun) {
    loadSample("Vector add");
    type("buffers.b.init", "1 / 3.0");
    run();
    auto& table = find<QTableView>("table");
    press("Ctrl+G");
    enter("prompt", "901");
    waitForText("pointedCell", "sum[901] = 901.3333");
    waitUntil([&] { return table.currentIndex().data() == "901.333"; }, "the cell");
    type("buffers.b.init", "0.0123");
    run();
    waitForText("pointedCell", "sum[901] = 901.0123");
    EXPECT_TRUE(table.viewport()->rect().contains(table.visualRect(table.currentIndex()).center()));
}

TEST_F(Running, ShowsLayersAndComponentsAndSavesABuffer) {
    load("__global__ void k(int2* v) {}");
    type("buffers.v.shape", "3, 70, 40");
    type("buffers.v.init.x", "z");
    type("buffers.v.init.y", "100 * y + x");
    run();
    const QAbstractItemModelTester tester(find<QTableView>("table").model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    find<QSpinBox>("shownLayer").setValue(2);
    EXPECT_EQ(cell(69, 39), "{2, 6939}");
    EXPECT_EQ(shownHeatMap().picture().maximum, 2);
    pick("shownLeaf", "y");
    EXPECT_EQ(shownHeatMap().picture().maximum, 6939);

    find<ResultsPane>("results").saveBuffer(folder.filePath("v.npy"));
    waitForText("pointedCell", "Saved v.npy");
    EXPECT_GT(QFile(folder.filePath("v.npy")).size(), 3 * 70 * 40 * 8);
}

} // namespace
} // namespace kp::gui
