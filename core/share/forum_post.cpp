#include "share/forum_post.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

namespace kp {

namespace {

constexpr std::size_t mostOutputLines = 20;

std::string fenced(std::string_view text, std::string_view language) {
    std::string fence = "```";
    while (text.find(fence) != std::string_view::npos)
        fence += '`';
    return formatted("{0}{1}\n{2}{3}{0}\n", fence, language, text, text.ends_with('\n') ? "" : "\n");
}

/// So that a forum does not eat the underscores, stars and [i] of a message.
std::string escaped(std::string_view text) {
    std::string plain;
    for (const char letter : printable(text)) {
        if (std::string_view("\\`*_[]<>&~").find(letter) != std::string_view::npos)
            plain += '\\';
        plain += letter == '\n' ? ' ' : letter;
    }
    return plain;
}

std::string describe(const Finding& finding) {
    std::string place = finding.line ? formatted(" in line {}", finding.line) : "";
    if (!finding.file.empty())
        place += " of " + escaped(finding.file);
    std::string text = formatted("- **{}, {}**{}: {}\n", nameOf(finding.severity), nameOf(finding.kind), place,
                                 escaped(finding.message));
    if (!finding.hint.empty())
        text += formatted("  - {}\n", escaped(finding.hint));
    return text;
}

/// Nobody can answer without the headers, but a library's would bury the question.
std::string describeOtherFiles(std::span<const SourceFile> files) {
    constexpr std::size_t mostBytesOfOne = 8 << 10;
    constexpr std::size_t mostBytesInAll = 20 << 10;
    std::string shown;
    std::vector<std::string> leftOut;
    for (const SourceFile& file : files) {
        if (file.name.empty())
            continue;
        if (file.text.size() <= mostBytesOfOne && shown.size() + file.text.size() <= mostBytesInAll)
            shown += formatted("\n{}:\n\n{}", escaped(file.name), fenced(file.text, "cuda"));
        else
            leftOut.push_back(escaped(file.name));
    }
    return shown + (leftOut.empty() ? "" : formatted("\nToo long to show here: {}.\n", listOf(leftOut)));
}

std::string describeOutput(std::string_view output) {
    const std::vector<std::string_view> lines = splitLines(output);
    std::string shown;
    for (std::size_t line = 0; line < lines.size() && line < mostOutputLines; ++line)
        shown += printable(lines[line]) + '\n';
    return formatted("\n{}:\n\n{}", lines.size() > mostOutputLines ? "Its output begins" : "Its output",
                     fenced(shown, "text"));
}

} // namespace

std::string forumPost(std::string_view playground, const PostedRun& run) {
    std::string post = fenced(playground, "cuda") + describeOtherFiles(run.files);
    post += formatted("\n{} Kernelpad " KERNELPAD_VERSION " {} {}.",
                      run.ran ? "Run with" : "Checked, but not run, with", run.ran ? "on" : "for", escaped(run.device));
    if (run.ran && run.verdict) {
        post += formatted(" {}.", escaped(run.verdict->headline));
        for (const std::string& limit : run.verdict->limits)
            post += ' ' + escaped(limit);
    }
    post += '\n';
    for (const Finding& finding : run.findings)
        post += describe(finding);
    if (!run.output.empty())
        post += describeOutput(run.output);
    return post;
}

} // namespace kp
