#pragma once

#include <QStringList>

namespace kp::gui {

/// The tabs to open at the next start. Unsaved edits are not here, but in the records of Recovery.
struct StoredTabs {
    QStringList origins; ///< A file's absolute path, or the Resource::path of a sample.
    int front = 0;

    static StoredTabs load();
    void save() const;
    bool operator==(const StoredTabs&) const = default;
};

} // namespace kp::gui
