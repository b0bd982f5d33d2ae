#include "figure/figure.h"
#include "picture_test.h"
#include "results/messages_pane.h"

#include <QClipboard>
#include <QPainter>
#include <QScopeGuard>
#include <QSpinBox>
#include <QSvgRenderer>

namespace kp::gui {
namespace {

class Figures : public PictureTest {
protected:
    void runRamp(const std::string& shape = "[16, 32]", const std::string& init = "x") {
        load("__global__ void k(float* u) { u[0] *= 0.5f; }\n//| format = 1\n//| title = 'Ramp <1>'\n"
             "//| buffers.u = { type = 'float', shape = " +
             shape + ", init = '" + init +
             " + (i == 0)' }\n"
             "//| launch = [{ kernel = 'k', grid = 1, block = 1, args = ['u'] }]\n"
             "//| loop = { count = 30, watch = 'u' }\n");
        pick("speed", "Flat out");
        run();
    }

    /// Goes through both dialogs of the button `owner`, and returns the file's bytes.
    QByteArray saveFigure(const QString& name, int width = 1000, const QString& owner = "saveView") {
        QTimer watch;
        watch.callOnTimeout([&] {
            if (QWidget* dialog = QApplication::activeModalWidget(); dialog && dialog->windowTitle() == "Figure") {
                dialog->findChild<QSpinBox*>("figureWidth")->setValue(width);
                dialog->findChild<QAbstractButton*>("saveFigure")->click();
            }
        });
        watch.start(5);
        const auto answers = answerWithFile(name);
        choose("Save as a figure…", owner);
        QFile file(folder.filePath(name));
        waitUntil([&] { return file.exists() || !dialogText.isEmpty(); }, "the figure");
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static int pixelsOf(const QImage& image, QRgb colour) {
        const QImage plain = image.convertToFormat(QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<const QRgb*>(plain.constBits()), plain.sizeInBytes() / sizeof(QRgb));
        return static_cast<int>(std::ranges::count(pixels, colour));
    }

    static QImage rendered(const QByteArray& svg) {
        QSvgRenderer renderer(svg);
        EXPECT_TRUE(renderer.isValid());
        QImage image(renderer.viewBox().size(), QImage::Format_RGB32);
        QPainter painter(&image);
        renderer.render(&painter);
        return image;
    }
};

TEST_F(Figures, AHeatMapIsSavedWithItsOptionsAtTheChosenSize) {
    runRamp();
    option("Inferno");
    shown();
    const QImage png = QImage::fromData(saveFigure("u.png", 1200));
    EXPECT_EQ(png.width(), 1200);
    EXPECT_GT(pixelsOf(png, colourAt(ColourMap::Inferno, 1)), 3000);
    EXPECT_EQ(pixelsOf(png, colourAt(ColourMap::Viridis, 1)), 0);

    const QByteArray svg = saveFigure("u.svg");
    for (const char* text :
         {">Ramp &lt;1&gt;: u, iteration 30<", ">x<", ">y<", ">16<", ">31<", "max 31", ", sans-serif\""})
        EXPECT_TRUE(svg.contains(text)) << text;
    EXPECT_GT(pixelsOf(rendered(svg), colourAt(ColourMap::Inferno, 1)), 300);
    const QByteArray pdf = saveFigure("u.pdf");
    EXPECT_TRUE(pdf.startsWith("%PDF") && pdf.contains("/Image") && pdf.contains("/Font"));

    saveFigure("u.doc");
    EXPECT_TRUE(contains(dialogText, "must end in .png, .svg or .pdf"));
}

TEST_F(Figures, AZoomedMapShowsOnlyWhatIsInView) {
    runRamp();
    goTo("8, 2");
    press("+");
    press("+");
    shown();
    const QImage image = rendered(saveFigure("zoomed.svg"));
    EXPECT_GT(pixelsOf(image, colourAt(ColourMap::Viridis, 2 / 31.0)), 2000);
    EXPECT_LT(pixelsOf(image, colourAt(ColourMap::Viridis, 1)), 100) << "only the colour bar has it";
}

TEST_F(Figures, ALargeFigureHasMoreDetailThanTheScreen) {
    runRamp("[600, 600]", "x % 2");
    option("Inferno");
    ASSERT_LT(shown().picture().width, 600);
    const QImage png = QImage::fromData(saveFigure("stripes.png", 2000));
    EXPECT_GT(pixelsOf(png, colourAt(ColourMap::Inferno, 1)), 200'000);
}

TEST_F(Figures, EveryViewIsSavedWithItsLabels) {
    runRamp();
    click("showSurface");
    shown("surface");
    EXPECT_GT(saveFigure("surface.svg").count("<path"), 15 * 31);
    click("showProfile");
    shown("profilePlot");
    EXPECT_TRUE(saveFigure("profile.svg").contains("cells from u[8][0] to u[8][31]"));
    cell(0, 0);
    EXPECT_GE(saveFigure("table.svg").count(">3<"), 5);
    runRamp("100");
    click("showPlot");
    shown("linePlot");
    EXPECT_TRUE(saveFigure("line.svg").contains(">index<"));
}

TEST_F(Figures, TheConvergencePlotHasItsAxesAndTheCurvesNames) {
    runRamp();
    choose("Ramp <1>", "nameCurve");
    enter("curveName", "Halving & more");
    runRamp("[16, 32]", "2 * x");
    EXPECT_EQ(tab->runner.plottedRuns().at(0).name, "Halving & more");
    EXPECT_FALSE(tab->runner.plottedRuns().at(1).isNamed);
    const QByteArray svg = saveFigure("plot.svg", 1000, "savePlot");
    for (const char* text : {">largest change of u<", ">iterations<", ">Halving &amp; more<"})
        EXPECT_TRUE(svg.contains(text)) << text;
    pick("abscissa", "Work");
    click("logAbscissa");
    EXPECT_TRUE(saveFigure("work.svg", 1000, "savePlot").contains(">work (threads launched)<"));
}

TEST_F(Figures, AViewIsCopiedAndTheBarePictureStaysAvailable) {
    runRamp();
    shown();
    choose("Copy as a figure", "saveView");
    waitForText("pointedCell", "Copied the figure");
    EXPECT_GT(pixelsOf(QGuiApplication::clipboard()->image(), colourAt(ColourMap::Viridis, 1)), 1000);

    const auto answers = answerWithFile("bare.png");
    choose("Save the buffer, or its bare picture…", "saveView");
    waitForText("pointedCell", "Saved bare.png");
    EXPECT_EQ(QImage(folder.filePath("bare.png")).size(), QSize(32, 16));
}

TEST_F(Figures, TheProfileAndTheRooflineAreSaved) {
    loadSample("5.2 Bank conflicts");
    press("Ctrl+P");
    waitForEnd();
    const QByteArray profile = saveFigure("profile.svg", 1000, "saveProfile");
    EXPECT_TRUE(profile.contains(">Banks 0 to 31<") && profile.contains("Reads tile, line"));
    const auto unpin = qScopeGuard([] { QDir(PinnedVersions::folder()).removeRecursively(); });
    choose("Pin this version");
    waitUntil([this] { return widget("saveRoofline").isEnabled(); }, "the roofline");
    const QByteArray roofline = saveFigure("roofline.svg", 1000, "saveRoofline");
    for (const char* text : {"Roofline of the H100, estimated", ">L2 cache<", "Bank conflicts"})
        EXPECT_TRUE(roofline.contains(text)) << text;
}

TEST(Drawing, KeepsALineOfManyPointsWithinTheClip) {
    Drawing drawing{QSize(100, 100)};
    {
        DrawingRecorder recorder(drawing, QImage(1, 1, QImage::Format_RGB32));
        QPainter painter(&recorder);
        painter.fillRect(0, 0, 100, 100, Qt::white);
        painter.setClipRect(0, 0, 100, 50);
        painter.setPen(QPen(Qt::black, 4));
        painter.drawPolyline(QPolygonF({{10, 10}, {50, 10}, {50, 90}}));
    }
    const QImage image = imageOfFigure(drawing, 100);
    EXPECT_EQ(image.pixelColor(50, 30), Qt::black);
    EXPECT_EQ(image.pixelColor(50, 70), Qt::white);
}

TEST_F(Figures, TheStreamsAreSaved) {
    load("__global__ void work() {}\nint main() {\n    work<<<1, 1>>>();\n    cudaDeviceSynchronize();\n}\n"
         "//| format = 1\n//| program = true\n");
    run();
    window->findChild<MessagesPane*>()->showPage(widget("streams").parentWidget());
    const QByteArray svg = saveFigure("streams.svg", 1000, "saveStreams");
    EXPECT_TRUE(svg.contains(">default stream<") && svg.contains(">work<"));
}

} // namespace
} // namespace kp::gui
