#include "window/saved_layout.h"

#include <QSettings>
#include <QTimer>
#include <QWidget>

namespace kp::gui {
namespace {

constexpr const char* geometryKey = "window/geometry";
/// By Layout.
constexpr std::array docksKeys{"window/docks", "window/debugDocks", "window/tuneDocks"};
constexpr const char* sectionsKey = "window/openSections";
constexpr const char* zoomKey = "window/zoom";
constexpr const char* trialKey = "window/onTrial";
constexpr int trialMilliseconds = 3000;

} // namespace

SavedLayout::SavedLayout(QWidget& window) : m_window(window) {
    QSettings settings;
    if (settings.contains(trialKey)) {
        settings.remove(geometryKey);
        for (const char* key : docksKeys)
            settings.remove(key);
    }
    for (std::size_t layout = 0; layout < docksKeys.size(); ++layout)
        m_docks.at(layout) = settings.value(docksKeys.at(layout)).toByteArray();
    if (settings.contains(sectionsKey))
        openSections = settings.value(sectionsKey).toStringList();
    zoom = settings.value(zoomKey).toInt();
    settings.setValue(trialKey, true);
    settings.sync();
    // From when events are first handled, since a slow machine may spend all that time before.
    QTimer::singleShot(0, this, [this] { QTimer::singleShot(trialMilliseconds, this, &SavedLayout::endTrial); });
}

SavedLayout::~SavedLayout() { endTrial(); }

bool SavedLayout::restoreGeometry() { return m_window.restoreGeometry(QSettings().value(geometryKey).toByteArray()); }

void SavedLayout::save() {
    QSettings settings;
    settings.setValue(geometryKey, m_window.saveGeometry());
    for (std::size_t layout = 0; layout < docksKeys.size(); ++layout)
        settings.setValue(docksKeys.at(layout), m_docks.at(layout));
    settings.setValue(sectionsKey, openSections.value_or(QStringList()));
    settings.setValue(zoomKey, zoom);
    endTrial();
}

void SavedLayout::endTrial() {
    if (std::exchange(m_isOnTrial, false))
        QSettings().remove(trialKey);
}

} // namespace kp::gui
