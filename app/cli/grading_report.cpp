#include "grading_report.h"

#include "formats/data/csv_text.h"
#include "formats/report_json.h"
#include "model/wording.h"
#include "platform/format.h"
#include "shown_sources.h"
#include "syntax/text.h"

#include <nlohmann/json.hpp>

namespace kp {

namespace {

using Json = nlohmann::ordered_json;

std::int64_t countOf(const GradedFile& file, Grade verdict) {
    return std::ranges::count(file.runs, verdict, &GradedRun::verdict);
}

/// A file's name could otherwise forge a row.
std::string onOneLine(std::string_view text) {
    std::string line = printable(text);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return line;
}

std::string row(std::size_t nameWidth, const std::array<std::string, 6>& cells) {
    const std::string text = formatted("{:<{}}  {:<11} {:>6}  {:>12}  {:>14}  {}", onOneLine(cells[0]), nameWidth,
                                       cells[1], cells[2], cells[3], cells[4], onOneLine(cells[5]));
    return text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
}

Json verdictJson(const GradedRun& run) {
    Json values = Json::object();
    for (const NamedExpr& value : run.values)
        values[value.name] = value.value;
    Json goals = Json::object();
    for (const Goal& goal : run.goals)
        goals[std::string(goal.kind->key)] = {{"most", goal.most},
                                              {"measured", goal.measured ? Json(*goal.measured) : Json()}};
    return {{"verdict", nameOf(run.verdict)},
            {"message", run.message},
            {"values", values},
            {"private", run.isPrivate},
            {"goals", goals},
            {"shared_bytes", run.sharedBytes ? Json(*run.sharedBytes) : Json()},
            {"global_sectors", run.globalSectors ? Json(*run.globalSectors) : Json()}};
}

std::string escaped(std::string_view text) {
    std::string xml = printable(text);
    // The last two are characters that XML forbids.
    for (const auto& [plain, coded] :
         std::initializer_list<std::pair<std::string_view, std::string_view>>{{"&", "&amp;"},
                                                                              {"<", "&lt;"},
                                                                              {">", "&gt;"},
                                                                              {"\"", "&quot;"},
                                                                              {"\uFFFE", "\uFFFD"},
                                                                              {"\uFFFF", "\uFFFD"}}) {
        for (std::size_t at = xml.find(plain); at != std::string::npos; at = xml.find(plain, at + coded.size()))
            xml.replace(at, plain.size(), coded);
    }
    return xml;
}

std::string junitCase(const GradedFile& file, const GradedRun& run) {
    std::string xml =
        formatted("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n", escaped(file.name),
                  escaped(run.values.empty() ? file.name : run.setting()), run.outcome.totalMilliseconds / 1000);
    std::string findings;
    for (const Finding& finding : run.outcome.report.findings)
        findings += formatted("{}{}: {}: {}\n", ShownSources{.mainName = file.name}.pathOf(finding.file),
                              finding.line > 0 ? formatted(":{}", finding.line) : "", nameOf(finding.severity),
                              finding.message);
    if (run.verdict != Grade::Passed) {
        const bool wasJudged = run.verdict != Grade::NotRun && run.verdict != Grade::Unreadable;
        xml += formatted("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n", wasJudged ? "failure" : "error",
                         nameOf(run.verdict), escaped(run.message), escaped(findings));
    } else if (run.sharedBytes && run.globalSectors) {
        xml += formatted("      <system-out>shared bytes: {}\nglobal sectors: {}\n{}</system-out>\n", *run.sharedBytes,
                         *run.globalSectors, escaped(findings));
    }
    return xml + "    </testcase>\n";
}

} // namespace

std::string tableHead(std::size_t nameWidth) {
    return row(nameWidth, {"file", "verdict", "passed", "shared bytes", "global sectors", ""});
}

std::string tableRow(const GradedFile& file, std::size_t nameWidth) {
    const GradedRun& run = file.decisiveRun();
    const auto figure = [](std::optional<std::int64_t> number) { return number ? withCommas(*number) : "-"; };
    const bool namesSize = run.verdict != Grade::Passed && !run.values.empty() &&
                           (run.outcome.ran || countOf(file, run.verdict) < std::ssize(file.runs));
    return row(nameWidth, {file.name, std::string(nameOf(run.verdict)),
                           formatted("{}/{}", countOf(file, Grade::Passed), file.runs.size()), figure(run.sharedBytes),
                           figure(run.globalSectors), (namesSize ? run.setting() + ": " : "") + run.message});
}

std::string jsonLine(const GradedFile& file) {
    const GradedRun& decisive = file.decisiveRun();
    Json json{{"file", file.name}};
    json.update(verdictJson(decisive));
    for (const GradedRun& run : file.runs)
        json["runs"].push_back(verdictJson(run));
    if (!decisive.outcome.device.id.empty())
        json.update(Json::parse(outcomeJson(decisive.outcome, {}, file.input.repairs())));
    else
        json["findings"] = Json::array();
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string csvRow(const GradedFile& file) {
    const GradedRun& run = file.decisiveRun();
    const auto figure = [](std::optional<std::int64_t> number) { return number ? std::to_string(*number) : ""; };
    return formatted("{},{},{},{},{},{},{},{}\n", csvTextCell(file.name), nameOf(run.verdict),
                     countOf(file, Grade::Passed), file.runs.size(), figure(run.sharedBytes), figure(run.globalSectors),
                     csvTextCell(run.setting()), csvTextCell(run.message));
}

std::string junitSuite(const GradedFile& file) {
    std::string xml = formatted("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                                escaped(file.name), file.runs.size(),
                                countOf(file, Grade::MissedGoal) + countOf(file, Grade::Incomplete) +
                                    countOf(file, Grade::Failed) + countOf(file, Grade::Rejected),
                                countOf(file, Grade::NotRun) + countOf(file, Grade::Unreadable));
    for (const GradedRun& run : file.runs)
        xml += junitCase(file, run);
    return xml + "  </testsuite>\n";
}

} // namespace kp
