#include "infer/instances.h"

#include "infer/words.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

using Tokens = std::span<const Token>;

/// The items between the first '<' and the '>' that closes it.
std::vector<Tokens> itemsInAngles(Tokens tokens) {
    const std::size_t open = std::ranges::find(tokens, "<", &Token::text) - tokens.begin();
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        depth += word == "<" ? 1 : word == ">" ? -1 : word == ">>" ? -2 : 0;
        if (depth <= 0)
            return splitAtCommas(tokens.subspan(open + 1, at - open - (depth == 0 && word == ">>" ? 0 : 1)), true);
    }
    return {};
}

TemplateParameter openParameter(Tokens declared, const std::string& type) {
    const std::size_t equals = std::ranges::find(declared, "=", &Token::text) - declared.begin();
    TemplateParameter parameter{.name = std::string(declared[equals > 0 ? equals - 1 : 0].text)};
    const Tokens fallback = declared.subspan(std::min(equals + 1, declared.size()));
    const bool isType = isOneOf(declared[0].text, {"typename", "class"});
    if (!fallback.empty() && (fallback.size() == 1 || isType) && (!isType || builtinType(textOf(fallback))))
        parameter.argument = textOf(fallback);
    else if (isType)
        parameter.argument = hasPart(parameter.name, {"index", "idx", "size", "int", "offset", "i"}) ? "int" : type;
    else if (std::ranges::count(declared, "bool", &Token::text) > 0)
        parameter.argument = "false";
    else
        parameter = {parameter.name, "16", true};
    return parameter;
}

} // namespace

std::vector<std::vector<TemplateParameter>> templateArgumentsFor(const Node& kernel, std::string_view launched,
                                                                 const std::string& elementType) {
    const std::vector<Token> head = lex(kernel.type);
    if (std::ranges::count(head, "template", &Token::text) == 0)
        return {{}};
    const std::vector<Token> name = lex(launched);
    const std::vector<Tokens> given = itemsInAngles(name);
    std::vector<std::vector<TemplateParameter>> lists;
    for (const auto& [type, keepsGiven] :
         {std::pair(elementType, true), std::pair<std::string, bool>(elementType, false), {"int", false}}) {
        std::vector<TemplateParameter>& list = lists.emplace_back();
        for (const Tokens declared : itemsInAngles(head)) {
            if (declared.empty())
                continue;
            const std::size_t place = list.size();
            list.push_back(openParameter(declared, type));
            if (keepsGiven && place < given.size())
                list.back() = {list.back().name, std::string(textOf(given[place]))};
        }
    }
    return lists;
}

} // namespace kp::infer
