#include "manual/manual.h"

#include <QDir>
#include <QRegularExpression>
#include <QResource>
#include <algorithm>

namespace kp::gui {
namespace {

/// As GitHub makes it, since the pages' links are written for that.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

void readPage(const QString& page, std::vector<ManualSection>& sections) {
    QString pageTitle;
    bool isInCode = false;
    for (const QString& line : QString(QResource(":/docs/" + page).uncompressedData()).split('\n')) {
        isInCode ^= line.trimmed().startsWith("```");
        const bool isTop = pageTitle.isEmpty();
        if (isTop || (!isInCode && line.startsWith('#'))) {
            const QString title = line.section(' ', 1).remove('`');
            pageTitle = isTop ? title : pageTitle;
            sections.push_back(
                {page, isTop ? "" : anchorOf(title), title, pageTitle, "## " + line.section(' ', 1) + '\n'});
        } else {
            sections.back().markdown += line + '\n';
        }
    }
}

/// "race" is in "races", but not in "brace".
qsizetype countWordsStarting(const QString& text, const QString& start) {
    qsizetype count = 0;
    for (qsizetype at = -1; (at = text.indexOf(start, at + 1, Qt::CaseInsensitive)) >= 0;)
        count += at == 0 || !text[at - 1].isLetter();
    return count;
}

QString linkTo(const ManualSection& section) {
    return '[' + QString(section.title).replace('[', "\\[").replace(']', "\\]") + "](" + section.topic() + ')';
}

} // namespace

const std::vector<ManualSection>& manualSections() {
    static const std::vector<ManualSection> sections = [] {
        QStringList pages = QStringList{"window.md", "editor.md", "panes.md"} + QDir(":/docs").entryList({"*.md"});
        pages.removeDuplicates();
        std::vector<ManualSection> all;
        for (const QString& page : std::as_const(pages))
            readPage(page, all);
        return all;
    }();
    return sections;
}

const ManualSection* findManualSection(const QString& topic) {
    const auto found = std::ranges::find(manualSections(), topic, &ManualSection::topic);
    return found == manualSections().end() ? nullptr : &*found;
}

std::vector<const ManualSection*> searchManual(const QStringList& words) {
    // A word in the heading counts for more than any number in the text.
    constexpr qsizetype mostHitsInText = 9;
    std::vector<std::pair<qsizetype, const ManualSection*>> scored;
    for (const ManualSection& section : manualSections()) {
        qsizetype score = 0;
        const bool hasAll = std::ranges::all_of(words, [&](const QString& word) {
            const qsizetype hits = countWordsStarting(section.markdown, word);
            score += countWordsStarting(section.title, word) > 0 ? 2 * mostHitsInText : std::min(hits, mostHitsInText);
            return hits > 0;
        });
        if (hasAll)
            scored.emplace_back(score, &section);
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<const ManualSection*> found(scored.size());
    std::ranges::transform(scored, found.begin(), [](const auto& entry) { return entry.second; });
    return found;
}

QString markdownToShow(const ManualSection& section) {
    const std::vector<ManualSection>& all = manualSections();
    const auto next = all.begin() + (&section - all.data()) + 1;
    if (section.anchor.isEmpty()) {
        QString text = section.markdown + "\n### On this page\n\n";
        for (auto other = next; other != all.end() && other->page == section.page; ++other)
            text += "- " + linkTo(*other) + '\n';
        return text;
    }
    const bool hasNext = next != all.end() && next->page == section.page;
    return linkTo(*findManualSection(section.page)) + " ›\n\n" + section.markdown +
           (hasNext ? "\nNext: " + linkTo(*next) + '\n' : "");
}

QString manualContents() {
    QString text = "## The manual\n\n";
    for (const ManualSection& section : manualSections()) {
        if (section.anchor.isEmpty())
            text += "- " + linkTo(section) + '\n';
    }
    return text;
}

} // namespace kp::gui
