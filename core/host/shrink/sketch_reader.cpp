#include "host/shrink/sketch.h"
#include "syntax/outline.h"
#include "syntax/text.h"
#include "syntax/tokens.h"

namespace kp::shrink {

namespace {

using Kind = Formula::Kind;

constexpr int deepestStatement = 64;
/// How far the end of an expression is looked for.
constexpr std::size_t longestExpression = 400;

bool isStatementWord(std::string_view word) {
    return isOneOf(word, {"if", "for", "while", "switch", "catch", "return", "else", "do", "case", "new", "delete",
                          "sizeof", "throw", "constexpr"});
}

/// Literals then go by that name in messages.
Formula givenTo(std::string_view name, Formula formula) {
    if (formula.kind == Kind::Literal)
        formula.text = name;
    return formula;
}

std::vector<Function::Parameter> parametersOf(Tokens list) {
    std::vector<Function::Parameter> parameters;
    for (const Tokens tokens : splitAtCommas(list, true)) {
        Function::Parameter& parameter = parameters.emplace_back();
        for (std::size_t at = 0; at < tokens.size() && tokens[at].text != "["; ++at) {
            if (tokens[at].text == "=") {
                parameter.byDefault = givenTo(parameter.name, formulaOf(tokens.subspan(at + 1)));
                break;
            }
            parameter.isReference |= tokens[at].text == "&";
            if (tokens[at].kind == Token::Kind::Name)
                parameter.name = tokens[at].text;
        }
    }
    return parameters;
}

void addConditions(const Formula& formula, Loop& loop) {
    if (formula.kind != Kind::Binary)
        return;
    if (formula.text == "&&") {
        addConditions(formula.operands[0], loop);
        addConditions(formula.operands[1], loop);
    } else if (isOneOf(formula.text, {"<", "<=", "!=", ">", ">="})) {
        const bool descends = formula.text.starts_with('>');
        loop.conditions.push_back(
            {formula.operands[descends], formula.operands[!descends], isOneOf(formula.text, {"<=", ">="})});
    }
}

} // namespace

class Sketch::Reader {
public:
    explicit Reader(Sketch& sketch) : m_sketch(sketch), m_code(sketch.m_code) {}

    void addFile(std::string_view text, int number) {
        std::vector<Token> tokens = lex(text);
        for (Token& token : tokens)
            token.line = lineInFileNumber(number, token.line);
        for (Tokens rest = tokens; !rest.empty();) {
            const std::size_t length = rest[0].text == "#" ? directiveLength(rest) : 1;
            if (rest[0].text != "#")
                addToken(rest[0]);
            else if (length > 3 && rest[1].text == "define")
                readMacro(m_sketch.m_directives.emplace_back(rest.data() + 2, rest.data() + length));
            rest = rest.subspan(length);
        }
    }

    void readCode() {
        pairBrackets();
        for (Place at = 0; at < m_code.size(); ++at) {
            m_isInFunction = !m_sketch.functions.empty() && m_sketch.functions.back().body.holds(at);
            if (isOneOf(text(at), {";", "{", "}"}))
                m_statement = {};
            if (m_code[at].kind == Token::Kind::Name)
                at = readName(at);
            else if (text(at) == "<<<")
                readLaunch(at);
        }
    }

    /// Once the functions are known by name.
    void noteReferenceArguments() {
        for (const Call& call : m_sketch.calls) {
            const auto callees = m_sketch.functionsNamed(call.name);
            for (std::size_t at = 0; !callees.empty() && at < call.arguments.size(); ++at) {
                if (at < callees[0]->parameters.size() && callees[0]->parameters[at].isReference)
                    m_sketch.m_changes[call.arguments[at].text].push_back(call.place);
            }
        }
    }

    /// Of a call that names no function of the sources.
    bool callsVariable(const Call& call) const {
        const Function* caller = m_sketch.functionAt(call.place);
        return call.isLaunch() || text(call.place + 1) == "[" ||
               (caller && std::ranges::count(caller->parameters, call.name, &Function::Parameter::name) > 0);
    }

private:
    /// What the words of the present statement have said so far.
    struct Statement {
        bool isShared = false;
        bool isOnDevice = false;
        bool declaresDim3 = false;
    };

    /// Visual Studio writes a launch as `kernel << <grid, block >> > ()`.
    void addToken(const Token& token) {
        const std::string_view before = m_code.empty() ? "" : m_code.back().text;
        if (before == "<<" && token.text == "<")
            m_code.back().text = "<<<";
        else if (before == ">>" && token.text == ">")
            m_code.back().text = ">>>";
        else
            m_code.push_back(token);
    }

    std::string_view text(Place at) const { return at < m_code.size() ? m_code[at].text : ""; }
    bool isName(Place at) const { return at < m_code.size() && m_code[at].kind == Token::Kind::Name; }
    bool isType(Place at) const { return (isName(at) && !isStatementWord(text(at))) || text(at) == ">"; }
    /// The bracket that belongs to the one at `at`; any other token is its own partner.
    Place partner(Place at) const { return at < m_partners.size() ? m_partners[at] : at; }
    Tokens tokens(Place first, Place end) const {
        return first < end && end <= m_code.size() ? Tokens(m_code).subspan(first, end - first) : Tokens();
    }
    Tokens inside(Place open) const { return tokens(open + 1, partner(open)); }

    void pairBrackets() {
        std::vector<Place> open;
        for (Place at = 0; at < m_code.size(); ++at) {
            m_partners.push_back(at);
            if (isOneOf(text(at), {"(", "[", "{"})) {
                open.push_back(at);
            } else if (isOneOf(text(at), {")", "]", "}"}) && !open.empty()) {
                std::swap(m_partners[at], m_partners[open.back()]);
                open.pop_back();
            }
        }
    }

    /// The first of the marks from `at` on that is outside brackets, or the bracket that closes around `at`.
    Place find(Place at, std::initializer_list<std::string_view> marks) const {
        for (std::size_t steps = 0; at < m_code.size() && steps < longestExpression; ++steps) {
            if (isOneOf(text(at), marks) || partner(at) < at)
                break;
            at = partner(at) + 1;
        }
        return at;
    }

    Formula formulaFrom(Place first) const { return formulaOf(tokens(first, find(first, {",", ";"}))); }

    std::vector<Formula> formulasOf(Tokens list) const {
        std::vector<Formula> formulas;
        if (list.size() < longestExpression)
            std::ranges::transform(splitAtCommas(list), std::back_inserter(formulas), formulaOf);
        return formulas;
    }

    Place endOfStatement(Place at, int depth = 0) const {
        if (text(at) == "{")
            return partner(at) + 1;
        if (depth == deepestStatement || !isOneOf(text(at), {"if", "for", "while", "switch"}))
            return std::min(find(at, {";"}) + 1, m_code.size());
        const Place end = endOfStatement(partner(at + 1) + 1, depth + 1);
        return text(at) == "if" && text(end) == "else" ? endOfStatement(end + 1, depth + 1) : end;
    }

    void readMacro(Tokens macro) {
        const std::string_view name = macro[0].text;
        const bool hasParameters = macro[1].text == "(" && name.end() == macro[1].text.begin();
        if (!hasParameters)
            m_sketch.definitions[name].push_back({.value = givenTo(name, formulaOf(macro.subspan(1)))});
        else if (const std::size_t close = closingBracket(macro, 1); close < macro.size())
            m_sketch.m_macros.push_back({.name = name,
                                         .parameters = parametersOf(macro.subspan(2, close - 2)),
                                         .result = formulaOf(macro.subspan(close + 1))});
    }

    /// Returns the last place that has been dealt with.
    Place readName(Place at) {
        const std::string_view word = text(at);
        m_statement.isShared |= word == "__shared__";
        m_statement.isOnDevice |= word == "__global__" || word == "__device__";
        m_statement.declaresDim3 |= word == "dim3" && isName(at + 1);
        if (!m_isInFunction && text(at + 1) == "(" && readFunction(at))
            return partner(at + 1);
        if (isOneOf(word, {"for", "while", "do"}))
            readLoop(at);
        else if (isOneOf(word, {"if", "switch", "else"}))
            m_sketch.m_branches.push_back({at, endOfStatement(word == "else" ? at + 1 : at)});
        else
            readVariable(at);
        const Place list = text(at + 1) == "[" ? partner(at + 1) + 1 : at + 1;
        if (m_isInFunction && text(list) == "(" && !isOneOf(word, {"for", "while", "sizeof"}))
            m_sketch.calls.push_back({.name = word, .place = at, .arguments = formulasOf(inside(list))});
        return at;
    }

    bool readFunction(Place at) {
        Place open = partner(at + 1) + 1;
        while (isOneOf(text(open), {"const", "noexcept", "override", "try"}))
            ++open;
        if (text(open) != "{")
            return false;
        Function function{.name = text(at),
                          .body = {open, partner(open) + 1},
                          .parameters = parametersOf(inside(at + 1)),
                          .isOnDevice = m_statement.isOnDevice};
        if (text(open + 1) == "return")
            function.result = formulaFrom(open + 2);
        m_sketch.functions.push_back(std::move(function));
        return true;
    }

    void readVariable(Place at) {
        const std::string_view name = text(at);
        const bool isMember = isOneOf(text(at - 1), {".", "->"});
        const bool declares = isType(at - 1) || (m_statement.declaresDim3 && text(at - 1) == ",");
        const auto define = [&](Formula value) {
            if (isMember)
                m_sketch.definitions[text(at - 2)].push_back({name, value, at});
            m_sketch.definitions[name].push_back({"", givenTo(name, std::move(value)), at, declares});
        };
        const std::string_view next = text(at + 1);
        if (next == "=") {
            Formula value = formulaFrom(at + 2);
            if (m_statement.declaresDim3 && value.kind == Kind::List)
                value = {.kind = Kind::Call, .text = "dim3", .operands = std::move(value.operands)};
            define(std::move(value));
        } else if (declares && next == ":" && text(partner(find(at, {";"})) - 1) == "for") {
            define({.kind = Kind::Subscript, .operands = {formulaFrom(at + 2), {}}});
        } else if (declares && isOneOf(next, {"(", "{"}) && (m_isInFunction || m_statement.declaresDim3)) {
            // A vector's length is then its x.
            define({.kind = Kind::Call, .text = "dim3", .operands = formulasOf(inside(at + 1))});
        } else if (next == "[" && (declares || text(at - 1) == "new")) {
            if (const Place end = readExtents(at + 1); text(end) == "=")
                define(formulaFrom(end + 1));
        } else if (isChange(at)) {
            m_sketch.m_changes[isMember ? text(at - 2) : name].push_back(at);
        }
    }

    bool isChange(Place at) const {
        const bool givesAddress = text(at - 1) == "&" && isOneOf(text(at - 2), {"(", ",", "=", ")"});
        return givesAddress || isOneOf(text(at - 1), {"++", "--", ">>"}) ||
               isOneOf(text(at + 1), {"++", "--", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="});
    }

    /// Returns the place after them.
    Place readExtents(Place first) {
        Place end = first;
        while (text(end) == "[")
            end = partner(end) + 1;
        const bool isTable = text(end) == "=" && inside(end + 1).size() > 1;
        for (Place open = first; open < end; open = partner(open) + 1)
            m_sketch.extents.push_back({formulaOf(inside(open)), first, m_statement.isShared || isTable});
        return end;
    }

    void readLaunch(Place at) {
        const Place close = find(at, {">>>", ";"});
        Place name = at - 1;
        if (text(name) == ">") {
            while (name > 0 && at - name < longestExpression && text(name) != "<")
                --name;
            --name;
        }
        Call launch{text(name), at, formulasOf(inside(close + 1)), formulasOf(tokens(at + 1, close))};
        launch.geometry.resize(2);
        m_sketch.calls.push_back(std::move(launch));
    }

    void readLoop(Place at) {
        const bool isDo = text(at) == "do";
        const Place head = isDo ? endOfStatement(at + 1) + 1 : at + 1;
        const Place afterHead = partner(head) + 1;
        if (text(head) != "(" || (!isDo && text(afterHead) == ";"))
            return;
        Loop loop{.place = at, .body = isDo ? Range{at + 1, head - 1} : Range{afterHead, endOfStatement(afterHead)}};
        if (text(at) == "for") {
            readHeadOfFor(head, loop);
        } else {
            addConditions(formulaOf(inside(head)), loop);
            std::erase_if(loop.conditions, [&](const Loop::Condition& condition) {
                return !readStep(loop.body, condition.small.text, loop);
            });
        }
        int brackets = 0;
        for (const Token& token : tokens(loop.body.first, std::min(loop.body.end, at + 10 * longestExpression))) {
            brackets += (token.text == "[") - (token.text == "]");
            loop.indexesArrays |= brackets > 0 && token.text == loop.index;
        }
        m_sketch.loops.push_back(std::move(loop));
    }

    void readHeadOfFor(Place head, Loop& loop) const {
        const Place test = find(head + 1, {";"}) + 1;
        const Place step = find(test, {";"}) + 1;
        if (text(test - 1) != ";" || text(step - 1) != ";")
            return;
        const Formula condition = formulaOf(tokens(test, step - 1));
        addConditions(condition, loop);
        readStep({step, partner(head)}, text(isName(step) ? step : step + 1), loop);
        for (Place place = head + 1; place < test; ++place) {
            if (text(place) == loop.index && text(place + 1) == "=")
                loop.start = formulaFrom(place + 2);
        }
        const bool countsUp = isOneOf(condition.text, {"<", "<="}) && condition.operands[0].kind == Kind::Name &&
                              condition.operands[0].text == loop.index;
        loop.isCounted = countsUp && loop.start && !loop.multiplies && !mayLeave(loop);
    }

    bool mayLeave(const Loop& loop) const {
        if (loop.body.end - loop.body.first > 10 * longestExpression)
            return true;
        for (Place at = loop.body.first; at < loop.body.end; ++at) {
            const bool setsIndex = text(at) == loop.index && (text(at + 1) == "=" || isChange(at));
            if (setsIndex || isOneOf(text(at), {"break", "return", "goto", "throw"}))
                return true;
        }
        return false;
    }

    /// Looks in the range for what moves `index`. False where nothing does.
    bool readStep(Range range, std::string_view index, Loop& loop) const {
        for (Place at = range.first; at < std::min(range.end, range.first + 10 * longestExpression); ++at) {
            const bool isSpelledOut = text(at + 1) == "=" && text(at + 2) == index;
            if (text(at) != index || !(isSpelledOut || isChange(at)))
                continue;
            const Place mark = at + (isSpelledOut ? 3 : 1);
            loop.index = index;
            loop.multiplies = isOneOf(text(mark), {"*=", "/=", "<<=", ">>=", "*", "/", "<<", ">>"});
            loop.step = isOneOf(text(mark), {"+=", "-=", "+", "-"}) ? formulaFrom(mark + 1)
                                                                    : Formula{.kind = Kind::Constant, .value = 1};
            return true;
        }
        return false;
    }

    Sketch& m_sketch;
    std::vector<Token>& m_code;
    std::vector<Place> m_partners;
    Statement m_statement;
    bool m_isInFunction = false;
};

Sketch::Sketch(std::span<const SourceFile> files) {
    Reader reader(*this);
    for (int number = 0; number < std::ssize(files); ++number)
        reader.addFile(files[number].text, number);
    reader.readCode();
    for (const std::vector<Function>* list : {&functions, &m_macros}) {
        for (const Function& function : *list)
            m_functionsByName[function.name].push_back(&function);
    }
    for (const Call& call : calls) {
        m_callsByName[call.name].push_back(&call);
        if (functionsNamed(call.name).empty() && reader.callsVariable(call))
            m_callsThroughPointers[call.arguments.size()].push_back(&call);
    }
    reader.noteReferenceArguments();
    findUsedFunctions();
}

} // namespace kp::shrink
