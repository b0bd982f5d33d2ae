#pragma once

#include "model/device_info.h"

#include <QObject>

namespace kp::gui {

class Document;
class WorkerThread;

/// The devices that there are, and the one in use: the user's choice, else the set-up's, else the first.
class DeviceChoice : public QObject {
    Q_OBJECT

public:
    /// Offers the simulator at once, and asks `worker` for GPUs.
    DeviceChoice(const Document& document, WorkerThread& worker);

    const DeviceList& list() const { return m_list; }
    /// False while GPUs are being looked for.
    bool isSettled() const { return m_isSettled; }

    const DeviceInfo& current() const;
    /// The one that applies where the user chooses none.
    const DeviceInfo& automatic() const;
    /// Empty for automatic().
    const std::string& chosenId() const { return m_chosenId; }
    void choose(std::string id);

    /// Replaces the devices of another machine, which come last in the list, and chooses the first of them.
    void setRemote(std::vector<DeviceInfo> devices);
    bool hasRemote() const { return !m_remote.empty(); }

Q_SIGNALS:
    void changed();

private:
    void settle(DeviceList list);

    const Document& m_document;
    DeviceList m_list;
    std::vector<DeviceInfo> m_remote;
    std::string m_chosenId;
    bool m_isSettled = false;
};

} // namespace kp::gui
