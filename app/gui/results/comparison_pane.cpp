#include "results/comparison_pane.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/problems.h"
#include "experiments/comparison_table.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

namespace kp::gui {
namespace {

enum Column { Subject, Result, Place, FirstValue, SecondValue, Largest, ColumnCount };

constexpr int indexRole = Qt::UserRole;
/// A printed line can be of any length.
constexpr int mostCharactersOfCell = 500;

QIcon iconOf(Severity severity) {
    return themedIcon(qt(nameOf(severity)), severity == Severity::Error ? &Colours::error : &Colours::warning);
}

} // namespace

ComparisonPane::ComparisonPane(const OnCell& onCell)
    : m_verdict(plainLabel()), m_table(new QTableWidget(0, ColumnCount)) {
    m_verdict->setObjectName("verdict");
    m_verdict->setIndent(8);
    m_verdict->setMinimumWidth(1);
    m_table->setObjectName("differences");
    m_table->setAccessibleName("Differences between the runs");
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setWordWrap(false);
    m_table->setIconSize({16, 16});
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setStretchLastSection(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_table);

    const auto activate = [this, onCell](int row) {
        const QTableWidgetItem& subject = *m_table->item(row, Subject);
        if (const QVariant index = subject.data(indexRole); index.isValid())
            onCell(subject.text().toStdString(), index.toLongLong());
    };
    connect(m_table, &QTableWidget::cellClicked, this, activate);
    connect(m_table, &QTableWidget::cellActivated, this, activate);
}

QWidget* ComparisonPane::verdict() const { return m_verdict; }

int ComparisonPane::fullHeight() const {
    return m_table->horizontalHeader()->sizeHint().height() + m_table->verticalHeader()->length();
}

void ComparisonPane::setOutdated(bool isOutdated) {
    m_verdict->setText((isOutdated ? "Edited since this comparison · " : "") + m_verdictText);
    setStyleProperty(m_verdict, "role", isOutdated ? "dim" : m_agrees ? "good" : "error");
}

void ComparisonPane::display(const Comparison& comparison) {
    m_verdictText = qt(verdictOf(comparison));
    m_agrees = comparison.isOfOrders && !comparison.runs[1].ran ? !comparison.hasRunErrors() : comparison.agrees();
    setOutdated(false);
    m_table->clearSpans();
    m_table->setRowCount(0);
    m_table->setHorizontalHeaderLabels(
        {"Compared", "Result", "First at", qt(comparison.labelOf(0)), qt(comparison.labelOf(1)), "Largest difference"});
    for (const ComparisonRow& row : rowsOf(comparison)) {
        addRow({qt(row.subject), qt(row.result), qt(row.place), qt(row.values[0]), qt(row.values[1]), qt(row.largest)},
               row.agrees ? themedIcon("good", &Colours::good) : iconOf(Severity::Error));
        if (!row.index)
            continue;
        const int last = m_table->rowCount() - 1;
        m_table->item(last, Subject)->setData(indexRole, static_cast<qlonglong>(*row.index));
        QFont link = m_table->font();
        link.setUnderline(true);
        m_table->item(last, Place)->setFont(link);
        m_table->item(last, Place)->setToolTip("Show this cell under Results");
    }
    // Before the findings, whose long texts span the columns.
    m_table->resizeColumnsToContents();
    for (int column = Subject; column < Largest; ++column)
        m_table->setColumnWidth(column, std::min(m_table->columnWidth(column) + 12,
                                                 (column == Result ? 60 : 30) * fontMetrics().averageCharWidth()));
    // What the usual order has found stands under Problems.
    for (std::size_t side = comparison.isOfOrders; side < comparison.runs.size(); ++side) {
        for (const Finding& finding : comparison.runs[side].report.findings) {
            addRow({qt(comparison.labelOf(side)), placeOf(finding) + qt(finding.message)}, iconOf(finding.severity));
            m_table->setSpan(m_table->rowCount() - 1, Result, 1, ColumnCount - Result);
        }
    }
}

void ComparisonPane::addRow(const QStringList& texts, const QIcon& icon) {
    const int row = m_table->rowCount();
    m_table->insertRow(row);
    for (int column = 0; column < texts.size(); ++column) {
        const QString text = texts[column].left(mostCharactersOfCell);
        auto* item = new QTableWidgetItem(text);
        if (!text.isEmpty())
            item->setToolTip("<p>" + text.toHtmlEscaped() + "</p>");
        m_table->setItem(row, column, item);
    }
    m_table->item(row, Subject)->setIcon(icon);
}

} // namespace kp::gui
