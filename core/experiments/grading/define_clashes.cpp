#include "experiments/grading/define_clashes.h"

#include "platform/format.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace kp {

namespace {

Finding clash(const NamedExpr& define, int line, std::string_view deed, std::string hint) {
    return {.kind = FindingKind::Compile,
            .message = formatted("the task defines {} as {}, but the submission {}", define.name, define.value, deed),
            .hint = std::move(hint),
            .line = line,
            .field = "defines." + define.name};
}

/// The compiler sees a number where the name stood, and its words help nobody.
bool declares(std::span<const Token> tokens, const Finding& finding, std::string_view name) {
    if (finding.severity != Severity::Error || !finding.complaint.expectsToken())
        return false;
    const auto isDeclared = [&](const Token& before, const Token& token) {
        const bool followsType = before.kind == Token::Kind::Name && before.text != "return" && before.text != "case";
        return token.line == finding.line && token.text == name &&
               (followsType || before.text == "{" || (&token != &tokens.back() && (&token)[1].text == "="));
    };
    return std::ranges::adjacent_find(tokens, isDeclared) != tokens.end();
}

} // namespace

void reportDefineClashes(const CompileRequest& request, std::span<const NamedExpr> ownDefines, Program& program) {
    std::vector<Token> tokens = lex(request.source);
    for (int header = 1; header < std::ssize(program.files); ++header) {
        for (const Token& token : lex(program.files[header].text))
            tokens.push_back({token.kind, token.text, lineInFileNumber(header, token.line)});
    }
    for (const NamedExpr& define : request.defines) {
        // Only the compiler knows which branches of an #if count, and that the same text is no clash.
        for (Finding& finding : program.findings) {
            if (finding.complaint.kind == Complaint::Kind::RedefinedMacro && finding.complaint.subject == define.name)
                finding = clash(define, finding.line, "defines it otherwise",
                                formatted("remove that line, or put it under #ifndef {}", define.name));
            else if (declares(tokens, finding, define.name))
                finding =
                    clash(define, finding.line, "declares something of that name", "use the task's, or rename it");
        }
        for (std::size_t at = 2; at < tokens.size(); ++at) {
            if (tokens[at - 2].text == "#" && tokens[at - 1].text == "undef" && tokens[at].text == define.name)
                program.findings.push_back(clash(define, tokens[at].line, "undefines it", "remove that line"));
        }
    }
    for (const NamedExpr& own : ownDefines) {
        for (Finding& finding : program.findings) {
            if (finding.complaint.subject == own.name && !findNamed(request.defines, own.name))
                finding.hint = formatted("only the submission's own set-up defines {}, and the task's replaces that: "
                                         "#define it in the source",
                                         own.name);
        }
    }
}

} // namespace kp
