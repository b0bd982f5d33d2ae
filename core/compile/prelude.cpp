#include "compile/prelude.h"

#include "platform/format.h"
#include "platform/resources.h"
#include "syntax/outline.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

using Names = std::set<std::string_view>;

struct OwnNames {
    Names declared; ///< Types and variables at file scope.
    Names assigned; ///< Whatever stands before a '=', which a constant's macro never does.
    Names macros;
    Names tested; ///< By #ifndef and its kin: the source defines these only where they are missing.
};

/// Notes what the directives say, and returns the other tokens.
std::vector<Token> readDirectives(const std::vector<Token>& tokens, OwnNames& names) {
    std::vector<Token> code;
    int directiveLine = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.text == "#" && (at == 0 || tokens[at - 1].line < token.line))
            directiveLine = token.line;
        if (token.line != directiveLine)
            code.push_back(token);
        else if (at > 0 && tokens[at - 1].text == "define")
            names.macros.insert(token.text);
        else if (at > 0 && (tokens[at - 1].text == "ifndef" || tokens[at - 1].text == "defined" ||
                            (at > 1 && tokens[at - 2].text == "defined")))
            names.tested.insert(token.text);
    }
    return code;
}

void readDeclarations(const std::vector<Token>& code, OwnNames& names) {
    int depth = 0;
    for (std::size_t at = 0; at + 1 < code.size(); ++at) {
        const std::string_view word = code[at].text;
        const std::string_view next = code[at + 1].text;
        depth += (word == "{" || word == "(") - (word == "}" || word == ")");
        if (code[at].kind != Token::Kind::Name)
            continue;
        if (next == "=")
            names.assigned.insert(word);
        if (depth == 0 && (next == ";" || next == "=" || next == "[" || next == "{") && at > 0 &&
            code[at - 1].text != "=" && code[at - 1].text != "->" && code[at - 1].text != "::")
            names.declared.insert(word);
    }
}

Names macrosOfPrelude() {
    OwnNames names;
    readDirectives(lex(resource("resources/include/kernelpad_constants.h")), names);
    readDirectives(lex(resource("resources/include/kernelpad_warp.h")), names);
    return names.macros;
}

} // namespace

std::vector<std::string_view> legacyHeadersFor(std::string_view source) {
    static const Names maskless{"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"};
    const std::vector<Token> tokens = lex(source);
    std::vector<std::string_view> headers;
    if (std::ranges::any_of(tokens, [](const Token& token) { return maskless.contains(token.text); }))
        headers.emplace_back("kernelpad_warp.h");
    if (std::ranges::any_of(outlineOf(tokens), [](const Declaration& declaration) {
            return !declaration.body.empty() && std::ranges::count(declaration.names, "atomicAdd") > 0;
        }))
        headers.emplace_back("kernelpad_own_atomic.h");
    return headers;
}

bool isBorrowedHeader(std::string_view fileName) {
    static const Names names{
        "book.h",        "cutil.h",         "cutil_inline.h", "cutil_math.h", "helper_cuda.h", "helper_functions.h",
        "helper_math.h", "helper_string.h", "helper_timer.h", "pch.h",        "stdafx.h"};
    return names.contains(fileName);
}

std::string preludeFor(std::span<const std::string_view> sources, std::span<const NamedExpr> defines) {
    OwnNames own;
    for (const std::string_view source : sources)
        readDeclarations(readDirectives(lex(source), own), own);

    std::string text;
    for (const std::string_view name : own.declared)
        text += formatted("#define KERNELPAD_OWN_{}\n", name);
    text += resource(formatted("resources/include/{}", preludeName));
    for (const std::string_view source : sources) {
        for (const std::string_view header : legacyHeadersFor(source))
            text += formatted("#include <{}>\n", header);
    }
    static const Names ourMacros = macrosOfPrelude();
    for (const std::string_view name : ourMacros) {
        if ((own.macros.contains(name) || own.assigned.contains(name)) && !own.tested.contains(name))
            text += formatted("#undef {}\n", name);
    }
    for (const NamedExpr& define : defines) {
        // Anything else could smuggle in a directive.
        if (!isIdentifier(define.name) || define.value.find_first_of("\r\n") != std::string::npos)
            continue;
        if (define.value.starts_with("texture<")) // A reference that only the set-up names.
            text += formatted("__device__ {} {};\n", define.value, define.name);
        else
            text += formatted("#undef {0}\n#define {0} {1}\n", define.name, define.value);
    }
    return text;
}

} // namespace kp
