#include "formats/setup_limits.h"

#include "model/finding.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <map>

namespace kp {

namespace {

constexpr int maxNesting = 32;
constexpr std::int64_t maxEntriesOfTable = 1000;
constexpr std::int64_t maxEntries = 100'000;

[[noreturn]] void refuse(std::string message, std::int64_t line) {
    throw FindingError({.message = std::move(message), .line = static_cast<int>(line)});
}

[[noreturn]] void refuseNesting(std::int64_t line) {
    refuse(formatted("the set-up is nested more than {} levels deep", maxNesting), line);
}

/// The place of the dot after the part of a key that follows `dot`; npos where there is none.
std::size_t nextDot(std::string_view text, std::size_t dot) {
    const auto pastBlanks = [&](std::size_t at) { return std::min(text.find_first_not_of(" \t", at), text.size()); };
    std::size_t at = pastBlanks(dot + 1);
    if (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
        const char quote = text[at++];
        while (at < text.size() && text[at] != quote)
            at += quote == '"' && text[at] == '\\' ? 2 : 1;
        ++at;
    } else if (at < text.size() && text[at] != '.') {
        at = text.find_first_of(". \t\n,=[]", at);
    } else {
        return std::string_view::npos;
    }
    at = pastBlanks(at);
    return at < text.size() && text[at] == '.' ? at : std::string_view::npos;
}

void measure(const toml::node& node, std::string_view key, int depth, std::int64_t& entries) {
    const std::int64_t line = std::max<std::int64_t>(node.source().begin.line, 1);
    if (depth > maxNesting)
        refuseNesting(line);
    if (++entries > maxEntries)
        refuse(formatted("the set-up has more than {} entries beside its data", withCommas(maxEntries)), line);
    const toml::table* table = node.as_table();
    const toml::array* list = node.as_array();
    const std::int64_t count = table ? std::ssize(*table) : list && key == "launch" ? std::ssize(*list) : 0;
    if (count > maxEntriesOfTable)
        refuse(formatted("{} has {} entries; it can have {}", key, withCommas(count), withCommas(maxEntriesOfTable)),
               line);
    if (table) {
        for (const auto& [name, member] : *table)
            measure(member, name.str(), depth + 1, entries);
    } else if (list) {
        for (const toml::node& item : *list) {
            if (key != "data" || (!item.is_number() && !item.is_string() && !item.is_boolean()))
                measure(item, key, depth + 1, entries);
        }
    }
}

} // namespace

// Any dot may be a key's here, so that this need not agree with the parser on where strings and comments are.
void requireShallowKeys(std::string_view toml) {
    std::map<std::size_t, int> dotsBefore;
    for (std::size_t dot = toml.find('.'); dot != std::string_view::npos; dot = toml.find('.', dot + 1)) {
        const auto known = dotsBefore.extract(dot);
        const int dots = known ? known.mapped() + 1 : 1;
        if (dots > maxNesting)
            refuseNesting(std::ranges::count(toml.substr(0, dot), '\n') + 1);
        if (const std::size_t next = nextDot(toml, dot); next != std::string_view::npos)
            dotsBefore[next] = std::max(dotsBefore[next], dots);
    }
}

void requireModestSize(const toml::table& root) {
    std::int64_t entries = 0;
    measure(root, "the set-up", 0, entries);
}

} // namespace kp
