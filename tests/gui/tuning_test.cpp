#include "sweep/sweep_table.h"
#include "window_test.h"

#include <QAction>
#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTest>

namespace kp::gui {
namespace {

constexpr const char* doubling = R"(__global__ void twice(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * in[i];
}
//| format = 1
//| values = { n = 4096, threads = 32 }
//| buffers.in = { type = "float", shape = "n", init = "i" }
//| buffers.out = { type = "float", shape = "n" }
//| launch = [{ kernel = "twice", grid = "n / threads", block = "threads", args = ["in", "out"] }]
)";

class Tuning : public WindowTest {
protected:
    Tuning() { load(doubling); }

    bool chooseGpu() {
        const DeviceInfo& first = tab->devices.all().list().devices.front();
        tab->devices.choose(first.id);
        waitForCompile();
        return first.kind == DeviceKind::Gpu;
    }

    void sweepThreads(const QString& list) {
        choose("Sweep over values…");
        find<QLineEdit>("over:threads").setText(list);
        find<QPushButton>("startSweep").click();
    }

    void waitForSweep() {
        waitUntil([this] { return find<QPushButton>("startSweep").text() == "&Run"; }, "the end of the sweep");
    }

    static QStringList linkedLines(const QsciScintilla& editor) {
        QStringList lines;
        for (int line = 0; line < editor.lines(); ++line) {
            if (editor.markersAtLine(line) & 1U << CodeEditor::LinkedLineMarker)
                lines += editor.text(line);
        }
        return lines;
    }

    /// For a person to look at, since only a machine with a GPU can show these.
    void keepPicture(QWidget& shown, const QString& name) {
        if (const QString place = qEnvironmentVariable("KERNELPAD_PICTURES"); !place.isEmpty())
            shown.grab().save(place + '/' + name + ".png");
    }
};

TEST_F(Tuning, OccupancyFollowsTheBlock) {
    EXPECT_EQ(textOf("occupancy:launch.0"),
              "Occupancy 50%: 32 of 64 warps in 32 blocks, limited by the number of blocks");
    type("launch.0.block.0", "128");
    EXPECT_EQ(textOf("occupancy:launch.0"), "Occupancy 100%: 64 of 64 warps in 16 blocks");
    type("launch.0.shared", "100000");
    EXPECT_TRUE(textOf("occupancy:launch.0").endsWith("2 blocks, limited by shared memory"));
    type("launch.0.block.0", "2000");
    EXPECT_TRUE(textOf("occupancy:launch.0").startsWith("No occupancy"));
}

TEST_F(Tuning, TheSimulatorSweepsWithEstimatedTimes) {
    EXPECT_FALSE(window->findChild<QAction*>("time")->isEnabled());
    sweepThreads("32,,");
    EXPECT_TRUE(contains(textOf("sweepVerdict"), "empty place"));
    sweepThreads("32, 128, 1000, 2048");
    waitForSweep();
    EXPECT_TRUE(contains(textOf("sweepVerdict"), "2 passed, 1 with other results, 1 skipped. By an estimate"));
    auto& table = find<QTableWidget>("variants");
    EXPECT_TRUE(contains(table.item(3, SweepTable::Result)->text(), "allows 1,024"));
    EXPECT_TRUE(contains(table.item(0, SweepTable::Time)->text(), "about"));
    EXPECT_TRUE(widget("applyBest").isEnabled());
    table.selectRow(1);
    find<QPushButton>("applySelected").click();
    EXPECT_EQ(findNamed(playground().values, "threads")->value, "128");
}

TEST_F(Tuning, ASweepCanBeStopped) {
    load(std::string(longKernel) + R"(
//| format = 1
//| values = { threads = 32 }
//| buffers.out = { type = "int", shape = 1, init = "0" }
//| launch = [{ kernel = "spin", grid = 64, block = "threads", args = ["out"] }]
)");
    sweepThreads("32, 64");
    find<QPushButton>("startSweep").click();
    waitForSweep();
    EXPECT_TRUE(contains(textOf("sweepVerdict"), "Stopped: 0 passed, 2 not run"));
}

TEST_F(Tuning, AGpuFindsTheFastestAndTimesIt) {
    if (!chooseGpu())
        GTEST_SKIP() << tab->devices.all().list().whyNoGpu;
    type("values.n", "1 << 25");
    sweepThreads("8, 32, 64, 256, 1000, 1024, 2048");
    waitForSweep();
    keepPicture(widget("sweepDialog"), "sweep");
    const QString verdict = textOf("sweepVerdict");
    find<QPushButton>("applyBest").click();
    EXPECT_TRUE(contains(
        verdict, " is threads = " + QString::fromStdString(findNamed(playground().values, "threads")->value) + ','));
    choose("Time on the GPU");
    waitUntil([this] { return widget("timedFigures").isVisible(); }, "the timing");
    EXPECT_TRUE(contains(textOf("timedFigures"), "% of the memory's peak"));
    keepPicture(*window, "timing");
}

TEST_F(Tuning, CodeAndSourceAreLinkedBothWays) {
    choose("PTX and SASS");
    auto& listing = find<QsciScintilla>("listing");
    waitUntil([&] { return listing.text().contains("mul.f32"); }, "the PTX");
    source().goTo(3);
    waitUntil([&] { return linkedLines(listing).join("").contains("mul.f32"); }, "the marks of line 3");
    EXPECT_FALSE(linkedLines(listing).join("").contains("%tid.x"));

    listing.setFocus();
    ASSERT_TRUE(listing.findFirst("%tid.x", false, true, false, true));
    waitUntil([&] { return linkedLines(source()) == QStringList{source().text(1)}; }, "the mark of line 2");

    retype(source(), "in[i] * in[i]", "in[i] + 7");
    waitUntil([&] { return listing.text().contains("add.f32"); }, "the PTX of the edit");
    find<QTabBar>("listingTabs").setCurrentIndex(1);
    waitUntil([&] { return listing.text().contains("FADD") || widget("fetchCompiler").isVisible(); },
              "the SASS, or how to get it");
    choose("PTX and SASS");
    EXPECT_TRUE(linkedLines(source()).isEmpty());
}

TEST_F(Tuning, TheBlockOfATypedKernelCanBeSwept) {
    load("__global__ void add(float* a, int n) {\n    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "    if (i < n) a[i] += 1;\n}\n");
    waitUntil([this] { return !playground().launches.empty(); }, "the launch");
    choose("Sweep over values…");
    click("nameBlock");
    EXPECT_FALSE(widget("nameBlock").isVisible());
    find<QPushButton>("startSweep").click();
    waitForSweep();
    EXPECT_TRUE(contains(textOf("sweepVerdict"), "6 passed."));
}

} // namespace
} // namespace kp::gui
