#include "paste/repaired_text.h"

#include <algorithm>
#include <numeric>

namespace kp::paste {

namespace {

/// Enough to recognise a passage by.
std::string excerptOf(std::string_view text) {
    constexpr std::size_t longest = 2000;
    if (text.size() <= longest)
        return std::string(text);
    std::size_t end = longest;
    // It must not end inside a character of UTF-8.
    while ((text[end] & 0xC0) == 0x80)
        --end;
    return std::string(text.substr(0, end)) + "…";
}

} // namespace

RepairedText::RepairedText(std::string text, const PasteRequest& request)
    : m_request(&request), m_text(std::move(text)) {
    findLines();
    m_pastedLines.resize(m_lineStarts.size());
    std::iota(m_pastedLines.begin(), m_pastedLines.end(), 1);
}

int RepairedText::pastedLine(int line) const {
    return line <= 0 ? 0 : m_pastedLines[std::min<std::size_t>(line, m_pastedLines.size()) - 1];
}

bool RepairedText::apply(const std::vector<Change>& changes) {
    std::vector<TextEdit> edits;
    for (const Change& change : changes) {
        if (change.edits.empty())
            continue;
        Repair repair = describe(change);
        const bool isReversed = std::ranges::count(m_request->reversed, repair.key()) > 0;
        repair.isApplied = change.kind == Repair::Kind::Offered ? isReversed || m_request->takesOffers : !isReversed;
        if (repair.isApplied)
            edits.insert(edits.end(), change.edits.begin(), change.edits.end());
        if (repair.isApplied || std::ranges::count(m_repairs, repair.key(), &Repair::key) == 0)
            m_repairs.push_back(std::move(repair));
    }
    if (edits.empty())
        return false;
    replace(std::move(edits));
    return true;
}

void RepairedText::applyByLine(const std::string& message, const std::vector<TextEdit>& edits) {
    std::vector<Change> changes;
    for (const TextEdit& edit : edits) {
        if (changes.empty() || lineIndexAt(changes.back().edits.back().at) != lineIndexAt(edit.at))
            changes.push_back({.message = message});
        changes.back().edits.push_back(edit);
    }
    apply(changes);
}

void RepairedText::note(int line, std::string message) {
    const int pasted = pastedLine(line);
    m_repairs.push_back(
        {.kind = Repair::Kind::Note, .line = pasted, .lastLine = pasted, .message = std::move(message)});
}

void RepairedText::forgetRepairsIn(const std::set<int>& lines) {
    std::erase_if(m_repairs, [&](const Repair& repair) {
        return repair.isApplied && repair.line == repair.lastLine && lines.contains(repair.line);
    });
}

std::size_t RepairedText::lineIndexAt(std::size_t place) const {
    return std::ranges::upper_bound(m_lineStarts, place) - m_lineStarts.begin() - 1;
}

Repair RepairedText::describe(const Change& change) const {
    const std::size_t first = lineIndexAt(change.edits.front().at);
    const std::size_t last = lineIndexAt(change.edits.back().at + change.edits.back().length);
    const std::size_t begin = m_lineStarts[first];
    const std::size_t end = last + 1 < m_lineStarts.size() ? m_lineStarts[last + 1] - 1 : m_text.size();
    const std::string_view before = std::string_view(m_text).substr(begin, end - begin);
    std::vector<TextEdit> edits = change.edits;
    for (TextEdit& edit : edits)
        edit.at -= begin;
    return {.kind = change.kind,
            .line = m_pastedLines[first],
            .lastLine = m_pastedLines[last],
            .message = change.message,
            .before = excerptOf(before),
            .after = excerptOf(edited(before, edits))};
}

/// The lines that an edit brings take the pasted lines of those that it replaces, in order, and then repeat the last.
void RepairedText::replace(std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, &TextEdit::at);
    std::vector<int> pasted{m_pastedLines.front()};
    std::size_t line = 0;
    std::size_t done = 0;
    for (const TextEdit& edit : edits) {
        if (edit.at < done)
            continue;
        while (line < lineIndexAt(edit.at))
            pasted.push_back(m_pastedLines[++line]);
        done = edit.at + edit.length;
        const std::size_t last = lineIndexAt(done);
        for (auto breaks = std::ranges::count(edit.text, '\n'); breaks > 0; --breaks) {
            line = std::min(line + 1, last);
            pasted.push_back(m_pastedLines[line]);
        }
        line = last;
    }
    pasted.insert(pasted.end(), m_pastedLines.begin() + static_cast<std::ptrdiff_t>(line) + 1, m_pastedLines.end());
    m_pastedLines = std::move(pasted);
    m_text = edited(m_text, edits);
    findLines();
}

void RepairedText::findLines() {
    m_lineStarts = {0};
    for (std::size_t at = m_text.find('\n'); at != std::string::npos; at = m_text.find('\n', at + 1))
        m_lineStarts.push_back(at + 1);
}

} // namespace kp::paste
