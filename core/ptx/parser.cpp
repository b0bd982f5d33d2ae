#include "ptx/declarations.h"
#include "syntax/text.h"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>
#include <set>
#include <unordered_map>
#include <utility>

namespace kp::ptx {

namespace {

/// The places that .loc names, each with the place that it was inlined into.
class Locations {
public:
    /// Reads what follows ".loc", and returns its number.
    int parse(Scanner& in) {
        const Key own = key(in);
        int caller = 0;
        while (in.accept(",")) {
            if (in.accept("inlined_at")) {
                const Key outer = key(in);
                caller = m_latest.contains(outer) ? m_latest[outer] : add(outer, 0);
            } else {
                in.expect("function_name");
                in.take();
                if (in.accept("+"))
                    in.integer();
            }
        }
        return add(own, caller);
    }

    /// The innermost line that is the user's.
    int userLine(int number, const Module& module) const {
        for (; number != 0; number = m_places[number].caller) {
            if (const int line = module.userLine(m_places[number].file, m_places[number].line))
                return line;
        }
        return 0;
    }

    bool isUsers(int number, const Module& module) const { return module.userFiles.contains(m_places[number].file); }
    bool isInCooperativeGroups(int number) const { return groupsFiles.contains(m_places[number].file); }

    std::set<int> groupsFiles; ///< The numbers of cooperative_groups.h.

private:
    using Key = std::array<int, 3>;
    struct Place {
        int file = 0;
        int line = 0;
        int caller = 0;
    };

    static Key key(Scanner& in) {
        return {static_cast<int>(in.integer()), static_cast<int>(in.integer()), static_cast<int>(in.integer())};
    }

    int add(const Key& place, int caller) {
        m_places.push_back({place[0], place[1], caller});
        return m_latest[place] = static_cast<int>(m_places.size()) - 1;
    }

    std::vector<Place> m_places{1};
    std::map<Key, int> m_latest;
};

class FunctionParser {
public:
    FunctionParser(Scanner& in, Locations& locations) : m_in(in), m_locations(locations) {}

    /// Reads what follows ".entry" or ".func". Until the module is done, Statement::line holds a location's number.
    Function parse(bool isKernel) {
        m_function.isKernel = isKernel;
        if (m_in.accept(".attribute"))
            m_in.skipPast(")");
        if (m_in.peek() == "(")
            m_function.results = parameterList();
        m_function.name = m_in.take();
        if (m_in.peek() == "(")
            m_function.parameters = parameterList();
        while (m_in.peek() != "{" && m_in.peek() != ";")
            performanceDirective();
        if (m_in.accept(";"))
            return std::move(m_function);
        m_function.isDefined = true;
        m_function.bodyBegin = m_in.offset();
        do
            bodyItem();
        while (m_scopes.size() > 1);
        for (Statement& statement : m_function.body) {
            for (Operand& operand : statement.operands)
                resolveLabel(operand);
        }
        for (auto& [label, targets] : m_targetLists) {
            for (Operand& target : targets) {
                resolveLabel(target);
                if (target.kind != Operand::Kind::Label)
                    m_in.fail("a jump table names the unknown label " + target.name);
                m_function.labels[label].targets.push_back(target.index);
            }
        }
        return std::move(m_function);
    }

private:
    struct RegisterRange {
        std::string_view prefix;
        std::string_view type;
        std::int64_t count;
    };

    struct Scope {
        int number = 0;
        std::unordered_map<std::string_view, Operand> names;
        std::vector<RegisterRange> ranges;
    };

    std::vector<int> parameterList() {
        std::vector<int> indices;
        m_in.expect("(");
        while (!m_in.accept(")")) {
            m_in.expect(".param");
            indices.push_back(declareVariable(Space::Parameter));
            m_in.accept(",");
        }
        return indices;
    }

    void performanceDirective() {
        const std::string_view word = m_in.take();
        if (word == ".pragma")
            m_in.skipPast(";");
        if (word != ".maxntid" && word != ".reqntid")
            return;
        std::uint32_t threads = 1;
        do
            threads *= m_in.integer();
        while (m_in.accept(","));
        m_function.maxThreads = threads;
    }

    int declareVariable(Space space) {
        const int index = static_cast<int>(m_function.variables.size());
        m_function.variables.push_back(parseVariable(m_in, space));
        m_scopes.back().names[m_names.emplace_back(m_function.variables.back().name)] = {
            .kind = Operand::Kind::Variable, .index = index};
        return index;
    }

    Operand newRegister(std::string_view name, std::string_view type) {
        m_function.registers.push_back({std::string(name), std::string(type)});
        return {.kind = Operand::Kind::Register, .index = static_cast<int>(m_function.registers.size()) - 1};
    }

    void declareRegisters() {
        const std::string_view type = m_in.take().substr(1);
        if (sizeOfType(type) == 0)
            m_in.fail("expected the type of a register");
        do {
            const std::string_view name = m_in.take();
            if (m_in.accept("<")) {
                m_scopes.back().ranges.push_back({name, type, m_in.integer()});
                m_in.expect(">");
            } else {
                m_scopes.back().names[name] = newRegister(name, type);
            }
        } while (m_in.accept(","));
        m_in.expect(";");
    }

    void bodyItem() {
        const std::size_t begin = m_in.offset();
        const std::string_view word = m_in.take();
        if (word == "{") {
            m_outerScopes.push_back(m_scopes.back().number);
            m_scopes.push_back({.number = static_cast<int>(m_outerScopes.size()) - 1});
        } else if (word == "}") {
            m_scopes.pop_back();
        } else if (word == ".reg") {
            declareRegisters();
        } else if (word == ".loc") {
            m_location = m_locations.parse(m_in);
        } else if (const std::optional<Space> space = spaceOfDirective(word)) {
            declareVariable(*space);
            m_in.expect(";");
        } else if (word == ".pragma") {
            pragma();
        } else if (word.starts_with('.')) {
            m_in.skipPast(";");
        } else if (m_in.accept(":")) {
            label(word);
        } else if (word != ";") {
            statement(word, begin);
        }
    }

    void pragma() {
        constexpr std::string_view usedBytes = "\"used_bytes_mask ";
        if (const std::string_view text = m_in.peek(); text.starts_with(usedBytes))
            m_paddingBytes = ~static_cast<std::uint32_t>(Scanner(text.substr(usedBytes.size())).integer());
        m_in.skipPast(";");
    }

    void label(std::string_view name) {
        const int index = static_cast<int>(m_function.labels.size());
        m_labels[{m_scopes.back().number, std::string(name)}] = index;
        m_function.labels.push_back({std::string(name), static_cast<int>(m_function.body.size())});
        if (m_in.accept(".branchtargets"))
            m_targetLists.emplace_back(index, operandsUntil(";", 0));
    }

    void statement(std::string_view word, std::size_t begin) {
        Statement parsed{.line = m_location, .paddingBytes = std::exchange(m_paddingBytes, 0), .begin = begin};
        if (word == "@") {
            parsed.guard = operand(0);
            word = m_in.take();
        }
        parsed.opcode = word.substr(0, word.find('.'));
        for (std::size_t at = word.find('.'); at != std::string_view::npos;) {
            const std::size_t start = at + 1;
            at = word.find('.', start);
            parsed.modifiers.emplace_back(word.substr(start, at - start));
        }
        while (m_in.peek().starts_with('.'))
            parsed.modifiers.emplace_back(m_in.take().substr(1));
        while (m_in.peek() != ";") {
            parsed.operands.push_back(operand(0));
            m_in.accept(",");
        }
        parsed.end = m_in.offset() + 1;
        m_in.take();
        m_function.body.push_back(std::move(parsed));
    }

    std::vector<Operand> operandsUntil(std::string_view end, int depth) {
        std::vector<Operand> operands;
        while (!m_in.accept(end)) {
            operands.push_back(operand(depth + 1));
            m_in.accept(",");
        }
        return operands;
    }

    Operand operand(int depth) {
        if (depth > 8)
            m_in.fail("an operand is nested too deeply");
        Operand first = simpleOperand(depth);
        if (m_in.accept("|"))
            return {.kind = Operand::Kind::List, .name = "|", .parts = {std::move(first), simpleOperand(depth)}};
        return first;
    }

    Operand simpleOperand(int depth) {
        if (m_in.atNumber() || m_in.peek() == "-")
            return parseLiteral(m_in);
        if (m_in.accept("{"))
            return {.kind = Operand::Kind::List, .parts = operandsUntil("}", depth)};
        if (m_in.accept("("))
            return {.kind = Operand::Kind::List, .parts = operandsUntil(")", depth)};
        if (m_in.accept("[")) {
            Operand address{.kind = Operand::Kind::Address, .parts = operandsUntil("]", depth)};
            if (!address.parts.empty())
                address.value = std::exchange(address.parts[0].value, 0);
            if (address.parts.size() == 1 && address.parts[0].kind == Operand::Kind::Integer)
                address.parts.clear();
            return address;
        }
        const bool negated = m_in.accept("!");
        if (m_in.peek().find_first_of(";,]})") == 0)
            m_in.fail("an operand is missing");
        Operand named = lookUp(m_in.take());
        named.negated = negated;
        if (m_in.accept("+") || m_in.peek() == "-")
            named.value = m_in.integer();
        return named;
    }

    Operand lookUp(std::string_view name) {
        if (name == "_")
            return {};
        if (name == "WARP_SZ")
            return {.kind = Operand::Kind::Integer, .value = 32};
        for (auto& scope : std::views::reverse(m_scopes)) {
            if (const auto known = scope.names.find(name); known != scope.names.end())
                return known->second;
            for (const RegisterRange& range : scope.ranges) {
                const auto number =
                    name.starts_with(range.prefix) ? parseInteger(name.substr(range.prefix.size())) : std::nullopt;
                if (number && *number < range.count)
                    return scope.names[name] = newRegister(name, range.type);
            }
        }
        // It may be a label that comes later, so it remembers its scope.
        return {.kind = Operand::Kind::Symbol, .index = m_scopes.back().number, .name = std::string(name)};
    }

    void resolveLabel(Operand& operand) const {
        for (int scope = operand.index; operand.kind == Operand::Kind::Symbol && scope != 0;
             scope = m_outerScopes[scope]) {
            if (const auto found = m_labels.find({scope, operand.name}); found != m_labels.end())
                operand = {.kind = Operand::Kind::Label, .index = found->second};
        }
    }

    Scanner& m_in;
    Locations& m_locations;
    Function m_function;
    std::vector<Scope> m_scopes{1};
    std::vector<int> m_outerScopes{0}; ///< By a scope's number.
    std::deque<std::string> m_names;   ///< Keeps the names of variables where a Scope can point to them.
    std::map<std::pair<int, std::string>, int> m_labels;
    std::vector<std::pair<int, std::vector<Operand>>> m_targetLists;
    int m_location = 0;
    std::uint32_t m_paddingBytes = 0; ///< For the next statement.
};

void addFunction(Module& module, std::unordered_map<std::string, std::size_t>& places, Function function) {
    const auto [place, isNew] = places.emplace(function.name, module.functions.size());
    if (isNew)
        module.functions.push_back(std::move(function));
    else if (function.isDefined)
        module.functions[place->second] = std::move(function);
}

bool isTrap(const Statement& statement) {
    return statement.opcode == "trap" ||
           (statement.opcode == "call" && !statement.operands.empty() && statement.operands[0].name == "__trap");
}

void resolveLines(Module& module, const Locations& locations) {
    for (Function& function : module.functions) {
        int previous = 0;
        for (Statement& statement : function.body) {
            statement.refusesGridSync = locations.isInCooperativeGroups(statement.line) && isTrap(statement);
            const int line = locations.userLine(statement.line, module);
            // What the optimiser merged from two lines has none; the line before it is the best guess.
            previous = statement.line = line == 0 && locations.isUsers(statement.line, module) ? previous : line;
        }
    }
}

} // namespace

Module parse(std::string_view text) {
    Module module;
    Scanner in(text);
    Locations locations;
    std::unordered_map<std::string, std::size_t> functionPlaces;
    for (bool isExtern = false; !in.peek().empty();) {
        const std::string_view word = in.take();
        if (word == ".entry" || word == ".func") {
            addFunction(module, functionPlaces, FunctionParser(in, locations).parse(word == ".entry"));
        } else if (const std::optional<Space> space = spaceOfDirective(word)) {
            module.variables.emplace_back(parseVariable(in, *space)).isExtern = isExtern;
            in.expect(";");
        } else if (word == ".file") {
            const auto number = static_cast<int>(in.integer());
            const std::string_view path = in.take();
            if (const std::optional<int> file = numberOfUserFile(path))
                module.userFiles[number] = *file;
            else if (path.ends_with("cooperative_groups.h\""))
                locations.groupsFiles.insert(number);
        } else if (word == ".section") {
            Section& section = module.sections[std::string(in.take())];
            section = parseSection(in);
        }
        // Anything else is the version, the target or a linkage.
        isExtern = word == ".extern";
    }
    resolveLines(module, locations);
    return module;
}

} // namespace kp::ptx
