#pragma once

#include "model/program.h"

#include <functional>

namespace kp {

bool isHeaderName(const std::string& path);

/// One #include in one of the user's files.
struct Inclusion {
    int line = 0;        ///< As model/source_file.h counts.
    std::string written; ///< With its quotes or angle brackets; empty where a macro gives the name.
    std::string name;    ///< Without them, and with slashes for backslashes.
    int file = -1;       ///< The user's file that it leads to, if any.
    std::string refusal; ///< Why it may not be included. An #if may skip it, so this need not be an error.
};

/// A source with those of the user's files that it leads to. Compilers get copies of these, and never see the folder.
///
/// Any file in the source's folder can be included. Up to three folders above it, only C and C++ files can, and only
/// unless the request keeps to its folder. A header that is not beside its includer is also looked for in the folders
/// that courses put on the include path, such as ../common and include.
class SourceTree {
public:
    /// `isSystemHeader` tells the names that the compiler finds by itself. Throws FindingError past the limits.
    SourceTree(const CompileRequest& request, std::function<bool(const std::string&)> isSystemHeader);

    /// Adds a further source, named relative to the folder, with all that it includes. Returns its number, and throws
    /// FindingError where it cannot be read.
    int addSource(const std::string& name);
    /// The text of a file without adding it; nothing where it is missing, forbidden or no text.
    std::optional<std::string> peek(const std::string& name) const;

    const std::vector<SourceFile>& files() const { return m_files; }
    const std::vector<Inclusion>& inclusions() const { return m_inclusions; }

    /// A file's text for a compiler that has each file under ptx::nameOfUserFile(), all in one folder. `redirect` may
    /// give any #include another name, with its quotes or brackets.
    std::string flatText(int file, const std::function<std::string(const Inclusion&)>& redirect = {}) const;

private:
    /// Empty where the file may be read.
    std::string whyForbidden(const std::string& name) const;
    bool isWithheld(const std::string& name) const;
    bool exists(const std::string& name) const;
    int add(const std::string& name, int includedAt);
    void follow(int file);
    void resolve(Inclusion& inclusion);

    std::string m_folder;
    int m_foldersUp;
    std::optional<std::vector<std::string>> m_withheld;
    std::function<bool(const std::string&)> m_isSystemHeader;
    std::vector<SourceEdit> m_edits;
    std::vector<SourceFile> m_files;
    std::vector<Inclusion> m_inclusions;
    std::size_t m_bytes = 0;
};

} // namespace kp
