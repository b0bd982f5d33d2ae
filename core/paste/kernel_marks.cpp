#include "paste/kernel_marks.h"

#include "paste/pieces.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::paste {

namespace {

using Pieces = std::span<const Piece>;

bool isPrototype(const Piece& piece) {
    return piece.kind == Piece::Kind::Code && piece.declaration.kind == Declaration::Kind::Function &&
           !piece.isFunction();
}

/// A void function or prototype that says nothing of where it runs.
bool isUnmarked(const Piece& piece) {
    const Declaration& function = piece.declaration;
    const auto says = [&](const char* word) { return function.says(word); };
    return (piece.isFunction() || isPrototype(piece)) && !piece.isMain() && says("void") &&
           std::ranges::none_of(std::array{"__global__", "__device__", "__host__", "global"}, says);
}

/// A host function may overload a kernel's name, but not with the same types. Prototypes may leave the names out.
bool haveSameParameters(const Declaration& first, const Declaration& second) {
    const auto sameType = [](Tokens one, Tokens other) {
        const auto stars = [](Tokens tokens) {
            return std::ranges::count(tokens, "*", &Token::text) + std::ranges::count(tokens, "[", &Token::text);
        };
        return !one.empty() && !other.empty() && one[0].text == other[0].text && stars(one) == stars(other);
    };
    return std::ranges::equal(splitAtCommas(first.parameters, true), splitAtCommas(second.parameters, true), sameType);
}

/// Whether it is the definition of a kernel's prototype, or the prototype of a kernel.
bool redeclaresKernel(const Piece& piece, Pieces pieces) {
    return std::ranges::any_of(pieces, [&](const Piece& other) {
        return other.kind == Piece::Kind::Code && other.declaration.isKernel() && other.name() == piece.name() &&
               other.isFunction() != piece.isFunction() && haveSameParameters(other.declaration, piece.declaration);
    });
}

/// One that is launched, or that uses threadIdx and that nothing calls.
bool actsAsKernel(const Piece& function, const Scan& scan, Pieces pieces) {
    const auto firstKernel = std::ranges::find_if(pieces, &Piece::isKernel);
    const bool hasKernel = firstKernel != pieces.end();
    if (hasKernel && scan.definesMacro(scan[function.first]))
        return false; // The macro may stand for its qualifiers.
    bool isLaunched = false;
    bool isCalled = false;
    bool sharesName = false;
    for (const Piece& other : pieces) {
        sharesName |= other.isKernel() && other.name() == function.name();
        for (std::size_t at = other.first; at < other.end && other.name() != function.name(); ++at) {
            isLaunched |= scan[at] == function.name() && scan[at + 1] == "<<<";
            isCalled |= scan[at] == function.name() && scan[at + 1] == "(" && other.isFunction();
        }
    }
    const bool usesThreads = std::ranges::any_of(scan.tokens(function.first, function.end), [](const Token& token) {
        return isOneOf(token.text, {"threadIdx", "blockIdx"});
    });
    if (!usesThreads)
        return isLaunched && !sharesName;
    // A question whose code was not marked as such loses the word, while the answer below it keeps it.
    const bool isInEarlierPost = hasKernel && function.listing < firstKernel->listing;
    return isLaunched || (!isCalled && (!hasKernel || isInEarlierPost));
}

} // namespace

void markKernels(RepairedText& post) {
    // Definitions come first, since a prototype is marked after its definition.
    for (const bool ofDefinitions : {true, false}) {
        const Scan scan(post.text());
        const std::vector<Piece> pieces = piecesOf(scan);
        std::vector<Change> changes;
        for (const Piece& piece : pieces) {
            if (!isUnmarked(piece) || piece.isFunction() != ofDefinitions)
                continue;
            const bool isKernel = (redeclaresKernel(piece, pieces) && !scan.definesMacro(scan[piece.first])) ||
                                  (ofDefinitions && actsAsKernel(piece, scan, pieces));
            const auto type = std::ranges::find(piece.declaration.tokens, "void", &Token::text);
            if (isKernel)
                changes.push_back(
                    {formatted("marked {}{} as __global__", ofDefinitions ? "" : "the prototype of ", piece.name()),
                     {scan.insertBefore(scan.placeOf(*type), "__global__ ")}});
        }
        post.apply(changes);
    }
}

} // namespace kp::paste
