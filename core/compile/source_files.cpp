#include "compile/source_files.h"

#include "formats/playground_file.h"
#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"
#include "ptx/module.h"
#include "syntax/lexer.h"
#include "syntax/source_edits.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t maxIncludedBytes = 32 << 20;
constexpr int mostFoldersUp = 3;

/// Joins continued lines, and keeps the numbers of all others.
std::string spliced(std::string_view source) {
    std::string text;
    std::size_t owed = 0;
    for (const std::string_view line : splitLines(source)) {
        const bool continues = trimmed(line).ends_with('\\');
        text += continues ? line.substr(0, line.rfind('\\')) : line;
        ++owed;
        if (!continues)
            text.append(std::exchange(owed, 0), '\n');
    }
    return text;
}

std::vector<Inclusion> inclusionsOf(std::string_view source, int file) {
    const std::string text = spliced(source);
    const std::vector<Token> tokens = lex(text);
    std::vector<Inclusion> found;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        const bool afterHash =
            tokens[at - 1].text == "#" || (at > 1 && tokens[at - 2].text == "%" && tokens[at - 1].text == ":");
        if (!afterHash || (word != "include" && word != "include_next" && word != "import" && word != "embed"))
            continue;
        Inclusion& inclusion = found.emplace_back(Inclusion{.line = lineInFileNumber(file, tokens[at].line)});
        const std::string_view rest = std::string_view(text).substr(tokens[at + 1].text.data() - text.data());
        if (rest[0] != '"' && rest[0] != '<')
            continue;
        const std::size_t end = std::min(rest.find_first_of(rest[0] == '"' ? "\"\n" : ">\n", 1), rest.size());
        inclusion.written = trimmed(rest.substr(0, end + 1));
        inclusion.name = rest.substr(1, end - 1);
        std::ranges::replace(inclusion.name, '\\', '/');
    }
    return found;
}

bool isCodeFile(const fs::path& path) {
    constexpr std::string_view ofSources[] = {".cu", ".cpp", ".cc", ".cxx", ".c"};
    return isHeaderName(path) || std::ranges::count(ofSources, path.extension().string()) > 0;
}

bool isHidden(const fs::path& relative) {
    return std::ranges::any_of(relative, [](const fs::path& part) { return part != ".." && part.string()[0] == '.'; });
}

/// The folders in `parent` whose names say that many programs share them, as cuda_common or third_party.
std::vector<fs::path> sharedFoldersIn(const fs::path& parent) {
    constexpr std::string_view words[] = {"common", "util", "helper", "shared", "lib", "party", "extern", "vendor"};
    std::vector<fs::path> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
        std::string name = entry.path().filename();
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
        const auto isInName = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        if (std::ranges::any_of(words, isInName) && entry.is_directory(error))
            found.push_back(entry.path().filename());
    }
    std::ranges::sort(found);
    return found;
}

/// Where the build scripts of courses have the compiler look, nearest first.
std::vector<fs::path> usualIncludeFolders(const fs::path& sourceFolder, int foldersUp) {
    std::vector<fs::path> folders;
    fs::path above;
    for (int level = 0; level <= foldersUp && !sourceFolder.empty(); ++level, above /= "..") {
        for (const char* name : {"", "include", "inc", "includes", "headers", "src"})
            folders.push_back(above / name);
        for (const fs::path& shared : sharedFoldersIn(sourceFolder / above))
            folders.insert(folders.end(), {above / shared, above / shared / "include", above / shared / "inc"});
    }
    return folders;
}

[[noreturn]] void refuse(std::string message, int line) {
    throw FindingError({.kind = FindingKind::Compile, .message = std::move(message), .line = line});
}

} // namespace

bool isHeaderName(const std::string& path) {
    constexpr std::string_view extensions[] = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tpp"};
    return std::ranges::count(extensions, fs::path(path).extension().string()) > 0;
}

SourceTree::SourceTree(const CompileRequest& request, std::function<bool(const std::string&)> isSystemHeader)
    : m_folder(request.folder), m_foldersUp(request.keepsToFolder ? 0 : mostFoldersUp),
      m_withheld(request.withheldFiles), m_isSystemHeader(std::move(isSystemHeader)), m_edits(request.edits),
      m_files{{.text = request.source}} {
    follow(0);
}

bool SourceTree::isWithheld(const std::string& name) const {
    std::error_code error;
    const std::optional<fs::path> real = m_withheld && !m_folder.empty() ? pathInside(m_folder, name) : std::nullopt;
    if (!real || !fs::is_regular_file(*real, error))
        return false;
    const auto isThatFile = [&](const std::string& other) { return fs::equivalent(*real, other, error); };
    return !isHeaderName(*real) || std::ranges::any_of(*m_withheld, isThatFile);
}

std::string SourceTree::whyForbidden(const std::string& name) const {
    if (isWithheld(name))
        return formatted("{} cannot be included: a submission may use only headers of its own", name);
    if (!m_folder.empty() && !name.starts_with('/')) {
        if (pathInside(m_folder, name))
            return {};
        std::error_code error;
        const fs::path own = fs::canonical(m_folder, error);
        fs::path top = own;
        for (int level = 0; level < m_foldersUp; ++level)
            top = top.parent_path();
        // With links resolved, so that a link called x.h cannot lead to anything else.
        const std::optional<fs::path> real = error ? std::nullopt : pathInside(top, own / name);
        if (real && isCodeFile(*real) && !isHidden(real->lexically_relative(own)))
            return {};
    }
    return formatted("{} cannot be included: {}", name,
                     m_folder.empty()   ? "a text that is in no folder may use only CUDA's headers and the system's"
                     : m_foldersUp == 0 ? "this source may use only its own folder and CUDA's headers"
                                        : "a source may use only its own folder, and C and C++ files up to three "
                                          "folders above that");
}

bool SourceTree::exists(const std::string& name) const {
    std::error_code error;
    return whyForbidden(name).empty() && fs::is_regular_file(fs::path(m_folder) / name, error);
}

std::optional<std::string> SourceTree::peek(const std::string& name) const {
    try {
        if (exists(name))
            return textAfter(
                m_edits,
                {name, splitPlayground(readFile(fs::path(m_folder) / name, maxPlaygroundBytes)).sourceInPlace});
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

int SourceTree::addSource(const std::string& name) {
    const std::string normal = fs::path(name).lexically_normal();
    if (std::string refusal = whyForbidden(normal); !refusal.empty())
        throw FindingError({.message = std::move(refusal), .field = "sources"});
    if (!exists(normal))
        throw FindingError({.message = formatted("there is no source file {}", name), .field = "sources"});
    return add(normal, 0);
}

int SourceTree::add(const std::string& name, int includedAt) {
    for (int known = 1; known < std::ssize(m_files); ++known) {
        std::error_code error;
        const fs::path other = m_files[known].name;
        if (other.filename() == fs::path(name).filename() &&
            fs::equivalent(m_folder / other, fs::path(m_folder) / name, error))
            return known;
    }
    if (std::ssize(m_files) > mostSourceFiles)
        refuse(formatted("a playground can include {} different headers", withCommas(mostSourceFiles)), includedAt);
    try {
        m_files.push_back(
            {name, splitPlayground(readFile(fs::path(m_folder) / name, maxPlaygroundBytes)).sourceInPlace});
    } catch (const FileError& error) {
        refuse(error.what(), includedAt);
    } catch (const InputError& error) {
        refuse(formatted("cannot include {}: {}", name, error.what()), includedAt);
    }
    try {
        m_files.back().text = textAfter(m_edits, m_files.back());
    } catch (const InputError& error) {
        throw FindingError({.message = error.what(),
                            .hint = "the file has changed since the edit was made; take it out of the set-up",
                            .field = "edits"});
    }
    m_bytes += m_files.back().text.size();
    if (m_bytes > maxIncludedBytes)
        refuse(formatted("a playground's headers can hold {} MiB in all", maxIncludedBytes >> 20), includedAt);
    const int number = static_cast<int>(m_files.size()) - 1;
    follow(number);
    return number;
}

void SourceTree::follow(int file) {
    for (Inclusion& inclusion : inclusionsOf(m_files[file].text, file)) {
        resolve(inclusion);
        m_inclusions.push_back(std::move(inclusion));
    }
}

void SourceTree::resolve(Inclusion& inclusion) {
    if (inclusion.name.empty()) {
        inclusion.refusal = "an #include must name its file in \"…\" or <…>";
        return;
    }
    const auto take = [&](const fs::path& folder) {
        const std::string name = (folder / inclusion.name).lexically_normal();
        if (exists(name))
            inclusion.file = add(name, inclusion.line);
        return inclusion.file >= 0;
    };
    const fs::path beside = fs::path(m_files[fileNumberOf(inclusion.line)].name).parent_path();
    if (inclusion.written.starts_with('"') && take(beside))
        return;
    const bool isPlainName = !inclusion.name.starts_with('/') && inclusion.name.find("..") == std::string::npos;
    if (isPlainName && m_isSystemHeader(inclusion.name))
        return;
    if (take(beside) || std::ranges::any_of(usualIncludeFolders(m_folder, isPlainName ? m_foldersUp : 0), take))
        return;
    std::error_code error;
    if (!isPlainName || (!m_folder.empty() && fs::is_symlink(m_folder / beside / inclusion.name, error)))
        inclusion.refusal = whyForbidden((beside / inclusion.name).lexically_normal());
}

std::string SourceTree::flatText(int file, const std::function<std::string(const Inclusion&)>& redirect) const {
    const std::vector<std::string_view> lines = splitLines(m_files[file].text);
    std::vector<std::string> changed(lines.begin(), lines.end());
    for (const Inclusion& inclusion : m_inclusions) {
        if (fileNumberOf(inclusion.line) != file || inclusion.written.empty())
            continue;
        std::string target = redirect ? redirect(inclusion) : "";
        if (target.empty() && inclusion.file >= 0)
            target = formatted("\"{}\"", ptx::nameOfUserFile(inclusion.file));
        std::string& line = changed.at(ownLineOf(inclusion.line) - 1);
        if (const std::size_t at = line.find(inclusion.written); at != std::string::npos && !target.empty())
            line.replace(at, inclusion.written.size(), target);
    }
    return joined(changed, "\n") + '\n';
}

} // namespace kp
