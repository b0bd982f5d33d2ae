#include "profile_report.h"

#include "model/wording.h"
#include "perf/profile_words.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "terminal.h"

#include <algorithm>
#include <array>
#include <utility>

namespace kp {

namespace {

constexpr std::size_t columns = 8;
using Row = std::array<std::string, columns>;

std::string unlessZero(std::int64_t count) { return count == 0 ? "" : withCommas(count); }

std::string withExcess(std::int64_t cost, double excess) {
    return excess >= notableExcess ? formatted("({:.2g}x) {}", excess, withCommas(cost)) : unlessZero(cost);
}

Row rowOf(const LineProfile& line) {
    return {std::to_string(ownLineOf(line.line)),   withCommas(line.instructions),
            formatted("{:.1f}", activeLanes(line)), unlessZero(line.divergentBranches),
            unlessZero(line.globalRequests),        withExcess(line.globalSectors, sectorExcess(line)),
            unlessZero(line.sharedRequests),        withExcess(line.sharedWavefronts, wavefrontExcess(line))};
}

std::string shortened(std::string_view code) {
    constexpr std::size_t longest = 44;
    if (code.size() <= longest)
        return std::string(code);
    std::size_t end = longest - 1;
    while (end > 0 && (code[end] & 0xC0) == 0x80)
        --end;
    return std::string(code.substr(0, end)) + "…";
}

std::string tableOf(std::span<const LineProfile> lines, const ShownSources& sources) {
    constexpr std::size_t headings = 2;
    std::vector<Row> rows{
        {"", "", "active", "divergent", "global", "", "shared", ""},
        {"line", "instructions", "lanes", "branches", "requests", "sectors", "requests", "wavefronts"}};
    std::ranges::transform(lines, std::back_inserter(rows), rowOf);
    std::array<std::size_t, columns> widths{};
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < columns; ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    int shownFile = 0;
    std::string table;
    for (std::size_t place = 0; place < rows.size(); ++place) {
        std::string text;
        for (std::size_t column = 0; column < columns; ++column)
            text += formatted("{:>{}}  ", rows[place][column], widths[column]);
        if (place < headings) {
            table += styled(Style::Bold, text.substr(0, text.find_last_not_of(' ') + 1)) + '\n';
            continue;
        }
        const LineProfile& line = lines[place - headings];
        if (std::exchange(shownFile, fileNumberOf(line.line)) != fileNumberOf(line.line))
            table += styled(Style::Bold, sources.pathOf(fileNameOf(line.line, sources.files)) + ':') + '\n';
        const bool wastes = std::max(sectorExcess(line), wavefrontExcess(line)) >= notableExcess;
        table += styled(wastes ? Style::Warning : Style::Plain, text) +
                 styled(Style::Faint, shortened(trimmed(sources.textOf(line.line)))) + '\n';
    }
    return table;
}

} // namespace

std::string describeProfile(std::span<const LineProfile> lines, const ShownSources& sources) {
    if (lines.empty())
        return {};
    std::string text = "Profile of the optimised code, counted on the simulator:\n" + tableOf(lines, sources);
    for (const LineProfile& line : lines) {
        for (const WarpRequest& example : line.examples) {
            if (example.cost <= example.idealCost)
                continue;
            text += styled(Style::Bold, sources.placeOf(line.line) + ": ") +
                    printable(formatted("{}: {}\n", titleOf(example), explainCost(example)));
            if (const std::string hint = hintFor(example); !hint.empty())
                text += formatted("  {} {}\n", styled(Style::Good, "hint:"), hint);
        }
    }
    return text;
}

} // namespace kp
