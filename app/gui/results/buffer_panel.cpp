#include "results/buffer_panel.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/runner.h"
#include "results/buffer_picker.h"
#include "results/buffer_table.h"
#include "results/cell_readout.h"
#include "results/heat_map.h"
#include "results/legend.h"
#include "results/line_plot.h"
#include "results/prompt_bar.h"
#include "results/view_menu.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QToolButton>

namespace kp::gui {
namespace {

using Version = BufferRef::Version;

/// The latest kept frame before the one shown, or else the initial contents.
BufferRef versionBefore(const BufferRef& shown, const Report& report) {
    const std::int64_t now = shown.version == Version::Now ? report.loop.iterations : shown.iterations;
    const auto later = std::ranges::lower_bound(report.loop.frames, now);
    return later == report.loop.frames.begin() ? BufferRef{shown.name, Version::Initial}
                                               : BufferRef{shown.name, Version::Frame, *std::prev(later)};
}

QString describeDifference(const std::optional<BufferRef>& minus) {
    if (!minus)
        return {};
    const char* other = minus->version == Version::Initial    ? "initial"
                        : minus->version == Version::Expected ? "expect"
                                                              : "previous run";
    return "<b>" + qt(minus->name).toHtmlEscaped() + " − " + other + "</b>";
}

} // namespace

BufferPanel::BufferPanel(const Runner& runner, WorkerThread& worker)
    : m_runner(runner), m_state(worker), m_picker(new BufferPicker), m_controls(new QWidget(this)),
      m_prompt(new PromptBar), m_views(new QStackedWidget), m_message(wrappingLabel({}, "dim")),
      m_heatMap(new HeatMap(m_state)), m_plot(new LinePlot(m_state)), m_table(new BufferTable(m_state)),
      m_statistics(plainLabel({}, "statistics")), m_cellMenu(new QMenu(this)) {
    m_message->setObjectName("bufferMessage");
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setMargin(16);
    m_statistics->setObjectName("statistics");
    m_statistics->setTextFormat(Qt::RichText);
    m_statistics->setAlignment(Qt::AlignCenter);
    m_statistics->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_views->addWidget(m_message);
    for (QWidget* shown : QList<QWidget*>{m_heatMap, m_plot, m_table}) {
        m_views->addWidget(shown);
        shown->installEventFilter(this);
        shown->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(shown, &QWidget::customContextMenuRequested, this, [this, shown](QPoint point) {
            m_cellMenu->popup((shown == m_table ? m_table->viewport() : shown)->mapToGlobal(point));
        });
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_prompt);
    layout->addWidget(m_views, 1);
    layout->addWidget(m_statistics);

    QAction* copyAction = m_cellMenu->addAction("&Copy\tCtrl+C", this, &BufferPanel::copy);
    m_cellMenu->addAction("Select &all\tCtrl+A", this, &BufferPanel::selectAll);
    QAction* goTo = m_cellMenu->addAction("&Go to index…\tCtrl+G", this, &BufferPanel::askForIndex);
    connect(m_cellMenu, &QMenu::aboutToShow, this,
            [this, copyAction] { copyAction->setEnabled(!m_state.selection.isEmpty()); });
    makeControls();
    m_optionsMenu->addAction(goTo);

    auto* readout = new CellReadout(m_state);
    readout->setParent(m_views);
    connect(readout, &CellReadout::textChanged, this, [this, readout] { Q_EMIT told(readout->text()); });
    for (const PictureView* picture : {m_heatMap, m_plot}) {
        connect(picture, &PictureView::sceneChanged, this, &BufferPanel::showStatistics);
        connect(picture, &PictureView::activated, this, [this] { chooseView(View::Table); });
    }
    connect(m_picker, &BufferPicker::changed, this, &BufferPanel::showChoice);
    connect(&m_state, &ViewState::failed, this, [this](const QString& reason) {
        const bool isDifference = m_state.contents.minus.has_value();
        showMessage(isDifference ? "The difference cannot be shown: " + reason
                                 : "The buffer cannot be read: " + reason + "\nRun again to get it back.");
    });
}

// The views use the state, which as a member would go before them.
BufferPanel::~BufferPanel() { delete m_views; }

void BufferPanel::makeControls() {
    auto* row = new QHBoxLayout(m_controls);
    row->setContentsMargins(4, 0, 0, 0);
    row->setSpacing(2);
    row->addWidget(m_picker, 1);
    const auto addViewButton = [&](View shown, const char* icon, const char* description, const char* name) {
        QToolButton* button = m_viewButtons.at(static_cast<std::size_t>(shown)) = iconButton(icon, description);
        button->setIcon(themedIcon(icon));
        button->setObjectName(name);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        connect(button, &QToolButton::clicked, this, [this, shown] { chooseView(shown); });
        row->addWidget(button);
    };
    addViewButton(View::HeatMap, "heat_map", "Heat map", "showHeatMap");
    addViewButton(View::Plot, "line_plot", "Line plot", "showPlot");
    addViewButton(View::Table, "table", "Table", "showTable");
    QToolButton* options = iconButton("more", "Differences, colours, range and other options");
    options->setObjectName("viewOptions");
    m_optionsMenu = new ViewMenu(*this, options);
    options->setMenu(m_optionsMenu);
    row->addWidget(options);
}

void BufferPanel::follow(const std::string& preferred) {
    const Report& report = m_runner.outcome()->report;
    m_picker->offer(report.buffers, preferred);
    m_state.launches = report.launches;
    m_state.isReadable = true;
    ++m_state.generation;
    showChoice();
}

void BufferPanel::freeze() {
    m_state.isReadable = false;
    ++m_state.generation;
}

void BufferPanel::clear() {
    freeze();
    m_state.layout = {};
    m_prompt->hide();
    Q_EMIT m_state.changed();
}

void BufferPanel::forgetChoices() {
    m_picker->forgetChoice();
    m_chosenView.reset();
    m_shapeOfPlace.clear();
    // The colours and the form of numbers are a matter of taste, and the rest belongs to the document.
    m_state.options = {.ofValues = {m_state.options.ofValues.map}, .format = m_state.options.format};
}

void BufferPanel::applyOptions() {
    showChoice();
    m_views->currentWidget()->update();
}

BufferPanel::View BufferPanel::view() const {
    const BufferResult* buffer = m_picker->buffer();
    const bool isLine = buffer && buffer->layout.shape.size() == 1;
    const View chosen = m_chosenView.value_or(isLine ? View::Table : View::HeatMap);
    return chosen == View::Plot && !isLine ? View::HeatMap : chosen;
}

PictureView* BufferPanel::pictureView() const {
    return view() == View::Table ? nullptr : view() == View::Plot ? m_plot : m_heatMap;
}

bool BufferPanel::offers(Version version) const {
    const BufferResult* buffer = m_picker->buffer();
    const bool isOfProgram = m_runner.outcome() && m_runner.outcome()->setup.program;
    return buffer && (version != Version::Initial || !isOfProgram) &&
           (version != Version::Expected || buffer->hasExpectation) &&
           (version != Version::PreviousRun || buffer->hasPreviousRun);
}

void BufferPanel::chooseView(View chosen) {
    m_chosenView = chosen;
    Q_EMIT m_state.pointedAt(-1);
    showChoice();
    scrollToCursor();
}

Contents BufferPanel::contentsOf(const std::string& buffer) const {
    const ViewOptions& options = m_state.options;
    Contents contents{m_runner.shown(buffer)};
    if (options.differenceFrom && offers(*options.differenceFrom))
        contents.minus = {buffer, *options.differenceFrom};
    if (options.marksChanges && view() == View::Table && m_runner.outcome())
        contents.before = versionBefore(contents.buffer, m_runner.outcome()->report);
    // Two orders are run to see what changes: the table marks those cells, and a picture shows by how much.
    const EndedRun* outcome = m_runner.outcome();
    if (outcome && outcome->comparison && outcome->comparison->isOfOrders && !contents.minus &&
        offers(Version::PreviousRun))
        (view() == View::Table ? contents.before : contents.minus) = {buffer, Version::PreviousRun};
    return contents;
}

void BufferPanel::keepPlaceFor(const BufferLayout& layout, std::int64_t layer) {
    Selection& selection = m_state.selection;
    if (std::exchange(m_shapeOfPlace, layout.shape) != layout.shape) {
        selection = {};
        m_state.viewport = {};
    } else if (!selection.isEmpty()) {
        const std::int64_t cells = layout.rows() * layout.columns();
        selection = {layer * cells + selection.anchor % cells, layer * cells + selection.cursor % cells};
    }
}

void BufferPanel::showChoice() {
    if (!m_picker->buffer())
        return;
    const BufferLayout& layout = m_picker->buffer()->layout;
    const Contents contents = contentsOf(layout.name);
    m_picker->listLeaves(view() != View::Table, view() == View::HeatMap && !contents.minus);
    m_viewButtons.at(static_cast<std::size_t>(view()))->setChecked(true);
    m_viewButtons.at(static_cast<std::size_t>(View::Plot))->setVisible(layout.shape.size() == 1);

    keepPlaceFor(layout, m_picker->layer());
    if (contents != m_state.contents || m_picker->layer() != m_state.layer)
        ++m_state.generation;
    m_state.contents = contents;
    m_state.layout = layout;
    m_state.layer = m_picker->layer();
    m_state.leaf = m_picker->leaf().value_or(0);
    m_state.asColours = !m_picker->leaf();
    if (leavesOf(layout.type).empty()) {
        m_state.layout = {};
        Q_EMIT m_state.changed();
        showMessage("This type has no fields to show.");
        return;
    }
    // The view that goes must not fetch, and the one that comes must know what to.
    QWidget* shown = view() == View::Table ? static_cast<QWidget*>(m_table) : pictureView();
    {
        const QScopedValueRollback unreadable(m_state.isReadable, false);
        m_views->setCurrentWidget(shown);
    }
    setFocusProxy(shown);
    Q_EMIT m_state.changed();
    showStatistics();
}

void BufferPanel::showMessage(const QString& text) {
    m_message->setText(text);
    m_views->setCurrentWidget(m_message);
    m_statistics->hide();
    Q_EMIT told({});
}

void BufferPanel::showStatistics() {
    const Scene* scene = pictureView() ? pictureView()->scene() : nullptr;
    QStringList parts{describeDifference((scene ? scene->request.contents : m_state.contents).minus)};
    QString odd;
    if (scene) {
        parts += scene->request.asColours ? "red, green and blue" : describeValues(scene->whole.picture());
        odd = describeOddCells(scene->whole.picture());
    }
    parts.removeAll("");
    // By the width alone, or the picture would jump as the numbers change.
    const QString first = parts.join(width() < 400 ? "<br>" : " · ");
    const char* separator = first.isEmpty() || odd.isEmpty() ? "" : width() < 620 ? "<br>" : " · ";
    m_statistics->setText(first + separator + odd + "&nbsp;");
    m_statistics->setVisible(m_views->currentWidget() != m_message && (pictureView() || !parts.isEmpty()));
}

} // namespace kp::gui
