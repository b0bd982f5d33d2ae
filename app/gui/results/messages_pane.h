#pragma once

#include "engine/problems.h"

#include <QStackedWidget>

class QListWidget;
class QPlainTextEdit;
class QTabBar;

namespace kp::gui {

class GridMapView;
class WatchdogForecast;

/// The Problems list with a map of the selected one's threads, what the kernels printed, and how a loop converges.
class MessagesPane : public QStackedWidget {
    Q_OBJECT

public:
    explicit MessagesPane(Tab& tab);

    /// For the title bar, which must adopt them.
    QTabBar* tabs() const { return m_tabs; }

    void showProblems();
    /// A further tab, hidden until it is asked for.
    void addPage(const QString& title, QWidget* page);
    /// Shows its tab, under this title, and stays at the current one.
    void offerPage(QWidget* page, const QString& title);
    void showPage(QWidget* page);
    void hidePage(QWidget* page);
    /// Until one is selected, it is the first. Null where there is none.
    const Problem* selectedProblem() const;
    /// Offers it in the context menu and under the list, while it is enabled.
    void addProblemAction(QAction* action);
    /// Applies the fix of the selected problem, or else of the first that has one.
    QAction* fixAction() const { return m_fix; }
    /// Activates the problem after the current one, or the first.
    void activateNext();
    /// Leads to its line and its cell, but not into the launch panel.
    void activateFirst();

Q_SIGNALS:
    void activated(const kp::gui::Problem& problem);
    void selectionChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    const Finding* findingToFix() const;
    void listProblems();
    void showAffectedThreads();
    void fitGridMap();
    void offerConvergence();
    void showOutcome();
    void activate(int row);

    Tab& m_tab;
    QTabBar* m_tabs;
    QListWidget* m_list;
    GridMapView* m_gridMap;
    QPlainTextEdit* m_output;
    QAction* m_fix;
    WatchdogForecast* m_forecast;
    std::vector<Problem> m_problems;
    std::optional<int> m_raisedTab;
};

} // namespace kp::gui
