#include "host/shrink/forecast.h"

#include "fuzzer.h"
#include "syntax/source_edits.h"
#include "syntax/text.h"

#include <algorithm>

/// The source of a program that runs out of time and of memory, at its first launch and at some other line.
void kp::fuzz(std::string_view bytes) {
    SourceFile file{.text = decodeText(bytes)};
    std::erase(file.text, '\r');
    const std::string_view text = file.text;
    const auto lineAt = [text](std::size_t offset) {
        return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
    };
    const int someLine = 1 + static_cast<int>(text.size() % lineAt(text.size()));
    const std::string arguments[] = {"4096"};

    shrink::Forecast forecast({&file, 1}, arguments, {.seconds = 10});
    for (const double now : {0, 2, 4}) {
        forecast.startLaunch(lineAt(text.find("<<<")), "kernel", 100, now);
        forecast.noteProgress(0.5, now + 0.5);
        forecast.endLaunch(now + 1);
    }
    if (forecast.asksWhereHostIs(8) || text.size() % 2 == 0)
        forecast.noteHost(someLine, 8);

    Finding timeout{.kind = FindingKind::Timeout};
    forecast.explainTimeout(timeout, 11);
    Finding lack{.line = someLine};
    forecast.explainLackOfMemory(lack, 1 << 20);
    for (const Finding& finding : {timeout, lack}) {
        try {
            textAfter(finding.fix.value_or(Fix()).edits, file);
        } catch (const InputError&) {
            require(false, "the edits of a fix fit the source");
        }
    }
}
