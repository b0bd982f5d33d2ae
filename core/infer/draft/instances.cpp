#include "infer/draft/instances.h"

#include "infer/name_meanings.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

#include <algorithm>

namespace kp::infer {

namespace {

/// The items between the first '<' and the '>' that closes it.
std::vector<Tokens> itemsInAngles(Tokens tokens) {
    const std::size_t open = placeOfWord(tokens, "<");
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        depth += angleStep(word);
        if (depth <= 0)
            return splitAtCommas(tokens.subspan(open + 1, at - open - (depth == 0 && word == ">>" ? 0 : 1)), true);
    }
    return {};
}

/// The argument to try where the paste gives none.
TemplateParameter openParameter(Tokens declared, const std::string& type) {
    const std::size_t equals = placeOfWord(declared, "=");
    TemplateParameter parameter{.name = std::string(declared[equals > 0 ? equals - 1 : 0].text)};
    const Tokens fallback = declared.subspan(std::min(equals + 1, declared.size()));
    const bool isType = isOneOf(declared[0].text, {"typename", "class"});
    // A default that names other parameters would mean nothing outside the template.
    if (isType ? builtinType(textOf(fallback)).has_value() : fallback.size() == 1)
        parameter.argument = textOf(fallback);
    else if (isType)
        parameter.argument = hasPart(parameter.name, {"index", "idx", "size", "int", "offset", "i"}) ? "int" : type;
    else if (mentions(declared, "bool"))
        parameter.argument = "false";
    else
        parameter = {parameter.name, "16", true};
    return parameter;
}

} // namespace

std::vector<std::vector<TemplateParameter>> templateArgumentsFor(const Node& kernel, std::string_view launched,
                                                                 const std::string& elementType) {
    const std::vector<Token> head = lex(kernel.type);
    if (!mentions(head, "template"))
        return {{}};
    const std::vector<Token> name = lex(launched);
    const std::vector<Tokens> given = itemsInAngles(name);
    std::vector<std::vector<TemplateParameter>> lists;
    // The paste's own arguments may name what only the host knows, and a kernel may work on integers alone.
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
