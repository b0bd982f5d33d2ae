#include "exercise/exercise_dialog.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "document/document.h"
#include "experiments/exercises/exercise.h"
#include "experiments/grading/graded_run.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableWidget>
#include <QToolButton>

namespace kp::gui {
namespace {

enum CaseColumn : std::uint8_t { ValuesColumn, PrivateColumn, FirstGoalColumn };

QPlainTextEdit* textBox(const char* name, const std::string& text, const QString& placeholder) {
    auto* box = new QPlainTextEdit(qt(text));
    box->setObjectName(name);
    box->setPlaceholderText(placeholder);
    box->setTabChangesFocus(true);
    return box;
}

std::string linesOf(const QPlainTextEdit& box) {
    const QString text = box.toPlainText();
    return text.trimmed().isEmpty() ? "" : (text.endsWith('\n') ? text : text + '\n').toStdString();
}

std::string hintsAsLines(const std::vector<std::string>& hints) {
    QStringList lines;
    for (const std::string& hint : hints)
        lines += qt(hint).replace('\n', ' ');
    return lines.join('\n').toStdString();
}

} // namespace

ExerciseDialog::ExerciseDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_document(document),
      m_original(document.setup().exercise.value_or(draftExercise(document.source(), document.setup()))),
      m_title(new QLineEdit(qt(document.setup().title))),
      m_statement(textBox("exerciseStatement", m_original.statement, "What the student is to do, in Markdown")),
      m_hints(textBox("exerciseHints", hintsAsLines(m_original.hints),
                      "One on each line. The student asks for them in turn")),
      m_starter(
          textBox("exerciseStarter", m_original.starter, "Empty for this playground's source, without its reference")),
      m_cases(new QTableWidget), m_error(wrappingLabel({}, "error")) {
    setObjectName("exerciseDialog");
    setWindowTitle(document.setup().exercise ? "Edit the exercise" : "Make an exercise");
    m_title->setObjectName("exerciseTitle");
    m_starter->setFont(codeFont());
    m_starter->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_hints->setMaximumHeight(4 * fontMetrics().lineSpacing());
    m_error->setObjectName("exerciseError");
    m_error->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->addRow("&Title", m_title);
    form->addRow("&Statement", m_statement);
    form->addRow("&Hints", m_hints);
    form->addRow("Starter &code", m_starter);
    form->addRow("C&ases", makeCasesPage());
    form->addRow(m_error);
    form->addRow(buttons);
    resize(QSize(125 * fontMetrics().averageCharWidth(), 40 * fontMetrics().lineSpacing()).boundedTo(parent->size()));
}

QWidget* ExerciseDialog::makeCasesPage() {
    QStringList titles{"values", "private"};
    for (const GoalKind& kind : goalKinds())
        titles += qt(kind.title).replace(' ', '\n');
    m_cases->setObjectName("exerciseCases");
    m_cases->setColumnCount(static_cast<int>(titles.size()));
    m_cases->setHorizontalHeaderLabels(titles);
    m_cases->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_cases->horizontalHeader()->setSectionResizeMode(ValuesColumn, QHeaderView::Stretch);
    m_cases->verticalHeader()->hide();
    m_cases->setTabKeyNavigation(false);
    for (const CaseSpec& each : m_original.cases)
        addCase(each, m_cases->rowCount());

    QToolButton* add = linkButton("Add a case");
    connect(add, &QToolButton::clicked, this, [this] {
        addCase({}, {});
        m_cases->setCurrentCell(m_cases->rowCount() - 1, ValuesColumn);
        m_cases->editItem(m_cases->currentItem());
    });
    QToolButton* remove = linkButton("Remove this case");
    connect(remove, &QToolButton::clicked, this, [this] { m_cases->removeRow(m_cases->currentRow()); });
    auto* row = new QHBoxLayout;
    row->addWidget(
        wrappingLabel(
            "A handout leaves out the private cases. A goal is the most that is allowed, and may use the values.",
            "dim"),
        1);
    row->addWidget(add);
    row->addWidget(remove);
    auto* page = new QWidget;
    page->setFocusProxy(m_cases);
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addWidget(m_cases);
    column->addLayout(row);
    return page;
}

void ExerciseDialog::addCase(const CaseSpec& shown, const QVariant& origin) {
    const int row = m_cases->rowCount();
    m_cases->insertRow(row);
    auto* values = new QTableWidgetItem(qt(GradedRun{.values = shown.values}.setting()));
    values->setData(Qt::UserRole, origin);
    m_cases->setItem(row, ValuesColumn, values);
    auto* isPrivate = new QTableWidgetItem;
    isPrivate->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
    isPrivate->setCheckState(shown.isPrivate ? Qt::Checked : Qt::Unchecked);
    m_cases->setItem(row, PrivateColumn, isPrivate);
    for (int column = FirstGoalColumn; const GoalKind& kind : goalKinds()) {
        const NamedExpr* goal = findNamed(shown.goals, kind.key);
        m_cases->setItem(row, column++, new QTableWidgetItem(goal ? qt(goal->value) : ""));
    }
}

ExerciseSpec ExerciseDialog::edited() const {
    ExerciseSpec exercise{.id = m_original.id,
                          .statement = linesOf(*m_statement),
                          .starter = linesOf(*m_starter),
                          .unknown = m_original.unknown};
    if (exercise.statement.empty())
        throw InputError("the statement is empty");
    for (const QString& hint : m_hints->toPlainText().split('\n')) {
        if (!hint.trimmed().isEmpty())
            exercise.hints.push_back(hint.trimmed().toStdString());
    }
    for (int row = 0; row < m_cases->rowCount(); ++row) {
        // What the table does not show of a case stays.
        const QVariant origin = m_cases->item(row, ValuesColumn)->data(Qt::UserRole);
        CaseSpec& each =
            exercise.cases.emplace_back(origin.isValid() ? m_original.cases.at(origin.toInt()) : CaseSpec());
        each.values = parseSetting(m_cases->item(row, ValuesColumn)->text().toStdString());
        each.isPrivate = m_cases->item(row, PrivateColumn)->checkState() == Qt::Checked;
        for (int column = FirstGoalColumn; const GoalKind& kind : goalKinds()) {
            std::erase_if(each.goals, [&](const NamedExpr& goal) { return goal.name == kind.key; });
            if (const QString most = m_cases->item(row, column++)->text().trimmed(); !most.isEmpty())
                each.goals.push_back({std::string(kind.key), most.toStdString()});
        }
    }
    return exercise;
}

void ExerciseDialog::accept() {
    m_title->setFocus(); // A cell that is being edited takes its text.
    try {
        m_document.editSetup("change of the exercise", [this](Setup& setup) {
            adoptExercise(setup, m_title->text().trimmed().toStdString(), edited());
        });
        QDialog::accept();
    } catch (const InputError& error) {
        m_error->setText("This cannot be an exercise yet: " + qt(error.what()));
        m_error->show();
    }
}

} // namespace kp::gui
