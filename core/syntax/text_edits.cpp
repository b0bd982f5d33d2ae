#include "syntax/text_edits.h"

#include <algorithm>

namespace kp {

std::string edited(std::string_view text, std::span<const TextEdit> edits) {
    std::string result;
    std::size_t done = 0;
    for (const TextEdit& edit : edits) {
        if (edit.at < done)
            continue;
        result.append(text.substr(done, edit.at - done)) += edit.text;
        done = edit.at + edit.length;
    }
    return result.append(text.substr(done));
}

void TextEdits::replace(std::string_view part, std::string text) {
    text.append(std::ranges::count(part, '\n'), '\n');
    m_edits.push_back({offsetIn(m_text, part), part.size(), std::move(text)});
}

std::string TextEdits::result() {
    // An insertion comes before a replacement at the same place, which would otherwise hide it.
    std::ranges::stable_sort(m_edits, {}, [](const TextEdit& edit) { return std::pair(edit.at, edit.length); });
    return edited(m_text, m_edits);
}

} // namespace kp
