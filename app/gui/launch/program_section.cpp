// What a whole program is given: its arguments, its standard input and its further sources.
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "launch/rows.h"
#include "launch/section.h"
#include "launch/sections.h"
#include "model/wording.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace kp::gui {
namespace {

constexpr qsizetype mostOfferedFiles = 30;

/// Words between blanks, as in a terminal. One that holds a blank stands in double quotes.
Binding bindWords(std::string field, std::vector<std::string> Setup::* member) {
    const auto read = [member](Setup& setup) {
        static const QRegularExpression blank(R"(\s)");
        QStringList words;
        for (const std::string& word : setup.*member) {
            const QString escaped = qt(word).replace('"', R"(""")"); // As splitCommand() reads a quote.
            words += escaped.isEmpty() || escaped.contains(blank) ? '"' + escaped + '"' : escaped;
        }
        return words.join(' ').toStdString();
    };
    const auto write = [member](Setup& setup, const std::string& typed) {
        (setup.*member).clear();
        for (const QString& word : QProcess::splitCommand(qt(typed)))
            (setup.*member).push_back(word.toStdString());
    };
    return {std::move(field), read, write};
}

/// A field has one line, so a line break is written \n, and a backslash \\.
Binding bindInput() {
    const auto read = [](Setup& setup) {
        return qt(setup.input).replace('\\', R"(\\)").replace('\n', R"(\n)").toStdString();
    };
    const auto write = [](Setup& setup, const std::string& typed) {
        QStringList parts = qt(typed).split(R"(\\)");
        setup.input = parts.replaceInStrings(R"(\n)", "\n").join('\\').toStdString();
    };
    return {"input", read, write};
}

class ProgramSection final : public Section {
public:
    explicit ProgramSection(Tab& tab) : Section(tab, "Program", {"arguments", "input", "sources"}) {}

private:
    QString summary() const override { return isOpen() ? "" : qt(joined(setup().arguments, " ")); }
    std::string outline() const override { return {}; }

    void build(QVBoxLayout& rows) override {
        QGridLayout& grid = addGrid(rows, false);
        addRow(grid, "Arguments", expression(bindWords("arguments", &Setup::arguments), "none"),
               "What follows the program's name in a terminal. Put double quotes around one that holds a blank");
        ExpressionEdit* input = expression(bindInput(), "none");
        input->offer([this] { return filesLike({"*.txt", "*.in", "*.dat", "*.csv"}); });
        addRow(grid, "Input", input,
               "What scanf and cin read: the name of a file in the source's folder, or the text itself, with \\n for a "
               "new line");
        // Each half-typed name would start a build.
        ExpressionEdit* sources = lateExpression(bindWords("sources", &Setup::sources));
        sources->setPlaceholderText("those that it needs");
        addRow(grid, "Sources", sources, "Further .cu, .cpp and .c files, with blanks between them");
    }

    QStringList filesLike(const QStringList& patterns) const {
        const std::string folder = tab().document.folder();
        return folder.empty() ? QStringList()
                              : QDir(qt(folder)).entryList(patterns, QDir::Files).mid(0, mostOfferedFiles);
    }
};

} // namespace

Section* makeProgramSection(Tab& tab) { return new ProgramSection(tab); }

} // namespace kp::gui
