#include "exercise/exercise_commands.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "exercise/exercise_dialog.h"
#include "exercise/exercise_pane.h"
#include "exercise/exercise_work.h"
#include "experiments/exercises/course.h"
#include "experiments/grading/task_check.h"
#include "platform/files.h"
#include "results/messages_pane.h"
#include "run/devices.h"
#include "window/dock.h"
#include "window/saving.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

namespace kp::gui {

ExerciseCommands::ExerciseCommands(Tab& tab, Surroundings surroundings)
    : QObject(&surroundings.window), m_tab(tab), m_around(std::move(surroundings)), m_work(new ExerciseWork(tab, this)),
      m_menu(new QMenu("E&xercises", &m_around.window)), m_courseMenu(m_menu->addMenu("C&ourse")) {
    auto* pane = new ExercisePane(*m_work);
    m_dock = makeDock(m_around.window, "Exercise", pane);
    m_around.window.addDockWidget(Qt::RightDockWidgetArea, m_dock);
    m_dock->hide();
    fillMenu();
    connect(m_courseMenu, &QMenu::aboutToShow, this, &ExerciseCommands::fillCourseMenu);
    connect(m_work, &ExerciseWork::exerciseReplaced, this, &ExerciseCommands::showPane);
    connect(pane, &ExercisePane::caseChosen, this, &ExerciseCommands::runCase);
    connect(pane, &ExercisePane::nextWanted, this, [this] { open(*std::next(m_work->ofCourse())); });
    connect(&tab.runner, &Runner::refused, this, [this] { m_caseWantsStepper.reset(); });
    // Later, so that the other panes have the outcome by then.
    connect(&tab.runner, &Runner::outcomeChanged, this, &ExerciseCommands::showEndedRun, Qt::QueuedConnection);
}

void ExerciseCommands::fillMenu() {
    QAction* check = m_menu->addAction("&Check", QKeySequence("Ctrl+K"), this, [this] {
        showPane();
        m_work->check();
    });
    QAction* show = m_menu->addAction("Show the &statement", this, &ExerciseCommands::showPane);
    QAction* restart = m_menu->addAction(
        "Start &again", this, [this] { m_tab.document.editSource(splitPlayground(m_work->ofCourse()->text).source); });
    QAction* restore = m_menu->addAction("&Bring back my solution", this,
                                         [this] { m_tab.document.editSource(m_work->progress().solution); });
    m_menu->addSeparator();
    QAction* edit = m_menu->addAction({}, this, &ExerciseCommands::editExercise);
    QAction* handOut = m_menu->addAction("Export a &handout…", this, &ExerciseCommands::exportHandout);
    const auto offer = [=, this] {
        const Setup* setup = m_work->setup();
        check->setEnabled(setup != nullptr);
        show->setEnabled(setup != nullptr);
        restart->setEnabled(m_work->ofCourse() != nullptr);
        restore->setEnabled(!m_work->progress().solution.empty());
        edit->setText(setup ? "&Edit the exercise…" : "&Make an exercise…");
        edit->setEnabled(!setup || !hasRecordedAnswers(*setup));
        handOut->setEnabled(setup && !hasRecordedAnswers(*setup));
    };
    connect(m_work, &ExerciseWork::changed, this, offer);
    offer();
}

void ExerciseCommands::fillCourseMenu() {
    m_courseMenu->clear();
    for (const CourseExercise& exercise : course()) {
        if (&exercise != course().data() && exercise.title[0] != std::prev(&exercise)->title[0])
            m_courseMenu->addSeparator();
        const ExerciseProgress progress = readProgress(exercise.id);
        QString text = withoutMnemonics(qt(exercise.title));
        if (progress.cases > 0)
            text +=
                progress.isSolved ? "\tsolved" : QString("\t%1 of %2").arg(progress.casesPassed).arg(progress.cases);
        m_courseMenu->addAction(progress.isSolved ? themedIcon("good", &Colours::good) : QIcon(), text, this,
                                [this, &exercise] { open(exercise); });
    }
}

void ExerciseCommands::showPane() {
    if (!m_work->setup())
        return m_dock->hide();
    if (m_dock->isHidden() && !m_around.launchDock.isHidden())
        m_around.window.tabifyDockWidget(&m_around.launchDock, m_dock);
    bringUp(*m_dock);
}

void ExerciseCommands::open(const CourseExercise& exercise) {
    m_work->saveOwnCopy();
    try {
        makeOwnCopy(exercise);
    } catch (const FileError& error) {
        return showError(&m_around.window, "The exercise needs a file for your solution, but " + qt(error.what()));
    }
    m_around.open(pathOfOwnCopy(exercise));
}

void ExerciseCommands::runCase(std::size_t number, bool wantsStepper) {
    if (number >= m_work->runs().size())
        return;
    const bool wantsProfile = m_work->runs()[number].verdict == Grade::MissedGoal;
    m_work->adoptCase(number);
    m_caseWantsStepper.reset();
    m_tab.runner.startSpecial([this, wantsProfile, wantsStepper](RunRequest& request) {
        moveToSimulator(request);
        if (wantsProfile)
            request.purpose = ProfileRequest{};
        m_caseWantsStepper = wantsStepper;
    });
}

bool ExerciseCommands::trigger(const QString& name) const {
    auto* action = m_around.window.findChild<QAction*>(name);
    // A menu brings its entries up to date only as it opens.
    if (auto* menu = action ? qobject_cast<QMenu*>(action->parent()) : nullptr)
        Q_EMIT menu->aboutToShow();
    const bool isOffered = action && action->isEnabled();
    if (isOffered)
        action->trigger();
    return isOffered;
}

void ExerciseCommands::showEndedRun() {
    const EndedRun* outcome = m_tab.runner.outcome();
    if (!outcome)
        return;
    if (std::exchange(m_showsWrongCells, false))
        trigger("showValues");
    if (!m_caseWantsStepper || m_tab.runner.state() != Runner::State::Idle)
        return;
    const bool wantsStepper = *std::exchange(m_caseWantsStepper, {});
    const std::vector<Finding>& findings = outcome->report.findings;
    if (!hasErrors(findings))
        return;
    const bool hasOnlyWrongCells = !firstFault(findings);
    m_around.messages.activateFirst();
    if (!wantsStepper)
        m_showsWrongCells = hasOnlyWrongCells && trigger("showWrongCells");
    else if (!trigger("debugThis"))
        m_tab.runner.command({.kind = StepCommand::Kind::Over});
}

void ExerciseCommands::editExercise() {
    try {
        if (!m_tab.document.setupParses())
            throw InputError("the text in the Set-up tab has an error");
        LoadedPlayground playground{.text = {.setup = m_tab.document.setupText()},
                                    .parsed = {.setup = m_tab.document.setup()},
                                    .folder = m_tab.document.folder()};
        checkTaskFile(playground);
    } catch (const InputError& error) {
        return showError(&m_around.window, "This playground cannot be an exercise yet: " + qt(error.what()) + '.');
    }
    auto* dialog = new ExerciseDialog(m_tab.document, &m_around.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void ExerciseCommands::exportHandout() {
    QMainWindow* window = &m_around.window;
    const QString own = m_tab.document.path();
    const QFileInfo file(own.isEmpty() || m_work->ofCourse() ? QDir::home().filePath("exercise.cu") : own);
    QFileDialog dialog(window, "Export a handout", file.path(), playgroundFilters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("cu");
    dialog.selectFile(file.completeBaseName() + "_handout.cu");
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString path = dialog.selectedFiles().front();
    const auto refuse = [window](const std::string& why) {
        window->statusBar()->clearMessage();
        showError(window, "No handout was made: " + qt(why) + '.');
    };
    if (!own.isEmpty() && isSameFile(path, own))
        return refuse("it would replace your own file, which grading needs");
    window->statusBar()->showMessage("Recording the answers…");
    m_work->makeHandout(
        [window, path, refuse](const std::string& text) {
            constexpr int noticeMilliseconds = 8000;
            try {
                writeFileAtomically(QFile::encodeName(path).toStdString(), text);
                window->statusBar()->showMessage("The handout is in " + path + ". Keep your own file for grading.",
                                                 noticeMilliseconds);
            } catch (const FileError& error) {
                refuse(error.what());
            }
        },
        [refuse](const WorkerFailure& failure) { refuse(failure.message); });
}

} // namespace kp::gui
