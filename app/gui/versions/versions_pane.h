#pragma once

#include "versions/version_list.h"

#include <QWidget>

class QAction;
class QLabel;
class QMenu;
class QTableWidget;
class QToolButton;

namespace kp::gui {

class ProfilePane;
class RooflineView;
struct FigureSource;

/// The table of versions and their roofline.
class VersionsPane : public QWidget {
public:
    /// `profile` shows in its gutter what has changed since the last pin. `bringUp` puts this pane on the screen.
    VersionsPane(Tab& tab, ProfilePane& profile, std::function<void()> bringUp);

    /// Its buttons, for a title bar.
    QWidget* controls() const { return m_controls; }
    void addCommands(QMenu& menu);

private:
    QAction* makeAction(const char* name, const QString& text, const std::function<void()>& work);
    void makeActions();
    void refresh();
    void showSelection();
    void showChanges();
    /// Null unless the selected row is of a pinned version.
    const Snapshot* selectedPin() const;
    void rename();
    FigureSource figureSource() const;

    Tab& m_tab;
    ProfilePane& m_profile;
    std::function<void()> m_bringUp;
    VersionList m_list;
    std::vector<Version> m_rows;
    QWidget* m_controls;
    QTableWidget* m_table;
    RooflineView* m_roofline;
    QLabel* m_caption;
    QAction* m_pin = nullptr;
    QAction* m_compare = nullptr;
    QAction* m_resize = nullptr;
    QToolButton* m_save = nullptr;
    QList<QAction*> m_ofPin; ///< They need a selected pin.
    QList<QAction*> m_ofTable;
};

} // namespace kp::gui
