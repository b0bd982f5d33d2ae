#include "terminal.h"

#include "platform/format.h"
#include "platform/programs.h"
#include "platform/system.h"
#include "syntax/text.h"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace kp {

namespace {

std::error_code outputError; ///< The first.

} // namespace

bool isInteractive() { return standardErrorIsTerminal() && environmentVariable("TERM") != "dumb"; }

std::string styled(Style style, std::string_view text) {
    static const bool coloured = isInteractive() && environmentVariable("NO_COLOR").empty();
    if (!coloured || style == Style::Plain)
        return printable(text);
    // In the order of Style.
    constexpr std::string_view codes[] = {"0", "1", "2", "1;31", "1;35", "32"};
    return formatted("\x1b[{}m{}\x1b[0m", codes[static_cast<int>(style)], printable(text));
}

void writeOutput(std::string_view text) {
    const bool isWritten = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
    if (!isWritten && !outputError)
        outputError = {errno, std::generic_category()};
}

bool outputHasFailed() { return static_cast<bool>(outputError); }

int finalStatus(ExitStatus status) {
    if (outputHasFailed())
        writeDiagnostic(formatted("kpad: cannot write to standard output: {}\n", outputError.message()));
    return static_cast<int>(outputHasFailed() ? ExitStatus::Usage : status);
}

void writeDiagnostic(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void showStatusLine(std::string_view text) {
    if (isInteractive())
        writeDiagnostic("\r\x1b[K" + styled(Style::Faint, text));
}

bool userAgrees(std::string_view question) {
    if (!canAskUser())
        return false;
    writeDiagnostic(printable(question) + " [y/N] ");
    std::string answer;
    std::getline(std::cin, answer);
    return trimmed(answer).starts_with('y') || trimmed(answer).starts_with('Y');
}

} // namespace kp
