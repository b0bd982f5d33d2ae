#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QLineEdit;

namespace kp::gui {

/// Asks for one line of text above a view, and lets a running loop go on meanwhile. Escape closes it.
class PromptBar : public QFrame {
public:
    /// Throws InputError to refuse the text, which keeps the bar open with the reason.
    using Accept = std::function<void(const QString& text)>;

    PromptBar();

    void ask(const QString& question, const QString& text, const QString& example, Accept accept);
    /// As if the user had typed it.
    void append(const QString& text);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showRefusal(const QString& reason);
    void dismiss();

    QLabel* m_question;
    QLineEdit* m_answer;
    QLabel* m_refusal;
    Accept m_accept;
};

} // namespace kp::gui
