#include "paste/damage.h"
#include "paste/scan.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

std::string_view meaningOfEntity(std::string_view name) {
    struct Entity {
        Words names;
        std::string_view meaning;
    };
    static const Entity entities[] = {
        {{"lt", "#60", "#060", "#x3c"}, "<"},
        {{"gt", "#62", "#062", "#x3e"}, ">"},
        {{"amp", "#38", "#038", "#x26"}, "&"},
        {{"quot", "#34", "#034", "#x22", "ldquo", "rdquo", "#8220", "#8221", "#8243"}, "\""},
        {{"apos", "#39", "#039", "#x27", "lsquo", "rsquo", "#8216", "#8217"}, "'"},
        {{"nbsp", "#160", "#xa0", "#32", "#x20"}, " "},
        {{"ndash", "#8211"}, "–"},
        {{"hellip", "#8230"}, "..."},
        {{"times", "#215", "#42", "ast"}, "*"},
        {{"#91", "#091", "lsqb"}, "["},
        {{"#93", "#093", "rsqb"}, "]"},
        {{"#40"}, "("},
        {{"#41"}, ")"},
        {{"#123"}, "{"},
        {{"#125"}, "}"},
        {{"#95"}, "_"},
        {{"#35"}, "#"},
        {{"#37"}, "%"},
        {{"#43"}, "+"},
        {{"#61", "#x3d"}, "="},
        {{"#47", "#x2f"}, "/"},
        {{"#92", "#092"}, "\\"},
        {{"#124"}, "|"},
        {{"#33"}, "!"}};
    for (const auto& [names, meaning] : entities) {
        if (isOneOf(lowerCase(name), names))
            return meaning;
    }
    return {};
}

/// "a &lt;" is also C++, but only where lt is a variable.
bool hasEntitiesInCode(const Scan& scan) {
    std::set<std::string_view> entities, variables;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan[at] == "#" && scan[at - 1] == "&" && scan.touches(at))
            return true;
        if (scan.is(at, {"lt", "gt", "amp", "quot", "nbsp"}))
            (scan.is(at - 1, {"&", "&&", ";"}) && scan.touches(at) && scan[at + 1] == ";" ? entities : variables)
                .insert(scan[at]);
    }
    return !std::ranges::includes(variables, entities);
}

void decodeEntities(RepairedText& post) {
    if (!hasEntitiesInCode(Scan(post.text())))
        return;
    const std::string_view text = post.text();
    std::vector<TextEdit> edits;
    for (std::size_t at = text.find('&'); at != npos; at = text.find('&', at + 1)) {
        // Text that was escaped twice has &amp;lt; for <.
        std::size_t end = at + 1;
        std::string_view meaning = "&";
        while (meaning == "&") {
            const std::size_t length = text.substr(end, 8).find(';');
            if (length == npos || meaningOfEntity(text.substr(end, length)).empty())
                break;
            meaning = meaningOfEntity(text.substr(end, length));
            end += length + 1;
        }
        if (end > at + 1)
            edits.push_back({at, end - at, std::string(meaning)});
    }
    post.applyByLine("decoded HTML entities", edits);
}

/// The last token of the tag that starts here; 0 for none.
std::size_t tagEnd(const Scan& scan, std::size_t at, const std::string& lowerText) {
    const bool isHtml = scan[at] == "<";
    const bool closes = scan[at + 1] == "/";
    const std::size_t nameAt = at + 1 + closes;
    const std::string name = lowerCase(scan[nameAt]);
    const bool isKnown =
        isHtml
            ? isOneOf(name, {"pre", "code", "span", "div", "p", "br", "b", "i", "em", "strong", "font", "blockquote"})
            : isOneOf(name, {"code", "codebox", "quote", "b", "i", "u", "font", "color", "size", "indent", "cpp", "c",
                             "sourcecode", "php", "url"});
    if (!scan.touches(at + 1) || !isKnown)
        return 0;
    std::size_t last = nameAt + 1;
    const bool hasAttributes = scan[last] == "=" || (scan.isName(last) && scan[last + 1] == "=");
    const std::string_view mark = isHtml ? ">" : "]";
    while ((hasAttributes || scan[last] == "/") && scan.line(last) == scan.line(at) && !scan[last].starts_with(mark))
        ++last;
    if (!scan[last].starts_with(mark))
        return 0;
    // a[i] and a[size] are no tags. So one that opens needs its closing tag, and after an operand more than one letter.
    const bool followsOperand = !scan.startsLine(at) && scan.endsOperand(at - 1);
    const bool needsNoClosing = name == "br" || (scan.startsLine(at) && name.starts_with("code"));
    if (closes || (!followsOperand && needsNoClosing))
        return last;
    const bool isClosed = lowerText.find((isHtml ? "</" : "[/") + name + std::string(mark)) != npos;
    return isClosed && (!followsOperand || hasAttributes || name.size() > 1) ? last : 0;
}

void removeTags(RepairedText& post) {
    const Scan scan(post.text());
    const std::string lowerText = lowerCase(post.text());
    std::vector<TextEdit> edits;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (const std::size_t last = scan.is(at, {"[", "<"}) ? tagEnd(scan, at, lowerText) : 0) {
            const bool breaksLine = lowerCase(scan[at + 1]) == "br" && !scan.startsLine(last + 1);
            edits.push_back({scan.begin(at), scan.begin(last) + 1 - scan.begin(at), breaksLine ? "\n" : ""});
            at = last;
        }
    }
    post.applyByLine("removed a forum's tag", edits);
}

void removeColourCodes(RepairedText& post) {
    const std::string_view text = post.text();
    std::vector<TextEdit> edits;
    for (std::size_t at = text.find("\x1B["); at != npos; at = text.find("\x1B[", at + 1)) {
        if (const std::size_t end = text.find_first_not_of("0123456789;", at + 2); end != npos && text[end] == 'm')
            edits.push_back({at, end + 1 - at, ""});
    }
    post.apply({{"removed a terminal's colour codes", edits}});
}

void removeFences(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<TextEdit> fences, backticks;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        std::size_t last = at;
        while (scan.is(at, {"`", "~"}) && scan[last + 1] == scan[at] && scan.touches(last + 1))
            ++last;
        // ~~~x is C++ too, so tildes make a fence only on a line of their own.
        const bool hasOwnLine = scan.startsLine(at) && scan.nextLine(at) <= last + 3;
        if (last >= at + 2 && (scan[at] == "`" || hasOwnLine)) {
            const bool namesLanguage =
                scan.touches(last + 1) && scan.isPlain(last + 1) &&
                (scan.startsLine(last + 2) || isOneOf(lowerCase(scan[last + 1]), {"c", "cpp", "cu", "cuda"}));
            last += namesLanguage ? 1 + (scan[last + 2] == "++") : 0;
            fences.push_back(scan.replace(at, last, scan.touches(at) && scan.touches(last + 1) ? " " : ""));
        } else if (scan[at] == "`") {
            backticks.push_back(scan.replace(at, last, ""));
        }
        at = last;
    }
    fences.insert(fences.end(), backticks.begin(), backticks.end());
    std::ranges::sort(fences, {}, &TextEdit::at);
    post.applyByLine("removed Markdown's code marks", fences);
}

/// Gathers what stands before the code in lines that follow each other. Fewer than three may be chance.
struct Margins {
    std::string message;
    std::vector<Change> changes;
    std::vector<TextEdit> run;
    bool holdsCode = false;

    void endRun() {
        if (run.size() >= 3 && holdsCode)
            changes.push_back({message, run});
        run.clear();
        holdsCode = false;
    }
};

void removeQuotationMarks(RepairedText& post) {
    const std::string_view text = post.text();
    Margins margins{"removed the > before quoted lines"};
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with("> ") || line.starts_with(">\t") || line == ">") {
            margins.run.push_back({offsetIn(text, line), std::min<std::size_t>(line.size(), 2)});
            margins.holdsCode |= line.find('{') != npos;
        } else if (!trimmed(line).empty()) {
            margins.endRun();
        }
    }
    margins.endRun();
    post.apply(margins.changes);
}

/// Numbers that count up at the start of lines, or on lines of their own.
void removeLineNumbers(RepairedText& post) {
    const std::string_view text = post.text();
    Margins margins{"removed line numbers"};
    std::int64_t expected = -1;
    int unnumbered = 0;
    for (const std::string_view line : splitLines(text)) {
        const std::string_view words = trimmed(line);
        const std::size_t digits = std::min(words.find_first_not_of("0123456789"), words.size());
        std::string_view rest = words.substr(digits);
        rest.remove_prefix(rest.starts_with(" |") ? 2
                                                  : !rest.empty() && isOneOf(rest.substr(0, 1), {".", ":", ")", "|"}));
        // "1.5" and "1, 2, 3," are rows of a table, but "12 int n," is a numbered line of a list of parameters.
        const bool looksLikeCode = rest.find_first_of("(*_") != npos || trimmed(rest).starts_with("int");
        const bool isData = !rest.empty() && (isDigit(rest[0]) || words.ends_with(',')) && !looksLikeCode;
        const auto number = isData ? std::nullopt : parseInteger(words.substr(0, digits));
        if (!number || digits > 6) {
            if (!words.empty() && ++unnumbered > 1)
                margins.endRun();
            continue;
        }
        // Empty lines may have been dropped along with their numbers.
        if (*number < expected || *number > expected + 2)
            margins.endRun();
        rest.remove_prefix(rest.starts_with(' ') || rest.starts_with('\t'));
        margins.run.push_back({offsetIn(text, line), offsetIn(line, rest)});
        margins.holdsCode |= rest.empty() || (rest.find(';') != npos && rest.find_first_of("=(") != npos);
        expected = *number + 1;
        unnumbered = 0;
    }
    margins.endRun();
    post.apply(margins.changes);
}

} // namespace

void removeMarkup(RepairedText& post) {
    removeColourCodes(post);
    removeTags(post);
    decodeEntities(post);
    removeQuotationMarks(post);
    removeFences(post);
    removeLineNumbers(post);
}

} // namespace kp::paste
