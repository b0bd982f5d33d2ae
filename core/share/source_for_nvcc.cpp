#include "share/source_for_nvcc.h"

#include "compile/prelude.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "syntax/device_code.h"
#include "syntax/functions.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace kp {

namespace {

using Kind = Declaration::Kind;

std::string withoutPragma(std::string_view header) {
    constexpr std::string_view pragma = "#pragma once\n\n";
    std::string text(header);
    if (const std::size_t at = text.find(pragma); at != std::string::npos)
        text.erase(at, pragma.size());
    return text + '\n';
}

/// What takes the place of an #include of a header that came with NVIDIA's samples or a book.
std::optional<std::string> replacementFor(std::span<const Token> directive) {
    const std::string_view text = textOf(directive);
    if (directive.size() < 3 || directive[1].text != "include")
        return std::nullopt;
    const std::size_t start = text.find_last_of("/<\"", text.size() - 2) + 1;
    const std::string_view name = text.substr(start, text.size() - 1 - start);
    if (name == "helper_math.h" || name == "cutil_math.h")
        return withoutPragma(resource("resources/include/helper_math.h"));
    return isBorrowedHeader(name) ? std::optional<std::string>("") : std::nullopt;
}

bool isTextureReference(const Declaration& declaration) {
    const auto word = std::ranges::find(declaration.tokens, "texture", &Token::text);
    return declaration.kind == Kind::Other && declaration.tokens.end() - word > 1 && word[1].text == "<";
}

/// The first token after any template <…>.
const Token& startOf(const Declaration& declaration) {
    std::size_t at =
        declaration.tokens[0].text == "extern" && declaration.tokens[1].kind == Token::Kind::String ? 2 : 0;
    for (int depth = 0; declaration.tokens[0].text == "template" && at + 1 < declaration.tokens.size();) {
        const std::string_view text = declaration.tokens[at++].text;
        depth += static_cast<int>(std::ranges::count(text, '<') - std::ranges::count(text, '>'));
        if (at > 1 && depth == 0)
            break;
    }
    return declaration.tokens[at];
}

using FunctionNames = std::set<std::string, std::less<>>;

FunctionNames functionNamesOf(const std::string& source) {
    const std::vector<Token> tokens = lex(source);
    FunctionNames names;
    for (const Declaration& declaration : outlineOf(tokens)) {
        if (declaration.kind == Kind::Function)
            names.emplace(declaration.names[0]);
    }
    return names;
}

/// Where the functions of a source with a reference are needed.
struct FunctionSides {
    FunctionNames ofDevice;
    FunctionNames ofHost;
};

/// NVRTC takes everything for device code; nvcc needs to be told. With `sides`, what neither needs is left out.
std::string markedForDevice(const std::string& source, const std::optional<FunctionSides>& sides) {
    const std::vector<Token> tokens = lex(source);
    std::set<std::string_view> marks{"__global__", "__device__",  "__host__", "__constant__",
                                     "__shared__", "__managed__", "constexpr"};
    const auto isMark = [&](const Token& token) { return marks.contains(token.text); };
    TextEdits edits(source);
    for (const Declaration& declaration : outlineOf(tokens)) {
        const bool isMarked =
            std::ranges::any_of(declaration.tokens.first(declaration.tokens.size() - declaration.body.size()), isMark);
        if (declaration.kind == Kind::Directive) {
            if (isMarked && !declaration.names.empty())
                marks.insert(declaration.names[0]);
            if (const std::optional<std::string> replacement = replacementFor(declaration.tokens))
                edits.replace(textOf(declaration.tokens), *replacement);
        } else if (!isMarked && ((declaration.kind == Kind::Function && declaration.tokens[1].text != "(") ||
                                 isTextureReference(declaration))) {
            const bool hasSides = sides && declaration.kind == Kind::Function;
            const bool isForHost = hasSides && sides->ofHost.contains(declaration.names[0]);
            if (!hasSides || sides->ofDevice.contains(declaration.names[0]))
                edits.insertBefore(startOf(declaration), isForHost ? "__host__ __device__ " : "__device__ ");
            else if (!isForHost)
                edits.replace(textOf(declaration.tokens), "");
        }
    }
    return edits.result();
}

/// Takes out the gaps that host code and the set-up leave.
std::string tidied(std::string_view source) {
    std::string text;
    for (const std::string_view line : splitLines(source)) {
        if (!trimmed(line).empty())
            text += formatted("{}\n", line);
        else if (!text.empty() && !text.ends_with("\n\n"))
            text += '\n';
    }
    return text.ends_with("\n\n") ? text.substr(0, text.size() - 1) : text;
}

} // namespace

std::string sourceForNvcc(std::string_view source, const Setup& setup, const DeviceInfo& device) {
    const CompileRequest request = compileRequestFor(std::string(source), setup, device, "");
    std::string named;
    for (const std::vector<std::string>* names : {&request.typeNames, &request.instances}) {
        for (const std::string& name : *names)
            named += name + ' ';
    }
    std::string text;
    for (const NamedExpr& define : request.defines) {
        text += define.value.starts_with("texture<") ? formatted("{} {};\n", define.value, define.name)
                                                     : formatted("#define {} {}\n", define.name, define.value);
    }
    if (!request.functions.empty()) // It has been built by nvcc as it is.
        return tidied(text + '\n' + withFunctionBlanked(source, "main"));
    std::optional<FunctionSides> sides;
    if (!request.reference.empty())
        sides = {functionNamesOf(deviceCodeOf(source, named)),
                 functionNamesOf(hostCodeOf(source, bareFunctionName(request.reference)))};
    text += '\n' + (hasHostCode(source) && !sides ? deviceCodeOf(source, named) : std::string(source));

    const std::vector<Token> tokens = lex(text);
    std::string before;
    if (std::ranges::any_of(outlineOf(tokens), isTextureReference))
        before += withoutPragma(resource("resources/export/texture_reference.h"));
    for (const std::string_view header : legacyHeadersFor(text))
        before += formatted("{}\n", resource(formatted("resources/include/{}", header)));
    return before + tidied(markedForDevice(text, sides));
}

} // namespace kp
