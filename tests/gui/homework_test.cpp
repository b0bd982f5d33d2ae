#include "platform/files.h"
#include "results/files_pane.h"
#include "window_test.h"

#include <QDir>
#include <QListWidget>
#include <QMessageBox>
#include <QSlider>
#include <QTabBar>

namespace kp::gui {
namespace {

constexpr const char* drawing = R"(#include <stdio.h>
__global__ void nothing() {}
int main(int argc, char** argv) {
    int first = 0, second = 0;
    scanf("%d\n%d", &first, &second);
    for (int word = 1; word < argc; ++word)
        printf("[%s]", argv[word]);
    printf(" %d\n", first + second);
    fputs("<b>log</b>", fopen("log.txt", "w"));
    fputs("P6 9 9 255 x", fopen("torn.ppm", "w"));
    for (int frame : {1, 2, 10}) {
        char name[20];
        sprintf(name, "frame%d.pgm", frame);
        fprintf(fopen(name, "w"), "P2 1 1 255 %d\n", 20 * frame);
    }
}
//| format = 1
//| program = true
)";

class Homework : public WindowTest {
protected:
    Homework() {
        write("main.cu", drawing);
        document().open(folder.filePath("main.cu"));
        waitForCompile();
    }

    void write(const QString& name, std::string_view text) const {
        writeFileAtomically(folder.filePath(name).toStdString(), text);
    }
    std::string read(const QString& name) const { return readFile(folder.filePath(name).toStdString(), 1000); }

    int shownGrey() const {
        const QImage shown = widget("filePicture").grab().toImage();
        return shown.pixelColor(shown.rect().center()).red();
    }
};

TEST_F(Homework, GetsArgumentsAndInputFromThePanel) {
    type("arguments", R"(one "two words")");
    type("input", R"(3\n4)");
    EXPECT_TRUE(tab->liveCheck.isCurrent()) << "neither needs another build";
    run();
    EXPECT_EQ(textOf("output"), "[one][two words] 7\n");
    EXPECT_EQ(playground().input, "3\n4");

    write("numbers.txt", "10\r\n20\r\n");
    type("input", "numbers.txt");
    run();
    EXPECT_EQ(textOf("output"), "[one][two words] 30\n");

    type("input", "missing.txt");
    run();
    EXPECT_TRUE(contains(textOf("notes"), "can read no file missing.txt"));

    enter("sources", "none.cpp");
    waitForCompile();
    EXPECT_EQ(severityOf("sources"), "error");
    EXPECT_TRUE(contains(panelText(), "there is no source file none.cpp"));
}

TEST_F(Homework, ShowsAndSavesTheFilesThatItWrote) {
    run();
    EXPECT_EQ(find<QTabBar>("resultKinds").tabText(1), "Files (5)");
    auto& list = find<QListWidget>("writtenFiles");
    ASSERT_EQ(list.count(), 3);
    EXPECT_EQ(list.item(0)->text(), "frame*.pgm");
    waitForText("fileFacts", "3 of 3 · 1 × 1");
    EXPECT_EQ(shownGrey(), 200);
    click("playFrames");
    waitUntil([this] { return shownGrey() == 20; }, "the first frame");
    click("playFrames");
    find<QSlider>("frames").setValue(1);
    waitUntil([this] { return shownGrey() == 40; }, "the second frame");

    auto& files = find<FilesPane>("files");
    files.saveShown(folder.filePath("kept.pgm"));
    EXPECT_EQ(read("kept.pgm"), "P2 1 1 255 40\n");
    list.setCurrentRow(1);
    waitForText("fileMessage", "This picture cannot be shown");
    list.setCurrentRow(2);
    EXPECT_EQ(textOf("fileText"), "<b>log</b>");

    write("log.txt", "mine");
    answerNextDialog(QMessageBox::Cancel);
    files.saveAll(folder.path());
    EXPECT_TRUE(contains(dialogText, "Replace log.txt"));
    EXPECT_EQ(read("log.txt"), "mine");
    files.saveAll(folder.filePath("kept"));
    EXPECT_EQ(QDir(folder.filePath("kept")).entryList(QDir::Files).size(), 5);
}

TEST_F(Homework, FindsASourceThatComesLaterAndFollowsItsKernel) {
    write("second.cu", "void launch(int*);\nint main() { int* a; cudaMalloc(&a, 16); launch(a); }\n"
                       "//| format = 1\n//| program = true\n");
    document().open(folder.filePath("second.cu"));
    waitForCompile();
    EXPECT_TRUE(contains(problems().join(""), "launch"));
    write("kernels.cu", "__global__ void fill(int* a) {\n    a[threadIdx.x] = 7;\n}\n"
                        "void launch(int* a) { fill<<<1, 5>>>(a); }\n");
    waitUntil([this] { return problems().isEmpty(); }, "the next build");
    run();
    EXPECT_TRUE(contains(problems().value(0), "kernels.cu, line 2: "));
    EXPECT_TRUE(contains(panelText(), "line 4 of kernels.cu"));
    press("Ctrl+F8");
    waitForText("stepperPlace", "fill · line 2 of kernels.cu");
    press("Shift+F5");
    waitForEnd();

    run();
    click("extract.0");
    waitForCompile();
    type("launch.0.block.0", "4");
    run();
    EXPECT_EQ(problems(), QStringList());
    EXPECT_EQ(cell(0, 3), "7");
}

} // namespace
} // namespace kp::gui
