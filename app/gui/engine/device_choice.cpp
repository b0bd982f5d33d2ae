#include "engine/device_choice.h"

#include "device/profiles.h"
#include "document/document.h"
#include "engine/worker_thread.h"

#include <algorithm>

namespace kp::gui {

DeviceChoice::DeviceChoice(const Document& document, WorkerThread& worker)
    : m_document(document), m_list{.devices = simulatorProfiles()} {
    worker.ask(
        this, [](WorkerClient& client) { return client.devices(); },
        [this](DeviceList list) { settle(std::move(list)); },
        [this](const WorkerFailure& failure) { settle({simulatorProfiles(), failure.message}); });
}

const DeviceInfo& DeviceChoice::current() const {
    const auto chosen = std::ranges::find(m_list.devices, m_chosenId, &DeviceInfo::id);
    return chosen != m_list.devices.end() ? *chosen : automatic();
}

const DeviceInfo& DeviceChoice::automatic() const {
    const DeviceInfo* wanted = findSimulatorProfile(m_document.setup().device);
    return wanted ? *wanted : m_list.devices.front();
}

void DeviceChoice::choose(std::string id) {
    m_chosenId = std::move(id);
    Q_EMIT changed();
}

void DeviceChoice::setRemote(std::vector<DeviceInfo> devices) {
    if (!devices.empty())
        m_chosenId = devices.front().id;
    else if (std::ranges::count(m_remote, m_chosenId, &DeviceInfo::id) > 0)
        m_chosenId.clear();
    m_list.devices.resize(m_list.devices.size() - m_remote.size());
    m_remote = std::move(devices);
    m_list.devices.insert(m_list.devices.end(), m_remote.begin(), m_remote.end());
    Q_EMIT changed();
}

void DeviceChoice::settle(DeviceList list) {
    m_list = std::move(list);
    m_list.devices.insert(m_list.devices.end(), m_remote.begin(), m_remote.end());
    m_isSettled = true;
    Q_EMIT changed();
}

} // namespace kp::gui
