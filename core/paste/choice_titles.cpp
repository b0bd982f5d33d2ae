#include "paste/choice_titles.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp::paste {

namespace {

using Pieces = std::span<const Piece>;

constexpr std::size_t longestQuote = 40;

std::string namesOf(const Choice& choice, Pieces pieces) {
    std::vector<std::string> names;
    names.reserve(choice.kernels.size());
    for (const std::size_t at : choice.kernels)
        names.emplace_back(pieces[at].name());
    return joined(names, ", ") + (choice.main ? " with main()" : "");
}

struct QuotedStatement {
    std::string key; ///< Its tokens, however they are spaced.
    std::string quote;
};

std::vector<QuotedStatement> quotedStatementsOf(const Choice& choice, const Scan& scan, Pieces pieces) {
    std::vector<std::size_t> functions = choice.kernels;
    if (choice.main)
        functions.push_back(*choice.main);
    std::vector<QuotedStatement> statements(1);
    for (const std::size_t function : functions) {
        for (std::size_t at = pieces[function].first; at < pieces[function].end; ++at) {
            QuotedStatement& last = statements.back();
            if (scan.is(at, {";", "{", "}"})) {
                statements.emplace_back();
                continue;
            }
            last.key.append(scan[at]) += ' ';
            if (last.quote.size() < longestQuote)
                last.quote.append(last.quote.empty() || scan.touches(at) ? "" : " ") += scan[at];
            else if (!last.quote.ends_with("…"))
                last.quote += "…";
        }
    }
    std::erase_if(statements, [](const QuotedStatement& statement) { return statement.key.empty(); });
    return statements;
}

/// The first statement that `other` has less often; empty for none.
std::string firstNewIn(const std::vector<QuotedStatement>& statements, const std::vector<QuotedStatement>& other) {
    std::multiset<std::string> known;
    for (const QuotedStatement& statement : other)
        known.insert(statement.key);
    for (const QuotedStatement& statement : statements) {
        if (!known.extract(statement.key))
            return statement.quote;
    }
    return {};
}

std::string differenceOf(const Choice& later, const Choice& earlier, const Scan& scan, Pieces pieces) {
    const std::vector<QuotedStatement> now = quotedStatementsOf(later, scan, pieces);
    const std::vector<QuotedStatement> before = quotedStatementsOf(earlier, scan, pieces);
    if (const std::string added = firstNewIn(now, before); !added.empty())
        return formatted(" with \"{}\"", added);
    const std::string removed = firstNewIn(before, now);
    return removed.empty() ? "" : formatted(" without \"{}\"", removed);
}

} // namespace

std::vector<std::string> titlesOf(std::span<const Choice> choices, const Scan& scan, Pieces pieces) {
    const auto placeOf = [](const Choice* choice) { return std::pair(choice->kernels[0], choice->main); };
    std::vector<std::string> titles;
    for (const Choice& choice : choices) {
        std::string title = namesOf(choice, pieces);
        std::vector<const Choice*> versions;
        for (const Choice& other : choices) {
            if (namesOf(other, pieces) == title)
                versions.push_back(&other);
        }
        std::ranges::stable_sort(versions, {}, placeOf);
        const auto number = std::ranges::find(versions, &choice) - versions.begin();
        if (versions.size() > 1)
            title += formatted(", version {}{}", number + 1,
                               number == 0 ? "" : differenceOf(choice, *versions[number - 1], scan, pieces));
        titles.push_back(title + (choice.isWhole ? "" : " (incomplete)"));
    }
    return titles;
}

} // namespace kp::paste
