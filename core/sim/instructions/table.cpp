#include "sim/instructions/table.h"

#include "ptx/module.h"

#include <algorithm>

namespace kp::sim {

namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find(separator, at), text.size());
        parts.push_back(text.substr(at, end - at));
        at = end + 1;
    }
    return parts;
}

struct Part {
    explicit Part(std::string_view text)
        : isOptional(text.ends_with('?')), isVariant(text.starts_with('#')),
          choices(split(text.substr(isVariant, text.size() - isVariant - isOptional), '|')) {}

    bool isOptional;
    bool isVariant;
    std::vector<std::string_view> choices;
};

void noteModifier(std::string_view word, Mode& mode) {
    if (const std::size_t letter = word.size() >= 2 ? std::string_view("nzmp").find(word[1]) : std::string_view::npos;
        letter != std::string_view::npos && word[0] == 'r' && (word.size() == 2 || word.substr(2) == "i")) {
        mode.rounding = static_cast<Rounding>(letter);
        mode.toInteger = word.size() == 3;
    }
    mode.flushes |= word == "ftz";
    mode.saturates |= word == "sat";
    mode.keepsFinite |= word == "satfinite";
    mode.rectifies |= word == "relu";
    mode.keepsNan |= word == "NaN";
}

std::optional<Mode> match(std::string_view syntax, std::vector<std::string_view> words) {
    Mode mode;
    for (const std::string_view text : split(syntax, '.')) {
        const Part part(text);
        auto choice = part.choices.end();
        const auto word = std::ranges::find_if(words, [&](std::string_view candidate) {
            return (choice = std::ranges::find(part.choices, candidate)) != part.choices.end();
        });
        const auto isType = [](std::string_view candidate) { return ptx::sizeOfType(candidate) > 0; };
        if (word == words.end() || (isType(*word) && std::any_of(words.begin(), word, isType))) {
            if (part.isOptional)
                continue;
            return std::nullopt;
        }
        if (part.isVariant)
            mode.variant = static_cast<int>(choice - part.choices.begin()) + part.isOptional;
        noteModifier(*word, mode);
        words.erase(word);
    }
    return words.empty() ? std::optional(mode) : std::nullopt;
}

} // namespace

std::span<const Row> instructionRows() {
    static const Rows all = [] {
        Rows rows;
        for (const auto add : {addIntegerRows, addBitRows, addPackedIntegerRows, addFloatRows, addHalfRows,
                               addConversionRows, addComparisonRows, addTinyFloatRows})
            add(rows);
        return rows;
    }();
    return all;
}

std::optional<Operation> findOperation(std::span<const Row> rows, std::string_view mnemonic) {
    const std::vector<std::string_view> words = split(mnemonic, '.');
    for (const Row& row : rows) {
        // A quick look first, since this runs over a thousand rows for each new mnemonic.
        if (!row.syntax.starts_with(words.front()) || row.syntax.find(words.back()) == std::string::npos)
            continue;
        if (const std::optional<Mode> mode = match(row.syntax, words))
            return Operation{std::string(mnemonic), row.handler, row.types, *mode};
    }
    return std::nullopt;
}

std::vector<std::string> spellingsOf(const Row& row) {
    std::vector<std::string> spellings{""};
    for (const std::string_view text : split(row.syntax, '.')) {
        const Part part(text);
        std::vector<std::string> longer = part.isOptional ? spellings : std::vector<std::string>{};
        for (const std::string& start : spellings) {
            for (const std::string_view choice : part.choices)
                longer.push_back(start + (start.empty() ? "" : ".") + std::string(choice));
        }
        spellings = std::move(longer);
    }
    return spellings;
}

} // namespace kp::sim
