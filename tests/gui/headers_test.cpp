#include "debugger/step_marks.h"
#include "platform/files.h"
#include "window_test.h"

#include <QClipboard>
#include <QDir>
#include <QMessageBox>
#include <QTabWidget>
#include <QTableWidget>

namespace kp::gui {
namespace {

constexpr const char* fillKernel = R"(#include "../common/seven.h"
__global__ void fill(int* a) {
    int cell = threadIdx.x * STRIDE;
    a[cell] = SEVEN;
}
)";

class Headers : public WindowTest {
protected:
    Headers() {
        QDir(folder.path()).mkdir("lab");
        QDir(folder.path()).mkdir("common");
        write("common/seven.h", "#define SEVEN 7\n#define STRIDE 1\n");
        write("lab/fill.cuh", fillKernel);
        write("lab/main.cu",
              "#include \"fill.cuh\"\n//| format = 1\n//| buffers.a = {type = 'int', shape = 4, init = 0}\n"
              "//| launch = {kernel = 'fill', grid = 1, block = 4, args = ['a']}\n");
        document().open(folder.filePath("lab/main.cu"));
        waitForCompile();
    }

    void write(const QString& name, std::string_view text) const {
        writeFileAtomically(folder.filePath(name).toStdString(), text);
    }

    CodeEditor& header() const { return find<CodeEditor>("file.fill.cuh"); }

    /// Waits for its tab, and brings that to the front.
    CodeEditor& open(const QString& name) {
        waitUntil([&] { return window->findChild<QWidget*>("file." + name); }, "the file's tab");
        auto& editor = find<CodeEditor>("file." + name);
        window->findChild<QTabWidget*>()->setCurrentWidget(&editor);
        editor.setFocus();
        return editor;
    }

    std::string read(const QString& name) const { return readFile(folder.filePath(name).toStdString(), 1000); }

    int cursorLine() const {
        int row = 0;
        int column = 0;
        header().getCursorPosition(&row, &column);
        return row + 1;
    }

    void waitForLine(int line) {
        waitUntil([&] { return tab->runner.stepperStop() && ownLineOf(tab->runner.stepperStop()->line) == line; },
                  "a stop");
    }
};

TEST_F(Headers, ThatChangeOnDiskAreNeverStale) {
    run();
    EXPECT_EQ(cell(0, 0), "7");
    // No watch has had the time to tell of this one.
    write("common/seven.h", "#define SEVEN 8\n#define STRIDE 1\n");
    run();
    EXPECT_EQ(cell(0, 0), "8");

    open("../common/seven.h");
    write("common/seven.h", "#define SEVEN 9\n#define STRIDE 1\n");
    waitForText("file.../common/seven.h", "#define SEVEN 9");
    waitForText("timing", "Edited since this run");

    QFile::remove(folder.filePath("lab/fill.cuh"));
    waitUntil([this] { return problems().join("").contains("cannot open source file"); }, "the complaint");
    EXPECT_TRUE(source().isVisible());
    write("lab/fill.cuh", fillKernel);
    waitUntil([this] { return problems().isEmpty(); }, "the header's return");
}

TEST_F(Headers, AreEditedBesideTheSourceAndRunBeforeTheyAreSaved) {
    run();
    retype(open("../common/seven.h"), "7", "8");
    EXPECT_TRUE(window->isWindowModified());
    EXPECT_TRUE(contains(textOf("timing"), "Edited since this run"));
    retype(open("fill.cuh"), "= SEVEN", "= SEVEN + cell");
    run();
    EXPECT_EQ(cell(0, 3), "11");
    EXPECT_EQ(read("lab/fill.cuh"), fillKernel);

    // Each has a history of its own.
    open("../common/seven.h");
    press("Ctrl+Z");
    run();
    EXPECT_EQ(cell(0, 3), "10");

    answerNextDialog(QMessageBox::Cancel);
    press("Ctrl+W");
    EXPECT_EQ(dialogText, "Save the changes to fill.cuh?");
    press("Ctrl+S");
    EXPECT_EQ(QString::fromStdString(read("lab/fill.cuh")), QString(fillKernel).replace("= SEVEN", "= SEVEN + cell"));
    EXPECT_FALSE(window->isWindowModified());
    waitForCompile();
    EXPECT_FALSE(tab->runner.isOutdated());
}

TEST_F(Headers, ThatAreNotSavedCountInTheCompilesOfASeries) {
    document().editSetup("a size", [](kp::Setup& setup) {
        setup.values = {{"n", "4"}};
        setup.defines = {{"N", "n"}};
    });
    retype(open("../common/seven.h"), "7", "N + 1000");
    tab->runner.tryAwkwardSizesOf("n");
    waitForEnd();
    EXPECT_GT(cell(0, 0).toInt(), 1000);
}

TEST_F(Headers, ArePinnedWithAVersionWhichIsReadForGood) {
    const QByteArray kept = QByteArray::fromStdString(readFile(KERNELPAD_SOURCE_DIR "/tests/kept/pinned-1.json", 1000));
    QDir().mkpath(PinnedVersions::folder());
    writeFileAtomically((PinnedVersions::folder() + "/1.json").toStdString(),
                        QByteArray(kept).replace("/home/ada", folder.path().toUtf8()).toStdString());
    restart(folder.filePath("lab/main.cu"));
    waitForCompile();
    choose("Pin this version");
    const QTableWidget& table = find<QTableWidget>("versions");
    const auto resultOf = [&](int row) { return table.item(row, table.columnCount() - 1)->text(); };
    waitUntil([&] { return contains(resultOf(1), "a differs from that of Fünf"); }, "the comparison");

    find<QTableWidget>("versions").selectRow(0);
    window->findChild<QAction*>("restoreVersion")->trigger();
    EXPECT_TRUE(contains(textOf("file.fill.cuh"), "= 5;"));
    EXPECT_EQ(read("lab/fill.cuh"), fillKernel);
    QDir(PinnedVersions::folder()).removeRecursively();
}

TEST_F(Headers, KeepTheirEditsWhenAnotherProgramChangesThem) {
    retype(open("../common/seven.h"), "7", "8");
    write("common/seven.h", "#define SEVEN 9\n#define STRIDE 1\n");
    run();
    EXPECT_EQ(cell(0, 0), "8");
    answerNextDialog(QMessageBox::Save);
    press("Ctrl+S");
    EXPECT_EQ(read("common/seven.other.h"), "#define SEVEN 9\n#define STRIDE 1\n");
}

TEST_F(Headers, HoldDefinitionsToGoToAndNamesToComplete) {
    source().goTo(1);
    press("F12");
    ASSERT_TRUE(header().isVisible());
    header().goTo(4, 16);
    press("F12");
    const auto& seven = find<CodeEditor>("file.../common/seven.h");
    EXPECT_TRUE(seven.hasFocus());
    EXPECT_TRUE(seven.bytes().substr(seven.caret()).starts_with("SEVEN 7"));
    press("Alt+Left");
    EXPECT_TRUE(header().hasFocus());
    EXPECT_EQ(cursorLine(), 4);

    open("../common/seven.h").goTo(3);
    typeKeys(*window->focusWidget(), "fil\n");
    EXPECT_EQ(seven.text(2), "fill");
}

TEST_F(Headers, ShowTheLineOfAFindingAndLeadTheStepperThere) {
    write("common/seven.h", "#define SEVEN 7\n#define STRIDE 2\n");
    run();
    ASSERT_EQ(problems().size(), 1);
    EXPECT_TRUE(contains(problems()[0], "fill.cuh, line 4: thread (2,0,0)"));
    EXPECT_EQ(annotationOf(source(), 0), "");
    clickProblem(0);
    EXPECT_TRUE(header().isVisible());
    EXPECT_EQ(cursorLine(), 4);
    EXPECT_TRUE(contains(annotationOf(header(), 3), "writes a[4]"));

    press("Ctrl+F8");
    waitForLine(4);
    EXPECT_TRUE(contains(textOf("stepperPlace"), "line 4 of fill.cuh"));
}

TEST_F(Headers, AboveTheFolderAreNotForAPasteUntilItIsSaved) {
    const std::string text = document().source();
    document().editSource("");
    QApplication::clipboard()->setText(QString::fromStdString(text));
    source().paste();
    waitForCompile();
    EXPECT_TRUE(contains(problems().join(""), "../common/seven.h cannot be included"));
    press("Ctrl+S");
    waitForCompile();
    EXPECT_EQ(problems(), QStringList());
}

TEST_F(Headers, TakeBreakpointsAndShowTheirProfile) {
    press("Ctrl+P");
    waitForEnd();
    EXPECT_TRUE(header().isVisible());
    EXPECT_TRUE(contains(textOf("profileCounters"), "Line 4 of fill.cuh: "));
    EXPECT_GT(header().marginWidth(CodeEditor::ProfileMargin), 0);
    EXPECT_EQ(source().marginWidth(CodeEditor::ProfileMargin), 0);

    header().goTo(3);
    press("F9");
    press("Ctrl+1");
    press("F5");
    waitForLine(3);
    EXPECT_TRUE(header().isVisible());
    press("F10");
    waitForLine(4);
    EXPECT_EQ(dynamic_cast<StepMarks&>(*header().findChild<QWidget*>("stepMarks")).noteAt(4), "lanes 0–3");
}

} // namespace
} // namespace kp::gui
