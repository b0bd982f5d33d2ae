#pragma once

#include <QFrame>

class QLabel;
class QSlider;
class QToolButton;

namespace kp::gui {

struct Tab;

/// Plays a loop as one plays a film: pause, step, back to the start, the speed, and a timeline of its frames.
class LoopBar : public QFrame {
public:
    explicit LoopBar(Tab& tab);

    /// For the Run menu.
    QList<QAction*> loopActions() const { return {m_play, m_step, m_reset, m_goOn, m_save}; }
    /// Writes the watched buffer's frames as a GIF.
    void saveAnimation(const QString& path);

private:
    QWidget* makeSpeedBox();
    void playOrPause();
    void showState();
    void askWhereToSave();

    Tab& m_tab;
    QAction* m_play;
    QAction* m_step;
    QAction* m_reset;
    QAction* m_goOn;
    QAction* m_save;
    QSlider* m_timeline;
    QLabel* m_position;
};

} // namespace kp::gui
