#pragma once

#include <QScrollArea>

class QMenu;

namespace kp::gui {

class MessagesPane;
class SourceViews;
struct EndedRun;
struct Tab;

/// A page of the messages with each launch's estimated time, what limits it and the line to look at.
class EstimatePane : public QScrollArea {
public:
    EstimatePane(Tab& tab, SourceViews& sources, MessagesPane& messages);

    void addCommand(QMenu& menu);

private:
    void takeOutcome();
    QWidget* pageFor(const EndedRun& run);

    Tab& m_tab;
    SourceViews& m_sources;
    MessagesPane& m_messages;
    bool m_wasAskedFor = false;
};

} // namespace kp::gui
