#include "debugger/debugger.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "debugger/breakpoints.h"
#include "debugger/step_marks.h"
#include "debugger/stepper_pane.h"
#include "debugger/warp_view.h"
#include "editor/code_editor.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "platform/format.h"
#include "window/dock.h"

#include <QDockWidget>
#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>

namespace kp::gui {

Debugger::Debugger(Tab& tab, QMainWindow& window, SourceViews& sources)
    : QObject(&window), m_tab(tab), m_window(window), m_sources(sources), m_menu(new QMenu("&Debug", &window)),
      m_pane(new StepperPane(addSteps(), [&tab](StepCommand step) { tab.runner.command(std::move(step)); })),
      m_dock(makeDock(window, "Warp", m_pane, m_pane->controls())) {
    addBreakpointActions();
    m_dock->hide();
    attachTo(sources.source());
    connect(&sources, &SourceViews::opened, this, [this](CodeEditor& editor) {
        attachTo(editor);
        markStop();
    });
    connect(&sources, &SourceViews::filesChanged, this, &Debugger::sendBreakpoints);
    connect(&m_pane->view(), &WarpView::itemSelectionChanged, this, &Debugger::markLane);
    connect(&tab.runner, &Runner::outcomeChanged, this, &Debugger::showStop);
    connect(&tab.document, &Document::replaced, this, &Debugger::clearBreakpoints);
    // The marks would stand at the wrong lines.
    const auto stopIfOutdated = [this] {
        if (m_tab.runner.stepperStop() && m_tab.runner.isOutdated())
            m_tab.runner.stop();
    };
    connect(&tab.document, &Document::changed, this, stopIfOutdated);
    connect(&sources, &SourceViews::filesChanged, this, stopIfOutdated);
    showStop();
}

void Debugger::attachTo(CodeEditor& editor) {
    const Marks& marks = m_marks[&editor] = {new Breakpoints(editor), new StepMarks(editor)};
    connect(marks.breakpoints, &Breakpoints::changed, this, &Debugger::sendBreakpoints);
    connect(marks.breakpoints, &Breakpoints::conditionWanted, this, &Debugger::askForCondition);
}

Breakpoints& Debugger::breakpoints() const { return *m_marks.at(&m_sources.current()).breakpoints; }

void Debugger::sendBreakpoints() {
    std::vector<Breakpoint> all;
    for (const auto& [editor, marks] : m_marks) {
        for (Breakpoint breakpoint : marks.breakpoints->all()) {
            breakpoint.line = m_sources.lineAt(*editor, breakpoint.line - 1);
            if (breakpoint.line > 0)
                all.push_back(std::move(breakpoint));
        }
    }
    m_tab.runner.setBreakpoints(std::move(all));
}

void Debugger::clearBreakpoints() {
    for (const auto& [editor, marks] : m_marks)
        marks.breakpoints->clear();
}

QList<QAction*> Debugger::addSteps() {
    using Kind = StepCommand::Kind;
    const auto add = [this](Kind kind, const QString& text, const char* word, const char* icon, const char* keys) {
        QAction* action = m_menu->addAction(themedIcon(icon), text, QKeySequence(keys), this,
                                            [this, kind] { m_tab.runner.command({.kind = kind}); });
        action->setIconText(word);
        action->setToolTip(QString("%1 (%2)").arg(QString(text).remove('&'), keys));
        return action;
    };
    QAction* over = add(Kind::Over, "Step &over", "Over", "step_over", "F10");
    QAction* into = add(Kind::Into, "Step &into", "Into", "step_into", "F11");
    QAction* out = add(Kind::Out, "Step o&ut", "Out", "step_out", "Shift+F11");
    m_back = add(Kind::Back, "Step &back", "Back", "undo", "Shift+F10");
    m_whileStopped += out;
    return {m_back, over, into, out,
            add(Kind::ToBarrier, "Run to the next ba&rrier", "To barrier", "step", "Ctrl+F10")};
}

void Debugger::addBreakpointActions() {
    m_menu->addSeparator();
    m_menu->addAction("&Toggle breakpoint", QKeySequence("F9"), this, [this] { breakpoints().toggle(cursorLine()); });
    m_menu->addAction("Breakpoint with a &condition…", QKeySequence("Shift+F9"), this,
                      [this] { askForCondition(cursorLine()); });
    m_whileStopped += m_menu->addAction("Breakpoint for the &selected thread", this, &Debugger::breakForChosenThread);
    m_menu->addAction("Remove &all breakpoints", QKeySequence("Ctrl+Shift+F9"), this, &Debugger::clearBreakpoints);
}

int Debugger::cursorLine() const { return ownLineOf(m_sources.cursorLine()); }

void Debugger::askForCondition(int line) {
    bool isAccepted = false;
    const QString condition = QInputDialog::getText(
        &m_window, QString("Breakpoint at line %1").arg(line),
        "Stop where this holds in a thread, such as  i == 1000  or  threadIdx.x == 5 && blockIdx.x == 2",
        QLineEdit::Normal, qt(breakpoints().conditionAt(line)), &isAccepted);
    if (isAccepted)
        breakpoints().set(line, condition.trimmed().toStdString());
}

void Debugger::breakForChosenThread() {
    const StepperStop& stop = *m_tab.runner.stepperStop();
    const Dim3 thread = kp::placeOf(stop.warp * warpSize + m_pane->view().lane(), stop.blockSize);
    QStringList terms;
    for (int axis = 0; axis < 3; ++axis) {
        if (stop.blockSize[axis] > 1)
            terms += qt(formatted("threadIdx.{} == {}", "xyz"[axis], thread[axis]));
        if (stop.grid[axis] > 1)
            terms += qt(formatted("blockIdx.{} == {}", "xyz"[axis], stop.block[axis]));
    }
    breakpoints().set(cursorLine(), terms.join(" && ").toStdString());
}

void Debugger::markStop() {
    for (const auto& [editor, marks] : m_marks)
        marks.steps->display(m_tab.runner.stepperStop(), m_sources.fileOf(*editor));
}

void Debugger::markLane() {
    for (const auto& [editor, marks] : m_marks)
        marks.steps->setLane(m_pane->view().lane());
}

void Debugger::showStop() {
    const StepperStop* stop = m_tab.runner.stepperStop();
    for (QAction* action : std::as_const(m_whileStopped))
        action->setEnabled(stop != nullptr);
    m_back->setEnabled(stop && stop->canStepBack);
    if (stop && stop->line > 0)
        m_sources.show(fileNumberOf(stop->line));
    markStop();
    if (stop) {
        m_pane->display(*stop, m_tab.runner.outcome()->files);
        markLane();
    } else if (m_tab.runner.outcome() || m_tab.runner.state() == Runner::State::Idle) {
        m_pane->showNothing();
    }
}

} // namespace kp::gui
