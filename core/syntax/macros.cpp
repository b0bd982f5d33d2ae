#include "syntax/macros.h"

#include "syntax/outline.h"

#include <algorithm>
#include <map>

namespace kp {

namespace {

/// Macros that use each other can multiply without end.
constexpr std::size_t mostExpansions = 1'000'000;
constexpr std::size_t mostNesting = 32;

struct Macro {
    bool takesArguments = false;
    std::vector<Tokens> parameters;
    Tokens body;
};

class Expander {
public:
    explicit Expander(const std::function<bool(std::string_view)>& isKept) : m_isKept(isKept) {}

    std::vector<Token> expandFile(Tokens tokens) {
        std::vector<Token> result;
        while (!tokens.empty()) {
            const Tokens code = tokens.first(placeOfWord(tokens, "#"));
            expand(code, result);
            tokens = tokens.subspan(code.size());
            const Tokens directive = tokens.first(directiveLength(tokens));
            if (directive.size() > 2 && directive[1].text == "define")
                define(directive.subspan(2), result);
            tokens = tokens.subspan(directive.size());
        }
        return result;
    }

private:
    void define(Tokens tokens, std::vector<Token>& result) {
        Macro macro{.body = tokens.subspan(1)};
        const bool opens = tokens.size() > 1 && tokens[1].text == "(";
        const std::size_t close = opens ? closingBracket(tokens, 1) : 0;
        // `#define F(x)` takes an argument, and `#define N (x)` does not.
        const bool takesArguments = opens && tokens[0].text.end() == tokens[1].text.begin() && close < tokens.size();
        const bool isOneOperand =
            opens ? close + 1 == tokens.size() : tokens.size() == 2 && tokens[1].kind == Token::Kind::Number;
        if (takesArguments) {
            macro = {true, splitAtCommas(tokens.subspan(2, close - 2)), tokens.subspan(close + 1)};
        } else if (isOneOperand && m_isKept && m_isKept(tokens[0].text)) {
            const int line = tokens[0].line;
            result.insert(result.end(),
                          {{Token::Kind::Name, "auto", line}, tokens[0], {Token::Kind::Punctuation, "=", line}});
            expand(macro.body, result);
            result.push_back({Token::Kind::Punctuation, ";", line});
            return;
        }
        m_macros.emplace(tokens[0].text, macro);
    }

    void expand(Tokens tokens, std::vector<Token>& result) {
        for (std::size_t at = 0; at < tokens.size() && ++m_steps < mostExpansions; ++at) {
            const Token& token = tokens[at];
            const auto found = m_macros.find(token.text);
            const bool isCalled = at + 1 < tokens.size() && tokens[at + 1].text == "(";
            const bool usesMacro = found != m_macros.end() && (isCalled || !found->second.takesArguments);
            if (!usesMacro || m_nesting > mostNesting || std::ranges::count(m_active, token.text) > 0) {
                result.push_back(token);
                continue;
            }
            ++m_nesting;
            std::vector<Tokens> arguments;
            if (found->second.takesArguments) {
                const std::size_t close = closingBracket(tokens, at + 1);
                arguments = splitAtCommas(tokens.subspan(at + 2, close - at - 2));
                at = close;
            }
            const std::vector<Token> body = filledIn(found->second, arguments, token.line);
            m_active.push_back(token.text);
            expand(body, result);
            m_active.pop_back();
            --m_nesting;
        }
    }

    /// The body with its parameters replaced. Its own tokens get the line of the use.
    std::vector<Token> filledIn(const Macro& macro, const std::vector<Tokens>& arguments, int line) {
        std::vector<Token> body;
        for (const Token& token : macro.body) {
            const auto names = [&](Tokens parameter) {
                return !parameter.empty() &&
                       (parameter[0].text == token.text || (parameter[0].text == "..." && token.text == "__VA_ARGS__"));
            };
            const std::size_t place = std::ranges::find_if(macro.parameters, names) - macro.parameters.begin();
            if (place < std::min(macro.parameters.size(), arguments.size()))
                expand(arguments[place], body);
            else if (token.text != "#")
                body.push_back({token.kind, token.text, line});
        }
        return body;
    }

    const std::function<bool(std::string_view)>& m_isKept;
    std::map<std::string_view, Macro> m_macros;
    std::vector<std::string_view> m_active; ///< The macros that are being expanded. None expands inside itself.
    std::size_t m_steps = 0;
    std::size_t m_nesting = 0;
};

} // namespace

std::vector<Token> expandMacros(Tokens tokens, const std::function<bool(std::string_view)>& isKept) {
    return Expander(isKept).expandFile(tokens);
}

} // namespace kp
