#include "formats/base64.h"
#include "formats/playground_file.h"
#include "model/guesses.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

/// Keys with their values as TOML text.
using Pairs = std::vector<NamedExpr>;

constexpr std::size_t lineWidth = 116;

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            quoted += '\\';
        quoted += static_cast<unsigned char>(c) < ' ' || c == 0x7F ? formatted("\\u{:04X}", int{c}) : std::string(1, c);
    }
    return quoted + '"';
}

std::string key(std::string_view name) {
    const auto bare = [](char c) {
        return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '-';
    };
    return !name.empty() && std::ranges::all_of(name, bare) ? std::string(name) : quote(name);
}

/// Without quotes where it would be read back as the same text.
std::string expression(const Expr& text) {
    const auto whole = parseInteger(text);
    const auto real = parseReal(text);
    const bool plainReal = real && std::isfinite(*real) && text.find_first_of(".e") != std::string::npos &&
                           (formatted("{}", *real) == text ||
                            (formatted("{}", *real) + ".0" == text && text.find('e') == std::string::npos));
    return (whole && std::to_string(*whole) == text) || plainReal || text == "true" || text == "false" ? text
                                                                                                       : quote(text);
}

template <class T, class Write> std::string list(const std::vector<T>& items, Write write) {
    std::string text;
    for (const T& item : items)
        text += (text.empty() ? "" : ", ") + write(item);
    return "[" + text + "]";
}

std::string extents(const std::vector<Expr>& values) {
    return values.empty() ? "" : values.size() == 1 ? expression(values[0]) : list(values, expression);
}

std::string inlineTable(const Pairs& pairs) {
    std::string text;
    for (const auto& [name, value] : pairs)
        text += formatted("{} {} = {}", text.empty() ? "" : ",", key(name), value);
    return "{" + text + " }";
}

std::string lines(const Pairs& pairs) {
    std::string text;
    for (const auto& [name, value] : pairs)
        text += formatted("{} = {}\n", key(name), value);
    return text;
}

std::string value(const ValueSpec& spec) {
    if (!spec.isTable)
        return expression(spec.expression);
    Pairs pairs;
    for (const ValueSpec& field : spec.fields)
        pairs.push_back({field.name, value(field)});
    return inlineTable(pairs);
}

std::string namedExpressions(Pairs pairs) {
    for (NamedExpr& pair : pairs)
        pair.value = expression(pair.value);
    return pairs.empty() ? "" : inlineTable(pairs);
}

std::string optionalText(const std::string& text) { return text.empty() ? "" : quote(text); }
std::string optionalExpression(const Expr& text) { return text.empty() ? "" : expression(text); }
std::string optionalValue(const ValueSpec& spec) { return spec.empty() ? "" : value(spec); }

/// The pairs that have a value, then the unknown ones.
Pairs given(Pairs pairs, const UnknownKeys& unknown) {
    std::erase_if(pairs, [](const NamedExpr& pair) { return pair.value.empty(); });
    pairs.insert(pairs.end(), unknown.begin(), unknown.end());
    return pairs;
}

Pairs pairsOf(const BufferSpec& buffer) {
    return given({{"type", optionalText(buffer.type)},
                  {"shape", extents(buffer.shape)},
                  {"pitch", optionalExpression(buffer.pitch)},
                  {"init", optionalValue(buffer.init)},
                  {"data", buffer.data ? list(*buffer.data, expression) : ""},
                  {"file", optionalText(buffer.file)},
                  {"expect", optionalValue(buffer.expect)},
                  {"expect_where", optionalExpression(buffer.expectWhere)},
                  {"tolerance", optionalExpression(buffer.tolerance)}},
                 buffer.unknown);
}

Pairs pairsOf(const TextureSpec& texture) {
    const TextureSpec usual;
    return given({{"buffer", optionalText(texture.buffer)},
                  {"dims", texture.dims == usual.dims ? "" : expression(texture.dims)},
                  {"address", texture.address == usual.address ? "" : quote(texture.address)},
                  {"filter", texture.filter == usual.filter ? "" : quote(texture.filter)},
                  {"normalized", texture.normalized ? "true" : ""}},
                 texture.unknown);
}

/// A line for each item or, where one would be too long, a section for each.
template <class Spec> std::string section(std::string_view title, const std::vector<Spec>& specs) {
    std::string compact = formatted("\n[{}]\n", title);
    std::string spread;
    bool fits = true;
    for (const Spec& spec : specs) {
        const std::string line = lines({{spec.name, inlineTable(pairsOf(spec))}});
        fits = fits && line.size() <= lineWidth;
        compact += line;
        spread += formatted("\n[{}.{}]\n{}", title, key(spec.name), lines(pairsOf(spec)));
    }
    return fits && !specs.empty() ? compact : spread;
}

Pairs pairsOf(const LaunchSpec& launch) {
    return given(
        {{"phase", launch.phase == Phase::Loop ? "" : quote(launch.phase == Phase::Before ? "before" : "after")},
         {"for", namedExpressions(launch.repeat)},
         {"kernel", optionalText(launch.kernel)},
         {"function", optionalText(launch.function)},
         {"grid", extents(launch.grid)},
         {"block", extents(launch.block)},
         {"shared", optionalExpression(launch.shared)},
         {"args", launch.args.empty() ? "" : list(launch.args, value)}},
        launch.unknown);
}

std::string launchSections(const std::vector<LaunchSpec>& launches, const std::string& title) {
    std::string text;
    for (const LaunchSpec& launch : launches)
        text +=
            formatted("\n[[{}]]\n", title) + lines(pairsOf(launch)) + launchSections(launch.nested, title + ".launch");
    return text;
}

std::string referenceSection(const std::optional<LaunchSpec>& reference) {
    return reference
               ? "\n[reference]\n" + lines(pairsOf(*reference)) + launchSections(reference->nested, "reference.launch")
               : "";
}

/// Line by line as it is, where TOML and splitPlayground() would give that back unchanged.
std::string longText(const std::string& text) {
    const auto needsEscape = [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7F; };
    const bool staysAsItIs = text.ends_with('\n') && text.find("'''") == npos && text.find("\u00A0") == npos &&
                             std::ranges::none_of(text, needsEscape);
    return staysAsItIs ? formatted("{0}\n{1}{0}", std::string(3, '\''), text) : optionalText(text);
}

template <class T, class Write> std::string listInLines(const std::vector<T>& items, Write write) {
    std::string rows;
    for (const T& item : items)
        rows += formatted("  {},\n", write(item));
    return rows.empty() ? "" : "[\n" + rows + "]";
}

Pairs pairsOf(const CaseSpec& each) {
    return given({{"values", namedExpressions(each.values)},
                  {"private", each.isPrivate ? "true" : ""},
                  {"goals", namedExpressions(each.goals)}},
                 each.unknown);
}

std::string caseSections(const std::vector<CaseSpec>& cases) {
    std::string text;
    for (const CaseSpec& each : cases) {
        text += "\n[[exercise.cases]]\n" + lines(pairsOf(each));
        for (const Answer& answer : each.answers) {
            text += formatted("\n[exercise.cases.answers.{}]\n", key(answer.buffer));
            text += lines(given(
                {{"cells", longText(toBase64(answer.bytes))}, {"covered", longText(toBase64(answer.covered))}}, {}));
        }
    }
    return text;
}

std::string exerciseSection(const std::optional<ExerciseSpec>& exercise) {
    if (!exercise)
        return {};
    const bool hasAnswers =
        std::ranges::any_of(exercise->cases, [](const CaseSpec& each) { return !each.answers.empty(); });
    const auto caseInOneLine = [](const CaseSpec& each) { return inlineTable(pairsOf(each)); };
    return "\n[exercise]\n" +
           lines(given({{"id", optionalText(exercise->id)},
                        {"statement", longText(exercise->statement)},
                        {"starter", longText(exercise->starter)},
                        {"hints", listInLines(exercise->hints, quote)},
                        {"cases", hasAnswers ? "" : listInLines(exercise->cases, caseInOneLine)}},
                       exercise->unknown)) +
           (hasAnswers ? caseSections(exercise->cases) : "");
}

std::string editList(const std::vector<SourceEdit>& edits) {
    return listInLines(edits, [](const SourceEdit& edit) {
        return inlineTable({{"file", quote(edit.file)},
                            {"line", std::to_string(edit.line)},
                            {"column", std::to_string(edit.column)},
                            {"from", quote(edit.before)},
                            {"to", quote(edit.after)}});
    });
}

std::string sliderRanges(const std::vector<SliderSpec>& sliders) {
    Pairs pairs;
    for (const SliderSpec& slider : sliders)
        pairs.push_back({slider.name, list(slider.range, expression)});
    return pairs.empty() ? "" : inlineTable(pairs);
}

std::string loopSection(const LoopSpec& loop) {
    const auto pair = [](const SwapSpec& swap) { return list(std::vector{swap.first, swap.second}, quote); };
    const std::string swaps = loop.swaps.empty()       ? ""
                              : loop.swaps.size() == 1 ? pair(loop.swaps[0])
                                                       : list(loop.swaps, pair);
    const std::string body = lines(given({{"count", optionalExpression(loop.count)},
                                          {"swap", swaps},
                                          {"watch", optionalText(loop.watch)},
                                          {"measure", optionalExpression(loop.measure)},
                                          {"until", optionalExpression(loop.until)}},
                                         loop.unknown));
    return body.empty() ? "" : "\n[loop]\n" + body;
}

std::string guessesSection(const Setup& setup) {
    Pairs pairs;
    for (const auto& [field, why] : setup.guesses) {
        if (const std::optional<std::string> guessed = textOfField(setup, field))
            pairs.push_back({field, inlineTable({{"is", expression(*guessed)}, {"why", quote(why)}})});
    }
    return pairs.empty() ? "" : "\n[guesses]\n" + lines(pairs);
}

} // namespace

std::string writeSetup(const Setup& setup) {
    std::string text = formatted("format = {}\n", playgroundFormat);
    for (const std::string& comment : setup.comments)
        text += comment + "\n";
    text += lines(given({{"title", optionalText(setup.title)},
                         {"device", optionalText(setup.device)},
                         {"timeout", optionalExpression(setup.timeout)},
                         {"program", setup.program ? "true" : ""},
                         {"arguments", setup.arguments.empty() ? "" : list(setup.arguments, quote)},
                         {"input", optionalText(setup.input)},
                         {"sources", setup.sources.empty() ? "" : list(setup.sources, quote)},
                         {"edits", editList(setup.edits)},
                         {"seed", setup.seed == 0 ? "" : std::to_string(setup.seed)},
                         {"values", namedExpressions(setup.values)},
                         {"sliders", sliderRanges(setup.sliders)},
                         {"defines", namedExpressions(setup.defines)},
                         {"options", setup.options.empty() ? "" : list(setup.options, quote)},
                         {"symbols", namedExpressions(setup.symbols)}},
                        setup.unknown));
    return text + section("buffers", setup.buffers) + section("textures", setup.textures) +
           launchSections(setup.launches, "launch") + loopSection(setup.loop) + referenceSection(setup.reference) +
           guessesSection(setup) + exerciseSection(setup.exercise);
}

} // namespace kp
