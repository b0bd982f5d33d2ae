#include "window/stored_tabs.h"

#include <QSettings>

namespace kp::gui {
namespace {

constexpr const char* tabsKey = "files/tabs";
constexpr const char* frontKey = "files/frontTab";
/// The one file that a window without tabs had open.
constexpr const char* lastFileKey = "files/last";

} // namespace

StoredTabs StoredTabs::load() {
    const QSettings settings;
    return {settings.value(settings.contains(frontKey) ? tabsKey : lastFileKey).toStringList(),
            settings.value(frontKey).toInt()};
}

void StoredTabs::save() const {
    QSettings settings;
    settings.setValue(tabsKey, origins);
    settings.setValue(frontKey, front);
}

} // namespace kp::gui
