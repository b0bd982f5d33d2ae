#include "syntax/functions.h"

#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"
#include "syntax/tokens.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

namespace kp {

namespace {

using NameSet = std::set<std::string_view>;

bool isFunction(const Declaration& declaration) { return declaration.kind == Declaration::Kind::Function; }

bool isOnlyForDevice(const Declaration& declaration) {
    if (isFunction(declaration))
        return declaration.says("__global__") || (declaration.says("__device__") && !declaration.says("__host__"));
    const auto says = [&](const char* word) { return declaration.says(word); };
    return declaration.kind == Declaration::Kind::Other &&
           std::ranges::any_of(std::array{"__device__", "__constant__", "__shared__", "__managed__", "texture"}, says);
}

/// The names that the declarations for which `isRoot` holds mention, and those of the functions that these lead to.
NameSet namesReachedFrom(std::span<const Declaration> outline, const std::function<bool(const Declaration&)>& isRoot) {
    NameSet names;
    std::vector<bool> isReached(outline.size());
    for (bool grew = true; std::exchange(grew, false);) {
        for (std::size_t at = 0; at < outline.size(); ++at) {
            const Declaration& declaration = outline[at];
            if (isReached[at] ||
                !(isRoot(declaration) || (isFunction(declaration) && names.contains(declaration.names[0]))))
                continue;
            isReached[at] = grew = true;
            for (const Token& token : declaration.tokens)
                names.insert(token.text);
        }
    }
    return names;
}

NameSet namesReachedFrom(std::span<const Declaration> outline, std::string_view function) {
    return namesReachedFrom(outline,
                            [&](const Declaration& each) { return isFunction(each) && each.names[0] == function; });
}

bool endsType(std::string_view word) {
    return isOneOf(word, {"const", "bool", "char", "short", "int", "long", "float", "double", "unsigned", "signed"});
}

ParameterText parameterOf(Tokens all) {
    std::vector<Token> tokens(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(placeOfWord(all, "=")));
    std::erase_if(tokens, [](const Token& token) { return token.text.starts_with("__restrict"); });
    // The name is the last word before any extents, as in `float (*rows)[8]`, unless the type would then be missing.
    std::size_t end = placeOfWord(tokens, "[");
    end -= end > 0 && tokens[end - 1].text == ")";
    const bool hasName = end > 1 && tokens[end - 1].kind == Token::Kind::Name && !endsType(tokens[end - 1].text) &&
                         tokens[end - 2].text != "::" && (end > 2 || tokens[0].text != "const");
    ParameterText parameter;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (hasName && at == end - 1) {
            parameter.name = tokens[at].text;
            continue;
        }
        const bool followsWord = at > 0 && (tokens[at - 1].kind == Token::Kind::Name || tokens[at - 1].text == "*");
        parameter.type.append(tokens[at].kind == Token::Kind::Name && followsWord ? " " : "").append(tokens[at].text);
    }
    return parameter;
}

std::vector<std::string> templateParametersOf(Tokens tokens) {
    std::vector<std::string> names;
    if (tokens.size() < 3 || tokens[0].text != "template")
        return names;
    std::size_t end = 2;
    for (int depth = 1; end < tokens.size() && (depth += angleStep(tokens[end].text)) > 0;)
        ++end;
    for (const Tokens parameter : splitAtCommas(tokens.subspan(2, end - 2), true))
        names.push_back(parameterOf(parameter).name);
    return names;
}

/// From the end of the line on which the declaration before it ends, so with the comment above it.
TextEdit cutOf(std::string_view source, std::span<const Declaration> outline, std::size_t at) {
    const auto endOf = [&](std::size_t place) {
        const std::string_view text = textOf(outline[place].tokens);
        const std::size_t end = offsetIn(source, text) + text.size();
        const std::size_t next =
            place + 1 < outline.size() ? offsetIn(source, outline[place + 1].tokens[0].text) : source.size();
        const std::size_t lineEnd = source.find('\n', end);
        return lineEnd < next ? lineEnd + 1 : end;
    };
    const std::size_t start = at == 0 ? 0 : endOf(at - 1);
    return {start, endOf(at) - start, ""};
}

std::string withoutLeadingBlankLines(std::string text) { return text.erase(0, text.find_first_not_of('\n')); }

} // namespace

std::vector<FunctionText> functionsOf(std::string_view source) {
    const std::vector<Token> tokens = lex(source);
    const std::vector<Declaration> outline = outlineOf(tokens);
    std::vector<FunctionText> functions;
    NameSet launching{"<<<", "cudaLaunchKernel", "cudaLaunchCooperativeKernel", "thrust", "cub"};
    for (const Declaration& declaration : outline) {
        if (!isFunction(declaration) || declaration.body.empty() ||
            isOneOf(declaration.names[0], {"main", "operator"}) ||
            (isOnlyForDevice(declaration) && !declaration.isKernel()))
            continue;
        const auto launches = [&](const Token& token) { return launching.contains(token.text); };
        FunctionText& function = functions.emplace_back(
            FunctionText{.name = std::string(declaration.names[0]),
                         .line = declaration.tokens[0].line,
                         .isKernel = declaration.isKernel(),
                         .usesDevice = !declaration.isKernel() && std::ranges::any_of(declaration.body, launches),
                         .templateParameters = templateParametersOf(declaration.tokens)});
        if (function.usesDevice)
            launching.insert(declaration.names[0]);
        for (const Tokens parameter : splitAtCommas(declaration.parameters, true)) {
            if (!parameter.empty() && textOf(parameter) != "void")
                function.parameters.push_back(parameterOf(parameter));
        }
    }
    return functions;
}

std::string bareFunctionName(std::string_view name) {
    name = name.substr(0, name.find('<'));
    return std::string(trimmed(name.substr(name.rfind(':') + 1)));
}

std::string hostCodeOf(std::string_view source, std::string_view function) {
    const std::vector<Token> tokens = lex(source);
    const std::vector<Declaration> outline = outlineOf(tokens);
    const NameSet needed = namesReachedFrom(outline, [&](const Declaration& each) {
        return !isOnlyForDevice(each) && (!isFunction(each) || isOneOf(each.names[0], {function, "operator"}));
    });
    TextEdits edits(source);
    for (const Declaration& each : outline) {
        const bool isUnneeded = isFunction(each) && (!needed.contains(each.names[0]) || each.names[0] == "main");
        if (isUnneeded || isOnlyForDevice(each))
            edits.replace(textOf(each.tokens), "");
    }
    std::string text = edits.result();
    return text.erase(text.find_last_not_of(" \n") + 1) + '\n';
}

std::string withFunctionBlanked(std::string_view source, std::string_view function) {
    const std::vector<Token> tokens = lex(source);
    TextEdits edits(source);
    for (const Declaration& each : outlineOf(tokens)) {
        if (isFunction(each) && each.names[0] == function)
            edits.replace(textOf(each.tokens), "");
    }
    return edits.result();
}

std::string withoutFunction(std::string_view source, std::string_view function) {
    const std::vector<Token> tokens = lex(source);
    const std::vector<Declaration> outline = outlineOf(tokens);
    const NameSet ofFunction = namesReachedFrom(outline, function);
    const NameSet ofOthers = namesReachedFrom(outline, [&](const Declaration& each) {
        return !isFunction(each) ||
               (each.names[0] != function && (each.isKernel() || !ofFunction.contains(each.names[0])));
    });
    std::vector<TextEdit> cuts;
    for (std::size_t at = 0; at < outline.size(); ++at) {
        if (isFunction(outline[at]) && (outline[at].names[0] == function || !ofOthers.contains(outline[at].names[0])))
            cuts.push_back(cutOf(source, outline, at));
    }
    return withoutLeadingBlankLines(edited(source, cuts));
}

std::string skeletonOf(std::string_view source, std::span<const std::string> functions) {
    const std::vector<Token> tokens = lex(source);
    const std::vector<Declaration> outline = outlineOf(tokens);
    std::vector<TextEdit> edits;
    for (std::size_t at = 0; at < outline.size(); ++at) {
        const Declaration& each = outline[at];
        if (!isFunction(each))
            continue;
        if (std::ranges::count(functions, each.names[0]) == 0)
            edits.push_back(cutOf(source, outline, at));
        else if (!each.body.empty())
            edits.push_back(
                {offsetIn(source, textOf(each.body)), textOf(each.body).size(), "{\n    // Your code goes here.\n}"});
    }
    return withoutLeadingBlankLines(edited(source, edits));
}

} // namespace kp
