#include "compile/program/device_variables.h"

#include "ptx/module.h"
#include "syntax/lexer.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

/// The variable, without its namespace, in nvcc's warnings 20091 and 20092. Empty for any other.
std::string variableIn(std::string_view message) {
    const std::size_t end = message.find("\" cannot be directly ");
    if (end == std::string_view::npos || !message.ends_with("in a host function"))
        return {};
    const std::size_t start = message.find_last_of("\":", end - 1) + 1;
    return std::string(message.substr(start, end - start));
}

std::string withProbes(std::string_view text, int file, const std::set<std::pair<int, std::string>>& uses) {
    const std::vector<Token> tokens = lex(text);
    TextEdits edits(text);
    for (std::size_t at = 2; at < tokens.size(); ++at) {
        const bool isMember = tokens[at - 1].text == "." || tokens[at - 1].text == "->";
        if (isMember || !uses.contains({lineInFileNumber(file, tokens[at].line), std::string(tokens[at].text)}))
            continue;
        std::size_t first = at;
        while (first >= 2 && tokens[first - 1].text == "::")
            first -= tokens[first - 2].kind == Token::Kind::Name ? 2 : 1;
        edits.insertBefore(tokens[first], "__kpad_checked(");
        edits.insertAfter(tokens[at], ")");
    }
    return edits.result();
}

} // namespace

bool probeDeviceVariables(StagedProgram& staged, std::span<const Finding> diagnostics) {
    std::set<std::pair<int, std::string>> uses;
    std::set<int> files;
    for (const Finding& diagnostic : diagnostics) {
        if (std::string name = variableIn(diagnostic.message); !name.empty()) {
            uses.emplace(diagnostic.line, std::move(name));
            files.insert(fileNumberOf(diagnostic.line));
        }
    }
    for (const int file : files) {
        const auto source = std::ranges::find(staged.files, ptx::nameOfUserFile(file), &NamedExpr::name);
        if (source != staged.files.end())
            source->value = withProbes(source->value, file, uses);
    }
    return !uses.empty();
}

} // namespace kp
