// A question is often saved as a comment, with its kernel in it, and at times with the answer's code below.
#include "paste/damage.h"
#include "paste/pieces.h"
#include "syntax/text.h"

#include <algorithm>
#include <utility>

namespace kp::paste {

namespace {

/// One block comment, or line comments that follow each other.
struct Comment {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<TextEdit> marks; ///< They remove what makes it a comment.
};

Comment blockCommentAt(std::string_view text, std::size_t open) {
    const std::size_t close = std::min(text.find("*/", open + 2), text.size());
    const std::size_t inside = std::min(text.find_first_not_of('*', open + 2), close);
    Comment comment{open, std::min(close + 2, text.size()), {{open, inside - open, ""}}};
    // Only a star on every line is a margin: a single one dereferences a pointer.
    std::vector<TextEdit> margin;
    bool hasMargin = true;
    for (const std::string_view line : splitLines(text.substr(inside, close - inside))) {
        const std::string_view words = trimmed(line);
        if (words.empty() || line.begin() == text.begin() + inside)
            continue;
        hasMargin &= words.starts_with('*');
        margin.push_back({offsetIn(text, words), 1, ""});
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

/// Python's comments that follow each other. A directive of C begins none, and ends those that have a space after the
/// #.
std::vector<Comment> hashCommentsIn(const Scan& scan) {
    std::vector<Comment> comments;
    bool isOpen = false;
    bool isSpaced = false;
    for (std::size_t at = 0; at < scan.size(); at = scan.nextLine(at)) {
        const bool isDirective = isDirectiveName(scan[at + 1]) && (!isOpen || (isSpaced && scan.touches(at + 1)));
        const bool wasOpen = std::exchange(isOpen, scan.is(at, {"#", "##"}) && !isDirective);
        if (!isOpen)
            continue;
        if (!wasOpen) {
            comments.push_back({.begin = scan.begin(at)});
            isSpaced = !scan.touches(at + 1);
        }
        comments.back().marks.push_back(scan.replace(at, at, ""));
        comments.back().end = std::min(scan.text().find('\n', scan.begin(at)), scan.text().size());
    }
    return comments;
}

/// The place of the first sign of code that could run; npos for none. To the lexer, Python's comments are code.
std::size_t firstLiveCode(const Scan& scan, std::span<const Comment> hashComments = {}) {
    auto comment = hashComments.begin();
    for (std::size_t at = 0; at < scan.size(); ++at) {
        while (comment != hashComments.end() && comment->end <= scan.begin(at))
            ++comment;
        if (comment != hashComments.end() && comment->begin <= scan.begin(at))
            continue;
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
            const std::string word = lowerCase(scan[at]);
            hasQuestionMark |= word == "?";
            hasAsker |= scan[at] == "I" || scan[at].starts_with("I_") || word == "my"; // "I'm" is masked as "I_m".
            namesForum |= isOneOf(word, {"stackoverflow", "overflow", "forum", "forums"}) ||
                          (word == "question" && !scan.is(at + 1, Token::Kind::Number));
        }
    }
    return hasQuestionMark + hasAsker + namesForum >= 2;
}

enum class Contents { NoKernel, UnwantedKernel, WantedKernel };

/// A kernel is wanted if there is no other code, or if it is that of a question which the code below answers.
Contents contentsOf(const Comment& comment, const Scan& scan, std::size_t liveCode) {
    const std::string_view whole = scan.text().substr(comment.begin, comment.end - comment.begin);
    if (!contains(whole, "global") || !contains(whole, "}"))
        return Contents::NoKernel;
    std::vector<TextEdit> marks = comment.marks;
    for (TextEdit& mark : marks)
        mark.at -= comment.begin;
    const PasteRequest everyRepair;
    RepairedText inside(edited(whole, marks), everyRepair);
    repairDamage(inside);
    const Scan insideScan(inside.text());
    const std::vector<Piece> pieces = piecesOf(insideScan);
    if (std::ranges::none_of(pieces, &Piece::isKernel))
        return Contents::NoKernel;
    const bool isWanted = liveCode == npos || (comment.begin < liveCode && asksQuestion(insideScan, pieces));
    return isWanted ? Contents::WantedKernel : Contents::UnwantedKernel;
}

} // namespace

bool unwrapComments(RepairedText& post) {
    const Scan scan(post.text());
    const std::size_t liveCode = firstLiveCode(scan);
    std::vector<Change> changes;
    for (const Comment& comment : commentsAtFileScope(scan)) {
        if (comment.begin < liveCode && contentsOf(comment, scan, liveCode) == Contents::WantedKernel)
            changes.push_back({"took the kernel out of its comment", comment.marks});
    }
    return post.apply(changes);
}

bool unwrapHashComments(RepairedText& post) {
    const Scan scan(post.text());
    std::vector<Comment> comments = hashCommentsIn(scan);
    const std::size_t liveCode = firstLiveCode(scan, comments);
    std::vector<Change> changes;
    bool hasWantedKernel = false;
    for (Comment& comment : comments) {
        const Contents contents = contentsOf(comment, scan, liveCode);
        if (contents == Contents::WantedKernel) {
            hasWantedKernel = true;
            changes.push_back({"took the kernel out of its comment", comment.marks});
        } else if (contents == Contents::UnwantedKernel) {
            for (TextEdit& mark : comment.marks)
                mark.text = "//";
            changes.push_back({"turned Python's comment into one of C++", comment.marks});
        }
    }
    return post.apply(changes) && hasWantedKernel;
}

} // namespace kp::paste
