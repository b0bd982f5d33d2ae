#include "exercise/kept_work.h"
#include "window_test.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTableWidget>
#include <QTest>
#include <QTextBrowser>
#include <QTimer>

namespace kp::gui {
namespace {

constexpr const char* withTwoLoops = R"cuda(#include <vector>
__global__ void twice(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}
void onHost(const float* from, float* to, size_t count) {
    std::vector<float> all(from, from + count);
    for (size_t i = 0; i < count; ++i) to[i] = all[i] + all[i];
}
void unfit(double* other) { *other = 0; }
void solve(const float* in, float* out, int n) { twice<<<n, 1>>>(in, out, n); }

//| format = 1
//| values = { n = 100 }
//| buffers.in = { type = "float", shape = "n", init = "random()" }
//| buffers.out = { type = "float", shape = "n" }
//| launch = [{ kernel = "twice", grid = "(n + 31) / 32", block = 32, args = ["in", "out", "n"] }]
)cuda";

class Exercising : public WindowTest {
protected:
    void check(const QString& status) {
        click("checkExercise");
        waitUntil([this] { return !textOf("exerciseStatus").startsWith("Checking"); }, "the check");
        EXPECT_TRUE(contains(textOf("exerciseStatus"), status));
    }

    QString caseText(int row) const { return find<QListWidget>("cases").item(row)->text(); }
    QString statement() const { return find<QTextBrowser>("statement").toPlainText(); }

    void clickCase(int row) {
        auto& cases = find<QListWidget>("cases");
        cases.scrollToItem(cases.item(row));
        QTest::mouseClick(cases.viewport(), Qt::LeftButton, {}, cases.visualItemRect(cases.item(row)).center());
        waitForEnd();
    }

    void chooseReference() {
        load(withTwoLoops);
        EXPECT_TRUE(contains(panelText(), "onHost() fits"));
        click("addReference");
        waitForCompile();
    }

    static void writeRecord(const QByteArray& bytes) {
        QDir().mkpath(folderOfKeptWork());
        QFile file(folderOfKeptWork() + "/course%2Ffirst-index.json");
        ASSERT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }
};

TEST_F(Exercising, AFunctionThatFitsIsOfferedAsTheReference) {
    chooseReference();
    EXPECT_EQ(textOf("reference.function"), "onHost");
    EXPECT_EQ(textOf("reference.args.2"), "n");
    run();
    EXPECT_EQ(textOf("comparison"), "✓ Matches expect");

    choose("solve()");
    waitForCompile();
    EXPECT_EQ(textOf("launch.0.function"), "solve");
    type("launch.0.args.2", "n - 1");
    run();
    EXPECT_TRUE(contains(problems().join('\n'), "out[99] was never written"));
}

TEST_F(Exercising, AFailedCaseLeadsToItsThreadAndTheSolutionIsKept) {
    EXPECT_FALSE(widget("statement").isVisible());
    loadSample("1.3 Guards");
    EXPECT_TRUE(widget("statement").isVisible());
    check("1 of 4 cases passed");
    EXPECT_TRUE(contains(caseText(3), "width = 17, height = 48"));
    clickCase(3);
    EXPECT_EQ(findNamed(playground().values, "width")->value, "17");
    EXPECT_TRUE(contains(problems().join('\n'), "picture has 816 elements"));
    click("stepThroughCase");
    waitUntil([this] { return tab->runner.stepperStop() != nullptr; }, "the stepper");
    EXPECT_EQ(tab->runner.stepperStop()->line, 4);
    tab->runner.stop();
    waitForEnd();
    waitUntil([this] { return widget("statement").isVisible(); }, "the statement");

    EXPECT_FALSE(statement().contains("Hint 1"));
    click("showHint");
    retype(source(), "picture[y * width + x]", "if (x < width && y < height) picture[y * width + x]");
    check("Solved: all 4 cases pass");
    const std::string solution = document().source();
    click("nextExercise");
    EXPECT_TRUE(contains(statement(), "1.4 A launch of your own"));

    restart();
    loadSample("1.3 Guards");
    EXPECT_EQ(document().source(), solution);
    EXPECT_TRUE(contains(statement(), "Hint 1"));
    EXPECT_TRUE(contains(textOf("exerciseStatus"), "solved this exercise before"));
    choose("Start again");
    check("1 of 4");
    choose("Bring back my solution");
    EXPECT_EQ(document().source(), solution);
    document().saveAs(document().path());
}

TEST_F(Exercising, AMissedGoalLeadsToTheProfileAndCannotBeEditedAway) {
    loadSample("5.2 Bank conflicts");
    document().editSetup("", [](kp::Setup& setup) { setup.exercise->cases.at(2).goals.clear(); });
    check("2 of 4 cases passed");
    EXPECT_TRUE(contains(caseText(2), "bank conflicts: 15,872, but the goal is at most 0"));
    clickCase(2);
    EXPECT_TRUE(contains(textOf("profileCost"), "32 wavefronts where 1 would do"));
    // The layout for tuning keeps the statement in the place of the launch panel.
    EXPECT_EQ(widget("ExerciseDock").size(), widget("LaunchDock").size());
    EXPECT_TRUE(contains(statement(), "estimated µs: at most 10 with n = 1024"));
}

TEST_F(Exercising, ASolutionWithoutTheReferenceIsStillCompared) {
    loadSample("3.2 Barriers");
    document().editSource("__global__ void passAround(int* ring, int rounds) { ring[threadIdx.x] = -1; }\n");
    check("0 of 3");
    clickCase(1);
    EXPECT_TRUE(contains(problems().join('\n'), "ring[0] is -1"));
    EXPECT_TRUE(widget("statement").isVisible());
    waitUntil([this] { return cell(0, 0) != "-1"; }, "the difference from what is expected");
    run();
    waitUntil([this] { return cell(0, 0) == "-1"; }, "the values");
}

TEST_F(Exercising, KeptProgressIsReadAndNoneIsLost) {
    QFile kept(KERNELPAD_SOURCE_DIR "/tests/kept/progress-1.json");
    ASSERT_TRUE(kept.open(QIODevice::ReadOnly));
    writeRecord(kept.readAll());
    loadSample("1.1 A first index");
    EXPECT_TRUE(contains(statement(), "Hint 1"));
    choose("Bring back my solution");
    check("Solved");

    writeRecord(R"({"format": 2})");
    check("written by a newer Kernelpad");
    writeRecord(R"({"solution": "half a rec)");
    check("Solved");
    EXPECT_EQ(QDir(folderOfKeptWork()).entryList({"*.unread-*"}).size(), 1);
}

TEST_F(Exercising, ATeacherMakesOneAndHandsItOut) {
    chooseReference();
    choose("Make an exercise…");
    auto& dialog = find<QDialog>("exerciseDialog");
    EXPECT_EQ(find<QPlainTextEdit>("exerciseStarter").toPlainText(),
              "#include <vector>\n__global__ void twice(const float* in, float* out, int n) {\n    // Your code goes "
              "here.\n}\n");
    find<QLineEdit>("exerciseTitle").setText("Twice <b>");
    find<QPlainTextEdit>("exerciseStatement").setPlainText("Double **each** one. <img src=\"x\">");
    auto& cases = find<QTableWidget>("exerciseCases");
    cases.item(2, 2)->setText("m / 3");
    dialog.accept();
    EXPECT_TRUE(contains(textOf("exerciseError"), "global_sectors = m / 3 gives no number"));
    cases.item(2, 2)->setText("n / 3");
    dialog.accept();
    EXPECT_TRUE(contains(statement(), "Twice <b>\nDouble each one. <img src=\"x\">"));
    check("Solved: all 4 cases pass");

    const QString path = folder.filePath("handout.cu");
    QTimer answer;
    QObject::connect(&answer, &QTimer::timeout, [&] {
        if (auto* files = window->findChild<QFileDialog*>()) {
            answer.stop();
            files->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(files)->accept();
        }
    });
    answer.start(10);
    choose("Export a handout…");
    waitUntil([&] { return QFile::exists(path); }, "the handout");
    document().open(path);
    EXPECT_FALSE(playground().reference);
    check("0 of 3 cases passed");
    clickCase(1);
    EXPECT_TRUE(contains(problems().join('\n'), "33 of 33 cells differ"));
    retype(source(), "// Your code goes here.",
           "for (int i = threadIdx.x; blockIdx.x == 0 && i < n; i += 32) out[i] = 2 * in[i];");
    check("Solved: all 3 cases pass");
}

} // namespace
} // namespace kp::gui
