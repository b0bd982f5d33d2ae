#include "paste/paste.h"

#include "compile/complaints.h"
#include "formats/playground_file.h"
#include "fuzzer.h"
#include "syntax/outline.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

Parameter parameterOf(std::span<const Token> tokens) {
    Parameter parameter{.name = std::string(tokens.back().text), .type = *builtinType("float")};
    for (const Token& token : tokens) {
        if (const std::optional<Type> type = builtinType(token.text))
            parameter.type = *type;
        else if (token.text == "*" && parameter.type.name.size() < 20)
            parameter.type = {
                .kind = Type::Kind::Pointer, .name = parameter.type.name + "*", .size = 8, .inner = {parameter.type}};
    }
    return parameter;
}

Kernel kernelOf(const Declaration& declaration) {
    const std::string name(declaration.names.front());
    Kernel kernel{.name = name, .symbol = name, .line = declaration.tokens.front().line};
    for (const std::span<const Token> tokens : splitAtCommas(declaration.parameters, true)) {
        if (tokens.empty())
            continue;
        Parameter& parameter = kernel.parameters.emplace_back(parameterOf(tokens));
        parameter.offset = roundUp(kernel.parameterBytes, parameter.type.size);
        kernel.parameterBytes = parameter.offset + parameter.type.size;
    }
    return kernel;
}

/// Names in capitals that nothing defines, and lines that end in an operand.
std::optional<Finding> firstErrorIn(const std::vector<Token>& tokens, const CompileRequest& request) {
    std::set<std::string_view> defined;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        const Token& before = tokens[at - 1];
        Finding error{.kind = FindingKind::Compile, .line = token.line, .column = static_cast<int>(at % 8)};
        if (before.text == "define" || builtinType(before.text))
            defined.insert(token.text);
        if (std::ranges::all_of(token.text, [](char c) { return c >= 'A' && c <= 'Z'; }) &&
            !defined.contains(token.text) && !findNamed(request.defines, token.text))
            error.message = "identifier \"" + std::string(token.text) + "\" is undefined";
        else if (before.line < token.line && (before.text == "]" || token.text == "@"))
            error.message = "expected a \";\"";
        error.complaint = classifyDiagnostic(error.message);
        if (!error.message.empty())
            return error;
    }
    return std::nullopt;
}

/// NVRTC would allow five inputs a second. This gives signatures and the commonest errors, and no code to try.
Program compileRoughly(const CompileRequest& request) {
    const std::vector<Token> tokens = lex(request.source);
    if (const std::optional<Finding> error = firstErrorIn(tokens, request))
        return {.findings = {*error}};
    if (request.withHost)
        return {.findings = {{.kind = FindingKind::Unsupported, .message = "main() is not compiled", .line = 1}}};
    // The simulator refuses this code at once. Without any, each trial would first fill its buffers.
    Program program{.compiled = true, .debugPtx = ".entry k("};
    for (const Declaration& declaration : outlineOf(tokens)) {
        if (declaration.isKernel() && !declaration.body.empty() && !declaration.names.empty())
            program.kernels.push_back(kernelOf(declaration));
    }
    return program;
}

} // namespace

void fuzz(std::string_view bytes) {
    const bool wasPaste = !splitPlayground(bytes).setup;
    const Paste paste = readPaste({.text = std::string(bytes), .takesOffers = bytes.size() % 2 == 0}, compileRoughly);
    if (wasPaste && !paste.setupText.empty())
        require(!hasErrors(parseSetup(paste.setupText).findings), "an inferred set-up parses");
}

} // namespace kp
