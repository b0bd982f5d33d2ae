#include "editor/source_views.h"

#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "engine/tab.h"
#include "model/wording.h"

#include <QMenu>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>
#include <QToolButton>
#include <QUndoStack>
#include <numeric>

namespace kp::gui {
namespace {

/// A playground with no more other files than this has them all open. More would crowd the tabs.
constexpr std::size_t mostFilesOpenedUnasked = 4;
constexpr std::size_t mostBytesOpenedUnasked = 100'000;

} // namespace

SourceViews::SourceViews(Tab& tab, QTabWidget& tabs, CodeEditor& source)
    : QObject(&tabs), m_tab(tab), m_tabs(tabs), m_source(source), m_more(linkButton({})) {
    m_more->setObjectName("otherFiles");
    m_more->setToolTip("Open a header or a further source");
    m_more->setMenu(new QMenu(m_more));
    tabs.setCornerWidget(m_more);
    m_more->hide();
    link(source, tab.document);
    QUndoStack& history = tab.document.history();
    m_histories.setActiveStack(&history);
    // The panel and the fixes edit the playground too, whichever file is in front.
    connect(&history, &QUndoStack::indexChanged, this, [this, &history] { m_histories.setActiveStack(&history); });
    connect(&tabs, &QTabWidget::currentChanged, this, [this] {
        m_histories.setActiveStack(&documentOf(current()).history());
        Q_EMIT cursorMoved();
    });
    connect(&tab.liveCheck, &LiveCheck::otherFilesChanged, this, &SourceViews::followCompile);
    connect(&tab.otherFiles, &OtherFiles::added, this, &SourceViews::addEditor);
    connect(&tab.otherFiles, &OtherFiles::changed, this, &SourceViews::labelTabs);
    // After Save as, the same names may stand for the files of another folder.
    connect(&tab.document, &Document::saved, this, &SourceViews::followCompile);
}

std::vector<CodeEditor*> SourceViews::editors() const {
    std::vector<CodeEditor*> editors{&m_source};
    for (const auto& [document, editor] : m_others)
        editors.push_back(editor);
    return editors;
}

CodeEditor& SourceViews::current() const {
    for (const auto& [document, editor] : m_others) {
        if (editor == m_tabs.currentWidget())
            return *editor;
    }
    return m_source;
}

Document& SourceViews::documentOf(const CodeEditor& editor) const {
    for (const auto& [document, other] : m_others) {
        if (other == &editor)
            return *document;
    }
    return m_tab.document;
}

int SourceViews::fileOf(const CodeEditor& editor) const {
    if (&editor == &m_source)
        return 0;
    const auto found = std::ranges::find(m_documents, &documentOf(editor));
    return found == m_documents.end() ? -1 : static_cast<int>(found - m_documents.begin());
}

std::vector<int> SourceViews::filesBesides(const CodeEditor& editor) const {
    std::vector<int> numbers(m_files.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::erase(numbers, fileOf(editor));
    return numbers;
}

int SourceViews::lineAt(const CodeEditor& editor, int row) const {
    const int file = fileOf(editor);
    return file < 0 ? 0 : lineInFileNumber(file, row + 1);
}

int SourceViews::cursorLine() const {
    int row = 0;
    int column = 0;
    current().getCursorPosition(&row, &column);
    return lineAt(current(), row);
}

std::string SourceViews::describe(int line) const { return describeLine(line, m_files); }

CodeEditor* SourceViews::show(int file) {
    CodeEditor* editor = file == 0 ? &m_source : file < std::ssize(m_files) ? open(m_files[file].name) : nullptr;
    if (editor)
        bringToFront(*editor);
    return editor;
}

CodeEditor* SourceViews::show(const std::string& name) {
    if (name.empty())
        return show(0);
    const SourceFile* file = findNamed(m_files, name);
    return file ? show(static_cast<int>(file - m_files.data())) : nullptr;
}

void SourceViews::bringToFront(CodeEditor& editor) {
    m_tabs.setTabVisible(m_tabs.indexOf(&editor), true);
    m_tabs.setCurrentWidget(&editor);
}

void SourceViews::goTo(int line) {
    if (CodeEditor* editor = show(fileNumberOf(line)))
        editor->goTo(ownLineOf(line));
}

CodeEditor* SourceViews::open(const std::string& name) {
    try {
        return m_others.at(&m_tab.otherFiles.open(std::string(name)));
    } catch (const InputError&) {
        return nullptr; // It has gone since the compile, and the next one will say so.
    }
}

void SourceViews::addEditor(Document& file) {
    auto* editor = m_others[&file] = new CodeEditor(Language::Cuda);
    const QString name = qt(m_tab.otherFiles.nameOf(file));
    editor->setObjectName("file." + name);
    editor->setAccessibleName(name);
    const auto showFromTop = [editor, &file] {
        editor->showText(file.source());
        editor->setCursorPosition(0, 0);
    };
    showFromTop();
    m_tabs.addTab(editor, {});
    link(*editor, file);
    connect(editor, &CodeEditor::edited, this, [this, editor, &file](const QString& gesture) {
        m_histories.setActiveStack(&file.history());
        file.editSource(std::string(editor->bytes()), gesture);
    });
    connect(&file, &Document::changed, editor, [editor, &file] { editor->showText(file.source()); });
    connect(&file, &Document::replaced, editor, showFromTop);
    for (std::size_t number = 1; number < m_files.size(); ++number)
        m_documents[number] = m_tab.otherFiles.find(m_files[number].name);
    labelTabs();
    Q_EMIT opened(*editor);
}

void SourceViews::link(CodeEditor& editor, Document& document) {
    m_histories.addStack(&document.history());
    connect(&editor, &CodeEditor::cursorPositionChanged, this, &SourceViews::cursorMoved);
    connect(&editor, &CodeEditor::clicked, this,
            [this, &document] { m_histories.setActiveStack(&document.history()); });
    editor.setOtherTexts([this, &editor] {
        std::vector<std::string_view> texts;
        for (const int file : filesBesides(editor))
            texts.emplace_back(m_documents[file] ? m_documents[file]->source() : m_files[file].text);
        return texts;
    });
}

void SourceViews::followCompile() {
    m_files = m_tab.liveCheck.files();
    m_documents.clear();
    for (const SourceFile& file : m_files)
        m_documents.push_back(file.name.empty() ? &m_tab.document : m_tab.otherFiles.find(file.name));
    labelTabs();
    QTimer::singleShot(0, this, &SourceViews::openNextFile);
    Q_EMIT filesChanged();
}

/// One at a time, so that the window goes on answering.
void SourceViews::openNextFile() {
    const bool opensAll = m_files.size() <= 1 + mostFilesOpenedUnasked;
    for (std::size_t number = 1; number < m_files.size(); ++number) {
        const bool wasOpen = m_documents[number] != nullptr;
        const bool isWanted = wasOpen || (opensAll && m_files[number].text.size() <= mostBytesOpenedUnasked);
        // Asking for one that is open tells OtherFiles the name that the compiler has for it.
        if (isWanted && open(m_files[number].name) && !wasOpen)
            return QTimer::singleShot(1, this, &SourceViews::openNextFile);
    }
}

/// A file that the playground no longer uses keeps its tab for as long as it has unsaved edits.
void SourceViews::labelTabs() {
    for (const auto& [document, editor] : m_others) {
        const int page = m_tabs.indexOf(editor);
        const bool isShown = fileOf(*editor) >= 0 || document->isEdited();
        const QString label =
            withoutMnemonics(qt(m_tab.otherFiles.nameOf(*document))) + (document->isEdited() ? " •" : "");
        if (!isShown && m_tabs.currentIndex() == page)
            m_tabs.setCurrentWidget(&m_source);
        if (m_tabs.isTabVisible(page) != isShown || m_tabs.tabText(page) != label) {
            m_tabs.setTabVisible(page, isShown);
            m_tabs.setTabText(page, label);
        }
    }
    fillMenu();
}

void SourceViews::fillMenu() {
    QStringList names;
    for (std::size_t number = 1; number < m_files.size(); ++number) {
        if (!m_documents[number])
            names += qt(m_files[number].name);
    }
    // Later, because choosing an entry leads here.
    for (QAction* old : m_more->menu()->actions()) {
        m_more->menu()->removeAction(old);
        old->deleteLater();
    }
    for (const QString& name : std::as_const(names))
        m_more->menu()->addAction(withoutMnemonics(name), this, [this, name] { show(name.toStdString()); });
    m_more->setText(qt(counted(names.size(), "more file")));
    m_more->setVisible(!names.isEmpty());
}

} // namespace kp::gui
