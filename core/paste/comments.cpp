// A question is often saved as a comment, with its kernel in it, and at times with the answer's code below.
#include "paste/damage.h"
#include "paste/pieces.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::paste {

namespace {

/// One block comment, or line comments that follow each other.
struct Comment {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<Edit> marks; ///< They remove what makes it a comment.
};

Comment blockCommentAt(std::string_view text, std::size_t open) {
    const std::size_t close = std::min(text.find("*/", open + 2), text.size());
    const std::size_t inside = std::min(text.find_first_not_of('*', open + 2), close);
    Comment comment{open, std::min(close + 2, text.size()), {{open, inside - open, ""}}};
    // Only a star on every line is a margin: a single one dereferences a pointer.
    std::vector<Edit> margin;
    bool hasMargin = true;
    for (const std::string_view line : splitLines(text.substr(inside, close - inside))) {
        const std::string_view words = trimmed(line);
        if (words.empty() || line.begin() == text.begin() + inside)
            continue;
        hasMargin &= words.starts_with('*');
        margin.push_back({static_cast<std::size_t>(words.begin() - text.begin()), 1, ""});
    }
    if (hasMargin)
        std::ranges::copy(margin, std::back_inserter(comment.marks));
    comment.marks.push_back({close, comment.end - close, ""});
    return comment;
}

Comment lineCommentsAt(std::string_view text, std::size_t first) {
    Comment comment{.begin = first};
    for (std::size_t at = first; at != npos && text.substr(at).starts_with("//");) {
        comment.marks.push_back({at, 2, ""});
        comment.end = std::min(text.find('\n', at), text.size());
        at = text.find_first_not_of(" \t\n", comment.end);
    }
    return comment;
}

/// Those outside all braces. They are what lies between the tokens.
std::vector<Comment> commentsAtFileScope(const Scan& scan) {
    std::vector<Comment> comments;
    int depth = 0;
    for (std::size_t token = 0; token <= scan.size(); ++token) {
        const std::string_view before = scan.text().substr(0, scan.begin(token));
        std::size_t at = before.find('/', token == 0 ? 0 : scan.end(token - 1));
        for (; at != npos && depth == 0; at = before.find('/', comments.back().end))
            comments.push_back(before.substr(at).starts_with("//") ? lineCommentsAt(before, at)
                                                                   : blockCommentAt(before, at));
        depth = std::max(depth + (scan[token] == "{") - (scan[token] == "}"), 0);
    }
    return comments;
}

/// The place of the first sign of code that could run; npos for none.
std::size_t firstLiveCode(const Scan& scan) {
    for (std::size_t at = 0; at < scan.size(); ++at) {
        const bool isKernel = scan[at].find("__global__") != npos || scan[at].find("threadIdx") != npos;
        if (isKernel || (scan[at] == "main" && scan[at + 1] == "("))
            return scan.begin(at);
    }
    return npos;
}

/// An old version that its author commented out asks nothing, and an exercise has a number and no "I".
bool asksQuestion(const Scan& scan, std::span<const Piece> pieces) {
    bool hasQuestionMark = false;
    bool hasAsker = false;
    bool namesForum = false;
    for (const Piece& piece : pieces) {
        for (std::size_t at = piece.first; at < piece.end && piece.kind == Piece::Kind::Prose; ++at) {
            const std::string word = lowered(scan[at]);
            hasQuestionMark |= word == "?";
            hasAsker |= scan[at] == "I" || scan[at].starts_with("I_") || word == "my"; // "I'm" is masked as "I_m".
            namesForum |= isAmong(word, "stackoverflow overflow forum forums") ||
                          (word == "question" && !scan.is(at + 1, Token::Kind::Number));
        }
    }
    return hasQuestionMark + hasAsker + namesForum >= 2;
}

} // namespace

bool unwrapComments(Draft& draft) {
    const Scan scan(draft.text());
    const std::size_t liveCode = firstLiveCode(scan);
    std::vector<Change> changes;
    for (const Comment& comment : commentsAtFileScope(scan)) {
        const std::string_view whole = scan.text().substr(comment.begin, comment.end - comment.begin);
        if (comment.begin > liveCode || whole.find("global") == npos || whole.find('}') == npos)
            continue;
        std::vector<Edit> marks = comment.marks;
        for (Edit& mark : marks)
            mark.at -= comment.begin;
        const PasteRequest everyRepair;
        Draft inside(edited(whole, marks), everyRepair);
        repairDamage(inside);
        const Scan insideScan(inside.text());
        const std::vector<Piece> pieces = piecesOf(insideScan);
        if (std::ranges::any_of(pieces, &Piece::isKernel) && (liveCode == npos || asksQuestion(insideScan, pieces)))
            changes.push_back({"took the kernel out of its comment", comment.marks});
    }
    return draft.apply(changes);
}

} // namespace kp::paste
