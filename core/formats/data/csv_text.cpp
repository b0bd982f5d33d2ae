#include "formats/data/csv_text.h"

#include "syntax/text.h"

#include <algorithm>
#include <array>

namespace kp {

namespace {

/// Spreadsheets work out a cell that begins with one of these, in quotes or not.
bool beginsFormula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
    return std::ranges::any_of(std::array{"=", "+", "-", "@", "＝", "＋", "－", "＠"},
                               [&](const char* sign) { return text.starts_with(sign); });
}

} // namespace

std::string csvTextCell(std::string_view text) {
    std::string line = printable(text);
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
    std::string cell = "\"";
    for (std::size_t at = 0; at < line.size(); ++at) {
        // Where the semicolon is the separator, a cell begins after each of those too.
        if ((at == 0 || line[at - 1] == ';') && beginsFormula(std::string_view(line).substr(at)))
            cell += '\'';
        cell.append(line[at] == '"' ? 2 : 1, line[at]);
    }
    return cell + '"';
}

} // namespace kp
