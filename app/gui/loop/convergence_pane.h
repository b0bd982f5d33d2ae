#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace kp::gui {

struct Tab;

/// The convergence plot, with the reason why a loop does not converge.
class ConvergencePane : public QWidget {
public:
    explicit ConvergencePane(Tab& tab);

    /// Writes all the runs as .png or .csv.
    void savePlot(const QString& path);

private:
    void showState();
    void askWhereToSave();

    Tab& m_tab;
    QLabel* m_reason;
    QToolButton* m_clear;
    QToolButton* m_save;
};

} // namespace kp::gui
