#include "editor/builtins.h"

#include "syntax/text.h"
#include "syntax/tokens.h"

#include <QResource>

namespace kp::gui {
namespace {

std::string_view declaredName(std::string_view declaration) {
    const std::vector<Token> tokens = lex(declaration);
    return mentions(tokens, "<<<") ? "<<<" : tokens[placeOfWord(tokens, "(") - 1].text;
}

std::map<std::string, Explanation, std::less<>> readBuiltIns() {
    constexpr std::string_view separator = " | ";
    const std::string text = QResource(":/editor/builtins.txt").uncompressedData().toStdString();
    std::map<std::string, Explanation, std::less<>> all;
    for (const std::string_view line : splitLines(text)) {
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::string_view declaration = line.substr(0, line.find(separator));
        const std::string_view sentence = line.substr(declaration.size() + separator.size());
        all.emplace(declaredName(declaration), Explanation{std::string(declaration), std::string(sentence)});
    }
    return all;
}

} // namespace

const std::map<std::string, Explanation, std::less<>>& builtIns() {
    static const auto all = readBuiltIns();
    return all;
}

} // namespace kp::gui
