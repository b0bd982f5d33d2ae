#include "fuzzer.h"
#include "syntax/definitions.h"
#include "syntax/indentation.h"
#include "syntax/line_diff.h"
#include "syntax/text.h"

/// What the editor asks at a keystroke. The first two bytes give the cursor's place.
void kp::fuzz(std::string_view bytes) {
    if (bytes.size() < 2)
        return;
    const std::string_view text = bytes.substr(2);
    const std::size_t cursor =
        (static_cast<unsigned char>(bytes[0]) << 8 | static_cast<unsigned char>(bytes[1])) % (text.size() + 1);
    const std::string_view before = text.substr(0, cursor);

    const std::string_view name = nameAt(text, cursor);
    const std::string_view texts[] = {text, before};
    if (const std::optional<Definition> found = findDefinition(texts, name, cursor)) {
        require(found->text < 2 && found->offset <= std::span(texts)[found->text].size(), "a definition is in a text");
        parameterOf(found->heading, 1);
    }
    namesStartingWith(text, name.substr(0, 1), cursor);
    if (const std::optional<OpenCall> call = openCallAtEndOf(before))
        parameterOf(text.substr(call->offset), call->argument);

    const std::size_t lineStart = before.rfind('\n') + 1;
    require(trimmed(indentationFor(before.substr(0, lineStart), before.substr(lineStart))).empty(),
            "an indentation is blank");

    const std::vector<DiffLine> diff = diffLines(before, text.substr(cursor));
    earlierLines(diff);
}
