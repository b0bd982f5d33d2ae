#pragma once

#include "engine/problems.h"

#include <QMainWindow>

namespace kp::gui {

class ComparisonPane;
class Debugger;
class EditorPane;
class FileCommands;
class LaunchPanel;
class Layouts;
class LoopBar;
class MessagesPane;
class ResultsPane;
class Workspace;

/// Lays out the panes, menus and tool bar around a tab. Each tab has one, as a page of the Workspace.
class MainWindow : public QMainWindow {
public:
    /// Makes the panes. `tab` must outlive the window.
    MainWindow(Tab& tab, Workspace& workspace);
    /// Puts them into the window, unless that is done. It must come before anything else, deleting included. The two
    /// halves together take longer than the window may stall.
    void assemble();

    FileCommands& files() const { return *m_files; }
    /// Call these as its tab comes to the front, and before another does.
    void comeToFront();
    void goBehind();
    /// See LaunchPanel::fillLater().
    void fillPanelLater();
    /// Notes the layout, the zoom and the open sections in the workspace's SavedLayout.
    void rememberArrangement();

protected:
    bool focusNextPrevChild(bool next) override;

private:
    void arrangeDocks();
    void makeMenus();
    void fillEditMenu(QMenu& menu, QToolBar& toolBar);
    void fillGoToMenu(QMenu& menu);
    void fillViewMenu(QMenu& menu);
    void pastePost();
    void showComparison();
    void showVersions();
    void reveal(const Problem& problem);

    Tab& m_tab;
    Workspace& m_workspace;
    FileCommands* m_files;
    EditorPane* m_editor;
    LaunchPanel* m_panel;
    ResultsPane* m_results;
    LoopBar* m_loopBar;
    MessagesPane* m_messages;
    ComparisonPane* m_comparison;
    QDockWidget* m_panelDock = nullptr;
    QDockWidget* m_resultsDock = nullptr;
    QDockWidget* m_messagesDock = nullptr;
    QDockWidget* m_comparisonDock = nullptr;
    QDockWidget* m_versionsDock = nullptr;
    Debugger* m_debugger = nullptr;
    Layouts* m_layouts = nullptr;
};

/// Applies the theme that the user chose last. Call it before making a window.
void restoreTheme();

} // namespace kp::gui
