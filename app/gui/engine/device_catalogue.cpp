#include "engine/device_catalogue.h"

#include "engine/worker_thread.h"

#include <algorithm>

namespace kp::gui {

void DeviceCatalogue::lookForGpus(WorkerThread& worker) {
    if (m_isSettled)
        return;
    worker.ask(
        this, [](WorkerClient& client) { return client.devices(); },
        [this](DeviceList list) { settle(std::move(list)); },
        [this](const WorkerFailure& failure) { settle({simulatorProfiles(), failure.message}); });
}

const DeviceInfo* DeviceCatalogue::find(std::string_view id) const {
    const auto found = std::ranges::find(m_list.devices, id, &DeviceInfo::id);
    return found == m_list.devices.end() ? nullptr : &*found;
}

void DeviceCatalogue::setRemote(std::vector<DeviceInfo> devices) {
    m_list.devices.resize(m_list.devices.size() - m_remote.size());
    m_remote = std::move(devices);
    m_list.devices.insert(m_list.devices.end(), m_remote.begin(), m_remote.end());
    Q_EMIT changed();
}

void DeviceCatalogue::settle(DeviceList list) {
    m_list = std::move(list);
    m_list.devices.insert(m_list.devices.end(), m_remote.begin(), m_remote.end());
    m_isSettled = true;
    Q_EMIT changed();
}

} // namespace kp::gui
