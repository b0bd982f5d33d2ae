// What a name that nothing declares must be, judged by the places where it stands.
#include "infer/draft/missing_names.h"

#include "infer/draft/setup_names.h"
#include "infer/formulas.h"
#include "infer/name_meanings.h"
#include "infer/stated/stated_facts.h"
#include "model/guesses.h"
#include "model/wording.h"
#include "syntax/characters.h"
#include "syntax/outline.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

using infer::hasPart;

struct Uses {
    int textureRank = 0;
    std::string texel = "float";
    bool isType = false;
    bool isObject = false;                   ///< Called, subscripted, assigned or taken apart, as no number can be.
    bool isWholeSubscript = false;           ///< As in a[name], but not in the declaration `float a[name]`.
    std::vector<std::string_view> variables; ///< Of the type.
    std::vector<std::string> otherNames;     ///< Those that the source declares.
};

class UseFinder {
public:
    UseFinder(std::string_view name, std::string_view source) : m_tokens(lex(source)) {
        for (std::size_t at = 0; at < m_tokens.size(); ++at) {
            if (text(at) == name)
                note(at);
            else if (isIdentifier(text(at)) && isIdentifier(text(at - 1)))
                uses.otherNames.emplace_back(text(at));
        }
    }

    /// The members that are taken from the variables of the type.
    std::vector<std::string_view> members() const {
        std::vector<std::string_view> found;
        for (std::size_t at = 0; at < m_tokens.size(); ++at) {
            const std::size_t end = text(at + 1) == "[" ? closingBracket(m_tokens, at + 1) : at;
            if (std::ranges::count(uses.variables, text(at)) > 0 && isOneOf(text(end + 1), {".", "->"}))
                found.push_back(text(end + 2));
        }
        return found;
    }

    Uses uses;

private:
    std::string_view text(std::size_t at) const { return at < m_tokens.size() ? m_tokens[at].text : ""; }

    void note(std::size_t at) {
        if (text(at - 1) == "(" && isOneOf(text(at - 2), {"tex1Dfetch", "tex1D", "tex2D"}))
            return noteFetch(at);
        std::size_t next = at + 1;
        while (isOneOf(text(next), {"*", "&", "const", "__restrict__", "__restrict"}))
            ++next;
        const bool startsDeclaration =
            isOneOf(text(at - 1), {"", ";", "{", "}", "const", "__shared__", "__device__", "__constant__", "volatile"});
        const bool isParameter = isOneOf(text(at - 1), {"(", ","}) && isInParameters(at);
        // `name x` can only declare x, but `name * x` may as well be a product.
        if (isIdentifier(text(next)) && (next == at + 1 || startsDeclaration || isParameter)) {
            uses.isType = true;
            uses.variables.push_back(text(next));
        }
        // `(name*)`, `<name*>` and `sizeof(name)`
        uses.isType |= (next > at + 1 && isOneOf(text(next), {")", ">"})) || text(at - 2) == "sizeof";
        uses.isObject |= isOneOf(text(at + 1), {"(", "[", ".", "->", "::", "=", "+=", "-=", "*=", "/=", "++", "--"});
        uses.isWholeSubscript |= text(at - 1) == "[" && text(at + 1) == "]" && !isIdentifier(text(at - 3));
    }

    bool isInParameters(std::size_t at) const {
        return std::ranges::any_of(outlineOf(m_tokens), [&](const Declaration& declaration) {
            const Tokens list = declaration.parameters;
            return !list.empty() && &list.front() <= &m_tokens[at] && &m_tokens[at] <= &list.back();
        });
    }

    /// The texel's type is that of the variable which takes it.
    void noteFetch(std::size_t at) {
        uses.textureRank = text(at - 2) == "tex2D" ? 2 : 1;
        const std::optional<Type> taker = text(at - 3) == "=" ? builtinType(text(at - 5)) : std::nullopt;
        if (text(closingBracket(m_tokens, at - 1) + 1) == ".")
            uses.texel = "float4";
        else if (taker && sizeOf(taker->scalar) <= 4 && taker->count != 3)
            uses.texel = taker->name;
    }

    std::vector<Token> m_tokens;
};

/// Empty where only a struct would do.
std::string typeFor(std::string_view name, const std::vector<std::string_view>& members) {
    if (!members.empty()) {
        const auto areAmong = [&](Words words) {
            return std::ranges::all_of(members, [&](std::string_view member) { return isOneOf(member, words); });
        };
        return areAmong({"x", "y"}) ? "float2" : areAmong({"x", "y", "z", "w"}) ? "float4" : "";
    }
    const std::string lower = lowerCase(name);
    const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
    const bool isUnsigned = lower.starts_with('u') || has("word");
    if (has("byte") || has("char") || (isUnsigned && has("8")))
        return "unsigned char";
    if (has("double") || lower == "f64" || lower == "float64")
        return "double";
    const bool isWhole =
        hasPart(name, {"int", "uint", "index", "idx",   "size", "id", "count",   "key",  "long",  "ulong",
                       "ull", "ll",   "word",  "dword", "u",    "i",  "integer", "bool", "short", "ushort"});
    if (!isWhole)
        return "float";
    const std::string whole = has("64") || has("ll") || has("long") ? "long long" : has("16") ? "short" : "int";
    return isUnsigned ? "unsigned " + whole : whole;
}

Expr numberFor(std::string_view name) {
    if (hasPart(name, {"pi"}))
        return "3.14159265f";
    if (infer::namesTinyReal(name))
        return "0.001f";
    if (hasPart(name, {"inf", "infinity"}))
        return "1000000000";
    if (hasPart(name, {"alpha", "beta", "gamma", "omega", "sigma", "rate", "threshold", "dx", "dy", "damping"}))
        return "0.5f";
    if (hasPart(name, {"mask"}) && hasPart(name, {"full", "all", "warp"}))
        return "0xffffffff";
    return hasPart(name, {"warp", "warpsize"}) ? "32" : "16";
}

std::optional<Expr> numberStatedFor(const std::string& name, std::string_view source, const Clues& clues) {
    infer::StatedFacts stated = infer::readHostCode(source, clues, {}, {});
    readProse(clues.text, source, {name}, stated);
    const std::optional<Number> number = infer::evaluateFormula(stated.numbers[name], stated.values);
    if (!number)
        return std::nullopt;
    const Expr text = formatNumber(*number);
    return number->kind == Number::Kind::Real && text.find_first_of(".e") == Expr::npos ? text + ".0" : text;
}

void defineAsGuess(Setup& setup, const std::string& name, const Expr& value, const std::string& why) {
    setup.defines.push_back({name, value});
    markAsGuess(setup, "defines." + name, why);
}

} // namespace

bool declareMissingName(std::string_view wanted, std::string_view source, const Clues& clues, Setup& setup) {
    const std::string name(wanted);
    if (!isIdentifier(name) || findNamed(setup.defines, name) || findNamed(setup.textures, name))
        return false;
    const UseFinder finder(name, source);
    const Uses& uses = finder.uses;
    if (uses.textureRank > 0) {
        // The buffer only gives the texture its type, so that the source compiles. A launch binds it anew.
        const std::string buffer = unusedName(setup, name + "Texels");
        setup.buffers.push_back({.name = buffer, .type = uses.texel, .shape = {"1", "1"}});
        setup.textures.push_back({.name = name, .buffer = buffer, .dims = std::to_string(uses.textureRank)});
        return true;
    }
    if (uses.isType) {
        const std::string type = typeFor(name, finder.members());
        if (!type.empty())
            defineAsGuess(setup, name, type, "the text does not define this type");
        return !type.empty();
    }
    if (uses.isObject)
        return false;
    if (const std::optional<Expr> stated = numberStatedFor(name, source, clues)) {
        setup.defines.push_back({name, *stated});
        return true;
    }
    // A variable that is misspelt, or an index whose declaration was forgotten, is the poster's own error.
    const bool isMisspelt = name.size() > 3 && !didYouMean(name, uses.otherNames).empty();
    const bool isIndex =
        uses.isWholeSubscript || isOneOf(name, {"i", "j", "x", "y", "idx", "tid", "id", "index", "row", "col"});
    if (!isCapitals(name) && (isMisspelt || isIndex))
        return false;
    defineAsGuess(setup, name, numberFor(name), "the text does not define it");
    return true;
}

} // namespace kp
