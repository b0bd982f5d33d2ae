#include "picture_test.h"
#include "results/buffer_model.h"
#include "results/profile_plot.h"

#include <QClipboard>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableView>
#include <QtTest/qtestmouse.h>

namespace kp::gui {
namespace {

class Views : public PictureTest {
protected:
    /// Runs `body` with a thread for each cell `u[i]` of a 16 x 32 grid, in blocks of 16 x 4.
    void runWith(const std::string& body, const std::string& buffer, const std::string& type = "float") {
        load("__global__ void k(" + type + "* u) {\n" +
             "    int i = (blockIdx.y * 4 + threadIdx.y) * 32 + blockIdx.x * 16 + threadIdx.x;\n" + body + "\n}\n" +
             "//| format = 1\n//| buffers.u = { type = '" + type + "', " + buffer + " }\n" +
             "//| launch = [{ kernel = 'k', grid = [2, 4], block = [16, 4], args = ['u'] }]\n");
        run();
        ASSERT_FALSE(tab->runner.outcome()->report.buffers.empty());
    }

    QRgb colourOf(std::int64_t row, std::int64_t column) {
        return shown().grab().toImage().pixel(centreOf(row, column));
    }

    QString copied() {
        QGuiApplication::clipboard()->clear();
        press("Ctrl+C");
        waitUntil([] { return !QGuiApplication::clipboard()->text().isEmpty(); }, "the clipboard");
        return QGuiApplication::clipboard()->text();
    }

    QVariant tableData(int row, int column, int role = Qt::DisplayRole) {
        cell(row, column);
        return find<QTableView>("table").model()->index(row, column).data(role);
    }
};

TEST_F(Views, ColoursFollowTheMapAndTheRange) {
    runWith("u[i] = i == 40 ? nanf(\"\") : i == 41 ? 1 / (i - 41.0f) : i;", "shape = [16, 32]");
    EXPECT_EQ(colourOf(0, 0), colourAt(ColourMap::Viridis, 0));
    EXPECT_EQ(colourOf(1, 8), nanColour);
    EXPECT_EQ(colourOf(1, 9), infinityColour);
    EXPECT_TRUE(contains(textOf("statistics"), "min 0 · max 511 · mean 256.34"));
    EXPECT_TRUE(contains(textOf("statistics"), "1 NaN"));

    option("Grey");
    option("Symmetric about 0");
    EXPECT_EQ(colourOf(0, 0), qRgb(128, 128, 128));
    option("Logarithmic");
    EXPECT_EQ(shown().picture().axis.low, 1);
    option("Lock to…");
    enter("prompt", "0 to 100");
    EXPECT_EQ(textOf("promptRefusal"), "a logarithmic range must start above 0");
    enter("prompt", "1 to 100");
    EXPECT_EQ(colourOf(0, 10), qRgb(128, 128, 128));
    EXPECT_EQ(colourOf(8, 0), qRgb(255, 255, 255));
}

TEST_F(Views, ALoneNanShowsInALargeBufferAndZoomingFindsItsCell) {
    runWith("if (i == 0) u[700 * 1500 + 901] = nanf(\"\");", "shape = [1000, 1500], init = 'x'");
    PictureView& map = shown();
    ASSERT_LT(map.picture().width, 1500);
    const QImage shot = map.grab().toImage();
    const std::span pixels(reinterpret_cast<const QRgb*>(shot.constBits()), shot.sizeInBytes() / sizeof(QRgb));
    EXPECT_GT(std::ranges::count(pixels, nanColour), 0);

    goTo("700, 901");
    waitForText("pointedCell", "u[700][901] = nan");
    for (int step = 0; step < 6; ++step)
        press("+");
    EXPECT_EQ(colourOf(700, 901), nanColour);
    EXPECT_TRUE(map.scene()->finest().isExact());
    EXPECT_EQ(map.picture().maximum, 1499);
    press("Right");
    waitForText("pointedCell", "u[700][902] = 902");
}

TEST_F(Views, TheWheelAndADragMoveTheMapAndARunLeavesItThere) {
    runWith("u[i] = i;", "shape = [16, 32]");
    PictureView& map = shown();
    const QPoint fixed = centreOf(8, 16);
    const int width = centreOf(8, 17).x() - fixed.x();
    QWheelEvent wheel(fixed, map.mapToGlobal(fixed), {}, {0, 480}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&map, &wheel);
    EXPECT_LE((centreOf(8, 16) - fixed).manhattanLength(), 6);
    EXPECT_NEAR(centreOf(8, 17).x() - centreOf(8, 16).x(), 4 * width, 4);

    const QPoint before = centreOf(8, 16);
    QTest::mousePress(&map, Qt::LeftButton, {}, fixed);
    QTest::mouseMove(&map, fixed + QPoint(30, 20));
    QTest::mouseRelease(&map, Qt::LeftButton, {}, fixed + QPoint(30, 20));
    EXPECT_EQ(centreOf(8, 16), before + QPoint(30, 20));

    bool wasBlank = false;
    const QObject watcher;
    QObject::connect(&tab->runner, &Runner::outcomeChanged, &watcher,
                     [&] { wasBlank |= !map.isVisible() || !map.scene(); });
    retype(source(), "u[i] = i", "u[i] = 2 * i");
    run();
    EXPECT_EQ(shown().picture().maximum, 1022);
    EXPECT_EQ(centreOf(8, 16), before + QPoint(30, 20));
    EXPECT_FALSE(wasBlank);
}

TEST_F(Views, DrawsContoursAndTheOutlinesOfTheLaunch) {
    runWith("u[i] = i % 32;", "shape = [16, 32]");
    const QImage plain = shown().grab().toImage();
    option("Outline warps");
    EXPECT_EQ(shown().scene()->whole.outlines->blocks.size(), 4);
    EXPECT_EQ(shown().scene()->whole.outlines->warps.size(), 4);
    const QImage outlined = shown().grab().toImage();
    EXPECT_NE(outlined, plain);
    option("Contour lines");
    EXPECT_NE(shown().grab().toImage(), outlined);
}

TEST_F(Views, BytesOfColourAreAPicture) {
    runWith("u[i] = make_uchar4(i / 32, 200, i % 32, 0);", "shape = [16, 32]", "uchar4");
    EXPECT_EQ(colourOf(3, 7), qRgb(3, 200, 7));
    pick("shownLeaf", "z");
    EXPECT_EQ(shown().picture().maximum, 31);
}

TEST_F(Views, ALongBufferIsPlottedWithItsSpikeOrFolded) {
    runWith("if (i == 0) u[54321] = 9;", "shape = [100000], init = '1'");
    click("showPlot");
    EXPECT_EQ(std::ranges::count(shown("linePlot").picture().highs, 9), 1);
    click("showHeatMap");
    option("Fold to a width…");
    enter("prompt", "wide");
    EXPECT_TRUE(contains(textOf("promptRefusal"), "whole number"));
    enter("prompt", "300");
    EXPECT_EQ(shown().slice().region.rows, 334);
    EXPECT_EQ(cell(181, 21), "9");
}

TEST_F(Views, TheSelectionIsSharedAndCopiedForASpreadsheet) {
    runWith("u[i] = i + 0.5f;", "shape = [16, 32]");
    QTest::mouseClick(&shown(), Qt::LeftButton, {}, centreOf(2, 3));
    QTest::mouseClick(&shown(), Qt::LeftButton, Qt::ShiftModifier, centreOf(3, 4));
    const QString point = QLocale().decimalPoint();
    EXPECT_EQ(copied(), QString("67.5\t68.5\n99.5\t100.5\n").replace('.', point));
    press("Return");
    auto& table = find<QTableView>("table");
    EXPECT_EQ(table.currentIndex(), table.model()->index(3, 4));
    press("Shift+Up");
    waitForText("pointedCell", "u[2][4] = 68.5");
    EXPECT_EQ(copied(), QString("67.5\t68.5\n").replace('.', point));
}

TEST_F(Views, TheTableShowsHexAndFewerDigits) {
    runWith("u[i] = 1.0f / (i + 1);", "shape = [16, 32]");
    EXPECT_EQ(tableData(0, 2), "0.333333");
    option("3 digits");
    EXPECT_EQ(tableData(0, 2), "0.333");
    option("Hexadecimal");
    EXPECT_EQ(tableData(0, 0), "0x3f800000");
}

TEST_F(Views, TheTableReachesEveryRowOfATallBuffer) {
    runWith("", "shape = [500000, 2], init = 'i'", "int");
    click("showTable");
    auto& table = find<QTableView>("table");
    table.verticalScrollBar()->setValue(table.verticalScrollBar()->maximum());
    waitUntil([&] { return table.verticalScrollBar()->value() < table.verticalScrollBar()->maximum(); }, "more rows");
    goTo("500000, 0");
    EXPECT_EQ(textOf("promptRefusal"), "row 500000 is outside 0 to 499999");
    enter("prompt", "u[456789][1]");
    const QModelIndex current = table.currentIndex();
    EXPECT_EQ(cell(current.row(), current.column()), "913579");
    EXPECT_EQ(table.model()->headerData(current.row(), Qt::Vertical), "456789");
    EXPECT_TRUE(table.viewport()->rect().contains(table.visualRect(current)));
}

TEST_F(Views, TwoBuffersOfOneShapeMoveTogether) {
    load("__global__ void k(const float* a, float* b, int rows, int cols) {}");
    type("buffers.a.init", "i");
    type("buffers.b.init", "-i");
    run();
    click("sideBySide");
    EXPECT_EQ(shown().picture().minimum, -5999);
    EXPECT_EQ(shown("second.heatMap").picture().maximum, 5999);
    goTo("30, 50");
    press("+");
    const Region region = shown().slice().region;
    const QSizeF difference = shown("second.heatMap").areaOf(region).size() - shown().areaOf(region).size();
    EXPECT_LT(std::hypot(difference.width(), difference.height()), 5);
    click("second.showTable");
    auto& table = find<QTableView>("second.table");
    EXPECT_EQ(table.currentIndex(), table.model()->index(30, 50));
    click("sideBySide");
    EXPECT_FALSE(table.isVisible());
    EXPECT_TRUE(widget("shownBuffer").isVisible());
}

TEST_F(Views, ShowsDifferencesAndMarksChangedCells) {
    runWith("if (i == 33) u[i] += 3;", "shape = [16, 32], init = 'i', expect = 'i + 1'");
    option("Difference from the initial contents");
    EXPECT_EQ(shown().picture().maximum, 3);
    EXPECT_EQ(colourOf(0, 5), colourAt(ColourMap::Diverging, 0.5));
    option("Difference from expect");
    EXPECT_EQ(shown().picture().minimum, -1);
    EXPECT_EQ(cell(1, 1), "2");

    retype(source(), "+= 3", "+= 10");
    run();
    option("Difference from the previous run");
    EXPECT_EQ(cell(1, 1), "7");
    EXPECT_EQ(tableData(1, 1, BufferModel::hasChangedRole), true);
    EXPECT_EQ(tableData(1, 2, BufferModel::hasChangedRole), false);
}

TEST_F(Views, CellsThatWereNeverWrittenStandOut) {
    runWith("if (i < 500) u[i] = 1;", "shape = [16, 32]");
    EXPECT_EQ(shown().picture().minimum, 1);
    EXPECT_TRUE(contains(textOf("statistics"), "12 never written"));
    goTo("511");
    waitForText("pointedCell", "u[15][31] was never written");
    EXPECT_EQ(tableData(15, 31), "–");
}

TEST_F(Views, CellsThatDifferFromExpectAreMarkedAndAKeyGoesThroughThem) {
    runWith("u[i] = i == 37 || i == 500 ? -1 : i == 38 ? 38.01f : i;",
            "shape = [16, 32], expect = 'i', tolerance = 0.001");
    EXPECT_TRUE(contains(problems().join(' '), "u[1][5] is -1"));
    EXPECT_EQ(shown().scene()->whole.mismatchedPixels, (std::vector<std::int64_t>{37, 500}));
    EXPECT_TRUE(contains(textOf("statistics"), "2 not as expected"));
    const auto hasRedIn = [this](int row, int column) {
        const QImage image =
            shown()
                .grab(shown().areaOf(shown().slice().regionBetween({row, column}, {row, column})).toRect())
                .toImage();
        const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / sizeof(QRgb));
        return std::ranges::any_of(pixels, [](QRgb pixel) { return qRed(pixel) > 200 && qGreen(pixel) < 100; });
    };
    EXPECT_TRUE(hasRedIn(1, 5));
    EXPECT_FALSE(hasRedIn(8, 8));
    option("Mark cells that differ from expect");
    EXPECT_FALSE(hasRedIn(1, 5));
    option("Mark cells that differ from expect");

    for (const auto& [keys, told] : {std::pair{"Ctrl+E", "u[1][5] = -1, but 37 is expected"},
                                     {"Ctrl+E", "u[15][20]"},
                                     {"Ctrl+E", "u[1][5]"},
                                     {"Ctrl+Shift+E", "u[15][20]"}}) {
        press(keys);
        waitForText("pointedCell", told);
    }
    EXPECT_EQ(tableData(1, 5, BufferModel::isMismatchRole), true);
    EXPECT_EQ(tableData(1, 6, BufferModel::isMismatchRole), false) << "it is within the tolerance";
}

TEST_F(Views, ACubeOpensInItsMiddleAndIsSlicedAlongAnyAxis) {
    runWith("", "shape = [5, 6, 9], init = '100 * z + 10 * y + x'");
    EXPECT_EQ(cell(1, 7), "217");
    pick("sliceAxis", "y");
    EXPECT_EQ(cell(4, 8), "438");
    pick("sliceAxis", "x");
    EXPECT_EQ(cell(3, 5), "354");
    click("showHeatMap");
    EXPECT_EQ(shown().picture().width, 6);
    QTest::mouseClick(&shown(), Qt::LeftButton, {}, centreOf(1, 2));
    waitForText("pointedCell", "u[1][2][4] = 124");
    goTo("u[4][0][7]");
    EXPECT_EQ(find<QSpinBox>("shownLayer").value(), 7);
    press("PgUp");
    press("Shift+Right");
    EXPECT_EQ(copied(), "408\t418\n");
}

TEST_F(Views, ShowsAProfileAlongALineThatIsDrawn) {
    runWith("u[i] = i;", "shape = [16, 32]");
    const auto profile = [this] { return dynamic_cast<ProfilePlot&>(shown("profilePlot")).points(); };
    click("showProfile");
    EXPECT_EQ(profile().front().value, 8 * 32);
    option("Along a line that you draw");
    drag({{10, 2}, {4, 8}});
    ASSERT_EQ(profile().size(), 7);
    EXPECT_EQ(profile()[1].value, 9 * 32 + 3);
    click("showHeatMap");
    goTo("3, 5");
    option("Along this column");
    EXPECT_EQ(profile().back().value, 15 * 32 + 5);
}

TEST_F(Views, DrawsTheGradientAndASurfaceThatADragTurns) {
    runWith("u[i] = i % 32;", "shape = [16, 32]");
    const QImage plain = shown().grab().toImage();
    option("Arrows of the gradient");
    const Segment arrow = shown().scene()->whole.arrows.at(0);
    EXPECT_TRUE(arrow.x2 > arrow.x1 && arrow.y2 == arrow.y1);
    EXPECT_NE(shown().grab().toImage(), plain);

    click("showSurface");
    PictureView& surface = shown("surface");
    const QImage before = surface.grab().toImage();
    EXPECT_NE(before.pixel(before.rect().center()), before.pixel(1, 1));
    QTest::mousePress(&surface, Qt::LeftButton, {}, {100, 100});
    QTest::mouseMove(&surface, {160, 110});
    QTest::mouseRelease(&surface, Qt::LeftButton, {}, {160, 110});
    EXPECT_NE(surface.grab().toImage(), before);
}

} // namespace
} // namespace kp::gui
