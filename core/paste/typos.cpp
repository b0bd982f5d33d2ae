#include "paste/typos.h"

#include "paste/omissions.h"
#include "paste/pieces.h"
#include "paste/template_arguments.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

constexpr const char* restoredAsterisk = "restored a * that Markdown took for emphasis";

/// Proposes changes for one error.
class Fixes {
public:
    Fixes(const Finding& error, const Scan& scan)
        : m_error(error), m_scan(scan), m_kind(error.complaint.kind), m_name(error.complaint.undefinedName()) {
        m_first = std::min(scan.firstOnLine(error.line), scan.size() - 1);
        m_end = scan.nextLine(m_first);
        // Columns count characters and not bytes. Without a column, the undefined name shows the place.
        std::size_t place = scan.text().rfind('\n', scan.begin(m_first)) + 1;
        for (int column = 1; column < error.column && place < scan.text().size(); ++place)
            column += (scan.text()[place] & 0xC0) != 0x80;
        for (m_at = m_first; m_at + 1 < m_end && (error.column ? scan.end(m_at) <= place : scan[m_at] != m_name);)
            ++m_at;
    }

    /// The kinds are in the order of their certainty, and the first that has anything to offer is taken.
    std::vector<Change> find() {
        for (const auto kind :
             {&Fixes::declareEarlier, &Fixes::mendHostHabits, &Fixes::splitProduct, &Fixes::restoreTemplateArguments,
              &Fixes::supplyOmission, &Fixes::mendName, &Fixes::mendPunctuation}) {
            if (m_fixes.empty())
                (this->*kind)();
        }
        return std::move(m_fixes);
    }

private:
    void add(std::string message, TextEdit edit) { m_fixes.push_back({std::move(message), {std::move(edit)}}); }

    std::string onOneLine(std::size_t first, std::size_t end) const {
        std::string text;
        for (std::size_t at = first; at < end; ++at)
            text.append(at == first || m_scan.touches(at) ? "" : " ") += m_scan[at];
        return text;
    }

    /// Posts show the kernel first, and what it needs further down.
    void declareEarlier() {
        std::size_t user = 0;
        for (const Piece& piece : m_name.empty() ? std::vector<Piece>() : piecesOf(m_scan)) {
            if (piece.first <= m_at) {
                user = piece.first;
            } else if (std::ranges::count(piece.declaration.names, m_name) > 0 && m_fixes.empty()) {
                const bool isDirective = m_scan[piece.first] == "#";
                const std::size_t end = piece.isFunction() ? m_scan.placeOf(piece.declaration.body[0]) : piece.end;
                const char* after = piece.isFunction() ? "; " : isDirective ? "\n" : " ";
                add(formatted("declared {} before its first use", m_name),
                    m_scan.insertBefore(user, (isDirective && !m_scan.startsLine(user) ? "\n" : "") +
                                                  onOneLine(piece.first, end) + after));
                if (!piece.isFunction())
                    std::ranges::copy(m_scan.commentOut(piece.first, end), std::back_inserter(m_fixes[0].edits));
            }
        }
    }

    /// What other compilers, or headers that were not posted, let pass.
    void mendHostHabits() {
        const Scan& scan = m_scan;
        const bool wrapsCudaCall = scan[m_at + 1] == "(" && scan[m_at + 2].starts_with("cuda") && scan[m_at + 3] == "(";
        const std::string_view missingFile =
            m_kind == Complaint::Kind::MissingFile ? std::string_view(m_error.complaint.subject) : "";
        const bool isOfPyCuda = missingFile == "pycuda-complex.hpp";
        if (m_kind == Complaint::Kind::JumpOverInitialisation) {
            encloseJumpedCode();
        } else if (!m_name.empty() && wrapsCudaCall) {
            Change change{
                .message = formatted("dropped {}, which is not defined, from around the calls that it checks", m_name)};
            for (std::size_t at = 0; at < scan.size(); ++at) {
                if (scan[at] == m_name)
                    change.edits.push_back(scan.replace(at, at, ""));
            }
            m_fixes.push_back(std::move(change));
        } else if (isOneOf(m_name, {"getch", "_getch"})) {
            add(formatted("replaced {}, which only Windows has", m_name), scan.replace(m_at, m_at, "getchar"));
        } else if (scan[m_first] == "#" && (isOfPyCuda || missingFile == "cupy/complex.cuh")) {
            add("replaced the complex numbers of PyCUDA or CuPy by CUDA's own",
                scan.replace(m_first, m_end - 1,
                             formatted("#include <cuda/std/complex>\n{}",
                                       isOfPyCuda ? "namespace pycuda = cuda::std;" : "using cuda::std::complex;")));
        } else if (m_name == "cuPrintf") {
            add("replaced cuPrintf, which kernels needed before they had printf", scan.replace(m_at, m_at, "printf"));
        } else if (scan[m_first] == "texture" && scan[m_first + 2] == ";") {
            m_fixes.push_back(
                {"commented out a texture that has lost its type", scan.commentOut(m_first, m_first + 3)});
        } else if (scan[m_first] == "main" && scan[m_first + 1] == "(") {
            add("gave main() its type", scan.insertBefore(m_first, "int "));
        }
    }

    /// A goto may not pass an initialisation, but it may leave the block that holds one.
    void encloseJumpedCode() {
        const Scan& scan = m_scan;
        std::size_t jump = m_first;
        while (jump < m_end && scan[jump] != "goto")
            ++jump;
        std::size_t label = jump + 2;
        while (label < scan.size() && (scan[label] != scan[jump + 1] || scan[label + 1] != ":"))
            ++label;
        if (label >= scan.size())
            return;
        // The block begins at the first declaration between the goto and the label, at the label's depth.
        std::size_t start = label;
        int depth = 0;
        for (std::size_t at = label; at-- > jump;) {
            depth += scan.is(at, {"}", ")"}) - scan.is(at, {"{", "("});
            const bool declares =
                isTypeWord(scan[at]) || isQualifier(scan[at]) || (scan.isPlain(at) && scan.isPlain(at + 1));
            if (depth == 0 && declares && scan.is(at - 1, {";", "}"}))
                start = at;
        }
        m_fixes.push_back({formatted("put braces around the declarations that goto {} jumps over", scan[label]),
                           {scan.insertBefore(start, "{ "), scan.insertBefore(label, "} ")}});
    }

    void restoreTemplateArguments() {
        const bool lacksThem =
            m_kind == Complaint::Kind::NoMatchingFunction || m_kind == Complaint::Kind::ExpectedTemplateArguments;
        if (Change change = lacksThem ? eatenTemplateArguments(m_scan, m_first, m_end) : Change{};
            !change.edits.empty())
            m_fixes.push_back(std::move(change));
    }

    void supplyOmission() {
        if (std::optional<Change> change = omissionBehind(m_error, m_scan, m_at))
            m_fixes.push_back(std::move(*change));
    }

    /// A number, or a name that the text uses by itself.
    bool isOperand(std::string_view word) const {
        if (word.find_first_not_of("0123456789.f") == npos && isDigit(word[0]))
            return true;
        for (std::size_t at = 0; at < m_scan.size() && (!isKeyword(word) || word == "sizeof"); ++at) {
            if (m_scan[at] == word && m_scan.isName(at) && !m_scan.is(at - 1, {".", "->"}))
                return true;
        }
        return isOneOf(word, {"sizeof", "blockDim", "blockIdx", "gridDim", "threadIdx"});
    }

    /// "rowwidth", "2i" and "floata" were row*width, 2*i and float*a.
    void splitProduct() {
        const bool isNumber = m_scan.is(m_at, Token::Kind::Number) && m_kind == Complaint::Kind::MalformedNumber;
        const bool isMember = m_kind == Complaint::Kind::NoSuchMember;
        if (!isNumber && !isMember && m_name != m_scan[m_at])
            return;
        const std::string_view word = m_scan[m_at];
        for (std::size_t cut = 1; cut < word.size(); ++cut) {
            const std::string_view left = word.substr(0, cut);
            const std::string_view right = word.substr(cut);
            // x1 is far more often a name than a product.
            const bool isLeft = isMember ? m_scan.has(left) : isOperand(left) || isTypeWord(left);
            if (isLeft && isOperand(right) && (!isDigit(right[0]) || (!isNumber && cut > 1)))
                add(restoredAsterisk, {m_scan.begin(m_at) + cut, 0, "*"});
        }
        // Emphasis takes two asterisks, and both may have stood in one word.
        for (std::size_t cut = 1; m_fixes.empty() && !isMember && cut < word.size(); ++cut) {
            for (std::size_t second = cut + 1; second < word.size() && isOperand(word.substr(0, cut)); ++second) {
                if (!isDigit(word[second]) && isOperand(word.substr(cut, second - cut)) &&
                    isOperand(word.substr(second)))
                    m_fixes.push_back({restoredAsterisk,
                                       {{m_scan.begin(m_at) + cut, 0, "*"}, {m_scan.begin(m_at) + second, 0, "*"}}});
            }
        }
    }

    /// Markdown's lost underscores, an unknown macro before a declaration, and a keyword that lacks one letter.
    void mendName() {
        if (m_name.empty() || m_name != m_scan[m_at])
            return;
        const std::string_view bare = m_name.substr(std::min(m_name.find_first_not_of('_'), m_name.size() - 1));
        const bool isCalled = m_scan[m_at + 1] == "(";
        if (isCalled && !m_name.starts_with("__"))
            add(formatted("restored the underscores of __{}", bare),
                m_scan.replace(m_at, m_at, formatted("__{}", bare)));
        if (isOneOf(bare, {"LINE", "FILE", "func", "FUNCTION"}))
            add(formatted("restored the underscores of __{}__", bare),
                m_scan.replace(m_at, m_at, formatted("__{}__", bare)));
        if (isCapitals(m_name) && isKeyword(m_scan[m_at + 1]) && m_scan.startsLine(m_at))
            m_fixes.push_back(
                {formatted("commented out {}, which is not defined", m_name), m_scan.commentOut(m_at, m_at + 1)});
        if (!m_scan.is(m_at - 1, {";", "{", "}", ")", "else"}))
            return;
        for (const std::string_view keyword :
             {"if", "for", "while", "int", "float", "double", "return", "else", "const"}) {
            for (std::size_t lost = 0; lost < keyword.size() && keyword.size() == m_name.size() + 1; ++lost) {
                if (keyword.starts_with(m_name.substr(0, lost)) && keyword.ends_with(m_name.substr(lost)))
                    add(formatted("completed {} to {}", m_name, keyword),
                        m_scan.replace(m_at, m_at, std::string(keyword)));
            }
        }
    }

    /// An operator with a space in it, a lost * and a lost semicolon.
    void mendPunctuation() {
        const Scan& scan = m_scan;
        for (std::size_t at = std::max<std::size_t>(m_at, 1) - 1; at <= m_at && m_name.empty(); ++at) {
            const std::string both = formatted("{}{}", scan[at], scan[at + 1]);
            if (!scan.touches(at + 1) &&
                isOneOf(both, {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==",  "!=",  "<=",
                               ">=", "&&", "||", "++", "--", "<<", ">>", "->", ">>=", "<<=", "::"}))
                add(formatted("joined {} {} to {}", scan[at], scan[at + 1], both), scan.replace(at, at + 1, both));
        }
        if (!m_fixes.empty())
            return;
        const bool startsOperand = scan.isPlain(m_at) || scan.is(m_at, Token::Kind::Number) || scan[m_at] == "sizeof";
        const bool touchesOperand = startsOperand && scan.touches(m_at) && scan.is(m_at - 1, {")", "]"}); // (a + b)c
        const bool lacksSemicolon = m_kind == Complaint::Kind::ExpectedSemicolon;
        if ((lacksSemicolon || m_kind == Complaint::Kind::ExpectedOtherToken) && touchesOperand)
            add(restoredAsterisk, scan.insertBefore(m_at, "*"));
        else if (lacksSemicolon && (scan.startsLine(m_at) || scan[m_at] == "}"))
            add("added a missing ;", scan.insertAfter(m_at - 1, ";"));
        else if (lacksSemicolon && scan.startsLine(m_at + 1))
            add("added a missing ;", scan.insertAfter(m_at, ";"));
        else if (scan[m_first - 1] == "}" && m_kind == Complaint::Kind::TypesRunTogether)
            add("added a missing ;", scan.insertAfter(m_first - 1, ";"));
        // `n(i + 1)` was n*(i + 1).
        for (std::size_t at = m_at; m_kind == Complaint::Kind::NotCallable && at < m_end && m_fixes.empty(); ++at) {
            if (scan[at + 1] == "(" && scan.touches(at + 1) && scan.endsOperand(at))
                add(restoredAsterisk, scan.insertAfter(at, "*"));
            at = scan.is(at, {"(", "["}) ? scan.closing(at) - 1 : at;
        }
    }

    const Finding& m_error;
    const Scan& m_scan;
    Complaint::Kind m_kind;
    std::string_view m_name; ///< The undefined one, if any.
    std::size_t m_first = 0; ///< Of the error's line.
    std::size_t m_end = 0;
    std::size_t m_at = 0; ///< The error's token.
    std::vector<Change> m_fixes;
};

} // namespace

std::vector<Change> fixesFor(const Finding& error, const Scan& scan) {
    return error.line > 0 && scan.size() > 0 ? Fixes(error, scan).find() : std::vector<Change>();
}

} // namespace kp::paste
