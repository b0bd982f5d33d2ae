#pragma once

#include "paste/paste.h"
#include "syntax/text_edits.h"

#include <set>

namespace kp::paste {

/// What becomes one Repair. Its edits are in order.
struct Change {
    std::string message;
    std::vector<TextEdit> edits;
    Repair::Kind kind = Repair::Kind::Made;
};

/// A pasted text under repair. It lists every change, and knows where each of its lines was pasted.
class RepairedText {
public:
    /// `text` has "\n" line ends. `request` must outlive this.
    RepairedText(std::string text, const PasteRequest& request);

    const std::string& text() const { return m_text; }
    const std::vector<Repair>& repairs() const { return m_repairs; }
    const std::vector<int>& pastedLines() const { return m_pastedLines; }
    int pastedLine(int line) const;

    /// Places count in the text as it is now. A repair that the request declines, and an offer that it does not
    /// take, are only listed. Returns whether any change was applied.
    bool apply(const std::vector<Change>& changes);
    /// Makes a repair of each line's edits.
    void applyByLine(const std::string& message, const std::vector<TextEdit>& edits);
    void note(int line, std::string message);
    /// Drops the repairs that lie within these pasted lines, which have turned out to be no code.
    void forgetRepairsIn(const std::set<int>& lines);

private:
    std::size_t lineIndexAt(std::size_t place) const;
    Repair describe(const Change& change) const;
    void replace(std::vector<TextEdit> edits);
    void findLines();

    const PasteRequest* m_request;
    std::string m_text;
    std::vector<std::size_t> m_lineStarts;
    std::vector<int> m_pastedLines; ///< For each line, as m_lineStarts is.
    std::vector<Repair> m_repairs;
};

} // namespace kp::paste
