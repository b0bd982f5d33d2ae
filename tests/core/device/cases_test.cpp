// Runs the playgrounds of tests/cases; its README explains the tables.
#include "formats/data/npy.h"
#include "formats/toml.h"
#include "platform/files.h"
#include "support/playground_run.h"
#include "syntax/text.h"

#include <algorithm>
#include <cstring>
#include <gmock/gmock.h>

namespace kp {
namespace {

struct Case {
    std::filesystem::path folder;
    std::string name;
    toml::table table;
    bool onGpu = false;

    std::string answer(const std::string& ending) const {
        return readFile(folder / "answers" / (name + "." + ending), 1 << 24);
    }
    const toml::array& list(std::string_view key) const {
        static const toml::array none;
        return table[key].is_array() ? *table[key].as_array() : none;
    }
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(const Case& example, std::ostream* out) { *out << example.name << (example.onGpu ? "_gpu" : "_sim"); }

std::vector<Case> casesIn(const std::string& group) {
    const std::filesystem::path folder = KERNELPAD_SOURCE_DIR "/tests/cases/" + group;
    std::vector<Case> cases;
    for (const auto& [name, table] : toml::parse_file((folder / "expected.toml").string())) {
        cases.push_back({folder, std::string(name.str()), *table.as_table()});
        if (!cases.back().table.contains("only"))
            cases.push_back({folder, std::string(name.str()), *table.as_table(), true});
    }
    return cases;
}

template <class T> bool allows(const toml::node& wanted, const T& seen) {
    const toml::array* choices = wanted.as_array();
    return choices ? std::any_of(choices->begin(), choices->end(),
                                 [&](const toml::node& choice) { return choice.value<T>() == seen; })
                   : wanted.value<T>() == seen;
}

bool fits(std::string_view key, const toml::node& wanted, const Finding& finding) {
    if (key == "block" || key == "thread") {
        const toml::array& place = *wanted.as_array();
        return (key == "block" ? finding.block : finding.thread) ==
               Dim3{place[0].value_or(0), place[1].value_or(0), place[2].value_or(0)};
    }
    const std::map<std::string_view, std::string_view> texts{{"kind", nameOf(finding.kind)},
                                                             {"severity", nameOf(finding.severity)},
                                                             {"buffer", finding.buffer},
                                                             {"kernel", finding.kernel},
                                                             {"cuda_error", finding.cudaError}};
    if (texts.contains(key))
        return allows(wanted, texts.at(key));
    const std::map<std::string_view, std::optional<std::int64_t>> numbers{
        {"line", finding.line},          {"other_line", finding.otherLine},
        {"index", finding.index},        {"row", finding.row},
        {"count", finding.count},        {"launch", finding.launch},
        {"iteration", finding.iteration}};
    // Only a finding about two threads may name its lines in either order.
    const bool hasTwoSides = finding.kind == FindingKind::Race || finding.kind == FindingKind::BarrierDivergence;
    return (numbers.at(key) && allows(wanted, *numbers.at(key))) ||
           (key == "line" && hasTwoSides && allows<std::int64_t>(wanted, finding.otherLine));
}

void expectFindings(const Case& example, const PlaygroundRun& run) {
    for (const toml::node& entry : example.list("findings")) {
        const toml::table& wanted = *entry.as_table();
        EXPECT_TRUE(std::ranges::any_of(run.report.findings,
                                        [&](const Finding& finding) {
                                            return std::all_of(wanted.begin(), wanted.end(), [&](const auto& field) {
                                                return fits(field.first.str(), field.second, finding);
                                            });
                                        }))
            << "lacks " << wanted << "\nhas " << run.findingsText();
    }
    for (const Finding& finding : run.report.findings) {
        const toml::array& wanted = example.list("findings");
        const bool isWanted = std::any_of(wanted.begin(), wanted.end(), [&](const toml::node& entry) {
            return fits("kind", entry.as_table()->at("kind"), finding);
        });
        EXPECT_TRUE(isWanted || allows(example.list("allow"), nameOf(finding.kind))) << run.findingsText();
    }
}

void expectBuffer(const Case& example, const PlaygroundRun& run, const std::string& buffer, double tolerance) {
    const NumberTable answer = readNpy(example.answer(buffer + ".npy"));
    NumberTable result = answer;
    result.bytes = run.bytes(buffer);
    ASSERT_EQ(result.bytes.size(), answer.bytes.size()) << buffer;
    for (std::size_t index = 0; index < answer.count(); ++index) {
        const double got = result.at(index).real();
        const double wanted = answer.at(index).real();
        const bool isClose =
            isFloating(answer.leaf.scalar) && std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
        ASSERT_TRUE(result.at(index).bits == answer.at(index).bits || isClose ||
                    (std::isnan(got) && std::isnan(wanted)))
            << buffer << "[" << index << "] is " << got << ", not " << wanted;
    }
}

void runCase(const Case& example, const Target& target) {
    SCOPED_TRACE(target.label);
    const toml::table& table = example.table;
    const PlaygroundRun run(readFile(example.folder / table["file"].value_or(example.name + ".cu"), 1 << 20), target,
                            [&](RunRequest& request) {
                                if (table.contains("profile"))
                                    request.device = "sim:" + table["profile"].value_or(std::string());
                                const toml::array& flags = example.list("flags");
                                for (std::size_t at = 0; at < flags.size(); at += 2) {
                                    const std::string value = flags[at + 1].value_or("");
                                    if (flags[at].value_or(std::string()) == "--timeout")
                                        request.timeoutSeconds = std::stod(value);
                                    else
                                        findNamed(request.setup.values, value.substr(0, value.find('=')))->value =
                                            value.substr(value.find('=') + 1);
                                }
                            });
    expectFindings(example, run);
    for (const toml::node& text : example.list("prints"))
        EXPECT_THAT(run.report.output, testing::HasSubstr(text.value_or("")));
    if (table.contains("output")) {
        const std::string answer = example.answer("output.txt");
        EXPECT_THAT(splitLines(run.report.output), testing::UnorderedElementsAreArray(splitLines(answer)));
    }
    if (const toml::array& range = example.list("iterations"); !range.empty()) {
        EXPECT_THAT(run.report.loop.iterations,
                    testing::AllOf(testing::Ge(range.front().value_or(0)), testing::Le(range.back().value_or(0))));
    }
    if (const toml::table* buffers = table["compare"].as_table(); buffers && !run.report.buffers.empty()) {
        for (const auto& [buffer, tolerance] : *buffers)
            expectBuffer(example, run, std::string(buffer.str()), tolerance.value_or(0.0));
    }
}

class Cases : public testing::TestWithParam<Case> {};

TEST_P(Cases, GivesWhatItMust) {
    const Case& example = GetParam();
    std::vector<Target> targets = bothDevices();
    std::ranges::copy(simulatorTunings(), std::back_inserter(targets));
    const bool waitsForTimeLimit = allows(example.list("flags"), std::string_view("--timeout"));
    for (const Target& target : targets) {
        const bool needsChecks = !example.list("findings").empty();
        if (target.isGpu() != example.onGpu || (needsChecks && !target.checks) ||
            (waitsForTimeLimit && target.label != "sim"))
            continue;
        if (const std::string why = whyMissing(target); !why.empty())
            GTEST_SKIP() << why;
        runCase(example, target);
    }
}

INSTANTIATE_TEST_SUITE_P(Conformance, Cases, testing::ValuesIn(casesIn("conformance")),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Hardware, Cases, testing::ValuesIn(casesIn("hardware")), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Faults, Cases, testing::ValuesIn(casesIn("faults")), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Format, Cases, testing::ValuesIn(casesIn("format")), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Programs, Cases, testing::ValuesIn(casesIn("programs")), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Textbook, Cases, testing::ValuesIn(casesIn("textbook")), testing::PrintToStringParamName());

} // namespace
} // namespace kp
