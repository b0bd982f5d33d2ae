#pragma once

#include "engine/problems.h"

#include <QWidget>

class QMenu;
class QTabWidget;

namespace kp::gui {

class CodeEditor;
class FindBar;
class SourceViews;

/// The Source and Set-up tabs, kept in step with the document, and the commands that edit them.
class EditorPane : public QWidget {
public:
    explicit EditorPane(Tab& tab);

    void addEditActions(QMenu& menu);
    void addZoomActions(QMenu& menu);

    int zoom() const;
    void setZoom(int steps);

    /// Puts the cursor on the problem's line.
    void reveal(const Problem& problem);
    void focusSource();
    SourceViews& views() const { return *m_views; }

private:
    CodeEditor& currentEditor() const;
    void showDocument();
    void takeSourceEdit(const QString& gesture);
    void addPasteViews();
    void adopt(CodeEditor& editor);
    void markSource();
    void markSetup();

    Tab& m_tab;
    CodeEditor* m_source;
    CodeEditor* m_setup;
    QTabWidget* m_tabs;
    FindBar* m_findBar;
    SourceViews* m_views;
};

} // namespace kp::gui
