#include "syntax/device_code.h"

#include "syntax/outline.h"
#include "syntax/tokens.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kp {

namespace {

using Kind = Declaration::Kind;
using Names = std::set<std::string_view>;

bool mentionsAny(Tokens tokens, const Names& names) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return names.contains(token.text); });
}

/// Keeps what is marked for the device, then what that uses, and so on until nothing more is added.
class DeviceCode {
public:
    DeviceCode(std::string_view source, std::string_view alsoUsed)
        : m_source(source), m_text(source), m_tokens(lex(source)), m_outline(outlineOf(m_tokens)) {
        for (const Declaration& declaration : m_outline) {
            if (declaration.kind == Kind::Directive && !declaration.names.empty() &&
                mentionsAny(declaration.tokens, m_qualifiers))
                m_qualifiers.insert(declaration.names[0]);
        }
        noteUses(lex(alsoUsed));
    }

    std::string take() {
        std::vector<bool> isKept(m_outline.size());
        for (bool grew = true; std::exchange(grew, false);) {
            for (std::size_t at = 0; at < m_outline.size(); ++at) {
                if (!isKept[at] && isNeeded(m_outline[at])) {
                    isKept[at] = grew = true;
                    keep(m_outline[at]);
                }
            }
        }
        for (std::size_t at = 0; at < m_outline.size(); ++at) {
            if (!isKept[at] && m_outline[at].kind != Kind::Directive && m_outline[at].kind != Kind::Scope)
                blank(m_outline[at].tokens);
        }
        return std::move(m_text);
    }

private:
    bool isMarked(const Declaration& declaration) const {
        const Tokens head = declaration.tokens.first(declaration.tokens.size() - declaration.body.size());
        return mentionsAny(head, m_qualifiers) || (declaration.kind == Kind::Other && declaration.says("texture"));
    }

    bool isNeeded(const Declaration& declaration) const {
        const auto isIn = [&](const Names& names) {
            return std::ranges::any_of(declaration.names, [&](std::string_view name) { return names.contains(name); });
        };
        switch (declaration.kind) {
        case Kind::Scope: return false;
        case Kind::Directive: return isIn(m_used);
        case Kind::Type: return isMarked(declaration) || isIn(m_used);
        // A kernel's variables often have the names of the host's functions and variables.
        case Kind::Function: return isMarked(declaration) || (isIn(m_called) && !usesRuntime(declaration.tokens));
        case Kind::Other:
            return isMarked(declaration) ||
                   (isIn(m_used) && (declaration.says("const") || declaration.says("constexpr")));
        }
        return false;
    }

    static bool usesRuntime(Tokens tokens) {
        return std::ranges::any_of(tokens, [](const Token& token) {
            return token.text == "<<<" || token.text == "cout" || token.text.starts_with("cuda");
        });
    }

    /// A class is kept without its host functions.
    void keep(const Declaration& declaration) {
        const Tokens tokens = declaration.tokens;
        const std::size_t open = placeOfWord(tokens, "{");
        if (declaration.kind != Kind::Type || open == tokens.size()) {
            noteUses(tokens);
            return;
        }
        noteUses(tokens.first(open));
        for (const Declaration& member : outlineOf(tokens.subspan(open + 1, closingBracket(tokens, open) - open - 1))) {
            const bool isHosts = member.kind == Kind::Function && !member.body.empty() && !isMarked(member) &&
                                 !member.says("constexpr") && !member.says("virtual");
            if (isHosts)
                blank(member.tokens);
            else
                noteUses(member.tokens);
        }
    }

    void noteUses(Tokens tokens) {
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            m_used.insert(tokens[at].text);
            if (at + 1 < tokens.size() && (tokens[at + 1].text == "(" || tokens[at + 1].text == "<"))
                m_called.insert(tokens[at].text);
        }
    }

    /// Directives stay, since an #if may end outside the function, and a #define may serve a kernel below.
    void blank(Tokens tokens) {
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].text == "#") {
                at += directiveLength(tokens.subspan(at)) - 1;
                continue;
            }
            const auto first = m_text.begin() + (tokens[at].text.begin() - m_source.begin());
            std::replace_if(first, first + std::ssize(tokens[at].text), [](char c) { return c != '\n'; }, ' ');
        }
    }

    std::string_view m_source;
    std::string m_text;
    std::vector<Token> m_tokens;
    std::vector<Declaration> m_outline;
    Names m_qualifiers{"__global__", "__device__", "__constant__", "__shared__", "__managed__"};
    Names m_used;
    Names m_called;
};

} // namespace

std::string deviceCodeOf(std::string_view source, std::string_view alsoUsed) {
    return DeviceCode(source, alsoUsed).take();
}

bool hasMain(std::string_view source) {
    const std::vector<Token> tokens =
        source.find("main") == std::string_view::npos ? std::vector<Token>() : lex(source);
    return std::ranges::any_of(outlineOf(tokens), [](const Declaration& declaration) {
        return !declaration.body.empty() && declaration.names[0] == "main";
    });
}

bool hasHostCode(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    return std::ranges::any_of(outlineOf(tokens), [](const Declaration& declaration) {
        return declaration.kind == Kind::Function && !declaration.says("__global__") &&
               !declaration.says("__device__") && (declaration.names[0] == "main" || mentions(declaration.body, "<<<"));
    });
}

} // namespace kp
