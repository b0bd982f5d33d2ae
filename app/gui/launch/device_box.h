#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace kp::gui {

class Picker;
struct Tab;

/// The device picker and the chosen device's limits. The choice is the user's, and is not saved in the playground.
class DeviceBox : public QWidget {
public:
    explicit DeviceBox(Tab& tab);

private:
    void refresh();

    Tab& m_tab;
    Picker* m_picker;
    QToolButton* m_more;
    QLabel* m_limits;
    QLabel* m_note;
    QWidget* m_remoteDialog = nullptr;
};

} // namespace kp::gui
