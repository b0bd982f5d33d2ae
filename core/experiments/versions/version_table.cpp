#include "experiments/versions/version_table.h"

#include "formats/data/csv_text.h"
#include "model/wording.h"
#include "perf/estimate_words.h"
#include "platform/format.h"
#include "syntax/line_diff.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// "1.05 M": they come from a sample, so more digits would say nothing.
std::string roundedCount(double count) {
    std::size_t thousands = 0;
    for (; count >= 999.5 && thousands < 4; ++thousands)
        count /= 1000;
    return formatted("{:.3g}{}", thousands == 0 ? std::round(count) : count,
                     std::array{"", " k", " M", " G", " T"}.at(thousands));
}

std::string timesAs(double factor) {
    return factor < 99.5 ? formatted("{:.3g}", factor) : withCommas(std::llround(factor));
}

std::string resultOf(const Version& version) {
    switch (version.result) {
    case Version::Result::Baseline: return "baseline";
    case Version::Result::Agrees: return "agree";
    case Version::Result::Fails: return "fails: " + version.remark;
    case Version::Result::Differs: return version.remark;
    case Version::Result::NotCompared: break;
    }
    return version.remark.empty() ? "not compared" : "not fully compared: " + version.remark;
}

std::string asMarkdownText(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("\\`*_[]<>|&~!#$").find(letter) != std::string_view::npos)
            escaped += '\\';
        escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
    }
    return escaped;
}

/// The count of the line that has changed most, if that is by a fifth.
std::optional<LineChange> changeOf(const LineProfile& before, LineProfile now, double allInstructions) {
    // The optimiser moves a few instructions from line to line at any edit.
    if (static_cast<double>(std::abs(now.instructions - before.instructions)) < allInstructions / 20)
        now.instructions = before.instructions;
    constexpr double notable = 1.2;
    std::optional<LineChange> change;
    double largest = notable;
    for (const auto& [name, count] : {std::pair{"sectors", &LineProfile::globalSectors},
                                      {"wavefronts", &LineProfile::sharedWavefronts},
                                      {"instructions", &LineProfile::instructions}}) {
        const auto was = static_cast<double>(before.*count);
        const auto is = static_cast<double>(now.*count);
        if (const double factor = was > 0 && is > 0 ? std::max(was / is, is / was) : 1; factor > largest) {
            largest = factor;
            change = {now.line,
                      formatted("{} {} {}", name, is < was ? "÷" : "×",
                                factor < 9.95 ? formatted("{:.2g}", factor) : withCommas(std::llround(factor))),
                      is / was};
        }
    }
    return change;
}

} // namespace

bool hasOtherSize(const Version& version, const Version& baseline) {
    return version.figures && baseline.figures && version.size != baseline.size;
}

std::optional<double> speedUpOf(const Version& version, const Version& baseline) {
    const std::optional<VersionFigures>& own = version.figures;
    const std::optional<VersionFigures>& base = baseline.figures;
    if (!own || !base || own->isLowerBound || base->isLowerBound || own->isMeasured != base->isMeasured ||
        own->device != base->device || hasOtherSize(version, baseline))
        return std::nullopt;
    return base->milliseconds / own->milliseconds;
}

VersionCells cellsOf(const Version& version, const Version& baseline) {
    if (!version.figures)
        return {version.name, "", "", "", "", "", "", "", resultOf(version)};
    const VersionFigures& figures = *version.figures;
    const std::optional<double> speedUp = speedUpOf(version, baseline);
    return {version.name,
            figures.isMeasured ? formatDuration(figures.milliseconds)
                               : formatEstimated(figures.milliseconds, figures.isLowerBound),
            speedUp                           ? timesAs(*speedUp) + "×"
            : hasOtherSize(version, baseline) ? "other size"
                                              : "",
            std::string(phraseOf(figures.limit)),
            formatted("{:.0f}%", 100 * figures.occupancy),
            roundedCount(figures.work.sectors),
            roundedCount(figures.work.wavefronts),
            roundedCount(figures.work.instructions),
            resultOf(version)};
}

std::string captionOf(std::span<const Version> versions) {
    const auto last = std::find_if(versions.rbegin(), versions.rend(),
                                   [](const Version& version) { return version.figures.has_value(); });
    if (last == versions.rend())
        return {};
    const auto isMostlyLaunch = [](const Version& version) {
        return !version.figures || version.figures->limit == Limit::Launch;
    };
    const std::string advice = std::ranges::all_of(versions, isMostlyLaunch)
                                   ? "At this size the launch takes most of the time, so compare at a larger one. "
                                   : "";
    if (last->figures->isMeasured)
        return advice +
               "The times are measured on the GPU. The limits and counts are estimated from a sample of blocks.";
    const Estimate ofCard{.device = last->figures->device};
    return formatted("{}The times are for the {}. {}", advice, nameOfCard(ofCard.device), notesOf(ofCard).front());
}

std::string versionsAsMarkdown(std::span<const Version> versions) {
    std::string text =
        formatted("| {} |\n| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: | --- |\n",
                  joined(std::vector<std::string>(versionHeadings.begin(), versionHeadings.end()), " | "));
    for (const Version& version : versions) {
        VersionCells cells = cellsOf(version, versions.front());
        std::ranges::transform(cells, cells.begin(), asMarkdownText);
        text += formatted("| {} |\n", joined(cells, " | "));
    }
    return formatted("{}\n{}\n", text, captionOf(versions));
}

std::string versionsAsCsv(std::span<const Version> versions) {
    std::string text =
        "version,ms,time_is,speed_up,limited_by,occupancy,sectors,wavefronts,instructions,result,remark\n";
    for (const Version& version : versions) {
        std::string numbers = ",,,,,,,";
        if (const std::optional<VersionFigures>& figures = version.figures) {
            const std::optional<double> speedUp = speedUpOf(version, versions.front());
            numbers =
                formatted("{:.4g},{},{},{},{:.3g},{:.0f},{:.0f},{:.0f}", figures->milliseconds,
                          figures->isMeasured     ? "measured"
                          : figures->isLowerBound ? "lower bound"
                                                  : "estimated",
                          speedUp ? formatted("{:.3g}", *speedUp) : "", nameOf(figures->limit), figures->occupancy,
                          figures->work.sectors, figures->work.wavefronts, figures->work.instructions);
        }
        text += formatted("{},{},{},{}\n", csvTextCell(version.name), numbers, nameOf(version.result),
                          csvTextCell(version.remark));
    }
    return text;
}

std::vector<LineChange> changesSince(const Version& earlier, const Version& now) {
    std::vector<LineChange> changes;
    if (!earlier.figures || !now.figures || hasOtherSize(now, earlier))
        return changes;
    const std::vector<DiffLine> diff = diffLines(earlier.source, now.source);
    const auto kept =
        std::ranges::count_if(diff, [](const DiffLine& line) { return line.before != 0 && line.after != 0; });
    if (const bool isAnotherSource = 4 * kept < std::ssize(diff); isAnotherSource)
        return changes;
    const std::vector<int> origins = earlierLines(diff);
    const std::vector<LineProfile>& before = earlier.figures->lines;
    for (const LineProfile& line : now.figures->lines) {
        if (line.line >= std::ssize(origins))
            continue;
        const auto was = std::ranges::find(before, origins[line.line], &LineProfile::line);
        if (was == before.end())
            changes.push_back({line.line, "new"});
        else if (std::optional<LineChange> change = changeOf(*was, line, now.figures->work.instructions))
            changes.push_back(std::move(*change));
    }
    return changes;
}

} // namespace kp
