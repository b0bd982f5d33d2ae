#pragma once

#include <QString>
#include <vector>

// The pages of docs/, which are compiled into the window.
namespace kp::gui {

/// A heading and the text up to the next one.
struct ManualSection {
    QString page;   ///< "panes.md"
    QString anchor; ///< "launch-panel"; empty for the top of a page.
    QString title;
    QString pageTitle;
    QString markdown;

    /// As a link names it: "panes.md#launch-panel".
    QString topic() const { return anchor.isEmpty() ? page : page + '#' + anchor; }
};

/// Page by page, the window's pages first.
const std::vector<ManualSection>& manualSections();

/// Null where there is none.
const ManualSection* findManualSection(const QString& topic);

/// Those that have all the words, the best first.
std::vector<const ManualSection*> searchManual(const QStringList& words);

/// A section with links to its page, to the page's other sections and to the next one.
QString markdownToShow(const ManualSection& section);
/// A list of the pages.
QString manualContents();

} // namespace kp::gui
