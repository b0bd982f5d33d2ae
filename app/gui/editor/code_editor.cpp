#include "editor/code_editor.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "editor/typing.h"

#include <QKeyEvent>
#include <QMenu>
#include <QRegularExpression>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexer.h>
#include <algorithm>
#include <map>

namespace kp::gui {
namespace {

/// Above the styles of the lexers.
enum MessageStyle { ErrorMessage = 200, WarningMessage };

/// More would bury the code; the Problems list has them all.
constexpr std::size_t mostMessagesOnALine = 2;
constexpr qsizetype mostRowsOfAMessage = 3;

bool continuesCharacter(std::string_view utf8, std::size_t position) {
    return position < utf8.size() && (static_cast<unsigned char>(utf8[position]) & 0xC0) == 0x80;
}

int indentOf(const QString& line) {
    const auto firstWord = std::ranges::find_if(line, [](QChar character) { return !character.isSpace(); });
    return static_cast<int>(firstWord - line.begin());
}

/// Scintilla does not wrap annotations.
QStringList wrapped(const QString& text, int columns) {
    QStringList lines{QString()};
    for (const QString& word : text.simplified().split(' ')) {
        if (!lines.back().isEmpty() && lines.back().size() + word.size() >= columns) {
            if (lines.size() == mostRowsOfAMessage) {
                lines.back() += " …";
                break;
            }
            lines.append(QString());
        }
        lines.back() += ' ' + word;
    }
    return lines;
}

} // namespace

CodeEditor::CodeEditor(Language language) : m_language(language) {
    setUtf8(true);
    setEolMode(EolUnix);
    setFrameShape(NoFrame);
    setLexer(makeLexer(language, this));
    setAutoIndent(language == Language::Toml); // C++ has its own rules: see typing.h.
    setTabWidth(4);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretWidth(2);
    setExtraAscent(1);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setMarginWidth(BreakpointMargin, 0);
    setMarginType(MarkMargin, SymbolMargin);
    setMarginMarkerMask(MarkMargin, 1 << WarningMarker | 1 << ErrorMarker);
    setMarginWidth(MarkMargin, 8);
    setMarginType(LineNumberMargin, NumberMargin);
    setMarginMarkerMask(LineNumberMargin, 0);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 10L);
    markerDefine(LeftRectangle, WarningMarker);
    markerDefine(LeftRectangle, ErrorMarker);
    indicatorDefine(SquigglePixmapIndicator, ErrorSquiggle);
    indicatorDefine(SquigglePixmapIndicator, WarningSquiggle);
    indicatorDefine(HiddenIndicator, AddedCloser);
    setAnnotationDisplay(AnnotationIndented);
    if (language == Language::Cuda) {
        setAutoCompletionSource(AcsAPIs);
        setAutoCompletionThreshold(3);
    }
    SendScintilla(SCI_SETUNDOCOLLECTION, 0);
    // These keys belong to the window's actions.
    for (const auto command :
         {QsciCommand::Undo, QsciCommand::Redo, QsciCommand::WordPartLeft, QsciCommand::ZoomIn, QsciCommand::ZoomOut,
          QsciCommand::LineCut, QsciCommand::LineTranspose, QsciCommand::SelectionDuplicate}) {
        standardCommands()->find(command)->setKey(0);
        standardCommands()->find(command)->setAlternateKey(0);
    }
    viewport()->setAcceptDrops(false); // A dropped file is for the window to open.
    setAcceptDrops(false);
    applyColours();

    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::fitMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::drawFindings);
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (m_isQuiet)
            m_changedQuietly = true;
        else
            announceEdit();
    });
}

void CodeEditor::announceEdit() { Q_EMIT edited(objectName() + QString::number(m_gesture)); }

bool CodeEditor::changeQuietly(const std::function<void()>& changes) {
    m_isQuiet = true;
    m_changedQuietly = false;
    changes();
    m_isQuiet = false;
    return m_changedQuietly;
}

void CodeEditor::editAtOnce(const std::function<void()>& changes) {
    beginGesture();
    if (changeQuietly(changes))
        announceEdit();
    beginGesture();
}

std::string_view CodeEditor::bytes() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

std::size_t CodeEditor::caret() const { return SendScintilla(SCI_GETCURRENTPOS); }

std::optional<std::size_t> CodeEditor::offsetAt(const QPoint& point) const {
    const long offset = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, static_cast<unsigned long>(point.x()),
                                      static_cast<long>(point.y()));
    return offset < 0 ? std::nullopt : std::optional<std::size_t>(offset);
}

void CodeEditor::moveCaret(std::size_t offset) {
    SendScintilla(SCI_GOTOPOS, offset);
    SendScintilla(SCI_CHOOSECARETX);
}

void CodeEditor::replaceBytes(std::size_t from, std::size_t to, std::string_view text) {
    SendScintilla(SCI_SETTARGETRANGE, from, static_cast<long>(to));
    SendScintilla(SCI_REPLACETARGET, text.size(), text.data());
}

std::vector<std::string_view> CodeEditor::texts() const {
    std::vector<std::string_view> all = m_otherTexts ? m_otherTexts() : std::vector<std::string_view>();
    all.insert(all.begin(), bytes());
    return all;
}

void CodeEditor::showText(const std::string& wanted) {
    const std::string_view shown = bytes();
    if (shown == wanted)
        return;
    std::size_t start = std::ranges::mismatch(shown, wanted).in1 - shown.begin();
    while (start > 0 && continuesCharacter(wanted, start))
        --start;
    std::size_t shownEnd = shown.size();
    std::size_t wantedEnd = wanted.size();
    for (; shownEnd > start && wantedEnd > start && shown[shownEnd - 1] == wanted[wantedEnd - 1]; --wantedEnd)
        --shownEnd;
    for (; continuesCharacter(wanted, wantedEnd); ++wantedEnd)
        ++shownEnd;

    changeQuietly([&] { replaceBytes(start, shownEnd, std::string_view(wanted).substr(start, wantedEnd - start)); });
    moveCaret(wantedEnd);
    forgetAddedClosers(*this);
    beginGesture();
}

void CodeEditor::showFindings(std::vector<Finding> findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.line < 1; });
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    // Scintilla remembers the widest row that it has drawn, which may have been a message.
    if (!m_findings.empty() && SendScintilla(SCI_GETXOFFSET) == 0)
        setScrollWidth(1);
    m_findings = std::move(findings);
    drawFindings();
}

const Finding* CodeEditor::findingAtCaret() const {
    const auto found = std::ranges::find(m_findings, SendScintilla(SCI_LINEFROMPOSITION, caret()) + 1, &Finding::line);
    return found == m_findings.end() ? nullptr : &*found;
}

long CodeEditor::caretRow() const {
    return SendScintilla(SCI_VISIBLEFROMDOCLINE, SendScintilla(SCI_LINEFROMPOSITION, caret())) - firstVisibleLine();
}

/// Messages take rows of their own. The caret's line, or else the top line, stays at its place on the screen.
void CodeEditor::drawFindings() {
    const bool showsCaret = caretRow() >= 0 && caretRow() <= SendScintilla(SCI_LINESONSCREEN);
    const long row = showsCaret ? caretRow() : 0;
    const long line = showsCaret ? SendScintilla(SCI_LINEFROMPOSITION, caret())
                                 : SendScintilla(SCI_DOCLINEFROMVISIBLE, firstVisibleLine());
    drawMessages();
    setFirstVisibleLine(static_cast<int>(std::max(0L, SendScintilla(SCI_VISIBLEFROMDOCLINE, line) - row)));
}

void CodeEditor::drawMessages() {
    clearAnnotations();
    markerDeleteAll(WarningMarker);
    markerDeleteAll(ErrorMarker);
    for (const int indicator : {ErrorSquiggle, WarningSquiggle}) {
        SendScintilla(SCI_SETINDICATORCURRENT, indicator);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(length()));
    }
    std::map<int, std::vector<const Finding*>> byLine;
    for (Finding& finding : m_findings) {
        finding.line = std::min(finding.line, lines());
        byLine[finding.line - 1].push_back(&finding);
        drawSquiggle(finding);
    }
    const int characterWidth = std::max<int>(1, SendScintilla(SCI_TEXTWIDTH, ErrorMessage, "0"));
    int margins = 50;
    for (int margin = 0; margin <= ProfileMargin; ++margin)
        margins += marginWidth(margin);
    for (auto& [line, findings] : byLine) {
        const int columns = std::max(30, (viewport()->width() - margins) / characterWidth - indentation(line));
        const Severity worst = findings.front()->severity;
        std::erase_if(findings, [worst](const Finding* finding) { return finding->severity != worst; });
        findings.resize(std::min(findings.size(), mostMessagesOnALine));
        QStringList message;
        for (const Finding* finding : findings)
            message += wrapped(qt(finding->message), columns);
        const bool isError = worst == Severity::Error;
        annotate(line, message.join(" \n") + ' ', isError ? ErrorMessage : WarningMessage);
        markerAdd(line, isError ? ErrorMarker : WarningMarker);
    }
}

void CodeEditor::drawSquiggle(const Finding& finding) {
    const int line = finding.line - 1;
    const QString content = text(line);
    int from = indentOf(content);
    int to = from + static_cast<int>(content.trimmed().size());
    if (finding.column > 0 && from < to) {
        static const QRegularExpression token(R"(\w+|.)");
        from = std::clamp(finding.column - 1, from, to - 1);
        to = static_cast<int>(token.match(content, from).capturedEnd());
    }
    if (from < to)
        fillIndicatorRange(line, from, line, to, finding.severity == Severity::Error ? ErrorSquiggle : WarningSquiggle);
}

void CodeEditor::goTo(int line, int column) {
    const int index = std::clamp(line, 1, lines()) - 1;
    const QString content = text(index).remove('\n');
    setCursorPosition(index, column > 0 ? std::min<int>(column - 1, content.size()) : indentOf(content));
    ensureLineVisible(index);
    beginGesture();
    setFocus();
}

void CodeEditor::goToOffset(std::size_t offset) {
    // An offset from before an edit may lie within a character.
    while (continuesCharacter(bytes(), offset))
        --offset;
    moveCaret(offset);
    SendScintilla(SCI_VERTICALCENTRECARET);
    beginGesture();
    setFocus();
}

std::pair<int, int> CodeEditor::selectedRows() const {
    const long start = SendScintilla(SCI_GETSELECTIONSTART);
    // A selection that ends at the start of a line leaves that line out.
    const long last = std::max(start, SendScintilla(SCI_GETSELECTIONEND) - 1);
    return {SendScintilla(SCI_LINEFROMPOSITION, start), SendScintilla(SCI_LINEFROMPOSITION, last)};
}

void CodeEditor::moveLinesUp() {
    editAtOnce([this] { SendScintilla(SCI_MOVESELECTEDLINESUP); });
}

void CodeEditor::moveLinesDown() {
    editAtOnce([this] { SendScintilla(SCI_MOVESELECTEDLINESDOWN); });
}

/// The caret goes with the lower copy.
void CodeEditor::duplicateLines() {
    const auto [first, last] = selectedRows();
    const long from = SendScintilla(SCI_POSITIONFROMLINE, first);
    const long to = SendScintilla(SCI_GETLINEENDPOSITION, last);
    const long anchor = SendScintilla(SCI_GETANCHOR);
    const auto place = static_cast<long>(caret());
    const std::string copy = '\n' + std::string(bytes().substr(from, to - from));
    editAtOnce([&] { replaceBytes(to, to, copy); });
    SendScintilla(SCI_SETSEL, anchor + std::ssize(copy), place + std::ssize(copy));
}

void CodeEditor::toggleComment() {
    const QString mark = m_language == Language::Cuda ? "//" : "#";
    const auto [first, last] = selectedRows();
    std::vector<int> written;
    int indent = INT_MAX;
    for (int line = first; line <= last; ++line) {
        if (!text(line).trimmed().isEmpty()) {
            written.push_back(line);
            indent = std::min(indent, indentOf(text(line)));
        }
    }
    const bool isComment =
        std::ranges::all_of(written, [&](int line) { return text(line).trimmed().startsWith(mark); });

    editAtOnce([&] {
        for (const int line : written) {
            const int at = isComment ? indentOf(text(line)) : indent;
            const long position = positionFromLineIndex(line, at);
            const int removed = isComment ? mark.size() + (text(line).mid(at + mark.size(), 1) == " ") : 0;
            const QByteArray added = isComment ? "" : mark.toUtf8() + ' ';
            replaceBytes(position, position + removed, added.constData()); // Unlike insertAt(), it keeps the selection.
        }
    });
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    // A run of typing or deleting within one line is undone at once.
    const bool isPlain = !(event->modifiers() & (Qt::ControlModifier | Qt::AltModifier));
    const bool isPrintable = !event->text().isEmpty() && event->text().front().isPrint();
    const bool isTyping = isPlain && (isPrintable || event->key() == Qt::Key_Backspace);
    if (event->key() != Qt::Key_Shift) {
        if (!isTyping || !m_wasTyping)
            beginGesture();
        m_wasTyping = isTyping;
        m_tabLeaves = event->key() == Qt::Key_Escape && !isListActive();
    }
    styleUpToCursor();
    if (event->key() == Qt::Key_Return && completionAddsNothing())
        cancelList(); // Else it would swallow the Enter after a word such as `else`.
    if (event->key() == Qt::Key_Escape && !isListActive())
        Q_EMIT escaped();
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        return autoCompleteFromAPIs();
    if (event->key() == Qt::Key_Space && event->modifiers() == (Qt::ControlModifier | Qt::ShiftModifier))
        return Q_EMIT signatureWanted();
    if ((event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) && !isListActive())
        forgetAddedClosers(*this);
    if (m_language != Language::Cuda)
        return QsciScintilla::keyPressEvent(event);

    const bool hasChanged = changeQuietly([&] {
        if (!takeTypedKey(*this, *event))
            QsciScintilla::keyPressEvent(event);
        indentAfterKey(*this, *event);
    });
    if (hasChanged)
        announceEdit();
    styleUpToCursor();
    Q_EMIT keyHandled(event->text());
}

void CodeEditor::focusInEvent(QFocusEvent* event) {
    m_tabLeaves = event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    QsciScintilla::focusInEvent(event);
}

bool CodeEditor::focusNextPrevChild(bool next) {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): QScintilla's own never lets the focus go.
    return m_tabLeaves && QWidget::focusNextPrevChild(next);
}

/// Indenting and completion read the styles, which Scintilla otherwise brings up to date only when it paints.
void CodeEditor::styleUpToCursor() {
    const long cursor = SendScintilla(SCI_GETCURRENTPOS);
    if (const long styled = SendScintilla(SCI_GETENDSTYLED); styled < cursor)
        recolor(SendScintilla(SCI_POSITIONFROMLINE, SendScintilla(SCI_LINEFROMPOSITION, styled)), cursor);
}

bool CodeEditor::completionAddsNothing() const {
    const long cursor = SendScintilla(SCI_GETCURRENTPOS);
    const long typed = cursor - SendScintilla(SCI_WORDSTARTPOSITION, cursor, 1L);
    return isListActive() && SendScintilla(SCI_AUTOCGETCURRENTTEXT) <= typed;
}

void CodeEditor::mousePressEvent(QMouseEvent* event) {
    beginGesture();
    m_tabLeaves = false;
    forgetAddedClosers(*this);
    QsciScintilla::mousePressEvent(event);
    Q_EMIT clicked();
}

void CodeEditor::mouseReleaseEvent(QMouseEvent* event) {
    QsciScintilla::mouseReleaseEvent(event);
    const bool isCtrlClick = event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier;
    if (isCtrlClick && !hasSelectedText() && offsetAt(event->pos()))
        Q_EMIT definitionWanted();
}

void CodeEditor::contextMenuEvent(QContextMenuEvent* event) {
    // Scintilla's own menu would offer the history that is turned off.
    QMenu::exec(actions(), event->globalPos(), nullptr, this);
}

void CodeEditor::changeEvent(QEvent* event) {
    QsciScintilla::changeEvent(event);
    // Qt also sends this whenever an ancestor gets a parent.
    if (event->type() == QEvent::StyleChange && m_theme && m_theme != &colours()) {
        applyColours();
        drawFindings();
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    // A pane that opens must not cover the caret.
    if (caretRow() >= SendScintilla(SCI_LINESONSCREEN) && caretRow() * textHeight(0) < event->oldSize().height())
        SendScintilla(SCI_SCROLLCARET);
    if (event->size().width() != event->oldSize().width() && !m_findings.empty())
        QMetaObject::invokeMethod(this, &CodeEditor::drawFindings, Qt::QueuedConnection);
}

void CodeEditor::applyColours() {
    const Colours& theme = colours();
    m_theme = &theme;
    styleLexer(*lexer(), m_language);
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, theme.base);
    setMarginsFont(codeFont());
    setMarginsBackgroundColor(theme.base);
    setMarginsForegroundColor(theme.comment);
    setCaretForegroundColor(theme.text);
    setCaretLineBackgroundColor(theme.currentLine);
    setSelectionBackgroundColor(theme.selection);
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(theme.selection);
    setMatchedBraceForegroundColor(theme.text);
    setUnmatchedBraceBackgroundColor(theme.errorWash);
    setUnmatchedBraceForegroundColor(theme.error);

    const auto paintSeverity = [this](Marker marker, Indicator squiggle, MessageStyle style, QColor ink, QColor wash) {
        setMarkerBackgroundColor(ink, marker);
        setMarkerForegroundColor(ink, marker);
        setIndicatorForegroundColor(ink, squiggle);
        SendScintilla(SCI_STYLESETFORE, style, ink);
        SendScintilla(SCI_STYLESETBACK, style, wash);
        SendScintilla(SCI_STYLESETFONT, style, codeFont().family().toUtf8().constData());
        SendScintilla(SCI_STYLESETSIZE, style, static_cast<long>(codeFont().pointSize()));
    };
    paintSeverity(ErrorMarker, ErrorSquiggle, ErrorMessage, theme.error, theme.errorWash);
    paintSeverity(WarningMarker, WarningSquiggle, WarningMessage, theme.warning, theme.warningWash);
    fitMargin();
}

void CodeEditor::setProfileMarginWidth(int pixels) {
    if (pixels == marginWidth(ProfileMargin))
        return;
    setMarginWidth(ProfileMargin, pixels);
    drawFindings(); // Their messages are wrapped to the room that is left.
}

void CodeEditor::fitMargin() { setMarginWidth(LineNumberMargin, QString::number(std::max(lines(), 10))); }

} // namespace kp::gui
