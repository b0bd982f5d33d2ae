#include "document/recovery.h"

#include "appearance/widgets.h"
#include "document/document.h"
#include "platform/file_lock.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr int recordVersion = 1;
constexpr std::size_t mostRecordBytes = 16 * maxPlaygroundBytes;
/// From the first edit that is not yet recorded, so that unbroken typing cannot put it off.
constexpr std::chrono::milliseconds delay(500);

std::filesystem::path fileOf(const QString& id, const char* extension) {
    return QFile::encodeName(Recovery::folder() + '/' + id + extension).toStdString();
}

QString newId() { return QUuid::createUuid().toString(QUuid::WithoutBraces); }

QByteArray recordOf(const UnsavedEdits& edits, const QString& name, const QString& playground) {
    const char* origin = edits.setupIsSuggested ? "defaults" : edits.setupIsInferred ? "paste" : "user";
    return QJsonDocument(QJsonObject{{"version", recordVersion},
                                     {"time", QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs)},
                                     {"name", name},
                                     {"path", edits.path},
                                     {"playground", playground},
                                     {"saved", QString(QByteArray::fromStdString(edits.savedBytes).toBase64())},
                                     {"source", qt(edits.source)},
                                     {"setup", qt(edits.setupText)},
                                     {"setup_from", origin}})
        .toJson();
}

UnsavedEdits editsOf(const QJsonObject& record) {
    return {.path = record["path"].toString(),
            .savedBytes = QByteArray::fromBase64(record["saved"].toString().toLatin1()).toStdString(),
            .source = record["source"].toString().toStdString(),
            .setupText = record["setup"].toString().toStdString(),
            .setupIsSuggested = record["setup_from"] == "defaults",
            .setupIsInferred = record["setup_from"] == "paste"};
}

struct Claim {
    Descriptor lock;
    QJsonObject record;
};

/// Nothing for a record that is in use, damaged or of a later version. Those are left as they are.
std::optional<Claim> claim(const QString& id) {
    try {
        Descriptor lock = tryLock(fileOf(id, ".lock"));
        if (!lock)
            return std::nullopt;
        const std::string bytes = readFile(fileOf(id, ".json"), mostRecordBytes);
        QJsonObject record = QJsonDocument::fromJson(QByteArray::fromStdString(bytes)).object();
        if (record.value("version") != recordVersion || !record.value("source").isString())
            return std::nullopt;
        return Claim{std::move(lock), std::move(record)};
    } catch (const FileError&) {
        return std::nullopt;
    }
}

void store(const QString& id, const QByteArray& record, Descriptor& lock) {
    // The folder may also have been cleared away while the window was open.
    if (!lock || !QFile::exists(fileOf(id, ".lock"))) {
        if (!QDir().mkpath(Recovery::folder()))
            throw FileError("cannot make the folder " + Recovery::folder().toStdString());
        QFile::setPermissions(Recovery::folder(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        lock = tryLock(fileOf(id, ".lock"));
    }
    writeFileAtomically(fileOf(id, ".json"), record.toStdString());
}

} // namespace

Recovery::Recovery(Document& document, const Document* playground, QObject* parent)
    : QObject(parent), m_document(document), m_playground(playground), m_id(newId()) {
    m_writer.setMaxThreadCount(1);
    m_due.setSingleShot(true);
    connect(&m_due, &QTimer::timeout, this, &Recovery::update);
    for (const auto signal : {&Document::changed, &Document::saved, &Document::fileStateChanged})
        connect(&document, signal, this, &Recovery::schedule);
}

Recovery::~Recovery() { flush(); }

QString Recovery::folder() {
    const QString base = qEnvironmentVariable("XDG_STATE_HOME");
    return (base.startsWith('/') ? base : QDir::homePath() + "/.local/state") + "/kernelpad/unsaved";
}

std::vector<LeftWork> Recovery::leftWork() {
    std::vector<LeftWork> left;
    for (const QFileInfo& file : QDir(folder()).entryInfoList({"*.json"}, QDir::Files)) {
        if (const std::optional<Claim> found = claim(file.completeBaseName())) {
            const QJsonObject& record = found->record;
            left.push_back({file.completeBaseName(), record["name"].toString(), record["path"].toString(),
                            QDateTime::fromString(record["time"].toString(), Qt::ISODateWithMs),
                            record["playground"].toString()});
        }
    }
    std::ranges::sort(left, [](const LeftWork& a, const LeftWork& b) { return a.time > b.time; });
    return left;
}

bool Recovery::take(const LeftWork& work) {
    std::optional<Claim> found = claim(work.id);
    if (!found)
        return false;
    try {
        m_document.restore(editsOf(found->record));
    } catch (const InputError&) {
        return false;
    }
    // The record becomes this window's own, so there is no moment without one.
    forget();
    m_id = work.id;
    m_lock = std::move(found->lock);
    schedule();
    return true;
}

void Recovery::flush() {
    m_writer.waitForDone();
    if (m_due.isActive())
        update();
    m_writer.waitForDone();
}

void Recovery::forget() {
    m_due.stop();
    m_writer.waitForDone();
    if (!m_lock)
        return;
    QFile::remove(fileOf(m_id, ".json"));
    QFile::remove(fileOf(m_id, ".lock"));
    m_lock = Descriptor();
}

void Recovery::schedule() {
    if (!m_due.isActive() || m_due.remainingTimeAsDuration() > delay)
        m_due.start(delay);
}

void Recovery::update() {
    m_due.stop();
    if (!m_writer.waitForDone(0)) {
        schedule();
    } else if (m_playground ? !m_document.isEdited() : !m_document.isModified()) {
        forget();
    } else {
        m_writer.start([this, edits = m_document.unsavedEdits(), name = m_document.displayName(),
                        playground = m_playground ? m_playground->path() : QString()] {
            try {
                store(m_id, recordOf(edits, name, playground), m_lock);
            } catch (const FileError& error) {
                QMetaObject::invokeMethod(this, [this, cause = qt(error.what())] { noteFailure(cause); });
            }
        });
    }
}

void Recovery::noteFailure(const QString& cause) {
    if (!m_due.isActive())
        m_due.start(4 * delay);
    if (!std::exchange(m_hasFailed, true))
        Q_EMIT failed(cause);
}

} // namespace kp::gui
