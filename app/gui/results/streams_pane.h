#pragma once

#include <QWidget>

class QLabel;

namespace kp::gui {

class MessagesPane;
class SourceViews;
class StreamsView;
struct FigureSource;
struct Tab;

/// The Streams tab, which a whole program's run has: its timeline, and words on the selected step.
class StreamsPane : public QWidget {
public:
    StreamsPane(Tab& tab, SourceViews& sources, MessagesPane& messages);

private:
    FigureSource figureSource() const;
    void takeOutcome();
    void describeSelection();

    Tab& m_tab;
    MessagesPane& m_messages;
    StreamsView* m_view;
    QLabel* m_words;
};

} // namespace kp::gui
