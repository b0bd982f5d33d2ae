#pragma once

#include "experiments/versions/version.h"

#include <QObject>
#include <functional>

namespace kp::gui {

/// A playground as it was at some time, and the rows that it has in the table of versions.
struct Snapshot {
    QString id; ///< Of a pinned one. Later ones sort after earlier ones.
    std::string name;
    std::string source;
    std::string setupText;
    std::string folder;
    std::vector<SourceFile> otherFiles; ///< Its headers and further sources.
    std::vector<Version> rows;          ///< One, or one for each of its rival kernels.

    /// Without figures.
    Version whole() const;
    /// All its files in one text, to compare with another's.
    std::string text() const;
    bool hasTextOf(const Snapshot& other) const {
        return source == other.source && setupText == other.setupText && otherFiles == other.otherFiles;
    }
};

/// The versions that the user has pinned, in any playground. Each is kept in a file until it is removed, since it may
/// be the only copy of its source.
class PinnedVersions : public QObject {
    Q_OBJECT

public:
    PinnedVersions();

    static QString folder();

    const std::vector<Snapshot>& all() const { return m_pins; }

    // These throw InputError, and nothing has changed then.
    void add(Snapshot snapshot);
    void rename(const QString& id, const std::string& name);
    /// It loses its figures.
    void setSetup(const QString& id, const std::string& text);
    void remove(const QString& id);

    /// Does nothing where the pin has been changed or removed since it was `compared`.
    void setRows(const Snapshot& compared);

Q_SIGNALS:
    void changed();

private:
    void change(const QString& id, const std::function<void(Snapshot&)>& edit);

    std::vector<Snapshot> m_pins;
};

} // namespace kp::gui
