#include "estimate_report.h"

#include "experiments/versions/version_table.h"
#include "formats/report_json.h"
#include "model/kernel_name.h"
#include "perf/estimate_words.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "tuning_report.h"

#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

Json countsOf(const WorkDone& work, double times) {
    return {{"instructions", std::round(work.instructions / times)},
            {"global_sectors", std::round(work.sectors / times)},
            {"shared_wavefronts", std::round(work.wavefronts / times)},
            {"float_operations", std::round(work.floatOperations / times)},
            {"memory_bytes", std::round(work.memoryBytes / times)}};
}

std::size_t charactersIn(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

std::string estimateText(const Outcome& outcome) {
    const Estimate& estimate = outcome.report.estimate.value();
    std::string text = headlineOf(estimate) + '\n';
    for (const LaunchWords& launch : describeEstimatedLaunches(outcome.report, outcome.program.files))
        text += formatted("{}\n  {}\n", launch.time, launch.reason);
    for (const std::string& note : notesOf(estimate))
        text += note + '\n';
    return printable(text);
}

std::string withEstimateJson(const std::string& runJson, const Outcome& outcome) {
    const Report& report = outcome.report;
    const Estimate& estimate = report.estimate.value();
    Json launches = Json::array();
    for (const LaunchSummary& launch : report.launches)
        launches.push_back({{"kernel", shortKernelName(launch.kernel)}});
    for (const LaunchWords& words : describeEstimatedLaunches(report, outcome.program.files)) {
        const LaunchEstimate& launch = estimate.launches[words.launch];
        Json& entry = launches[words.launch];
        entry.update({{"ms", launch.milliseconds / launch.times},
                      {"limited_by", nameOf(launch.longest.limit)},
                      {"nearness", launch.longest.nearness},
                      {"times", std::llround(launch.times)},
                      {"message", words.reason}});
        if (words.line > 0)
            entry["line"] = ownLineOf(words.line);
        if (fileNumberOf(words.line) > 0)
            entry["file"] = fileNameOf(words.line, outcome.program.files);
        entry.update(countsOf(launch.work, launch.times));
    }
    Json json = Json::parse(runJson);
    json["estimate"] = {{"ms", estimate.milliseconds},
                        {"at_least", estimate.isLowerBound},
                        {"launches", launches},
                        {"notes", notesOf(estimate)}};
    return textOf(json);
}

std::string versionsText(std::span<const Version> versions) {
    std::vector<VersionCells> rows(1);
    std::ranges::copy(versionHeadings, rows.front().begin());
    for (const Version& version : versions)
        rows.push_back(cellsOf(version, versions.front()));
    std::vector<std::string> lines(rows.size());
    for (std::size_t column = 0; column + 1 < versionHeadings.size(); ++column) {
        std::size_t width = 0;
        for (const VersionCells& row : rows)
            width = std::max(width, charactersIn(row[column]));
        for (std::size_t row = 0; row < rows.size(); ++row)
            lines[row] += rows[row][column] + std::string(width + 2 - charactersIn(rows[row][column]), ' ');
    }
    std::string text;
    for (std::size_t row = 0; row < rows.size(); ++row)
        text += lines[row] + rows[row].back() + '\n';
    return printable(text + captionOf(versions) + '\n');
}

std::string versionsJson(std::span<const Version> versions, const DeviceInfo& device) {
    Json json{{"device", Json::parse(outcomeJson({.device = device}))["device"]}};
    for (const Version& version : versions) {
        Json entry{{"name", version.name}, {"result", nameOf(version.result)}, {"message", version.remark}};
        if (const std::optional<VersionFigures>& figures = version.figures) {
            entry.update({{"ms", figures->milliseconds},
                          {"measured", figures->isMeasured},
                          {"at_least", figures->isLowerBound},
                          {"limited_by", nameOf(figures->limit)},
                          {"occupancy", figures->occupancy}});
            entry.update(countsOf(figures->work, 1));
        }
        if (const std::optional<double> speedUp = speedUpOf(version, versions.front()))
            entry["speed_up"] = *speedUp;
        json["versions"].push_back(std::move(entry));
    }
    return textOf(json);
}

} // namespace kp
