#include "formats/setup_comments.h"

#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

struct Comment {
    std::string_view text;
    bool isBehindKey = false;
    std::string field; ///< Empty for one below the last key.
};

std::vector<Comment> placedComments(std::string_view text, const ParsedSetup& parsed) {
    std::map<int, std::string> fieldOfLine;
    for (const auto& [field, line] : parsed.fieldLines)
        fieldOfLine[line] = field;
    const std::vector<std::string_view> lines = splitLines(text);
    std::vector<Comment> comments;
    comments.reserve(parsed.setup.comments.size());
    auto line = lines.begin();
    for (const std::string& whole : parsed.setup.comments) {
        Comment& comment = comments.emplace_back(Comment{.text = trimmed(whole)});
        line =
            std::find_if(line, lines.end(), [&](std::string_view it) { return trimmed(it).ends_with(comment.text); });
        if (line == lines.end())
            continue;
        comment.isBehindKey = trimmed(*line) != comment.text;
        const auto below = fieldOfLine.upper_bound(static_cast<int>(++line - lines.begin()));
        if (comment.isBehindKey && below != fieldOfLine.begin())
            comment.field = std::prev(below)->second;
        else if (below != fieldOfLine.end())
            comment.field = below->second;
    }
    return comments;
}

/// The fields of launches that have moved and of buffers that have been renamed, with what they are called now.
std::vector<NamedExpr> movedFields(const Setup& old, const Setup& next) {
    std::vector<NamedExpr> moved;
    for (std::size_t at = 0; at < old.launches.size(); ++at) {
        const auto now = std::ranges::find(next.launches, old.launches[at]);
        if (now != next.launches.end() && (at >= next.launches.size() || next.launches[at] != *now))
            moved.push_back({formatted("launch.{}.", at), formatted("launch.{}.", now - next.launches.begin())});
    }
    for (std::size_t at = 0; old.buffers.size() == next.buffers.size() && at < old.buffers.size(); ++at) {
        const std::string& name = old.buffers[at].name;
        if (name != next.buffers[at].name && !findNamed(next.buffers, name))
            moved.push_back({"buffers." + name + '.', "buffers." + next.buffers[at].name + '.'});
    }
    return moved;
}

std::string presentName(const std::string& field, const std::vector<NamedExpr>& moved) {
    std::string path = field + '.';
    const auto found = std::ranges::find_if(moved, [&](const NamedExpr& move) { return path.starts_with(move.name); });
    if (found != moved.end())
        path.replace(0, found->name.size(), found->value);
    path.pop_back();
    return path;
}

} // namespace

std::string rewriteSetup(std::string_view oldText, const ParsedSetup& old, Setup next) {
    next.comments.clear();
    std::string bare = writeSetup(next);
    if (old.setup.comments.empty())
        return bare;
    const ParsedSetup written = parseSetup(bare);
    const std::vector<std::string_view> lines = splitLines(bare);
    const std::vector<NamedExpr> moved = movedFields(old.setup, next);
    std::vector<std::string> above(lines.size() + 1);
    std::vector<std::string> behind(lines.size() + 1);
    for (const Comment& comment : placedComments(oldText, old)) {
        const int line = written.lineOf(presentName(comment.field, moved));
        // One whose key is gone goes to the end.
        const std::size_t at = line > 0 ? line - 1 : lines.size();
        if (comment.isBehindKey && line > 0 && behind[at].empty())
            behind[at] = formatted("  {}", comment.text);
        else
            above[std::max<std::size_t>(at, 1)].append(comment.text) += '\n'; // `format` must come first.
    }
    std::string text;
    for (std::size_t at = 0; at < lines.size(); ++at)
        text.append(above[at]).append(lines[at]).append(behind[at]) += '\n';
    return text + above.back();
}

} // namespace kp
