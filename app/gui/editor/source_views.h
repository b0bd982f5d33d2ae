#pragma once

#include "model/source_file.h"

#include <QObject>
#include <map>

class QMenu;
class QTabWidget;
class QToolButton;

namespace kp::gui {

class CodeEditor;
struct Tab;

/// An editor for each of the user's files: the document's source, and a read-only tab for any other file of the last
/// compile that has been asked for. Lines count as in model/source_file.h, among the files of that compile.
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

    /// -1 for a file that the last compile did not read.
    int fileOf(const CodeEditor& editor) const;
    /// A row counts from 0, as Scintilla does. 0 for a row of such a file.
    int lineAt(const CodeEditor& editor, int row) const;
    int cursorLine() const;
    /// "line 7 of kernels.cuh"
    std::string describe(int line) const;

    /// Brings the file to the front. Null where there is no such file.
    CodeEditor* show(int file);
    /// `name` is a SourceFile::name.
    CodeEditor* show(const std::string& name);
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
    CodeEditor& open(const SourceFile& file);
    void followCompile();
    void fillMenu();

    Tab& m_tab;
    QTabWidget& m_tabs;
    CodeEditor& m_source;
    QToolButton* m_more;
    std::vector<SourceFile> m_files;
    std::map<std::string, CodeEditor*> m_others; ///< By SourceFile::name.
};

} // namespace kp::gui
