#include "picture_test.h"

#include <QComboBox>
#include <QSlider>
#include <QSpinBox>
#include <QUndoStack>

namespace kp::gui {
namespace {

/// Each iteration adds `rate` to all of u but its first column, which no kernel writes.
constexpr const char* growing = R"(__global__ void grow(const int* u, int* next, const int* rate) {
    int i = threadIdx.y * 12 + threadIdx.x;
    if (threadIdx.x > 0) next[i] = u[i] + rate[i];
}
//| format = 1
//| buffers.u = { type = "int", shape = [8, 12], init = 0, expect = "x > 0 ? 20 : 0" }
//| buffers.next = { type = "int", shape = [8, 12], init = "u[i]" }
//| buffers.rate = { type = "int", shape = [8, 12], init = 1 }
//| launch = [{ kernel = "grow", grid = 1, block = [12, 8], args = ["u", "next", "rate"] }]
//| loop = { count = 20, swap = ["u", "next"], watch = "u" }
)";

/// The parameter is the device's id.
class Paint : public PictureTest, public testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        waitForCompile();
        if (GetParam().starts_with("gpu") && tab->devices.all().list().devices.front().kind != DeviceKind::Gpu)
            GTEST_SKIP() << "No GPU: " << tab->devices.all().list().whyNoGpu;
        tab->devices.choose(GetParam());
        load(growing);
    }

    const Report& report() const { return tab->runner.outcome()->report; }

    void waitForPauseAfter(int iterations) {
        const Runner& runner = tab->runner;
        waitUntil(
            [&] {
                return runner.isInLoop() && tab->runner.pacer().isResting() && report().loop.iterations == iterations;
            },
            "the pause");
    }

    void step(int times = 1) {
        for (; times > 0; --times) {
            const int next = tab->runner.isInLoop() ? static_cast<int>(report().loop.iterations) + 1 : 1;
            press("F7");
            waitForPauseAfter(next);
        }
    }

    /// From the heat map, so that the tools stay as they are.
    double valueAt(int row, int column) {
        const Picture& picture = shown().picture();
        return picture.values.at(row * picture.width + column);
    }

    void waitForValue(int row, int column, double value) {
        waitUntil([&] { return valueAt(row, column) == value; }, "a painted cell");
    }

    void takeTool(const QString& tool, const QString& value, const QString& target, int width = 1) {
        if (!find<QAbstractButton>("paint").isChecked())
            click("paint");
        find<QSpinBox>("paintWidth").setValue(width);
        click(tool);
        pick("paintTarget", target);
        type("paintValue", value);
    }

    void finishLoop() {
        pick("speed", "Flat out");
        run();
    }
};

TEST_P(Paint, AValueTypedIntoACellHoldsThroughSwaps) {
    step(2);
    click("showTable");
    goTo("3, 0");
    typeKeys(widget("table"), "7");
    typeKeys(widget("prompt"), ".5\n");
    EXPECT_EQ(textOf("promptRefusal"), "int cannot hold 7.5");
    enter("prompt", "7 * 10");
    waitUntil([this] { return cell(3, 0) == "70"; }, "the typed value");
    EXPECT_EQ(report().loop.iterations, 2);
    for (int turn = 0; turn < 2; ++turn) {
        step();
        EXPECT_EQ(cell(3, 0), "70");
        EXPECT_EQ(report().loop.measure, 1) << "the user's change is none of the kernel's";
    }
    finishLoop();
    EXPECT_EQ(problems(), QStringList());
    EXPECT_TRUE(contains(textOf("runVerdict"), "not compared with expect"));
}

TEST_P(Paint, ABrushALineAndABoxCoverTheirCells) {
    step();
    takeTool("paintBrush", "50", "u");
    drag({{0, 1}, {0, 4}, {2, 4}});
    takeTool("paintLine", "60", "u");
    drag({{7, 0}, {7, 7}, {4, 3}});
    takeTool("paintBox", "70", "u");
    drag({{6, 11}, {5, 9}});
    waitForValue(5, 9, 70);
    QString drawn;
    for (int cell = 0; cell < 96; ++cell)
        drawn += (cell % 12 == 0 ? "\n" : "") + QString::number(static_cast<int>(valueAt(cell / 12, cell % 12)) / 10);
    EXPECT_EQ(drawn, "\n055550000000\n000050000000\n000050000000\n000000000000"
                     "\n000600000000\n006000000777\n060000000777\n600000000000");
    step();
    EXPECT_EQ(valueAt(0, 1), 51);
    EXPECT_EQ(valueAt(7, 0), 60);

    type("paintValue", "much");
    drag({{3, 3}});
    EXPECT_EQ(severityOf("paintValue"), "error");
    EXPECT_EQ(valueAt(3, 3), 2);
}

TEST_P(Paint, IsUndoneAndRedone) {
    step(2);
    takeTool("paintBrush", "10", "rate");
    drag({{1, 1}, {1, 5}});
    step(2);
    drag({{6, 6}});
    step();
    EXPECT_EQ(valueAt(1, 3), 32);
    EXPECT_EQ(valueAt(6, 6), 14);

    const std::string setup = document().setupText();
    shown().setFocus();
    press("Ctrl+Z");
    waitForPauseAfter(4);
    step();
    EXPECT_EQ(valueAt(1, 3), 32);
    EXPECT_EQ(valueAt(6, 6), 5);
    click("undoPaint");
    waitForPauseAfter(2);
    step();
    EXPECT_EQ(valueAt(1, 3), 3);
    EXPECT_FALSE(widget("undoPaint").isEnabled());
    click("redoPaint");
    step();
    EXPECT_EQ(valueAt(1, 3), 13);
    EXPECT_EQ(tab->runner.plottedRuns().size(), 1);
    EXPECT_EQ(document().setupText(), setup);
}

TEST_P(Paint, TheTimelineShowsItAndPlaysItAgain) {
    step(2);
    takeTool("paintBrush", "10", "rate");
    drag({{1, 1}});
    step(3);
    drag({{2, 2}});
    step();
    pick("shownBuffer", "rate");
    for (const auto& [frame, first, second] : {std::tuple{1, 1, 1}, {2, 10, 1}, {5, 10, 10}, {3, 10, 1}}) {
        find<QSlider>("timeline").setValue(frame);
        EXPECT_EQ(valueAt(1, 1), first) << frame;
        EXPECT_EQ(valueAt(2, 2), second) << frame;
    }
    pick("shownBuffer", "u ");
    finishLoop();
    EXPECT_EQ(valueAt(1, 1), 2 + 18 * 10);
    EXPECT_EQ(valueAt(2, 2), 5 + 15 * 10);

    // A run from the start is unpainted, and the painting can be had back.
    press("Ctrl+Shift+F5");
    waitForPauseAfter(0);
    step();
    EXPECT_EQ(valueAt(1, 1), 1);
    click("redoPaint");
    step();
    EXPECT_EQ(valueAt(1, 1) + valueAt(2, 2), 22);
}

TEST_P(Paint, IsKeptAsTheStartInFilesBesideThePlayground) {
    step(3);
    takeTool("paintBox", "5", "rate");
    drag({{0, 1}, {1, 2}});
    takeTool("paintBrush", "9", "u");
    drag({{7, 0}});
    {
        const auto answers = answerWithFile("mine.cu");
        click("keepPaint");
        waitUntil([this] { return !playground().buffers.at(0).file.empty(); }, "the files");
    }
    EXPECT_EQ(playground().buffers.at(2).file, "mine_rate.npy");
    EXPECT_EQ(playground().buffers.at(1).init.expression, "u[i]");
    press("Shift+F5");
    waitForEnd();
    step();
    EXPECT_EQ(valueAt(1, 2), 5);
    EXPECT_EQ(valueAt(2, 2), 1);
    EXPECT_EQ(valueAt(7, 0), 9);
    document().history().undo();
    EXPECT_EQ(playground().buffers.at(2).init.expression, "1");
}

TEST_P(Paint, AnEditedKernelGoesOnFromThePresentBuffers) {
    step(3);
    retype(source(), "+ rate", "+ 100 * rate");
    waitForCompile();
    pick("speed", "Flat out");
    answerNextDialog(QMessageBox::Apply);
    press("F5");
    waitForEnd();
    EXPECT_EQ(valueAt(4, 4), 2003);
    EXPECT_EQ(report().loop.curves.measure.front().value, 100);

    // Its past can be replayed, although no set-up describes its start.
    find<QSlider>("timeline").setValue(0);
    EXPECT_EQ(valueAt(4, 4), 3);
    run();
    EXPECT_EQ(valueAt(4, 4), 2003);

    retype(source(), "+ 100 *", "-");
    choose("Go on from these buffers");
    waitForEnd();
    EXPECT_EQ(valueAt(4, 4), 1983);
}

TEST_P(Paint, ALoopThatHasUsedItsCountGoesOnWhenItIsPainted) {
    finishLoop();
    takeTool("paintBox", "500", "u");
    drag({{2, 2}});
    waitForEnd();
    EXPECT_EQ(valueAt(2, 2), 520);
    EXPECT_EQ(valueAt(3, 3), 40);
}

TEST_P(Paint, TheFieldAnswersAWallThatIsDrawnAfterItHasConverged) {
    loadSample("Laplace solver (SOR, with obstacles)");
    finishLoop();
    const std::int64_t iterations = report().loop.iterations;
    const double below = valueAt(60, 48);
    const double above = valueAt(40, 48);
    takeTool("paintLine", "1", "mask", 3);
    drag({{48, 0}, {48, 95}});
    waitForEnd();
    EXPECT_TRUE(report().loop.converged);
    EXPECT_GT(report().loop.iterations, iterations);
    EXPECT_LT(std::abs(valueAt(60, 48)), below / 100);
    EXPECT_GT(valueAt(40, 48), 1.2 * above);
    EXPECT_FALSE(shown().scene()->whole.maskImage.isNull());

    click("undoPaint");
    waitForEnd();
    EXPECT_NEAR(valueAt(60, 48), below, 1e-4);
}

TEST_P(Paint, ARunningLoopTakesTheStrokes) {
    load(QString(growing).replace("count = 20", "count = 1000000000").toStdString());
    pick("speed", "100 / s");
    step();
    takeTool("paintBrush", "-3", "u", 3);
    const QPoint point = centreOf(4, 0);
    PictureView& map = shown();
    press("F6");
    QTest::mouseClick(&map, Qt::LeftButton, {}, point);
    waitUntil([&] { return map.picture().values.at(48) == -3; }, "the stroke");
    const std::int64_t then = report().loop.iterations;
    waitUntil([&] { return report().loop.iterations > then + 2; }, "the loop");
    EXPECT_FALSE(tab->runner.pacer().isHeld());
}

INSTANTIATE_TEST_SUITE_P(Window, Paint, testing::Values("sim:h100", "gpu:0"),
                         [](const auto& device) { return device.param.substr(0, 3); });

} // namespace
} // namespace kp::gui
