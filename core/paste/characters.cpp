#include "paste/damage.h"
#include "paste/scan.h"
#include "syntax/text.h"

#include <algorithm>
#include <bit>
#include <map>

namespace kp::paste {

namespace {

const Words doubleQuotes = {"“", "”", "„", "″", "＂"};
const Words singleQuotes = {"‘", "’", "′"};

/// All bytes of the UTF-8 character that starts there.
std::string_view characterAt(std::string_view text, std::size_t at) {
    return at < text.size() ? text.substr(at, std::max(1, std::countl_one(static_cast<unsigned char>(text[at])))) : "";
}

/// Calls `visit` with the place of each character outside comments and straight literals. It returns where to go on.
template <class Visit> void forEachInCode(std::string_view text, Visit visit) {
    const Scan scan(text);
    std::size_t at = 0;
    for (std::size_t token = 0; token < scan.size(); ++token) {
        if (scan.is(token, Token::Kind::String) || scan.is(token, Token::Kind::Character))
            continue;
        for (at = std::max(at, scan.begin(token)); at < scan.end(token);)
            at = visit(at);
    }
}

/// The place of the quote that ends a string, or of the end of the line.
std::size_t closingQuote(std::string_view text, std::size_t open, bool mayCurl) {
    std::size_t at = open + characterAt(text, open).size();
    while (at < text.size() && text[at] != '\n' && text[at] != '"' &&
           (!mayCurl || !isOneOf(characterAt(text, at), doubleQuotes)))
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

void straightenQuotes(RepairedText& post) {
    const std::string_view text = post.text();
    std::vector<TextEdit> edits;
    const auto straighten = [&](std::size_t at, Words curled, const char* straight) {
        if (isOneOf(characterAt(text, at), curled))
            edits.push_back({at, characterAt(text, at).size(), straight});
        return at + characterAt(text, at).size();
    };
    const Scan scan(text);
    for (std::size_t token = 0, at = 0; token < scan.size(); ++token) {
        if (scan.is(token, Token::Kind::Character) || scan[token].starts_with("R\""))
            continue;
        for (at = std::max(at, scan.begin(token)); at < scan.end(token);) {
            const std::string_view character = characterAt(text, at);
            const std::size_t next = at + character.size();
            if (character == "\"" || isOneOf(character, doubleQuotes)) {
                // Between straight quotes, a curly one is part of the string and stays.
                const bool isStraight = character == "\"" && characterAt(text, closingQuote(text, at, false)) == "\"";
                straighten(at, doubleQuotes, "\"");
                at = straighten(closingQuote(text, at, !isStraight), doubleQuotes, "\"");
            } else if (const std::size_t close = next + 1 + (characterAt(text, next) == "\\");
                       isOneOf(character, singleQuotes) && isOneOf(characterAt(text, close), singleQuotes)) {
                straighten(at, singleQuotes, "'");
                at = straighten(close, singleQuotes, "'");
            } else {
                at = next;
            }
        }
    }
    post.applyByLine("straightened curly quotes", edits);
}

void replaceSpaces(RepairedText& post) {
    const std::string_view text = post.text();
    std::vector<TextEdit> edits;
    forEachInCode(text, [&](std::size_t at) {
        const std::string_view character = characterAt(text, at);
        if (isOneOf(character,
                    {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200A", "\u202F", "\u3000", "\u2028"}))
            edits.push_back({at, character.size(), " "});
        else if (isOneOf(character, {"\u200B", "\u200C", "\u200D", "\u2060", "\uFEFF", "\u00AD"}))
            edits.push_back({at, character.size(), ""});
        return at + character.size();
    });
    post.apply({{"replaced no-break and invisible spaces", edits}});
}

/// Forums make a dash of "--", and word processors one of " - ".
bool standsForDecrement(std::string_view before, std::string_view after) {
    const std::string_view left = trimmed(before);
    const std::string_view right = trimmed(after);
    if (left.empty() || right.empty())
        return false;
    // After an operand it is a decrement if no other operand follows, as in `i–;`.
    if (isWordPart(left.back()) || left.back() == ']' || left.back() == ')')
        return isOneOf(right.substr(0, 1), {";", ")", ",", "]", ">", "<", "!"}) || right.starts_with("==");
    // Before one it is a decrement where a statement or a condition begins, as in `; –i`.
    const bool leadsName = isLetter(after[0]) || after[0] == '_';
    return leadsName && (isOneOf(left.substr(left.size() - 1), {";", "{", "}", "["}) || left.ends_with("while (") ||
                         left.ends_with("while("));
}

void replaceSigns(RepairedText& post) {
    static const std::map<std::string_view, std::string> signs = {
        {"−", "-"},  {"‐", "-"},  {"‑", "-"},  {"×", "*"},  {"∗", "*"},  {"≤", "<="},
        {"≥", ">="}, {"≠", "!="}, {"；", ";"}, {"，", ","}, {"（", "("}, {"）", ")"},
        {"＝", "="}, {"→", "->"}, {"«", "<<"}, {"»", ">>"}, {"…", "..."}};
    const std::string_view text = post.text();
    std::vector<TextEdit> edits;
    forEachInCode(text, [&](std::size_t at) {
        const std::string_view character = characterAt(text, at);
        const std::size_t next = at + character.size();
        if (character.size() == 1)
            return next;
        if (isOneOf(character, {"–", "—"}))
            edits.push_back(
                {at, character.size(), standsForDecrement(text.substr(0, at), text.substr(next)) ? "--" : "-"});
        else if (signs.contains(character))
            edits.push_back({at, character.size(), signs.at(character)});
        return next;
    });
    post.applyByLine("replaced a typographic dash or sign", edits);
}

void removeEscapes(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> edits;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan[at] == "\\" && scan.touches(at + 1) &&
            std::string_view("_*[]<>#&|(){}+-=").find(scan[at + 1][0]) != npos)
            edits.push_back(scan.replace(at, at, ""));
    }
    post.applyByLine("removed Markdown's backslashes", edits);
}

} // namespace

void restoreCharacters(RepairedText& post) {
    straightenQuotes(post);
    replaceSpaces(post);
    replaceSigns(post);
    removeEscapes(post);
}

} // namespace kp::paste
