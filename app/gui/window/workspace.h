#pragma once

#include "window/saved_layout.h"
#include "window/stored_tabs.h"

#include <QPointer>
#include <QThreadPool>
#include <QTimer>
#include <QWidget>
#include <memory>

class QStackedLayout;
class QTabBar;

namespace kp {
struct Resource;
}

namespace kp::gui {

class FileCommands;
class MainWindow;
class ManualPane;
class Services;
struct LeftWork;
struct ManualTopic;
struct Tab;

/// The window on the screen. It has a tab for each open playground, and shows the MainWindow of the one in front.
class Workspace : public QWidget {
    Q_OBJECT

public:
    /// `services` must outlive it. Call openFirstTabs() before any other function of this class.
    explicit Workspace(Services& services);
    ~Workspace() override;

    /// Those of the last time, any work that was left unsaved, and `path`. Where that is nothing, a sample.
    void openFirstTabs(const QString& path = {});

    /// From now on the panes of the next new tab are built ahead. Doing all that a new tab needs at once would stall.
    void keepTabInReserve();

    // Of the tab in front.
    Tab& tab() const;
    MainWindow& page() const;
    FileCommands& files() const;

    /// Adds an empty tab in front.
    Tab& addTab();
    /// The tab in front if it holds nothing of the user's, and else a new one.
    Tab& vacantTab();
    /// Brings the file to the front, with any edits of it that were left unsaved. False after an error was shown.
    bool open(const QString& path);
    void load(const Resource& sample);
    /// False where the work is no longer to be had.
    bool recover(const LeftWork& work);
    /// Asks about unsaved edits first.
    void closeFrontTab();
    /// By so many places to the right, and round.
    void turnTab(int places);

    SavedLayout& savedLayout() { return m_savedLayout; }
    /// The manual lies over one side of the window, away from `subject` if that is not null.
    void showManual(const ManualTopic& topic, const QWidget* subject);
    bool isManualInUse() const;
    void closeManual();
    /// Keeps the tabs, the layout and any unsaved edits, with no question: the program is being told to end.
    void prepareForEnd();

Q_SIGNALS:
    void frontChanged();

protected:
    void closeEvent(QCloseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// A tab from the last time has no more than its origin until it is first shown.
    struct Entry;

    Entry& addEntry(const QString& origin);
    int placeOf(const Entry& entry) const;
    Entry* entryOfFile(const QString& path) const;
    void bringToFront(Entry& entry);
    void beginPage(Entry& entry);
    void growReserve();
    void makePage(Entry& entry);
    void loadOrigin(Entry& entry);
    /// Throws InputError, and no tab is then changed.
    void openAsSaved(const QString& path);
    bool recoverBesideItsPlayground(const LeftWork& work);
    bool mayDiscard(Entry& entry);
    void closeTab(Entry& entry);
    void retire(std::unique_ptr<Entry> entry);
    void label(const Entry& entry);
    void placeOverlays();
    void storeTabs();
    void saveArrangement();

    Services& m_services;
    SavedLayout m_savedLayout;
    QStackedLayout* m_pages;
    QTabBar* m_strip; ///< It shares the row of the menus, since height is scarce on a laptop.
    ManualPane* m_manual = nullptr;
    bool m_manualIsLeft = false;
    QPointer<QWidget> m_focusBeforeManual;
    std::vector<std::unique_ptr<Entry>> m_entries; ///< In the order of the strip.
    std::vector<std::unique_ptr<Entry>> m_closed;  ///< Until their workers have ended.
    std::unique_ptr<Entry> m_reserve; ///< Not in the strip. Null until keepTabInReserve(), and empty just after use.
    QTimer m_reserveTimer;
    Entry* m_front = nullptr;
    StoredTabs m_stored;
    QThreadPool m_writer; ///< A slow disk must not hold up a change of tabs.
};

} // namespace kp::gui
