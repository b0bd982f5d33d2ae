#pragma once

#include "editor/languages.h"
#include "model/finding.h"

#include <Qsci/qsciscintilla.h>
#include <functional>
#include <optional>

namespace kp::gui {

struct Colours;

/// An editor for one half of a playground, or for another of its files. It keeps no history of its own: the document
/// does.
class CodeEditor : public QsciScintilla {
    Q_OBJECT

public:
    explicit CodeEditor(Language language);

    /// Replaces only what differs, so that the view stays where it is.
    void showText(const std::string& text);
    /// Squiggles, margin marks and inline messages for those that have a line.
    void showFindings(std::vector<Finding> findings);
    /// Both count from 1; without a column, the cursor goes to the line's first word.
    void goTo(int line, int column = 0);

    void goToOffset(std::size_t offset);

    /// The text as UTF-8, valid until the next edit. Offsets count in this.
    std::string_view bytes() const;
    std::size_t caret() const;
    /// Of the character at a point of the viewport.
    std::optional<std::size_t> offsetAt(const QPoint& point) const;
    void moveCaret(std::size_t offset);
    void replaceBytes(std::size_t from, std::size_t to, std::string_view text);
    /// Its own text, and then those of the playground's other files.
    std::vector<std::string_view> texts() const;
    void setOtherTexts(std::function<std::vector<std::string_view>()> others) { m_otherTexts = std::move(others); }
    /// The worst of those that are marked at the caret's line; null for none.
    const Finding* findingAtCaret() const;

    // These act on the lines of the selection, or else on that of the caret.
    void toggleComment();
    void moveLinesUp();
    void moveLinesDown();
    void duplicateLines();
    /// Makes one edited() of all that `changes` does, so that it is one step of the history and is checked once.
    void editAtOnce(const std::function<void()>& changes);
    /// What is edited from now on is a new step of the history.
    void beginGesture() { ++m_gesture; }

    void setProfileMarginWidth(int pixels);

    /// Scintilla's numbers of the squiggles, and of the unseen mark on a closing bracket that the editor has added.
    enum Indicator { ErrorSquiggle = 8, WarningSquiggle, AddedCloser };
    /// Those of the margins and the markers, which the stepper and the profile share with the findings.
    enum Margin { BreakpointMargin, MarkMargin, LineNumberMargin, ProfileMargin };
    enum Marker {
        WarningMarker,
        ErrorMarker,
        BreakpointMarker,
        ConditionMarker,
        StepArrowMarker,
        StepLineMarker,
        LinkedLineMarker
    };

Q_SIGNALS:
    /// Not for showText().
    void edited(const QString& gesture);
    /// Esc was pressed with no list of completions to close.
    void escaped();
    /// After every key, with what it typed.
    void keyHandled(const QString& typed);
    void clicked();
    /// By a click with Ctrl, which has put the caret there.
    void definitionWanted();
    void signatureWanted();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void announceEdit();
    /// Returns whether the text has changed.
    bool changeQuietly(const std::function<void()>& changes);
    /// The first and the last, from 0.
    std::pair<int, int> selectedRows() const;
    /// Counted from the top of the view, with the rows of inline messages.
    long caretRow() const;
    void styleUpToCursor();
    bool completionAddsNothing() const;
    void applyColours();
    void fitMargin();
    void drawFindings();
    void drawMessages();
    void drawSquiggle(const Finding& finding);

    Language m_language;
    const Colours* m_theme = nullptr; ///< The one that it is coloured in.
    std::vector<Finding> m_findings;
    std::function<std::vector<std::string_view>()> m_otherTexts;
    int m_gesture = 0;
    bool m_wasTyping = false;
    bool m_tabLeaves = false; ///< Instead of indenting: right after Esc, or after Tab has brought the focus here.
    bool m_isQuiet = false;   ///< Changes of the text are not announced.
    bool m_changedQuietly = false;
};

} // namespace kp::gui
