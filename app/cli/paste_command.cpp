#include "paste_command.h"

#include "input_file.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "terminal.h"
#include "text_report.h"

#include <algorithm>

namespace kp {

std::string describeRepairs(std::span<const Repair> repairs, const std::string& fileName) {
    std::string text;
    for (const Repair& repair : repairs) {
        if (&*std::ranges::find(repairs, repair.message, &Repair::message) != &repair)
            continue;
        const std::int64_t others = std::ranges::count(repairs, repair.message, &Repair::message) - 1;
        const bool isOffer = repair.kind == Repair::Kind::Offered && !repair.isApplied;
        text +=
            formatted("{}: {}: {}{}\n",
                      styled(Style::Bold,
                             formatted("{}:{}", repair.file.empty() ? fileName : printable(repair.file), repair.line)),
                      styled(Style::Faint, isOffer            ? "offer"
                                           : repair.isApplied ? "repair"
                                                              : "note"),
                      printable(repair.message),
                      isOffer      ? ", with --accept-offers"
                      : others > 0 ? formatted(" (and in {})", counted(others, "more place"))
                                   : "");
    }
    return text;
}

std::string describePaste(const Paste& paste, const Arguments& arguments) {
    std::string text = describeRepairs(paste.repairs, arguments.shownFile());
    if (!paste.choices.empty())
        text += "This text holds several programs or kernels; --choice N takes another:\n";
    for (int number = 1; const PasteChoice& choice : paste.choices) {
        text += printable(formatted("  {} {}. {}, line {}\n", number == arguments.choice ? '*' : ' ', number,
                                    choice.title, choice.line));
        ++number;
    }
    return text;
}

ExitStatus runPasteCommand(const Arguments& arguments) {
    const InputFile file = readInputFile(arguments);
    const PlaygroundText& text = file.playground.text;
    const std::string playground =
        file.paste ? joinPlayground(file.paste->standaloneSource(), file.paste->setupText, text.crlf)
                   : joinPlayground(text.source, text.setup.value_or(""), text.crlf);
    std::vector<Finding> findings;
    file.complete(findings);
    if (file.paste && file.isSound() && !file.paste->compiles)
        findings.push_back({.kind = FindingKind::Compile,
                            .message = "the kernels do not compile, so no set-up could be inferred",
                            .hint = "kpad check shows the compiler's errors"});
    writeOutput(isInteractive() ? printable(joinPlayground(playground, "")) : playground);
    if (file.paste)
        writeDiagnostic(describePaste(*file.paste, arguments));
    writeDiagnostic(describeFindings(findings, {arguments.shownFile(), file.given}));
    return hasErrors(findings) ? ExitStatus::ErrorsFound : ExitStatus::Clean;
}

} // namespace kp
