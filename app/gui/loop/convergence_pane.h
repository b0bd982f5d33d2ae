#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QMenu;
class QToolButton;

namespace kp::gui {

class ConvergencePlot;
class PromptBar;
struct FigureSource;
struct Tab;

/// The convergence plot, with the reason why a loop does not converge.
class ConvergencePane : public QWidget {
public:
    explicit ConvergencePane(Tab& tab);

    /// Writes the numbers of all the runs as .csv.
    void savePlot(const QString& path);

private:
    QWidget* makeFooter();
    void listRuns(QMenu& menu);
    FigureSource figureSource() const;
    void showState();
    void askWhereToSave();

    Tab& m_tab;
    QLabel* m_reason;
    PromptBar* m_prompt;
    ConvergencePlot* m_plot;
    QComboBox* m_abscissa;
    QCheckBox* m_isLog;
    QToolButton* m_name;
    QToolButton* m_clear;
    QToolButton* m_save;
};

} // namespace kp::gui
