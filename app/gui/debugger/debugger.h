#pragma once

#include "model/stepping.h"

#include <QObject>
#include <map>

class QAction;
class QDockWidget;
class QMainWindow;
class QMenu;

namespace kp::gui {

class Breakpoints;
class CodeEditor;
class SourceViews;
class StepMarks;
class StepperPane;
struct Tab;

/// The stepper in the window: its menu, its marks in the editor, and its pane.
class Debugger : public QObject {
public:
    Debugger(Tab& tab, QMainWindow& window, SourceViews& sources);

    QMenu* menu() const { return m_menu; }
    QDockWidget* dock() const { return m_dock; }

private:
    /// What the stepper has in one file's editor.
    struct Marks {
        Breakpoints* breakpoints;
        StepMarks* steps;
    };

    QList<QAction*> addSteps();
    void addBreakpointActions();
    void attachTo(CodeEditor& editor);
    /// These two are of the editor in front.
    Breakpoints& breakpoints() const;
    int cursorLine() const;
    void sendBreakpoints();
    void clearBreakpoints();
    void askForCondition(int line);
    void markStop();
    void markLane();
    void breakForChosenThread();
    void showStop();

    Tab& m_tab;
    QMainWindow& m_window;
    SourceViews& m_sources;
    QMenu* m_menu;
    std::map<CodeEditor*, Marks> m_marks;
    QList<QAction*> m_whileStopped;
    QAction* m_back = nullptr;
    StepperPane* m_pane;
    QDockWidget* m_dock;
};

} // namespace kp::gui
