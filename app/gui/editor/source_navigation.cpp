#include "editor/source_navigation.h"

#include "appearance/widgets.h"
#include "editor/builtins.h"
#include "editor/code_editor.h"
#include "editor/source_views.h"
#include "syntax/definitions.h"
#include "syntax/text_edits.h"

#include <filesystem>

namespace kp::gui {

SourceNavigation::SourceNavigation(SourceViews& views) : QObject(&views), m_views(views) {}

void SourceNavigation::goToDefinition() {
    CodeEditor& editor = m_views.current();
    const std::string_view text = editor.bytes();
    const std::size_t lineStart = text.substr(0, editor.caret()).rfind('\n') + 1;
    if (openIncluded(text.substr(lineStart, text.find('\n', lineStart) - lineStart)))
        return;
    const std::string_view name = nameAt(text, editor.caret());
    if (name.empty()) {
        Q_EMIT told("Put the cursor on a name, to go to its definition.");
    } else if (const std::optional<Definition> found = findDefinition(editor.texts(), name, offsetIn(text, name))) {
        m_trail.push_back({&editor, editor.caret()});
        if (CodeEditor* to =
                found->text == 0 ? &editor : m_views.show(m_views.filesBesides(editor).at(found->text - 1)))
            to->goToOffset(found->offset);
    } else if (const auto builtIn = builtIns().find(name); builtIn != builtIns().end()) {
        Q_EMIT told(qt(name) + " is part of CUDA. " + qt(builtIn->second.sentence));
    } else {
        Q_EMIT told("None of your files defines " + qt(name) + '.');
    }
}

bool SourceNavigation::openIncluded(std::string_view line) {
    const std::vector<Token> tokens = lex(line);
    if (tokens.size() < 3 || tokens[0].text != "#" || tokens[1].text != "include")
        return false;
    const std::string_view written = textOf(std::span(tokens).subspan(2));
    const auto wanted = std::filesystem::path(written.substr(1, written.size() - 2)).filename();
    const std::span<const SourceFile> files = m_views.files();
    const auto file = std::ranges::find(
        files, wanted, [](const SourceFile& each) { return std::filesystem::path(each.name).filename(); });
    if (file == files.end()) {
        Q_EMIT told(qt(written) + " is not one of your files.");
        return true;
    }
    CodeEditor& from = m_views.current();
    m_trail.push_back({&from, from.caret()});
    m_views.goTo(lineInFileNumber(static_cast<int>(file - files.begin()), 1));
    return true;
}

void SourceNavigation::goBack() {
    if (m_trail.empty())
        return;
    const Place place = m_trail.back();
    m_trail.pop_back();
    m_views.bringToFront(*place.editor);
    place.editor->goToOffset(place.offset);
}

} // namespace kp::gui
