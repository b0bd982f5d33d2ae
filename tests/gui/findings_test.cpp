#include "appearance/theme.h"
#include "results/grid_map_view.h"
#include "window_test.h"

#include <QDockWidget>
#include <QInputDialog>

namespace kp::gui {
namespace {

class Findings : public WindowTest {
protected:
    /// `body` begins in line 3.
    void loadKernel(const std::string& body, const std::string& buffer = R"(shape = "n")",
                    const std::string& geometry = "grid = 2, block = 64") {
        load("__global__ void work(int* out, int n) {\n    int i = blockIdx.x * blockDim.x + threadIdx.x;\n" + body +
             "\n}\n//| format = 1\n//| values = { unused = 3, n = 100 }\n//| buffers.out = { type = \"int\", " +
             buffer + " }\n//| launch = [{ kernel = \"work\", " + geometry + ", args = [\"out\", \"n\"] }]\n");
    }

    /// Runs, and clicks the first finding.
    void expectCell(FindingKind kind, const QString& name) {
        run();
        ASSERT_EQ(nameOf(tab->runner.outcome()->report.findings.at(0).kind), nameOf(kind));
        clickProblem(0);
        waitForText("pointedCell", name);
    }

    bool isMarked(int line) const { return source().markersAtLine(line - 1) != 0; }

    bool isFilled(int row, int column) const {
        auto& map = find<GridMapView>("gridMap");
        return map.grab().toImage().pixelColor(map.cellRect(row, column).topLeft()) == colours().error;
    }

    void tryAwkwardSizes() {
        choose("Try awkward sizes…");
        auto* dialog = window->findChild<QInputDialog*>();
        ASSERT_TRUE(dialog);
        EXPECT_EQ(dialog->textValue(), "n");
        dialog->accept();
    }
};

TEST_F(Findings, AnOverrunLeadsToTheNearestCellAndShowsAStrip) {
    loadKernel("out[i] = i;");
    expectCell(FindingKind::OutOfBounds, "out[99]");
    EXPECT_TRUE(isMarked(3));
    EXPECT_EQ(textOf("affectedThreads"), "Affected threads lie in x 100–127");
    EXPECT_FALSE(isFilled(0, 24));
    EXPECT_TRUE(isFilled(0, 25));

    loadKernel("if (i < n) out[i - 1] = i;");
    EXPECT_FALSE(widget("gridMap").isVisible());
    expectCell(FindingKind::OutOfBounds, "out[0]");
}

TEST_F(Findings, AMapOfOnlyTheFirstThreadsSaysSo) {
    load(
        R"(__global__ void work(int* out) { __shared__ int s[64]; s[threadIdx.x] = 1; out[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x]; }
//| format = 1
//| buffers.out = { type = "int", shape = 6400000 }
//| launch = [{ kernel = "work", grid = 100000, block = 64, args = ["out"] }]
)");
    run();
    press("F8");
    EXPECT_TRUE(contains(textOf("affectedThreads"), "later ones were not counted"));
}

TEST_F(Findings, AnOverrunOfARowTableLeadsToTheLastRow) {
    load(R"(__global__ void work(int** rows) { rows[threadIdx.x][0] = 1; }
//| format = 1
//| buffers.out = { type = "int", shape = [4, 10], init = 0 }
//| launch = [{ kernel = "work", grid = 1, block = 5, args = ["out"] }]
)");
    expectCell(FindingKind::OutOfBounds, "out[3][0]");
}

TEST_F(Findings, PaddingLeadsToTheEndOfItsRow) {
    loadKernel("if (i == 3 && threadIdx.y == 2) out[2 * 8 + 6] = 1;", "shape = [4, 5], pitch = 8, init = 0",
               "grid = 1, block = [8, 4]");
    expectCell(FindingKind::OutOfBounds, "out[2][4]");
    EXPECT_EQ(textOf("affectedThreads"), "Affected threads lie in x 3, y 2");
    EXPECT_TRUE(isFilled(2, 3));
    EXPECT_FALSE(isFilled(3, 2));
}

TEST_F(Findings, ARaceMarksBothLines) {
    loadKernel("if (i == 0) out[7] = 1;\nif (i == 64) out[7] = 2;", "shape = 10, init = 0");
    expectCell(FindingKind::Race, "out[7]");
    EXPECT_FALSE(isMarked(2));
    EXPECT_TRUE(isMarked(3));
    EXPECT_TRUE(isMarked(4));
}

TEST_F(Findings, UnsetCellsAreShown) {
    loadKernel("if (i < n) out[i] = i == 42 ? out[i] + 1 : 0;");
    expectCell(FindingKind::UninitializedRead, "out[42]");
    EXPECT_TRUE(isMarked(3));

    loadKernel("if (i < 90) out[i] = i;");
    expectCell(FindingKind::UnwrittenOutput, "out[90]");
}

TEST_F(Findings, AwkwardSizesOfferTheOneThatFails) {
    loadKernel("if (i < n) out[i] = i;", R"(shape = "n")", "grid = 1, block = 64");
    tryAwkwardSizes();
    waitForText("status", "The smallest size that fails is n = 65");
    EXPECT_TRUE(problems().value(0).startsWith("with n = 65: "));
    EXPECT_EQ(cell(6, 3), "63");
    EXPECT_EQ(playground().values[1].value, "100");

    click("adoptSize");
    EXPECT_EQ(playground().values[1].value, "65");
    EXPECT_FALSE(widget("adoptSize").isVisible());
}

TEST_F(Findings, AwkwardSizesCanAllPass) {
    loadKernel("for (; i < n; i += 128) out[i] = i;");
    tryAwkwardSizes();
    waitForText("status", "All sizes of n that were tried passed · Tried n = 1, 2, 31, ");
    EXPECT_FALSE(widget("adoptSize").isVisible());
}

TEST_F(Findings, AwkwardSizesCanBeStopped) {
    loadKernel("for (long long turn = 0; n == 31 && turn < 1LL << 60; ++turn) {}");
    tab->runner.setTimeLimit(0);
    tryAwkwardSizes();
    waitForText("status", "Trying n = 31 · ");
    press("Shift+F5");
    waitForEnd();
    EXPECT_TRUE(textOf("status").startsWith("Stopped"));
    EXPECT_FALSE(widget("adoptSize").isVisible());
}

TEST_F(Findings, AWarningOfTheCompilerKeepsTheVerdictFromBeingClean) {
    loadKernel("    int unused;\n    if (i < n) out[i] = i;");
    run();
    ASSERT_EQ(problems().size(), 1);
    EXPECT_TRUE(textOf("runVerdict").startsWith("1 warning."));
}

TEST_F(Findings, TheWatchdogIsForetoldWhileALongLaunchRuns) {
    tab->devices.choose("sim:gt755m");
    load("__global__ void k(unsigned* a) {\n    unsigned x = threadIdx.x + blockIdx.x;\n"
         "    for (int turn = 0; turn < 2000; ++turn) x = x * x + turn;\n    if (x == 7) atomicAdd(a, 1);\n}\n"
         "//| format = 1\n//| timeout = 0\n//| buffers.a = { type = 'unsigned', shape = 1, init = 0 }\n"
         "//| launch = [{ kernel = 'k', grid = 100000000, block = 256, args = ['a'] }]\n");
    press("F5");
    waitUntil([this] { return problems().join(' ').contains("watchdog"); }, "the warning");
    EXPECT_EQ(tab->runner.state(), Runner::State::Running);
    press("Shift+F5");
    waitForEnd();
    EXPECT_LE(problems().size(), 1);
}

TEST_F(Findings, SayWhichOfSeveralLaunchesIsRefused) {
    load("__global__ void k() {}\n//| format = 1\n//| launch = [{ kernel = 'k', grid = 1, block = 32 },\n"
         "//|           { kernel = 'k', grid = 1, block = 2048 }]\n");
    EXPECT_TRUE(problems().at(0).startsWith("Launch 2: 2,048 threads"));
}

TEST_F(Findings, TheMapGivesWayToTheWordsInALowPane) {
    loadKernel("    out[0] = i + threadIdx.y;", R"(shape = "n")", "grid = [2, 2], block = [16, 16]");
    run();
    const auto& list = find<QListWidget>("problems");
    const int fullHeight = widget("gridMap").height();
    ASSERT_TRUE(widget("gridMap").isVisible());
    auto& dock = find<QDockWidget>("MessagesDock");
    window->page().resizeDocks({&dock}, {dock.height() - list.height() + list.sizeHintForRow(0) - 10}, Qt::Vertical);
    waitUntil([&] { return widget("gridMap").height() < fullHeight; }, "a lower map");
    EXPECT_GE(list.height(), list.sizeHintForRow(0));
}

TEST_F(Findings, ATableOfWideNumbersHidesNoCellsAtItsRight) {
    loadKernel("    if (i < n) out[i] = 1000000000 + i;");
    run();
    EXPECT_EQ(cell(9, 7), "1000000097");
    const auto& table = find<QTableView>("table");
    waitUntil([&] { return table.model()->columnCount() == 5; }, "five columns");
    press("Ctrl+3");
    press("F4");
    waitUntil([&] { return table.model()->columnCount() == 10; }, "ten columns");
}

} // namespace
} // namespace kp::gui
