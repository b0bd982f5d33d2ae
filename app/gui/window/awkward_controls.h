#pragma once

#include <QObject>

class QAction;
class QStatusBar;
class QToolButton;

namespace kp::gui {

struct Tab;

/// Run → Try awkward sizes: asks which value to vary, and afterwards offers to set it to the size that failed.
class AwkwardControls : public QObject {
public:
    AwkwardControls(Tab& tab, QAction& action, QStatusBar& statusBar);

private:
    void askForValue();
    void adoptFailingSize();
    void showState();

    Tab& m_tab;
    QAction& m_action;
    QToolButton* m_adopt;
};

} // namespace kp::gui
