#include "assembly/assembly_pane.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "assembly/listing_view.h"
#include "compile/disassembler.h"
#include "doctor/diagnosis.h"
#include "editor/code_editor.h"
#include "editor/source_views.h"
#include "engine/tab.h"
#include "model/wording.h"
#include "platform/format.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

namespace kp::gui {
namespace {

enum ListingKind { Ptx, Sass };

bool lacksDisassembler() {
    try {
        findDisassembler();
        return false;
    } catch (const Unavailable&) {
        return true;
    }
}

} // namespace

AssemblyPane::AssemblyPane(Tab& tab, SourceViews& sources, std::function<void(const Trouble&)> offerTool)
    : m_tab(tab), m_sources(sources), m_offerTool(std::move(offerTool)), m_toggle(new QAction("PT&X and SASS", this)),
      m_tabs(new QTabBar), m_status(plainLabel({}, "dim")), m_failure(wrappingLabel()), m_view(new ListingView) {
    m_toggle->setObjectName("assembly");
    m_toggle->setCheckable(true);
    m_toggle->setShortcut(QKeySequence("Ctrl+Shift+A"));
    m_tabs->setObjectName("listingTabs");
    m_tabs->addTab("PTX");
    m_tabs->addTab("SASS");
    m_tabs->setTabToolTip(Ptx, "The compiler's portable assembly");
    m_tabs->setTabToolTip(Sass, "The machine code that a GPU runs");
    m_status->setObjectName("listingStatus");
    m_status->setMinimumWidth(1);
    m_failure->setObjectName("listingFailure");
    m_failure->setMargin(8);
    m_failure->hide();
    m_view->setObjectName("listing");
    m_view->setAccessibleName("Compiled code");
    QToolButton* close = iconButton("close", "Close this pane. The View menu brings it back");
    close->setFocusPolicy(Qt::NoFocus);

    auto* bar = new QFrame;
    bar->setProperty("role", "titleBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(0, 0, 4, 0);
    row->addWidget(m_tabs);
    row->addWidget(m_status, 1);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(bar);
    column->addWidget(m_failure);
    column->addWidget(m_view, 1);
    hide();

    connect(m_toggle, &QAction::toggled, this, &AssemblyPane::setOpen);
    connect(close, &QToolButton::clicked, m_toggle, &QAction::toggle);
    connect(m_tabs, &QTabBar::currentChanged, this, &AssemblyPane::refresh);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &AssemblyPane::refresh);
    connect(&tab.services, &Services::compilerReplaced, this, [this] {
        m_listed.clear();
        refresh();
    });
    connect(&sources, &SourceViews::cursorMoved, this, &AssemblyPane::linkCursorOfSource);
    connect(m_view, &QsciScintilla::cursorPositionChanged, this, [this](int shownRow) {
        if (m_view->hasFocus())
            link(m_view->sourceLineOf(shownRow), false);
    });
}

void AssemblyPane::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::StyleChange && m_linkedLine > 0)
        m_sources.current().setMarkerBackgroundColor(colours().selection, CodeEditor::LinkedLineMarker);
}

void AssemblyPane::setOpen(bool open) {
    setVisible(open);
    if (auto* splitter = qobject_cast<QSplitter*>(parentWidget()); splitter && open)
        splitter->setSizes({splitter->width() * 11 / 20, splitter->width() * 9 / 20});
    refresh();
    linkCursorOfSource();
}

void AssemblyPane::refresh() {
    const Program& program = m_tab.liveCheck.program();
    const bool wantsSass = m_tabs->currentIndex() == Sass;
    const std::string& code = wantsSass ? program.cubin : program.optimisedPtx;
    // One at a time; take() comes back here for whatever was asked meanwhile.
    if (!isHidden() && !m_isListing && code != m_listed) {
        m_listed = code;
        m_isListing = true;
        m_thread = std::jthread([this, code, wantsSass](const std::stop_token& stop) {
            ListingText listing;
            QString failure;
            try {
                if (!code.empty())
                    listing = ListingText(wantsSass ? listSass(code, stop) : listPtx(code));
            } catch (const std::exception& error) {
                failure = qt(error.what());
            }
            const bool lacksTool = wantsSass && !failure.isEmpty() && lacksDisassembler();
            QMetaObject::invokeMethod(
                this, [this, listing, failure, lacksTool]() mutable { take(std::move(listing), failure, lacksTool); },
                Qt::QueuedConnection);
        });
    }
    showStatus();
}

void AssemblyPane::take(ListingText listing, const QString& failure, bool lacksTool) {
    m_isListing = false;
    m_view->display(std::move(listing));
    const Trouble lack{"SASS needs nvdisasm, NVIDIA's disassembler, which was not found.",
                       {&downloadNamed("nvdisasm")}};
    // Once, and not again with every compile.
    if (lacksTool && m_failure->text() != qt(lack.text))
        m_offerTool(lack);
    m_failure->setText(lacksTool ? qt(lack.text) : failure);
    m_failure->setVisible(!failure.isEmpty());
    if (m_linkedLine > 0)
        link(m_linkedLine, true);
    refresh();
}

void AssemblyPane::linkCursorOfSource() {
    // While the listing has the focus, it is what brings another file to the front.
    if (!m_view->hasFocus() || isHidden())
        link(isHidden() ? 0 : m_sources.cursorLine(), true);
}

void AssemblyPane::link(int sourceLine, bool fromSource) {
    m_linkedLine = sourceLine;
    m_linkedRows = m_view->mark(sourceLine, fromSource);
    for (CodeEditor* editor : m_sources.editors())
        editor->markerDeleteAll(CodeEditor::LinkedLineMarker);
    CodeEditor* editor = nullptr;
    if (m_linkedRows > 0)
        editor = fromSource ? &m_sources.current() : m_sources.show(fileNumberOf(sourceLine));
    if (editor && m_sources.fileOf(*editor) == fileNumberOf(sourceLine)) {
        editor->markerDefine(QsciScintilla::Background, CodeEditor::LinkedLineMarker);
        editor->setMarkerBackgroundColor(colours().selection, CodeEditor::LinkedLineMarker);
        editor->markerAdd(ownLineOf(sourceLine) - 1, CodeEditor::LinkedLineMarker);
        if (!fromSource)
            editor->ensureLineVisible(ownLineOf(sourceLine) - 1);
    }
    showStatus();
}

void AssemblyPane::showStatus() {
    const LiveCheck& check = m_tab.liveCheck;
    std::string text = formatted("sm_{}", check.program().architecture);
    if (!check.program().compiled)
        text = "Nothing has compiled yet";
    else if (m_isListing || !check.isCurrent())
        text += " · updating…";
    else if (hasErrors(check.compileFindings()))
        text += " · of the last source that compiled";
    else if (m_linkedRows > 0)
        text += formatted(" · {} for {}", counted(m_linkedRows, "instruction"), m_sources.describe(m_linkedLine));
    m_status->setText(qt(text));
}

QWidget* besideEachOther(QWidget* editor, AssemblyPane* pane) {
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(editor);
    splitter->addWidget(pane);
    return splitter;
}

} // namespace kp::gui
