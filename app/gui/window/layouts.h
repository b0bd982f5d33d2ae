#pragma once

#include "window/saved_layout.h"

#include <QObject>
#include <functional>

class QAction;
class QActionGroup;
class QDockWidget;
class QMainWindow;
class QMenu;
class QToolBar;

namespace kp::gui {

class Runner;

/// Arranges a tab's panes for writing, debugging or tuning, as the user chooses or as their runs suggest, and enlarges
/// one pane.
class Layouts : public QObject {
public:
    /// The panes that a layout shows or hides. Any other stays open or closed as it is.
    struct Docks {
        QDockWidget* launch;
        QDockWidget* results;
        QDockWidget* messages;
        QDockWidget* warp;
        QDockWidget* versions;
    };

    /// `arrangeForWriting` puts every dock in its usual place.
    Layouts(QMainWindow& window, SavedLayout& saved, Docks docks, std::function<void()> arrangeForWriting);

    void addActions(QMenu& menu, QToolBar& toolBar);
    /// As if the user had chosen it.
    void choose(Layout layout) { switchTo(m_chosen = layout); }
    Layout current() const { return m_current; }
    /// Call it when the runner has another outcome.
    void follow(const Runner& runner);

    /// Whether a pane other than the editor has the window to itself.
    bool hasEnlargedDock() const;
    void endEnlargement();

    /// Notes the present arrangement for the other tabs and the next start.
    void remember();
    /// Arranges the panes as they were last remembered, by any tab.
    void recall();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void switchTo(Layout layout);
    void apply();
    void arrangeAnew();
    void enlargeFocusedPane();
    QList<QDockWidget*> allDocks() const;
    bool isOwn(const QDockWidget* dock) const;

    QMainWindow& m_window;
    SavedLayout& m_saved;
    Docks m_docks;
    std::function<void()> m_arrangeForWriting;
    QActionGroup* m_choices;
    QAction* m_enlarge;
    Layout m_current = Layout::Write;
    Layout m_chosen = Layout::Write;    ///< By the user. It comes back when the stepper or the profile is done with.
    std::optional<Layout> m_suggested;  ///< By the present run, which gets its way only once.
    std::optional<QByteArray> m_known;  ///< What was last remembered or applied here.
    QByteArray m_beforeEnlargement;     ///< Empty unless a pane is enlarged.
    QList<QDockWidget*> m_behindLaunch; ///< Docks that share the launch panel's place, and were hidden with it.
    bool m_coversOtherDocks = false;    ///< The enlargement has hidden one that is not among Docks.
};

} // namespace kp::gui
