#include "editor/typing.h"

#include "editor/code_editor.h"
#include "syntax/characters.h"
#include "syntax/indentation.h"
#include "syntax/lexer.h"
#include "syntax/text.h"

#include <QKeyEvent>
#include <algorithm>

namespace kp::gui {
namespace {

constexpr std::string_view openers = "([{\"";
constexpr std::string_view closers = ")]}\"";

/// 0 for a key that types nothing, or more than one byte.
char typedCharacter(const QKeyEvent& key) {
    const bool isShortcut = key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    return !isShortcut && key.text().size() == 1 ? key.text().front().toLatin1() : '\0';
}

char characterAt(std::string_view text, std::size_t offset) { return offset < text.size() ? text[offset] : '\n'; }

std::size_t startOfLine(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

std::size_t afterBlanks(std::string_view text, std::size_t offset) {
    return std::min(text.find_first_not_of(" \t", offset), text.size());
}

bool isAddedCloser(const CodeEditor& editor, std::size_t offset) {
    return editor.SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::AddedCloser, static_cast<long>(offset)) !=
           0;
}

void markCloser(CodeEditor& editor, std::size_t offset, bool isAdded) {
    editor.SendScintilla(CodeEditor::SCI_SETINDICATORCURRENT, CodeEditor::AddedCloser);
    editor.SendScintilla(isAdded ? CodeEditor::SCI_INDICATORFILLRANGE : CodeEditor::SCI_INDICATORCLEARRANGE, offset,
                         1L);
}

void breakLine(CodeEditor& editor) {
    editor.removeSelectedText();
    const std::string_view text = editor.bytes();
    const std::size_t lineStart = startOfLine(text, editor.caret());
    const std::size_t from = text.substr(0, editor.caret()).find_last_not_of(" \t") + 1;
    const std::size_t to = afterBlanks(text, editor.caret());
    const std::string above = std::string(text.substr(0, from)) + '\n';
    const std::string_view rest = text.substr(to, text.find('\n', to) - to);
    const bool opensPair = from > lineStart && text[from - 1] == '{' && rest.starts_with('}');

    std::string inserted = "\n";
    if (contextAt(editor, editor.caret()) == Context::BlockComment)
        inserted += text.substr(lineStart, afterBlanks(text, lineStart) - lineStart);
    else
        inserted += indentationFor(above, opensPair ? "" : rest);
    const std::size_t caret = from + inserted.size();
    if (opensPair)
        inserted += '\n' + indentationFor(above, rest);
    editor.replaceBytes(from, to, inserted);
    editor.moveCaret(caret);
}

bool bracesAreBalanced(std::string_view text) {
    const std::vector<Token> tokens = lex(text);
    return std::ranges::count(tokens, "{", &Token::text) == std::ranges::count(tokens, "}", &Token::text);
}

/// Whoever types the closing bracket out of habit gets the one that was added, also where Enter has moved it down.
bool passCloser(CodeEditor& editor, char typed) {
    const std::string_view text = editor.bytes();
    const std::size_t caret = editor.caret();
    const std::size_t closer = typed == '}' ? text.find_first_not_of(" \t\n", caret) : caret;
    if (editor.hasSelectedText() || characterAt(text, closer) != typed || !isAddedCloser(editor, closer))
        return false;
    if (closer > caret && !bracesAreBalanced(text))
        return false;
    const std::size_t lineStart = startOfLine(text, caret);
    const bool leavesBlankLine = afterBlanks(text, lineStart) >= caret && startOfLine(text, closer) > caret;
    const std::size_t from = leavesBlankLine ? lineStart : caret;
    const std::size_t to = leavesBlankLine ? startOfLine(text, closer) : closer;
    editor.cancelList();
    markCloser(editor, closer, false);
    editor.replaceBytes(from, to, "");
    editor.moveCaret(closer + 1 - (to - from));
    return true;
}

bool addPair(CodeEditor& editor, char typed) {
    const std::string_view text = editor.bytes();
    const std::size_t from = editor.SendScintilla(CodeEditor::SCI_GETSELECTIONSTART);
    const std::size_t to = editor.SendScintilla(CodeEditor::SCI_GETSELECTIONEND);
    // Before a word, the bracket is meant to go around what follows.
    const bool hasRoom = std::string_view(" \t\n)]};,").find(characterAt(text, to)) != npos;
    const bool mayEndString = typed == '"' && from > 0 && (isWordPart(text[from - 1]) || text[from - 1] == '\\');
    if (!hasRoom || mayEndString || contextAt(editor, from) != Context::Code)
        return false;
    editor.cancelList();
    editor.replaceBytes(from, to, std::string{typed, closers[openers.find(typed)]});
    markCloser(editor, from, false);
    markCloser(editor, from + 1, true);
    editor.moveCaret(from + 1);
    return true;
}

bool removePair(CodeEditor& editor) {
    const std::string_view text = editor.bytes();
    const std::size_t caret = editor.caret();
    const std::size_t kind = caret > 0 ? openers.find(text[caret - 1]) : npos;
    if (editor.hasSelectedText() || kind == npos || characterAt(text, caret) != closers[kind] ||
        !isAddedCloser(editor, caret))
        return false;
    editor.replaceBytes(caret - 1, caret + 1, "");
    return true;
}

} // namespace

bool takeTypedKey(CodeEditor& editor, const QKeyEvent& key) {
    const bool isEnter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (isEnter && !editor.isListActive() && !key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        breakLine(editor);
        return true;
    }
    if (key.key() == Qt::Key_Backspace)
        return removePair(editor);
    const char typed = typedCharacter(key);
    return (closers.find(typed) != npos && passCloser(editor, typed)) ||
           (openers.find(typed) != npos && addPair(editor, typed));
}

void indentAfterKey(CodeEditor& editor, const QKeyEvent& key) {
    const std::string_view text = editor.bytes();
    const std::size_t lineStart = startOfLine(text, editor.caret());
    const std::size_t firstWord = std::min(afterBlanks(text, lineStart), editor.caret());
    const std::string_view typed = text.substr(firstWord, editor.caret() - firstWord);
    const bool isLabel =
        typed.starts_with("case ") ? typed.ends_with(':') : isOneOf(typed, {"default:", "public:", "private:"});
    if (!typed.ends_with(typedCharacter(key)) || !(isLabel || isOneOf(typed, {"{", "}", "else"})) ||
        contextAt(editor, firstWord) != Context::Code)
        return;
    const std::string indent = indentationFor(text.substr(0, lineStart), typed);
    if (indent != text.substr(lineStart, firstWord - lineStart)) {
        editor.cancelList();
        editor.replaceBytes(lineStart, firstWord, indent);
    }
}

void forgetAddedClosers(CodeEditor& editor) {
    editor.SendScintilla(CodeEditor::SCI_SETINDICATORCURRENT, CodeEditor::AddedCloser);
    editor.SendScintilla(CodeEditor::SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(editor.length()));
}

} // namespace kp::gui
