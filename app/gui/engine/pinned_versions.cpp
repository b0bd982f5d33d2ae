#include "engine/pinned_versions.h"

#include "document/recovery.h"
#include "engine/pin_record.h"
#include "formats/playground_file.h"
#include "platform/format.h"
#include "syntax/source_edits.h"

#include <QDateTime>
#include <QDir>
#include <QSaveFile>
#include <QUuid>
#include <algorithm>

namespace kp::gui {

namespace {

QString fileOfPin(const QString& id) { return PinnedVersions::folder() + '/' + id + ".json"; }

void storePin(const Snapshot& pin) {
    QDir().mkpath(PinnedVersions::folder());
    QSaveFile file(fileOfPin(pin.id));
    if (!file.open(QIODevice::WriteOnly) || file.write(recordOfPin(pin)) < 0 || !file.commit())
        throw InputError(formatted("The version could not be kept in {}: {}", PinnedVersions::folder().toStdString(),
                                   file.errorString().toStdString()));
}

} // namespace

Version Snapshot::whole() const {
    Setup setup = parseSetup(setupText).setup;
    for (const SourceFile& file : otherFiles) {
        // The text is the one that was compiled, so the set-up's edits are in it already.
        std::erase_if(setup.edits, [&](const SourceEdit& edit) { return edit.file == file.name; });
        setup.edits.push_back(wholeTextOf(file));
    }
    return {name, source, std::move(setup), folder};
}

std::string Snapshot::text() const {
    std::string all = joinPlayground(source, setupText);
    for (const SourceFile& file : otherFiles)
        all += formatted("\n// ===== {} =====\n{}", file.name, file.text);
    return all;
}

PinnedVersions::PinnedVersions() {
    for (const QFileInfo& entry : QDir(folder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(entry.filePath());
        if (std::optional<Snapshot> pin = pinOfRecord(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray())) {
            pin->id = entry.completeBaseName();
            m_pins.push_back(std::move(*pin));
        }
    }
}

QString PinnedVersions::folder() { return QFileInfo(Recovery::folder()).path() + "/pinned"; }

void PinnedVersions::add(Snapshot snapshot) {
    snapshot.id = QDateTime::currentDateTimeUtc().toString("yyyyMMdd-HHmmsszzz-") +
                  QUuid::createUuid().toString(QUuid::Id128).left(8);
    storePin(snapshot);
    m_pins.push_back(std::move(snapshot));
    Q_EMIT changed();
}

void PinnedVersions::change(const QString& id, const std::function<void(Snapshot&)>& edit) {
    const auto pin = std::ranges::find(m_pins, id, &Snapshot::id);
    if (pin == m_pins.end())
        return;
    Snapshot edited = *pin;
    edit(edited);
    storePin(edited);
    *pin = std::move(edited);
    Q_EMIT changed();
}

void PinnedVersions::rename(const QString& id, const std::string& name) {
    change(id, [&](Snapshot& pin) { pin.name = name; });
}

void PinnedVersions::setSetup(const QString& id, const std::string& text) {
    change(id, [&](Snapshot& pin) {
        pin.setupText = text;
        pin.rows = {{.source = pin.source}};
    });
}

void PinnedVersions::remove(const QString& id) {
    if (QFile file(fileOfPin(id)); file.exists() && !file.remove())
        throw InputError(
            formatted("{} could not be removed: {}", file.fileName().toStdString(), file.errorString().toStdString()));
    std::erase_if(m_pins, [id](const Snapshot& pin) { return pin.id == id; });
    Q_EMIT changed();
}

void PinnedVersions::setRows(const Snapshot& compared) {
    const auto pin = std::ranges::find(m_pins, compared.id, &Snapshot::id);
    if (pin == m_pins.end() || !pin->hasTextOf(compared))
        return;
    const QByteArray before = recordOfPin(*pin);
    pin->rows = compared.rows;
    try {
        // Another window may have removed it.
        if (recordOfPin(*pin) != before && QFile::exists(fileOfPin(pin->id)))
            storePin(*pin);
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch)
        // The file still has its text, and a comparison makes the figures again.
    }
    Q_EMIT changed();
}

} // namespace kp::gui
