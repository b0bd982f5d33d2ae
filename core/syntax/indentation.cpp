#include "syntax/indentation.h"

#include "syntax/directives.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

/// An `if (…)`, `else`, `for (…)` or the like, whose statement has not ended.
struct ControlHead {
    std::string_view indent;
    bool isIf = false;
};

/// What lies between two braces, or the whole text.
struct OpenBlock {
    std::string_view ofBrace;                ///< The indentation for its closing brace.
    std::optional<std::string> ofStatements; ///< Known once one has begun a line.
    std::optional<std::string_view> ofLabels;
    std::vector<ControlHead> heads;            ///< Outermost first.
    std::vector<ControlHead> endedHeads;       ///< Those of the last statement, among which an `else` finds its `if`.
    std::optional<std::string_view> statement; ///< The indentation of a plain statement that has not ended.
    bool isInLabel = false;
    std::vector<const Token*> brackets; ///< The round and square ones that are open.
};

bool beginsLabel(std::string_view word) { return isOneOf(word, {"case", "default", "public", "protected", "private"}); }

/// Reads the text above a line, and keeps what is still open there.
class Indenter {
public:
    explicit Indenter(std::string_view text) : m_text(text), m_tokens(withoutDirectives(lex(text))), m_blocks(1) {
        for (const Token& token : m_tokens)
            read(token);
    }

    std::string before(std::string_view word) const {
        const OpenBlock& block = m_blocks.back();
        if (!block.brackets.empty())
            return inside(*block.brackets.back());
        if (word == "}")
            return std::string(block.ofBrace);
        if (const auto owner = lastIf(block.endedHeads); word == "else" && owner != block.endedHeads.end())
            return std::string(owner->indent);
        if (beginsLabel(word) && block.ofLabels)
            return std::string(*block.ofLabels);
        const std::string step = word == "{" ? "" : m_step.value_or("    ");
        if (block.statement && (word == "{" || endsWithOperator()))
            return std::string(*block.statement) + step;
        if (block.statement)
            return std::string(indentOf(m_tokens.back()));
        if (!block.heads.empty())
            return std::string(block.heads.back().indent) + step;
        return block.ofStatements.value_or(m_blocks.size() == 1 ? "" : deeper(block.ofBrace));
    }

private:
    static std::vector<ControlHead>::const_iterator lastIf(const std::vector<ControlHead>& heads) {
        const auto found =
            std::find_if(heads.rbegin(), heads.rend(), [](const ControlHead& head) { return head.isIf; });
        return found == heads.rend() ? heads.end() : std::prev(found.base());
    }

    std::string deeper(std::string_view indent) const { return std::string(indent) + m_step.value_or("    "); }

    /// From the start of the token's line up to the token.
    std::string_view leftOf(const Token& token) const {
        const std::string_view upTo = m_text.substr(0, offsetIn(m_text, token.text));
        return upTo.substr(upTo.rfind('\n') + 1);
    }

    std::string_view indentOf(const Token& token) const {
        const std::string_view left = leftOf(token);
        return left.substr(0, left.find_first_not_of(" \t"));
    }

    bool beginsLine(const Token& token) const { return &token == m_tokens.data() || (&token - 1)->line != token.line; }

    bool endsWithOperator() const {
        const Token& last = m_tokens.back();
        return last.kind == Token::Kind::Punctuation && !isOneOf(last.text, {")", "]", ">", ","});
    }

    /// Under the first thing in the bracket, or a step deeper where the bracket ends its line.
    std::string inside(const Token& bracket) const {
        const std::string_view indent = indentOf(bracket);
        if (&bracket == &m_tokens.back() || beginsLine(*(&bracket + 1)))
            return deeper(indent);
        return std::string(indent) + std::string(leftOf(*(&bracket + 1)).size() - indent.size(), ' ');
    }

    void read(const Token& token) {
        OpenBlock& block = m_blocks.back();
        const std::string_view word = token.text;
        if (word == "}")
            return closeBlock();
        if (block.brackets.empty() && !block.statement && !isHeadsBracket(token))
            begin(token);
        if (word == "{")
            openBlock(token);
        else if (word == "(" || word == "[")
            block.brackets.push_back(&token);
        else if ((word == ")" || word == "]") && !block.brackets.empty())
            block.brackets.pop_back();
        else if (word == ";" && block.brackets.empty())
            endStatement();
        else if (word == ":" && block.isInLabel)
            endLabel();
    }

    bool isHeadsBracket(const Token& token) const {
        return token.text == "(" && &token != m_tokens.data() &&
               isOneOf((&token - 1)->text, {"if", "for", "while", "switch"});
    }

    /// The token is the first of a statement or of a head.
    void begin(const Token& token) {
        OpenBlock& block = m_blocks.back();
        const std::string_view word = token.text;
        const std::string_view indent = indentOf(token);
        if (word == "else") {
            block.heads.assign(block.endedHeads.cbegin(), lastIf(block.endedHeads));
        } else if (block.heads.empty() && beginsLine(token) && !beginsLabel(word)) {
            if (!m_step && m_blocks.size() > 1 && indent.size() > block.ofBrace.size())
                m_step = indent.substr(block.ofBrace.size());
            block.ofStatements = indent;
        }
        if (isOneOf(word, {"if", "else", "for", "while", "do", "switch"})) {
            block.heads.push_back({indent, word == "if"});
        } else if (word != "{") {
            block.statement = indent;
            block.isInLabel = beginsLabel(word);
        }
    }

    void openBlock(const Token& brace) {
        const OpenBlock& outer = m_blocks.back();
        // After a head or a signature of several lines, the brace belongs to the first of them.
        std::string_view indent = indentOf(brace);
        if (!beginsLine(brace) && outer.brackets.empty())
            indent = outer.statement.value_or(outer.heads.empty() ? indent : outer.heads.back().indent);
        m_blocks.push_back({.ofBrace = indent});
    }

    void closeBlock() {
        if (m_blocks.size() > 1)
            m_blocks.pop_back();
        if (m_blocks.back().brackets.empty())
            endStatement();
    }

    void endStatement() {
        OpenBlock& block = m_blocks.back();
        block.endedHeads = std::move(block.heads);
        block.heads.clear();
        block.statement.reset();
        block.isInLabel = false;
    }

    void endLabel() {
        OpenBlock& block = m_blocks.back();
        block.ofLabels = block.statement;
        block.ofStatements = deeper(block.statement.value_or(""));
        endStatement();
    }

    std::string_view m_text;
    std::vector<Token> m_tokens;
    std::vector<OpenBlock> m_blocks;   ///< Never empty: the first is the whole text.
    std::optional<std::string> m_step; ///< One level of indentation, as the text first uses it.
};

} // namespace

std::string indentationFor(std::string_view above, std::string_view line) {
    // In a long text, reading begins after the end of some function well above.
    constexpr std::size_t enoughBytes = 8000;
    if (const std::size_t end = above.size() > enoughBytes ? above.rfind("\n}", above.size() - enoughBytes) : npos;
        end != npos)
        above.remove_prefix(end + 1);
    const std::vector<Token> typed = lex(line);
    return Indenter(above).before(typed.empty() ? "" : typed.front().text);
}

std::vector<TextEdit> reindentationOf(std::string_view text) {
    const std::vector<std::string_view> lines = splitLines(text);
    std::set<const char*> tokenStarts;
    for (const Token& token : withoutDirectives(lex(text)))
        tokenStarts.insert(token.text.data());
    // A comment directly above code goes with it.
    std::vector<bool> isCode(lines.size() + 1);
    for (std::size_t number = lines.size(); number-- > 0;) {
        const std::string_view words = trimmed(lines[number]);
        isCode[number] =
            words.starts_with("//") ? isCode[number + 1] : !words.empty() && tokenStarts.contains(words.data());
    }
    std::vector<TextEdit> edits;
    std::string above;
    for (std::size_t number = 0; number < lines.size(); ++number) {
        const std::string_view line = lines[number];
        const std::string_view old = line.substr(0, line.find_first_not_of(" \t"));
        const std::string indent = isCode[number] ? indentationFor(above, line) : std::string(old);
        if (indent != old)
            edits.push_back({offsetIn(text, line), old.size(), indent});
        above.append(indent).append(line.substr(old.size())) += '\n';
    }
    return edits;
}

} // namespace kp
