#include "appearance/theme.h"
#include "files_test.h"
#include "results/messages_pane.h"

#include <QSettings>
#include <QTabBar>
#include <QtTest/qtestmouse.h>

namespace kp::gui {

namespace {

std::string fillingWith(int value) {
    return "__global__ void fill(int* out) { out[threadIdx.x] = " + std::to_string(value) + R"(; }
//| format = 1
//| buffers.out = { type = "int", shape = [4] }
//| launch = [{ kernel = "fill", grid = 1, block = 4, args = ["out"] }]
)";
}

class Tabs : public Files {
protected:
    QTabBar& strip() const { return find<QTabBar>("playgrounds"); }

    QStringList labels() const {
        QStringList texts;
        for (int place = 0; place < strip().count(); ++place)
            texts += strip().tabText(place);
        return texts;
    }

    void clickTab(int place) const { QTest::mouseClick(&strip(), Qt::LeftButton, {}, strip().tabRect(place).center()); }

    void open(const QString& name, int value) {
        ASSERT_TRUE(window->open(write(name, fillingWith(value))));
        waitForCompile();
    }
};

TEST_F(Tabs, EachHasItsOwnUndoAndRun) {
    open("one.cu", 1);
    retype(source(), "= 1", "= 11");
    run();
    open("two.cu", 2);
    retype(source(), "= 2", "= 22");
    run();
    EXPECT_EQ(labels(), QStringList({"one.cu •", "two.cu •"}));
    EXPECT_EQ(cell(0, 0), "22");

    clickTab(0);
    EXPECT_TRUE(window->windowTitle().startsWith("one.cu"));
    EXPECT_EQ(cell(0, 0), "11");
    press("Ctrl+Z");
    EXPECT_EQ(labels(), QStringList({"one.cu", "two.cu •"}));
    EXPECT_FALSE(window->isWindowModified());

    window->open(folder.filePath("two.cu"));
    EXPECT_EQ(strip().count(), 2);
    EXPECT_TRUE(contains(textOf("source"), "= 22"));
}

TEST_F(Tabs, OneThatWasBuiltAheadIsLikeAnyOther) {
    open("one.cu", 1);
    window->keepTabInReserve();
    const auto waitForPages = [this](int count) {
        waitUntil([&] { return window->findChildren<QMainWindow*>().size() == count; }, "the tab in reserve");
    };
    waitForPages(2);
    EXPECT_EQ(labels(), QStringList({"one.cu"}));
    tab->devices.choose("sim:t4");
    open("two.cu", 2);
    waitForPages(3);
    EXPECT_EQ(textOf("launch.0.block.0"), "4");
    run();
    EXPECT_EQ(cell(0, 0), "2");
    EXPECT_EQ(tab->runner.outcome()->device.id, "sim:t4");
    restart();
    EXPECT_EQ(labels(), QStringList({"one.cu", "two.cu"}));
}

TEST_F(Tabs, ComeBackAtTheNextStartInTheirOrder) {
    open("one.cu", 1);
    open("two.cu", 2);
    open("gone.cu", 3);
    loadSample("Vector add");
    strip().moveTab(1, 0);
    clickTab(1);
    QFile::remove(folder.filePath("gone.cu"));
    window.reset();
    restart();
    EXPECT_EQ(labels(), QStringList({"two.cu", "one.cu", "Vector add"}));
    EXPECT_EQ(document().displayName(), "one.cu");
    clickTab(2);
    run();
    EXPECT_EQ(textOf("comparison"), "✓ Matches expect");

    write("two.cu", "//| format = 2\n");
    clickTab(0);
    EXPECT_TRUE(contains(textOf("recoveryNotice"), "two.cu cannot be opened again"));
    press("Ctrl+W");
    restart();
    EXPECT_EQ(labels(), QStringList({"one.cu", "Vector add"}));
}

TEST_F(Tabs, AndLayoutsOfTheKeptSettingsAreReadForGood) {
    window.reset();
    QSettings settings;
    settings.clear();
    const QByteArray text = read(KERNELPAD_SOURCE_DIR "/tests/kept/settings-1-tabs.conf");
    const QSettings kept(
        write("kept.conf", QByteArray(text).replace("/home/ada", folder.path().toUtf8()).toStdString()),
        QSettings::IniFormat);
    for (const QString& key : kept.allKeys())
        settings.setValue(key, kept.value(key));
    write("heat.cu", fillingWith(1));
    restart();
    EXPECT_EQ(labels(), QStringList({"Vector add", "heat.cu"}));
    EXPECT_EQ(document().displayName(), "heat.cu");
    press("Alt+2");
    EXPECT_FALSE(widget("MessagesDock").isVisible());
    press("Alt+3");
    EXPECT_FALSE(widget("LaunchDock").isVisible());
}

TEST_F(Tabs, ThatAreIdleHoldNoWorkersButARunGoesOnUnseen) {
    open("one.cu", 1);
    run();
    Tab& idle = *tab;
    idle.idleRelease.setPatience({});
    press("Ctrl+T");
    waitUntil([&] { return idle.runWorker->processId() == 0; }, "the worker's end");

    startLongKernel();
    Tab& busy = *tab;
    busy.idleRelease.setPatience({});
    clickTab(0);
    EXPECT_TRUE(contains(textOf("timing"), "gave back its buffers"));
    run();
    EXPECT_EQ(cell(0, 0), "1");
    EXPECT_EQ(busy.runner.state(), Runner::State::Running);
    EXPECT_FALSE(strip().tabIcon(1).isNull());

    const QString process = QString("/proc/%1").arg(busy.runWorker->processId());
    ASSERT_TRUE(QFile::exists(process));
    QTest::mouseClick(strip().tabButton(1, QTabBar::RightSide), Qt::LeftButton);
    waitUntil([&] { return !QFile::exists(process); }, "the closed tab's worker to end");
    EXPECT_EQ(labels(), QStringList("one.cu"));
}

TEST_F(Tabs, ANewOneKeepsTheDeviceAndTheCurvesToCompareWith) {
    tab->devices.choose("sim:t4");
    tab->runner.pacer().setSpeed(INFINITY);
    run();
    press("Ctrl+T");
    EXPECT_EQ(tab->devices.current().id, "sim:t4");
    EXPECT_EQ(tab->runner.plottedRuns().size(), 1);
}

TEST_F(Tabs, ShareTheCompilerAndKeepTheirOwnResults) {
    load(fillingWith(1));
    run();

    auto other = std::make_unique<Tab>(*services);
    other->devices.choose("sim:t4");
    other->document.load(fillingWith(2));
    other->runner.start();
    waitUntil([&] { return other->runner.outcome() != nullptr; }, "the other tab's run");
    EXPECT_TRUE(other->runner.outcome()->report.findings.empty());
    EXPECT_EQ(other->runner.outcome()->device.id, "sim:t4");
    EXPECT_EQ(tab->devices.current().id, "sim:h100");
    EXPECT_EQ(cell(0, 0), "1");

    // Closing a tab in the middle of its compile leaves the compiler to the others.
    other->document.editSource(fillingWith(3));
    other->liveCheck.compileNow();
    other.reset();
    load(fillingWith(4));
    run();
    EXPECT_EQ(cell(0, 0), "4");
}

using LookOfTabs = WindowTest;

TEST_F(LookOfTabs, OneWithoutAFileOrATitleIsCalledAfterItsKernel) {
    press("Ctrl+T");
    EXPECT_EQ(find<QTabBar>("playgrounds").tabText(1), "Untitled");
    load("__global__ void scale(float* a) { a[threadIdx.x] *= 2; }\n");
    waitUntil([this] { return find<QTabBar>("playgrounds").tabText(1).startsWith("scale"); }, "the name");
}

TEST_F(LookOfTabs, CurvesAreNotOfferedBesideAPlaygroundWithoutALoop) {
    const auto offersCurves = [this] { return window->page().findChild<MessagesPane*>()->tabs()->isTabVisible(2); };
    tab->runner.pacer().setSpeed(INFINITY);
    run();
    press("Ctrl+T");
    loadSample("Vector add");
    run();
    EXPECT_FALSE(offersCurves());
    loadSample("Laplace solver (Jacobi)");
    EXPECT_TRUE(offersCurves());
}

TEST_F(LookOfTabs, AHiddenOneHasTheNewThemeWhenItComesBack) {
    waitForCompile();
    press("Ctrl+T");
    choose("Dark");
    press("Alt+PgUp");
    EXPECT_EQ(widget("deviceLimits").palette().color(QPalette::WindowText), colours().dim);
    const QImage editor = source().grab().toImage();
    EXPECT_EQ(editor.pixelColor(editor.width() - 30, editor.height() / 2), colours().base);
}

} // namespace

} // namespace kp::gui
