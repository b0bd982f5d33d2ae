#include "document/recovery.h"
#include "files_test.h"
#include "platform/resources.h"

#include <QAbstractButton>
#include <QApplication>
#include <QProcess>
#include <QScopeGuard>
#include <QSettings>
#include <sys/resource.h>

namespace kp::gui {
namespace {

class LostWork : public Files {
protected:
    static QStringList records() { return QDir(Recovery::folder()).entryList({"*.json"}); }

    static bool isRecorded(const char* text) {
        return std::ranges::any_of(
            records(), [&](const QString& name) { return read(Recovery::folder() + '/' + name).contains(text); });
    }

    /// The window goes with no question asked, and the next one is started on `path`.
    void endAndStart(const QString& path = {}) {
        window.reset();
        restart(path);
    }

    QString openSample() {
        QString path = write("add.cu", sample);
        EXPECT_TRUE(window->files().open(path));
        waitForCompile();
        return path;
    }

    /// As most editors save.
    void replaceByRename(const QString& path, const QByteArray& bytes) const {
        std::filesystem::rename(write("new", bytes.toStdString()).toStdString(), path.toStdString());
    }

    /// The real program, on a post whose repairs are its unsaved edits.
    QString startProgram(QProcess& program) const {
        QString path = write("post.cu", "global void ones(int* out) { out[threadIdx.x] = 1; }\n");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", folder.path());
        program.setProcessEnvironment(environment);
        program.start(KERNELPAD_PATH, {path});
        waitUntil([] { return isRecorded("__global__ void ones"); }, "the record");
        return path;
    }

    /// Until the result goes, no file can grow beyond this.
    static auto fillDisk(rlim_t bytes) {
        rlimit before{};
        ::getrlimit(RLIMIT_FSIZE, &before);
        const rlimit full{bytes, before.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &full);
        return qScopeGuard([before] { ::setrlimit(RLIMIT_FSIZE, &before); });
    }

    const std::string sample{resource("samples/vector_add.cu")};
    const QByteArray theirs = "// theirs\n" + QByteArray::fromStdString(sample);
};

TEST_F(LostWork, ComesBackAfterTheProgramIsKilledButNotWhileItLives) {
    QProcess program;
    const QString path = startProgram(program);
    restart();
    EXPECT_TRUE(contains(textOf("source"), "relax"));

    program.kill();
    program.waitForFinished();
    restart();
    EXPECT_TRUE(contains(textOf("source"), "__global__ void ones"));
    EXPECT_EQ(document().path(), path);
    EXPECT_TRUE(contains(textOf("recoveryNotice"), "post.cu"));
    EXPECT_TRUE(window->isWindowModified());
    press("Ctrl+S");
    EXPECT_TRUE(read(path).startsWith("__global__"));
    waitUntil([] { return QDir(Recovery::folder()).isEmpty(); }, "the record to go");
}

TEST_F(LostWork, SigtermEndsTheProgramWithoutAQuestionAndKeepsTheEdits) {
    QProcess program;
    const QString path = startProgram(program);
    program.terminate();
    ASSERT_TRUE(program.waitForFinished());
    EXPECT_EQ(program.exitStatus(), QProcess::NormalExit);
    restart(path);
    EXPECT_TRUE(contains(textOf("source"), "__global__ void ones"));
}

TEST_F(LostWork, UnbrokenTypingIsRecorded) {
    retype(source(), "Steady", "Typed");
    waitUntil([this] { return typeKeys(source(), "."), isRecorded("Typed..."); }, "the record");
}

TEST_F(LostWork, AnUntitledPlaygroundComesBackWithItsPanelEditsUntilTheyAreDiscarded) {
    type("values.n", "77");
    endAndStart();
    EXPECT_EQ(textOf("values.n"), "77");
    press("Ctrl+Z");
    EXPECT_EQ(textOf("values.n"), "96");
    press("Ctrl+Y");

    answerNextDialog(QMessageBox::Discard);
    restart();
    EXPECT_EQ(textOf("values.n"), "96");
    EXPECT_TRUE(records().isEmpty());
}

TEST_F(LostWork, ComesBackInATabOfItsOwnWhenAnotherFileIsAskedFor) {
    type("values.n", "77");
    endAndStart(write("add.cu", sample));
    EXPECT_EQ(document().displayName(), "add.cu");
    type("values.n", "5");
    endAndStart();
    EXPECT_EQ(textOf("values.n"), "5");
    press("Alt+PgDown");
    EXPECT_EQ(textOf("values.n"), "77");
    EXPECT_EQ(records().size(), 2);
}

TEST_F(LostWork, OfAHeaderComesBackBesideItsPlayground) {
    const QString header = write("seven.h", "#define SEVEN 7\n");
    window->open(write("main.cu", "#include \"seven.h\"\n__global__ void k(int* a) { *a = SEVEN; }\n//| format = 1\n"
                                  "//| buffers.a = {type = 'int', shape = 1}\n"
                                  "//| launch = {kernel = 'k', grid = 1, block = 1, args = ['a']}\n"));
    waitUntil([this] { return window->findChild<QWidget*>("file.seven.h"); }, "the header's tab");
    retype(find<CodeEditor>("file.seven.h"), "7", "8");
    endAndStart();
    EXPECT_EQ(document().displayName(), "main.cu");
    EXPECT_TRUE(contains(textOf("recoveryNotice"), "seven.h"));
    run();
    EXPECT_EQ(cell(0, 0), "8");
    EXPECT_EQ(read(header), "#define SEVEN 7\n");
    press("Ctrl+S");
    EXPECT_EQ(read(header), "#define SEVEN 8\n");
    waitUntil([] { return records().isEmpty(); }, "the record to go");
}

TEST_F(LostWork, IsKeptInEveryTabWhenQuittingIsCancelledAtTheLast) {
    type("values.n", "77");
    openSample();
    type("values.n", "5");
    QTimer answers;
    int questions = 0;
    QObject::connect(&answers, &QTimer::timeout, [&questions] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            box->button(++questions == 1 ? QMessageBox::Discard : QMessageBox::Cancel)->click();
    });
    answers.start(5);
    EXPECT_FALSE(window->close());
    EXPECT_EQ(questions, 2);
    endAndStart();
    EXPECT_EQ(records().size(), 2);
}

TEST_F(LostWork, KnowsThatItsFileHasChangedMeanwhile) {
    const QString path = openSample();
    type("values.n", "77");
    window.reset();
    replaceByRename(path, theirs);
    restart(path);
    EXPECT_EQ(textOf("values.n"), "77");
    EXPECT_TRUE(contains(textOf("fileNotice"), "add.cu has changed on disk"));
}

TEST_F(LostWork, AFullDiskIsToldOnceAndLosesNothing) {
    const QString path = openSample();
    {
        const auto full = fillDisk(100);
        type("values.n", "77");
        waitForText("unsafeNotice", "Unsaved edits would not survive a crash");
        widget("unsafeNotice").parentWidget()->findChild<QAbstractButton*>()->click();
        answerNextDialog(QMessageBox::Ok);
        press("Ctrl+S");
        EXPECT_TRUE(contains(dialogText, "add.cu was not saved"));
        type("values.n", "78");
        window->prepareForEnd();
        EXPECT_FALSE(widget("unsafeNotice").isVisible());
    }
    EXPECT_EQ(read(path).toStdString(), sample);
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList("add.cu"));
    waitUntil([] { return isRecorded("n = 78"); }, "another try");
}

TEST_F(LostWork, AReadOnlyFileIsNotReplaced) {
    const QString path = openSample();
    QFile::setPermissions(path, QFile::ReadOwner);
    type("values.n", "77");
    answerNextDialog(QMessageBox::Ok);
    press("Ctrl+S");
    EXPECT_TRUE(contains(dialogText, "read-only"));
    EXPECT_EQ(read(path).toStdString(), sample);
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(LostWork, AFileWithNoEditsFollowsTheDisk) {
    const QString path = openSample();
    replaceByRename(path, theirs);
    waitForText("source", "// theirs");
    EXPECT_FALSE(window->isWindowModified());
    write("add.cu", "// again\n" + sample);
    waitForText("source", "// again");
    EXPECT_TRUE(contains(textOf("fileNotice"), "Loaded add.cu"));

    write("add.cu", "//| format = 2\n");
    waitForText("fileNotice", "add.cu has changed on disk, and cannot be loaded");
    QFile::remove(path);
    waitForText("fileNotice", "add.cu has been deleted");
    EXPECT_TRUE(window->isWindowModified());
    press("Ctrl+S");
    EXPECT_EQ(read(path).toStdString(), "// again\n" + sample);
}

TEST_F(LostWork, BothVersionsOfAFileThatChangedOnDiskAreKept) {
    const QString path = openSample();
    type("values.n", "77");
    replaceByRename(path, theirs);
    answerNextDialog(QMessageBox::Cancel);
    press("Ctrl+S");
    EXPECT_TRUE(contains(dialogText, "changed by another program"));
    EXPECT_EQ(read(path), theirs);
    answerNextDialog(QMessageBox::Save);
    press("Ctrl+S");
    EXPECT_TRUE(contains(read(path), "n = 77"));
    EXPECT_EQ(read(folder.filePath("add.other.cu")), theirs);

    type("values.n", "78");
    replaceByRename(path, theirs);
    waitUntil([this] { return widget("fileNotice").isVisible(); }, "the notice");
    click("Load that version");
    EXPECT_TRUE(contains(textOf("source"), "// theirs"));
    press("Ctrl+Z");
    EXPECT_EQ(textOf("values.n"), "78");
}

TEST_F(LostWork, ARecordOfVersion1IsReadForGoodAndOthersAreLeftAlone) {
    const QByteArray kept = read(KERNELPAD_SOURCE_DIR "/tests/kept"
                                                      "/unsaved-1.json");
    QDir().mkpath(Recovery::folder());
    replaceByRename(Recovery::folder() + "/later.json", QByteArray(kept).replace("\"version\": 1", "\"version\": 2"));
    replaceByRename(Recovery::folder() + "/damaged.json", kept.left(40));
    replaceByRename(Recovery::folder() + "/kept.json", kept);
    restart();
    EXPECT_TRUE(contains(textOf("fileNotice"), "heat.cu has been deleted"));
    EXPECT_EQ(playground().launches.at(0).block.at(0), "96");
    saveAs(folder.filePath("heat.cu"));
    EXPECT_TRUE(read(folder.filePath("heat.cu")).startsWith("// W\xE4rme, edited\r\n"));
    restart();
    EXPECT_EQ(records(), QStringList({"damaged.json", "later.json"}));
}

TEST_F(LostWork, AHeadersRecordOfVersion1IsReadForGoodAlsoWithoutItsPlayground) {
    QDir().mkpath(Recovery::folder());
    replaceByRename(
        Recovery::folder() + "/kept.json",
        read(KERNELPAD_SOURCE_DIR "/tests/kept/unsaved-1-header.json").replace("/home/ada", folder.path().toUtf8()));
    const QString playground = write("add.cu", sample);
    restart();
    EXPECT_EQ(document().path(), playground);
    EXPECT_EQ(textOf("file.seven.h"), "#define SEVEN 8\n");

    QFile::remove(playground);
    endAndStart();
    EXPECT_EQ(textOf("source"), "#define SEVEN 8\n");
}

TEST_F(LostWork, TheSettingsOfTheFirstReleaseAreReadForGood) {
    window.reset();
    QSettings settings;
    settings.clear();
    const QSettings kept(write("kept.conf", read(KERNELPAD_SOURCE_DIR "/tests/kept"
                                                                      "/settings-1.conf")
                                                .replace("/home/ada", folder.path().toUtf8())
                                                .toStdString()),
                         QSettings::IniFormat);
    for (const QString& key : kept.allKeys())
        settings.setValue(key, kept.value(key));
    write("add.cu", sample);
    restart();
    EXPECT_EQ(document().displayName(), "add.cu");
    EXPECT_LT(QApplication::palette().color(QPalette::Window).lightness(), 128);
    EXPECT_EQ(source().SendScintilla(CodeEditor::SCI_GETZOOM), 2);
    EXPECT_FALSE(widget("MessagesDock").isVisible());
    EXPECT_FALSE(widget("values.n").isVisible());
    write("heat.cu", sample);
    choose(folder.filePath("heat.cu"));
    EXPECT_EQ(document().displayName(), "heat.cu");
}

} // namespace
} // namespace kp::gui
