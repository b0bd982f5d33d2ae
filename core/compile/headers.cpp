#include "compile/headers.h"

#include "compile/prelude.h"
#include "compile/source_files.h"
#include "model/wording.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "ptx/module.h"
#include "syntax/device_code.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>
#include <filesystem>

namespace kp {

namespace {

constexpr std::string_view standInFolder = "resources/stand_ins/";
constexpr const char* emptyHeader = "kernelpad_nothing.h";

std::vector<NamedExpr> builtInHeaders() {
    std::vector<NamedExpr> headers{{emptyHeader, ""}};
    // Of two with one name, the first counts.
    const auto add = [&](std::string_view name, std::string_view text) {
        if (!findNamed(headers, name))
            headers.push_back({std::string(name), std::string(text)});
    };
    constexpr std::string_view folder = "resources/include/";
    for (const Resource& header : resourcesUnder(folder))
        add(header.path.substr(folder.size()), header.text);
    for (const std::string_view name : splitLines(resource("resources/empty_headers.txt"))) {
        if (!name.empty() && !name.starts_with('#'))
            add(name, "");
    }
    // A kernel has no use for what only the host has.
    for (const Resource& header : resourcesUnder(standInFolder))
        add(header.path.substr(standInFolder.size()), "");
    return headers;
}

/// A header of NVIDIA's samples or of a book, which stands in for that name under any path.
bool hasStandIn(const std::string& fileName) {
    return isBorrowedHeader(fileName) ||
           std::ranges::any_of(resourcesUnder(standInFolder), [&](const Resource& header) {
               return header.path.substr(standInFolder.size()) == fileName;
           });
}

/// Blanks out what no kernel needs. The files are taken together, since a kernel in one may call a function of another.
void leaveOutHostCode(std::span<std::string> texts, std::string_view alsoUsed) {
    const std::string kept = deviceCodeOf(joined(texts, ""), alsoUsed);
    std::size_t start = 0;
    for (std::string& text : texts) {
        text = kept.substr(start, text.size());
        start += text.size();
    }
}

class SourceGatherer {
public:
    SourceGatherer(const CompileRequest& request, std::span<const std::string> toolkitFolders, HostCode hostCode)
        : m_request(request), m_toolkitFolders(toolkitFolders), m_presumesHostCode(hostCode == HostCode::Presumed),
          m_headers(builtInHeaders()),
          m_tree(request, [this](const std::string& name) { return isSystemHeader(name); }),
          m_furtherIncludes(addFurtherSources()),
          m_hasHostCode(!request.functions.empty() || !request.reference.empty() ||
                        std::ranges::any_of(m_tree.files(), hasHostCode, &SourceFile::text)) {}

    NvrtcSources gather() {
        std::vector<std::string> texts;
        texts.reserve(m_tree.files().size());
        for (int file = 0; file < std::ssize(m_tree.files()); ++file)
            texts.push_back(m_tree.flatText(file, [this](const Inclusion& inclusion) { return redirect(inclusion); }));
        texts[0] += m_furtherIncludes;
        const std::string named = joined(m_request.instances, " ") + ' ' + joined(m_request.typeNames, " ");
        if (m_hasHostCode)
            leaveOutHostCode(texts, named);
        else if (m_presumesHostCode)
            leaveOutHostCode(std::span(texts).subspan(1), named + '\n' + texts[0]);

        for (int file = 1; file < std::ssize(texts); ++file)
            m_headers.push_back({ptx::nameOfUserFile(file), texts[file]});
        for (const Inclusion& inclusion : m_tree.inclusions()) {
            if (inclusion.written.empty())
                refuse(inclusion.refusal, inclusion);
            // __has_include asks for a header by the name that the user wrote.
            if (inclusion.file >= 0 && !isSystemHeader(inclusion.name) && !findNamed(m_headers, inclusion.name))
                m_headers.push_back(
                    {inclusion.name, formatted("#include \"{}\"\n", ptx::nameOfUserFile(inclusion.file))});
        }
        findNamed(m_headers, preludeName)->value = preludeFor(std::vector<std::string_view>(texts.begin(), texts.end()),
                                                              definesBeside(std::span(texts).subspan(1)));
        return {std::move(texts[0]), std::move(m_headers), m_tree.files(), m_hasHostCode, m_refusal};
    }

private:
    /// NVRTC does not link, so the main source includes the further ones that can hold kernels.
    std::string addFurtherSources() {
        std::string includes;
        for (const std::string& name : m_request.sources) {
            const auto known = std::ssize(m_tree.files());
            if (name.ends_with(".cu") && m_tree.addSource(name) == known)
                includes += formatted("#include <{}>\n", ptx::nameOfUserFile(static_cast<int>(known)));
        }
        return includes;
    }

    /// The request declares each texture reference that the main source lacks, but a header may have it.
    std::vector<NamedExpr> definesBeside(std::span<const std::string> headers) const {
        std::vector<NamedExpr> defines = m_request.defines;
        std::erase_if(defines, [&](const NamedExpr& define) {
            const auto declaresIt = [&](const std::string& header) {
                const std::vector<Token> tokens = lex(header);
                return std::ranges::any_of(outlineOf(tokens), [&](const Declaration& declaration) {
                    return std::ranges::count(declaration.names, define.name) > 0;
                });
            };
            return define.value.starts_with("texture<") && std::ranges::any_of(headers, declaresIt);
        });
        return defines;
    }

    std::string refuse(std::string message, const Inclusion& inclusion) {
        if (!m_refusal)
            m_refusal = {.kind = FindingKind::Compile, .message = std::move(message), .line = inclusion.line};
        return formatted("<{}>", emptyHeader);
    }

    bool isSystemHeader(const std::string& name) const {
        // The user's own copy of a book's header comes before the stand-in.
        if (hasStandIn(name))
            return false;
        return findNamed(m_headers, name) || std::ranges::any_of(m_toolkitFolders, [&](const std::string& root) {
                   std::error_code unknown;
                   return std::filesystem::is_regular_file(root + '/' + name, unknown);
               });
    }

    /// Whether the header is taken to serve host code alone.
    bool isLeftOut(const Inclusion& inclusion) const {
        const bool mayServeHost = m_presumesHostCode && (m_hasHostCode || fileNumberOf(inclusion.line) > 0);
        const bool isThrust = inclusion.name.starts_with("thrust/") && inclusion.name != "thrust/complex.h";
        return mayServeHost && (isThrust || (inclusion.written.starts_with('<') && !isSystemHeader(inclusion.name)));
    }

    std::string redirect(const Inclusion& inclusion) {
        if (inclusion.file >= 0)
            return {};
        if (const std::string fileName = std::filesystem::path(inclusion.name).filename(); hasStandIn(fileName))
            return formatted("<{}>", findNamed(m_headers, fileName) ? fileName : emptyHeader);
        if (!inclusion.refusal.empty())
            return refuse(inclusion.refusal, inclusion);
        if (isLeftOut(inclusion))
            return formatted("<{}>", emptyHeader);
        if (isSystemHeader(inclusion.name))
            return formatted("<{}>", inclusion.name);
        if (++m_missingCount > mostSourceFiles)
            return refuse(formatted("a playground can include {} different headers", withCommas(mostSourceFiles)),
                          inclusion);
        // NVRTC would look in the working folder. This is an error only if no #if skips the include.
        const std::string name = formatted("kernelpad_missing_{}.h", m_missingCount);
        m_headers.push_back(
            {name, formatted("#line {} \"{}\"\n#error cannot open source file \"{}\"\n", ownLineOf(inclusion.line),
                             ptx::nameOfUserFile(fileNumberOf(inclusion.line)), inclusion.name)});
        return formatted("<{}>", name);
    }

    const CompileRequest& m_request;
    std::span<const std::string> m_toolkitFolders;
    bool m_presumesHostCode;
    std::vector<NamedExpr> m_headers;
    SourceTree m_tree;
    std::string m_furtherIncludes;
    bool m_hasHostCode;
    int m_missingCount = 0;
    std::optional<Finding> m_refusal;
};

} // namespace

std::vector<std::string> furtherSourcesAmong(std::span<const SourceFile> files) {
    std::vector<std::string> names;
    for (const SourceFile& file : files) {
        const std::filesystem::path path = file.name;
        const auto includesIt = [written = path.filename().string() + '"'](const SourceFile& other) {
            return std::ranges::any_of(splitLines(other.text), [&](std::string_view line) {
                return trimmed(line).starts_with('#') && line.find(written) != std::string_view::npos;
            });
        };
        const bool isSource = path.extension().string().starts_with(".c") && path.extension() != ".cuh";
        if (isSource && std::ranges::none_of(files, includesIt))
            names.push_back(file.name);
    }
    return names;
}

NvrtcSources sourcesForNvrtc(const CompileRequest& request, std::span<const std::string> toolkitFolders,
                             HostCode hostCode) {
    return SourceGatherer(request, toolkitFolders, hostCode).gather();
}

} // namespace kp
