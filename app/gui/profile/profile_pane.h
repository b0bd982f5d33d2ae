#pragma once

#include "experiments/versions/version_table.h"

#include <QScrollArea>

class QAction;
class QLabel;
class QTabBar;
class QToolButton;

namespace kp::gui {

class CodeEditor;
class MessagesPane;
class RequestPicture;
class SourceViews;
struct FigureSource;
struct Tab;

/// The profile of the last run: a gutter in the editor, and a page of the messages about the line with the cursor.
class ProfilePane : public QScrollArea {
public:
    ProfilePane(Tab& tab, SourceViews& sources, MessagesPane& messages);

    /// Runs the document with a profile.
    QAction* action() const { return m_action; }
    /// Has the gutter show these while there is no profile.
    void showChanges(std::vector<LineChange> changes);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// None once the document has been edited, since the lines may have moved.
    std::span<const LineProfile> lines() const;
    void attachTo(CodeEditor& editor);
    void takeOutcome();
    void refresh();
    void showLine(int number);
    void showExample();
    void bringUp();
    FigureSource figureSource() const;

    Tab& m_tab;
    SourceViews& m_sources;
    MessagesPane& m_messages;
    QAction* m_action;
    QLabel* m_counters;
    QTabBar* m_accesses;
    QLabel* m_cost;
    QLabel* m_hint;
    RequestPicture* m_picture;
    QToolButton* m_save;
    LineProfile m_shown;
    std::vector<LineChange> m_changes;
};

} // namespace kp::gui
