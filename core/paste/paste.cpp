// The way of a paste: repairs that need no compiler (damage.h), the choice of its code among the prose (selection.h),
// repairs at the compiler's errors (mender.h), and a set-up (infer/). A whole program is tried before its kernels
// alone.
#include "paste/paste.h"

#include "device/profiles.h"
#include "formats/playground_file.h"
#include "infer/function_calls.h"
#include "model/last_words.h"
#include "model/wording.h"
#include "paste/damage.h"
#include "paste/mender.h"
#include "paste/nested_launches.h"
#include "paste/old_forms.h"
#include "paste/other_languages.h"
#include "paste/posted_playground.h"
#include "paste/scan.h"
#include "paste/selection.h"
#include "paste/template_arguments.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/process_guard.h"
#include "platform/system.h"
#include "syntax/device_code.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

using Scope = Mender::Scope;

constexpr std::size_t maxPasteBytes = 1 << 20;
constexpr double maxPasteSeconds = 300;

/// Text that is nothing like a program can ask for any number of repairs, and each for several compiles.
ProcessGuard guardReading() {
    return {{.seconds = maxPasteSeconds, .bytes = availableMemoryBytes() / 4 * 3}, [](ProcessGuard::Trouble trouble) {
                endProcessWith(
                    {.message = trouble == ProcessGuard::Trouble::Time
                                    ? formatted("repairing this text was given up after {} s", maxPasteSeconds)
                                    : "repairing this text needs more memory than is free",
                     .hint = "paste only the kernel and the code that launches it"});
            }};
}

/// Comments out what the kernels do not need.
void dropHostCode(RepairedText& post) {
    const Scan scan(post.text());
    const std::string deviceCode = deviceCodeOf(post.text());
    std::vector<Change> changes;
    for (std::size_t first = 0, end = 0; first < scan.size(); first = std::max(end, first + 1)) {
        for (end = first; end < scan.size() && deviceCode[scan.begin(end)] == ' ';)
            ++end;
        if (end > first)
            changes.push_back({"commented out host code, which is not run", scan.commentOut(first, end)});
    }
    post.apply(changes);
}

/// Thrust's headers are for the host, and NVRTC fails inside them.
void dropThrust(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<Change> changes;
    for (std::size_t at = 0; at < scan.size(); ++at) {
        if (scan[at] == "#" && scan[at + 3] == "thrust" && scan[at + 5] != "complex")
            changes.push_back({"commented out a header of Thrust", scan.commentOut(at, scan.nextLine(at))});
    }
    post.apply(changes);
}

class PasteReader {
public:
    PasteReader(const PasteRequest& request, const std::string& text, const Compiler& compile)
        : m_request(request), m_compile(compile), m_pasted(text, request), m_post(m_pasted), m_clues{.text = text} {}

    Paste read() {
        const bool wasInScriptsComment = unwrapHashComments(m_post);
        if (wasInScriptsComment)
            m_clues.text = m_post.text(); // The launch is most likely commented out with it.
        const bool wasInComment = unwrapComments(m_post) || wasInScriptsComment;
        repairDamage(m_post);
        m_selection = selectCode(m_post, m_request.choice);
        m_clues.hostCode = m_selection.hostCode;
        m_clues.firstLine = m_selection.firstLine;
        m_clues.endLine = m_selection.endLine;
        const bool seemsDamaged = m_post.text() != m_pasted.text() || !m_selection.hasKernel || m_selection.gap;
        if (seemsDamaged && !wasInComment && isCleanAfterAll()) {
            m_post = m_pasted;
            m_selection = {.hasKernel = true, .hasMain = hasMain(m_pasted.text())};
        }
        if (!m_selection.hasKernel && m_selection.hasMain) {
            takeProgramWithoutKernels();
        } else if (!m_selection.hasKernel && hasErrorInHeader()) {
            // Its kernels may be in that header. The error is reported when it is compiled.
            m_post = m_pasted;
            m_compiles = false;
        } else if (!m_selection.hasKernel) {
            // Those that were declined stay listed, since they may be why.
            if (m_request.reversed.empty())
                m_post = m_pasted;
            m_findings.push_back(explainLackOfKernel(m_pasted.text()));
        } else if (m_selection.gap) {
            m_findings.push_back(*m_selection.gap);
        } else if (!m_selection.hasMain || !takeProgram()) {
            takeKernels();
        }
        return result();
    }

private:
    Mender menderOf(const RepairedText& post) const { return {post, m_clues, m_request.folder, m_compile}; }

    /// The compiler has the last word on what is code.
    bool isCleanAfterAll() const {
        if (hasMain(m_pasted.text()))
            return menderOf(m_pasted).compile(Scope::Program).compiled;
        const Program program = menderOf(m_pasted).compile(Scope::Source);
        return program.compiled && (!program.kernels.empty() || !program.kernelTemplates.empty());
    }

    bool hasErrorInHeader() const {
        if (m_request.folder.empty() || !Scan(m_pasted.text()).has("include"))
            return false;
        const Program program = menderOf(m_pasted).compile(Scope::Source);
        return firstError(program) && fileNumberOf(firstError(program)->line) > 0;
    }

    /// Any kernels are in other files, so there is nothing to fall back on. Errors are reported when it is built.
    void takeProgramWithoutKernels() {
        Mender mender = menderOf(m_post);
        m_compiles = mender.mend(Scope::Program).compiled;
        if (m_compiles) {
            m_post = mender.post();
            m_setup = mender.setup();
        }
        m_setup.program = true;
    }

    /// False where main() cannot run, which leaves the reason in m_mainNote or m_mainError.
    bool takeProgram() {
        if (const std::string& reason = m_selection.whyMainIsLeftOut; !reason.empty()) {
            m_mainNote = formatted("main() is not run, so the kernels get a set-up of their own ({})", reason);
            return false;
        }
        Mender mender = menderOf(m_post);
        const Program asPosted = mender.compile(Scope::Program);
        Program program = asPosted;
        if (!program.compiled && firstError(program)->kind != FindingKind::Unsupported) {
            // The kernels alone compile faster, and their errors are placed more exactly.
            mender.mend(Scope::Kernels);
            program = mender.mend(Scope::Program);
        }
        if (program.compiled) {
            m_post = mender.post();
            m_setup = mender.setup();
            m_setup.program = true;
            return true;
        }
        // Without a header that is missing, the errors that are left merely follow from that.
        const bool lacksHeader = Scan(m_post.text()).isIncludeOn(firstError(asPosted)->line);
        m_refused.emplace(lacksHeader ? m_post : mender.post(), mender.setup());
        Finding error = *firstError(lacksHeader ? asPosted : program);
        if (fileNumberOf(error.line) == 0)
            error.line = m_refused->first.pastedLine(error.line);
        nameFiles({&error, 1}, asPosted.files);
        error.hint += formatted("{}main() is not run; its kernels are, with a set-up that is inferred from it",
                                error.hint.empty() ? "" : ". So ");
        m_mainError = std::move(error);
        return false;
    }

    /// Mends the kernels without their host code, and infers a set-up from that.
    void takeKernels() {
        if (!entryPointOf(m_post.text()))
            dropThrust(m_post);
        // Among prose, a variable at file scope is a line out of a host function.
        const bool isLoose = m_post.text() != m_pasted.text() && !hasHostCode(m_post.text());
        restoreTemplateArguments(m_post);
        if (launchesFromDevice(m_post.text())) {
            if (std::optional<Setup> program = appendInferredMain(m_post, m_clues, m_request.folder, m_compile)) {
                m_setup = std::move(*program);
                return;
            }
        }
        Mender mender = menderOf(m_post);
        bool compiles = !isLoose && mender.compile(Scope::Source).compiled;
        if (!compiles) {
            compiles = mender.mend(Scope::Kernels).compiled;
            if (isLoose || (compiles && !mender.compile(Scope::Source).compiled))
                dropHostCode(mender.post());
        }
        m_post = mender.post();
        m_setup = mender.setup();
        m_compiles = compiles;
        // As where there is no nvcc. That says nothing about the program, so the kernels' errors are the ones to show.
        const bool isSystemsLack =
            m_mainError && m_mainError->kind == FindingKind::Unsupported && m_mainError->line == 0;
        if (m_mainError && !compiles && !isSystemsLack) {
            // Nothing can run either way, and nvcc's errors are those of the program as it was written.
            std::tie(m_post, m_setup) = *m_refused;
            m_setup.program = true;
            m_mainError.reset();
        }
        if (m_mainError)
            m_findings.push_back(*m_mainError);
        if (!compiles)
            return;
        InferredSetup inferred = inferSetup(m_post.text(), std::move(m_setup), m_clues, [&](CompileRequest request) {
            request.folder = m_request.folder;
            return m_compile(request);
        });
        m_setup = std::move(inferred.setup);
        std::ranges::move(inferred.findings, std::back_inserter(m_findings));
        if (const std::optional<std::string> name = entryPointOf(m_post.text()))
            callEntryPoint(*name);
    }

    /// Has the set-up call the function, in place of the launches that were inferred from it. Where that cannot be
    /// done, a note says why.
    void callEntryPoint(const std::string& name) {
        const DeviceInfo& device = simulatorProfiles().front();
        Setup calling = m_setup;
        calling.launches = {{.function = name}};
        Program program;
        try {
            program = m_compile(compileRequestFor(m_post.text(), calling, device, m_request.folder));
        } catch (const Unavailable& lack) {
            program.findings.push_back({.message = lack.what()});
        }
        if (!program.functions.empty())
            calling = withEntryPointCalled(m_setup, program.functions.front());
        const std::vector<Finding> findings =
            program.compiled ? checkSetup(calling, &program, device).findings : program.findings;
        const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity);
        if (error == findings.end()) {
            m_setup = std::move(calling);
            return;
        }
        m_entryPointNote = {.kind = Repair::Kind::Note,
                            .message = formatted("{}() is not called, so its kernels get a set-up of their own ({})",
                                                 name, error->message)};
        const bool hasLine = error->line > 0 && fileNumberOf(error->line) == 0;
        m_entryPointNote->line = m_entryPointNote->lastLine = hasLine ? m_post.pastedLine(error->line) : 1;
    }

    Paste result() {
        if (m_selection.hasKernel) {
            noteOldForms(m_post);
            m_setup.device = profileNamedIn(m_clues.text);
        }
        if (m_selection.passedOver)
            m_findings.push_back(*m_selection.passedOver);
        Paste paste{.source = m_post.text(),
                    .setupText = m_setup == Setup{} ? "" : writeSetup(m_setup),
                    .pastedLines = m_post.pastedLines(),
                    .repairs = m_post.repairs(),
                    .choices = std::move(m_selection.choices),
                    .findings = std::move(m_findings),
                    .compiles = m_compiles,
                    .runsKernelsAlone = m_mainError.has_value(),
                    .leavesOutMain = m_mainError || !m_mainNote.empty()};
        if (const int line = m_selection.mainLine; !m_mainNote.empty())
            paste.repairs.push_back(
                {.kind = Repair::Kind::Note, .line = line, .lastLine = line, .message = m_mainNote});
        if (m_entryPointNote)
            paste.repairs.push_back(*m_entryPointNote);
        std::ranges::stable_sort(paste.repairs, {}, &Repair::line);
        return paste;
    }

    const PasteRequest& m_request;
    const Compiler& m_compile;
    const RepairedText m_pasted;
    RepairedText m_post;
    Clues m_clues;
    Selection m_selection;
    Setup m_setup;
    std::vector<Finding> m_findings;
    std::string m_mainNote;
    std::optional<Repair> m_entryPointNote;
    std::optional<std::pair<RepairedText, Setup>> m_refused; ///< A whole program that nvcc refuses…
    std::optional<Finding> m_mainError;                      ///< …and why.
    bool m_compiles = true;
};

} // namespace

} // namespace kp::paste

namespace kp {

int Paste::pastedLine(int sourceLine) const {
    if (sourceLine <= 0 || pastedLines.empty())
        return sourceLine;
    return pastedLines[std::min<std::size_t>(sourceLine, pastedLines.size()) - 1];
}

bool Paste::canKeep(const Setup& earlier) const {
    std::vector<const LaunchSpec*> launches = kernelLaunches(earlier);
    std::ranges::copy(functionLaunches(earlier), std::back_inserter(launches));
    const std::vector<Token> tokens = lex(source);
    const auto isDefined = [&](const LaunchSpec* launch) {
        return std::ranges::count(tokens, launch->callee().substr(0, launch->callee().find('<')), &Token::text) > 0;
    };
    return !parseSetup(setupText).setup.program && !launches.empty() && std::ranges::all_of(launches, isDefined);
}

std::vector<Finding> Paste::findingsFor(std::string_view sourceNow, const Setup& setupNow) const {
    if (findings.empty() || setupText.empty() || source != sourceNow || parseSetup(setupText).setup != setupNow)
        return {};
    std::vector<Finding> standing = findings;
    for (Finding& finding : standing) {
        // What keeps main() from being built keeps no kernel from running.
        if (runsKernelsAlone && finding.kind != FindingKind::Setup && finding.severity == Severity::Error) {
            finding.severity = Severity::Warning;
            finding.message.insert(0, "main() is not run: ");
        }
        finding.line = static_cast<int>(std::ranges::lower_bound(pastedLines, finding.line) - pastedLines.begin()) + 1;
    }
    return standing;
}

std::string Paste::standaloneSource() const {
    std::string text = source;
    for (const Finding& finding : findings) {
        if (finding.kind != FindingKind::Setup || setupText.empty())
            continue;
        std::string words = formatted("line {} of the post: {}; {}", finding.line, finding.message, finding.hint);
        std::ranges::replace_if(words, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '\'');
        text += formatted("{}#warning \"{}\"\n", text.ends_with('\n') ? "" : "\n", words);
    }
    return text;
}

bool isPaste(std::string_view text) { return !splitPlayground(text).setup || paste::postedPlayground(text); }

Paste readPaste(const PasteRequest& request, const Compiler& compile) {
    PlaygroundText text = splitPlayground(request.text);
    if (!text.setup) {
        if (text.source.size() > paste::maxPasteBytes)
            throw InputError(formatted("a text without a set-up can hold {}; paste less of it, or end it with a set-up "
                                       "that begins with //| format = 1",
                                       formatBytes(paste::maxPasteBytes)));
        const ProcessGuard guard = paste::guardReading();
        return paste::PasteReader(request, text.source, compile).read();
    }
    if (std::optional<Paste> posted = paste::postedPlayground(decodeText(request.text)))
        return std::move(*posted);
    return {.source = std::move(text.source), .setupText = std::move(*text.setup)};
}

} // namespace kp
