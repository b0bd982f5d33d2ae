#include "program_flags.h"

#include "formats/written_files.h"
#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t mostInputBytes = 64 << 20;
constexpr std::size_t mostListedFiles = 20;

const char* firstProgramFlag(const Arguments& arguments) {
    if (arguments.programArguments)
        return "--";
    if (!arguments.inputPath.empty())
        return "--stdin";
    if (!arguments.sources.empty())
        return "--with";
    return arguments.keptFilesFolder.empty() ? nullptr : "--keep-files";
}

} // namespace

std::vector<std::string> furtherSources(const Arguments& arguments, const fs::path& path) {
    std::vector<std::string> sources;
    for (const std::string& typed : arguments.sources) {
        if (path == "-")
            throw UsageError("--with: a source from standard input has no folder; give it as a file");
        const fs::path folder = fs::absolute(path).parent_path();
        std::error_code unknown;
        const fs::path source = fs::is_regular_file(typed, unknown) ? fs::absolute(typed) : folder / typed;
        if (!fs::is_regular_file(source, unknown))
            throw UsageError(formatted("--with: there is no file {}", typed));
        // Links in the folders are resolved, but the file keeps its own name.
        sources.push_back((fs::relative(source.parent_path(), folder) / source.filename()).lexically_normal());
    }
    return sources;
}

void applyProgramFlags(const Arguments& arguments, const std::vector<std::string>& sources, InputFile& file) {
    Setup& setup = file.playground.parsed.setup;
    if (setup.program) {
        if (arguments.programArguments)
            setup.arguments = *arguments.programArguments;
        if (!sources.empty())
            setup.sources = sources;
        return;
    }
    // Where a main() could not be built, the findings say more than a complaint about the flag would.
    if (const char* flag = firstProgramFlag(arguments); flag && !file.mayHaveLostMain())
        throw UsageError(formatted("{} is for a whole program, but {}", flag,
                                   file.paste ? "this file has no main() that is run"
                                              : "this file's set-up does not say program = true"));
}

std::optional<std::string> readProgramInput(const Arguments& arguments) {
    if (arguments.inputPath.empty())
        return std::nullopt;
    return readFile(arguments.inputPath, mostInputBytes);
}

std::string keepFiles(const Arguments& arguments, const Report& report) {
    try {
        if (!arguments.keptFilesFolder.empty())
            saveWrittenFiles(report.program.files, arguments.keptFilesFolder);
        return {};
    } catch (const FileError& error) {
        return error.what();
    }
}

std::string describeNotesAndFiles(const Arguments& arguments, const Report& report, bool wereKept) {
    std::string text;
    for (const std::string& note : report.notes)
        text += note + '\n';
    const std::span<const WrittenFile> files = report.program.files;
    if (files.empty())
        return printable(text);
    text += formatted("The program wrote {}", counted(std::ssize(files), "file"));
    if (wereKept)
        text += formatted(", now in {}", arguments.keptFilesFolder);
    else if (arguments.keptFilesFolder.empty())
        text += ", which --keep-files FOLDER would keep";
    text += ":\n";
    for (const WrittenFile& file : files.first(std::min(files.size(), mostListedFiles)))
        text += formatted("  {} ({})\n", file.name, formatBytes(std::ssize(file.bytes)));
    if (files.size() > mostListedFiles)
        text += formatted("  and {} more\n", files.size() - mostListedFiles);
    return printable(text);
}

} // namespace kp
