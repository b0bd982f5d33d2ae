#include "versions/versions_pane.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "experiments/versions/version_table.h"
#include "figure/figure_commands.h"
#include "perf/estimate_words.h"
#include "profile/profile_pane.h"
#include "versions/diff_dialog.h"
#include "versions/roofline_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QTableWidget>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {

namespace {

constexpr int resultColumn = versionHeadings.size() - 1;

bool holdsText(int column) { return column == 0 || column == 3 || column == resultColumn; }

Qt::Alignment alignmentOfColumn(int column) {
    return (holdsText(column) ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
}

QTableWidget* makeVersionTable() {
    auto* table = new QTableWidget(0, versionHeadings.size());
    table->setObjectName("versions");
    table->setAccessibleName("The versions side by side");
    table->setHorizontalHeaderLabels(QStringList(versionHeadings.begin(), versionHeadings.end()));
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table->setTabKeyNavigation(false);
    table->setWordWrap(false);
    table->setShowGrid(false);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 6);
    table->horizontalHeader()->setHighlightSections(false);
    table->setFrameShape(QFrame::NoFrame);
    for (int column = 0; column < table->columnCount(); ++column)
        table->horizontalHeaderItem(column)->setTextAlignment(alignmentOfColumn(column));
    table->horizontalHeader()->setMaximumSectionSize(40 * table->fontMetrics().averageCharWidth());
    // Whether a version is right matters before any of its counts, and these may not fit.
    table->horizontalHeader()->moveSection(resultColumn, 4);
    return table;
}

void fillRow(QTableWidget& table, int row, const Version& version, const Version& baseline) {
    const VersionCells cells = cellsOf(version, baseline);
    const bool isWrong = version.result == Version::Result::Differs || version.result == Version::Result::Fails;
    for (int column = 0; column < std::ssize(cells); ++column) {
        auto* item = new QTableWidgetItem(qt(cells[column]));
        item->setTextAlignment(alignmentOfColumn(column));
        if (holdsText(column))
            item->setToolTip("<p>" + item->text().toHtmlEscaped() + "</p>");
        if (column == resultColumn && (isWrong || version.result == Version::Result::Agrees))
            item->setIcon(isWrong ? themedIcon("error", &Colours::error) : themedIcon("good", &Colours::good));
        table.setItem(row, column, item);
    }
}

} // namespace

VersionsPane::VersionsPane(Tab& tab, ProfilePane& profile, std::function<void()> bringUp)
    : m_tab(tab), m_profile(profile), m_bringUp(std::move(bringUp)), m_list(tab), m_controls(new QWidget),
      m_table(makeVersionTable()), m_roofline(new RooflineView), m_caption(wrappingLabel({}, "dim")) {
    m_caption->setObjectName("versionsCaption");
    makeActions();
    auto* buttons = new QHBoxLayout(m_controls);
    buttons->setContentsMargins(12, 0, 0, 0);
    for (QAction* action : QList{m_pin, m_compare, m_resize} + m_ofPin + m_ofTable) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    m_save = figureButton(tab, *this, [this] { return figureSource(); });
    m_save->setObjectName("saveRoofline");
    setPlainToolTip(m_save, "Save or copy the roofline as a figure");
    buttons->addWidget(m_save);
    buttons->setSpacing(8);
    m_table->addActions(m_ofPin + m_ofTable);

    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    m_caption->setContentsMargins(8, 2, 8, 3);
    column->setSpacing(2);
    column->addWidget(m_table, 1);
    column->addWidget(m_caption);
    // The page must not keep its pane from being made narrow.
    left->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->addWidget(left);
    splitter->addWidget(m_roofline);
    splitter->setSizes({720, 280});
    splitter->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* whole = new QHBoxLayout(this);
    whole->setContentsMargins({});
    whole->addWidget(splitter);

    connect(&m_list, &VersionList::changed, this, &VersionsPane::refresh);
    connect(&tab.document, &Document::changed, this, &VersionsPane::showChanges);
    connect(m_table, &QTableWidget::itemSelectionChanged, this, &VersionsPane::showSelection);
    refresh();
}

QAction* VersionsPane::makeAction(const char* name, const QString& text, const std::function<void()>& work) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    connect(action, &QAction::triggered, this, [this, work] {
        try {
            work();
        } catch (const InputError& error) {
            showError(this, qt(error.what()));
        }
    });
    return action;
}

void VersionsPane::makeActions() {
    m_pin = makeAction("pinVersion", "Pi&n this version", [this] {
        m_list.pin();
        m_bringUp();
    });
    m_pin->setIconText("Pin");
    m_pin->setShortcut(QKeySequence("Ctrl+Shift+P"));
    m_pin->setToolTip(
        "Keep the playground as it is now with its figures, to compare later versions with (Ctrl+Shift+P)");
    m_compare = makeAction("compareVersions", {}, [this] {
        m_list.isComparing() ? m_list.stop() : m_list.compare();
        m_bringUp();
    });
    m_compare->setToolTip(
        "Run the pinned versions, this one and its kernels that have the same parameters, and compare their results");
    m_resize = makeAction("resizeVersions", "Use this size", [this] { m_list.resizePins(); });
    m_resize->setToolTip("Give the pinned versions the sizes that this playground has now, and compare them again");

    m_ofPin = {
        makeAction("diffVersion", "Changes…",
                   [this] {
                       const Snapshot& pin = *selectedPin();
                       showDiff(this, "From " + qt(pin.name) + " to now", pin.text(), m_list.ofDocument().text());
                   }),
        makeAction("restoreVersion", "Restore", [this] { m_list.restore(Snapshot(*selectedPin())); }),
        makeAction("renameVersion", "Rename…", [this] { rename(); }),
        makeAction("removeVersion", "Remove", [this] { m_tab.services.pins.remove(QString(selectedPin()->id)); })};
    m_ofTable = {makeAction("copyVersionsAsMarkdown", "Copy Markdown",
                            [this] { QApplication::clipboard()->setText(qt(versionsAsMarkdown(m_rows))); }),
                 makeAction("copyVersionsAsCsv", "Copy CSV",
                            [this] { QApplication::clipboard()->setText(qt(versionsAsCsv(m_rows))); })};
}

void VersionsPane::addCommands(QMenu& menu) {
    menu.insertActions(menu.findChild<QAction*>("sweep"), {m_pin, m_compare});
}

const Snapshot* VersionsPane::selectedPin() const {
    const int row = m_table->selectedItems().isEmpty() ? -1 : m_table->currentRow();
    return row >= 0 && row < std::ssize(m_rows) ? m_list.pinOf(m_rows[row]) : nullptr;
}

void VersionsPane::rename() {
    const Snapshot pin = *selectedPin();
    const QString name =
        QInputDialog::getText(this, "Rename the version", "Name:", QLineEdit::Normal, qt(pin.name)).simplified();
    if (!name.isEmpty())
        m_tab.services.pins.rename(pin.id, name.toStdString());
}

void VersionsPane::refresh() {
    m_rows = m_list.rows();
    m_table->setRowCount(static_cast<int>(m_rows.size()));
    for (int row = 0; row < m_table->rowCount(); ++row)
        fillRow(*m_table, row, m_rows[row], m_rows.front());
    m_table->resizeColumnsToContents();

    const bool isComparing = m_list.isComparing();
    m_compare->setText(isComparing ? "Stop comparing &versions" : "Compare &versions");
    m_compare->setIconText(isComparing ? "Stop" : "Compare");
    const auto hasOtherSizeThanLast = [this](const Version& row) { return hasOtherSize(row, m_rows.back()); };
    m_resize->setEnabled(!isComparing && std::ranges::any_of(m_rows, hasOtherSizeThanLast));
    for (QAction* action : m_ofTable)
        action->setEnabled(!m_rows.empty());
    m_caption->setText(!m_list.failure().isEmpty() ? m_list.failure()
                       : isComparing               ? "Running the versions…"
                                                   : qt(captionOf(m_rows)));
    setStyleProperty(m_caption, "role", m_list.failure().isEmpty() ? "dim" : "error");
    showSelection();
    showChanges();
}

void VersionsPane::showSelection() {
    for (QAction* action : m_ofPin)
        action->setEnabled(selectedPin() != nullptr);
    m_roofline->display(rooflineOf(m_rows), m_table->selectedItems().isEmpty() ? -1 : m_table->currentRow());
    m_save->setEnabled(!m_roofline->roofline().points.empty());
}

FigureSource VersionsPane::figureSource() const {
    const std::vector<Roofline::Point>& points = m_roofline->roofline().points;
    if (points.empty() || m_roofline->width() == 0)
        return {};
    QStringList legend;
    for (const Roofline::Point& point : points)
        legend += QString("<b>%1</b>&nbsp;").arg(point.version + 1) + qt(m_rows[point.version].name).toHtmlEscaped();
    const VersionFigures& figures = m_rows[points.back().version].figures.value();
    return {.view = m_roofline,
            .area = m_roofline->rect(),
            .title = qt("Roofline of the " + nameOfCard(figures.device) + (figures.isMeasured ? "" : ", estimated")),
            .caption = legend.join(" · "),
            .fileName = "roofline"};
}

void VersionsPane::showChanges() {
    const std::vector<Snapshot>& pins = m_tab.services.pins.all();
    const Version* now = pins.empty() || pins.back().rows.size() != 1 ? nullptr : m_list.present();
    m_profile.showChanges(now ? changesSince(pins.back().rows.front(), *now) : std::vector<LineChange>());
}

} // namespace kp::gui
