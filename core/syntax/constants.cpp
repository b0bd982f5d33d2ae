#include "syntax/constants.h"

#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

#include <map>

namespace kp {

namespace {

/// Without the comments and line ends between them.
std::string spacedOut(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
        const bool touchesLast = text.empty() || (&token - 1)->text.end() == token.text.begin();
        text.append(touchesLast ? "" : " ").append(token.text);
    }
    return text;
}

class ConstantReader {
public:
    void read(const Declaration& declaration) {
        const Tokens tokens = declaration.tokens;
        const bool isConstant = declaration.says("const") || declaration.says("constexpr");
        if (declaration.kind == Declaration::Kind::Directive && !declaration.names.empty())
            readMacro(tokens.subspan(2));
        else if (declaration.kind == Declaration::Kind::Other && isConstant)
            readVariables(tokens.first(placeOfWord(tokens, ";")));
        else if (const std::size_t open = placeOfWord(tokens, "{"); declaration.says("enum") && open < tokens.size())
            readAssignments(tokens.subspan(open + 1, closingBracket(tokens, open) - open - 1), "");
    }

    std::vector<NamedExpr> take() { return std::move(m_constants); }

private:
    void add(std::string_view name, std::string value) {
        const auto [known, isNew] = m_places.emplace(name, m_constants.size());
        if (isNew)
            m_constants.push_back({std::string(name), std::move(value)});
        else if (m_constants[known->second].value != value)
            m_constants[known->second].value.clear();
    }

    /// From its name on.
    void readMacro(Tokens tokens) {
        if (tokens.size() < 2)
            return;
        const bool takesArguments = tokens[1].text == "(" && tokens[0].text.end() == tokens[1].text.begin();
        if (!takesArguments)
            add(tokens[0].text, spacedOut(tokens.subspan(1)));
    }

    void readVariables(Tokens tokens) {
        const std::size_t equals = placeOfWord(tokens, "=");
        if (equals == tokens.size() || equals == 0)
            return;
        std::string type;
        for (const Token& word : tokens.first(equals - 1)) {
            if (word.kind != Token::Kind::Name && word.text != "::")
                return; // A pointer, an array or a template.
            if (!isOneOf(word.text,
                         {"const", "constexpr", "static", "inline", "auto", "std", "::", "__device__", "__constant__"}))
                type.append(type.empty() ? "" : " ").append(word.text);
        }
        readAssignments(tokens.subspan(equals - 1), type);
    }

    /// `a = 1, b = 2`. With a type, each value is converted to it, as the compiler does.
    void readAssignments(Tokens tokens, const std::string& type) {
        const std::string cast = type.empty() ? "" : '(' + type + ')';
        for (const Tokens item : splitAtCommas(tokens)) {
            if (item.size() < 3 || item[0].kind != Token::Kind::Name || item[1].text != "=")
                continue;
            add(item[0].text, cast + '(' + spacedOut(item.subspan(2)) + ')');
        }
    }

    std::vector<NamedExpr> m_constants;
    std::map<std::string_view, std::size_t> m_places;
};

} // namespace

std::vector<NamedExpr> constantsOf(std::span<const SourceFile> files) {
    ConstantReader reader;
    for (const SourceFile& file : files) {
        const std::vector<Token> tokens = lex(file.text);
        for (const Declaration& declaration : outlineOf(tokens))
            reader.read(declaration);
    }
    return reader.take();
}

} // namespace kp
