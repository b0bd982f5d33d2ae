#include "engine/pinned_versions.h"

#include "appearance/widgets.h"
#include "document/recovery.h"
#include "formats/playground_file.h"
#include "platform/format.h"
#include "syntax/source_edits.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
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
    QJsonArray files;
    for (const SourceFile& file : pin.otherFiles)
        files << QJsonObject{{"name", qt(file.name)}, {"text", qt(file.text)}};
    const QJsonObject record{{"version", pinFormat},       {"name", qt(pin.name)},     {"source", qt(pin.source)},
                             {"setup", qt(pin.setupText)}, {"folder", qt(pin.folder)}, {"files", files}};
    QDir().mkpath(PinnedVersions::folder());
    QSaveFile file(fileOfPin(pin.id));
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(record).toJson()) < 0 || !file.commit())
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
        const QJsonObject record =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        // One of a later release is left alone.
        if (record["version"] != pinFormat)
            continue;
        const auto text = [&](const char* key) { return record[key].toString().toStdString(); };
        Snapshot& pin = m_pins.emplace_back(
            Snapshot{entry.completeBaseName(), text("name"), text("source"), text("setup"), text("folder")});
        for (const QJsonValue other : record["files"].toArray())
            pin.otherFiles.push_back({other["name"].toString().toStdString(), other["text"].toString().toStdString()});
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
