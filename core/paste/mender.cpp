#include "paste/mender.h"

#include "device/profiles.h"
#include "paste/typos.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "syntax/device_code.h"

#include <algorithm>

namespace kp::paste {

namespace {

/// Text with more errors than this is no damaged program.
constexpr int mostRounds = 80;

/// Whether the compiler now gets past `error`.
bool clears(const Program& program, const Finding& error, const Change& fix) {
    const Finding* next = firstError(program);
    if (!next)
        return true;
    // A declaration that is put further up moves the lines, and may bring errors of its own.
    const TextEdit& edit = fix.edits.front();
    if (edit.text.ends_with('\n') || edit.text.ends_with("; ") || edit.text.starts_with("#include"))
        return next->message != error.message;
    if (next->line != error.line)
        return next->line > error.line;
    // A line that was rewritten for the compiler has no columns.
    if (error.column == 0 || next->column == 0)
        return next->message != error.message &&
               (next->complaint.undefinedName().empty() || next->complaint.undefinedName() != edit.text);
    return next->column > error.column || (edit.text == ";" && next->message != error.message);
}

} // namespace

const Finding* firstError(const Program& program) {
    const auto found = std::ranges::find(program.findings, Severity::Error, &Finding::severity);
    if (found == program.findings.end())
        return nullptr;
    // The compiler may report an unknown name after what follows from it: it reads a call's arguments first, and takes
    // a function whose first parameter has an unknown type for a variable.
    const bool isMisread = found->complaint.kind == Complaint::Kind::MisreadFunction;
    const Finding* first = &*found;
    for (const Finding& error : std::span(found, program.findings.end())) {
        if (error.complaint.undefinedName().empty())
            continue;
        if (isMisread && error.line <= found->line + 2)
            return &error;
        const bool standsBefore =
            error.column < first->column || (error.column == 0 && first->complaint.undefinedName().empty());
        if (error.line == first->line && standsBefore)
            first = &error;
    }
    return first;
}

Program Mender::compile(const std::string& text, Scope scope) const {
    CompileRequest request = compileRequestFor(scope == Scope::Kernels ? deviceCodeOf(text) : text, m_setup,
                                               simulatorProfiles().front(), m_folder);
    request.withHost = scope == Scope::Program;
    return m_compile(request);
}

Program Mender::mend(Scope scope) {
    Program program = compile(scope);
    for (int round = 0; round < mostRounds && firstError(program); ++round) {
        const Finding error = *firstError(program);
        if (error.kind == FindingKind::Unsupported)
            break;
        if (std::optional<Program> mended = mendTypo(error, scope))
            program = std::move(*mended);
        else if (dropMissingHeader(error) || declare(error, scope))
            program = compile(scope);
        else
            break;
    }
    return program;
}

bool Mender::dropMissingHeader(const Finding& error) {
    const Scan scan(m_post.text());
    if (!scan.isIncludeOn(error.line))
        return false;
    const std::size_t at = scan.firstOnLine(error.line);
    const std::size_t end = scan.nextLine(at);
    return m_post.apply({{formatted("commented out {}, a header that is not available here",
                                    textOf(scan.tokens(std::min(at + 2, end), end))),
                          scan.commentOut(at, end)}});
}

/// A fix is made only if it is the one candidate that clears the error. With two, the meaning would be a guess.
std::optional<Program> Mender::mendTypo(const Finding& error, Scope scope) {
    std::optional<std::pair<Change, Program>> found;
    for (Change& fix : fixesFor(error, Scan(m_post.text()))) {
        Program program = compile(edited(m_post.text(), fix.edits), scope);
        if (!clears(program, error, fix))
            continue;
        if (found)
            return {};
        found.emplace(std::move(fix), std::move(program));
    }
    if (!found || !m_post.apply({found->first}))
        return {};
    return std::move(found->second);
}

bool Mender::declare(const Finding& error, Scope scope) {
    const std::string_view name = error.complaint.undefinedName();
    // A variable that main() lacks was cut from it, and no guess can stand in for that.
    if (name.empty() || (scope == Scope::Program && !isCapitals(name)))
        return false;
    const Setup before = m_setup;
    return declareMissingName(name, m_post.text(), m_clues, m_setup) && m_setup != before;
}

} // namespace kp::paste
