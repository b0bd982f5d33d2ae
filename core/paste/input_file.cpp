#include "paste/input_file.h"

#include "compile/compile.h"
#include "model/guesses.h"
#include "model/kernel_name.h"
#include "syntax/device_code.h"
#include "syntax/text.h"

#include <algorithm>
#include <map>

namespace kp {

namespace {

std::string_view lineOf(const PlaygroundText& text, int number) {
    const std::vector<std::string_view> lines = splitLines(text.sourceInPlace);
    return number > 0 && number <= std::ssize(lines) ? lines[number - 1] : "";
}

} // namespace

int InputFile::lineInFile(int sourceLine) const {
    return paste && fileNumberOf(sourceLine) == 0 ? paste->pastedLine(sourceLine) : sourceLine;
}

void InputFile::complete(std::vector<Finding>& findings) const {
    std::ranges::for_each(findings, shortenKernelName);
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
        if (finding.otherFile.empty())
            finding.otherLine = lineInFile(finding.otherLine);
        if (!finding.file.empty())
            continue;
        const int pasted = lineInFile(finding.line);
        if (finding.column > 0 && lineOf(playground.text, finding.line) != lineOf(given, pasted))
            finding.column = 0;
        finding.line = pasted;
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
        LineProfile& sum = sums[lineInFile(line.line)];
        sum.line = lineInFile(line.line);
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

void InputFile::complete(Program& program, Report& report) const {
    report.findings.insert(report.findings.begin(), program.findings.begin(), program.findings.end());
    nameFiles(report.findings, program.files);
    for (Finding& finding : report.findings)
        noteGuesses(playground.parsed.setup, finding);
    complete(report.findings);
    report.coverage.leftOutMain =
        !playground.parsed.setup.program && ((paste && paste->leavesOutMain) || hasMain(playground.text.source));
    if (auto* profile = std::get_if<Profile>(&report.product))
        complete(profile->lines);
    for (LaunchEstimate& launch : report.estimate ? report.estimate->launches : std::span<LaunchEstimate>())
        launch.longest.line = launch.longest.line > 0 ? lineInFile(launch.longest.line) : 0;
    for (Kernel& kernel : program.kernels)
        kernel.line = lineInFile(kernel.line);
    for (RecordedLaunch& launch : report.program.recorded)
        launch.line = lineInFile(launch.line);
    for (StreamTimeline::Step& step : report.program.streams.steps)
        step.line = lineInFile(step.line);
    auto* history = std::get_if<CellHistory>(&report.product);
    if (!history)
        return;
    for (CellWrite& write : history->writes) {
        write.deed.line = lineInFile(write.deed.line);
        for (CellRead& read : write.reads)
            read.line = lineInFile(read.line);
    }
}

bool InputFile::isSound() const {
    return !hasErrors(playground.parsed.findings) && (!paste || paste->runsKernelsAlone || !hasErrors(paste->findings));
}

bool InputFile::mayHaveLostMain() const {
    return !isSound() || (paste && (!paste->compiles || !paste->findings.empty()));
}

Paste compileAndReadPaste(const PasteRequest& request) {
    return readPaste(request, [&request](CompileRequest wanted) {
        wanted.keepsToFolder = request.keepsToFolder;
        if (wanted.withHost && !request.sources.empty())
            wanted.sources = request.sources;
        return compile(wanted);
    });
}

InputFile inputFileOf(const std::string& text, const std::filesystem::path& path, PasteRequest request,
                      const std::function<Paste(const PasteRequest&)>& readElsewhere) {
    InputFile file{.playground = playgroundOf(text, path)};
    file.given = file.playground.text;
    if (!isPaste(text))
        return file;
    request.text = text;
    request.folder = file.playground.folder;
    file.paste = readElsewhere ? readElsewhere(request) : compileAndReadPaste(request);
    file.playground.text = {.source = file.paste->source, .crlf = file.given.crlf, .sourceInPlace = file.paste->source};
    file.playground.parsed = file.paste->setupText.empty() ? ParsedSetup{} : parseSetup(file.paste->setupText);
    for (Finding& finding : file.playground.parsed.findings)
        finding.line = 0;
    return file;
}

} // namespace kp
