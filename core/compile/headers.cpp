#include "compile/headers.h"

#include "compile/prelude.h"
#include "formats/playground_file.h"
#include "model/wording.h"
#include "platform/files.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "ptx/module.h"
#include "source/lexer.h"
#include "source/text.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace kp {

namespace {

constexpr std::size_t maxIncludedBytes = 32 << 20;
constexpr std::size_t maxHeaders = 1000;

struct Include {
    std::string name; ///< Empty where a macro gives it.
    int line;
};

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

std::vector<Include> includesOf(std::string_view source) {
    const std::string text = spliced(source);
    const std::vector<Token> tokens = lex(text);
    std::vector<Include> includes;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        const bool afterHash =
            tokens[at - 1].text == "#" || (at > 1 && tokens[at - 2].text == "%" && tokens[at - 1].text == ":");
        if (!afterHash || (word != "include" && word != "include_next" && word != "import" && word != "embed"))
            continue;
        const std::string_view rest = std::string_view(text).substr(tokens[at + 1].text.data() - text.data());
        const bool named = rest[0] == '"' || rest[0] == '<';
        const std::size_t end = rest.find_first_of(rest[0] == '"' ? "\"\n" : ">\n", 1);
        includes.push_back({named ? std::string(rest.substr(1, end - 1)) : "", tokens[at].line});
    }
    return includes;
}

/// Follows the includes of a playground through its folder.
class IncludeResolver {
public:
    IncludeResolver(const std::string& folder, std::span<const std::string> toolkit, std::vector<NamedExpr>& headers)
        : m_folder(folder), m_toolkit(toolkit), m_headers(headers) {}

    /// `userLine` is that of the playground's own #include which leads here; 0 for the playground itself.
    void resolve(std::string_view source, int userLine) {
        for (const Include& include : includesOf(source)) {
            const int line = userLine ? userLine : include.line;
            try {
                add(include.name, line);
            } catch (const FileError& error) {
                refuse(error.what(), line);
            } catch (const InputError& error) {
                refuse(formatted("cannot include {}: {}", include.name, error.what()), line);
            }
        }
    }

private:
    [[noreturn]] static void refuse(std::string message, int line) {
        throw FindingError({.kind = FindingKind::Compile, .message = std::move(message), .line = line});
    }

    static bool isFile(const std::filesystem::path& path) {
        std::error_code error;
        return std::filesystem::is_regular_file(path, error);
    }

    /// One file counts again under each spelling of its name.
    std::string read(const std::filesystem::path& path) {
        std::string text = splitPlayground(readFile(path, maxPlaygroundBytes)).sourceInPlace;
        m_bytesRead += text.size();
        if (m_bytesRead > maxIncludedBytes)
            throw InputError(formatted("a playground's headers can hold {} MiB in all", maxIncludedBytes >> 20));
        return text;
    }

    /// A header of NVIDIA's samples or a book, under any path. One in the playground's folder comes first.
    bool addStandIn(const std::string& name, int line) {
        const std::string file = name.substr(name.find_last_of("/\\") + 1);
        if (!isBorrowedHeader(file))
            return false;
        const auto path = m_folder.empty() ? std::nullopt : pathInside(m_folder, name);
        if (!path || !isFile(*path)) {
            if (!findNamed(m_headers, name))
                m_headers.push_back({name, formatted("#include <{}>\n", file)});
            return true;
        }
        if (name != file)
            return false;
        const std::string text = read(*path);
        if (std::exchange(findNamed(m_headers, name)->value, text) != text)
            resolve(text, line);
        return true;
    }

    void add(const std::string& name, int line) {
        if (name.empty())
            refuse("an #include must name its file in \"…\" or <…>", line);
        if (m_names.insert(name).second && m_names.size() > maxHeaders)
            refuse(formatted("a playground can include {} different headers", withCommas(maxHeaders)), line);
        if (addStandIn(name, line))
            return;
        if (name.starts_with('/') || name.find("..") != std::string::npos)
            refuse(
                formatted("{} cannot be included: a playground may use only its own folder and CUDA's headers", name),
                line);
        if (findNamed(m_headers, name))
            return;
        if (const auto path = m_folder.empty() ? std::nullopt : pathInside(m_folder, name); path && isFile(*path)) {
            const std::string text = read(*path);
            m_headers.push_back({name, text});
            resolve(text, line);
        } else if (std::ranges::none_of(m_toolkit,
                                        [&](const std::string& root) { return isFile(root + "/" + name); })) {
            // NVRTC would look in the working folder. This is an error only if no #if skips the include.
            m_headers.push_back({name, formatted("#line {} \"{}\"\n#error cannot open source file \"{}\"\n", line,
                                                 ptx::userFileName, name)});
        }
    }

    const std::string& m_folder;
    std::span<const std::string> m_toolkit;
    std::vector<NamedExpr>& m_headers;
    std::set<std::string> m_names;
    std::size_t m_bytesRead = 0;
};

} // namespace

std::vector<NamedExpr> headersFor(const CompileRequest& request, std::span<const std::string> toolkitFolders) {
    std::vector<NamedExpr> headers;
    // Of two with one name, the first counts.
    for (const std::string_view folder : {"resources/host/", "resources/include/"}) {
        for (const Resource& header : resourcesUnder(folder)) {
            const std::string name(header.path.substr(folder.size()));
            if ((request.withHost || folder != "resources/host/") && !findNamed(headers, name))
                headers.push_back({name, std::string(header.text)});
        }
    }
    for (const std::string_view name : splitLines(resource("resources/empty_headers.txt"))) {
        if (!name.empty() && !name.starts_with('#') && !findNamed(headers, name))
            headers.push_back({std::string(name), ""});
    }
    // A kernel has no use for what only the host has.
    for (const Resource& header : resourcesUnder("resources/host/")) {
        if (const std::string name(header.path.substr(std::strlen("resources/host/"))); !findNamed(headers, name))
            headers.push_back({name, ""});
    }
    const std::size_t builtIn = headers.size();
    IncludeResolver(request.folder, toolkitFolders, headers).resolve(request.source, 0);
    std::vector<std::string_view> sources{request.source};
    for (const NamedExpr& header : std::span(headers).subspan(builtIn))
        sources.emplace_back(header.value);
    findNamed(headers, preludeName)->value = preludeFor(sources, request.defines);
    return headers;
}

} // namespace kp
