#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <optional>

class QAction;
class QLabel;
class QMenu;
class QProgressBar;
class QStatusBar;
class QToolBar;

namespace kp {
struct Progress;
}

namespace kp::gui {

struct Tab;

/// Run, Stop, the options of a run, and its progress in the status bar.
class RunControls : public QObject {
public:
    RunControls(Tab& tab, const QList<QAction*>& loopActions, QMenu& menu, QToolBar& toolBar, QStatusBar& statusBar);

private:
    void addOptions(QMenu& menu, QToolBar& toolBar);
    void showState();
    void offerComparison();
    void showProgress(const Progress& progress, const std::string& measureName);
    void showCompiler();
    void setStatus(const QString& text, bool isError = false);

    Tab& m_tab;
    QAction* m_run;
    QAction* m_stop;
    QAction* m_compare;
    QLabel* m_status;
    QProgressBar* m_progress;
    QLabel* m_compiler;
    QElapsedTimer m_sinceState;
    std::optional<double> m_secondsLeft; ///< Of the run under way, were it to go flat out.
};

} // namespace kp::gui
