#include "compile/subscripts.h"

#include "platform/format.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <functional>
#include <utility>

namespace kp {

namespace {

using Tokens = std::span<const Token>;
using Names = std::set<std::string_view>;

bool says(Tokens tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return isOneOf(token.text, words); });
}

bool isName(const Token& token) { return token.kind == Token::Kind::Name; }

/// After it, a `[` is a subscript, a `(` a call and a `&` takes no address.
bool endsOperand(const Token& token) {
    return token.kind == Token::Kind::Punctuation ? isOneOf(token.text, {")", "]"})
                                                  : !isOneOf(token.text, {"return", "else", "do", "case"});
}

/// With one space wherever the source has anything between two tokens, as the preprocessor would quote them.
std::string onOneLine(Tokens tokens) {
    std::string text;
    for (std::size_t place = 0; place < tokens.size(); ++place) {
        const bool followsSpace = place > 0 && tokens[place - 1].text.end() != tokens[place].text.begin();
        text.append(followsSpace ? " " : "").append(tokens[place].text);
    }
    return text;
}

/// Marks the subscripts in the body of one function or macro. All that it must know of C++ is where a name stands in an
/// expression, since `tile[9][8]` can also be a declarator.
class BodyMarker {
public:
    /// Is asked before each mark, with the first token of the operand. False leaves that mark out.
    using MayMark = std::function<bool(const Token&)>;

    BodyMarker(Tokens body, const Names& quotingMacros, MayMark mayMark, TextEdits& edits)
        : m_tokens(body), m_quotingMacros(quotingMacros), m_mayMark(std::move(mayMark)), m_edits(edits) {}

    void mark() {
        for (m_scopes = {{}}; m_at < m_tokens.size(); ++m_at) {
            if (isOneOf(tokenAt(m_at).text, {"(", "[", "{"}))
                open();
            else if (isOneOf(tokenAt(m_at).text, {")", "]", "}"}))
                close();
            else if (isName(tokenAt(m_at)))
                readName();
            else
                readPunctuation();
        }
    }

private:
    /// What lies between a pair of brackets.
    struct Scope {
        enum class Kind : std::uint8_t { Statements, ForHead, Condition, Expression };

        Kind kind = Kind::Statements;
        std::size_t statementStart = 0;
        bool isInExpression = false;
        Names localArrays;
    };

    /// One `[…]` of a chain such as `a.b[i][j]`.
    struct Subscript {
        std::size_t open;
        std::size_t close;
    };

    const Token& tokenAt(std::size_t place) const {
        static constexpr Token beyond{Token::Kind::Punctuation, ";", 0};
        return place < m_tokens.size() ? m_tokens[place] : beyond;
    }

    void startStatement() {
        m_scopes.back().statementStart = m_at + 1;
        m_scopes.back().isInExpression = false;
    }

    void skipBrackets() {
        if (isOneOf(tokenAt(m_at + 1).text, {"("}))
            m_at = closingBracket(m_tokens, m_at + 1);
    }

    bool startsOperand() const {
        const Scope& scope = m_scopes.back();
        const Token& before = tokenAt(m_at - 1);
        if (!scope.isInExpression)
            return m_at == scope.statementStart || isOneOf(before.text, {"++", "--"});
        return isName(before) ? !endsOperand(before) : !isOneOf(before.text, {".", "->", "::"});
    }

    void open() {
        const Token& before = tokenAt(m_at - 1);
        const std::string_view bracket = tokenAt(m_at).text;
        if (bracket == "[" && !endsOperand(before)) { // The captures and parameters of a lambda.
            m_at = closingBracket(m_tokens, m_at);
            return skipBrackets();
        }
        const bool isCall = m_at != m_scopes.back().statementStart && (endsOperand(before) || before.text == ">");
        const bool isAbstractDeclarator = tokenAt(m_at + 2).text == ")"; // As in (float (*)[8][8]).
        if (bracket == "(" && !isCall && !isAbstractDeclarator && startsOperand())
            markChain(closingBracket(m_tokens, m_at));
        Scope::Kind kind = Scope::Kind::Expression;
        if (bracket == "{" && (!m_scopes.back().isInExpression || isOneOf(before.text, {")", "]", "mutable"})))
            kind = Scope::Kind::Statements;
        else if (before.text == "for")
            kind = Scope::Kind::ForHead;
        else if (isOneOf(before.text, {"if", "while", "constexpr"}))
            kind = Scope::Kind::Condition;
        m_scopes.push_back({kind, m_at + 1, kind >= Scope::Kind::Condition});
    }

    void close() {
        if (m_scopes.size() == 1)
            return;
        const Scope::Kind kind = m_scopes.back().kind;
        m_scopes.pop_back();
        if (kind != Scope::Kind::Expression && !m_scopes.back().isInExpression)
            startStatement();
    }

    void readPunctuation() {
        Scope& scope = m_scopes.back();
        const Token& token = tokenAt(m_at);
        if (scope.kind >= Scope::Kind::Condition)
            return;
        if (token.text == ";" && scope.kind == Scope::Kind::ForHead)
            scope.kind = Scope::Kind::Condition;
        if (scope.kind == Scope::Kind::Condition || token.text.ends_with('=') || token.text == "?")
            scope.isInExpression = true;
        else if (token.text == ";" || (token.text == ":" && !scope.isInExpression))
            startStatement();
        else if (token.text == ",")
            scope.isInExpression = false;
    }

    void readName() {
        const Token& name = tokenAt(m_at);
        if (isOneOf(name.text, {"else", "do"})) {
            startStatement();
        } else if (name.text == "return") {
            m_scopes.back().isInExpression = true;
        } else if (isOneOf(name.text, {"using", "typedef"})) {
            while (tokenAt(m_at + 1).text != ";")
                ++m_at;
        } else if (isOneOf(name.text, {"sizeof", "decltype", "alignof", "static_assert"})) {
            skipBrackets();
        } else if (m_quotingMacros.contains(name.text) && tokenAt(m_at + 1).text == "(") {
            keepPlainCall();
        } else if (startsOperand()) {
            markOperand();
        } else if (!m_scopes.back().isInExpression && tokenAt(m_at + 1).text == "[") {
            noteDeclarator();
        }
    }

    /// The simulator takes the marks out of the strings of the debug code. Nothing does that for the host or a GPU, so
    /// a macro that quotes its argument is written twice: with marks, and without.
    void keepPlainCall() {
        const std::size_t close = closingBracket(m_tokens, m_at + 1);
        const bool isInsideAnother = m_at < m_endOfQuotingCall;
        if (close == m_tokens.size() || isInsideAnother)
            return;
        m_endOfQuotingCall = close;
        const Tokens call = m_tokens.subspan(m_at, close + 1 - m_at);
        const auto mayGetMark = [this](const Token& token) { return token.text == "[" || isLocalArray(token); };
        if (std::ranges::any_of(call, mayGetMark) && m_mayMark(call.front())) {
            m_edits.insertBefore(call.front(), "__kpad_either(");
            m_edits.replace(call.back().text, formatted("), {})", onOneLine(call)));
        }
    }

    bool isLocalArray(const Token& name) const {
        return std::ranges::any_of(m_scopes, [&](const Scope& scope) { return scope.localArrays.contains(name.text); });
    }

    void noteDeclarator() {
        Scope& scope = m_scopes.back();
        const Tokens specifiers = m_tokens.subspan(scope.statementStart, m_at - scope.statementStart);
        if (!says(specifiers, {"__shared__", "static", "extern", "constexpr", "delete"}) &&
            !isOneOf(tokenAt(m_at - 1).text, {".", "->", "::"}))
            scope.localArrays.insert(tokenAt(m_at).text);
    }

    void markOperand() {
        const Token& name = tokenAt(m_at);
        // Once it has passed through a function, the compiler cannot fold an index into the array's place in the frame.
        if (isLocalArray(name) && m_mayMark(name)) {
            m_edits.insertBefore(name, "__kpad_whole(");
            m_edits.insertAfter(name, ")");
        }
        if (!isOneOf(name.text, {"char", "short", "int", "long", "unsigned", "float", "double", "bool"}))
            markChain(m_at);
    }

    /// An address alone may be that of an end, or the start of a flat view. An atomic uses its address at once.
    bool takesOnlyAddress() const {
        std::size_t before = m_at - 1;
        while (tokenAt(before).text == "(")
            --before;
        const Token& further = tokenAt(before - 1);
        const bool isAddress = tokenAt(before).text == "&" && (!endsOperand(further) || further.text == ")");
        return isAddress && !(further.text == "(" && tokenAt(before - 2).text.starts_with("atomic"));
    }

    /// The operand starts at m_at, and its head ends with `headEnd`.
    void markChain(std::size_t headEnd) {
        if (takesOnlyAddress())
            return;
        bool isInFirstRow = true;
        for (std::size_t at = headEnd + 1; at < m_tokens.size();) {
            if (isOneOf(tokenAt(at).text, {".", "->", "::"}) && isName(tokenAt(at + 1))) {
                isInFirstRow = true;
                at += 2;
                continue;
            }
            const std::size_t close = tokenAt(at).text == "[" ? closingBracket(m_tokens, at) : m_tokens.size();
            if (close == m_tokens.size() || isOneOf(tokenAt(at + 1).text, {"]", "{"}))
                return;
            if (tokenAt(at - 1).text == "]")
                markSubscript({at, close}, isInFirstRow ? SubscriptUse::FirstRow : SubscriptUse::Row);
            else if (at > headEnd + 1 && isOneOf(tokenAt(at - 2).text, {".", "->"}))
                markSubscript({at, close}, SubscriptUse::Member);
            isInFirstRow &= close == at + 2 && tokenAt(at + 1).text == "0";
            at = close + 1;
        }
    }

    void markSubscript(Subscript subscript, SubscriptUse use) {
        if (!m_mayMark(tokenAt(m_at)))
            return;
        const std::string array = onOneLine(m_tokens.subspan(m_at, subscript.open - m_at));
        const bool isLast = tokenAt(subscript.close + 1).text != "[";
        m_edits.insertAfter(m_tokens[subscript.open],
                            formatted("__kpad_index({}, {}, ({}), (", static_cast<int>(use), isLast, array));
        m_edits.insertBefore(m_tokens[subscript.close], "))");
    }

    Tokens m_tokens;
    const Names& m_quotingMacros;
    MayMark m_mayMark;
    TextEdits& m_edits;
    std::size_t m_at = 0;
    std::size_t m_endOfQuotingCall = 0;
    std::vector<Scope> m_scopes;
};

/// Whether a line ends between two tokens, other than behind a backslash.
bool endsLine(const Token& token, const Token& next) {
    const std::string_view gap(token.text.end(), next.text.begin());
    const std::size_t end = gap.rfind('\n');
    return token.text != "\\" && end != std::string_view::npos && (end == 0 || gap[end - 1] != '\\');
}

/// Takes the directives out of the tokens, and returns them.
std::vector<std::vector<Token>> takeDirectives(std::vector<Token>& tokens) {
    std::vector<std::vector<Token>> directives;
    std::vector<Token> code;
    bool isInDirective = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (at == 0 || endsLine(tokens[at - 1], tokens[at])) {
            isInDirective = tokens[at].text == "#";
            directives.resize(directives.size() + isInDirective);
        }
        if (tokens[at].text != "\\")
            (isInDirective ? directives.back() : code).push_back(tokens[at]);
    }
    tokens = std::move(code);
    return directives;
}

/// Nothing for any other directive than a #define.
Tokens bodyOfMacro(Tokens directive) {
    if (directive.size() <= 3 || directive[1].text != "define")
        return {};
    const bool hasParameters = directive[3].text == "(" && directive[2].text.end() == directive[3].text.begin();
    return directive.subspan(hasParameters ? std::min(closingBracket(directive, 3) + 1, directive.size()) : 3);
}

/// `head` is what stands before a `{`.
bool startsDeviceFunction(Tokens head, DeviceFunctions functions) {
    const bool isFunction = !head.empty() && (isOneOf(head.back().text, {")", "const", "noexcept", "override"}) ||
                                              (says(head, {"->"}) && says(head, {"auto"})));
    // A name in capitals at the very start is mostly a macro for __host__ __device__.
    const auto mayMarkDevice = [](const Token& token) {
        return token.text.size() > 1 && isName(token) &&
               std::ranges::none_of(token.text, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    };
    return isFunction && (functions == DeviceFunctions::All || says(head, {"__device__", "__global__"}) ||
                          mayMarkDevice(head.front()));
}

/// A mark in a string, and the user's text inside it.
struct QuotedMark {
    std::string_view whole;
    std::string_view kept;
};

/// `text` goes on from the name of a mark. The macro has been expanded if it passed through another before it was
/// quoted.
std::optional<QuotedMark> quotedMarkAt(std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    const auto inside = [&](std::size_t open) -> std::optional<std::string_view> {
        const std::size_t close = open < tokens.size() ? closingBracket(tokens, open) : tokens.size();
        if (close == tokens.size() || tokens[open].text != "(")
            return std::nullopt;
        return std::string_view(tokens[open].text.end(), tokens[close].text.begin());
    };
    const auto upTo = [&](std::size_t open) {
        return std::string_view(text.begin(), tokens[closingBracket(tokens, open)].text.end());
    };
    const std::string_view name = tokens[0].text;
    // __kpad_whole(array), or expanded __kpad_same(array)
    if (isOneOf(name, {"__kpad_whole", "__kpad_same"}) && inside(1))
        return QuotedMark{upTo(1), *inside(1)};
    // __kpad_index(0, true, (array), (index)), in which (array) is token 6
    if (name == "__kpad_index" && inside(1) && inside(6) && inside(closingBracket(tokens, 6) + 2))
        return QuotedMark{upTo(1), *inside(closingBracket(tokens, 6) + 2)};
    // Expanded: (__kpad_bounds_of<decltype((array)), 0, true>::of((index), "(array)")), with a bracket at either end
    if (name == "__kpad_bounds_of" && inside(3)) {
        const std::size_t call = closingBracket(tokens, 3) + 8;
        if (inside(call) && inside(call + 1))
            return QuotedMark{{text.data() - 1, upTo(call).size() + 2}, *inside(call + 1)};
    }
    return std::nullopt;
}

} // namespace

SubscriptMarks::SubscriptMarks(std::span<const SourceFile> files, DeviceFunctions functions)
    : m_files(files), m_functions(functions) {
    for (int file = 0; file < std::ssize(files); ++file) {
        std::vector<Token> code = lex(files[file].text);
        for (const Tokens directive : takeDirectives(code)) {
            Macro macro{lineInFileNumber(file, directive[0].line)};
            std::ranges::transform(bodyOfMacro(directive), std::back_inserter(macro.body), &Token::text);
            if (!macro.body.empty())
                m_macros.emplace(directive[2].text, std::move(macro));
        }
    }
    // A macro that hands its argument to one that quotes it, quotes it too.
    const auto quotes = [this](std::string_view word) { return word == "#" || m_quotingMacros.contains(word); };
    for (bool foundMore = true; std::exchange(foundMore, false);) {
        for (const auto& [name, macro] : m_macros)
            foundMore |= std::ranges::any_of(macro.body, quotes) && m_quotingMacros.insert(name).second;
    }
}

std::string SubscriptMarks::addTo(std::string_view text, int file) {
    std::vector<Token> code = lex(text);
    const std::vector<std::vector<Token>> directives = takeDirectives(code);
    TextEdits edits(text);
    const auto mayMarkLine = [&](const Token& token) {
        const int line = lineInFileNumber(file, token.line);
        if (m_dropped.contains(line))
            return false;
        m_marked.insert(line);
        return true;
    };
    for (const Tokens directive : directives) {
        const auto mayMarkMacro = [&](const Token&) { return mayMarkLine(directive[0]); };
        BodyMarker(bodyOfMacro(directive), m_quotingMacros, mayMarkMacro, edits).mark();
    }
    const Tokens tokens = code;
    for (std::size_t at = 0, start = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == "{" && startsDeviceFunction(tokens.subspan(start, at - start), m_functions)) {
            const std::size_t end = closingBracket(tokens, at);
            BodyMarker(tokens.subspan(at + 1, end - at - 1), m_quotingMacros, mayMarkLine, edits).mark();
            at = end;
        }
        if (at < tokens.size() && isOneOf(tokens[at].text, {";", "{", "}"}))
            start = at + 1;
    }
    return edits.result();
}

std::set<std::string_view> SubscriptMarks::macrosReachedFrom(std::vector<std::string_view> words) const {
    std::set<std::string_view> reached;
    while (!words.empty()) {
        const auto [first, end] = m_macros.equal_range(words.back());
        words.pop_back();
        if (first == end || !reached.insert(first->first).second)
            continue;
        for (const auto& [name, macro] : std::ranges::subrange(first, end))
            words.insert(words.end(), macro.body.begin(), macro.body.end());
    }
    return reached;
}

std::set<int> SubscriptMarks::markedLinesBehind(int line) const {
    if (m_marked.contains(line))
        return {line};
    if (fileNumberOf(line) >= std::ssize(m_files))
        return {};
    std::vector<std::string_view> words;
    for (const Token& token : lex(m_files[fileNumberOf(line)].text)) {
        if (token.line == ownLineOf(line))
            words.push_back(token.text);
    }
    const std::set<std::string_view> used = macrosReachedFrom(std::move(words));
    std::set<int> lines;
    for (const auto& [name, macro] : m_macros) {
        if (used.contains(name) && m_marked.contains(macro.line))
            lines.insert(macro.line);
    }
    return lines;
}

bool SubscriptMarks::drop(std::set<int> lines) {
    const bool dropsAny = !lines.empty();
    std::erase_if(m_marked, [&](int line) { return lines.contains(line); });
    m_dropped.merge(lines);
    return dropsAny;
}

std::string withoutSubscriptMarks(std::string text) {
    for (std::size_t at = 0; (at = text.find("__kpad_", at)) != std::string::npos;) {
        const std::optional<QuotedMark> mark = quotedMarkAt(std::string_view(text).substr(at));
        if (!mark || mark->whole.data() < text.data()) {
            ++at;
            continue;
        }
        // The search goes on inside what is kept, which may have marks of its own.
        at = static_cast<std::size_t>(mark->whole.data() - text.data());
        text.replace(at, mark->whole.size(), std::string(mark->kept));
    }
    return text;
}

std::optional<SubscriptBounds> boundsMarkedBy(std::string_view symbol) {
    // __kpad_bounds<8, 1>::of is _ZN13__kpad_boundsILy8ELi1EE2of…
    constexpr std::string_view beforeCount = "13__kpad_boundsILy";
    constexpr std::string_view beforeUse = "ELi";
    const std::size_t start = symbol.find(beforeCount);
    if (start == std::string_view::npos)
        return std::nullopt;
    const std::string_view rest = symbol.substr(start + beforeCount.size());
    const std::size_t end = std::min(rest.find(beforeUse), rest.size());
    const auto count = parseInteger(rest.substr(0, end));
    const auto use = parseInteger(rest.substr(std::min(end + beforeUse.size(), rest.size()), 1));
    if (!count || !use)
        return std::nullopt;
    return SubscriptBounds{static_cast<std::uint64_t>(*count), static_cast<SubscriptUse>(*use)};
}

} // namespace kp
