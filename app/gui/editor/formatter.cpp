#include "editor/formatter.h"

#include "editor/code_editor.h"
#include "syntax/indentation.h"

#include <QCoreApplication>
#include <QDir>
#include <QPointer>
#include <QProcess>
#include <QStandardPaths>
#include <QThreadPool>
#include <QXmlStreamReader>
#include <ranges>

namespace kp::gui {
namespace {

/// That of the samples. The order of includes can matter, so it stays.
constexpr const char* usualStyle = "{BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 100, PointerAlignment: Left, "
                                   "SortIncludes: false, AllowShortIfStatementsOnASingleLine: WithoutElse}";

/// Debian also installs it under its version alone.
QString findClangFormat() {
    QString program = QStandardPaths::findExecutable("clang-format");
    for (int version = 30; program.isEmpty() && version >= 11; --version)
        program = QStandardPaths::findExecutable(QString("clang-format-%1").arg(version));
    return program;
}

bool hasStyleFile(const QString& folder) {
    QDir above(folder);
    for (bool isThere = !folder.isEmpty(); isThere; isThere = above.cdUp()) {
        if (above.exists(".clang-format") || above.exists("_clang-format"))
            return true;
    }
    return false;
}

std::vector<TextEdit> replacementsIn(const QByteArray& xml) {
    std::vector<TextEdit> replacements;
    for (QXmlStreamReader reader(xml); !reader.atEnd();) {
        if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"replacement")
            continue;
        const QXmlStreamAttributes place = reader.attributes();
        replacements.push_back(
            {place.value("offset").toULong(), place.value("length").toULong(), reader.readElementText().toStdString()});
    }
    return replacements;
}

/// Piece by piece, so that the caret and the breakpoints stay with their code.
void applyToEditor(CodeEditor& editor, const std::string& asked, const std::vector<TextEdit>& edits) {
    if (editor.bytes() != asked) // What was typed meanwhile counts for more.
        return;
    editor.editAtOnce([&] {
        for (const TextEdit& each : std::views::reverse(edits))
            editor.replaceBytes(each.at, each.at + each.length, each.text);
    });
}

void indentInBackground(CodeEditor& editor) {
    QThreadPool::globalInstance()->start([target = QPointer(&editor), asked = std::string(editor.bytes())] {
        const auto finish = [target, asked, edits = reindentationOf(asked)] {
            if (target)
                applyToEditor(*target, asked, edits);
        };
        QMetaObject::invokeMethod(qApp, finish, Qt::QueuedConnection);
    });
}

} // namespace

void Formatter::format(CodeEditor& editor, const QString& folder) {
    const QString program = findClangFormat();
    if (program.isEmpty()) {
        indentInBackground(editor);
        Q_EMIT failed("The lines were only indented. To lay them out too, install the package clang-format.");
        return;
    }
    auto* process = new QProcess(this);
    const std::string asked(editor.bytes());
    connect(process, &QProcess::errorOccurred, this, [this, process](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            Q_EMIT failed("clang-format could not be started: " + process->errorString());
            process->deleteLater();
        }
    });
    connect(process, &QProcess::finished, &editor, [this, process, &editor, asked](int status) {
        process->deleteLater();
        if (status != 0 || process->exitStatus() != QProcess::NormalExit) {
            Q_EMIT failed("clang-format failed: " + QString(process->readAllStandardError()).section('\n', 0, 0));
        } else {
            applyToEditor(editor, asked, replacementsIn(process->readAllStandardOutput()));
        }
    });
    process->start(program, {"--output-replacements-xml", "--assume-filename=" + QDir(folder).filePath("source.cu"),
                             QString("--style=") + (hasStyleFile(folder) ? "file" : usualStyle)});
    process->write(QByteArray::fromStdString(asked));
    process->closeWriteChannel();
}

} // namespace kp::gui
