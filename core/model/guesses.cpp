#include "model/guesses.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace kp {

namespace {

using Fields = std::map<std::string, std::string, std::less<>>;

std::string textOf(const ValueSpec& value) {
    std::vector<std::string> fields;
    fields.reserve(value.fields.size());
    for (const ValueSpec& field : value.fields)
        fields.push_back(field.name + " = " + textOf(field));
    return value.isTable ? "{ " + joined(fields, ", ") + " }" : value.expression;
}

void addLaunches(const std::vector<LaunchSpec>& launches, const std::string& prefix, Fields& fields) {
    for (std::size_t place = 0; place < launches.size(); ++place) {
        const LaunchSpec& launch = launches[place];
        const std::string field = formatted("{}launch.{}.", prefix, place);
        fields[field + "kernel"] = launch.kernel;
        fields[field + "grid"] = joined(launch.grid, ", ");
        fields[field + "block"] = joined(launch.block, ", ");
        fields[field + "shared"] = launch.shared;
        for (std::size_t argument = 0; argument < launch.args.size(); ++argument)
            fields[formatted("{}args.{}", field, argument)] = textOf(launch.args[argument]);
        addLaunches(launch.nested, field, fields);
    }
}

Fields fieldsOf(const Setup& setup) {
    Fields fields;
    if (setup.program)
        fields["program"] = "main()";
    for (const NamedExpr& value : setup.values)
        fields["values." + value.name] = value.value;
    for (const NamedExpr& define : setup.defines)
        fields["defines." + define.name] = define.value;
    for (const BufferSpec& buffer : setup.buffers) {
        const std::string field = "buffers." + buffer.name;
        fields[field + ".type"] = buffer.type;
        fields[field + ".shape"] = joined(buffer.shape, ", ");
        fields[field + ".init"] = textOf(buffer.init);
    }
    for (const TextureSpec& texture : setup.textures)
        fields["textures." + texture.name + ".buffer"] = texture.buffer;
    addLaunches(setup.launches, "", fields);
    return fields;
}

std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char letter : text) {
        if (std::isalnum(static_cast<unsigned char>(letter)) || letter == '_')
            words.back() += letter;
        else if (!words.back().empty())
            words.emplace_back();
    }
    return words;
}

/// Gathers the guesses among some fields and among the values that those use.
class Grounds {
public:
    explicit Grounds(const Setup& setup) : m_setup(setup), m_fields(fieldsOf(setup)) {}

    void add(const std::string& field, std::string words) {
        const auto found = m_fields.find(field);
        if (found == m_fields.end() || !m_seen.insert(field).second)
            return;
        for (const std::string& word : wordsOf(found->second))
            add("values." + word, word + " = " + textAt("values." + word));
        if (findNamed(m_setup.guesses, field))
            guesses.push_back(std::move(words));
    }

    std::string textAt(const std::string& field) const { return m_fields.contains(field) ? m_fields.at(field) : ""; }

    std::vector<std::string> guesses;

private:
    const Setup& m_setup;
    Fields m_fields;
    std::set<std::string> m_seen;
};

std::string fieldOfLaunch(const std::vector<LaunchSpec>& launches, const LaunchSpec* wanted) {
    for (std::size_t place = 0; place < launches.size(); ++place) {
        const std::string inner = fieldOfLaunch(launches[place].nested, wanted);
        if (&launches[place] == wanted || !inner.empty())
            return formatted("launch.{}.{}", place, inner);
    }
    return {};
}

void addGroundsInLaunch(const Setup& setup, const LaunchSpec& launch, const Finding& finding, Grounds& grounds) {
    const std::string field = fieldOfLaunch(setup.launches, &launch);
    const bool restsOnData = finding.kind == FindingKind::Assert || finding.kind == FindingKind::DivisionByZero ||
                             finding.kind == FindingKind::Timeout || finding.kind == FindingKind::Watchdog;
    for (std::size_t place = 0; place < launch.args.size() && finding.kind != FindingKind::LaunchConfig; ++place) {
        const std::string argument = formatted("{}args.{}", field, place);
        const NamedExpr* guess = findNamed(setup.guesses, argument);
        grounds.add(argument, formatted("argument {} ({})", place + 1, guess ? guess->value : ""));
        if (const std::string& name = launch.args[place].expression; restsOnData)
            grounds.add("buffers." + name + ".init", "the contents of " + name);
    }
    for (const NamedExpr& define : setup.defines)
        grounds.add("defines." + define.name, define.name + " = " + define.value);
    grounds.add(field + "grid", "the grid");
    grounds.add(field + "block", "the block");
    if (!findNamed(setup.buffers, finding.buffer))
        grounds.add(field + "shared", "the shared bytes");
}

} // namespace

std::optional<std::string> textOfField(const Setup& setup, std::string_view field) {
    const Fields fields = fieldsOf(setup);
    const auto found = fields.find(field);
    return found == fields.end() ? std::nullopt : std::optional(found->second);
}

const NamedExpr* guessAt(const Setup& setup, std::string_view field) {
    const auto found = std::ranges::find_if(setup.guesses, [&](const NamedExpr& guess) {
        return field == guess.name || field.starts_with(guess.name + ".");
    });
    return found == setup.guesses.end() ? nullptr : &*found;
}

void markAsGuess(Setup& setup, const std::string& field, std::string why) {
    forgetGuess(setup, field);
    setup.guesses.push_back({field, std::move(why)});
}

void forgetGuess(Setup& setup, std::string_view field) {
    std::erase_if(setup.guesses, [&](const NamedExpr& guess) { return guess.name == field; });
}

void forgetEditedGuesses(const Setup& before, Setup& after) {
    if (after.guesses.empty())
        return;
    Fields was = fieldsOf(before);
    Fields is = fieldsOf(after);
    std::erase_if(after.guesses, [&](const NamedExpr& guess) {
        const NamedExpr* earlier = findNamed(before.guesses, guess.name);
        return !is.contains(guess.name) || (earlier && *earlier == guess && was[guess.name] != is[guess.name]);
    });
}

void noteGuesses(const Setup& setup, Finding& finding) {
    if (setup.guesses.empty() || finding.kind == FindingKind::Compile || finding.kind == FindingKind::Unsupported)
        return;
    Grounds grounds(setup);
    const std::vector<const LaunchSpec*> launches = kernelLaunches(setup);
    if (finding.kind == FindingKind::Setup) {
        if (const NamedExpr* guess = guessAt(setup, finding.field))
            grounds.add(guess->name, guess->name);
    } else {
        if (finding.launch && *finding.launch < std::ssize(launches))
            addGroundsInLaunch(setup, *launches[*finding.launch], finding, grounds);
        grounds.add("program", "the sizes and data in main()");
        grounds.add("buffers." + finding.buffer + ".shape", "the size of " + finding.buffer);
    }
    if (grounds.guesses.empty())
        return;
    finding.hint += formatted("{}his rests on {} at what the paste left open: {}", finding.hint.empty() ? "t" : ". T",
                              grounds.guesses.size() == 1 ? "a guess" : "guesses", listOf(grounds.guesses));
}

} // namespace kp
