#include "paste/input_file.h"

#include "compile/compile.h"
#include "model/guesses.h"
#include "source/text.h"

#include <map>

namespace kp {

namespace {

std::string_view lineOf(const PlaygroundText& text, int number) {
    const std::vector<std::string_view> lines = splitLines(text.sourceInPlace);
    return number > 0 && number <= std::ssize(lines) ? lines[number - 1] : "";
}

} // namespace

void InputFile::complete(std::vector<Finding>& findings) const {
    findings.insert(findings.begin(), playground.parsed.findings.begin(), playground.parsed.findings.end());
    if (!paste) {
        for (Finding& finding : findings)
            playground.locate(finding);
        return;
    }
    // No set-up can be inferred for a source that does not compile, and its lack is not the reader's fault.
    if (!playground.parsed.setup.program && playground.parsed.setup.launches.empty() && findings.size() > 1)
        std::erase_if(findings, [](const Finding& finding) { return finding.field == "launch"; });
    for (Finding& finding : findings) {
        const int pasted = paste->pastedLine(finding.line);
        if (finding.column > 0 && lineOf(playground.text, finding.line) != lineOf(given, pasted))
            finding.column = 0;
        finding.line = pasted;
        finding.otherLine = paste->pastedLine(finding.otherLine);
    }
    findings.insert(findings.begin(), paste->findings.begin(), paste->findings.end());
}

void InputFile::complete(std::vector<LineProfile>& lines) const {
    if (!paste)
        return;
    // A repair can make several lines of one.
    std::map<int, LineProfile> sums;
    for (const LineProfile& line : lines) {
        using L = LineProfile;
        LineProfile& sum = sums[paste->pastedLine(line.line)];
        sum.line = paste->pastedLine(line.line);
        for (const auto counter : {&L::instructions, &L::threadInstructions, &L::branches, &L::divergentBranches,
                                   &L::globalRequests, &L::globalSectors, &L::idealGlobalSectors, &L::sharedRequests,
                                   &L::sharedWavefronts, &L::idealSharedWavefronts})
            sum.*counter += line.*counter;
        sum.examples.insert(sum.examples.end(), line.examples.begin(), line.examples.end());
    }
    lines.clear();
    for (auto& [number, sum] : sums) {
        if (number > 0)
            lines.push_back(std::move(sum));
    }
}

void InputFile::complete(const Program& program, Report& report) const {
    report.findings.insert(report.findings.begin(), program.findings.begin(), program.findings.end());
    for (Finding& finding : report.findings)
        noteGuesses(playground.parsed.setup, finding);
    complete(report.findings);
    complete(report.lines);
}

bool InputFile::isSound() const {
    return !hasErrors(playground.parsed.findings) && (!paste || !hasErrors(paste->findings));
}

InputFile inputFileOf(const std::string& text, const std::filesystem::path& path, int choice, bool takesOffers,
                      const std::function<Paste(const PasteRequest&)>& readElsewhere) {
    InputFile file{.playground = playgroundOf(text, path)};
    file.given = file.playground.text;
    if (!isPaste(text))
        return file;
    const PasteRequest request{
        .text = text, .folder = file.playground.folder, .choice = choice, .takesOffers = takesOffers};
    file.paste = readElsewhere ? readElsewhere(request) : readPaste(request, compile);
    file.playground.text = {.source = file.paste->source, .crlf = file.given.crlf, .sourceInPlace = file.paste->source};
    file.playground.parsed = file.paste->setupText.empty() ? ParsedSetup{} : parseSetup(file.paste->setupText);
    for (Finding& finding : file.playground.parsed.findings)
        finding.line = 0;
    return file;
}

} // namespace kp
