#include "infer/stated/python/translation.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/characters.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// It takes the place of each line end in a long string, so that the lines can still be counted.
constexpr char hiddenLineEnd = '\v';

/// Each string in triple quotes, which is where the kernels are, becomes "".
std::string withoutLongStrings(std::string_view text) {
    std::string rest;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view quotes = text.substr(at, 3);
        const std::size_t close = quotes == R"(""")" || quotes == "'''" ? text.find(quotes, at + 3) : npos;
        if (close == npos) {
            rest += text[at] == hiddenLineEnd ? ' ' : text[at];
            continue;
        }
        if (rest.ends_with('r') || rest.ends_with('f'))
            rest.pop_back();
        rest.append(R"("")").append(std::ranges::count(text.substr(at, close - at), '\n'), hiddenLineEnd);
        at = close + 2;
    }
    return rest;
}

/// What C writes for the operator that `text` starts with, and how long that operator is. Python's / never
/// rounds, and its @ multiplies matrices, which is not followed: a stray ? makes the statement unreadable.
std::pair<std::string_view, std::size_t> operatorAt(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> operators[] = {
        {"//=", "/= "}, {"//", "/ "}, {"/=", "/= 1.0 * "}, {"/", "* 1.0 / "}, {"**", "@"},
        {"@", "?"},     {":", " : "}, {"self.", "self_"},  {"\\", " "}};
    for (const auto& [python, c] : operators) {
        if (text.starts_with(python))
            return {c, python.size()};
    }
    return {text.substr(0, 1), 1};
}

/// `depth` counts the brackets that are open.
std::string withOperatorsOfC(std::string_view line, int& depth) {
    std::string result;
    for (std::size_t at = 0, length = 0; at < line.size() && line[at] != '#'; at += length) {
        const std::string_view rest = line.substr(at);
        const bool startsNumber = isDigit(rest[0]) && !rest.starts_with("0x") && (at == 0 || !isWordPart(line[at - 1]));
        if (const std::size_t close = rest[0] == '"' || rest[0] == '\'' ? rest.find(rest[0], 1) : npos; close != npos) {
            result += formatted("\"{}\"", rest.substr(1, close - 1));
            length = close + 1;
        } else if (startsNumber) {
            std::string number(lex(rest.substr(0, 64))[0].text);
            length = number.size();
            std::erase(number, '_');
            result += number.ends_with('j') ? number.substr(0, number.size() - 1) + " * " + imaginaryUnit : number;
        } else {
            depth += rest.find_first_of("([{") == 0;
            depth -= depth > 0 && rest.find_first_of(")]}") == 0;
            const auto [text, taken] = operatorAt(rest);
            result += text;
            length = taken;
        }
    }
    return result;
}

/// One statement, which brackets or backslashes may continue over several lines.
struct LogicalLine {
    std::size_t indent = 0;
    std::string text;
    std::size_t lineEnds = 0;
};

std::vector<LogicalLine> logicalLinesOf(std::string_view text) {
    std::vector<LogicalLine> lines;
    int depth = 0;
    bool goesOn = false;
    for (std::string_view line : splitLines(text)) {
        line.remove_prefix(line.starts_with(">>> ") || line.starts_with("... ") ? 4 : 0);
        // A sentence may never close its bracket, but a forum may have put a blank line into a call.
        const std::string_view before = lines.empty() ? "" : trimmed(lines.back().text);
        if (trimmed(line).empty() && !before.ends_with(',') && !before.ends_with('('))
            depth = 0;
        if (depth == 0 && !goesOn)
            lines.push_back({.indent = line.find_first_not_of(" \t")});
        lines.back().text += withOperatorsOfC(line, depth) + ' ';
        lines.back().lineEnds += 1 + std::ranges::count(line, hiddenLineEnd);
        goesOn = line.ends_with('\\');
    }
    return lines;
}

/// What stands in the brackets that open at `open`.
std::vector<Tokens> itemsAt(Tokens tokens, std::size_t open) {
    return splitAtCommas(tokens.subspan(open + 1, closingBracket(tokens, open) - open - 1));
}

std::string functionHead(Tokens tokens) {
    std::vector<std::string> parameters;
    for (const Tokens parameter : itemsAt(tokens, 2)) {
        if (!parameter.empty() && parameter[0].text != "self")
            parameters.emplace_back(parameter[0].text);
    }
    return formatted("auto {}({})", tokens[1].text, joined(parameters, ", "));
}

/// A loop over range() counts as in C. Any other runs an unknown number of times, with an unknown variable.
std::string loopHead(Tokens tokens) {
    const bool countsUp = tokens.size() > 5 && isOneOf(tokens[3].text, {"range", "xrange"}) && tokens[4].text == "(";
    const std::vector<Tokens> range = countsUp ? itemsAt(tokens, 4) : std::vector<Tokens>{};
    if (range.size() != 1 && range.size() != 2)
        return formatted("{} = unknown(); while (unknown())", tokens[1].text);
    return formatted("for ({0} = {1}; {0} < ({2}); {0} += 1)", tokens[1].text,
                     range.size() == 2 ? textOf(range[0]) : "0", textOf(range.back()));
}

/// What stands before the brace, for a line that ends in a colon. Nothing where that opens no block.
std::optional<std::string> blockHead(Tokens tokens) {
    const std::string_view word = tokens[0].text;
    const Tokens condition = tokens.subspan(1);
    if (word == "def" && tokens.size() > 3 && tokens[2].text == "(")
        return functionHead(tokens);
    if (word == "for" && mentions(tokens, "in"))
        return loopHead(tokens);
    // These blocks are taken to run always, and that of `except` never.
    if (isOneOf(word, {"with", "try", "finally", "class"}) || (!condition.empty() && condition[0].text == "__name__"))
        return "";
    if (word == "else" || word == "except")
        return word == "else" ? "else" : "if (0)";
    if (!isOneOf(word, {"if", "elif", "while"}))
        return std::nullopt;
    const bool isLikeC = std::ranges::none_of(
        condition, [](const Token& token) { return isOneOf(token.text, {"and", "or", "not", "is", "in"}); });
    return formatted("{} ({})", word == "elif" ? "else if" : word, isLikeC ? textOf(condition) : "unknown()");
}

/// Each name that it gives to a module becomes a variable.
std::string importsAsAssignments(Tokens tokens) {
    std::string assignments;
    if (tokens[0].text == "from" && tokens.size() > 2 && isOneOf(tokens[1].text, {"numpy", "cupy"}) &&
        tokens[2].text == "import")
        assignments = formatted("{} = {}; ", importedModule, tokens[1].text);
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (tokens[at].text == "as" && tokens[at - 1].text != "random")
            assignments += formatted("{} = {}; ", tokens[at + 1].text, tokens[at - 1].text);
    }
    return assignments;
}

/// `a, b = 1, 2` needs brackets around both sides, and `n : int = 5` loses its annotation.
std::string simpleStatement(Tokens tokens) {
    if (isOneOf(tokens[0].text, {"import", "from"}))
        return importsAsAssignments(tokens);
    std::size_t equals = 0;
    while (equals < tokens.size() && tokens[equals].text != "=")
        equals = (isOneOf(tokens[equals].text, {"(", "[", "{"}) ? closingBracket(tokens, equals) : equals) + 1;
    if (equals >= tokens.size())
        return formatted("{};", textOf(tokens));
    const bool isAnnotated = equals > 2 && tokens[1].text == ":";
    const bool hasTuple = splitAtCommas(tokens).size() > 1 && !mentions(tokens, ";");
    const std::string_view target = textOf(tokens.first(isAnnotated ? 1 : equals));
    const std::string_view value = textOf(tokens.subspan(equals + 1));
    return hasTuple ? formatted("({}) = ({});", target, value) : formatted("{} = {};", target, value);
}

} // namespace

bool holdsPython(std::string_view text) {
    const auto startsWord = [&](std::string_view sign) {
        std::size_t at = text.find(sign);
        while (at != npos && at > 0 && isWordPart(text[at - 1]))
            at = text.find(sign, at + 1);
        return at != npos;
    };
    return std::ranges::any_of(
        Words{"pycuda", "cupy", "SourceModule", "RawKernel", "RawModule", "np.", "cp.", "numpy."}, startsWord);
}

std::string pythonAsStatements(std::string_view text) {
    std::string statements;
    // The indentation of each line that has opened a block. In a post that has lost its own, every block is empty.
    std::vector<std::size_t> open;
    for (const LogicalLine& line : logicalLinesOf(withoutLongStrings(text))) {
        const std::vector<Token> tokens = lex(line.text);
        for (; !tokens.empty() && !open.empty() && line.indent <= open.back(); open.pop_back())
            statements += "} ";
        const bool endsInColon = tokens.size() > 1 && tokens.back().text == ":";
        if (const auto head = endsInColon ? blockHead(Tokens(tokens).first(tokens.size() - 1)) : std::nullopt) {
            statements += *head + " {";
            open.push_back(line.indent);
        } else if (!tokens.empty()) {
            statements += simpleStatement(tokens);
        }
        statements.append(line.lineEnds, '\n');
    }
    return statements.append(open.size(), '}');
}

} // namespace kp::infer
