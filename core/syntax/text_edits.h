#pragma once

#include "syntax/lexer.h"

#include <string>

namespace kp {

/// Replaces `length` bytes at `at` by `text`.
struct TextEdit {
    std::size_t at = 0;
    std::size_t length = 0;
    std::string text;
};

/// The edits are in order, and their places count in `text` as it is given. One that overlaps an earlier is left out.
std::string edited(std::string_view text, std::span<const TextEdit> edits);

/// Where `part`, which is a view into `text`, begins.
inline std::size_t offsetIn(std::string_view text, std::string_view part) { return part.data() - text.data(); }

/// Gathers edits to a text by its tokens, in any order. What is replaced leaves its line ends, so no line moves up.
class TextEdits {
public:
    explicit TextEdits(std::string_view text) : m_text(text) {}

    void insertBefore(const Token& token, std::string text) { replace(token.text.substr(0, 0), std::move(text)); }
    void insertAfter(const Token& token, std::string text) {
        replace(token.text.substr(token.text.size()), std::move(text));
    }
    /// `part` is a view into the text.
    void replace(std::string_view part, std::string text);

    std::string result();

private:
    std::string_view m_text;
    std::vector<TextEdit> m_edits;
};

} // namespace kp
