#include "editor/formatter.h"

#include "editor/code_editor.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QXmlStreamReader>
#include <ranges>

namespace kp::gui {
namespace {

/// That of the samples. The order of includes can matter, so it stays.
constexpr const char* usualStyle = "{BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 100, PointerAlignment: Left, "
                                   "SortIncludes: false, AllowShortIfStatementsOnASingleLine: WithoutElse}";

struct Replacement {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
};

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

std::vector<Replacement> replacementsIn(const QByteArray& xml) {
    std::vector<Replacement> replacements;
    for (QXmlStreamReader reader(xml); !reader.atEnd();) {
        if (reader.readNext() != QXmlStreamReader::StartElement || reader.name() != u"replacement")
            continue;
        const QXmlStreamAttributes place = reader.attributes();
        replacements.push_back(
            {place.value("offset").toULong(), place.value("length").toULong(), reader.readElementText().toStdString()});
    }
    return replacements;
}

} // namespace

void Formatter::format(CodeEditor& editor, const QString& folder) {
    const QString program = findClangFormat();
    if (program.isEmpty()) {
        Q_EMIT failed("Formatting needs clang-format, which is not installed.");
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
        } else if (editor.bytes() == asked) { // What was typed meanwhile counts for more.
            // Piece by piece, so that the caret and the breakpoints stay with their code.
            const std::vector<Replacement> replacements = replacementsIn(process->readAllStandardOutput());
            editor.editAtOnce([&] {
                for (const Replacement& each : std::views::reverse(replacements))
                    editor.replaceBytes(each.offset, each.offset + each.length, each.text);
            });
        }
    });
    process->start(program, {"--output-replacements-xml", "--assume-filename=" + QDir(folder).filePath("source.cu"),
                             QString("--style=") + (hasStyleFile(folder) ? "file" : usualStyle)});
    process->write(QByteArray::fromStdString(asked));
    process->closeWriteChannel();
}

} // namespace kp::gui
