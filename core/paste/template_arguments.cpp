#include "paste/template_arguments.h"

#include "model/wording.h"
#include "paste/pieces.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::paste {

namespace {

struct TemplateParameter {
    std::string_view name;
    bool isType = false;
    bool hasDefault = false;
};

/// Empty for what is no template.
std::vector<TemplateParameter> templateParametersOf(const Piece& piece, const Scan& scan) {
    if (scan[piece.first] != "template" || scan[piece.first + 1] != "<")
        return {};
    std::size_t close = piece.first + 2;
    while (close < piece.end && scan[close] != ">")
        ++close;
    std::vector<TemplateParameter> parameters;
    for (const Tokens tokens : splitAtCommas(scan.tokens(piece.first + 2, close))) {
        const auto equals = std::ranges::find(tokens, "=", &Token::text);
        const bool isPack = mentions(tokens, "...");
        if (equals != tokens.begin())
            parameters.push_back(
                {equals[-1].text, isOneOf(tokens[0].text, {"typename", "class"}), equals != tokens.end() || isPack});
    }
    return parameters;
}

/// The caller's name of the same spelling, or else its only template parameter of that kind. Empty for neither.
std::string_view argumentFor(const TemplateParameter& wanted, const Piece& caller, const Scan& scan,
                             std::span<const Piece> pieces) {
    std::vector<TemplateParameter> own = templateParametersOf(caller, scan);
    const bool isLocal = mentions(scan.tokens(caller.first, caller.end), wanted.name);
    const bool isAtFileScope = std::ranges::any_of(pieces, [&](const Piece& piece) {
        return !piece.isFunction() && std::ranges::count(piece.declaration.names, wanted.name) > 0;
    });
    if (isLocal || isAtFileScope)
        return wanted.name;
    std::erase_if(own, [&](const TemplateParameter& parameter) { return parameter.isType != wanted.isType; });
    return own.size() == 1 ? own[0].name : "";
}

/// Up to the last one that the compiler cannot deduce. Empty where none is needed, or one is not known.
std::string argumentsOfCall(const Piece& callee, const Piece& caller, const Scan& scan, std::span<const Piece> pieces) {
    std::vector<TemplateParameter> needed = templateParametersOf(callee, scan);
    const auto canBeLeftOut = [&](const TemplateParameter& parameter) {
        const Tokens list = callee.declaration.parameters;
        const auto has = [&](std::string_view word) { return mentions(list, word); };
        // A number is deduced from Vec<N> or from (&a)[N], but not from a[N].
        return parameter.hasDefault || (has(parameter.name) && (parameter.isType || has("<") || has("&")));
    };
    while (!needed.empty() && canBeLeftOut(needed.back()))
        needed.pop_back();
    std::vector<std::string> arguments;
    arguments.reserve(needed.size());
    for (const TemplateParameter& parameter : needed)
        arguments.emplace_back(argumentFor(parameter, caller, scan, pieces));
    return std::ranges::count(arguments, "") > 0 ? "" : joined(arguments, ", ");
}

/// The type in `float4* v = reinterpret_cast(p)`. Empty where the call starts no variable's value.
std::string typeOfDeclaredVariable(const Scan& scan, std::size_t call) {
    if (scan[call - 1] != "=" || !scan.isPlain(call - 2))
        return {};
    std::size_t first = call - 2;
    while (scan.isName(first - 1) || scan.is(first - 1, {"*", "&", "::"}))
        --first;
    return scan.is(first, {"auto", "else"}) ? "" : std::string(textOf(scan.tokens(first, call - 2)));
}

/// The template that the call must mean; null where there is none, or a function that needs no arguments may be meant.
const Piece* templateCalledAt(const Scan& scan, std::size_t call, std::span<const Piece> pieces) {
    const Piece* found = nullptr;
    for (const Piece& piece : pieces) {
        if (piece.name() != scan[call])
            continue;
        const bool isSpecialisation = scan[piece.first + 2] == ">";
        const bool isOverload = found && found->isFunction() && !isSpecialisation;
        if (scan[piece.first] != "template" || isOverload)
            return nullptr;
        found = isSpecialisation ? found : &piece;
    }
    const bool takesAsMany =
        found && (scan[call + 1] == "<<<" || splitAtCommas(scan.tokens(call + 2, scan.closing(call + 1))).size() ==
                                                 splitAtCommas(found->declaration.parameters, true).size());
    return takesAsMany && !scan.is(call - 1, {".", "->", "::"}) ? found : nullptr;
}

Change restoredIn(const Scan& scan, std::span<const Piece> pieces, std::size_t first, std::size_t end, bool isAtError) {
    Change change;
    for (std::size_t at = first; at < end; ++at) {
        if (!scan.isName(at) || !scan.is(at + 1, {"(", "<<<"}))
            continue;
        const Piece& caller = *std::ranges::upper_bound(pieces, at, {}, &Piece::end);
        if (!caller.isFunction() || caller.name() == scan[at])
            continue;
        const Piece* callee = templateCalledAt(scan, at, pieces);
        // tex2D(…) is right as it is for a texture reference, so these wait for the compiler to complain.
        const bool namesItsResult = isAtError && scan.is(at, {"static_cast", "reinterpret_cast", "const_cast",
                                                              "tex1Dfetch", "tex1D", "tex2D", "tex3D"});
        const std::string arguments = callee           ? argumentsOfCall(*callee, caller, scan, pieces)
                                      : namesItsResult ? typeOfDeclaredVariable(scan, at)
                                                       : "";
        if (arguments.empty())
            continue;
        change.message = formatted("restored the <{}> of {}, which HTML takes for a tag", arguments, scan[at]);
        change.edits.push_back(scan.insertAfter(at, "<" + arguments + ">"));
    }
    return change;
}

} // namespace

Change eatenTemplateArguments(const Scan& scan, std::size_t first, std::size_t end) {
    return restoredIn(scan, piecesOf(scan), first, end, true);
}

void restoreTemplateArguments(RepairedText& post) {
    const Scan scan(post.text());
    const std::vector<Piece> pieces = scan.has("template") ? piecesOf(scan) : std::vector<Piece>{};
    std::vector<Change> changes;
    for (std::size_t at = 0; at < scan.size() && !pieces.empty(); at = scan.nextLine(at))
        changes.push_back(restoredIn(scan, pieces, at, scan.nextLine(at), false));
    post.apply(changes);
}

} // namespace kp::paste
