#include "formats/base64.h"
#include "formats/playground_file.h"
#include "formats/setup_limits.h"
#include "formats/toml.h"
#include "model/finding_limit.h"
#include "model/guesses.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <functional>
#include <sstream>

namespace kp {

namespace {

/// A TOML value, and the way to it.
struct Entry {
    std::string key;
    const toml::node* node = nullptr;
    std::string field;
};

std::string realLiteral(double value) {
    if (!std::isfinite(value))
        return std::isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
    const std::string text = formatted("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string inlineToml(const toml::node& node) {
    std::string text;
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, value] : *table)
            text += formatted("{}{} = {}", text.empty() ? "" : ", ", inlineToml(toml::value(std::string(key.str()))),
                              inlineToml(value));
        return "{ " + text + " }";
    }
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array)
            text += (text.empty() ? "" : ", ") + inlineToml(item);
        return "[" + text + "]";
    }
    std::ostringstream stream;
    stream << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

/// The parser drops comments, so they are picked from the text: each '#' outside a string starts one.
std::vector<std::string> commentsOf(std::string_view text) {
    std::vector<std::string> comments;
    std::string_view closing;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        if (closing.starts_with('"') && rest[0] == '\\') {
            ++at;
        } else if (!closing.empty() && rest.starts_with(closing)) {
            at += std::exchange(closing, {}).size() - 1;
        } else if (closing.empty() && (rest[0] == '"' || rest[0] == '\'')) {
            closing = rest.substr(0, rest.starts_with(std::string(3, rest[0])) ? 3 : 1);
            at += closing.size() - 1;
        } else if (closing.empty() && rest[0] == '#') {
            at += comments.emplace_back(rest.substr(0, rest.find('\n'))).size();
        }
    }
    return comments;
}

class SetupReader {
public:
    explicit SetupReader(ParsedSetup& result) : m_result(result) {}

    void read(const toml::table& root) {
        Setup& setup = m_result.setup;
        const auto format = root["format"].value_exact<std::int64_t>();
        if (format != playgroundFormat) {
            m_result.newerFormat = format > playgroundFormat;
            report({"format", root.get("format"), "format"},
                   m_result.newerFormat ? formatted("this playground has format {}, and this Kernelpad reads format {}",
                                                    *format, playgroundFormat)
                                        : formatted("the set-up must begin with format = {}", playgroundFormat),
                   m_result.newerFormat ? "open it with a newer Kernelpad" : "");
            return;
        }
        std::vector<Entry> guesses;
        setup.unknown = readKeys(
            {"", &root, ""},
            {
                {"format", [](const Entry&) {}},
                {"title", into(setup.title, &SetupReader::text)},
                {"device", into(setup.device, &SetupReader::text)},
                {"timeout", into(setup.timeout, &SetupReader::expression)},
                {"program", into(setup.program, &SetupReader::flag)},
                {"arguments", [&](const Entry& entry) { setup.arguments = expressions(entry); }},
                {"input", into(setup.input, &SetupReader::text)},
                {"sources", [&](const Entry& entry) { setup.sources = each(items(entry), &SetupReader::text); }},
                {"edits", [&](const Entry& entry) { setup.edits = each(items(entry), &SetupReader::edit); }},
                {"values", into(setup.values, &SetupReader::namedExpressions)},
                {"sliders", [&](const Entry& entry) { setup.sliders = each(members(entry), &SetupReader::slider); }},
                {"defines", into(setup.defines, &SetupReader::namedExpressions)},
                {"options", [&](const Entry& entry) { setup.options = each(items(entry), &SetupReader::text); }},
                {"buffers", [&](const Entry& entry) { setup.buffers = each(members(entry), &SetupReader::buffer); }},
                {"symbols", into(setup.symbols, &SetupReader::namedExpressions)},
                {"textures", [&](const Entry& entry) { setup.textures = each(members(entry), &SetupReader::texture); }},
                {"launch", into(setup.launches, &SetupReader::launches)},
                {"loop", into(setup.loop, &SetupReader::loop)},
                {"reference", [&](const Entry& entry) { setup.reference = launch(entry); }},
                {"seed", into(setup.seed, &SetupReader::wholeNumber)},
                {"exercise", [&](const Entry& entry) { setup.exercise = exercise(entry); }},
                {"guesses", [&](const Entry& entry) { guesses = members(entry); }},
            });
        for (const Entry& entry : guesses)
            guess(entry);
    }

private:
    using Handler = std::function<void(const Entry&)>;

    template <class T> Handler into(T& target, T (SetupReader::*convert)(const Entry&)) {
        return [this, &target, convert](const Entry& entry) { target = (this->*convert)(entry); };
    }

    template <class T> std::vector<T> each(const std::vector<Entry>& entries, T (SetupReader::*convert)(const Entry&)) {
        std::vector<T> converted;
        converted.reserve(entries.size());
        for (const Entry& entry : entries)
            converted.push_back((this->*convert)(entry));
        return converted;
    }

    void report(const Entry& entry, std::string message, std::string hint = {}, Severity severity = Severity::Error) {
        m_result.findings.push_back({.kind = FindingKind::Setup,
                                     .severity = severity,
                                     .message = std::move(message),
                                     .hint = std::move(hint),
                                     .line = entry.node ? static_cast<int>(entry.node->source().begin.line) : 1,
                                     .field = entry.field});
    }

    void wrongKind(const Entry& entry, std::string_view wanted) {
        report(entry, formatted("{} must be {}", entry.field, wanted));
    }

    /// In the order of the text, which toml++ does not keep.
    std::vector<Entry> members(const Entry& entry) {
        std::vector<Entry> found;
        const toml::table* table = entry.node->as_table();
        if (!table) {
            wrongKind(entry, "a table, such as { name = 1 }");
            return found;
        }
        for (const auto& [key, node] : *table) {
            const std::string name(key.str());
            found.push_back({name, &node, entry.field.empty() ? name : entry.field + "." + name});
            m_result.fieldLines[found.back().field] = static_cast<int>(node.source().begin.line);
        }
        std::ranges::stable_sort(
            found, [](const Entry& a, const Entry& b) { return a.node->source().begin < b.node->source().begin; });
        return found;
    }

    /// One value alone counts as a list of it.
    std::vector<Entry> items(const Entry& entry) {
        const toml::array* array = entry.node->as_array();
        if (!array)
            return {{"0", entry.node, entry.field + ".0"}};
        std::vector<Entry> found;
        for (const toml::node& node : *array) {
            const std::string position = std::to_string(found.size());
            found.push_back({position, &node, entry.field + "." + position});
            if (node.is_table())
                m_result.fieldLines[found.back().field] = static_cast<int>(node.source().begin.line);
        }
        return found;
    }

    UnknownKeys readKeys(const Entry& table, const std::map<std::string, Handler>& handlers) {
        UnknownKeys unknown;
        for (const Entry& entry : members(table)) {
            if (const auto handler = handlers.find(entry.key); handler != handlers.end()) {
                handler->second(entry);
                continue;
            }
            std::vector<std::string> known;
            known.reserve(handlers.size());
            for (const auto& [key, handler] : handlers)
                known.push_back(key);
            const std::string guess = didYouMean(entry.key, known);
            report(entry, formatted("{} means nothing to Kernelpad and is ignored", entry.field),
                   guess.empty() ? "the keys here are " + listOf(known) : guess, Severity::Warning);
            unknown.push_back({entry.key, inlineToml(*entry.node)});
        }
        return unknown;
    }

    std::string text(const Entry& entry) {
        if (!entry.node->is_string())
            wrongKind(entry, "text in quotes");
        return entry.node->value_or(std::string());
    }

    bool flag(const Entry& entry) {
        if (!entry.node->is_boolean())
            wrongKind(entry, "true or false");
        return entry.node->value_or(false);
    }

    Expr expression(const Entry& entry) {
        switch (entry.node->type()) {
        case toml::node_type::string: return text(entry);
        case toml::node_type::boolean: return flag(entry) ? "true" : "false";
        case toml::node_type::integer: return std::to_string(entry.node->as_integer()->get());
        case toml::node_type::floating_point: return realLiteral(entry.node->as_floating_point()->get());
        default: wrongKind(entry, "a number, or an expression in quotes"); return {};
        }
    }

    std::vector<Expr> expressions(const Entry& entry) { return each(items(entry), &SetupReader::expression); }
    NamedExpr namedExpression(const Entry& entry) { return {entry.key, expression(entry)}; }
    std::vector<NamedExpr> namedExpressions(const Entry& entry) {
        return each(members(entry), &SetupReader::namedExpression);
    }

    SliderSpec slider(const Entry& entry) {
        SliderSpec spec{entry.key, expressions(entry)};
        if (spec.range.size() != 2)
            wrongKind(entry, "the lowest and the highest value, such as [1, 2]");
        return spec;
    }

    ValueSpec value(const Entry& entry) {
        if (entry.node->is_value())
            return {.expression = expression(entry)};
        ValueSpec table{.isTable = true};
        for (const Entry& field : entry.node->is_table() ? members(entry) : items(entry))
            table.fields.emplace_back(value(field)).name = field.key;
        return table;
    }

    BufferSpec buffer(const Entry& table) {
        BufferSpec spec{.name = table.key};
        spec.unknown = readKeys(table, {
                                           {"type", into(spec.type, &SetupReader::text)},
                                           {"shape", into(spec.shape, &SetupReader::expressions)},
                                           {"pitch", into(spec.pitch, &SetupReader::expression)},
                                           {"init", into(spec.init, &SetupReader::value)},
                                           {"data", [&](const Entry& entry) { spec.data = expressions(entry); }},
                                           {"file", into(spec.file, &SetupReader::text)},
                                           {"expect", into(spec.expect, &SetupReader::value)},
                                           {"expect_where", into(spec.expectWhere, &SetupReader::expression)},
                                           {"tolerance", into(spec.tolerance, &SetupReader::expression)},
                                       });
        return spec;
    }

    int position(const Entry& entry) {
        const std::int64_t number = entry.node->value_exact<std::int64_t>().value_or(0);
        if (number < 1 || number > INT32_MAX)
            wrongKind(entry, "a whole number from 1");
        return static_cast<int>(number);
    }

    SourceEdit edit(const Entry& table) {
        SourceEdit spec;
        readKeys(table, {
                            {"file", into(spec.file, &SetupReader::text)},
                            {"line", into(spec.line, &SetupReader::position)},
                            {"column", into(spec.column, &SetupReader::position)},
                            {"from", into(spec.before, &SetupReader::text)},
                            {"to", into(spec.after, &SetupReader::text)},
                        });
        if (spec.file.empty() || spec.line == 0 || spec.column == 0)
            report(table, "an edit needs the file, line and column of the text that it replaces");
        else if (spec.after.find_first_of("\r\n") != std::string::npos)
            report(table, "an edit must stay within its line");
        return spec;
    }

    TextureSpec texture(const Entry& table) {
        TextureSpec spec{.name = table.key};
        spec.unknown = readKeys(table, {
                                           {"buffer", into(spec.buffer, &SetupReader::text)},
                                           {"dims", into(spec.dims, &SetupReader::expression)},
                                           {"address", into(spec.address, &SetupReader::text)},
                                           {"filter", into(spec.filter, &SetupReader::text)},
                                           {"normalized", into(spec.normalized, &SetupReader::flag)},
                                       });
        return spec;
    }

    Phase phase(const Entry& entry) {
        const std::string name = entry.node->value_or(std::string());
        if (name != "before" && name != "loop" && name != "after")
            wrongKind(entry, R"("before", "loop" or "after")");
        return name == "before" ? Phase::Before : name == "after" ? Phase::After : Phase::Loop;
    }

    std::vector<LaunchSpec> launches(const Entry& entry) { return each(items(entry), &SetupReader::launch); }

    LaunchSpec launch(const Entry& table) {
        LaunchSpec spec;
        spec.unknown = readKeys(
            table, {
                       {"kernel", into(spec.kernel, &SetupReader::text)},
                       {"function", into(spec.function, &SetupReader::text)},
                       {"grid", into(spec.grid, &SetupReader::expressions)},
                       {"block", into(spec.block, &SetupReader::expressions)},
                       {"shared", into(spec.shared, &SetupReader::expression)},
                       {"args", [&](const Entry& entry) { spec.args = each(items(entry), &SetupReader::value); }},
                       {"for", into(spec.repeat, &SetupReader::namedExpressions)},
                       {"launch", into(spec.nested, &SetupReader::launches)},
                       {"phase", into(spec.phase, &SetupReader::phase)},
                   });
        return spec;
    }

    SwapSpec swapPair(const Entry& entry) {
        std::vector<std::string> names = each(items(entry), &SetupReader::text);
        if (names.size() != 2)
            wrongKind(entry, R"(two buffers, such as ["u", "v"])");
        names.resize(2);
        return {names[0], names[1]};
    }

    std::vector<SwapSpec> swaps(const Entry& entry) {
        const std::vector<Entry> pairs = items(entry);
        return each(pairs.empty() || pairs[0].node->is_array() ? pairs : std::vector{entry}, &SetupReader::swapPair);
    }

    LoopSpec loop(const Entry& table) {
        LoopSpec spec;
        spec.unknown = readKeys(table, {
                                           {"count", into(spec.count, &SetupReader::expression)},
                                           {"swap", into(spec.swaps, &SetupReader::swaps)},
                                           {"watch", into(spec.watch, &SetupReader::text)},
                                           {"measure", into(spec.measure, &SetupReader::expression)},
                                           {"until", into(spec.until, &SetupReader::expression)},
                                       });
        return spec;
    }

    std::int64_t wholeNumber(const Entry& entry) {
        if (!entry.node->is_integer())
            wrongKind(entry, "a whole number");
        return entry.node->value_or(std::int64_t{0});
    }

    std::string bytes(const Entry& entry) {
        std::optional<std::string> decoded = fromBase64(text(entry));
        if (!decoded)
            report(entry, formatted("{} is damaged: it must be Base64", entry.field), "get the handout again");
        return std::move(decoded).value_or("");
    }

    Answer answer(const Entry& table) {
        Answer spec{.buffer = table.key};
        readKeys(table, {{"cells", into(spec.bytes, &SetupReader::bytes)},
                         {"covered", into(spec.covered, &SetupReader::bytes)}});
        return spec;
    }

    CaseSpec exerciseCase(const Entry& table) {
        CaseSpec spec;
        spec.unknown = readKeys(
            table,
            {
                {"values", into(spec.values, &SetupReader::namedExpressions)},
                {"private", into(spec.isPrivate, &SetupReader::flag)},
                {"goals", into(spec.goals, &SetupReader::namedExpressions)},
                {"answers", [&](const Entry& entry) { spec.answers = each(members(entry), &SetupReader::answer); }},
            });
        return spec;
    }

    ExerciseSpec exercise(const Entry& table) {
        ExerciseSpec spec;
        spec.unknown = readKeys(
            table,
            {
                {"id", into(spec.id, &SetupReader::text)},
                {"statement", into(spec.statement, &SetupReader::text)},
                {"starter", into(spec.starter, &SetupReader::text)},
                {"hints", [&](const Entry& entry) { spec.hints = each(items(entry), &SetupReader::text); }},
                {"cases", [&](const Entry& entry) { spec.cases = each(items(entry), &SetupReader::exerciseCase); }},
            });
        return spec;
    }

    /// A field that no longer holds what was guessed has been edited, and is no guess.
    void guess(const Entry& table) {
        Expr guessed;
        std::string why;
        readKeys(table, {{"is", into(guessed, &SetupReader::expression)}, {"why", into(why, &SetupReader::text)}});
        if (textOfField(m_result.setup, table.key) == guessed)
            m_result.setup.guesses.push_back({table.key, why});
    }

    ParsedSetup& m_result;
};

} // namespace

ParsedSetup parseSetup(std::string_view toml) {
    ParsedSetup result;
    try {
        requireShallowKeys(toml);
        const toml::table root = toml::parse(toml);
        requireModestSize(root);
        SetupReader(result).read(root);
        limitFindings(result.findings);
        result.setup.comments = commentsOf(toml);
    } catch (const FindingError& error) {
        result.findings.push_back(error.finding());
    } catch (const toml::parse_error& error) {
        // A later format need not be TOML that this version can parse.
        const std::string_view first = toml.substr(0, toml.find('\n'));
        if (first.size() < toml.size()) {
            if (ParsedSetup head = parseSetup(first); head.newerFormat)
                return head;
        }
        result.findings.push_back(
            {.kind = FindingKind::Setup,
             .message = formatted("the set-up is not valid TOML: {}", error.description()),
             .hint = R"(names and expressions need straight quotes, as in grid = "(n + 255) / 256")",
             .line = static_cast<int>(error.source().begin.line)});
    }
    return result;
}

} // namespace kp
