#include "text_report.h"

#include "explain/run_words.h"
#include "model/kernel_name.h"
#include "model/verdict.h"
#include "model/wording.h"
#include "perf/occupancy.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "terminal.h"

#include <algorithm>

namespace kp {

namespace {

/// Blanks as wide as the line's first characters, however wide the terminal makes a tab.
std::string blanksUnder(std::string_view line, std::size_t characters) {
    std::string blanks;
    for (const char c : line) {
        if (blanks.size() < characters && (c & 0xC0) != 0x80)
            blanks += c == '\t' ? '\t' : ' ';
    }
    return blanks;
}

std::string quoteLine(const ShownSources& sources, const std::string& file, int number, int column) {
    constexpr std::size_t longest = 400;
    const std::string line = sources.textOf(file, number);
    if (line.empty() || line.size() > longest)
        return {};
    std::string quote = styled(Style::Faint, formatted("{:5} | ", number)) + printable(line) + '\n';
    if (column > 0)
        quote += styled(Style::Faint, "      | ") + blanksUnder(line, column - 1) + styled(Style::Good, "^") + '\n';
    return quote;
}

std::string describeFinding(const Finding& finding, const ShownSources& sources) {
    std::string place = sources.pathOf(finding.file);
    if (finding.line > 0)
        place += formatted(":{}", finding.line);
    if (finding.line > 0 && finding.column > 0)
        place += formatted(":{}", finding.column);
    const Style severity = finding.severity == Severity::Error ? Style::Error : Style::Warning;
    std::string description =
        formatted("{}: {}: {} {}\n", styled(Style::Bold, place), styled(severity, nameOf(finding.severity)),
                  styled(Style::Bold, finding.message), styled(Style::Faint, formatted("[{}]", nameOf(finding.kind))));
    description += quoteLine(sources, finding.file, finding.line, finding.column);
    const bool spansFiles = finding.otherLine > 0 && finding.otherFile != finding.file;
    if (spansFiles)
        description += styled(Style::Faint, formatted("  in {}:", sources.pathOf(finding.otherFile))) + '\n';
    if (spansFiles || finding.otherLine != finding.line)
        description += quoteLine(sources, finding.otherFile, finding.otherLine, 0);
    if (!finding.hint.empty() && !(finding.fix && finding.fix->label == finding.hint))
        description += formatted("  {} {}\n", styled(Style::Good, "hint:"), printable(finding.hint));
    if (finding.fix)
        description += formatted("  {} {}\n", styled(Style::Good, "fix:"), printable(finding.fix->label));
    return description;
}

std::string describeLaunch(const LaunchSummary& launch, const Outcome& outcome) {
    std::string text = formatted("{}: grid {}, block {}", shortKernelName(launch.kernel), formatExtents(launch.grid),
                                 formatExtents(launch.block));
    const Kernel* kernel = findKernel(outcome.program, launch.kernel);
    if (kernel) {
        text += formatted(", {} a thread", counted(kernel->registers, "register"));
        if (kernel->spilledBytes > 0)
            text += formatted(" and {} spilled", formatBytes(kernel->spilledBytes));
        if (kernel->staticSharedBytes > 0)
            text += formatted(", {} of static shared memory", formatBytes(kernel->staticSharedBytes));
    }
    if (launch.sharedBytes > 0)
        text += formatted(", {} of dynamic shared memory", formatBytes(launch.sharedBytes));
    if (const std::optional<Occupancy> occupancy = occupancyOf(launch, kernel, outcome.device))
        text += "\n  occupancy " + describeOccupancy(*occupancy);
    return text + '\n';
}

std::string describeRun(const Outcome& outcome) {
    const Report& report = outcome.report;
    std::string text =
        formatted("Compiled for {} in {}\n", outcome.device.name, formatDuration(outcome.program.milliseconds));
    if (!outcome.ran)
        return text;
    const std::string time = describeTime(report, outcome.device);
    text += describeEnding(report) + '\n' + (time.empty() ? "" : time + '\n');
    for (const BufferResult& buffer : report.buffers) {
        if (buffer.comparedCells > 0 && buffer.mismatches == 0)
            text += formatted("{}: {} in {}\n", buffer.layout.name, describeMatch(buffer),
                              counted(buffer.comparedCells, "cell"));
    }
    return text;
}

std::string describeVerdict(const RunVerdict& verdict) {
    using enum RunVerdict::Kind;
    std::string text;
    for (const std::string& limit : verdict.limits)
        text += printable(limit) + '\n';
    const Style style = verdict.kind == Clean           ? Style::Good
                        : verdict.kind >= ProgramFailed ? Style::Error
                                                        : Style::Warning;
    return text + styled(style, verdict.headline) + '\n';
}

} // namespace

std::string describeFindings(std::span<const Finding> findings, const ShownSources& sources) {
    std::string description;
    for (const Finding& finding : findings)
        description += describeFinding(finding, sources);
    return description;
}

std::string describeOutcome(const Outcome& outcome) {
    std::string text;
    if (outcome.program.compiled) {
        for (const LaunchSummary& launch : outcome.report.launches)
            text += launch.evaluated ? describeLaunch(launch, outcome) : "";
        if (!outcome.program.note.empty())
            text += outcome.program.note + '\n';
        text += describeRun(outcome);
    }
    return printable(text) + describeVerdict(verdictOf(outcome.report));
}

RunControl shownInStatusLine(const std::stop_token& stop) {
    return {.stop = stop, .onProgress = [](const Progress& progress) { showStatusLine(describeProgress(progress)); }};
}

std::string describeDevices(const DeviceList& list) {
    std::size_t idWidth = 12;
    std::size_t nameWidth = 0;
    for (const DeviceInfo& device : list.devices) {
        idWidth = std::max(idWidth, device.id.size() + 1);
        nameWidth = std::max(nameWidth, device.name.size());
    }
    const auto row = [&](const auto&... cells) {
        return formatted("{2:<{0}} {3:<{1}}  {4:>4}  {5:>3}  {6:>9}  {7:>13}  {8:>12}  {9}\n", idWidth, nameWidth,
                         cells...);
    };
    std::string text = row("--device", "name", "cc", "SMs", "memory", "threads/block", "shared/block", "watchdog");
    for (const DeviceInfo& device : list.devices) {
        text += row(device.id, device.name,
                    formatted("{}.{}", device.computeCapability / 10, device.computeCapability % 10),
                    device.multiprocessors, formatBytes(device.memoryBytes), withCommas(device.maxThreadsPerBlock),
                    formatBytes(device.sharedBytesPerBlockOptIn), device.hasWatchdog ? "yes" : "no");
    }
    if (!list.whyNoGpu.empty())
        text += formatted("\n{}\n", list.whyNoGpu);
    return printable(text);
}

} // namespace kp
