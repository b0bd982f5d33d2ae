#pragma once

#include "engine/device_catalogue.h"
#include "model/device_info.h"

#include <QObject>

namespace kp::gui {

class Document;

/// The device of one playground: the user's choice, else the set-up's, else the first that there is.
class DeviceChoice : public QObject {
    Q_OBJECT

public:
    DeviceChoice(const Document& document, DeviceCatalogue& catalogue);

    DeviceCatalogue& all() const { return m_catalogue; }
    const DeviceInfo& current() const;
    /// The one that applies where the user chooses none.
    const DeviceInfo& automatic() const;
    /// Empty for automatic().
    const std::string& chosenId() const { return m_chosenId; }
    void choose(std::string id);

Q_SIGNALS:
    void changed();

private:
    const Document& m_document;
    DeviceCatalogue& m_catalogue;
    std::string m_chosenId;
};

} // namespace kp::gui
