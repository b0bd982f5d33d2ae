#include "compile/subscripts.h"

#include "platform/format.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <set>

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

/// Marks the subscripts in the body of one function or macro. All that it must know of C++ is where a name stands in an
/// expression, since `tile[9][8]` can also be a declarator.
class BodyMarker {
public:
    /// The arguments of `quotingMacros` are left alone, since they are printed.
    BodyMarker(Tokens body, const Names& quotingMacros, TextEdits& edits)
        : m_tokens(body), m_quotingMacros(quotingMacros), m_edits(edits) {}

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
        } else if (isOneOf(name.text, {"sizeof", "decltype", "alignof", "static_assert"}) ||
                   m_quotingMacros.contains(name.text)) {
            skipBrackets();
        } else if (startsOperand()) {
            markOperand();
        } else if (!m_scopes.back().isInExpression && tokenAt(m_at + 1).text == "[") {
            noteDeclarator();
        }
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
        if (std::ranges::any_of(m_scopes, [&](const Scope& scope) { return scope.localArrays.contains(name.text); })) {
            m_edits.insertBefore(name, " __kpad_whole(");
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
        std::string array;
        for (std::size_t place = m_at; place < subscript.open; ++place) {
            const bool followsSpace = place > m_at && m_tokens[place - 1].text.end() != m_tokens[place].text.begin();
            array.append(followsSpace ? " " : "").append(m_tokens[place].text);
        }
        const bool isLast = tokenAt(subscript.close + 1).text != "[";
        m_edits.insertAfter(m_tokens[subscript.open],
                            formatted("__kpad_index({}, {}, ({}), (", static_cast<int>(use), isLast, array));
        m_edits.insertBefore(m_tokens[subscript.close], "))");
    }

    Tokens m_tokens;
    const Names& m_quotingMacros;
    TextEdits& m_edits;
    std::size_t m_at = 0;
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

/// Of a macro with parameters; else nothing.
Tokens bodyOfMacro(Tokens directive) {
    const bool hasParameters = directive.size() > 3 && directive[1].text == "define" && directive[3].text == "(" &&
                               directive[2].text.end() == directive[3].text.begin();
    return hasParameters ? directive.subspan(std::min(closingBracket(directive, 3) + 1, directive.size())) : Tokens();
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

} // namespace

std::string withCheckedSubscripts(std::string_view source, DeviceFunctions functions) {
    std::vector<Token> code = lex(source);
    const std::vector<std::vector<Token>> directives = takeDirectives(code);
    TextEdits edits(source);
    Names quotingMacros{"assert"};
    for (const Tokens directive : directives) {
        if (says(bodyOfMacro(directive), {"#", "##", "assert"}))
            quotingMacros.insert(directive[2].text);
    }
    for (const Tokens directive : directives) {
        if (const Tokens body = bodyOfMacro(directive); !body.empty() && !quotingMacros.contains(directive[2].text))
            BodyMarker(body, quotingMacros, edits).mark();
    }
    const Tokens tokens = code;
    for (std::size_t at = 0, start = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == "{" && startsDeviceFunction(tokens.subspan(start, at - start), functions)) {
            const std::size_t end = closingBracket(tokens, at);
            BodyMarker(tokens.subspan(at + 1, end - at - 1), quotingMacros, edits).mark();
            at = end;
        }
        if (at < tokens.size() && isOneOf(tokens[at].text, {";", "{", "}"}))
            start = at + 1;
    }
    return edits.result();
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
