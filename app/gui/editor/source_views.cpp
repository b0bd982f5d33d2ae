#include "editor/source_views.h"

#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "engine/tab.h"
#include "model/wording.h"

#include <QMenu>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace kp::gui {

SourceViews::SourceViews(Tab& tab, QTabWidget& tabs, CodeEditor& source)
    : QObject(&tabs), m_tab(tab), m_tabs(tabs), m_source(source), m_more(linkButton({})) {
    m_more->setObjectName("otherFiles");
    m_more->setToolTip("Look at a header or a further source");
    m_more->setMenu(new QMenu(m_more));
    m_more->setPopupMode(QToolButton::InstantPopup);
    tabs.setCornerWidget(m_more);
    m_more->hide();
    connect(&source, &CodeEditor::cursorPositionChanged, this, &SourceViews::cursorMoved);
    connect(&tabs, &QTabWidget::currentChanged, this, &SourceViews::cursorMoved);
    connect(&tab.liveCheck, &LiveCheck::otherFilesChanged, this, &SourceViews::followCompile);
}

std::vector<CodeEditor*> SourceViews::editors() const {
    std::vector<CodeEditor*> editors{&m_source};
    for (const auto& [name, editor] : m_others)
        editors.push_back(editor);
    return editors;
}

CodeEditor& SourceViews::current() const {
    for (const auto& [name, editor] : m_others) {
        if (editor == m_tabs.currentWidget())
            return *editor;
    }
    return m_source;
}

int SourceViews::fileOf(const CodeEditor& editor) const {
    for (const auto& [name, other] : m_others) {
        if (other == &editor) {
            const SourceFile* file = findNamed(m_files, name);
            return file ? static_cast<int>(file - m_files.data()) : -1;
        }
    }
    return 0;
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
    if (file > 0 && file >= std::ssize(m_files))
        return nullptr;
    CodeEditor& editor = file == 0 ? m_source : open(m_files[file]);
    m_tabs.setCurrentWidget(&editor);
    return &editor;
}

CodeEditor* SourceViews::show(const std::string& name) {
    if (name.empty())
        return show(0);
    const SourceFile* file = findNamed(m_files, name);
    return file ? show(static_cast<int>(file - m_files.data())) : nullptr;
}

void SourceViews::goTo(int line) {
    if (CodeEditor* editor = show(fileNumberOf(line)))
        editor->goTo(ownLineOf(line));
}

CodeEditor& SourceViews::open(const SourceFile& file) {
    CodeEditor*& editor = m_others[file.name];
    const bool isNew = editor == nullptr;
    if (isNew) {
        editor = new CodeEditor(Language::Cuda);
        editor->setObjectName("file." + qt(file.name));
        editor->setAccessibleName(qt(file.name));
        editor->setReadOnly(true);
        editor->showText(file.text);
        editor->setCursorPosition(0, 0);
        const int page = m_tabs.addTab(editor, withoutMnemonics(qt(file.name)));
        m_tabs.setTabToolTip(page, "Read-only. Save it in another editor, and it is compiled again");
        connect(editor, &CodeEditor::cursorPositionChanged, this, &SourceViews::cursorMoved);
    }
    m_tabs.setTabVisible(m_tabs.indexOf(editor), true);
    if (isNew)
        Q_EMIT opened(*editor);
    return *editor;
}

void SourceViews::followCompile() {
    m_files = m_tab.liveCheck.files();
    for (const auto& [name, editor] : m_others) {
        if (const SourceFile* file = findNamed(m_files, name)) {
            editor->showText(file->text);
            continue;
        }
        if (m_tabs.currentWidget() == editor)
            m_tabs.setCurrentWidget(&m_source);
        m_tabs.setTabVisible(m_tabs.indexOf(editor), false);
    }
    fillMenu();
    Q_EMIT filesChanged();
}

void SourceViews::fillMenu() {
    m_more->menu()->clear();
    for (const SourceFile& file : m_files) {
        if (!file.name.empty())
            m_more->menu()->addAction(withoutMnemonics(qt(file.name)), this, [this, name = file.name] { show(name); });
    }
    m_more->setText(qt(counted(m_more->menu()->actions().size(), "more file")));
    m_more->setVisible(!m_more->menu()->isEmpty());
}

} // namespace kp::gui
