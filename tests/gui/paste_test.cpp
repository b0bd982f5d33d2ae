#include "window/file_commands.h"
#include "window_test.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QTreeWidget>

namespace kp::gui {
namespace {

class Pasting : public WindowTest {
protected:
    void pastePost(const QString& text) {
        QGuiApplication::clipboard()->setText(text);
        press("Ctrl+Shift+V");
    }

    QTreeWidgetItem& repair(const QString& words) const {
        return *find<QTreeWidget>("repairs").findItems(words, Qt::MatchContains, 1).at(0);
    }

    static constexpr const char* post = "Why's the last one wrong?\n"
                                        "global void shift(const int *in, int *out, int n) {\n"
                                        "int i = blockIdx.xblockDim.x + threadIdx.x;\n"
                                        "if (i < n) out[i] = in[i – 1];\n"
                                        "}\n"
                                        "Thanks!\n";
    static constexpr const char* clean = "__global__ void ones(int* out) { out[threadIdx.x] = 1; }\n";
};

TEST_F(Pasting, F5RightAfterThePasteShowsThePostersProblem) {
    pastePost(post);
    run();
    ASSERT_TRUE(tab->runner.outcome());
    const Finding& finding = tab->runner.outcome()->report.findings.at(0);
    EXPECT_EQ(finding.kind, FindingKind::OutOfBounds);
    EXPECT_EQ(finding.line, 4);
    EXPECT_TRUE(contains(textOf("pasteSummary"), "5 repairs"));
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Pasting, AnArgumentFromPythonThatDoesNotFitIsAProblemUntilTheSetupIsChanged) {
    pastePost(QString("import cupy as cp\nk = cp.RawKernel(r'''\n") +
              "extern \"C\" __global__ void set(float* out, float value) { out[threadIdx.x] = value; }\n"
              "''', 'set')\nout = cp.zeros(8, cp.float32)\nk((1,), (8,), (out, 2.5))\n");
    waitForCompile();
    EXPECT_TRUE(contains(problems().join('\n'), "Line 6: argument 2 is a Python float"));
    EXPECT_TRUE(tab->liveCheck.hasErrors());
    tab->document.editSetup("the argument", [](kp::Setup& setup) { setup.launches[0].args[1].expression = "3"; });
    EXPECT_FALSE(tab->liveCheck.hasErrors());
}

TEST_F(Pasting, ATemplateThatDoesNotCompileShowsItsError) {
    pastePost("template <class T> __global__ void first(T* v) {\n    v[0] = v[1].x;\n}\n");
    waitForCompile();
    EXPECT_TRUE(contains(problems().join('\n'), "Line 2: expression must have class type"));
}

TEST_F(Pasting, ARepairCanBeDeclinedAndTheListFollowsUndo) {
    pastePost(post);
    waitForCompile();
    click("showRepairs");
    EXPECT_TRUE(contains(repair("dash").text(2), "i – 1"));
    EXPECT_TRUE(contains(repair("dash").text(3), "i - 1"));
    repair("dash").setCheckState(0, Qt::Unchecked);
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "in[i – 1]"));
    EXPECT_TRUE(contains(textOf("source"), "__global__"));
    EXPECT_EQ(repair("dash").checkState(0), Qt::Unchecked);

    press("Ctrl+Z");
    EXPECT_EQ(repair("dash").checkState(0), Qt::Checked);
    press("Ctrl+Z");
    EXPECT_EQ(textOf("source"), post);
}

TEST_F(Pasting, OnlyAPasteIntoAnEmptyEditorIsRepaired) {
    QGuiApplication::clipboard()->setText(post);
    load(clean);
    press("Ctrl+V");
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "\nglobal void shift"));

    load("");
    press("Ctrl+V");
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "__global__ void shift"));
    EXPECT_EQ(playground().launches.at(0).kernel, "shift");
}

TEST_F(Pasting, ANewVersionOfAKernelKeepsTheUsersSetUp) {
    loadSample("Vector add");
    const std::string setup = document().setupText();
    QGuiApplication::clipboard()->setText(textOf("source").replace("a[i] + b[i]", "b[i] + a[i]"));
    source().selectAll();
    press("Ctrl+V");
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "b[i] + a[i]"));
    EXPECT_EQ(document().setupText(), setup);
}

TEST_F(Pasting, LeavesAnEditedPlaygroundInItsTab) {
    loadSample("Vector add");
    type("values.n", "5");
    pastePost(post);
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "__global__ void shift"));
    press("Alt+PgUp");
    EXPECT_EQ(textOf("values.n"), "5");
}

TEST_F(Pasting, LostBracesAreOneClickAway) {
    pastePost(
        "__global__ void ones(int* out) {\n  if (threadIdx.x < 4) {\n    out[threadIdx.x] = 1;\nWhat is wrong here?\n");
    waitForCompile();
    EXPECT_TRUE(contains(textOf("pasteSummary"), "lacks 2 closing braces"));
    click("pasteOffer");
    run();
    EXPECT_TRUE(tab->runner.outcome());
    EXPECT_FALSE(widget("pasteOffer").isVisible());
}

TEST_F(Pasting, AnotherVersionCanBeChosen) {
    pastePost(QString("Mine is this:\n%1Try it this way:\n%2").arg(clean, QString(clean).replace("= 1", "= 2")));
    run();
    EXPECT_EQ(cell(0, 0), "1");
    pick("pasteChoice", "2 of 2");
    run();
    EXPECT_EQ(cell(0, 0), "2");
}

TEST_F(Pasting, ProseAloneSaysSoAndLeavesTheDefaultsForWhatIsTyped) {
    pastePost("My global function crashes.");
    waitForCompile();
    EXPECT_TRUE(contains(textOf("pasteSummary"), "no CUDA kernel"));
    document().editSource(clean);
    waitForCompile();
    EXPECT_EQ(playground().launches.at(0).kernel, "ones");
}

TEST_F(Pasting, AnOpenedPostIsRepairedAndItsFileLeftAlone) {
    QFile file(folder.filePath("post.txt"));
    ASSERT_TRUE(file.open(QIODevice::WriteOnly));
    const qint64 size = file.write(post);
    file.close();
    ASSERT_TRUE(window->files().open(file.fileName()));
    waitForCompile();
    EXPECT_TRUE(contains(textOf("source"), "__global__ void shift"));
    EXPECT_TRUE(window->isWindowModified());
    EXPECT_EQ(file.size(), size);
}

} // namespace
} // namespace kp::gui
