#pragma once

#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;
class QTextBrowser;
class QToolButton;

namespace kp::gui {

class ExerciseWork;

/// An exercise's statement with its goals and hints, Check, and how each case came out.
class ExercisePane : public QWidget {
    Q_OBJECT

public:
    explicit ExercisePane(ExerciseWork& work);

Q_SIGNALS:
    /// `number` counts ExerciseWork::runs().
    void caseChosen(std::size_t number, bool wantsStepper);
    void nextWanted();

private:
    void refresh();
    void showStatement();
    void showStatus();
    void listCases();
    void fitStatement();
    void offerStepper();

    ExerciseWork& m_work;
    QTextBrowser* m_statement;
    QPushButton* m_check;
    QToolButton* m_hint;
    QToolButton* m_next;
    QLabel* m_status;
    QListWidget* m_cases;
    QToolButton* m_step;
    QString m_shownMarkdown;
};

} // namespace kp::gui
