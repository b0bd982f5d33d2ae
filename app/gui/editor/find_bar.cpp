#include "editor/find_bar.h"

#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "model/wording.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace kp::gui {

FindBar::FindBar(CodeEditor& editor)
    : m_editor(&editor), m_pattern(new QLineEdit), m_replacement(new QLineEdit),
      m_matchCase(new QCheckBox("Match case")), m_wholeWords(new QCheckBox("Whole words")),
      m_status(plainLabel({}, "dim")) {
    m_pattern->setObjectName("find");
    m_pattern->setPlaceholderText("Find");
    m_replacement->setObjectName("replacement");
    m_replacement->setPlaceholderText("Replace with");
    QToolButton* previous = iconButton("up", "Previous match (Shift+Enter)");
    QToolButton* next = iconButton("down", "Next match (Enter)");
    QToolButton* close = iconButton("close", "Close (Esc)");
    QToolButton* one = linkButton("Replace");
    QToolButton* all = linkButton("Replace all");
    all->setObjectName("replaceAll");
    m_replaceRow = {m_replacement, one, all};

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 5, 6, 5);
    grid->setVerticalSpacing(3);
    int column = 0;
    for (QWidget* widget : QList<QWidget*>{m_pattern, previous, next, m_matchCase, m_wholeWords, m_status, close})
        grid->addWidget(widget, 0, column++);
    grid->addWidget(m_replacement, 1, 0);
    grid->addWidget(one, 1, 1, 1, 2);
    grid->addWidget(all, 1, 3, Qt::AlignLeft);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(5, 2);

    connect(m_pattern, &QLineEdit::textEdited, this, [this] { search(From::SelectionStart, true); });
    connect(previous, &QToolButton::clicked, this, &FindBar::findPrevious);
    connect(next, &QToolButton::clicked, this, &FindBar::findNext);
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    connect(one, &QToolButton::clicked, this, &FindBar::replaceOne);
    connect(all, &QToolButton::clicked, this, &FindBar::replaceAll);

    hide();
}

void FindBar::open(bool withReplace) {
    for (QWidget* widget : std::as_const(m_replaceRow))
        widget->setVisible(withReplace);
    if (m_editor->hasSelectedText() && !m_editor->selectedText().contains('\n'))
        m_pattern->setText(m_editor->selectedText());
    m_status->clear();
    show();
    m_pattern->setFocus();
    m_pattern->selectAll();
}

void FindBar::findNext() { search(From::SelectionEnd, true); }

void FindBar::findPrevious() { search(From::SelectionStart, false); }

void FindBar::search(From from, bool forwards) {
    const unsigned message =
        from == From::SelectionStart ? CodeEditor::SCI_GETSELECTIONSTART : CodeEditor::SCI_GETSELECTIONEND;
    int line = 0, index = 0;
    m_editor->lineIndexFromPosition(m_editor->SendScintilla(message), &line, &index);
    const bool isMissing =
        !m_pattern->text().isEmpty() && !m_editor->findFirst(m_pattern->text(), false, m_matchCase->isChecked(),
                                                             m_wholeWords->isChecked(), true, forwards, line, index);
    m_status->setText(isMissing ? "Not found" : "");
    setStyleProperty(m_pattern, "severity", isMissing ? "error" : "");
}

void FindBar::replaceOne() {
    // The first press only shows the match, unless it is selected already.
    const auto sensitivity = m_matchCase->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
    if (m_editor->hasSelectedText() && m_editor->selectedText().compare(m_pattern->text(), sensitivity) == 0) {
        m_editor->editAtOnce([this] { m_editor->replaceSelectedText(m_replacement->text()); });
    }
    findNext();
}

void FindBar::replaceAll() {
    int count = 0;
    m_editor->editAtOnce([&] {
        for (bool found = m_editor->findFirst(m_pattern->text(), false, m_matchCase->isChecked(),
                                              m_wholeWords->isChecked(), false, true, 0, 0);
             found; found = m_editor->findNext()) {
            m_editor->replace(m_replacement->text());
            ++count;
        }
    });
    m_editor->setFocus(); // So that Ctrl+Z takes this back, and not the typing in the bar.
    m_status->setText(qt(counted(count, "replacement")));
}

void FindBar::dismiss() {
    hide();
    m_editor->setFocus();
}

/// The two texts are typed one after the other. The controls between them are reached backwards.
bool FindBar::focusNextPrevChild(bool next) {
    if (!next || !m_pattern->hasFocus() || !m_replacement->isVisible())
        return QWidget::focusNextPrevChild(next);
    m_replacement->setFocus(Qt::TabFocusReason);
    return true;
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (!isEnter)
        QWidget::keyPressEvent(event);
    else if (m_replacement->hasFocus())
        replaceOne();
    else if (event->modifiers() & Qt::ShiftModifier)
        findPrevious();
    else
        findNext();
}

} // namespace kp::gui
