#include "compile/program/further_sources.h"

#include "syntax/outline.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace kp {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t mostCandidates = 200;
constexpr std::array sourceExtensions{".cu", ".cpp", ".cc", ".cxx", ".c"};

using Names = std::set<std::string, std::less<>>;

/// "Matrix::rows" for a member that is defined outside its class, and else the plain name.
std::string qualifiedName(const Declaration& function) {
    const std::span<const Token> tokens = function.tokens;
    std::string name(function.names.front());
    std::string_view scope; // The latest name outside a template's arguments.
    int angles = 0;
    for (auto at = tokens.begin(); tokens.end() - at > 1 && at->text != "("; ++at) {
        if (at->text == "::" && angles == 0 && (at[1].text == name || at[1].text == "~"))
            return std::string(scope) + "::" + name;
        if (at->text.find_first_not_of("<>") == std::string_view::npos)
            angles += static_cast<int>(at->text.size()) * (at->text[0] == '<' ? 1 : -1);
        else if (angles == 0)
            scope = at->text;
    }
    return name;
}

/// What the linker would see of some files, as far as their text tells.
struct Symbols {
    Names defined;
    Names declared; ///< Functions and extern variables.
    Names scopes;   ///< Classes and namespaces.
    std::map<std::string, int, std::less<>> uses;

    void add(std::string_view text) {
        const std::vector<Token> tokens = lex(text);
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].kind != Token::Kind::Name)
                continue;
            ++uses[std::string(tokens[at].text)];
            const std::string_view before = at > 0 ? tokens[at - 1].text : "";
            if (before == "class" || before == "struct" || before == "namespace")
                scopes.emplace(tokens[at].text);
        }
        for (const Declaration& declaration : outlineOf(tokens)) {
            const bool isFunction = declaration.kind == Declaration::Kind::Function;
            // As in `struct Entry table[8];`.
            const bool mayHaveVariables = declaration.kind == Declaration::Kind::Other ||
                                          (declaration.kind == Declaration::Kind::Type &&
                                           !declaration.says("typedef") && !declaration.says("using"));
            if (declaration.names.empty() || (!isFunction && !mayHaveVariables))
                continue;
            if (isFunction ? declaration.body.empty() : declaration.says("extern")) {
                for (const std::string_view name : declaration.names) {
                    if (!isFunction && scopes.contains(name))
                        continue;
                    declared.emplace(name);
                    --uses[std::string(name)];
                }
            } else if (isFunction) {
                defined.insert(qualifiedName(declaration));
            } else {
                defined.insert(declaration.names.begin(), declaration.names.end());
            }
        }
    }

    bool lacks(const std::string& name) const {
        const std::size_t colons = name.find("::");
        const std::string_view last = std::string_view(name).substr(colons == std::string::npos ? 0 : colons + 2);
        const auto used = uses.find(last);
        const bool isUsed = used != uses.end() && used->second > 0;
        if (defined.contains(name))
            return false;
        if (colons != std::string::npos)
            return isUsed && scopes.contains(name.substr(0, colons));
        return name == "main" || (isUsed && declared.contains(name));
    }
};

/// Relative to the source's `folder`, in the order of their names.
std::vector<fs::path> entriesOf(const fs::path& folder, const fs::path& part) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / part, error))
        entries.push_back(part / entry.path().filename());
    std::ranges::sort(entries);
    return entries;
}

/// The likeliest first: the namesakes of headers, the source's own neighbours, and then the headers' neighbours.
std::vector<std::string> candidatesFor(const SourceTree& tree, const fs::path& folder) {
    std::vector<std::string> candidates;
    std::vector<fs::path> parts{"", "src"};
    for (const SourceFile& header : std::span(tree.files()).subspan(1)) {
        const fs::path beside = fs::path(header.name).parent_path();
        // As for lib/include/x.h or lib/include/x/x.h, whose source is lib/x.cpp or lib/src/x.cpp.
        constexpr std::array ways{"", "../src", "..", "../../src", "../.."};
        const bool isInIncludeFolder = beside.string().find("inc") != std::string::npos;
        for (const char* way : std::span(ways).first(isInIncludeFolder ? ways.size() : 2)) {
            for (const char* extension : sourceExtensions)
                candidates.push_back(
                    (beside / way / fs::path(header.name).stem().concat(extension)).lexically_normal());
        }
        if (std::ranges::count(parts, beside) == 0)
            parts.push_back(beside);
    }
    const std::size_t most = candidates.size() + mostCandidates;
    for (const fs::path& part : parts) {
        for (const fs::path& entry : entriesOf(folder, part)) {
            if (candidates.size() < most && std::ranges::count(sourceExtensions, entry.extension()) > 0)
                candidates.push_back(entry);
        }
    }
    return candidates;
}

} // namespace

std::vector<int> addFurtherSources(SourceTree& tree, const CompileRequest& request) {
    std::vector<int> added;
    const auto add = [&](const std::string& name) {
        // One that is included is part of another source already.
        if (const auto known = std::ssize(tree.files()); tree.addSource(name) >= known)
            added.push_back(static_cast<int>(known));
    };
    std::ranges::for_each(request.sources, add);
    if (!request.sources.empty() || request.folder.empty())
        return added;

    Symbols program;
    if (!request.functions.empty())
        program.defined.emplace("main"); // Kernelpad writes it.
    std::map<std::string, Names> definedBy;
    for (std::size_t known = 0; known < tree.files().size();) {
        for (; known < tree.files().size(); ++known)
            program.add(tree.files()[known].text);
        const auto lacks = [&](const std::string& name) { return program.lacks(name); };
        for (const std::string& candidate : candidatesFor(tree, request.folder)) {
            const auto [place, isNew] = definedBy.try_emplace(candidate);
            if (isNew) {
                Symbols own;
                own.add(tree.peek(candidate).value_or(""));
                place->second = std::move(own.defined);
            }
            const bool isAnotherProgram = place->second.contains("main") && !lacks("main");
            // One at a time, since a folder often holds several versions of a function.
            if (!isAnotherProgram && std::ranges::any_of(place->second, lacks)) {
                add(candidate);
                break;
            }
        }
    }
    return added;
}

} // namespace kp
