#include "exercise/kept_work.h"

#include "appearance/widgets.h"
#include "experiments/exercises/course.h"
#include "platform/files.h"
#include "platform/system.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>

namespace kp::gui {
namespace {

constexpr int progressFormat = 1;
constexpr qsizetype longestRecordName = 120;

/// The key comes from a file that anyone may have written.
QString pathOfRecord(const std::string& key) {
    QByteArray name = QUrl::toPercentEncoding(qt(key), {}, ".");
    if (name.size() > longestRecordName)
        name = QCryptographicHash::hash(name, QCryptographicHash::Sha256).toHex();
    return folderOfKeptWork() + '/' + name + ".json";
}

/// Empty where there is none.
QJsonObject recordAt(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

void writeKeptFile(const QString& path, std::string_view bytes) {
    QDir().mkpath(folderOfKeptWork());
    writeFileAtomically(QFile::encodeName(path).toStdString(), bytes);
}

} // namespace

QString folderOfKeptWork() { return QFile::decodeName((userDataFolder() / "exercises").c_str()); }

std::string progressKeyOf(const Setup& setup) {
    return setup.exercise && !setup.exercise->id.empty() ? setup.exercise->id : "titled " + setup.title;
}

ExerciseProgress readProgress(const std::string& key) {
    const QJsonObject record = recordAt(pathOfRecord(key));
    return {.isSolved = record["solved"].toBool(),
            .hintsShown = std::max(record["hints"].toInt(), 0),
            .casesPassed = record["passed"].toInt(),
            .cases = record["cases"].toInt(),
            .solution = record["solution"].toString().toStdString()};
}

void keepProgress(const std::string& key, const ExerciseProgress& progress) {
    const QString path = pathOfRecord(key);
    QJsonObject record = recordAt(path);
    if (record.value("format").toInt() > progressFormat)
        throw FileError(path.toStdString() + " was written by a newer Kernelpad");
    const QString aside = path + ".unread-" + QString::number(QDateTime::currentMSecsSinceEpoch());
    if (record.isEmpty() && QFile::exists(path) && !QFile::rename(path, aside))
        throw FileError(path.toStdString() + " can be neither read nor put aside");
    record["format"] = progressFormat;
    record["solved"] = progress.isSolved;
    record["hints"] = progress.hintsShown;
    record["passed"] = progress.casesPassed;
    record["cases"] = progress.cases;
    record["solution"] = qt(progress.solution);
    writeKeptFile(path, QJsonDocument(record).toJson().toStdString());
}

QString pathOfOwnCopy(const CourseExercise& exercise) { return folderOfKeptWork() + '/' + qt(exercise.name); }

void makeOwnCopy(const CourseExercise& exercise) {
    if (const QString path = pathOfOwnCopy(exercise); !QFile::exists(path))
        writeKeptFile(path, exercise.text);
}

} // namespace kp::gui
