#include "editor/code_hints.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "syntax/definitions.h"
#include "syntax/text_edits.h"

#include <QHelpEvent>
#include <QLabel>
#include <QScrollBar>
#include <QToolTip>

namespace kp::gui {
namespace {

/// No call that is typed by hand begins further back.
constexpr std::size_t longestCall = 2000;

/// `stressed` is a view into the declaration.
QString markupOf(const Explanation& explanation, std::string_view stressed) {
    const auto escaped = [](std::string_view text) { return qt(text).toHtmlEscaped(); };
    const std::string_view declaration = explanation.declaration;
    const std::size_t start = offsetIn(declaration, stressed);
    QString markup = QString("<span style='font-family: \"%1\"'>%2<b style='color: %3'>%4</b>%5</span>")
                         .arg(codeFont().family(), escaped(declaration.substr(0, start)), colours().accent.name(),
                              escaped(stressed), escaped(declaration.substr(start + stressed.size())));
    if (!explanation.sentence.empty())
        markup += "<br>" + escaped(explanation.sentence);
    return markup;
}

/// Left to itself, Qt would wrap a tip into a narrow column.
QString tipOf(const Explanation& explanation) {
    constexpr std::size_t mostOnALine = 70;
    const QString markup = markupOf(explanation, std::string_view(explanation.declaration).substr(0, 0));
    if (std::max(explanation.declaration.size(), explanation.sentence.size()) <= mostOnALine)
        return "<p style='white-space: pre'>" + markup + "</p>";
    return "<table width='460'><tr><td>" + markup + "</td></tr></table>";
}

} // namespace

CodeHints::CodeHints(CodeEditor& editor) : QObject(&editor), m_editor(editor), m_signature(new QLabel(&editor)) {
    m_signature->setObjectName("signature");
    m_signature->setTextFormat(Qt::RichText);
    m_signature->setWordWrap(true);
    m_signature->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_signature->hide();
    editor.installEventFilter(this);
    editor.viewport()->installEventFilter(this);
    connect(&editor, &CodeEditor::signatureWanted, this, &CodeHints::showSignature);
    connect(&editor, &CodeEditor::escaped, this, &CodeHints::hideSignature);
    connect(&editor, &CodeEditor::keyHandled, this, [this](const QString& typed) {
        QToolTip::hideText();
        const bool beginsArgument = typed == "(" || typed == "," || typed == "<";
        if (m_signature->isVisible() || (beginsArgument && contextAt(m_editor, m_editor.caret()) == Context::Code))
            showSignature();
    });
    connect(editor.verticalScrollBar(), &QScrollBar::valueChanged, this, &CodeHints::placeSignature,
            Qt::QueuedConnection);
}

std::optional<Explanation> CodeHints::explain(std::string_view name, std::size_t offset) const {
    if (name.empty())
        return std::nullopt;
    if (const std::optional<Definition> own = findDefinition(m_editor.texts(), name, offset)) {
        const bool isTheDefinition = own->text == 0 && own->offset == offset;
        return isTheDefinition ? std::nullopt : std::optional(Explanation{.declaration = own->heading});
    }
    const auto builtIn = builtIns().find(name);
    return builtIn == builtIns().end() ? std::nullopt : std::optional(builtIn->second);
}

void CodeHints::showSignature() {
    const std::string_view before = m_editor.bytes().substr(0, m_editor.caret());
    const std::size_t start = before.size() > longestCall ? before.rfind('\n', before.size() - longestCall) + 1 : 0;
    const std::optional<OpenCall> call = openCallAtEndOf(before.substr(start));
    const std::optional<Explanation> explanation = call ? explain(call->name, start + call->offset) : std::nullopt;
    if (!explanation)
        return hideSignature();
    m_signature->setText(markupOf(*explanation, parameterOf(explanation->declaration, call->argument)));
    m_signature->show();
    placeSignature();
}

/// Below the caret's line where there is room, since the lines above have the names that the call needs. A list of
/// completions takes that place while it is open.
void CodeHints::placeSignature() {
    if (m_signature->isHidden())
        return;
    const auto caret = static_cast<long>(m_editor.caret());
    const auto x = static_cast<int>(m_editor.SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, caret));
    const auto y = static_cast<int>(m_editor.SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, caret));
    const QRect view = m_editor.viewport()->rect();
    if (y < 0 || y > view.bottom())
        return hideSignature();
    m_signature->setWordWrap(false);
    const int width = std::min({m_signature->sizeHint().width(), view.width() - 8, 720});
    m_signature->setWordWrap(true);
    const int height = m_signature->heightForWidth(width);
    const int below = y + m_editor.textHeight(0) + 2;
    const int above = y - height - 2;
    const bool staysBelow = below + height <= view.height() && !m_editor.isListActive();
    m_signature->setGeometry(std::clamp(x - width / 2, 4, std::max(4, view.width() - width - 4)),
                             staysBelow || above < 0 ? below : above, width, height);
}

void CodeHints::hideSignature() {
    m_signature->hide();
    m_signature->clear();
}

bool CodeHints::eventFilter(QObject* watched, QEvent* event) {
    const bool leaves = event->type() == QEvent::FocusOut && !m_editor.isListActive();
    if (leaves || event->type() == QEvent::MouseButtonPress)
        hideSignature();
    if (event->type() != QEvent::ToolTip || watched != m_editor.viewport())
        return false;
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::string_view text = m_editor.bytes();
    const std::optional<std::size_t> offset = m_editor.offsetAt(help->pos());
    const std::string_view name = offset ? nameAt(text, *offset) : "";
    const std::optional<Explanation> explanation = explain(name, name.empty() ? 0 : offsetIn(text, name));
    QToolTip::showText(help->globalPos(), explanation ? tipOf(*explanation) : "", m_editor.viewport());
    return true;
}

} // namespace kp::gui
