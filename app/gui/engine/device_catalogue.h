#pragma once

#include "device/profiles.h"

#include <QObject>

namespace kp::gui {

class WorkerThread;

/// The devices that there are: this machine's GPUs, the simulator's profiles, and those of one other machine.
class DeviceCatalogue : public QObject {
    Q_OBJECT

public:
    /// The simulator is listed from the start. This asks `worker` for the GPUs, unless they are known.
    void lookForGpus(WorkerThread& worker);

    const DeviceList& list() const { return m_list; }
    /// Null where none has this id.
    const DeviceInfo* find(std::string_view id) const;
    /// False while GPUs are being looked for.
    bool isSettled() const { return m_isSettled; }

    /// Replaces the devices of the other machine, which come last in the list.
    void setRemote(std::vector<DeviceInfo> devices);
    bool hasRemote() const { return !m_remote.empty(); }

Q_SIGNALS:
    void changed();

private:
    void settle(DeviceList list);

    DeviceList m_list{.devices = simulatorProfiles()};
    std::vector<DeviceInfo> m_remote;
    bool m_isSettled = false;
};

} // namespace kp::gui
