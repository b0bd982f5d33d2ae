// A script holds its kernels in strings, and often fills in sizes before it compiles them. This does the same, as far
// as the script's values are literals.
#include "paste/damage.h"
#include "paste/scan.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

bool holdsDeviceCode(std::string_view text) {
    const auto has = [&](std::string_view word) { return contains(text, word); };
    return (has("global") || has("__device__") || has("threadIdx")) && has("{") && has(";");
}

/// What the literal holds, with a line for each line of the post.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char next = at + 1 < text.size() && text[at] == '\\' ? text[at + 1] : '\0';
        const bool isEscape = next == '\\' || next == '"' || next == '\'' || next == 'n' || next == 't' || next == 'r';
        // Within a literal of the kernel, the author of a lone \n meant the kernel's own.
        const std::string_view line = std::string_view(plain).substr(plain.rfind('\n') + 1);
        if (next == '\n' && !trimmed(line).starts_with('#'))
            continue;
        if (!isEscape || (isLetter(next) && std::ranges::count(line, '"') % 2 == 1)) {
            plain += text[at];
            continue;
        }
        ++at;
        if (next != 'n')
            plain += next == 't' ? '\t' : next == 'r' ? ' ' : next;
        else if (!text.substr(at + 1).starts_with('\n') && !text.substr(at + 1).starts_with("\\\n"))
            plain += '\n';
    }
    return plain;
}

/// What the script gives a name, as far as that is a literal; else the last name on the way to it.
std::string valueOf(std::string_view name, std::string_view script) {
    std::string value(trimmed(name));
    std::string quoted(script);
    std::ranges::replace(quoted, '\'', '"');
    const Scan scan(quoted);
    std::size_t last = scan.size();
    for (int steps = 0; steps < 4 && isIdentifier(value); ++steps) {
        const std::string key = '"' + value + '"';
        std::size_t at = 0;
        // `name = 16` or `"name": 16`, with nothing more in the value.
        const auto gives = [&] {
            const bool isAlone = scan.startsLine(at + 3) || scan.is(at + 3, {",", ")", "}", ";", "#"});
            return ((scan[at] == key && scan[at + 1] == ":") || (scan[at] == value && scan[at + 1] == "=")) &&
                   isAlone && scan[at + 2] != value && at != last;
        };
        while (at < scan.size() && !gives())
            ++at;
        if (at == scan.size())
            break;
        last = at;
        const std::string_view given = scan[at + 2];
        value = given.size() > 1 && given[0] == '"' ? given.substr(1, given.size() - 2) : given;
    }
    return value;
}

/// The operands of the % that follows a string.
std::vector<std::string> operandsAfter(std::string_view rest) {
    const std::vector<Token> tokens = lex(rest.substr(0, 1000));
    if (tokens.size() < 2 || tokens[0].text != "%")
        return {};
    const Tokens all = tokens;
    std::vector<std::string> operands;
    for (const auto operand :
         splitAtCommas(all[1].text == "(" ? all.subspan(2, closingBracket(all, 1) - 2) : all.subspan(1, 1)))
        operands.push_back(operand.size() == 1 ? std::string(operand[0].text)
                                               : '(' + std::string(textOf(operand)) + ')');
    return operands;
}

/// Fills in %(name)s, %d, $name, {name} and {{name}}. `rest` follows the string, and `script` is all that is outside
/// it.
std::string filledIn(std::string_view code, bool usesBraces, std::string_view rest, std::string_view script) {
    const std::vector<std::string> operands = operandsAfter(rest);
    const auto nameLength = [&](std::size_t from) {
        const std::string_view tail = code.substr(std::min(from, code.size()));
        return static_cast<std::size_t>(std::ranges::find_if_not(tail, isWordPart) - tail.begin());
    };
    const auto isNamed = [&](std::size_t at) {
        const std::string_view end = code.substr(std::min(at + 2 + nameLength(at + 2), code.size()));
        return code.substr(at).starts_with("%(") && end.size() > 1 && end[0] == ')' &&
               isOneOf(end.substr(1, 1), {"s", "d", "i", "f", "g"});
    };
    bool usesPercent = !operands.empty();
    for (std::size_t at = code.find("%("); at != npos; at = code.find("%(", at + 1))
        usesPercent |= isNamed(at);
    const bool usesJinja = !usesBraces && contains(script, ".render(");
    std::string filled;
    std::size_t used = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const std::string_view two = code.substr(at, 2);
        if ((usesPercent && two == "%%") || (usesBraces && isOneOf(two, {"{{", "}}"}))) {
            filled += code[at++];
        } else if (const std::size_t length = nameLength(at + 2); isNamed(at) || two == "${") {
            filled += valueOf(code.substr(at + 2, length), script);
            at += length + (two == "${" ? 2 : 3);
        } else if (used < operands.size() && isOneOf(two, {"%s", "%d", "%i", "%f", "%g", "%u"})) {
            filled += valueOf(operands[used++], script);
            ++at;
        } else if (code[at] == '$' && nameLength(at + 1) > 0) {
            filled += valueOf(code.substr(at + 1, nameLength(at + 1)), script);
            at += nameLength(at + 1);
        } else if (usesJinja && two == "{{" && code.find("}}", at) != npos) {
            filled += valueOf(code.substr(at + 2, code.find("}}", at) - at - 2), script);
            at = code.find("}}", at) + 1;
        } else if (usesBraces && code[at] == '{' && code.find('}', at) != npos) {
            filled += valueOf(code.substr(at + 1, code.find('}', at) - at - 1), script);
            at = code.find('}', at);
        } else {
            filled += code[at];
        }
    }
    return filled;
}

/// Gives the code lines of its own, apart from the script before and after it.
std::string onOwnLines(std::string code) {
    if (!trimmed(std::string_view(code).substr(0, code.find('\n'))).empty())
        code.insert(0, "\n");
    if (!trimmed(std::string_view(code).substr(code.rfind('\n') + 1)).empty())
        code += '\n';
    return code;
}

/// The place of the next three quotes in a row, straight or curly; npos for none. `end` gets the place after them.
std::size_t tripleQuoteAt(std::string_view text, std::size_t from, std::size_t& end) {
    std::size_t first = npos;
    for (std::size_t at = from, count = 0; at < text.size(); ++at) {
        const std::size_t length = text[at] == '"' || text[at] == '\''                 ? 1
                                   : isOneOf(text.substr(at, 3), {"“", "”", "‘", "’"}) ? 3
                                                                                       : 0;
        count = length ? count + 1 : 0;
        first = count == 1 ? at : first;
        at += length ? length - 1 : 0;
        end = at + 1;
        if (count == 3)
            return first;
    }
    return npos;
}

void unwrapTripleQuotes(RepairedText& post) {
    const std::string_view text = post.text();
    std::vector<Change> changes;
    std::size_t from = 0;
    for (std::size_t open = tripleQuoteAt(text, 0, from); open != npos; open = tripleQuoteAt(text, from, from)) {
        std::size_t end = 0;
        const std::size_t close = std::min(tripleQuoteAt(text, from, end), text.size());
        const std::string_view code = text.substr(from, close - from);
        // Such quotes also occur in C++, as '"' does, but then no line ends with them and no script leads to them.
        const std::size_t lead = open == 0 ? npos : text.find_last_not_of("rRfFbu \t\n\\", open - 1);
        const bool isOperand = lead != npos && isOneOf(text.substr(lead, 1), {"(", "=", ",", "+"});
        const bool isQuoteInQuotes = isOneOf(text.substr(open, 3), {"'\"'", "\"'\""});
        if (!holdsDeviceCode(code) || !isOperand || isQuoteInQuotes)
            continue;
        end = close == text.size() ? close : end;
        const std::string prefix = lowerCase(text.substr(lead + 1, open - lead - 1));
        const bool usesBraces = prefix.find('f') != npos || (contains(code, "{{") && contains(text, ".format("));
        const std::string script = std::string(text.substr(0, open)).append(text.substr(end));
        const std::string plain = prefix.find('r') == npos ? unescaped(code) : std::string(code);
        changes.push_back({"took the kernel out of its string",
                           {{open, end - open, onOwnLines(filledIn(plain, usesBraces, text.substr(end), script))}}});
        from = end;
    }
    post.apply(changes);
}

/// Literals side by side as in C, or joined by + as in Java, where variables may stand between them.
void unwrapLiterals(RepairedText& post) {
    const Scan scan(post.text());
    if (scan.has("__global__"))
        return;
    std::vector<Change> changes;
    for (std::size_t first = 0; first < scan.size(); ++first) {
        if (!scan.is(first, Token::Kind::String))
            continue;
        std::string code;
        std::size_t at = first;
        for (int line = scan.line(first);; at += 1 + (scan[at + 1] == "+")) {
            const std::string_view word = scan.text().substr(scan.begin(at), scan[at].size());
            // Each literal's code stays on its line.
            if (scan.line(at) > line)
                code.append(scan.line(at) - line - code.ends_with('\n'), '\n');
            line = scan.line(at) + static_cast<int>(std::ranges::count(word, '\n'));
            if (const std::size_t open = word.find('('); word.starts_with("R\"") && word.size() > 2 * open)
                code += word.substr(open + 1, word.size() - 2 * open - 1);
            else if (word.starts_with('"'))
                code += unescaped(word.substr(1, word.size() - 2));
            else if (holdsDeviceCode(code + "{;"))
                code += valueOf(word, scan.text());
            const bool adds = scan[at + 1] == "+" && (scan.isPlain(at + 2) || scan.is(at + 2, Token::Kind::String));
            if (!adds && !scan.is(at + 1, Token::Kind::String))
                break;
        }
        if (holdsDeviceCode(code) && contains(code, "void"))
            changes.push_back({"took the kernel out of its string", {scan.replace(first, at, onOwnLines(code))}});
        first = at;
    }
    post.apply(changes);
}

} // namespace

void unwrapStrings(RepairedText& post) {
    unwrapTripleQuotes(post);
    unwrapLiterals(post);
}

} // namespace kp::paste
