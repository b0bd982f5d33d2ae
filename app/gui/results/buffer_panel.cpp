#include "results/buffer_panel.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "paint/paint_bar.h"
#include "results/buffer_picker.h"
#include "results/buffer_table.h"
#include "results/cell_readout.h"
#include "results/heat_map.h"
#include "results/legend.h"
#include "results/line_plot.h"
#include "results/profile_plot.h"
#include "results/prompt_bar.h"
#include "results/surface_view.h"
#include "results/view_menu.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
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

} // namespace

BufferPanel::BufferPanel(Tab& tab)
    : m_tab(tab), m_runner(tab.runner), m_state(*tab.runWorker), m_picker(new BufferPicker),
      m_controls(new QWidget(this)), m_prompt(new PromptBar), m_views(new QStackedWidget),
      m_message(wrappingLabel({}, "dim")), m_heatMap(new HeatMap(m_state)), m_surface(new SurfaceView(m_state)),
      m_profile(new ProfilePlot(m_state)), m_plot(new LinePlot(m_state)), m_table(new BufferTable(m_state)),
      m_statistics(plainLabel({}, "statistics")), m_cellMenu(new QMenu(this)), m_paintBar(new PaintBar(tab, *this)),
      m_figures(makeFigureCommands()) {
    m_message->setObjectName("bufferMessage");
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setMargin(16);
    m_statistics->setObjectName("statistics");
    m_statistics->setTextFormat(Qt::RichText);
    m_statistics->setAlignment(Qt::AlignCenter);
    m_statistics->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_views->addWidget(m_message);
    for (QWidget* shown : QList<QWidget*>{m_heatMap, m_surface, m_profile, m_plot, m_table}) {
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
    layout->addWidget(m_picker->sliceBar());
    layout->addWidget(m_paintBar);
    layout->addWidget(m_prompt);
    layout->addWidget(m_views, 1);
    layout->addWidget(m_statistics);

    QAction* copyAction = m_cellMenu->addAction("&Copy\tCtrl+C", this, &BufferPanel::copy);
    m_cellMenu->addAction("Select &all\tCtrl+A", this, &BufferPanel::selectAll);
    QAction* goTo = m_cellMenu->addAction("&Go to index…\tCtrl+G", this, &BufferPanel::askForIndex);
    QAction* mismatch =
        m_cellMenu->addAction("&Next cell that differs from expect\tCtrl+E", this, [this] { goToMismatch(true); });
    QAction* set = m_cellMenu->addAction("&Set the value…\tF2", this, [this] { m_paintBar->askForValue({}); });
    offerProfiles(*m_cellMenu);
    m_cellMenu->addSeparator();
    m_figures->addTo(*m_cellMenu);
    connect(m_cellMenu, &QMenu::aboutToShow, this, [this, copyAction, mismatch, set] {
        copyAction->setEnabled(!m_state.selection.isEmpty());
        mismatch->setVisible(offers(Version::Mismatches));
        set->setVisible(m_runner.whyNotPaintable().isEmpty());
    });
    makeControls();
    m_optionsMenu->addAction(goTo);
    offerProfiles(*m_optionsMenu);
    connect(m_paintBar->toggle(), &QToolButton::clicked, this, [this](bool isOn) {
        if (isOn)
            chooseView(View::HeatMap);
    });
    connect(m_paintBar->toggle(), &QToolButton::toggled, this, &BufferPanel::paintingToggled);
    connect(m_paintBar, &PaintBar::changed, this, [this] {
        m_awaitsProfileLine = false;
        choosePencil();
        if (m_state.isReadable)
            showChoice();
    });

    auto* readout = new CellReadout(m_state);
    readout->setParent(m_views);
    connect(readout, &CellReadout::textChanged, this, [this, readout] { Q_EMIT told(readout->text()); });
    for (const PictureView* picture : QList<PictureView*>{m_heatMap, m_surface, m_profile, m_plot}) {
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
    addViewButton(View::Surface, "surface", "Surface", "showSurface");
    addViewButton(View::Profile, "line_plot", "Profile along a line", "showProfile");
    addViewButton(View::Plot, "line_plot", "Line plot", "showPlot");
    addViewButton(View::Table, "table", "Table", "showTable");
    row->addWidget(m_paintBar->toggle());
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
    freeze();
    m_picker->forgetChoice();
    m_chosenView.reset();
    m_slicingOfPlace = {};
    m_paintBar->forgetChoices();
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
    const bool needsRows = chosen == View::Surface || chosen == View::Profile;
    return (chosen == View::Plot && !isLine) || (needsRows && isLine) ? View::HeatMap : chosen;
}

PictureView* BufferPanel::pictureView() const {
    const std::array<PictureView*, 5> views{m_heatMap, m_surface, m_profile, m_plot, nullptr}; // By View.
    return views.at(static_cast<std::size_t>(view()));
}

bool BufferPanel::isPainting() const { return m_paintBar->isOpen(); }

bool BufferPanel::offers(Version version) const {
    const BufferResult* buffer = m_picker->buffer();
    const bool isOfProgram = m_runner.outcome() && m_runner.outcome()->setup.program;
    return buffer && (version != Version::Initial || !isOfProgram) &&
           (version != Version::Expected || buffer->hasExpectation) &&
           (version != Version::Mismatches || buffer->mismatches > 0) &&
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
    // They were found at the run's end, and say nothing of its earlier frames.
    if (options.marksMismatches && offers(Version::Mismatches) && !m_runner.shownFrame())
        contents.mismatches = {buffer, Version::Mismatches};
    if (const std::string mask = m_paintBar->maskName(); !mask.empty() && view() == View::HeatMap)
        contents.mask = m_runner.shown(mask);
    // Two orders are run to see what changes: the table marks those cells, and a picture shows by how much.
    const EndedRun* outcome = m_runner.outcome();
    if (outcome && outcome->comparison && outcome->comparison->isOfOrders && !contents.minus &&
        offers(Version::PreviousRun))
        (view() == View::Table ? contents.before : contents.minus) = {buffer, Version::PreviousRun};
    return contents;
}

void BufferPanel::keepPlaceFor(const BufferLayout& layout, SliceAxis axis, std::int64_t layer) {
    Selection& selection = m_state.selection;
    if (const std::pair slicing(layout.shape, axis); std::exchange(m_slicingOfPlace, slicing) != slicing) {
        selection = {};
        m_state.viewport = {};
        m_state.options.profileLine.reset();
    } else if (!selection.isEmpty()) {
        const std::int64_t cells = layout.elements() / turnedLayout(layout, axis).layers();
        const auto inLayer = [&](std::int64_t cell) {
            return unturnedIndex(layout, axis, layer * cells + turnedIndex(layout, axis, cell) % cells);
        };
        selection = {inLayer(selection.anchor), inLayer(selection.cursor)};
    }
}

void BufferPanel::showChoice() {
    if (!m_picker->buffer())
        return;
    const BufferLayout& layout = m_picker->buffer()->layout;
    m_paintBar->offer(m_picker->buffers(), layout);
    const Contents contents = contentsOf(layout.name);
    m_picker->listLeaves(view() != View::Table, view() == View::HeatMap && !contents.minus);
    m_viewButtons.at(static_cast<std::size_t>(view()))->setChecked(true);
    m_viewButtons.at(static_cast<std::size_t>(View::Plot))->setVisible(layout.shape.size() == 1);
    for (const View ofRows : {View::Surface, View::Profile})
        m_viewButtons.at(static_cast<std::size_t>(ofRows))->setVisible(layout.shape.size() > 1);

    keepPlaceFor(layout, m_picker->axis(), m_picker->layer());
    if (contents != m_state.contents || m_picker->axis() != m_state.axis || m_picker->layer() != m_state.layer)
        ++m_state.generation;
    m_state.contents = contents;
    m_state.layout = layout;
    m_state.axis = m_picker->axis();
    m_state.showsOneLeaf = view() != View::Table;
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
    QStringList parts{m_state.contents.minus ? "<b>" + m_state.valueTitle().toHtmlEscaped() + "</b>" : QString()};
    QString odd;
    // A profile's picture is of the rectangle around its line, which the user does not see.
    if (scene && view() != View::Profile) {
        parts += scene->request.asColours ? "red, green and blue" : describeValues(scene->whole.picture());
        odd = describeOddCells(scene->whole.picture(), scene->mismatchCount());
    }
    parts.removeAll("");
    // By the width alone, or the picture would jump as the numbers change.
    const QString first = parts.join(width() < 400 ? "<br>" : " · ");
    const char* separator = first.isEmpty() || odd.isEmpty() ? "" : width() < 620 ? "<br>" : " · ";
    m_statistics->setText(first + separator + odd + "&nbsp;");
    m_statistics->setVisible(m_views->currentWidget() != m_message &&
                             ((pictureView() && view() != View::Profile) || !parts.isEmpty()));
}

} // namespace kp::gui
