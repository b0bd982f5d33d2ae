#include "paste/selection.h"

#include "model/wording.h"
#include "paste/choice_titles.h"
#include "paste/choices.h"
#include "paste/kernel_marks.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::paste {

namespace {

using Pieces = std::span<const Piece>;
using Kind = Piece::Kind;

std::string_view indentOf(const Scan& scan, std::size_t at) {
    const std::string_view line = scan.text().substr(scan.text().rfind('\n', scan.begin(at)) + 1);
    return line.substr(0, line.find_first_not_of(" \t"));
}

/// Where the indentation says that blocks end; the rest are closed at the end of the function.
std::vector<TextEdit> closingBraces(const Scan& scan, const Piece& piece) {
    std::vector<TextEdit> edits;
    std::vector<std::string_view> open; // The indentation of each block that is open.
    const std::size_t body = scan.placeOf(piece.declaration.body.front());
    const bool isIndented = indentOf(scan, scan.nextLine(body)).size() > indentOf(scan, piece.first).size();
    for (std::size_t at = body; at < piece.end; ++at) {
        const bool startsStatement = scan.startsLine(at) && scan.is(at - 1, {";", "}"}) && scan[at] != "#";
        // A block's statements are indented more than the line that opens it, and its own brace just as much.
        const auto isOutsideInnerBlock = [&] {
            return open.size() > 1 && indentOf(scan, at).size() + (scan[at] == "}") <= open.back().size();
        };
        while (isIndented && startsStatement && std::ssize(edits) < piece.openBraces && isOutsideInnerBlock()) {
            edits.push_back(scan.insertAfter(at - 1, " }"));
            open.pop_back();
        }
        if (scan[at] == "{")
            open.push_back(indentOf(scan, at));
        else if (scan[at] == "}" && !open.empty())
            open.pop_back();
    }
    while (std::ssize(edits) < piece.openBraces)
        edits.push_back(scan.insertAfter(piece.end - 1, " }"));
    return edits;
}

/// As in "a[i] = 0; <-- it fails here".
bool isArrow(const Scan& scan, std::size_t at) {
    return scan.is(at, {"<", "<=", "<<", "<<<", "<<="}) || scan[at].starts_with("←");
}

/// Whether main() gets as far as a launch, of its own or of a function that it calls. True where there is no kernel.
bool launches(const Piece& main, const Scan& scan, Pieces pieces) {
    std::vector<const Piece*> reached{&main};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const Token& token : scan.tokens(reached[next]->first, reached[next]->end)) {
            for (const Piece& piece : pieces) {
                if (piece.isFunction() && piece.name() == token.text && std::ranges::count(reached, &piece) == 0)
                    reached.push_back(&piece);
            }
        }
    }
    return std::ranges::any_of(reached, &Piece::isKernel) || std::ranges::none_of(pieces, &Piece::isKernel);
}

/// Comments out remarks inside functions, and offers to close their gaps.
void tidyFunctions(RepairedText& post) {
    const Scan scan(post.text());
    const std::vector<Piece> pieces = piecesOf(scan);
    std::vector<Change> changes;
    for (const Piece& piece : pieces) {
        if (!piece.isFunction())
            continue;
        Change dots{formatted("leave out the dots in {}", piece.name()), {}, Repair::Kind::Offered};
        for (std::size_t at = scan.placeOf(piece.declaration.body.front()); at < piece.end; ++at) {
            if (scan[at] == "#") {
                at = scan.directiveEnd(at) - 1;
            } else if (isOmission(scan, at)) {
                dots.edits.push_back(scan.replace(at, at, ""));
            } else if (scan.is(at - 1, {";", "{", "}"}) && (isRemark(scan, at) || isArrow(scan, at)) &&
                       scan.nextLine(at) < piece.end) {
                changes.push_back({"turned prose into a comment", scan.commentOut(at, scan.nextLine(at))});
                at = scan.nextLine(at) - 1;
            }
        }
        // A main() whose launches are in its gap would be whole without it, and run nothing.
        const bool hasGap = piece.openBraces > 0 || !dots.edits.empty();
        if (hasGap && piece.isMain() && !launches(piece, scan, pieces))
            continue;
        changes.push_back(std::move(dots));
        if (piece.openBraces > 0 && scan.is(piece.end - 1, {";", "}"}))
            changes.push_back({formatted("add {} to {}", counted(piece.openBraces, "closing brace"), piece.name()),
                               closingBraces(scan, piece), Repair::Kind::Offered});
    }
    post.apply(changes);
}

/// Empty where it is whole.
std::string flawOf(const Scan& scan, const Piece& piece) {
    if (piece.openBraces > 0)
        return scan.is(piece.end - 1, {";", "}"}) ? "lacks " + counted(piece.openBraces, "closing brace")
                                                  : "is cut off";
    for (std::size_t at = piece.first; at < piece.end && piece.isFunction(); ++at) {
        if (isOmission(scan, at))
            return "has dots in place of code";
    }
    return {};
}

/// The launches that a sentence quotes.
std::string launchesIn(const Scan& scan, const Piece& prose) {
    std::string launches;
    for (std::size_t at = prose.first + 1; at < prose.end; ++at) {
        if (scan[at] != "<<<" || !scan.isPlain(at - 1))
            continue;
        std::size_t last = at;
        while (last < prose.end && scan[last] != ">>>")
            ++last;
        last = scan[last + 1] == "(" ? scan.closing(last + 1) : last;
        if (last < scan.size())
            launches += formatted("{};\n", textOf(scan.tokens(at - 1, last + 1)));
    }
    return launches;
}

/// The choice's own host code, and the loose host code from `first` to `end`.
std::string hostCodeOf(const Scan& scan, Pieces pieces, const std::vector<bool>& isKept, std::size_t first,
                       std::size_t end) {
    std::string code;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const Piece& piece = pieces[at];
        if (piece.isForDevice() || (!isKept[at] && (at < first || at >= end)))
            continue;
        if (piece.kind == Kind::Prose)
            code += launchesIn(scan, piece);
        else
            code += formatted(
                "{}{}\n",
                scan.text().substr(scan.begin(piece.first), scan.end(piece.end - 1) - scan.begin(piece.first)),
                std::string(piece.openBraces, '}'));
    }
    return code;
}

/// The loose host code that belongs to a choice lies between its kernels and the next choice. An answer without a
/// launch of its own takes that of the question.
std::string hostCodeFor(const Choice& choice, std::span<const Choice> choices, const Scan& scan, Pieces pieces,
                        const std::vector<bool>& isKept) {
    // In a thread about Java, loose statements are Java too, and most often an answer's.
    if (scan.has("CUdeviceptr") && scan.has("Sizeof"))
        return hostCodeOf(scan, pieces, isKept, 0, 0);
    std::size_t first = 0;
    std::size_t end = pieces.size();
    for (const Choice& other : choices) {
        if (other.kernels[0] < choice.kernels[0])
            first = choice.kernels[0];
        else if (other.kernels[0] > choice.kernels.back())
            end = std::min(end, other.kernels[0]);
    }
    std::string code = hostCodeOf(scan, pieces, isKept, first, end);
    return code.find("<<<") != std::string::npos ? code : hostCodeOf(scan, pieces, isKept, 0, end);
}

/// Narrows the selection's lines to those between the other versions of its kernel.
void delimit(Selection& selection, const Choice& chosen, std::span<const Choice> choices, Pieces pieces,
             const std::function<int(std::size_t)>& lineOf) {
    const std::size_t own = chosen.kernels[0];
    for (const Choice& other : choices) {
        for (const std::size_t kernel : other.kernels) {
            if (pieces[kernel].name() == pieces[own].name() && kernel < own)
                selection.firstLine = lineOf(own);
            else if (pieces[kernel].name() == pieces[own].name() && kernel > own)
                selection.endLine = std::min(selection.endLine, lineOf(kernel));
        }
    }
}

/// Repairs within what becomes a comment are forgotten, since nobody needs to hear of the quotes in a sentence.
void commentOutRest(RepairedText& post, const Scan& scan, Pieces pieces, const std::vector<bool>& isKept) {
    std::vector<Change> changes;
    std::set<int> proseLines;
    for (std::size_t first = 0, end = 0; first < pieces.size(); first = std::max(end, first + 1)) {
        bool hasProse = false;
        bool hasCode = false;
        for (end = first; end < pieces.size() && !isKept[end]; ++end)
            (pieces[end].kind == Kind::Prose ? hasProse : hasCode) = true;
        if (end == first)
            continue;
        changes.push_back({!hasCode   ? "turned prose into a comment"
                           : hasProse ? "turned prose and code that is not run into a comment"
                                      : "commented out code that is not run",
                           scan.commentOut(pieces[first].first, pieces[end - 1].end)});
        for (const Token& token : scan.tokens(pieces[first].first, pieces[end - 1].end))
            proseLines.insert(post.pastedLine(token.line));
    }
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        for (std::size_t token = pieces[at].first; token < pieces[at].end; ++token) {
            if (isKept[at] || pieces[at].isMain())
                proseLines.erase(post.pastedLine(scan.line(token)));
        }
    }
    post.forgetRepairsIn(proseLines);
    post.apply(changes);
}

/// A program may have its kernels in headers or libraries, or none at all.
Selection selectMainAlone(RepairedText& post, const Scan& scan, Pieces pieces) {
    const auto isWholeMain = [&](const Piece& piece) { return piece.isMain() && flawOf(scan, piece).empty(); };
    const auto main = std::ranges::find_if(pieces, isWholeMain);
    if (main == pieces.end())
        return {};
    commentOutRest(post, scan, pieces, piecesKeptFor({.main = main - pieces.begin()}, scan, pieces));
    return {.hasMain = true};
}

} // namespace

Selection selectCode(RepairedText& post, int choice) {
    markKernels(post);
    tidyFunctions(post);
    const Scan scan(post.text());
    const std::vector<Piece> pieces = piecesOf(scan);
    const std::vector<Choice> choices = choicesAmong(scan, pieces);
    if (choice < 0 || choice >= std::max<int>(1, std::ssize(choices)))
        throw InputError(formatted("there is no choice {}: this text holds {}", choice + 1,
                                   counted(std::ssize(choices), "program or kernel version")));
    if (choices.empty())
        return selectMainAlone(post, scan, pieces);

    const Choice& chosen = choices[choice];
    std::vector<bool> isKept = piecesKeptFor(chosen, scan, pieces);
    Selection selection{.hasKernel = true,
                        .hasMain = chosen.main.has_value(),
                        .hostCode = hostCodeFor(chosen, choices, scan, pieces, isKept)};
    const auto lineOf = [&](std::size_t piece) { return post.pastedLine(scan.line(pieces[piece].first)); };
    const std::vector<std::string> titles = titlesOf(choices, scan, pieces);
    for (std::size_t number = 0; number < choices.size() && choices.size() > 1; ++number)
        selection.choices.push_back({titles[number], lineOf(choices[number].kernels[0])});
    delimit(selection, chosen, choices, pieces, lineOf);
    // Whole kernels come first among the choices, so the default may not be the asker's.
    const Choice& askers = *std::ranges::min_element(choices, {}, [](const Choice& each) { return each.kernels[0]; });
    if (choice == 0 && !askers.isWhole && chosen.isWhole) {
        selection.passedOver = {
            .kind = FindingKind::Compile,
            .severity = Severity::Warning,
            .message = formatted("the post's first kernel, {}(), is incomplete, so the one in line {} is run instead",
                                 pieces[askers.kernels[0]].name(), lineOf(chosen.kernels[0])),
            .hint = "that may be an answer's, without the mistake; where a repair is offered, it makes the first run",
            .line = lineOf(askers.kernels[0])};
    }
    selection.mainLine = chosen.main ? lineOf(*chosen.main) : 0;
    // An incomplete function is left out if a kernel can run without it, though main() then cannot.
    const bool hasWholeKernel =
        std::ranges::any_of(chosen.kernels, [&](std::size_t at) { return flawOf(scan, pieces[at]).empty(); });
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const std::string flaw = isKept[at] ? flawOf(scan, pieces[at]) : "";
        if (flaw.empty())
            continue;
        const std::string message = formatted("{}() {}", pieces[at].name(), flaw);
        if (!pieces[at].isForDevice() || (pieces[at].isKernel() && hasWholeKernel)) {
            isKept[at] = false;
            selection.whyMainIsLeftOut = message;
        } else if (!selection.gap) {
            selection.gap = {.kind = FindingKind::Compile, .message = message, .line = lineOf(at)};
        }
    }
    commentOutRest(post, scan, pieces, isKept);
    if (choices.size() > 1) {
        const auto line = std::ranges::lower_bound(post.pastedLines(), selection.choices[choice].line);
        post.note(
            static_cast<int>(line - post.pastedLines().begin()) + 1,
            formatted("of the text's {} programs or kernels, this one is taken: {}", choices.size(), titles[choice]));
    }
    return selection;
}

} // namespace kp::paste
