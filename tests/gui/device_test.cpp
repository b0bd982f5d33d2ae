// What must hold on the simulator and on a GPU alike.
#include "results/buffer_model.h"
#include "window_test.h"

#include <QComboBox>
#include <QTableView>
#include <cmath>
#include <csignal>
#include <numbers>

namespace kp::gui {
namespace {

/// The parameter is the device's id.
class OnDevice : public WindowTest, public testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        waitForCompile();
        if (isGpu() && tab->devices.all().list().devices.front().kind != DeviceKind::Gpu)
            GTEST_SKIP() << "No GPU: " << tab->devices.all().list().whyNoGpu;
        tab->devices.choose(GetParam());
    }

    static bool isGpu() { return GetParam().starts_with("gpu"); }

    void runSample(const QString& title, const QString& firstBuffer) {
        loadSample(title);
        run();
        EXPECT_EQ(problems().join('\n'), "");
        ASSERT_TRUE(tab->runner.outcome());
        EXPECT_EQ(tab->runner.outcome()->device.id, GetParam());
        ASSERT_EQ(find<QComboBox>("shownBuffer").currentData().toString(), firstBuffer);
        EXPECT_TRUE(textOf("comparison").startsWith("✓"));
        EXPECT_TRUE(contains(widget("comparison").toolTip(), "Matches expect"));
        const QString gpuName = QString::fromStdString(tab->devices.current().name);
        EXPECT_TRUE(contains(textOf("timing"), isGpu() ? "s on " + gpuName : "(not GPU time)"));
    }

    /// Holds every cell of the table against `reference(row, column)`.
    void expectTable(int rows, int columns, double tolerance, const std::function<double(int, int)>& reference) {
        click("showTable");
        const QAbstractItemModel& model = *find<QTableView>("table").model();
        ASSERT_EQ(model.rowCount() * model.columnCount(), rows * columns);
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                // A narrow table folds a 1-D buffer at another width.
                const int flat = row * columns + column;
                const QVariant fetched =
                    model.index(flat / model.columnCount(), flat % model.columnCount()).data(BufferModel::exactRole);
                const QString text = fetched.isValid() ? fetched.toString() : cell(row, column);
                ASSERT_NEAR(text.toDouble(), reference(row, column), tolerance) << row << ", " << column;
            }
        }
    }

    void expectNextRunWorks() {
        load("__global__ void seven(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 7; }");
        run();
        EXPECT_EQ(textOf("status"), "Finished");
        EXPECT_EQ(problems().join('\n'), "");
        EXPECT_EQ(cell(0, 0), "7");
    }
};

TEST_P(OnDevice, VectorAddMeetsItsReference) {
    ASSERT_NO_FATAL_FAILURE(runSample("Vector add", "sum"));
    expectTable(100, 10, 1e-3, [](int row, int column) {
        const int i = 10 * row + column;
        return i + 100 * std::sin(i / 20.0);
    });
}

TEST_P(OnDevice, MatrixMultiplyMeetsItsReference) {
    ASSERT_NO_FATAL_FAILURE(runSample("Matrix multiply", "c"));
    expectTable(60, 100, 1e-5, [](int row, int column) {
        double total = 0;
        for (int k = 0; k < 80; ++k)
            total += std::sin(0.1 * k + 0.2 * row) * std::cos(0.1 * k - 0.15 * column) / 16;
        return total;
    });
}

TEST_P(OnDevice, LaplaceMeetsTheAnalyticSolution) {
    ASSERT_NO_FATAL_FAILURE(runSample("Laplace solver (red/black SOR)", "u"));
    EXPECT_TRUE(contains(textOf("status"), "Converged after"));
    expectTable(96, 96, 1e-3, [](int row, int column) {
        using std::numbers::pi;
        return std::sin(pi * column / 95) * std::sinh(pi * (95 - row) / 95) / std::sinh(pi);
    });
}

TEST_P(OnDevice, StopEndsALongKernelAndTheNextRunWorks) {
    startLongKernel();
    press("Shift+F5");
    waitForEnd();
    EXPECT_TRUE(contains(textOf("status"), "Stopped"));
    expectNextRunWorks();
}

TEST_P(OnDevice, AKilledWorkerIsReportedAndTheNextRunWorks) {
    startLongKernel();
    ASSERT_GT(tab->runWorker->processId(), 0);
    kill(tab->runWorker->processId(), SIGKILL);
    waitForEnd();
    EXPECT_TRUE(contains(problems().join('\n'), "The worker process"));
    EXPECT_EQ(textOf("status"), "Ended with errors");
    expectNextRunWorks();
}

TEST_P(OnDevice, AFaultIsReportedAndTheNextRunWorks) {
    load("__global__ void wild(int* out) { out[1LL << 38] = 1; }");
    type("buffers.out.shape", "1000");
    run();
    EXPECT_EQ(textOf("status"), "Ended with errors");
    EXPECT_EQ(problems().size(), 1);
    expectNextRunWorks();
}

INSTANTIATE_TEST_SUITE_P(Window, OnDevice, testing::Values("sim:h100", "gpu:0"),
                         [](const auto& device) { return device.param.substr(0, 3); });

} // namespace
} // namespace kp::gui
