#include "window/workspace.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "manual/manual_pane.h"
#include "window/file_commands.h"
#include "window/workspace_entry.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedLayout>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>
#include <algorithm>

namespace kp::gui {
namespace {

/// A name in the launch panel takes effect only when its field is left.
void commitFocusedField() {
    if (QWidget* focused = QApplication::focusWidget()) {
        focused->clearFocus();
        focused->setFocus();
    }
}

QStringList droppedFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths += url.toLocalFile();
    }
    return paths;
}

} // namespace

Workspace::Workspace(Services& services)
    : m_services(services), m_savedLayout(*this), m_pages(new QStackedLayout(this)), m_strip(new QTabBar(this)) {
    setWindowIcon(themedIcon("kernelpad"));
    setAcceptDrops(true);
    m_writer.setMaxThreadCount(1);
    m_strip->setObjectName("playgrounds");
    m_strip->setAccessibleName("Open playgrounds");
    m_strip->setFocusPolicy(Qt::NoFocus);
    m_strip->setExpanding(false);
    m_strip->setMovable(true);
    m_strip->setElideMode(Qt::ElideNone);
    if (!m_savedLayout.restoreGeometry())
        resize(QSize(1500, 900).boundedTo(screen()->availableSize() - QSize(4, 32)));

    connect(m_strip, &QTabBar::currentChanged, this, [this](int place) { bringToFront(*m_entries.at(place)); });
    connect(m_strip, &QTabBar::tabMoved, this, [this](int from, int to) {
        std::unique_ptr<Entry> moved = std::move(m_entries.at(from));
        m_entries.erase(m_entries.begin() + from);
        m_entries.insert(m_entries.begin() + to, std::move(moved));
        storeTabs();
    });
    connect(&m_reserveTimer, &QTimer::timeout, this, &Workspace::growReserve);
    connect(qGuiApp, &QGuiApplication::commitDataRequest, this, &Workspace::prepareForEnd);
}

Workspace::~Workspace() {
    hide(); // Else each page would be shown in turn, as the one in front of it goes.
    if (m_reserve && m_reserve->page)
        m_reserve->page->assemble();
    m_reserve.reset();
    m_closed.clear();
    for (const std::unique_ptr<Entry>& entry : m_entries)
        entry->page.reset();
}

Tab& Workspace::tab() const { return *m_front->tab; }

MainWindow& Workspace::page() const { return *m_front->page; }

FileCommands& Workspace::files() const { return page().files(); }

Workspace::Entry& Workspace::addEntry(const QString& origin) {
    Entry& entry = *m_entries.emplace_back(std::make_unique<Entry>(Entry{.origin = origin}));
    QToolButton* close = iconButton("close", "Close this tab (Ctrl+W)");
    close->setFocusPolicy(Qt::NoFocus);
    close->setIconSize({12, 12});
    close->setFixedSize(18, 18);
    // Queued, since the button goes with its tab.
    connect(close, &QToolButton::clicked, close, [this, &entry] { closeTab(entry); }, Qt::QueuedConnection);
    const QSignalBlocker quiet(m_strip);
    m_strip->setTabButton(m_strip->addTab({}), QTabBar::RightSide, close);
    label(entry);
    return entry;
}

/// -1 for one that has been closed.
int Workspace::placeOf(const Entry& entry) const {
    const auto found = std::ranges::find(m_entries, &entry, &std::unique_ptr<Entry>::get);
    return found == m_entries.end() ? -1 : static_cast<int>(found - m_entries.begin());
}

Tab& Workspace::addTab() {
    bringToFront(addEntry({}));
    return tab();
}

Tab& Workspace::vacantTab() {
    const bool isVacant = m_front && tab().document.path().isEmpty() && !files().hasUnsavedWork();
    return isVacant ? tab() : addTab();
}

void Workspace::keepTabInReserve() {
    constexpr int millisecondsBetweenHalves = 250;
    m_reserve = std::make_unique<Entry>();
    m_reserveTimer.start(millisecondsBetweenHalves);
}

void Workspace::growReserve() {
    if (tab().runner.state() != Runner::State::Idle)
        return; // A run gives the window enough to do.
    if (!m_reserve->page)
        return beginPage(*m_reserve);
    m_reserve->page->assemble();
    m_reserveTimer.stop();
}

void Workspace::beginPage(Entry& entry) {
    entry.tab = std::make_unique<Tab>(m_services);
    entry.page = std::make_unique<MainWindow>(*entry.tab, *this);
    entry.page->hide(); // Else it would appear with the window.
}

void Workspace::makePage(Entry& entry) {
    if (m_reserve && m_reserve->page) {
        entry.tab = std::move(m_reserve->tab);
        entry.page = std::move(m_reserve->page);
        entry.page->fillPanelLater();
        keepTabInReserve();
    } else {
        beginPage(entry);
    }
    entry.page->assemble();
    Tab& fresh = *entry.tab;
    if (m_front) {
        fresh.devices.choose(tab().devices.chosenId());
        fresh.runner.adoptCurvesOf(tab().runner);
    }
    m_pages->addWidget(entry.page.get());
    const auto relabel = [this, &entry] { label(entry); };
    for (const auto signal : {&Document::replaced, &Document::saved})
        connect(&fresh.document, signal, entry.page.get(), [&entry] { entry.origin = entry.tab->document.path(); });
    for (const auto signal : {&Document::changed, &Document::saved, &Document::fileStateChanged})
        connect(&fresh.document, signal, entry.page.get(), relabel);
    connect(&fresh.otherFiles, &OtherFiles::changed, entry.page.get(), relabel);
    connect(&fresh.runner, &Runner::stateChanged, entry.page.get(), relabel);
}

void Workspace::bringToFront(Entry& entry) {
    if (&entry == m_front)
        return;
    if (m_front)
        page().goBehind();
    const bool isNew = !entry.page;
    if (isNew)
        makePage(entry);
    if (const Entry* behind = std::exchange(m_front, &entry))
        label(*behind);
    {
        const QSignalBlocker quiet(m_strip);
        m_strip->setCurrentIndex(placeOf(entry));
    }
    entry.page->resize(size());
    entry.page->comeToFront();
    m_pages->setCurrentWidget(entry.page.get());
    placeOverlays();
    if (QWidget* focused = entry.page->focusWidget())
        focused->setFocus();
    Q_EMIT frontChanged();
    if (isNew)
        loadOrigin(entry);
    label(entry);
}

void Workspace::turnTab(int places) {
    const int count = m_strip->count();
    bringToFront(*m_entries.at((placeOf(*m_front) + places % count + count) % count));
}

bool Workspace::mayDiscard(Entry& entry) {
    if (!entry.page || !entry.page->files().hasUnsavedWork())
        return true;
    bringToFront(entry);
    return files().mayDiscard();
}

void Workspace::closeFrontTab() { closeTab(*m_front); }

void Workspace::closeTab(Entry& entry) {
    commitFocusedField();
    if (placeOf(entry) < 0 || !mayDiscard(entry))
        return;
    const int place = placeOf(entry);
    if (m_entries.size() == 1)
        addTab();
    else if (&entry == m_front)
        turnTab(place + 1 == m_strip->count() ? -1 : 1);
    std::unique_ptr<Entry> closed = std::move(m_entries.at(place));
    m_entries.erase(m_entries.begin() + place);
    {
        const QSignalBlocker quiet(m_strip);
        m_strip->removeTab(place);
    }
    storeTabs();
    if (closed->page)
        retire(std::move(closed));
}

/// Deleting a tab waits for its worker, so that is ended first.
void Workspace::retire(std::unique_ptr<Entry> entry) {
    entry->page->files().forgetUnsavedWork();
    m_pages->removeWidget(entry->page.get());
    entry->tab->runner.stop();
    WorkerThread& worker = *entry->tab->runWorker;
    const auto drop = [this, gone = entry.get()] {
        std::erase_if(m_closed, [gone](const std::unique_ptr<Entry>& each) { return each.get() == gone; });
    };
    m_closed.push_back(std::move(entry));
    worker.restart();
    // By a timer, because the worker's own object hands over the answer.
    worker.ask(this, [](WorkerClient&) { return true; }, [this, drop](bool) { QTimer::singleShot(0, this, drop); }, {});
}

void Workspace::label(const Entry& entry) {
    const int place = placeOf(entry);
    if (place < 0)
        return;
    const bool isModified = entry.page && entry.page->files().hasUnsavedWork();
    const QString name = entry.tab ? entry.tab->document.displayName() : FileCommands::titleOf(entry.origin);
    const QString shortName = fontMetrics().elidedText(name, Qt::ElideMiddle, 32 * fontMetrics().averageCharWidth());
    if (const QString text = withoutMnemonics(shortName) + (isModified ? " •" : ""); text != m_strip->tabText(place))
        m_strip->setTabText(place, text);
    m_strip->setTabToolTip(place, Qt::convertFromPlainText(entry.origin.startsWith('/') ? entry.origin : name));
    const bool runsUnseen = &entry != m_front && entry.tab && entry.tab->runner.state() != Runner::State::Idle;
    if (runsUnseen == m_strip->tabIcon(place).isNull())
        m_strip->setTabIcon(place, runsUnseen ? themedIcon("run", &Colours::good) : QIcon());
    if (&entry == m_front) {
        setWindowTitle(QString(name).remove("[*]") + "[*] – Kernelpad");
        setWindowModified(isModified);
    }
    storeTabs();
}

void Workspace::placeOverlays() {
    if (!m_front)
        return;
    const QMenuBar& menus = *page().menuBar();
    const int left = menus.sizeHint().width() + 16;
    m_strip->setGeometry(left, 0, width() - left, menus.sizeHint().height());
    m_strip->raise();
    if (m_manual) {
        const int wide = std::min(width(), std::max(width() * 44 / 100, 80 * fontMetrics().averageCharWidth()));
        const int top = page().findChild<QToolBar*>()->geometry().bottom(); // Stop must stay within reach.
        m_manual->setGeometry(m_manualIsLeft ? 0 : width() - wide, top, wide, height() - top);
        m_manual->raise();
    }
}

void Workspace::showManual(const ManualTopic& topic, const QWidget* subject) {
    if (!m_manual) {
        m_manual = new ManualPane(this);
        connect(m_manual, &ManualPane::dismissed, this, &Workspace::closeManual);
    }
    if (!isManualInUse())
        m_focusBeforeManual = focusWidget();
    m_manualIsLeft = subject && subject->mapTo(this, subject->rect().center()).x() > width() / 2;
    placeOverlays();
    m_manual->show();
    m_manual->open(topic);
}

bool Workspace::isManualInUse() const {
    return m_manual && m_manual->isVisible() && m_manual->isAncestorOf(focusWidget());
}

void Workspace::closeManual() {
    if (m_focusBeforeManual && m_focusBeforeManual->isVisible())
        m_focusBeforeManual->setFocus();
    m_manual->hide();
}

void Workspace::closeEvent(QCloseEvent* event) {
    if (!m_front)
        return;
    commitFocusedField();
    Entry& front = *m_front;
    // No edits are dropped until every question is answered, since the user may cancel at the last.
    const bool mayClose = std::ranges::all_of(m_entries, [this](const auto& entry) { return mayDiscard(*entry); });
    event->setAccepted(mayClose);
    if (!mayClose)
        return;
    bringToFront(front);
    for (const std::unique_ptr<Entry>& entry : m_entries) {
        if (entry->page)
            entry->page->files().forgetUnsavedWork();
    }
    saveArrangement();
}

void Workspace::prepareForEnd() {
    if (!m_front)
        return;
    commitFocusedField();
    for (const std::unique_ptr<Entry>& entry : m_entries) {
        if (entry->page)
            entry->page->files().keepUnsavedEdits();
    }
    saveArrangement();
}

void Workspace::saveArrangement() {
    page().rememberArrangement();
    m_writer.waitForDone();
    m_savedLayout.save();
}

void Workspace::resizeEvent(QResizeEvent* /*event*/) { placeOverlays(); }

void Workspace::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void Workspace::dropEvent(QDropEvent* event) {
    // Later, so that the program that the files came from does not wait on a message about them.
    QTimer::singleShot(0, this, [this, paths = droppedFiles(*event->mimeData())] {
        for (const QString& path : paths)
            open(path);
    });
    event->acceptProposedAction();
}

} // namespace kp::gui
