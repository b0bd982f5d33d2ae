#include "explain/source_hints.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/outline.h"

#include <algorithm>

namespace kp {

namespace {

using Tokens = std::span<const Token>;

/// As cudaMallocPitch rounds.
constexpr std::int64_t pitchAlignment = 512;

bool has(Tokens tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return std::ranges::count(words, token.text) > 0; });
}

/// The body of the function that holds the line, down to that line.
Tokens codeUpTo(Tokens file, int line) {
    for (const Declaration& declaration : outlineOf(file)) {
        const Tokens body = declaration.body;
        if (!body.empty() && body.front().line <= line && line <= body.back().line)
            return {body.begin(), std::ranges::upper_bound(body, line, {}, &Token::line)};
    }
    return {};
}

/// The name of a pitch that a row's number is multiplied by; empty for none.
std::string_view pitchFactorIn(Tokens code) {
    for (std::size_t at = 1; at + 1 < code.size(); ++at) {
        const std::string_view name = code[at].text;
        const bool namesPitch =
            name.find("itch") != std::string_view::npos || name.find("PITCH") != std::string_view::npos;
        if (namesPitch && (code[at - 1].text == "*" || code[at + 1].text == "*" || code[at - 1].text == "."))
            return name;
    }
    return {};
}

/// Whether the pointer, or the number, that `code` makes with a pitch is turned into bytes or elements on the way.
bool convertsUnits(Tokens code, std::string_view pitch) {
    const auto divides = [&](const Token& name, const Token& mark) {
        return name.text == pitch && (mark.text == "/" || mark.text == "/=" || mark.text == ">>");
    };
    for (std::size_t at = 0; at + 4 < code.size(); ++at) {
        const bool isBytePointer =
            has(code.subspan(at, 1), {"char", "uchar", "uint8_t", "byte"}) && code[at + 1].text == "*";
        // In (float*)((char*)a) + y * pitch, the pointer is cast back before anything is added.
        if (isBytePointer && !(code[at + 2].text == ")" && code[at + 4].text == ")"))
            return true;
    }
    return std::ranges::adjacent_find(code, divides) != code.end();
}

std::string hintAtPitch(const Finding& finding, const BufferLayout& buffer, Tokens code) {
    const std::string_view pitch = pitchFactorIn(code);
    const auto size = static_cast<std::int64_t>(buffer.type.size);
    const bool isPadded = buffer.pitch > buffer.columns();
    const bool isPastEnd = finding.index >= buffer.pitch * buffer.rows() * buffer.layers();
    const std::string row =
        formatted("({}*)((char*){} + y * {})", buffer.type.name, buffer.name, pitch.empty() ? "pitch" : pitch);
    const std::int64_t index = finding.index.value_or(0);
    const bool isInPadding = isPadded && !isPastEnd && index % buffer.pitch >= buffer.columns();
    if (finding.kind == FindingKind::UninitializedRead && !isInPadding)
        return !isPadded ? ""
                         : formatted("the rows of {} lie a pitch of {} bytes apart: fill it with cudaMemcpy2D, and "
                                     "give that pitch for its side",
                                     buffer.name, withCommas(buffer.pitch * size));
    if (pitch.empty() && isInPadding)
        return formatted("rows lie a pitch apart, not a width: index it as {}[y * {} + x], or with the pitch in bytes "
                         "that cudaMallocPitch gives, start row y at {}",
                         buffer.name, buffer.pitch, row);
    if (pitch.empty() || size == 1)
        return {};
    // A pitch in bytes that is taken for elements leads to the right column, but of every fourth row of floats.
    const bool couldBePitched = buffer.shape.size() > 1 && (isPadded || buffer.pitch * size % pitchAlignment == 0);
    const bool skipsRows =
        couldBePitched && index / buffer.pitch % size == 0 && index % buffer.pitch < buffer.columns();
    if (isPastEnd && skipsRows && !convertsUnits(code, pitch))
        return formatted(
            "if {} comes from cudaMallocPitch, it counts bytes, but a pointer counts elements of {} bytes: "
            "row y starts at {}",
            pitch, size, row);
    if (finding.kind == FindingKind::Misaligned && convertsUnits(code, pitch))
        return formatted("a char* counts bytes: {} must be the {} bytes from one row to the next, and x is added only "
                         "after the cast back, as in ({})[x]",
                         pitch, withCommas(buffer.pitch * size), row);
    return {};
}

/// `__shfl_down_sync(v, 1, 32)` compiles, since the width is optional.
std::string hintAtMask(Tokens code, int line) {
    for (std::size_t at = 0; at + 2 < code.size(); ++at) {
        const std::string_view name = code[at].text;
        if (code[at].line != line || !name.starts_with("__shfl") || !name.ends_with("_sync") ||
            code[at + 1].text != "(")
            continue;
        const Tokens inside = code.subspan(at + 2, closingBracket(code, at + 1) - at - 2);
        const std::vector<Tokens> arguments = splitAtCommas(inside);
        if (arguments.size() == 3 && arguments[2].size() == 1 && has(arguments[2], {"32", "warpSize", "WARP_SIZE"}))
            return formatted("{} is taken for the mask of the lanes, which comes first: write {}(0xffffffff, {})",
                             textOf(arguments[0]), name, textOf(inside));
    }
    return {};
}

} // namespace

std::string hintFromSource(const Finding& finding, const IncidentContext& context) {
    const bool isOfBuffer =
        context.buffer && (finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::Misaligned ||
                           finding.kind == FindingKind::UninitializedRead);
    const int file = fileNumberOf(finding.line);
    if ((!isOfBuffer && finding.kind != FindingKind::WarpSync) || file >= std::ssize(context.files))
        return {};
    const std::vector<Token> tokens = lex(context.files[file].text);
    const int line = ownLineOf(finding.line);
    const Tokens code = codeUpTo(tokens, line);
    return isOfBuffer ? hintAtPitch(finding, *context.buffer, code) : hintAtMask(code, line);
}

} // namespace kp
