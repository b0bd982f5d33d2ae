#pragma once

class QKeyEvent;

// What typing C++ does beyond inserting the character: indentation and closing brackets.
namespace kp::gui {

class CodeEditor;

/// Deals with Enter, brackets, quotes and Backspace. False where the key is left to Scintilla.
bool takeTypedKey(CodeEditor& editor, const QKeyEvent& key);

/// Indents the caret's line anew if the key has just made it a brace, an `else` or a label.
void indentAfterKey(CodeEditor& editor, const QKeyEvent& key);

/// From now on, typing no longer passes over the closing brackets that were added.
void forgetAddedClosers(CodeEditor& editor);

} // namespace kp::gui
