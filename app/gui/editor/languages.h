#pragma once

#include <cstddef>

class QObject;
class QsciLexer;
class QsciScintilla;

namespace kp::gui {

enum class Language { Cuda, Toml };

/// The highlighter of a language and, for CUDA, the completion of built-ins and of the source's own names.
QsciLexer* makeLexer(Language language, QObject* parent);

/// Gives a lexer from makeLexer() the font and colours of the theme in use.
void styleLexer(QsciLexer& lexer, Language language);

enum class Context { Code, String, LineComment, BlockComment };

/// What a character that is typed at `offset` of a CUDA editor becomes part of. The text before it must be styled.
Context contextAt(const QsciScintilla& editor, std::size_t offset);

} // namespace kp::gui
