#include "compile/diagnostics.h"

#include "model/wording.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "source/lexer.h"
#include "source/text.h"

#include <algorithm>
#include <climits>
#include <set>
#include <utility>

namespace kp {

namespace {

/// Reads "file(line): error #number-D: text", "ptxas error   : text" and their like.
std::optional<Diagnostic> parseHeading(std::string_view line) {
    if (line.empty() || line[0] == ' ')
        return std::nullopt;
    Diagnostic diagnostic{.finding = {.kind = FindingKind::Compile}};
    if (const std::size_t close = line.find("): "), open = line.rfind('(', close);
        close != std::string_view::npos && open != std::string_view::npos) {
        if (const auto number = parseInteger(line.substr(open + 1, close - open - 1))) {
            diagnostic.file = line.substr(0, open);
            diagnostic.lineInFile = static_cast<int>(*number);
            line.remove_prefix(close + 3);
        }
    }
    if (constexpr std::string_view end = "At end of source: "; line.starts_with(end)) {
        diagnostic.file = ptx::userFileName;
        diagnostic.lineInFile = INT_MAX;
        line.remove_prefix(end.size());
    }
    if (line.starts_with("nvrtc: "))
        line.remove_prefix(7);
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos)
        return std::nullopt;
    const auto says = [label = line.substr(0, colon)](std::string_view word) {
        return label.find(word) != std::string_view::npos;
    };
    if (says("arning"))
        diagnostic.finding.severity = Severity::Warning;
    else if (!says("rror") && !says("fatal"))
        return std::nullopt;
    diagnostic.finding.message = trimmed(line.substr(colon + 1));
    // An argument that does not fit its conversion, too few, too many, and a conversion that does not exist.
    if (says("#181-D") || says("#224-D") || says("#225-D") || says("#226-D") || says("#269-D"))
        diagnostic.finding.kind = FindingKind::PrintfFormat;
    // headersFor() stands an #error in for a file that may not be included.
    if (constexpr std::string_view directive = "#error directive: ";
        diagnostic.finding.message.starts_with(formatted("{}cannot open source file", directive)))
        diagnostic.finding.message.erase(0, directive.size());
    return diagnostic;
}

bool isNote(std::string_view line) {
    return line.starts_with("Note #") || line.find("): note") != std::string_view::npos;
}

/// The log repeats the line behind two spaces, with a caret below it.
int columnOf(std::string_view caretLine, std::string_view shown, std::string_view sourceLine) {
    const std::size_t caret = caretLine.find('^');
    const bool sameText =
        shown.size() == sourceLine.size() + 2 && trimmed(shown).starts_with(trimmed(sourceLine).substr(0, 1));
    if (!sameText || caret < 2)
        return 0;
    // The caret counts bytes.
    const auto continuesCharacter = [](char c) { return (c & 0xC0) == 0x80; };
    return static_cast<int>(caret - 1 - std::ranges::count_if(sourceLine.substr(0, caret - 2), continuesCharacter));
}

std::string quotedName(std::string_view message) {
    const std::size_t open = message.find('"');
    return open == std::string_view::npos
               ? ""
               : std::string(message.substr(open + 1, message.find('"', open + 1) - open - 1));
}

std::string hintFor(const Finding& finding, std::span<const Token> tokens) {
    const auto says = [&](std::string_view words) { return finding.message.find(words) != std::string::npos; };
    const std::string name = quotedName(finding.message);
    if (says("__host__ function is not allowed") || says("kernel launch could not be processed") ||
        (says("is undefined") && name.starts_with("cudaM")))
        return "this is host code, which a kernel cannot call; leave it to the set-up, or to a main() with program = "
               "true";
    if (says("cannot open source file") || says("could not open source file"))
        return "CUDA's own headers, the usual C headers and files beside the playground can be included";
    if (says("unrecognized token"))
        return "this character is no C++; curly quotes, no-break spaces and terminal colour codes often come along "
               "with copied text";
    if (!says("is undefined"))
        return {};
    std::vector<std::string> known{"threadIdx",     "blockIdx",   "blockDim",   "gridDim",  "warpSize",
                                   "__syncthreads", "__syncwarp", "__shared__", "atomicAdd"};
    std::set<std::string_view> seen;
    for (const Token& token : tokens) {
        if (token.line > finding.line || known.size() == 2000)
            break;
        if (token.kind == Token::Kind::Name && seen.insert(token.text).second)
            known.emplace_back(token.text);
    }
    const std::string guess = didYouMean(name, known);
    const bool looksLikeMacro =
        name.size() > 1 && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    return guess.empty() && looksLikeMacro
               ? formatted("add #define {} to the source, or add it to the set-up's defines", name)
               : guess;
}

/// For an error inside a header: "… at line 12 of playground.cu".
int userLineIn(std::string_view text) {
    const std::size_t end = text.find(formatted(" of {}", ptx::userFileName));
    if (end == std::string_view::npos)
        return 0;
    const std::size_t start = text.rfind(' ', end - 1) + 1;
    return static_cast<int>(parseInteger(text.substr(start, end - start)).value_or(0));
}

/// The line where the source first has one of these words; 0 for none.
int firstLineWith(std::string_view source, std::initializer_list<std::string_view> words) {
    for (const Token& token : lex(source)) {
        if (std::ranges::find(words, token.text) != words.end())
            return token.line;
    }
    return 0;
}

/// The assembler knows nothing of the source, so its commonest complaints are traced back by their words.
void explainAssemblerError(Finding& finding, std::string_view source) {
    const std::string message = finding.message;
    const std::size_t open = message.find('\'');
    const std::string quoted = message.substr(open + 1, message.find('\'', open + 1) - open - 1);
    const std::string name = ptx::sourceName(quoted);
    const std::string_view lastName = std::string_view(name).substr(name.rfind(':') + 1);
    if (message.starts_with("Unresolved extern function")) {
        finding.message = formatted("{} is declared and called, but never defined", name);
        finding.line = firstLineWith(source, {lastName});
    } else if (message.starts_with("Entry function")) {
        finding.message.replace(open + 1, quoted.size(), name);
        // "… uses too much shared data (0x61a80 bytes, 0xc000 max)"
        const auto hexBefore = [&](std::string_view unit) {
            const std::size_t end = message.find(unit);
            const std::size_t start = message.rfind("0x", end) + 2;
            return withCommas(parseInteger(message.substr(start, end - start), 16).value_or(0));
        };
        if (message.find("too much shared data") != std::string::npos) {
            finding.message = formatted("{} declares {} bytes of __shared__ arrays; a kernel may declare {}", name,
                                        hexBefore(" bytes"), hexBefore(" max"));
            finding.hint = "use smaller tiles, or an extern __shared__ array with the launch's shared bytes";
        }
        finding.line = firstLineWith(source, {lastName.substr(0, lastName.find('<'))});
    }
}

} // namespace

std::vector<Diagnostic> parseDiagnostics(std::string_view log, std::string_view source) {
    const std::vector<std::string_view> lines = splitLines(log);
    const std::vector<std::string_view> sourceLines = splitLines(source);
    const int lastLine = std::max<int>(1, splitLines(source.substr(0, source.find_last_not_of(" \t\r\n") + 1)).size());
    std::vector<Diagnostic> diagnostics;
    std::vector<Token> tokens;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        std::optional<Diagnostic> diagnostic = parseHeading(lines[at]);
        if (!diagnostic || diagnostic->finding.message.starts_with("Ptx assembly aborted"))
            continue;
        Finding& finding = diagnostic->finding;
        const bool inUserFile = diagnostic->file == ptx::userFileName;
        if (inUserFile)
            finding.line = std::clamp(diagnostic->lineInFile, 1, lastLine);
        else if (!diagnostic->file.empty())
            finding.message = formatted("in {}, line {}: {}", diagnostic->file.substr(diagnostic->file.rfind('/') + 1),
                                        diagnostic->lineInFile, finding.message);
        bool afterCaret = false;
        for (; at + 1 < lines.size() && (lines[at + 1].starts_with(' ') || isNote(lines[at + 1])); ++at) {
            const std::string_view next = lines[at + 1];
            const bool beforeCaret = at + 2 < lines.size() && trimmed(lines[at + 2]) == "^";
            if (trimmed(next) == "^" || isNote(next)) {
                if (!std::exchange(afterCaret, true) && !isNote(next) && inUserFile && !sourceLines.empty())
                    finding.column = columnOf(next, lines[at], sourceLines[finding.line - 1]);
            } else if (!beforeCaret && !afterCaret) {
                finding.message += formatted("; {}", trimmed(next));
            } else if (finding.line == 0) {
                finding.line = userLineIn(next);
            }
        }
        if (tokens.empty())
            tokens = lex(source);
        finding.hint = hintFor(finding, tokens);
        if (diagnostic->file.empty())
            explainAssemblerError(finding, source);
        diagnostics.push_back(std::move(*diagnostic));
    }
    return diagnostics;
}

} // namespace kp
