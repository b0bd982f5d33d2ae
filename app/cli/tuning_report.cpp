#include "tuning_report.h"

#include "experiments/timing.h"
#include "formats/report_json.h"
#include "model/wording.h"
#include "perf/estimate_words.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

constexpr int barWidth = 20;

Json jsonOf(const Timing& timing, const DeviceInfo& device) {
    const TimingSummary summary = summarise(timing);
    Json json{{"runs", summary.runs},
              {"median_ms", summary.median},
              {"quartiles_ms", {summary.lowerQuartile, summary.upperQuartile}},
              {"min_ms", summary.fastest},
              {"max_ms", summary.slowest}};
    if (summary.gigabytesPerSecond) {
        json["bytes"] = summary.bytes;
        json["gb_per_s"] = *summary.gigabytesPerSecond;
    }
    if (const double peak = peakGigabytesPerSecond(device); peak > 0)
        json["peak_gb_per_s"] = peak;
    return json;
}

Json valuesOf(const SweepVariant& variant) {
    Json json = Json::object();
    for (const NamedExpr& value : variant.values)
        json[value.name] = value.value;
    return json;
}

std::string barOf(double share) {
    std::string bar;
    for (int place = 0; place < barWidth; ++place)
        bar += place == 0 || place < std::lround(share * barWidth) ? "█" : " ";
    return bar;
}

} // namespace

std::string textOf(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n'; }

std::string withOccupancyJson(const std::string& runJson, const Outcome& outcome) {
    Json json = Json::parse(runJson);
    json["occupancy"] = Json::array();
    for (const LaunchSummary& launch : outcome.report.launches) {
        const auto occupancy = occupancyOf(launch, findKernel(outcome.program, launch.kernel), outcome.device);
        Json& entry = json["occupancy"].emplace_back();
        if (!occupancy)
            continue;
        entry = {{"fraction", occupancy->fraction()},
                 {"blocks", occupancy->blocks},
                 {"warps", occupancy->warps},
                 {"max_warps", occupancy->mostWarps}};
        for (const OccupancyLimit limit : occupancy->limits)
            entry["limited_by"].push_back(nameOf(limit));
    }
    return textOf(json);
}

std::string timingText(const Report& report, const DeviceInfo& device) {
    const TimingWords words = describeTiming(*report.timing(), device);
    std::string text = words.time + '\n' + (words.bandwidth.empty() ? "" : words.bandwidth + '\n');
    for (const std::string& launch : describeLaunchTimes(report))
        text += launch + '\n';
    for (const std::string& note : words.notes)
        text += formatted("  {}\n", note);
    return printable(text);
}

std::string withTimingJson(const std::string& runJson, const Report& report, const DeviceInfo& device) {
    Json json = Json::parse(runJson);
    json["timing"] = jsonOf(*report.timing(), device);
    for (const LaunchTiming& timed : summariseLaunches(report))
        json["launches"][timed.launch]["median_ms"] = timed.milliseconds / static_cast<double>(timed.times);
    return textOf(json);
}

std::string sweepTable(const Sweep& sweep) {
    std::size_t width = 0;
    double longest = 0;
    for (const SweepVariant& variant : sweep.variants) {
        width = std::max(width, variant.setting().size());
        longest = std::max(longest, variant.milliseconds().value_or(0));
    }
    std::string text;
    for (const SweepVariant& variant : sweep.variants) {
        text += formatted("{:<{}}  ", variant.setting(), width);
        if (const std::optional<double> time = variant.milliseconds())
            text += formatted("{:>{}}  {}  ", variant.formattedTime(), variant.timing ? 8 : 14, barOf(*time / longest));
        if (variant.occupancy)
            text += formatted("occupancy {:>4}  ", formatOccupancy(*variant.occupancy));
        text += formatted("{}{}{}\n", nameOf(variant.status), variant.remark.empty() ? "" : ": ", variant.remark);
    }
    return printable(text);
}

std::string sweepJson(const Sweep& sweep) {
    Json json{{"device", Json::parse(outcomeJson({.device = sweep.device}))["device"]},
              {"timed", sweep.device.kind == DeviceKind::Gpu}};
    for (const SweepVariant& variant : sweep.variants) {
        Json entry{{"values", valuesOf(variant)}, {"status", nameOf(variant.status)}, {"message", variant.remark}};
        if (variant.occupancy)
            entry["occupancy"] = variant.occupancy->fraction();
        if (variant.timing)
            entry["timing"] = jsonOf(*variant.timing, sweep.device);
        if (variant.estimate)
            entry["estimate"] = {{"ms", variant.estimate->milliseconds},
                                 {"limited_by", nameOf(variant.estimate->limit)}};
        json["variants"].push_back(std::move(entry));
    }
    json["agree"] = sweep.count(SweepVariant::Status::Differs) == 0;
    json["best"] = sweep.best() ? valuesOf(*sweep.best()) : Json();
    json["stopped"] = sweep.stopped;
    return textOf(json);
}

std::string listingText(const Listing& listing, const ShownSources& sources) {
    std::string text;
    int quoted = 0;
    for (const ListingLine& line : listing) {
        if (line.sourceLine > 0 && line.sourceLine != quoted) {
            quoted = line.sourceLine;
            const std::string place = fileNumberOf(quoted) > 0 ? sources.placeOf(quoted) : std::to_string(quoted);
            text += formatted("// {}: {}\n", place, trimmed(sources.textOf(quoted)));
        }
        text += line.text + '\n';
    }
    return printable(text);
}

} // namespace kp
