#pragma once

#include "engine/problems.h"

#include <QWidget>
#include <functional>

class QMenu;
class QTabWidget;

namespace kp::gui {

class CodeEditor;
class FindBar;
class Formatter;
class Notice;
class SourceNavigation;
class SourceViews;

/// The tabs of the source, the set-up and the other files, kept in step with their documents, and the commands that
/// edit them.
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
    CodeEditor& currentEditor() const;

private:
    void addCodeActions(QMenu& menu);
    /// For the menu, and for the context menus of the editors. Its keys work only in those.
    void addEditorAction(QMenu& menu, const QString& text, const QKeySequence& keys, const std::function<void()>& act);
    void askForLine();
    void equipForCuda(CodeEditor& editor);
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
    SourceNavigation* m_navigation;
    Formatter* m_formatter;
    Notice* m_notice;
    QList<QAction*> m_editorActions;
};

} // namespace kp::gui
