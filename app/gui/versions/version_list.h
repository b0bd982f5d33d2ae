#pragma once

#include "engine/pinned_versions.h"

#include <thread>

namespace kp::gui {

struct Tab;

/// The rows of a tab's table of versions: the pinned ones, and then the playground as it was last run. It has no
/// widgets.
class VersionList : public QObject {
    Q_OBJECT

public:
    explicit VersionList(Tab& tab);

    /// A row's `playground` counts the pins, and is their number for one of the present playground.
    std::vector<Version> rows() const;
    /// Null for a row of the present playground.
    const Snapshot* pinOf(const Version& row) const;
    /// The last run's row, where the document is still as it was then and has only one.
    const Version* present() const;

    bool isComparing() const { return m_isComparing; }
    /// Why the last comparison ended early; empty where it did not.
    const QString& failure() const { return m_failure; }

    /// The playground as it is now, without figures.
    Snapshot ofDocument() const;

    /// Throws InputError.
    void pin();
    /// As edits that can be undone and are not saved yet. Throws InputError.
    void restore(const Snapshot& pin);
    /// Gives the pins the document's sizes, and compares. Throws InputError.
    void resizePins();
    /// Runs the pins and the document in a worker of its own.
    void compare();
    void stop() { m_thread.request_stop(); }

Q_SIGNALS:
    void changed();

private:
    bool isEditedSinceRun() const;
    void takeOutcome();
    void take(const std::vector<Snapshot>& compared, const std::vector<Version>& versions);

    Tab& m_tab;
    PinnedVersions& m_pins;
    Snapshot m_present;
    bool m_isComparing = false;
    bool m_isShownAsEdited = true;
    QString m_failure;
    std::jthread m_thread; ///< Last, since it posts to this object until it has ended.
};

} // namespace kp::gui
