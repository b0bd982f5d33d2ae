#pragma once

#include "syntax/lexer.h"

#include <algorithm>
#include <string>

namespace kp {

/// Changes to a text by its tokens, which keep every line's number. They must not overlap.
class TextEdits {
public:
    explicit TextEdits(std::string_view text) : m_text(text) {}

    void insertBefore(const Token& token, std::string text) { replace(token.text.substr(0, 0), std::move(text)); }
    void insertAfter(const Token& token, std::string text) {
        replace(token.text.substr(token.text.size()), std::move(text));
    }
    /// `part` is a view into the text.
    void replace(std::string_view part, std::string text) {
        text.append(std::ranges::count(part, '\n'), '\n');
        m_edits.push_back({static_cast<std::size_t>(part.data() - m_text.data()), part.size(), std::move(text)});
    }

    std::string result() {
        std::ranges::stable_sort(m_edits, {}, [](const Edit& edit) { return std::pair(edit.start, edit.length); });
        std::string text;
        std::size_t done = 0;
        for (const Edit& edit : m_edits) {
            if (edit.start < done)
                continue;
            text.append(m_text.substr(done, edit.start - done)).append(edit.text);
            done = edit.start + edit.length;
        }
        return text.append(m_text.substr(done));
    }

private:
    struct Edit {
        std::size_t start;
        std::size_t length;
        std::string text;
    };

    std::string_view m_text;
    std::vector<Edit> m_edits;
};

} // namespace kp
