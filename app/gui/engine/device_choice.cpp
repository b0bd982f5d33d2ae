#include "engine/device_choice.h"

#include "device/profiles.h"
#include "document/document.h"

#include <algorithm>

namespace kp::gui {

DeviceChoice::DeviceChoice(const Document& document, DeviceCatalogue& catalogue)
    : m_document(document), m_catalogue(catalogue) {
    // A choice of a device that has gone does not come back with it.
    connect(&catalogue, &DeviceCatalogue::changed, this,
            [this] { choose(m_catalogue.find(m_chosenId) ? m_chosenId : ""); });
}

const DeviceInfo& DeviceChoice::current() const {
    const DeviceInfo* chosen = m_catalogue.find(m_chosenId);
    return chosen ? *chosen : automatic();
}

const DeviceInfo& DeviceChoice::automatic() const {
    return *m_catalogue.find(deviceFor({}, m_document.setup(), m_catalogue.list().devices.front().id));
}

void DeviceChoice::choose(std::string id) {
    m_chosenId = std::move(id);
    Q_EMIT changed();
}

} // namespace kp::gui
