#include "versions/diff_dialog.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "syntax/line_diff.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QVBoxLayout>
#include <algorithm>

namespace kp::gui {

namespace {

class DiffColours final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override {
        setFormat(0, static_cast<int>(text.size()),
                  text.startsWith('+')   ? colours().good
                  : text.startsWith('-') ? colours().error
                                         : colours().dim);
    }
};

} // namespace

void showDiff(QWidget* parent, const QString& title, std::string_view before, std::string_view after) {
    const std::vector<DiffLine> lines = diffLines(before, after);
    std::string text;
    for (const DiffLine& line : lines)
        text.append(line.before == 0 ? "+ " : line.after == 0 ? "- " : "  ").append(line.text) += '\n';

    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* view = new QPlainTextEdit(qt(text));
    view->setObjectName("versionDiff");
    view->setAccessibleName(title);
    view->setReadOnly(true);
    view->setFont(codeFont());
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    new DiffColours(view->document());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(view);
    column->addWidget(buttons);
    dialog->resize(parent->window()->size() * 2 / 3);
    dialog->show();

    const auto first =
        std::ranges::find_if(lines, [](const DiffLine& line) { return line.before == 0 || line.after == 0; });
    if (first != lines.end()) {
        view->setTextCursor(QTextCursor(view->document()->findBlockByNumber(static_cast<int>(first - lines.begin()))));
        view->centerCursor();
    }
}

} // namespace kp::gui
