#pragma once

#include "compile/compile.h"
#include "formats/playground_file.h"
#include "paste/paste.h"
#include "platform/format.h"
#include "support/playground_run.h"

namespace kp {

/// A post after it was read and, unless that has shown an error, run.
struct PostedRun {
    explicit PostedRun(std::string text, PasteRequest request = {}) {
        request.text = std::move(text);
        paste = readPaste(request, compile);
        if (!hasErrors(paste.findings) && !paste.setupText.empty())
            run.emplace(joinPlayground(paste.source, paste.setupText));
    }

    /// A line for each finding.
    std::string findings() const {
        std::string text;
        for (const Finding& finding : paste.findings)
            text += formatted("{} {} at line {}: {} | {}\n", nameOf(finding.severity), nameOf(finding.kind),
                              finding.line, finding.message, finding.hint);
        return text + (run ? run->findingsText() : "");
    }

    Setup setup() const { return parseSetup(paste.setupText).setup; }

    /// Empty where the set-up has no such value.
    std::string value(std::string_view name) const {
        const Setup all = setup();
        return findNamed(all.values, name) ? findNamed(all.values, name)->value : "";
    }

    Paste paste;
    std::optional<PlaygroundRun> run;
};

} // namespace kp
