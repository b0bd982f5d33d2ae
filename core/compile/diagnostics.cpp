#include "compile/diagnostics.h"

#include "compile/complaints.h"
#include "compile/intrinsic_hints.h"
#include "model/wording.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <utility>

namespace kp {

namespace {

/// Where a line of a log says that something is.
struct Place {
    std::string_view file;
    int line = 0;
    int column = 0;
    std::string_view rest; ///< Of the log's line.
};

/// NVIDIA's front end writes "file(line): rest".
std::optional<Place> frontEndPlace(std::string_view text) {
    const std::size_t close = text.find("): ");
    const std::size_t open = text.rfind('(', close);
    if (close == std::string_view::npos || open == std::string_view::npos || text.find(": ") < open)
        return std::nullopt;
    const auto number = parseInteger(text.substr(open + 1, close - open - 1));
    if (!number)
        return std::nullopt;
    return Place{.file = text.substr(0, open), .line = static_cast<int>(*number), .rest = text.substr(close + 3)};
}

/// g++ writes "file:line:column: rest", at times without the column, and ends the links of a chain of includes in ','.
std::optional<Place> hostCompilerPlace(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos)
        return std::nullopt;
    Place place{.file = text.substr(0, colon), .rest = text.substr(colon + 1)};
    place.file.remove_prefix(place.file.rfind(' ') + 1); // "In file included from"
    for (int* number : {&place.line, &place.column}) {
        const std::size_t end = place.rest.find_first_not_of("0123456789");
        if (end == 0 || end == std::string_view::npos || (place.rest[end] != ':' && place.rest[end] != ','))
            break;
        *number = static_cast<int>(parseInteger(place.rest.substr(0, end)).value_or(0));
        place.rest.remove_prefix(end + 1);
    }
    return place.line > 0 ? std::optional(place) : std::nullopt;
}

/// g++ says where the next error is before it comes: "x.h: In function …", "x.cu:5:7:   required from here".
bool isContext(std::string_view line) {
    const std::string_view rest = line.substr(std::min(line.find(": "), line.size()));
    const bool namesFile = line.substr(0, line.size() - rest.size()).find(' ') == std::string_view::npos;
    return line.starts_with("In file included from ") ||
           (namesFile && (rest.starts_with(": In ") || rest.starts_with(": At ") || rest.starts_with(":   ")));
}

/// Reads "file(line): error #number-D: text", "file:line:column: error: text", "ptxas error   : text" and their like.
std::optional<Diagnostic> parseHeading(std::string_view line) {
    if (line.empty() || line[0] == ' ' || isContext(line))
        return std::nullopt;
    Diagnostic diagnostic{.finding = {.kind = FindingKind::Compile}};
    const std::optional<Place> ofFrontEnd = frontEndPlace(line);
    if (const std::optional<Place> place = ofFrontEnd ? ofFrontEnd : hostCompilerPlace(line)) {
        diagnostic.file = place->file;
        diagnostic.lineInFile = place->line;
        diagnostic.finding.column = place->column;
        line = place->rest;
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
    if (trimmed(line).starts_with("note"))
        return std::nullopt;
    if (says("arning"))
        diagnostic.finding.severity = Severity::Warning;
    else if (!says("rror") && !says("fatal"))
        return std::nullopt;
    diagnostic.finding.message = trimmed(line.substr(colon + 1));
    // An argument that does not fit its conversion, too few, too many, and a conversion that does not exist.
    if (says("#181-D") || says("#224-D") || says("#225-D") || says("#226-D") || says("#269-D"))
        diagnostic.finding.kind = FindingKind::PrintfFormat;
    // sourcesForNvrtc() stands an #error in for a file that is missing.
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

/// `tokens` are those of the finding's file.
std::string hintFor(const Finding& finding, std::span<const Token> tokens, bool isWholeProgram) {
    const auto says = [&](std::string_view words) { return finding.message.find(words) != std::string::npos; };
    const std::string& name = finding.complaint.subject;
    const bool isHostCode = says("__host__ function is not allowed") || says("kernel launch could not be processed") ||
                            (says("is undefined") && name.starts_with("cudaM"));
    if (isHostCode && !isWholeProgram)
        return "this is host code, which a kernel cannot call; leave it to the set-up, or to a main() with program = "
               "true";
    if (finding.complaint.kind == Complaint::Kind::MissingFile || says(": No such file or directory"))
        return "CUDA's own headers, the usual C and C++ headers and files near the saved source can be included";
    if (says("unrecognized token"))
        return "this character is no C++; curly quotes, no-break spaces and terminal colour codes often come along "
               "with copied text";
    if (says("is used before its value is set"))
        return "give it a value where it is declared, such as 0; otherwise the result can be any number, or NaN";
    if (!says("is undefined"))
        return hintAtMisuse(finding, tokens);
    std::vector<std::string> known{"threadIdx",     "blockIdx",   "blockDim",   "gridDim",  "warpSize",
                                   "__syncthreads", "__syncwarp", "__shared__", "atomicAdd"};
    std::set<std::string_view> seen;
    for (const Token& token : tokens) {
        if (token.line > ownLineOf(finding.line) || known.size() == 2000)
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

void replaceName(std::string& message, std::string_view given, std::string_view known) {
    for (std::size_t at = 0; (at = message.find(given, at)) != std::string::npos; at += known.size())
        message.replace(at, given.size(), known);
}

/// The user's files, split and lexed only as far as a log leads to them.
class UserFiles {
public:
    explicit UserFiles(std::span<const SourceFile> files) : m_files(files) {}

    /// Within the file's last line that holds anything; 0 in a file that is not the user's.
    int lineAt(std::string_view path, int line) {
        const std::optional<int> file = ptx::numberOfUserFile(path);
        if (!file || *file >= std::ssize(m_files))
            return 0;
        return lineInFileNumber(*file, std::clamp<int>(line, 1, std::max<int>(1, std::ssize(linesOf(*file)))));
    }

    /// The user's line that a further line of a diagnostic names: "… at line 12 of playground.cu", or g++'s place.
    int lineNamedIn(std::string_view text) {
        const std::size_t end = text.rfind(" of ");
        if (end != std::string_view::npos && end > 0) {
            const std::size_t start = text.rfind(' ', end - 1) + 1;
            const std::string_view path = text.substr(end + 4);
            if (const auto number = parseInteger(text.substr(start, end - start)))
                return lineAt(path.substr(0, path.find_first_of(" )")), static_cast<int>(*number));
        }
        const std::optional<Place> place = hostCompilerPlace(text);
        return place ? lineAt(place->file, place->line) : 0;
    }

    std::string_view textOf(int line) {
        const std::vector<std::string_view>& lines = linesOf(fileNumberOf(line));
        return ownLineOf(line) <= std::ssize(lines) ? lines[ownLineOf(line) - 1] : "";
    }

    std::span<const Token> tokensOf(int file) {
        if (!m_tokens.contains(file) && file < std::ssize(m_files))
            m_tokens[file] = lex(m_files[file].text);
        return m_tokens[file];
    }

    /// The first line that has the word; 0 for none.
    int firstLineWith(std::string_view word) {
        for (int file = 0; file < std::ssize(m_files); ++file) {
            const std::span<const Token> tokens = tokensOf(file);
            if (const auto found = std::ranges::find(tokens, word, &Token::text); found != tokens.end())
                return lineInFileNumber(file, found->line);
        }
        return 0;
    }

    /// g++ gets CUDA code only after nvcc has written it anew, and counts a tab as up to eight columns.
    bool fitsHostColumns(int line) {
        const std::string& name = m_files[fileNumberOf(line)].name;
        const bool isPlainSource = name.ends_with(".c") || name.ends_with(".cpp") || name.ends_with(".cc");
        return isPlainSource && textOf(line).find('\t') == std::string_view::npos;
    }

    /// Puts the names that the user knows in the place of those that the compiler was given.
    void renameIn(std::string& message) const {
        // From the last, since "#1" is the start of "#12".
        for (int file = static_cast<int>(m_files.size()) - 1; file > 0; --file)
            replaceName(message, ptx::nameOfUserFile(file), m_files[file].name);
        replaceName(message, "cudaDevicePropWithOldFields", "cudaDeviceProp"); // See kernelpad_old_cuda.h.
    }

private:
    const std::vector<std::string_view>& linesOf(int file) {
        if (!m_lines.contains(file)) {
            std::vector<std::string_view>& lines = m_lines[file] = splitLines(m_files[file].text);
            while (!lines.empty() && trimmed(lines.back()).empty())
                lines.pop_back();
        }
        return m_lines[file];
    }

    std::span<const SourceFile> m_files;
    std::map<int, std::vector<std::string_view>> m_lines;
    std::map<int, std::vector<Token>> m_tokens;
};

/// The assembler knows nothing of the source, so its commonest complaints are traced back by their words.
void explainAssemblerError(Finding& finding, UserFiles& files) {
    const std::string message = finding.message;
    const std::size_t open = message.find('\'');
    const std::string quoted = message.substr(open + 1, message.find('\'', open + 1) - open - 1);
    const std::string name = ptx::sourceName(quoted);
    const std::string_view lastName = std::string_view(name).substr(name.rfind(':') + 1);
    if (message.starts_with("Unresolved extern function")) {
        finding.message = formatted("{} is declared and called, but never defined", name);
        finding.line = files.firstLineWith(lastName);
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
        finding.line = files.firstLineWith(lastName.substr(0, lastName.find('<')));
    }
}

/// Reads what NVIDIA's front end writes below a heading: more of the message, the source's line with a caret, and the
/// way from the user's code to an error inside a library.
void readFrontEndDetails(std::span<const std::string_view> details, Finding& finding, UserFiles& files) {
    const bool isInUserFile = finding.line > 0;
    bool afterCaret = false;
    for (std::size_t at = 0; at < details.size(); ++at) {
        const std::string_view line = details[at];
        const bool beforeCaret = at + 1 < details.size() && trimmed(details[at + 1]) == "^";
        if (trimmed(line) == "^" || isNote(line)) {
            if (!std::exchange(afterCaret, true) && !isNote(line) && isInUserFile && at > 0)
                finding.column = columnOf(line, details[at - 1], files.textOf(finding.line));
        } else if (!beforeCaret && !afterCaret) {
            finding.message += formatted("; {}", trimmed(line));
        } else if (finding.line == 0) {
            finding.line = files.lineNamedIn(line);
        }
    }
}

} // namespace

std::vector<Diagnostic> parseDiagnostics(std::string_view log, std::span<const SourceFile> files, bool isWholeProgram) {
    const std::vector<std::string_view> lines = splitLines(log);
    UserFiles userFiles(files);
    std::vector<Diagnostic> diagnostics;
    int contextLine = 0; // The user's line that g++ has last said to lead to what follows.
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        std::optional<Diagnostic> diagnostic = parseHeading(*line);
        if (!diagnostic) {
            const bool leadsOn = isContext(*line) || trimmed(*line).starts_with("from ");
            if (const int named = leadsOn ? userFiles.lineNamedIn(*line) : 0)
                contextLine = named;
            continue;
        }
        Finding& finding = diagnostic->finding;
        if (finding.message.starts_with("Ptx assembly aborted"))
            continue;
        finding.line = userFiles.lineAt(diagnostic->file, diagnostic->lineInFile);
        if (finding.line == 0 || !userFiles.fitsHostColumns(finding.line))
            finding.column = 0;
        if (finding.line == 0 && !diagnostic->file.empty())
            finding.message = formatted("in {}, line {}: {}", diagnostic->file.substr(diagnostic->file.rfind('/') + 1),
                                        diagnostic->lineInFile, finding.message);
        if (frontEndPlace(*line) || !hostCompilerPlace(*line)) {
            const auto end = std::find_if(
                line + 1, lines.end(), [](std::string_view next) { return !next.starts_with(' ') && !isNote(next); });
            readFrontEndDetails({line + 1, end}, finding, userFiles);
            line = end - 1;
        } else if (finding.line == 0) {
            finding.line = contextLine;
        }
        userFiles.renameIn(finding.message);
        finding.complaint = classifyDiagnostic(finding.message);
        finding.hint = hintFor(finding, userFiles.tokensOf(fileNumberOf(finding.line)), isWholeProgram);
        if (diagnostic->file.empty())
            explainAssemblerError(finding, userFiles);
        diagnostics.push_back(std::move(*diagnostic));
    }
    return diagnostics;
}

} // namespace kp
