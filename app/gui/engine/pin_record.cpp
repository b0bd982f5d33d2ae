#include "engine/pin_record.h"

#include "appearance/widgets.h"
#include "device/profiles.h"
#include "perf/estimate_words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>

namespace kp::gui {

namespace {

constexpr int pinFormat = 1;

constexpr std::pair<const char*, double WorkDone::*> countsOfWork[] = {
    {"instructions", &WorkDone::instructions},        {"global_sectors", &WorkDone::sectors},
    {"shared_wavefronts", &WorkDone::wavefronts},     {"thread_instructions", &WorkDone::threadInstructions},
    {"float_operations", &WorkDone::floatOperations}, {"memory_bytes", &WorkDone::memoryBytes}};

std::string textOfJson(const QJsonValue& value) { return value.toString().toStdString(); }

/// The enumerator up to `last` that nameOf() calls so.
template <class Enum> std::optional<Enum> enumeratorOf(const QJsonValue& name, Enum last) {
    for (int number = 0; number <= static_cast<int>(last); ++number) {
        if (nameOf(static_cast<Enum>(number)) == textOfJson(name))
            return static_cast<Enum>(number);
    }
    return std::nullopt;
}

QJsonObject recordOfFigures(const VersionFigures& figures) {
    QJsonArray lines;
    for (const LineProfile& line : figures.lines)
        lines.append(QJsonArray{line.line, qint64{line.instructions}, qint64{line.globalSectors},
                                qint64{line.sharedWavefronts}});
    QJsonObject record{{"device", qt(figures.device)},
                       {"ms", figures.milliseconds},
                       {"measured", figures.isMeasured},
                       {"at_least", figures.isLowerBound},
                       {"limited_by", qt(nameOf(figures.limit))},
                       {"occupancy", figures.occupancy},
                       {"lines", lines}};
    for (const auto& [key, count] : countsOfWork)
        record[key] = figures.work.*count;
    return record;
}

/// Nothing for figures that make no sense. A comparison makes them again.
std::optional<VersionFigures> figuresOfRecord(const QJsonObject& record) {
    constexpr double nanosecond = 1e-6;
    constexpr double year = 3e10;
    const std::optional<Limit> limit = enumeratorOf(record["limited_by"], Limit::Launch);
    const std::string device = textOfJson(record["device"]);
    const double milliseconds = record["ms"].toDouble();
    if (!limit || !findSimulatorProfile(device) || milliseconds < nanosecond || milliseconds > year)
        return std::nullopt;
    VersionFigures figures{.device = device,
                           .milliseconds = milliseconds,
                           .isMeasured = record["measured"].toBool(),
                           .isLowerBound = record["at_least"].toBool(),
                           .limit = *limit,
                           .occupancy = record["occupancy"].toDouble()};
    for (const auto& [key, count] : countsOfWork)
        figures.work.*count = std::max(record[key].toDouble(), 0.0);
    for (const QJsonValue line : record["lines"].toArray()) {
        const auto count = [&](int place) { return std::max<std::int64_t>(line[place].toInteger(), 0); };
        figures.lines.push_back({.line = line[0].toInt(),
                                 .instructions = count(1),
                                 .globalSectors = count(2),
                                 .sharedWavefronts = count(3)});
    }
    return figures;
}

QJsonObject recordOfRow(const Version& row) {
    QJsonObject record{{"kernel", qt(row.kernel)},
                       {"size", qint64{row.size}},
                       {"result", qt(nameOf(row.result))},
                       {"message", qt(row.remark)}};
    if (row.figures)
        record["figures"] = recordOfFigures(*row.figures);
    return record;
}

Version rowOfRecord(const QJsonObject& record, const std::string& source) {
    return {.name = textOfJson(record["kernel"]),
            .source = source,
            .kernel = textOfJson(record["kernel"]),
            .figures = figuresOfRecord(record["figures"].toObject()),
            .size = record["size"].toInteger(),
            .result = enumeratorOf(record["result"], Version::Result::Fails).value_or(Version::Result::NotCompared),
            .remark = textOfJson(record["message"])};
}

} // namespace

QByteArray recordOfPin(const Snapshot& pin) {
    QJsonArray files;
    for (const SourceFile& file : pin.otherFiles)
        files << QJsonObject{{"name", qt(file.name)}, {"text", qt(file.text)}};
    QJsonArray rows;
    for (const Version& row : pin.rows)
        rows << recordOfRow(row);
    const QJsonObject record{{"version", pinFormat},
                             {"name", qt(pin.name)},
                             {"source", qt(pin.source)},
                             {"setup", qt(pin.setupText)},
                             {"folder", qt(pin.folder)},
                             {"files", files},
                             {"rows", rows}};
    return QJsonDocument(record).toJson();
}

std::optional<Snapshot> pinOfRecord(const QByteArray& bytes) {
    const QJsonObject record = QJsonDocument::fromJson(bytes).object();
    if (record["version"] != pinFormat)
        return std::nullopt;
    Snapshot pin{.name = textOfJson(record["name"]),
                 .source = textOfJson(record["source"]),
                 .setupText = textOfJson(record["setup"]),
                 .folder = textOfJson(record["folder"])};
    for (const QJsonValue other : record["files"].toArray())
        pin.otherFiles.push_back({textOfJson(other["name"]), textOfJson(other["text"])});
    for (const QJsonValue row : record["rows"].toArray())
        pin.rows.push_back(rowOfRecord(row.toObject(), pin.source));
    if (pin.rows.empty())
        pin.rows.push_back({.source = pin.source});
    return pin;
}

} // namespace kp::gui
