#pragma once

#include "editor/languages.h"
#include "model/finding.h"

#include <Qsci/qsciscintilla.h>
#include <functional>

namespace kp::gui {

/// An editor for one half of a playground. It keeps no history of its own: the document does.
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

    void toggleComment();
    /// Makes one edited() of all that `changes` does, so that it is one step of the history and is checked once.
    void editAtOnce(const std::function<void()>& changes);
    /// What is edited from now on is a new step of the history.
    void beginGesture() { ++m_gesture; }

    /// Scintilla's numbers of the squiggles.
    enum Indicator { ErrorSquiggle = 8, WarningSquiggle };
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

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void announceEdit();
    void styleUpToCursor();
    bool completionAddsNothing() const;
    void applyColours();
    void fitMargin();
    void drawFindings();
    void drawSquiggle(const Finding& finding);

    Language m_language;
    std::vector<Finding> m_findings;
    int m_gesture = 0;
    bool m_wasTyping = false;
    bool m_tabLeaves = false; ///< Instead of indenting: right after Esc, or after Tab has brought the focus here.
    bool m_isQuiet = false;   ///< Changes of the text are not announced.
};

} // namespace kp::gui
