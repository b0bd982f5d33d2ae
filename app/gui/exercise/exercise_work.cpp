#include "exercise/exercise_work.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "experiments/exercises/course.h"
#include "experiments/exercises/exercise.h"
#include "experiments/exercises/handout.h"
#include "experiments/grading/submission.h"
#include "experiments/grading/task_check.h"
#include "platform/files.h"
#include "syntax/functions.h"
#include "worker/worker_engine.h"

#include <algorithm>

namespace kp::gui {

ExerciseWork::ExerciseWork(Tab& tab, QObject* parent) : QObject(parent), m_tab(tab) {
    connect(&tab.document, &Document::replaced, this, [this] { followDocument(true); });
    connect(&tab.document, &Document::changed, this, [this] { followDocument(false); });
    followDocument(true);
}

ExerciseWork::~ExerciseWork() {
    m_stop.request_stop();
    m_closing.request_stop();
    m_worker.reset(); // Its thread reports to this object.
}

const CourseExercise* ExerciseWork::ofCourse() const {
    return m_setup ? courseExercise(m_setup->exercise->id) : nullptr;
}

bool ExerciseWork::isOutdated() const { return m_checkedSource != m_tab.document.source(); }

WorkerThread& ExerciseWork::worker() {
    if (!m_worker)
        m_worker = std::make_unique<WorkerThread>(m_tab.services.kpad);
    return *m_worker;
}

void ExerciseWork::followDocument(bool wasReplaced) {
    const Document& document = m_tab.document;
    // A set-up that is half typed leaves the exercise as it was.
    if (!wasReplaced && (!document.setupParses() || document.setupText() == m_followedText)) {
        if (m_setup)
            Q_EMIT changed();
        return;
    }
    m_followedText = document.setupText();
    std::optional<Setup> next;
    if (const std::optional<ExerciseSpec>& exercise = document.setup().exercise; exercise && document.setupParses()) {
        const CourseExercise* original = courseExercise(exercise->id);
        next = original ? playgroundOf(original->text, "-").parsed.setup : document.setup();
    }
    const auto keyOf = [](const std::optional<Setup>& setup) { return setup ? progressKeyOf(*setup) : ""; };
    const bool isAnother = wasReplaced || keyOf(next) != keyOf(m_setup);
    if (isAnother || (next && next->exercise->cases != m_setup->exercise->cases)) {
        stop();
        ++m_checkNumber;
        m_isChecking = false;
        m_runs.clear();
        m_trouble.clear();
    }
    m_setup = std::move(next);
    if (isAnother) {
        m_progress = m_setup ? readProgress(progressKeyOf(*m_setup)) : ExerciseProgress();
        Q_EMIT exerciseReplaced();
    }
    Q_EMIT changed();
}

LoadedPlayground ExerciseWork::playground() const {
    const Document& document = m_tab.document;
    LoadedPlayground loaded = playgroundOf(joinPlayground(document.source(), document.setupText()), "-");
    loaded.folder = document.folder();
    return loaded;
}

void ExerciseWork::check() {
    if (!m_setup || m_isChecking)
        return;
    m_trouble.clear();
    saveOwnCopy();
    m_isChecking = true;
    m_checkedSource = m_tab.document.source();
    m_runs.clear();
    m_stop = {};
    const int number = ++m_checkNumber;
    const auto showRuns = [this, number](const std::vector<GradedRun>& runs) {
        const auto show = [this, number, runs] {
            if (number != m_checkNumber)
                return;
            m_runs = runs;
            Q_EMIT changed();
        };
        QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
    };
    const LoadedPlayground own = playground();
    LoadedPlayground exercise = ofCourse() ? playgroundOf(ofCourse()->text, "-") : own;
    exercise.parsed.setup = m_tab.liveCheck.withUnsavedFiles(exercise.parsed.setup);
    worker().ask(
        this,
        [own, exercise, device = deviceOfExercise(*m_setup), stop = m_stop.get_token(),
         showRuns](WorkerClient& client) {
            const std::stop_callback onStop(stop, [&client] { client.stop(); });
            WorkerEngine engine(client);
            Task task = preparedTask(exercise, device, {.stop = stop}, engine);
            std::vector<GradedRun> runs = Submission(task, own, engine).runAll(stop, showRuns);
            return Checked{std::move(runs), std::move(task.sizes)};
        },
        [this, number](Checked checked) {
            if (number == m_checkNumber)
                finishCheck(std::move(checked), {});
        },
        [this, number](const WorkerFailure& failure) {
            if (number == m_checkNumber)
                finishCheck({},
                            m_stop.stop_requested() ? "" : "The exercise cannot be checked: " + qt(failure.message));
        });
    Q_EMIT changed();
}

void ExerciseWork::stop() { m_stop.request_stop(); }

void ExerciseWork::finishCheck(Checked checked, const QString& trouble) {
    m_isChecking = false;
    m_runs = std::move(checked.runs);
    m_sizes = std::move(checked.sizes);
    if (!trouble.isEmpty())
        m_trouble = trouble;
    if (!m_runs.empty() && !m_stop.stop_requested()) {
        updateProgress([this](ExerciseProgress& progress) {
            progress.cases = static_cast<int>(m_runs.size());
            progress.casesPassed = static_cast<int>(std::ranges::count(m_runs, Grade::Passed, &GradedRun::verdict));
            if (progress.casesPassed < progress.cases)
                return;
            progress.isSolved = true;
            progress.solution = m_checkedSource;
        });
    }
    Q_EMIT changed();
}

void ExerciseWork::showNextHint() {
    const int shown = m_progress.hintsShown + 1;
    updateProgress([shown](ExerciseProgress& progress) { progress.hintsShown = std::max(progress.hintsShown, shown); });
    Q_EMIT changed();
}

void ExerciseWork::updateProgress(const std::function<void(ExerciseProgress&)>& change) {
    const std::string key = progressKeyOf(*m_setup);
    m_progress = readProgress(key); // Another window may have got further.
    change(m_progress);
    try {
        keepProgress(key, m_progress);
    } catch (const FileError& error) {
        m_trouble = "Your progress is not kept: " + qt(error.what());
    }
}

void ExerciseWork::adoptCase(std::size_t number) {
    Setup next = *m_setup;
    if (std::vector<CaseSpec>& cases = next.exercise->cases; number < cases.size()) {
        next.values = setupOfCase(next, cases[number]).values;
        // A solution may have been pasted over the reference. The check has kept what that wrote.
        const std::vector<FunctionText> functions = functionsOf(m_tab.document.source());
        if (ofCourse() && next.reference && !findNamed(functions, next.reference->callee()) &&
            number < m_sizes.size()) {
            next.reference.reset();
            cases[number].values = next.values;
            cases[number].answers = m_sizes[number].setup.exercise->cases.at(0).answers;
        }
    }
    m_tab.document.editSetup("choice of a case", [&](Setup& setup) { setup = next; });
    saveOwnCopy();
}

void ExerciseWork::saveOwnCopy() {
    Document& document = m_tab.document;
    if (!ofCourse() || document.path() != pathOfOwnCopy(*ofCourse()) || !document.isEdited() ||
        document.lookAtFile() == FileState::Changed)
        return;
    try {
        document.saveAs(document.path());
    } catch (const InputError& error) {
        m_trouble = "Your solution is not saved: " + qt(error.what());
    }
}

void ExerciseWork::makeHandout(const std::function<void(const std::string&)>& onMade,
                               const WorkerThread::OnFailure& onFailure) {
    worker().ask(
        this,
        [exercise = playground(), stop = m_closing.get_token()](WorkerClient& client) {
            const std::stop_callback onStop(stop, [&client] { client.stop(); });
            WorkerEngine engine(client);
            return kp::makeHandout(exercise, engine, stop);
        },
        onMade, onFailure);
}

} // namespace kp::gui
