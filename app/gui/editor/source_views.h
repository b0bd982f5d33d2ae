#pragma once

#include "model/source_file.h"

#include <QObject>
#include <QUndoGroup>
#include <map>

class QMenu;
class QTabWidget;
class QToolButton;

namespace kp::gui {

class CodeEditor;
class Document;
struct Tab;

/// An editor for each of the user's files: the document's source, and a tab for each other file that is open. Lines
/// count as in model/source_file.h, among the files of the last compile.
class SourceViews : public QObject {
    Q_OBJECT

public:
    /// `source` is a page of `tabs` already.
    SourceViews(Tab& tab, QTabWidget& tabs, CodeEditor& source);

    CodeEditor& source() const { return m_source; }
    /// The source's, and those that have been opened since.
    std::vector<CodeEditor*> editors() const;
    /// The one in front, else the source's.
    CodeEditor& current() const;
    Document& documentOf(const CodeEditor& editor) const;
    /// The files' undo histories. The active one is that of the file that the user was last busy with.
    QUndoGroup& histories() { return m_histories; }

    std::span<const SourceFile> files() const { return m_files; }
    /// -1 for a file that the last compile did not read.
    int fileOf(const CodeEditor& editor) const;
    /// The numbers of the others, in the order of the editor's CodeEditor::texts().
    std::vector<int> filesBesides(const CodeEditor& editor) const;
    /// A row counts from 0, as Scintilla does. 0 for a row of such a file.
    int lineAt(const CodeEditor& editor, int row) const;
    int cursorLine() const;
    /// "line 7 of kernels.cuh"
    std::string describe(int line) const;

    /// Brings the file to the front. Null where there is no such file.
    CodeEditor* show(int file);
    /// `name` is a SourceFile::name.
    CodeEditor* show(const std::string& name);
    void bringToFront(CodeEditor& editor);
    /// Also puts the cursor and the focus there.
    void goTo(int line);

Q_SIGNALS:
    /// An editor has been made. It lives as long as this object, and its file may leave and come back.
    void opened(kp::gui::CodeEditor& editor);
    /// Also when another file comes to the front.
    void cursorMoved();
    /// The files have other texts or numbers.
    void filesChanged();

private:
    /// Null where the file cannot be read.
    CodeEditor* open(const std::string& name);
    void addEditor(Document& file);
    void link(CodeEditor& editor, Document& document);
    void followCompile();
    void openNextFile();
    void labelTabs();
    void fillMenu();

    Tab& m_tab;
    QTabWidget& m_tabs;
    CodeEditor& m_source;
    QToolButton* m_more;
    QUndoGroup m_histories;
    std::vector<SourceFile> m_files;
    std::map<Document*, CodeEditor*> m_others;
    std::vector<Document*> m_documents; ///< Of m_files, by their numbers. Null for those that are not open.
};

} // namespace kp::gui
