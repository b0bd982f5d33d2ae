#include "syntax/source_edits.h"

#include "model/finding.h"
#include "platform/format.h"
#include "syntax/text.h"
#include "syntax/text_edits.h"

namespace kp {

namespace {

/// The SourceEdit::line of wholeTextOf().
constexpr int everyLine = -1;

} // namespace

SourceEdit wholeTextOf(SourceFile file) {
    return {.file = std::move(file.name), .line = everyLine, .after = std::move(file.text)};
}

std::string textAfter(std::span<const SourceEdit> edits, SourceFile file) {
    for (const SourceEdit& edit : edits) {
        if (edit.file != file.name)
            continue;
        if (edit.line == everyLine) {
            file.text = edit.after;
            continue;
        }
        const std::vector<std::string_view> lines = splitLines(file.text);
        const bool isInText = edit.line >= 1 && edit.line <= std::ssize(lines) && edit.column >= 1 &&
                              edit.column <= std::ssize(lines[edit.line - 1]);
        const std::string_view rest = isInText ? lines[edit.line - 1].substr(edit.column - 1) : "";
        if (!isInText || !rest.starts_with(edit.before))
            throw InputError(formatted("line {} of {} has no {} at column {} to replace by {}", edit.line,
                                       file.name.empty() ? "the source" : file.name, edit.before, edit.column,
                                       edit.after));
        const TextEdit replacement{offsetIn(file.text, rest), edit.before.size(), edit.after};
        file.text = edited(file.text, {&replacement, 1});
    }
    return std::move(file.text);
}

} // namespace kp
