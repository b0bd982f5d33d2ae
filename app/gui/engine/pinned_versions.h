#pragma once

#include "experiments/versions/version.h"

#include <QObject>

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
/// be the only copy of its source. Its figures last as long as the window.
class PinnedVersions : public QObject {
    Q_OBJECT

public:
    PinnedVersions();

    static QString folder();

    const std::vector<Snapshot>& all() const { return m_pins; }

    // These throw InputError, and nothing has changed then.
    void add(Snapshot snapshot);
    void rename(const QString& id, const std::string& name);
    void remove(const QString& id);

    void setRows(const QString& id, std::vector<Version> rows);

Q_SIGNALS:
    void changed();

private:
    std::vector<Snapshot> m_pins;
};

} // namespace kp::gui
