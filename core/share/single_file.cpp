#include "share/single_file.h"

#include "compile/source_files.h"
#include "platform/format.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace kp {

namespace {

/// Headers without guards can multiply each other.
constexpr std::size_t mostBytes = 64 << 20;

bool isPragmaOnce(std::string_view line) {
    const std::vector<Token> tokens = lex(line);
    return tokens.size() == 3 && tokens[0].text == "#" && tokens[1].text == "pragma" && tokens[2].text == "once";
}

/// Whether including it again adds nothing.
bool isGuarded(std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    const bool hasGuardMacro = tokens.size() > 5 && tokens[1].text == "ifndef" && tokens[4].text == "define" &&
                               tokens[2].text == tokens[5].text && tokens.back().text == "endif";
    return hasGuardMacro || std::ranges::any_of(splitLines(text), isPragmaOnce);
}

class Inliner {
public:
    explicit Inliner(const SourceTree& tree) : m_tree(tree) {}

    void append(int file) {
        const SourceFile& source = m_tree.files()[file];
        if (m_open.contains(file) || (!m_appended.insert(file).second && isGuarded(source.text)))
            return;
        m_open.insert(file);
        if (file > 0)
            m_text += formatted("// From {}:\n", printable(source.name));
        int number = 0;
        for (const std::string_view line : splitLines(source.text)) {
            const auto inclusion =
                std::ranges::find(m_tree.inclusions(), lineInFileNumber(file, ++number), &Inclusion::line);
            if (inclusion != m_tree.inclusions().end() && inclusion->file >= 0)
                append(inclusion->file);
            else if (!isPragmaOnce(line))
                m_text.append(line) += '\n';
        }
        m_open.erase(file);
        if (m_text.size() > mostBytes)
            throw InputError("the source's headers are too large for one file");
    }

    const std::string& text() const { return m_text; }

private:
    const SourceTree& m_tree;
    std::set<int> m_appended;
    std::set<int> m_open;
    std::string m_text;
};

} // namespace

std::string asSingleFile(const CompileRequest& request, std::span<const SourceFile> files) {
    if (files.size() < 2)
        return request.source;
    const auto isSystemHeader = [files](const std::filesystem::path& name) {
        return std::ranges::none_of(files, [&](const SourceFile& file) {
            return std::filesystem::path(file.name).filename() == name.filename();
        });
    };
    try {
        SourceTree tree(request, isSystemHeader);
        Inliner inliner(tree);
        inliner.append(0);
        for (const std::string& name : request.sources) {
            if (const auto known = std::ssize(tree.files()); name.ends_with(".cu") && tree.addSource(name) == known)
                inliner.append(static_cast<int>(known));
        }
        return inliner.text();
    } catch (const FindingError& error) {
        throw InputError(error.finding().message);
    }
}

} // namespace kp
