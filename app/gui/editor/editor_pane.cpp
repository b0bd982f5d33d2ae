#include "editor/editor_pane.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "editor/code_hints.h"
#include "editor/find_bar.h"
#include "editor/formatter.h"
#include "editor/source_navigation.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "paste/paste_bar.h"
#include "paste/repairs_pane.h"
#include "platform/format.h"
#include "syntax/lexer.h"
#include "syntax/text.h"
#include "window/notice.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QTabWidget>
#include <QVBoxLayout>
#include <map>

namespace kp::gui {
namespace {

/// Stands at the second line of a finding that has two, and points to the first.
Finding counterpartOf(const Finding& finding) {
    const char* role = finding.kind == FindingKind::Race ? "the other access of the race" : "part of the problem";
    std::string message = formatted("{} in line {}", role, finding.line);
    if (finding.file != finding.otherFile)
        message += " of " + (finding.file.empty() ? "the source" : finding.file);
    return {.kind = finding.kind,
            .severity = finding.severity,
            .message = std::move(message),
            .line = finding.otherLine,
            .file = finding.otherFile};
}

bool isOnClipboard(const QString& text) {
    const QClipboard* clipboard = QGuiApplication::clipboard();
    const QString words = text.simplified();
    return words.size() > 1 &&
           (words == clipboard->text().simplified() || words == clipboard->text(QClipboard::Selection).simplified());
}

void addWordsForEmpty(CodeEditor& editor) {
    QLabel* words = wrappingLabel("Write a __global__ function here, or paste a post from a forum.\n"
                                  "Its launch and buffers are made for you.",
                                  "dim");
    words->setAlignment(Qt::AlignCenter);
    words->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QVBoxLayout(editor.viewport()))->addWidget(words);
    QObject::connect(&editor, &CodeEditor::textChanged, words,
                     [&editor, words] { words->setVisible(editor.length() == 0); });
}

} // namespace

EditorPane::EditorPane(Tab& tab)
    : m_tab(tab), m_source(new CodeEditor(Language::Cuda)), m_setup(new CodeEditor(Language::Toml)),
      m_tabs(new QTabWidget), m_findBar(new FindBar(*m_source)), m_views(new SourceViews(tab, *m_tabs, *m_source)),
      m_navigation(new SourceNavigation(*m_views)), m_formatter(new Formatter(this)),
      m_notice(new Notice("editorNotice")) {
    m_source->setObjectName("source");
    m_source->setAccessibleName("CUDA source");
    m_setup->setObjectName("setupText");
    m_setup->setAccessibleName("Set-up as TOML");
    m_tabs->addTab(m_source, "Source");
    m_tabs->addTab(m_setup, "Set-up");
    m_tabs->setIconSize({14, 14});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(m_notice);
    layout->addWidget(m_findBar);
    addPasteViews();
    addWordsForEmpty(*m_source);

    connect(m_source, &CodeEditor::edited, this, &EditorPane::takeSourceEdit);
    connect(m_setup, &CodeEditor::edited, this,
            [this](const QString& gesture) { m_tab.document.editSetupText(m_setup->text().toStdString(), gesture); });
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { m_findBar->setEditor(currentEditor()); });
    adopt(*m_source);
    adopt(*m_setup);
    equipForCuda(*m_source);
    connect(m_navigation, &SourceNavigation::told, this, [this](const QString& text) { m_notice->tell(text); });
    connect(m_formatter, &Formatter::failed, this, [this](const QString& text) { m_notice->warn(text); });
    connect(m_views, &SourceViews::opened, this, [this](CodeEditor& editor) {
        editor.zoomTo(zoom());
        editor.addActions(m_editorActions);
        adopt(editor);
        equipForCuda(editor);
        markSource();
    });

    connect(&tab.document, &Document::changed, this, &EditorPane::showDocument);
    connect(&tab.document, &Document::replaced, this, [this] {
        showDocument();
        m_source->showFindings({});
        m_setup->setCursorPosition(0, 0);
        m_source->setCursorPosition(0, 0);
        m_source->setScrollWidth(1);
        focusSource();
    });
    // Between two compiles, Scintilla moves the marks along with the text.
    connect(&tab.liveCheck, &LiveCheck::compiled, this, &EditorPane::markSource);
    connect(&tab.runner, &Runner::outcomeChanged, this, &EditorPane::markSource);
    connect(&tab.runner, &Runner::outcomeChanged, this, &EditorPane::markSetup);
    // Queued, because Scintilla must not be changed while it reports an edit.
    connect(&tab.liveCheck, &LiveCheck::checked, this, &EditorPane::markSetup, Qt::QueuedConnection);
}

void EditorPane::adopt(CodeEditor& editor) {
    connect(&editor, &CodeEditor::escaped, m_findBar, &QWidget::hide);
    connect(&editor, &CodeEditor::SCN_ZOOM, this,
            [this, &editor] { setZoom(static_cast<int>(editor.SendScintilla(CodeEditor::SCI_GETZOOM))); });
}

void EditorPane::equipForCuda(CodeEditor& editor) {
    new CodeHints(editor);
    connect(&editor, &CodeEditor::definitionWanted, m_navigation, &SourceNavigation::goToDefinition);
    connect(&editor, &CodeEditor::keyHandled, m_notice, &QWidget::hide);
}

void EditorPane::takeSourceEdit(const QString& gesture) {
    const bool wasEmpty = trimmed(m_tab.document.source()).empty();
    m_tab.document.editSource(m_source->text().toStdString(), gesture);
    if (wasEmpty && isOnClipboard(m_source->text()))
        m_tab.paster.readSource();
}

void EditorPane::addPasteViews() {
    Paster& paster = m_tab.paster;
    auto* repairs = new RepairsPane(paster, [this](int line) {
        const std::vector<int>& lines = m_tab.paster.paste()->pastedLines;
        focusSource();
        m_source->goTo(static_cast<int>(std::ranges::lower_bound(lines, line) - lines.begin()) + 1);
    });
    const int page = m_tabs->addTab(repairs, "Repairs");
    m_tabs->setTabVisible(page, false);
    static_cast<QVBoxLayout*>(layout())->insertWidget(
        0, new PasteBar(paster, m_tab.liveCheck, [this, page] { m_tabs->setCurrentIndex(page); }));
    connect(&paster, &Paster::changed, this, [this, page] {
        const Paste* paste = m_tab.paster.paste();
        const bool hasRepairs = paste && !paste->repairs.empty();
        if (!hasRepairs && m_tabs->currentIndex() == page)
            focusSource();
        m_tabs->setTabVisible(page, hasRepairs);
    });
    // The kernel may lie far down, below the post's words.
    connect(&paster, &Paster::arrived, this, [this] {
        const std::vector<Token> tokens = lex(m_tab.document.source());
        const auto kernel = std::ranges::find(tokens, "__global__", &Token::text);
        if (kernel != tokens.end() && !m_tab.paster.paste()->repairs.empty()) {
            m_source->setCursorPosition(kernel->line - 1, 0);
            m_source->setFirstVisibleLine(std::max(0, kernel->line - 3));
        }
    });
}

void EditorPane::addEditorAction(QMenu& menu, const QString& text, const QKeySequence& keys,
                                 const std::function<void()>& act) {
    QAction* action = menu.addAction(text, keys, this, act);
    // A table or a field that has the focus keeps these keys for itself.
    action->setShortcutContext(Qt::WidgetShortcut);
    m_editorActions += action;
    m_source->addAction(action);
}

void EditorPane::addEditActions(QMenu& menu) {
    const auto addCommand = [&](const QString& text, const QKeySequence& keys, void (CodeEditor::*command)()) {
        addEditorAction(menu, text, keys, [this, command] {
            currentEditor().beginGesture();
            (currentEditor().*command)();
            currentEditor().beginGesture();
        });
    };
    addCommand("Cu&t", QKeySequence::Cut, &CodeEditor::cut);
    addCommand("&Copy", QKeySequence::Copy, &CodeEditor::copy);
    addCommand("&Paste", QKeySequence::Paste, &CodeEditor::paste);
    addCommand("Toggle co&mment", QKeySequence("Ctrl+/"), &CodeEditor::toggleComment);
    addCommand("&Duplicate line", QKeySequence("Ctrl+D"), &CodeEditor::duplicateLines);
    addCommand("Move line up", QKeySequence("Alt+Up"), &CodeEditor::moveLinesUp);
    addCommand("Move line do&wn", QKeySequence("Alt+Down"), &CodeEditor::moveLinesDown);
    m_setup->addActions(m_editorActions);
    addCodeActions(menu);
    menu.addSeparator();
    menu.addAction("Go to &line…", QKeySequence("Ctrl+L"), this, &EditorPane::askForLine);
    menu.addAction("&Find…", QKeySequence::Find, this, [this] { m_findBar->open(false); });
    menu.addAction("R&eplace…", QKeySequence("Ctrl+H"), this, [this] { m_findBar->open(true); });
    menu.addAction("Find &next", QKeySequence("F3"), this, [this] { m_findBar->findNext(); });
    menu.addAction("Find pre&vious", QKeySequence("Shift+F3"), this, [this] { m_findBar->findPrevious(); });
}

void EditorPane::addCodeActions(QMenu& menu) {
    addEditorAction(menu, "Form&at", QKeySequence("Ctrl+Shift+I"), [this] {
        CodeEditor& editor = m_views->current();
        m_formatter->format(editor, qt(m_views->documentOf(editor).folder()));
    });
    addEditorAction(menu, "&Go to definition", QKeySequence("F12"), [this] { m_navigation->goToDefinition(); });
    addEditorAction(menu, "Go &back", QKeySequence("Alt+Left"), [this] { m_navigation->goBack(); });
}

void EditorPane::askForLine() {
    CodeEditor& editor = currentEditor();
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Go to line");
    dialog->setLabelText(QString("Line, from 1 to %1:").arg(editor.lines()));
    dialog->setIntRange(1, editor.lines());
    dialog->setIntValue(static_cast<int>(editor.SendScintilla(CodeEditor::SCI_LINEFROMPOSITION, editor.caret())) + 1);
    connect(dialog, &QInputDialog::intValueSelected, this, [this, &editor](int line) {
        m_tabs->setCurrentWidget(&editor);
        editor.goTo(line);
    });
    dialog->open();
}

void EditorPane::addZoomActions(QMenu& menu) {
    menu.addAction("Zoom &in", this, [this] { setZoom(zoom() + 1); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    menu.addAction("Zoom &out", QKeySequence("Ctrl+-"), this, [this] { setZoom(zoom() - 1); });
    menu.addAction("&Normal size", QKeySequence("Ctrl+0"), this, [this] { setZoom(0); });
}

int EditorPane::zoom() const { return static_cast<int>(m_source->SendScintilla(CodeEditor::SCI_GETZOOM)); }

void EditorPane::setZoom(int steps) {
    const int allowed = std::clamp(steps, -4, 20);
    for (CodeEditor* editor : m_tabs->findChildren<CodeEditor*>()) {
        if (editor->SendScintilla(CodeEditor::SCI_GETZOOM) != allowed)
            editor->zoomTo(allowed);
    }
}

void EditorPane::reveal(const Problem& problem) {
    if (problem.place != Problem::Place::Source)
        m_tabs->setCurrentWidget(m_setup);
    else if (!m_views->show(problem.finding.file))
        return;
    currentEditor().goTo(problem.finding.line, problem.finding.column);
}

void EditorPane::focusSource() {
    m_tabs->setCurrentWidget(m_source);
    m_source->setFocus();
}

CodeEditor& EditorPane::currentEditor() const {
    return m_tabs->currentWidget() == m_setup ? *m_setup : m_views->current();
}

void EditorPane::showDocument() {
    m_source->showText(m_tab.document.source());
    m_setup->showText(m_tab.document.setupText());
}

void EditorPane::markSource() {
    std::map<std::string, std::vector<Finding>> byFile;
    for (const Problem& problem : problemsOf(m_tab)) {
        const Finding& finding = problem.finding;
        if (problem.place != Problem::Place::Source || problem.isOutdated)
            continue;
        byFile[finding.file].push_back(finding);
        if (finding.otherLine > 0 && (finding.otherLine != finding.line || finding.otherFile != finding.file))
            byFile[finding.otherFile].push_back(counterpartOf(finding));
    }
    for (CodeEditor* editor : m_views->editors()) {
        if (const int line = m_views->lineAt(*editor, 0))
            editor->showFindings(std::move(byFile[fileNameOf(line, m_tab.liveCheck.files())]));
    }
}

void EditorPane::markSetup() {
    std::vector<Finding> findings;
    for (const Problem& problem : problemsOf(m_tab)) {
        const bool isInSetup = problem.place == Problem::Place::SetupText || problem.place == Problem::Place::Field;
        if (isInSetup && !problem.isOutdated)
            findings.push_back(problem.finding);
    }
    m_setup->showFindings(std::move(findings));
    m_tabs->setTabIcon(1, m_tab.document.setupParses() ? QIcon() : themedIcon("error", &Colours::error));
}

} // namespace kp::gui
