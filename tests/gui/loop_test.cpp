#include "loop/convergence_pane.h"
#include "loop/loop_bar.h"
#include "window_test.h"

#include <QFile>
#include <QImage>
#include <QMessageBox>
#include <QSlider>

namespace kp::gui {
namespace {

constexpr const char* adding = R"(__global__ void add(float* u, float step) { u[threadIdx.x] += step; }
//| format = 1
//| values = { step = 1.0 }
//| sliders = { step = [0.0, 10] }
//| buffers.u = { type = "float", shape = [2, 4], init = 0 }
//| launch = [{ kernel = "add", grid = 1, block = 8, args = ["u", "step"] }]
//| loop = { count = 20, watch = "u" }
)";

class Loop : public WindowTest {
protected:
    const Report& report() const { return tab->runner.outcome()->report; }

    void stepTo(int iterations) {
        while (!tab->runner.isInLoop() || report().loop.iterations < iterations) {
            const std::int64_t next = tab->runner.isInLoop() ? report().loop.iterations + 1 : 1;
            press("F7");
            waitForText("status", QString("Paused after %1 iteration").arg(next));
        }
    }

    void waitForCell(const QString& text) {
        waitUntil([&] { return cell(0, 0) == text; }, qUtf8Printable(text));
    }

    void slideTo(double fraction) {
        auto& slider = find<QSlider>("slider.step");
        slider.setValue(static_cast<int>(fraction * slider.maximum()));
    }

    void waitForRunWith(std::size_t plottedRuns) {
        waitUntil(
            [&] {
                return tab->runner.state() == Runner::State::Idle && tab->runner.plottedRuns().size() == plottedRuns;
            },
            "the run");
    }

    QStringList legend() const {
        QStringList names;
        for (const PlottedRun& run : tab->runner.plottedRuns())
            names += QString::fromStdString(run.name);
        return names;
    }
};

TEST_F(Loop, TheSolverIsSeenOnItsWayAndItsCurvesFall) {
    run();
    EXPECT_TRUE(report().loop.converged);
    EXPECT_GT(report().loop.frames.size(), 50);
    EXPECT_EQ(report().loop.curves.measure.size(), report().loop.iterations);
    EXPECT_LT(1000 * report().loop.curves.error.back().value, report().loop.curves.error.front().value);
    EXPECT_TRUE(widget("convergencePlot").isVisible());
}

TEST_F(Loop, StepsPausesGoesOnAndResets) {
    load(adding);
    stepTo(3);
    waitForCell("3");
    pick("speed", "1 / s");
    press("F5");
    waitForText("status", "Iteration 4 of 20");
    press("F6");
    waitForText("status", "Paused");
    press("Ctrl+Shift+F5");
    waitForText("status", "Paused after 0 iterations");
    waitForCell("0");
    pick("speed", "Flat out");
    run();
    waitForCell("20");
}

TEST_F(Loop, StopEndsAPausedLoopAndLeavesItsBuffers) {
    load(adding);
    stepTo(2);
    press("Shift+F5");
    waitForText("status", "Stopped after 2 iterations");
    waitForCell("2");
}

TEST_F(Loop, ASliderActsOnTheLoopUnderWay) {
    load(adding);
    stepTo(2);
    slideTo(0.5);
    stepTo(3);
    waitForCell("7");
    EXPECT_FALSE(tab->runner.isOutdated());
    click("restore.step");
    stepTo(4);
    waitForCell("8");
}

TEST_F(Loop, GoesBackInTimeAndBranchesWithAnotherValue) {
    load(adding);
    stepTo(6);
    find<QSlider>("timeline").setValue(4);
    EXPECT_EQ(textOf("timelinePosition"), "iteration 4");
    waitForCell("4");
    press("F7");
    waitForCell("5");
    pick("speed", "Flat out");
    slideTo(0.2);
    waitForRunWith(2);
    waitForCell("35");
    EXPECT_EQ(legend(), QStringList({"step = 1", "step = 1 → 2"}));
    click("clearEarlierRuns");
    EXPECT_EQ(legend().size(), 1);
}

TEST_F(Loop, CurvesOutliveTheirPlayground) {
    pick("speed", "Flat out");
    run();
    run();
    EXPECT_EQ(legend().size(), 1);
    load(adding);
    run();
    EXPECT_EQ(legend().size(), 2);
    EXPECT_TRUE(contains(legend().front(), "SOR"));
}

TEST_F(Loop, OnePlotComparesTheMethodsByTheirWork) {
    pick("speed", "Flat out");
    run();
    loadSample("Laplace solver (multigrid V-cycle)");
    run();
    ASSERT_EQ(legend(), QStringList({"red/black SOR", "multigrid V-cycle"}));
    const auto workOf = [this](int run) {
        const Curves& curves = *tab->runner.plottedRuns().at(run).curves;
        return curves.threadsOfIteration.value() * static_cast<double>(curves.measure.back().iterations);
    };
    EXPECT_EQ(tab->runner.plottedRuns().front().curves->threadsOfIteration, 2 * 96 * 96);
    EXPECT_LT(5 * workOf(1), workOf(0));
    // A V-cycle is dozens of launches, and SOR two.
    EXPECT_GT(tab->runner.plottedRuns().at(1).curves->millisecondsOfIteration.value(),
              5 * tab->runner.plottedRuns().at(0).curves->millisecondsOfIteration.value());
}

TEST_F(Loop, RunsOnEveryEditWhereThatIsWanted) {
    load(adding);
    pick("speed", "Flat out");
    choose("Run on every edit");
    waitForRunWith(1);
    retype(source(), "+= step", "-= step");
    waitUntil([this] { return tab->runner.state() == Runner::State::Idle && tab->runner.runsTheDocument(); },
              "the run");
    waitForCell("-20");
}

TEST_F(Loop, AnEditDropsThePausedIterationsOnlyIfTheUserAgrees) {
    load(adding);
    stepTo(3);
    choose("Run on every edit");
    retype(source(), "+= step", "-= step");
    waitForCompile();
    answerNextDialog(QMessageBox::Cancel);
    press("F5");
    EXPECT_TRUE(contains(dialogText, "drops its 3 iterations"));
    EXPECT_TRUE(contains(textOf("status"), "your changes need a new run"));
    stepTo(4);
    waitForCell("4");

    choose("Run on every edit");
    pick("speed", "Flat out");
    answerNextDialog(QMessageBox::No);
    press("F6");
    waitForEnd();
    waitForCell("20");

    stepTo(2);
    retype(source(), "-= step", "+= 2 * step");
    answerNextDialog(QMessageBox::Yes);
    press("F5");
    waitForCell("40");
}

TEST_F(Loop, SaysWhereItBlewUp) {
    load(QString(adding).replace("+= step", "= threadIdx.x == 6 ? 1e20f * (u[6] + 1) : 0").toStdString());
    run();
    EXPECT_TRUE(widget("whyNotConverged").isVisible());
    EXPECT_TRUE(contains(textOf("whyNotConverged"), "u[1][2]"));
}

TEST_F(Loop, SavesItsPlotAndItsFrames) {
    load(adding);
    stepTo(3);
    dynamic_cast<LoopBar&>(*widget("timeline").parentWidget()).saveAnimation(folder.filePath("run.gif"));
    dynamic_cast<ConvergencePane&>(*widget("convergencePlot").parentWidget()).savePlot(folder.filePath("plot.png"));
    waitUntil([this] { return QFile::exists(folder.filePath("plot.png")); }, "the plot");
    EXPECT_FALSE(QImage(folder.filePath("plot.png")).isNull());
    EXPECT_FALSE(QImage(folder.filePath("run.gif")).isNull());
}

} // namespace
} // namespace kp::gui
