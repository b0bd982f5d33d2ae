#include "files_test.h"

#include "platform/resources.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QStringEncoder>
#include <QWindow>

namespace kp::gui {
namespace {

constexpr std::string_view newerFile = "__global__ void k() {}\n\n//| format = 2\n";

TEST_F(Files, SavesAndReopens) {
    loadSample("Vector add");
    type("values.n", "77");
    retype(source(), "a[i] + b[i]", "b[i] + a[i]");
    EXPECT_TRUE(window->isWindowModified());
    saveAs(folder.filePath("mine"));
    EXPECT_FALSE(window->isWindowModified());

    loadSample("Matrix multiply");
    choose(folder.filePath("mine.cu"));
    EXPECT_EQ(textOf("values.n"), "77");
    EXPECT_TRUE(contains(textOf("source"), "b[i] + a[i]"));
    restart();
    EXPECT_TRUE(contains(window->windowTitle(), "mine.cu"));
    run();
    EXPECT_EQ(textOf("comparison"), "✓ Matches expect");
}

TEST_F(Files, AHeaderIsSavedWithoutASetUp) {
    const QString path = write("kernels.cuh", "__global__ void k(int* out, int n) { out[0] = n; }\n");
    ASSERT_TRUE(window->files().open(path));
    waitUntil([this] { return !playground().launches.empty(); }, "a set-up");
    retype(source(), "= n", "= 2 * n");
    waitForCompile();
    press("Ctrl+S");
    EXPECT_EQ(read(path), "__global__ void k(int* out, int n) { out[0] = 2 * n; }\n");
    EXPECT_FALSE(window->isWindowModified());

    type("launch.0.block.0", "7");
    answerNextDialog(QMessageBox::Ok);
    press("Ctrl+S");
    EXPECT_TRUE(contains(dialogText, "saved without your set-up"));
    EXPECT_FALSE(read(path).contains("//|"));
    document().saveAs(folder.filePath("copy.cu"));
    EXPECT_TRUE(read(folder.filePath("copy.cu")).contains("//| block = 7"));
}

TEST_F(Files, ASetUpThatThePanelHasNotEditedIsSavedAsItCame) {
    const QString text = "__global__ void k(int n) {}\r\n\r\n//| format = 1\r\n//| [[launch]]   # größer\r\n"
                         "//| args=[ 1 ]\r\n//| kernel='k'\r\n//| grid=1\r\n//| block=0x20\r\n";
    const QString path = write("odd.cu", text.toStdString());
    ASSERT_TRUE(window->files().open(path));
    retype(source(), "{}", "{ }");
    waitForCompile();
    press("Ctrl+S");
    EXPECT_EQ(QString(read(path)), QString(text).replace("{}", "{ }"));
}

TEST_F(Files, EncodingAndLineEndsAreKeptWithAndWithoutAnEdit) {
    const QString text = "// Wärme €\n__global__ void k(int old) {}\n\n//| format = 1\n//| [[launch]]\n"
                         "//| kernel = 'k'\n//| grid = 1\n//| block = 1\n//| args = [1]\n";
    using Style = std::function<QByteArray(QString)>;
    const auto utf16 = [](QStringEncoder::Encoding encoding) -> Style {
        return [encoding](const QString& it) -> QByteArray { return QStringEncoder(encoding)(u'\uFEFF' + it); };
    };
    const std::vector<Style> styles{
        [](QString it) { return it.replace("\n", "\r\n").toUtf8(); },
        [](QString it) { return it.replace("\n", "\r").toUtf8(); },
        [](QString it) { return it.replace("1\n", "1\r\n").replace("{}\n", "{}\r\n").toUtf8(); },
        [](const QString& it) { return it.trimmed().toUtf8(); },
        [](const QString& it) { return "\xEF\xBB\xBF" + it.toUtf8() + '\x1A'; },
        [](QString it) { return it.replace("€", "\u0080").toLatin1(); },
        [](const QString& it) { return it.toUtf8().replace("€", "\xFF\x81"); },
        [](const QString& it) { return it.section("\n\n", 0, 0).toUtf8(); },
        utf16(QStringEncoder::Utf16LE),
        utf16(QStringEncoder::Utf16BE)};
    for (const Style& style : styles) {
        const QString path = write("styled.cu", style(text).toStdString());
        ASSERT_TRUE(window->files().open(path));
        press("Ctrl+S");
        EXPECT_EQ(read(path).toStdString(), style(text).toStdString());
        retype(source(), "old", "young");
        press("Ctrl+S");
        const std::string wanted = style(QString(text).replace("old", "young")).toStdString();
        // A file that had no set-up may have gained one.
        EXPECT_EQ(read(path).left(wanted.size()).toStdString(), wanted);
        EXPECT_TRUE(read(path).size() == std::ssize(wanted) || !style(text).contains("format"));
    }
}

TEST_F(Files, ALetterThatTheOldEncodingLacksMakesTheFileUtf8) {
    const QString path = write("latin.cu", "// W\xE4rme\r\n\r\n//| format = 1\r\n");
    ASSERT_TRUE(window->files().open(path));
    source().append("// ω\n");
    press("Ctrl+S");
    EXPECT_EQ(read(path).toStdString(), "// Wärme\r\n// ω\r\n\r\n//| format = 1\r\n");
}

TEST_F(Files, ThePanelLeavesCommentsAndUnknownKeysWhereTheyWere) {
    const QString text = R"(__global__ void k(float* a, int n) {}

//| format = 1
//| # Größe
//| values = { n = 5 }  # odd on purpose
//| author = "Zoë # 1"
//|
//| [buffers]
//| # the only one
//| a = { type = "float", shape = "n", unit = "K" }
//|
//| [[launch]]
//| kernel = "k"
//| grid = 1  # one block
//| block = 32
//| args = ["a", "n"]
//| # the end
)";
    const QString path = write("notes.cu", text.toStdString());
    ASSERT_TRUE(window->files().open(path));
    waitForCompile();
    type("values.n", "77");
    press("Ctrl+S");
    EXPECT_EQ(QString(read(path)), QString(text).replace("n = 5", "n = 77"));
}

TEST_F(Files, ASetUpThatDoesNotParseOpensAsTextAndSavesUnharmed) {
    const QString text = "__global__ void k() {}\n\n//| format = 1\n//| # mine\n//| values = { n = (3 }\n";
    const QString path = write("broken.cu", text.toStdString());
    ASSERT_TRUE(window->files().open(path));
    waitForCompile();
    waitUntil([this] { return annotationOf(setupText(), 2).contains("not valid TOML"); }, "the mark");
    retype(source(), "{}", "{ }");
    waitForCompile();
    press("Ctrl+S");
    EXPECT_EQ(QString(read(path)), QString(text).replace("{}", "{ }"));
}

TEST_F(Files, AsksBeforeDiscardingEdits) {
    const QString path = write("add.cu", resource("samples/vector_add.cu"));
    ASSERT_TRUE(window->files().open(path));
    type("values.n", "5");
    answerNextDialog(QMessageBox::Cancel);
    EXPECT_FALSE(window->close());
    EXPECT_TRUE(contains(dialogText, "add.cu"));
    EXPECT_EQ(textOf("values.n"), "5");

    answerNextDialog(QMessageBox::Save);
    press("Ctrl+W");
    EXPECT_TRUE(contains(read(path), "n = 5,"));
    choose("2-D kernel");
    type("values.rows", "3");
    answerNextDialog(QMessageBox::Discard);
    press("Ctrl+W");
    EXPECT_EQ(textOf("source"), "");
}

TEST_F(Files, ANewerFormatIsNeitherOpenedNorOverwritten) {
    const QString path = write("newer.cu", newerFile);
    answerNextDialog(QMessageBox::Ok);
    EXPECT_FALSE(window->files().open(path));
    EXPECT_TRUE(contains(dialogText, "newer Kernelpad"));
    EXPECT_TRUE(contains(textOf("source"), "relax"));

    answerNextDialog(QMessageBox::Ok);
    saveAs(path);
    EXPECT_TRUE(contains(dialogText, "was not saved"));
    EXPECT_EQ(read(path).toStdString(), newerFile);
}

TEST_F(Files, AFailedOpenOrSaveLosesNothing) {
    ASSERT_TRUE(QDir(folder.path()).mkdir("gone"));
    ASSERT_TRUE(window->files().open(write("gone/add.cu", resource("samples/vector_add.cu"))));
    ASSERT_TRUE(QDir(folder.filePath("gone")).removeRecursively());
    answerNextDialog(QMessageBox::Ok);
    EXPECT_FALSE(window->files().open(folder.path()));
    EXPECT_TRUE(contains(dialogText, "not a file"));

    type("values.n", "5");
    answerNextDialog(QMessageBox::Ok);
    press("Ctrl+S");
    EXPECT_TRUE(contains(dialogText, "was not saved"));
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Files, ADroppedFileWithNoSetUpGetsDefaults) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(write("bare.cu", "__global__ void ones(int* out, int count) {\n"
                                                       "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                                       "    if (i < count) out[i] = i + 1;\n}\n"))});
    const QPoint place = source().mapTo(window.get(), source().rect().center());
    QDragEnterEvent arrival(place, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop(place, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window->windowHandle(), &arrival);
    QCoreApplication::sendEvent(window->windowHandle(), &drop);
    waitUntil([this] { return document().displayName() == "bare.cu"; }, "the dropped file");
    run();
    EXPECT_EQ(cell(99, 9), "1000");
    EXPECT_FALSE(window->isWindowModified());
}

} // namespace
} // namespace kp::gui
