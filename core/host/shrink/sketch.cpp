#include "host/shrink/sketch.h"

#include "syntax/text.h"

namespace kp::shrink {

namespace {

template <class Item>
std::span<const Item> entriesOf(const std::map<std::string_view, std::vector<Item>>& table, std::string_view name) {
    const auto found = table.find(name);
    return found == table.end() ? std::span<const Item>() : found->second;
}

} // namespace

std::span<const Definition> Sketch::definitionsOf(std::string_view name) const { return entriesOf(definitions, name); }

std::span<const Call* const> Sketch::callsOf(std::string_view name) const { return entriesOf(m_callsByName, name); }

std::span<const Call* const> Sketch::possibleCallsOf(const Function& function) const {
    const auto indirect = m_callsThroughPointers.find(function.parameters.size());
    const bool hasOwn = !callsOf(function.name).empty() || function.name == "main";
    return hasOwn || indirect == m_callsThroughPointers.end() ? callsOf(function.name) : indirect->second;
}

std::span<const Function* const> Sketch::functionsNamed(std::string_view name) const {
    return entriesOf(m_functionsByName, name);
}

const Function* Sketch::functionAt(Place place) const {
    const auto found =
        std::ranges::upper_bound(functions, place, {}, [](const Function& function) { return function.body.end; });
    return found != functions.end() && found->body.holds(place) ? &*found : nullptr;
}

std::vector<const Loop*> Sketch::loopsAround(Place place) const {
    std::vector<const Loop*> around;
    if (const Function* function = functionAt(place)) {
        for (const Loop& loop : within(loops, {function->body.first, place})) {
            if (loop.body.holds(place))
                around.push_back(&loop);
        }
    }
    std::ranges::reverse(around);
    return around;
}

Place Sketch::placeOf(int line) const {
    const auto tokens = std::ranges::equal_range(m_code, line, {}, &Token::line);
    if (tokens.empty())
        return nowhere;
    const auto launch = std::ranges::find(tokens, "<<<", &Token::text);
    return (launch != tokens.end() ? launch : tokens.end() - 1) - m_code.begin();
}

std::span<const Call> Sketch::callsAround(Place place) const {
    if (place >= m_code.size())
        return {};
    Range statement{place, place};
    while (statement.first > 0 && !isOneOf(m_code[statement.first - 1].text, {";", "{", "}"}))
        --statement.first;
    while (statement.end < m_code.size() && m_code[statement.end].text != ";")
        ++statement.end;
    return within(calls, statement);
}

Variable Sketch::variableAt(std::string_view name, Place place) const {
    const Function* function = functionAt(place);
    Variable local;
    Variable global{.mayChange = isChanged(name, {0, nowhere})};
    std::vector<const Definition*> inFunctions;
    bool isSetLater = false;
    for (const Definition& definition : definitionsOf(name)) {
        if (!functionAt(definition.place))
            global.definitions.push_back(&definition);
        else if (!definition.declares)
            inFunctions.push_back(&definition);
        if (!function || !function->body.holds(definition.place))
            continue;
        // A loop can bring round what is set further down.
        isSetLater |= definition.place >= place && !definition.declares;
        if (definition.place < place && definition.declares)
            local.definitions.clear();
        if (definition.place < place)
            local.definitions.push_back(&definition);
    }
    if (function) {
        const bool isDeclared = !local.definitions.empty() && local.definitions[0]->declares;
        const bool isParameter = isOneOf(name, {"gridDim", "blockDim"}) ||
                                 std::ranges::count(function->parameters, name, &Function::Parameter::name) > 0;
        local.parameterOf = isParameter && !isDeclared ? function : nullptr;
        local.mayChange = isSetLater || isChanged(name, function->body);
        if (isDeclared || isParameter || (!local.definitions.empty() && global.definitions.empty()))
            return local;
    }
    // Declarations without a value are not kept, so it may also be a local variable that is set in other ways.
    global.mayChange |= global.definitions.empty();
    global.definitions.insert(global.definitions.end(), inFunctions.begin(), inFunctions.end());
    return global;
}

bool Sketch::isChanged(std::string_view name, Range range) const {
    return std::ranges::any_of(entriesOf(m_changes, name), [&](Place place) { return range.holds(place); });
}

bool Sketch::isReachedInEachTurn(Place place, Range body) const {
    const auto skipsIt = [&](const Range& branch) { return branch.holds(place) && branch.first >= body.first; };
    const auto jumps = [](const Token& token) { return isOneOf(token.text, {"continue", "return", "goto"}); };
    return std::ranges::none_of(m_branches, skipsIt) &&
           std::none_of(m_code.data() + body.first, m_code.data() + place, jumps);
}

bool Sketch::isUsed(Place place) const {
    const Function* function = functionAt(place);
    return !function || m_used.contains(function);
}

void Sketch::findUsedFunctions() {
    std::vector<const Function*> waiting;
    const auto use = [&](std::string_view name) {
        for (const Function* function : functionsNamed(name)) {
            if (m_used.insert(function).second)
                waiting.push_back(function);
        }
    };
    use("main");
    // Any mention counts, so that functions which are called through pointers do.
    while (!waiting.empty()) {
        const Range body = waiting.back()->body;
        waiting.pop_back();
        for (Place place = body.first; place < body.end; ++place)
            use(m_code[place].text);
    }
}

} // namespace kp::shrink
