#pragma once

#include "formats/loaded_playground.h"
#include "model/report.h"
#include "paste/paste.h"

namespace kp {

/// What a user hands over: a playground, or a paste and the playground that it makes.
struct InputFile {
    LoadedPlayground playground;
    std::optional<Paste> paste;
    PlaygroundText given; ///< What findings quote their lines from.

    std::span<const Repair> repairs() const { return paste ? std::span(paste->repairs) : std::span<const Repair>(); }
    /// Gives findings the lines of the file, and adds those about the file itself.
    void complete(std::vector<Finding>& findings) const;
    /// Gives a profile the lines of the file.
    void complete(std::vector<LineProfile>& lines) const;
    /// Both, after adding the compiler's findings to the report and noting which rest on guesses.
    void complete(const Program& program, Report& report) const;
    int lineInFile(int sourceLine) const { return paste ? paste->pastedLine(sourceLine) : sourceLine; }
    /// Whether there is a set-up worth compiling for.
    bool isSound() const;
};

/// `path` is where the text lies, or "-". `choice` and `takesOffers` are a PasteRequest's. Throws InputError or
/// Unavailable. Without `readElsewhere`, a paste is compiled in this process.
InputFile inputFileOf(const std::string& text, const std::filesystem::path& path, int choice, bool takesOffers,
                      const std::function<Paste(const PasteRequest&)>& readElsewhere = {});

} // namespace kp
