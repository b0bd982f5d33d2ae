#include "results/prompt_bar.h"

#include "appearance/widgets.h"
#include "model/finding.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace kp::gui {

PromptBar::PromptBar() : m_question(plainLabel()), m_answer(new QLineEdit), m_refusal(wrappingLabel({}, "error")) {
    setProperty("role", "titleBar");
    m_answer->setObjectName("prompt");
    m_answer->setMaxLength(200);
    m_refusal->setObjectName("promptRefusal");
    QToolButton* close = iconButton("close", "Cancel (Esc)");
    close->setFocusPolicy(Qt::NoFocus);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 3, 4, 3);
    grid->setVerticalSpacing(2);
    grid->addWidget(m_question, 0, 0);
    grid->addWidget(m_answer, 0, 1);
    grid->addWidget(close, 0, 2);
    grid->addWidget(m_refusal, 1, 0, 1, 3);
    hide();

    connect(close, &QToolButton::clicked, this, &PromptBar::dismiss);
    connect(m_answer, &QLineEdit::textEdited, this, [this] { showRefusal({}); });
    connect(m_answer, &QLineEdit::returnPressed, this, [this] {
        try {
            m_accept(m_answer->text().trimmed());
            dismiss();
        } catch (const InputError& error) {
            showRefusal(qt(error.what()));
        }
    });
}

void PromptBar::ask(const QString& question, const QString& text, const QString& example, Accept accept) {
    m_accept = std::move(accept);
    m_question->setText(question);
    m_answer->setAccessibleName(question);
    m_answer->setText(text);
    m_answer->setPlaceholderText(example);
    m_answer->selectAll();
    showRefusal({});
    show();
    m_answer->setFocus();
}

void PromptBar::append(const QString& text) {
    m_answer->end(false);
    m_answer->insert(text);
}

void PromptBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else
        QFrame::keyPressEvent(event);
}

void PromptBar::showRefusal(const QString& reason) {
    m_refusal->setText(reason);
    m_refusal->setVisible(!reason.isEmpty());
    setStyleProperty(m_answer, "severity", reason.isEmpty() ? "" : "error");
}

void PromptBar::dismiss() {
    parentWidget()->setFocus();
    hide();
}

} // namespace kp::gui
