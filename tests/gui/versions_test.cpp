#include "appearance/widgets.h"
#include "engine/pin_record.h"
#include "platform/files.h"
#include "versions/roofline_view.h"
#include "window_test.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QJsonDocument>
#include <QPlainTextEdit>
#include <QTableWidget>
#include <QUndoStack>

namespace kp::gui {
namespace {

constexpr const char* conflicting = R"(__global__ void turn(const float* in, float* out) {
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y, start = blockIdx.x * 1024;
    tile[y][x] = in[start + y * 32 + x];
    __syncthreads();
    out[start + y * 32 + x] = tile[x][y];
}
//| format = 1
//| values.n = 2097152
//| buffers.in = { type = "float", shape = "n", init = "i" }
//| buffers.out = { type = "float", shape = "n" }
//| launch = [{ kernel = "turn", grid = "n / 1024", block = [32, 32], args = ["in", "out"] }]
)";

class VersionsInWindow : public WindowTest {
protected:
    enum Column { Name, Time, SpeedUp, LimitedBy, Results = 8 };

    VersionsInWindow() { load(conflicting); }
    ~VersionsInWindow() override { QDir(PinnedVersions::folder()).removeRecursively(); }

    QTableWidget& table() const { return find<QTableWidget>("versions"); }
    QString at(int row, Column column) const { return table().item(row, column)->text(); }
    void trigger(const char* name) const { window->findChild<QAction*>(name)->trigger(); }
    QString gutter(int line) const {
        std::array<char, 100> text{};
        source().SendScintilla(CodeEditor::SCI_MARGINGETTEXT, line - 1, static_cast<void*>(text.data()));
        return QString(text.data()).trimmed();
    }
    void compare() {
        choose("Compare versions");
        waitForComparison();
    }
    void waitForComparison() {
        waitUntil([this] { return window->findChild<QAction*>("compareVersions")->iconText() == "Compare"; },
                  "the comparison");
    }
    void edit(const QString& before, const QString& after) {
        document().editSource(qt(document().source()).replace(before, after).toStdString());
        waitForCompile();
    }
};

TEST_F(VersionsInWindow, EveryRunSaysWhatLimitsItAndWhere) {
    run();
    waitUntil([this] { return window->findChild<QWidget*>("estimatedLaunch"); }, "the estimate");
    EXPECT_TRUE(contains(textOf("estimateHeadline"), "Estimate for the H100: about"));
    EXPECT_TRUE(contains(textOf("estimatedLaunch"), "Look at line 6: bank conflicts"));
    EXPECT_TRUE(contains(textOf("estimateNote"), "This is an estimate"));
}

TEST_F(VersionsInWindow, ASizeTooLargeToRunCanBeEstimated) {
    load(qt(conflicting).replace("2097152", "1073741824").toStdString());
    choose("Estimate the time");
    waitUntil([this] { return window->findChild<QWidget*>("estimateHeadline"); }, "the estimate");
    EXPECT_TRUE(contains(textOf("estimateHeadline"), " ms"));
    click("estimatedLine");
    int row = 0;
    int column = 0;
    source().getCursorPosition(&row, &column);
    EXPECT_EQ(row + 1, 6);
}

TEST_F(VersionsInWindow, APinShowsWhatAnEditHasChanged) {
    run();
    choose("Pin this version");
    choose("Pin this version");
    EXPECT_EQ(widget("VersionsDock").width(), window->width());
    edit("[32][32]", "[32][33]");
    EXPECT_EQ(table().rowCount(), 1);
    run();
    ASSERT_EQ(table().rowCount(), 2);
    EXPECT_EQ(at(0, LimitedBy), "shared memory");
    EXPECT_GT(at(1, SpeedUp).chopped(1).toDouble(), 1.2);
    EXPECT_EQ(gutter(6), "wavefronts ÷ 32");
    EXPECT_EQ(find<RooflineView>("roofline").roofline().points.size(), 2);

    EXPECT_EQ(at(1, Results), "not compared");
    compare();
    EXPECT_EQ(at(1, Results), "agree");
    EXPECT_EQ(at(1, Name), "Now");
    edit("tile[x][y];", "tile[y][x];");
    EXPECT_EQ(gutter(6), "");
    EXPECT_EQ(at(1, Name), "Last run");
    compare();
    EXPECT_EQ(at(1, Name), "Now");
    EXPECT_TRUE(contains(at(1, Results), "out differs from that of Version 1"));
    trigger("copyVersionsAsMarkdown");
    EXPECT_TRUE(contains(QApplication::clipboard()->text(), "| Version 1 | about "));
    trigger("copyVersionsAsCsv");
    EXPECT_TRUE(contains(QApplication::clipboard()->text(), ",estimated,1,shared-memory,"));
}

TEST_F(VersionsInWindow, TheirWidePaneDoesNotWidenTheWindowWhenTheLayoutChanges) {
    run();
    const QSize before = window->size();
    choose("Pin this version");
    for (const char* keys : {"Alt+1", "Alt+3", "Alt+2", "Alt+3", "F4", "F4", "Alt+1"}) {
        press(keys);
        QApplication::processEvents();
        EXPECT_EQ(window->size(), before) << keys;
    }
}

TEST_F(VersionsInWindow, APinOutlastsTheWindowAndCanBeRestored) {
    const std::string pinned = document().source();
    run();
    choose("Pin this version");
    restart();
    load(qt(conflicting).replace("[32][32]", "[32][33]").toStdString());
    ASSERT_EQ(table().rowCount(), 1);
    table().selectRow(0);
    trigger("diffVersion");
    EXPECT_TRUE(contains(window->findChild<QPlainTextEdit*>("versionDiff")->toPlainText(),
                         "\n-     __shared__ float tile[32][32];\n+     __shared__ float tile[32][33];\n"));
    trigger("restoreVersion");
    EXPECT_EQ(document().source(), pinned);
    document().history().undo();
    EXPECT_NE(document().source(), pinned);

    trigger("removeVersion");
    restart();
    EXPECT_EQ(table().rowCount(), 0);
}

TEST_F(VersionsInWindow, ASecondKernelWithTheSameParametersGetsARow) {
    edit("__global__ void turn", "__global__ void direct(const float* in, float* out) {\n"
                                 "    out[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] = in[blockIdx.x * 1024 + "
                                 "threadIdx.x * 32 + threadIdx.y];\n"
                                 "}\n__global__ void turn");
    compare();
    ASSERT_EQ(table().rowCount(), 2);
    EXPECT_EQ(at(0, Name), "turn");
    EXPECT_EQ(at(1, Name), "direct");
    EXPECT_EQ(at(1, Results), "agree");
}

TEST_F(VersionsInWindow, APinKeepsItsFiguresOverARestart) {
    run();
    choose("Pin this version");
    compare();
    const QString time = at(0, Time);
    restart();
    EXPECT_EQ(at(0, Time), time);
    EXPECT_EQ(at(0, LimitedBy), "shared memory");
    EXPECT_EQ(at(0, Results), "baseline");
    load(qt(conflicting).replace("[32][32]", "[32][33]").toStdString());
    run();
    EXPECT_GT(at(1, SpeedUp).chopped(1).toDouble(), 1.2);
    EXPECT_EQ(gutter(6), "wavefronts ÷ 32");
}

TEST(PinRecord, OneWithFiguresIsReadForGood) {
    const std::string kept = readFile(KERNELPAD_SOURCE_DIR "/tests/kept/pinned-1-figures.json", 2000);
    const Snapshot pin = pinOfRecord(QByteArray::fromStdString(kept)).value();
    ASSERT_EQ(pin.rows.size(), 1);
    const VersionFigures figures = pin.rows[0].figures.value();
    EXPECT_EQ(figures.milliseconds, 0.25);
    EXPECT_EQ(figures.lines.at(0).globalSectors, 4);
    // Whatever it did not read, it could not write again.
    EXPECT_EQ(QJsonDocument::fromJson(recordOfPin(pin)), QJsonDocument::fromJson(QByteArray::fromStdString(kept)));
}

TEST(PinRecord, KeepsItsTextWhereItsFiguresAreMissingOrDamaged) {
    for (const QByteArray rows :
         {"", R"(, "rows": [{"figures": {"device": "sim:none", "ms": 1, "limited_by": "memory"}}])",
          R"(, "rows": [{"figures": {"device": "sim:t4", "ms": 0, "limited_by": "memory"}}])"}) {
        const Snapshot pin = pinOfRecord(R"({"version": 1, "source": "text")" + rows + '}').value();
        EXPECT_EQ(pin.source, "text");
        ASSERT_EQ(pin.rows.size(), 1);
        EXPECT_FALSE(pin.rows[0].figures);
    }
}

TEST_F(VersionsInWindow, APinOfAnotherSizeHasNoSpeedUpUntilItGetsThisSize) {
    load(qt(conflicting).replace("2097152", "1024").toStdString());
    run();
    choose("Pin this version");
    EXPECT_TRUE(contains(textOf("versionsCaption"), "compare at a larger one"));
    load(qt(conflicting).replace("[32][32]", "[32][33]").toStdString());
    run();
    EXPECT_EQ(at(1, SpeedUp), "other size");
    EXPECT_EQ(gutter(6), "");
    trigger("resizeVersions");
    waitForComparison();
    EXPECT_GT(at(1, SpeedUp).chopped(1).toDouble(), 1.2);
    EXPECT_EQ(at(1, Results), "agree");
}

} // namespace
} // namespace kp::gui
