#include "paste/pieces.h"

#include <algorithm>

namespace kp::paste {

namespace {

using Kind = Piece::Kind;

/// Tries each place as code, then as a statement, and else takes it for prose. A function whose name ends in End
/// returns the place after the thing that starts at its argument, or 0 where no such thing starts there.
class Splitter {
public:
    explicit Splitter(const Scan& scan) : m_scan(scan) {}

    std::vector<Piece> split() {
        std::vector<Piece> pieces;
        for (std::size_t at = 0; at < m_scan.size(); at = pieces.back().end) {
            m_openBraces = 0;
            Piece& piece = pieces.emplace_back(Piece{.kind = Kind::Code, .first = at, .end = scopeEnd(at)});
            piece.end = piece.end ? piece.end : codeEnd(at);
            piece.openBraces = m_openBraces;
            if (piece.end) {
                piece.declaration = outlineOf(m_scan.tokens(at, piece.end)).front();
                continue;
            }
            piece.end = statementEnd(at);
            piece.kind = piece.end && !isJava(at) ? Kind::Statement : Kind::Prose;
            piece.end = piece.end ? piece.end : proseEnd(at);
        }
        return pieces;
    }

private:
    bool isJava(std::size_t at) const { return m_scan.is(at, {"public", "private", "protected", "import", "package"}); }

    /// What no function can hold, so that one which is still open has lost its end.
    bool startsFunction(std::size_t at) const {
        return (m_scan[at] == "__global__" && m_scan[at - 1] != "friend") ||
               (m_scan.is(at, {"int", "void"}) && m_scan[at + 1] == "main" && m_scan[at + 2] == "(" && !isJava(at - 2));
    }

    /// What opens or closes a namespace or an extern "C" block, or a stray semicolon after a brace.
    std::size_t scopeEnd(std::size_t at) {
        const Scan& scan = m_scan;
        if (scan[at] == "}" && m_scopes > 0) {
            --m_scopes;
            return at + 1;
        }
        std::size_t open = at + 1 + (scan[at] == "extern" && scan.is(at + 1, Token::Kind::String));
        while (scan[at] == "namespace" && (scan.isPlain(open) || scan[open] == "::") && open < at + 8)
            ++open;
        if (!scan.is(at, {"extern", "namespace"}) || scan[open] != "{")
            return scan[at] == ";" && scan[at - 1] == "}" ? at + 1 : 0;
        if (scan.closing(open) == scan.size())
            return 0;
        ++m_scopes;
        return open + 1;
    }

    std::size_t directiveEnd(std::size_t at) const {
        const Scan& scan = m_scan;
        const std::size_t end = scan.directiveEnd(at);
        // Python's comments and Markdown's headings have a space after the #.
        const bool isSentence = !scan.touches(at + 1) && scan.readsAsProse(at + 1, end) && !isCapitals(scan[at + 2]);
        return scan.startsLine(at) && !isSentence && isDirectiveName(scan[at + 1]) ? end : 0;
    }

    std::size_t anglesEnd(std::size_t at) const {
        for (int depth = 0; at < m_scan.size() && !m_scan.is(at, {";", "{", "<<<"}); ++at) {
            at = m_scan[at] == "(" ? m_scan.closing(at) : at;
            depth += angleStep(m_scan[at]);
            if (depth <= 0)
                return at + 1;
        }
        return 0;
    }

    /// The post's own macros, and words such as __launch_bounds__.
    bool mayBeMacro(std::size_t at) const { return m_scan.definesMacro(m_scan[at]) || m_scan[at].starts_with("__"); }

    /// A word of a declaration's head that does not count, as a qualifier or a star.
    bool isNeitherTypeNorName(std::size_t at, bool isFirst) const {
        const Scan& scan = m_scan;
        // In `HOST_DEVICE float f(…)` the macro is a qualifier, but in `REAL f(…)` it is the type.
        const bool precedesType =
            (scan.isName(at + 1) || scan[at + 1] == "*") && !scan.is(at + 2, {"(", ";", "=", ",", "["});
        return isQualifier(scan[at]) ||
               scan.is(at, {"template", "struct", "class", "union", "enum", "::", "~", "global"}) ||
               (!isFirst && scan.is(at, {"*", "&", "&&", "\"C\"", "\"C++\""})) || (mayBeMacro(at) && precedesType);
    }

    /// The end of the words that lead a declaration: qualifiers, one type and one name.
    std::size_t headEnd(std::size_t at) const {
        const Scan& scan = m_scan;
        int names = 0;
        bool hasType = false;
        for (const std::size_t first = at; at < scan.size();) {
            const std::string_view word = scan[at];
            const bool isAttribute = isOneOf(word, {"alignas", "decltype", "launch_bounds"}) ||
                                     (mayBeMacro(at) && scan[at + 1] == "(" && scan.isName(scan.closing(at + 1) + 1));
            if (isAttribute && scan[at + 1] == "(") {
                at = scan.closing(at + 1) + 1;
            } else if (at > first && scan.definesMacro(word) && scan[at - 1] == ")" && scan[at + 1] == "(") {
                return 0; // Calls of macros, each a declaration by itself.
            } else if (word == "[" && scan[at + 1] == "[") {
                at = scan.closing(at) + 1;
            } else if (word == "<" && at > first) {
                at = anglesEnd(at);
                if (at == 0)
                    return 0;
            } else if (word == "operator") {
                for (at = std::min(at + 2, scan.size()); at < scan.size() && scan[at] != "(" && !scan.startsLine(at);)
                    ++at;
                return at;
            } else if (isTypeWord(word)) {
                if (names > 0)
                    return 0;
                hasType = true;
                ++at;
            } else if (isNeitherTypeNorName(at, at == first)) {
                ++at;
            } else if (scan.isPlain(at)) {
                // A macro from a header that was not posted may stand before a qualifier or a type.
                const bool leads = isCapitals(word) && isKeyword(scan[at + 1]) && !scan.startsLine(at + 1);
                names += !leads && !scan.is(at - 1, {"::", "~"});
                ++at;
            } else {
                // A sentence has more words than a type and a name. A declaration has fewer only in these cases.
                const int words = names + hasType;
                const bool lacksType = (names == 1 && at > first + 1) || scan[at - 1] == "main"; // struct S, or old C.
                const bool lacksName =
                    scan.is(at - 1, {"enum", "struct"}) || (hasType && scan[at] == "(" && scan[at + 1] == "*");
                return words == 2 || (words < 2 && (lacksType || lacksName)) ? at : 0;
            }
        }
        return 0;
    }

    /// Through the semicolon.
    std::size_t declarationEnd(std::size_t from) const {
        const Scan& scan = m_scan;
        for (std::size_t at = from; at < scan.size() && !startsFunction(at) && !scan.is(at, {"}", "<<<", "#"}); ++at) {
            if (scan[at] == ";")
                return at + 1;
            if (scan.readsAsProse(at, at + 3))
                return 0;
            const bool isBody = scan[at] == "{";
            at = scan.is(at, {"(", "[", "{"}) ? scan.closing(at) : at;
            // A struct may have lost its semicolon, which the compiler will miss.
            const bool goesOn = !scan.startsLine(at + 1) || scan.is(at + 1, {";", ","}) || scan[at + 2] == ";";
            if (isBody && at < scan.size() && !goesOn)
                return at + 1;
        }
        return 0;
    }

    /// Through the brace that closes a function. Where that is missing, m_openBraces says how many are.
    std::size_t bodyEnd(std::size_t open) {
        const Scan& scan = m_scan;
        std::size_t at = open;
        for (int depth = 0; at < scan.size() && !startsFunction(at); ++at) {
            if (scan[at] == "#" && scan.startsLine(at)) {
                at = skipOtherBranch(at) - 1;
                continue;
            }
            depth += (scan[at] == "{") - (scan[at] == "}");
            if (depth == 0)
                return at + 1;
        }
        // Its last brace is missing. It ends before the first line that is no statement.
        std::size_t end = open + 1;
        for (; end < at && !(scan.startsLine(end) && (isRemark(scan, end) || definesFunction(end))); ++end)
            m_openBraces += (scan[end] == "{") - (scan[end] == "}");
        ++m_openBraces;
        // What follows the last whole statement is prose, unless it looks like half of one.
        std::size_t whole = end;
        while (!scan.is(whole - 1, {";", "{", "}"}))
            --whole;
        const bool isCutOff = std::ranges::any_of(
            scan.tokens(whole, end), [](const Token& token) { return isOneOf(token.text, {"=", "[", "+=", "+"}); });
        return isCutOff ? end : whole;
    }

    /// Both branches of an #if may open the same brace.
    std::size_t skipOtherBranch(std::size_t at) const {
        std::size_t end = at;
        if (m_scan[at + 1] == "else") {
            while (end < m_scan.size() && (m_scan[end] != "#" || m_scan[end + 1] != "endif"))
                ++end;
        }
        return m_scan.directiveEnd(end < m_scan.size() ? end : at);
    }

    bool definesFunction(std::size_t at) const {
        const std::size_t open = headEnd(at);
        return open && m_scan[open] == "(" && m_scan[m_scan.closing(open) + 1] == "{";
    }

    std::size_t codeEnd(std::size_t first) {
        const Scan& scan = m_scan;
        if (scan[first] == "#")
            return directiveEnd(first);
        if (scan.is(first, {"typedef", "static_assert"}) ||
            (scan.is(first, {"using", "namespace"}) &&
             (scan[first + 1] == "namespace" || scan.is(first + 2, {"=", "::"}))))
            return declarationEnd(first);
        std::size_t at = headEnd(first);
        // A macro's call may define something, unless it checks another call, as CHECK(cudaFree(p)) does.
        const bool checksCall = scan[first + 3] == "(" || scan[first + 2].starts_with("cuda");
        if (at == 0 && scan.definesMacro(scan[first]) && scan[first + 1] == "(" && !checksCall) {
            at = std::min(scan.closing(first + 1) + 1, scan.size());
            return scan[at] == "{" ? bodyEnd(at) : at + (scan[at] == ";");
        }
        if (at == 0 && scan[first] == "template" && scan[first + 1] == "<" && scan[anglesEnd(first + 1)] == "using")
            return declarationEnd(anglesEnd(first + 1));
        if (at == 0)
            return 0;
        const bool isType = std::ranges::any_of(scan.tokens(first, at), [](const Token& token) {
            return isOneOf(token.text, {"struct", "class", "union", "enum"});
        });
        if (scan[at] != "(") {
            const bool goesOn = scan.is(at, {";", "=", ",", "["}) ||
                                (scan[at] == "{" && (isType || !scan.startsLine(at))) ||
                                (isType && scan[at] == ":" && !scan.startsLine(at + 1));
            return goesOn ? declarationEnd(at) : 0;
        }
        const std::size_t open = at;
        for (at = scan.closing(open) + 1; scan.is(at, {"const", "noexcept", "override"});)
            ++at;
        // A trailing return type, or a constructor's initialisers.
        if (scan[at] == "->" || (scan[at] == ":" && scan[open - 2] == "::")) {
            while (at < scan.size() && !scan.is(at, {"{", ";"}))
                ++at;
        }
        if (scan[at] == "{")
            return bodyEnd(at);
        return scan.is(at, {";", ",", "=", "(", "["}) && !scan.readsAsProse(open, at) ? declarationEnd(at) : 0;
    }

    std::size_t statementEnd(std::size_t first) const {
        const Scan& scan = m_scan;
        if (isOmission(scan, first))
            return first + 1;
        const bool leadsBlock = isJava(first) ||
                                (scan.is(first, {"for", "if", "while", "switch"}) && scan[first + 1] == "(") ||
                                (scan.is(first, {"else", "do", "try"}) && scan.is(first + 1, {"{", "if"}));
        for (std::size_t at = first; at < scan.size() && !startsFunction(at); ++at) {
            if (scan[at] == ";")
                return at + 1;
            // A statement only goes on in the next line where the break is inside it. So a sentence does not run into
            // code.
            const bool goesOn = at == first || scan.is(at - 1, {",", "=", "+", "<<", ">>>"}) ||
                                scan.is(at, {"<<", "<<<"}) || (leadsBlock && (scan[at] == "{" || scan[at - 1] == ")"));
            if ((scan.startsLine(at) && !goesOn) || (!isJava(first) && scan.readsAsProse(at, at + 3)))
                return 0;
            if (!scan.is(at, {"(", "[", "{"}))
                continue;
            const std::size_t open = at;
            for (int depth = 1; depth > 0;) {
                ++at;
                if (at == scan.size() || startsFunction(at))
                    return 0;
                depth += scan.is(at, {"(", "[", "{"}) - scan.is(at, {")", "]", "}"});
            }
            if (scan[open] == "{" && leadsBlock)
                return at + 1;
        }
        return 0;
    }

    /// The end of the line, or the place in it where code begins.
    std::size_t proseEnd(std::size_t first) {
        const std::size_t lineEnd = m_scan.nextLine(first);
        for (std::size_t at = first + 1; at < lineEnd; ++at) {
            const bool mayBegin =
                m_scan.is(at, {"__global__", "__device__", "__constant__", "extern", "template", "typedef"}) ||
                startsFunction(at) || (m_scan[at - 1] == ":" && isKeyword(m_scan[at]));
            if (mayBegin && codeEnd(at))
                return at;
        }
        return lineEnd;
    }

    const Scan& m_scan;
    int m_scopes = 0;
    int m_openBraces = 0;
};

void numberListings(const Scan& scan, std::vector<Piece>& pieces) {
    std::set<std::string> defined;
    int listing = 0;
    int conditions = 0;
    int scopes = 0;
    for (Piece& piece : pieces) {
        const bool isCode = piece.kind == Kind::Code;
        const bool isDirective = isCode && scan[piece.first] == "#";
        if (isDirective)
            conditions += scan[piece.first + 1].starts_with("if") - (scan[piece.first + 1] == "endif");
        if (isCode && piece.declaration.kind == Declaration::Kind::Scope)
            scopes += (scan[piece.first] == "namespace" && scan[piece.end - 1] == "{") -
                      (scopes > 0 && scan[piece.first] == "}");
        // Inside an #if or a namespace, a name may well be defined twice.
        std::string identity = isDirective || conditions > 0 || scopes > 0 ? "" : piece.identity();
        // Overloads and specialisations differ before their bodies.
        if (piece.isFunction() && !piece.isMain() && !identity.empty()) {
            for (const Token& token : scan.tokens(piece.first, scan.placeOf(piece.declaration.body.front())))
                identity += token.text;
        }
        if (piece.kind == Kind::Prose || defined.contains(identity)) {
            ++listing;
            defined.clear();
        }
        if (!identity.empty())
            defined.insert(std::move(identity));
        piece.listing = listing;
    }
}

} // namespace

std::string Piece::identity() const {
    if (kind != Kind::Code || name().empty() || name() == "operator")
        return {};
    if (declaration.kind == Declaration::Kind::Function)
        return isFunction() ? std::string(name()) + "()" : "";
    // So may `struct S;`, which has three tokens.
    const bool mayRepeat = declaration.says("extern") || declaration.says("template") ||
                           (declaration.kind == Declaration::Kind::Type && declaration.tokens.size() == 3);
    return mayRepeat ? "" : std::string(name());
}

std::vector<Piece> piecesOf(const Scan& scan) {
    std::vector<Piece> pieces = Splitter(scan).split();
    numberListings(scan, pieces);
    return pieces;
}

bool isRemark(const Scan& scan, std::size_t first) {
    const std::size_t end = scan.nextLine(first);
    return scan[first] != "#" && !scan.is(end - 1, {";", "{", "}", "\\"}) &&
           scan.readsAsProse(first, std::min(end, first + 8));
}

bool isOmission(const Scan& scan, std::size_t at) {
    const bool isDots =
        scan[at] == "..." || (scan[at] == "." && (scan.is(at + 1, {".", "..."}) || scan.startsLine(at + 1)));
    return isDots && (scan.startsLine(at) || scan.is(at - 1, {";", "{", "}", "...", "."}));
}

} // namespace kp::paste
