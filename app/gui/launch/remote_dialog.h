#pragma once

#include "engine/worker_thread.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace kp::gui {

struct Tab;

/// Logs in to an ssh host, and adds its GPUs to the devices. The login lasts until Disconnect, or until this object
/// ends.
class RemoteDialog : public QDialog {
public:
    RemoteDialog(Tab& tab, QWidget* parent);

    void reject() override;

private:
    enum class State { Idle, Busy, OffersCopy };

    void layOut();
    void showRemembered(const QString& name);
    /// Throws InputError.
    RemoteHost typedHost() const;
    void logIn();
    void adopt(const RemoteHost& host, DeviceList found);
    void leaveHost();
    void showState(State state, const QString& text = {}, const char* role = "");

    Tab& m_tab;
    QComboBox* m_host;
    QCheckBox* m_usesSlurm;
    QLineEdit* m_srunOptions;
    QLabel* m_status;
    QPushButton* m_connect;
    QPushButton* m_disconnect;
    State m_state = State::Idle;
    std::optional<RemoteHost> m_connected;
    std::stop_source m_stop;
    WorkerThread m_worker; ///< Its own, so that the simulator can be used while Slurm's queue is long.
};

} // namespace kp::gui
