#include "paste/damage.h"
#include "paste/scan.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

/// Where the code goes on in a comment that has swallowed it: at the last word that follows another, before the first
/// statement ends.
std::size_t codeInComment(std::string_view comment) {
    const Scan scan(comment);
    std::size_t start = 0;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan.is(at, {"__global__", "__device__", "__shared__", "#"}) ||
            (scan.is(at, {"for", "if", "while"}) && scan[at + 1] == "(") || scan[at] == "}")
            return scan.begin(isQualifier(scan[at - 1]) ? at - 1 : at);
        if (scan.is(at, {";", "{"}))
            return scan.begin(start);
        const bool endsSentence = scan.is(at - 1, {".", ":", "!", "?"}) && !scan.touches(at);
        if (scan.isName(at) && (scan.endsOperand(at - 1) || endsSentence))
            start = at;
    }
    return npos;
}

/// Where a whole function has landed on one line, its first // hides the rest of it.
void endComments(RepairedText& post) {
    const std::string_view text = post.text();
    const Scan scan(text);
    const auto count = [&](std::string_view mark) { return std::ranges::count(scan.tokens(), mark, &Token::text); };
    if (scan.has("__global__") && count("{") == count("}"))
        return;
    std::vector<TextEdit> edits;
    for (const std::string_view line : splitLines(text)) {
        const bool holdsFunction = contains(line, "global") || contains(line, "main(");
        if (!holdsFunction || line.find('{') == npos || line.find('}') == npos)
            continue;
        for (std::size_t at = line.find("//"); at != npos; at = line.find("//", at + 2)) {
            const std::string_view comment = line.substr(at + 2, line.find("//", at + 2) - at - 2);
            const bool isQuoted =
                std::ranges::count(line.substr(0, at), '"') % 2 == 1 || (at > 0 && line[at - 1] == ':');
            if (const std::size_t code = codeInComment(comment); code != npos && !isQuoted)
                edits.push_back({offsetIn(text, comment) + code, 0, "\n"});
        }
    }
    post.applyByLine("ended a comment that had lost its line break", edits);
}

/// The token after a directive that shares its line with more code.
std::size_t endOnOneLine(const Scan& scan, std::size_t hash) {
    const std::size_t lineEnd = scan.nextLine(hash);
    std::size_t at = hash + 2;
    if (scan[hash + 1] == "include") {
        while (scan[hash + 2] == "<" && at < lineEnd && scan[at] != ">")
            ++at;
        return scan[hash + 2] == "<" || scan.is(at, Token::Kind::String) ? at + 1 : at;
    }
    if (scan[hash + 1] == "pragma")
        return scan.is(at, {"unroll", "once"}) ? at + 1 + scan.is(at + 1, Token::Kind::Number) : lineEnd;
    if (scan[hash + 1] != "define")
        return at + scan.is(hash + 1, {"ifdef", "ifndef", "undef"});
    at = scan[at + 1] == "(" && scan.touches(at + 1) ? scan.closing(at + 1) + 1 : at + 1;
    for (const std::size_t value = at; at < lineEnd; at = (scan.is(at, {"(", "[", "{"}) ? scan.closing(at) : at) + 1) {
        // A macro's value ends at the next directive, or where a declaration follows a whole operand.
        const bool followsValue = at > value && (scan.endsOperand(at - 1) || scan.is(at - 1, {"}", ";"}));
        const bool startsDeclaration =
            isTypeWord(scan[at]) || isQualifier(scan[at]) ||
            scan.is(at, {"typedef", "struct", "template", "using", "texture", "enum", "class", "global", "device"});
        if ((scan[at] == "#" && scan.is(at + 1, {"define", "include", "if", "ifdef", "ifndef", "endif"})) ||
            (followsValue && startsDeclaration))
            return at;
    }
    return lineEnd;
}

/// A directive takes the rest of its line, so on a line with code it needs a break before and after it.
void endDirectives(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> edits;
    for (std::size_t first = 0; first < scan.size(); first = scan.nextLine(first)) {
        const Tokens line = scan.tokens(first, scan.nextLine(first));
        const auto has = [&](std::string_view word) { return mentions(line, word); };
        const bool isMacro = scan.spells(first, {"#", "define"}) && scan[first + 3] == "(" && scan.touches(first + 3);
        const bool holdsCode = (has("{") && has("void") && !isMacro) || (scan.spells(first, {"#", "include"}));
        for (std::size_t at = first, ended = first; holdsCode && at < first + line.size(); ++at) {
            if (scan[at] != "#" ||
                !scan.is(at + 1, {"include", "define", "pragma", "ifdef", "ifndef", "undef", "else", "endif"}))
                continue;
            if (at != ended)
                edits.push_back(scan.insertBefore(at, "\n"));
            ended = endOnOneLine(scan, at);
            if (ended < first + line.size() && scan[ended] != ";")
                edits.push_back(scan.insertBefore(ended, "\n"));
            at = ended - 1;
        }
    }
    post.applyByLine("gave a directive a line of its own", edits);
}

/// An old forum put a blank line after every line, which ends a macro early.
void joinMacros(RepairedText& post) {
    const std::string_view text = post.text();
    const std::vector<std::string_view> lines = splitLines(text);
    const auto isBlank = [&](std::size_t at) { return at >= lines.size() || trimmed(lines[at]).empty(); };
    std::vector<Change> changes;
    bool isDoubled = false;
    for (std::size_t at = 0; at + 2 < lines.size(); ++at) {
        if (!trimmed(lines[at]).ends_with('\\'))
            continue;
        if (trimmed(lines[at]).starts_with('#')) {
            isDoubled = isBlank(at + 1) && !isBlank(at + 2) && isBlank(at + 3);
            changes.push_back({.message = "joined the lines of a macro"});
        }
        if (isDoubled && isBlank(at + 1))
            changes.back().edits.push_back({static_cast<std::size_t>(lines[at + 1].end() - text.begin()), 0, "\\"});
    }
    post.apply(changes);
}

} // namespace

void restoreLineEnds(RepairedText& post) {
    endComments(post);
    endDirectives(post);
    joinMacros(post);
}

} // namespace kp::paste
