#include "engine/pinned_versions.h"

#include "appearance/widgets.h"
#include "document/recovery.h"
#include "formats/playground_file.h"
#include "platform/format.h"

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>
#include <QUuid>
#include <algorithm>

namespace kp::gui {

namespace {

constexpr int pinFormat = 1;

QString fileOfPin(const QString& id) { return PinnedVersions::folder() + '/' + id + ".json"; }

void storePin(const Snapshot& pin) {
    const QJsonObject record{{"version", pinFormat},
                             {"name", qt(pin.name)},
                             {"source", qt(pin.source)},
                             {"setup", qt(pin.setupText)},
                             {"folder", qt(pin.folder)}};
    QDir().mkpath(PinnedVersions::folder());
    QSaveFile file(fileOfPin(pin.id));
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(record).toJson()) < 0 || !file.commit())
        throw InputError(formatted("The version could not be kept in {}: {}", PinnedVersions::folder().toStdString(),
                                   file.errorString().toStdString()));
}

} // namespace

Version Snapshot::whole() const { return {name, source, parseSetup(setupText).setup, folder}; }

PinnedVersions::PinnedVersions() {
    for (const QFileInfo& entry : QDir(folder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        QFile file(entry.filePath());
        const QJsonObject record =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        // One of a later release is left alone.
        if (record["version"] != pinFormat)
            continue;
        const auto text = [&](const char* key) { return record[key].toString().toStdString(); };
        Snapshot& pin = m_pins.emplace_back(
            Snapshot{entry.completeBaseName(), text("name"), text("source"), text("setup"), text("folder")});
        pin.rows = {{.name = pin.name, .source = pin.source}};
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

void PinnedVersions::rename(const QString& id, const std::string& name) {
    const auto pin = std::ranges::find(m_pins, id, &Snapshot::id);
    if (pin == m_pins.end())
        return;
    Snapshot renamed = *pin;
    renamed.name = name;
    storePin(renamed);
    *pin = std::move(renamed);
    Q_EMIT changed();
}

void PinnedVersions::remove(const QString& id) {
    if (QFile file(fileOfPin(id)); file.exists() && !file.remove())
        throw InputError(
            formatted("{} could not be removed: {}", file.fileName().toStdString(), file.errorString().toStdString()));
    std::erase_if(m_pins, [id](const Snapshot& pin) { return pin.id == id; });
    Q_EMIT changed();
}

void PinnedVersions::setRows(const QString& id, std::vector<Version> rows) {
    if (const auto pin = std::ranges::find(m_pins, id, &Snapshot::id); pin != m_pins.end()) {
        pin->rows = std::move(rows);
        Q_EMIT changed();
    }
}

} // namespace kp::gui
