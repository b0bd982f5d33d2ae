#include "exercise/exercise_pane.h"

#include "appearance/message_list.h"
#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "exercise/exercise_work.h"
#include "experiments/exercises/course.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QImage>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

/// A statement is a stranger's text, which may neither read the user's files as pictures nor lead anywhere.
class StatementDocument final : public QTextDocument {
public:
    using QTextDocument::QTextDocument;

protected:
    QVariant loadResource(int, const QUrl&) override { return QImage(1, 1, QImage::Format_Alpha8); }
};

/// For text that is to stay as it is within Markdown.
QString withoutMarkup(const std::string& text) {
    QString plain;
    for (const QChar letter : qt(text).simplified())
        plain += QStringLiteral("\\`*_[]<>#&~|").contains(letter) ? QString('\\') + letter : letter;
    return plain;
}

QString describeGoals(const ExerciseSpec& exercise) {
    QStringList goals;
    for (const CaseSpec& each : exercise.cases) {
        for (const NamedExpr& goal : each.goals) {
            const auto kind = std::ranges::find(goalKinds(), goal.name, &GoalKind::key);
            const std::string title = kind == goalKinds().end() ? goal.name : std::string(kind->title);
            // A plain number means nothing without the size that it is for.
            const bool needsSize = parseReal(goal.value).value_or(0) > 0 && !each.values.empty() && !each.isPrivate;
            const std::string size = needsSize ? " with " + GradedRun{.values = each.values}.setting() : "";
            goals += "- " + withoutMarkup(formatted("{}: at most {}{}", title, goal.value, size)) + '\n';
        }
    }
    goals.removeDuplicates();
    return goals.isEmpty() ? "" : "\n\n**Goals**\n\n" + goals.join("");
}

/// What a case that passed has used, beside its goals. Without any, a teacher sees here what to ask for.
QString describeCosts(const GradedRun& run, bool onlyGoals) {
    QStringList parts;
    for (const GoalKind& kind : goalKinds()) {
        const auto goal = std::ranges::find(run.goals, &kind, &Goal::kind);
        const std::optional<double> measured = kind.measure(run.outcome);
        if (measured && (goal != run.goals.end() || !onlyGoals))
            parts += qt(std::string(kind.title) + ": " + kind.format(*measured) +
                        (goal != run.goals.end() ? " of " + kind.format(goal->most) : ""));
    }
    return parts.join('\n');
}

QString describeCase(const GradedRun& run, std::size_t number) {
    QString text = run.values.empty() ? QString("Case %1").arg(number + 1) : qt(run.setting());
    if (run.isPrivate)
        text += " (private)";
    if (const QString costs = run.verdict == Grade::Passed ? describeCosts(run, true) : ""; !costs.isEmpty())
        text += '\n' + costs;
    return run.message.empty() ? text : text + '\n' + qt(run.message);
}

QIcon iconOfCase(const GradedRun& run) {
    switch (run.verdict) {
    case Grade::Passed: return themedIcon("good", &Colours::good);
    case Grade::NotRun: return themedIcon("more", &Colours::dim);
    case Grade::MissedGoal: return themedIcon("warning", &Colours::warning);
    default: return themedIcon("error", &Colours::error);
    }
}

} // namespace

ExercisePane::ExercisePane(ExerciseWork& work)
    : m_work(work), m_statement(new QTextBrowser), m_check(new QPushButton), m_hint(linkButton({})),
      m_next(linkButton("Next exercise")), m_status(wrappingLabel()), m_cases(makeMessageList()),
      m_step(linkButton("Step through this case")) {
    m_statement->setObjectName("statement");
    m_statement->setAccessibleName("Statement");
    m_statement->setDocument(new StatementDocument(m_statement));
    m_statement->document()->setDocumentMargin(10);
    m_statement->setOpenLinks(false);
    m_statement->setFrameShape(QFrame::NoFrame);
    m_check->setObjectName("checkExercise");
    m_check->setToolTip("Run every case on the simulator (Ctrl+K)");
    m_hint->setObjectName("showHint");
    m_next->setObjectName("nextExercise");
    m_status->setObjectName("exerciseStatus");
    m_cases->setObjectName("cases");
    m_cases->setAccessibleName("Cases");
    m_step->setObjectName("stepThroughCase");

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 2, 8, 0);
    bar->addWidget(m_check);
    bar->addWidget(m_hint);
    bar->addStretch();
    bar->addWidget(m_step);
    bar->addWidget(m_next);
    m_status->setContentsMargins(8, 0, 8, 4);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_statement, 3);
    column->addLayout(bar);
    column->addWidget(m_status);
    column->addWidget(m_cases, 2);

    connect(m_check, &QPushButton::clicked, this, [this] { m_work.isChecking() ? m_work.stop() : m_work.check(); });
    connect(m_hint, &QToolButton::clicked, this, [this] {
        m_work.showNextHint();
        m_statement->moveCursor(QTextCursor::End);
    });
    connect(m_statement->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &ExercisePane::fitStatement, Qt::QueuedConnection);
    connect(m_next, &QToolButton::clicked, this, &ExercisePane::nextWanted);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(m_cases, signal, this,
                [this](const QListWidgetItem* item) { Q_EMIT caseChosen(m_cases->row(item), false); });
    connect(m_cases, &QListWidget::currentRowChanged, this, &ExercisePane::offerStepper);
    connect(m_step, &QToolButton::clicked, this, [this] { Q_EMIT caseChosen(m_cases->currentRow(), true); });
    connect(&work, &ExerciseWork::changed, this, &ExercisePane::refresh);
    connect(&work, &ExerciseWork::exerciseReplaced, this, [this] { m_statement->verticalScrollBar()->setValue(0); });
    refresh();
}

void ExercisePane::refresh() {
    if (!m_work.setup())
        return;
    const int hints = static_cast<int>(m_work.setup()->exercise->hints.size());
    const int shown = m_work.progress().hintsShown;
    m_hint->setText(QString("Show hint %1 of %2").arg(shown + 1).arg(hints));
    m_hint->setVisible(shown < hints);
    m_check->setText(m_work.isChecking() ? "Stop" : "Check");
    showStatement();
    listCases();
    offerStepper();
    showStatus();
}

void ExercisePane::showStatement() {
    const Setup& setup = *m_work.setup();
    const ExerciseSpec& exercise = *setup.exercise;
    QString markdown = (setup.title.empty() ? "" : "### " + withoutMarkup(setup.title) + "\n\n") +
                       qt(exercise.statement) + describeGoals(exercise);
    for (int hint = 0; hint < std::min<std::int64_t>(m_work.progress().hintsShown, std::ssize(exercise.hints)); ++hint)
        markdown += QString("\n\n**Hint %1.** ").arg(hint + 1) + qt(exercise.hints[hint]);
    if (markdown == m_shownMarkdown)
        return;
    m_shownMarkdown = markdown;
    QTextDocument& document = *m_statement->document();
    document.setMarkdown(markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                       QTextDocument::MarkdownNoHTML);
}

void ExercisePane::showStatus() {
    const std::vector<GradedRun>& runs = m_work.runs();
    const std::int64_t passed = std::ranges::count(runs, Grade::Passed, &GradedRun::verdict);
    const bool isCurrent = !runs.empty() && !m_work.isChecking() && !m_work.isOutdated();
    const bool allPass = isCurrent && passed == std::ssize(runs);
    QString text;
    if (m_work.isChecking())
        text = "Checking…";
    else if (allPass)
        text = runs.size() == 1 ? "Solved." : QString("Solved: all %1 cases pass.").arg(runs.size());
    else if (isCurrent)
        text =
            qt(withCommas(passed) + " of " + counted(std::ssize(runs), "case") + " passed. Click one to see it run.");
    else if (!runs.empty())
        text = "The source has changed since this check.";
    else if (m_work.progress().isSolved)
        text = "You have solved this exercise before.";
    m_status->setText((text + '\n' + m_work.trouble()).trimmed());
    setStyleProperty(m_status, "role",
                     !m_work.trouble().isEmpty() ? "error"
                     : allPass                   ? "good"
                     : isCurrent                 ? ""
                                                 : "dim");
    m_status->setVisible(!m_status->text().isEmpty());
    m_next->setVisible(m_work.progress().isSolved && m_step->isHidden() && m_work.ofCourse() &&
                       m_work.ofCourse() != &course().back());
}

void ExercisePane::listCases() {
    const std::vector<GradedRun>& runs = m_work.runs();
    if (m_cases->count() != std::ssize(runs)) {
        m_cases->clear();
        for (std::size_t number = 0; number < runs.size(); ++number)
            m_cases->addItem(QString());
    }
    for (std::size_t number = 0; number < runs.size(); ++number) {
        QListWidgetItem& item = *m_cases->item(static_cast<int>(number));
        const QString text = describeCase(runs[number], number);
        const QVariant verdict = static_cast<int>(runs[number].verdict);
        if (text == item.text() && verdict == item.data(Qt::UserRole))
            continue;
        item.setText(text);
        item.setData(Qt::UserRole, verdict);
        item.setIcon(iconOfCase(runs[number]));
        item.setToolTip(runs[number].globalSectors ? describeCosts(runs[number], false) : "");
    }
    m_cases->setVisible(!runs.empty() || m_work.isChecking());
    fitStatement();
}

/// The cases get the room that a short statement leaves.
void ExercisePane::fitStatement() {
    const int needed = m_statement->document()->size().toSize().height() + 2;
    m_statement->setMaximumHeight(m_cases->isHidden() ? QWIDGETSIZE_MAX : needed);
}

void ExercisePane::offerStepper() {
    const int row = m_cases->currentRow();
    m_step->setVisible(row >= 0 && row < std::ssize(m_work.runs()) && m_work.runs()[row].verdict == Grade::Failed);
}

} // namespace kp::gui
