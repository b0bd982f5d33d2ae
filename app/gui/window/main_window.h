#pragma once

#include "engine/problems.h"

#include <QMainWindow>

namespace kp::gui {

class ComparisonPane;
class Debugger;
class EditorPane;
class FileCommands;
class LaunchPanel;
class LoopBar;
class MessagesPane;
class ResultsPane;
class SavedLayout;

/// Lays out the panes, menus and tool bar around a tab, and remembers the layout.
class MainWindow : public QMainWindow {
public:
    /// `tab` must outlive the window.
    explicit MainWindow(Tab& tab);

    FileCommands& files() const { return *m_files; }
    /// Keeps the layout and any unsaved edits, with no question: the program is being told to end.
    void prepareForEnd();

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void arrangeDocks();
    void makeMenus();
    void fillEditMenu(QMenu& menu, QToolBar& toolBar);
    void fillGoToMenu(QMenu& menu);
    void fillViewMenu(QMenu& menu);
    void pastePost();
    void restoreLayout();
    void saveLayout();
    void showTitle();
    void showComparison();
    void reveal(const Problem& problem);

    Tab& m_tab;
    FileCommands* m_files;
    EditorPane* m_editor;
    LaunchPanel* m_panel;
    ResultsPane* m_results;
    LoopBar* m_loopBar;
    MessagesPane* m_messages;
    ComparisonPane* m_comparison;
    QDockWidget* m_panelDock;
    QDockWidget* m_resultsDock;
    QDockWidget* m_messagesDock;
    QDockWidget* m_comparisonDock;
    Debugger* m_debugger = nullptr;
    SavedLayout* m_savedLayout = nullptr;
};

/// Applies the theme that the user chose last. Call it before making a window.
void restoreTheme();

} // namespace kp::gui
