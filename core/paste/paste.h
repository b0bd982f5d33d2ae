#pragma once

#include "infer/infer.h"
#include "model/repair.h"

namespace kp {

struct PasteRequest {
    std::string text;                  ///< In any encoding that a playground may have.
    std::string folder;                ///< Where its headers may lie; empty for nowhere.
    int choice = 0;                    ///< Counts Paste::choices.
    std::vector<std::string> reversed; ///< Keys of the repairs that are declined, and of the offers that are taken.
    bool takesOffers = false;          ///< All of them.
    std::vector<std::string> sources;  ///< These two are as in a CompileRequest.
    bool keepsToFolder = false;
};

/// A program or a version of a kernel, where a thread holds several.
struct PasteChoice {
    std::string title;
    int line = 0;
};

/// The playground that a pasted text makes. Lines count in the pasted text.
struct Paste {
    std::string source;
    std::string setupText;        ///< TOML; empty where there is nothing to say.
    std::vector<int> pastedLines; ///< For each line of the source.
    std::vector<Repair> repairs;
    std::vector<PasteChoice> choices; ///< Empty where there is only one.
    std::vector<Finding> findings;    ///< Why nothing can run, or why main() does not.
    bool compiles = true;             ///< False where an error is left that no repair clears.
    bool runsKernelsAlone = false;    ///< The findings are those of a main() that is left out.
    bool leavesOutMain = false;       ///< The text has a main() that is not run, for whatever reason.

    /// 0 stays 0.
    int pastedLine(int sourceLine) const;
    /// The source for a playground that is kept without the post. The mistakes of a Python script, which a set-up
    /// cannot hold, are a #warning each at its end, so that every run still shows them.
    std::string standaloneSource() const;

    /// Whether it can run with the set-up that was there before. Whoever pastes a new version of a kernel over the old
    /// one wants that.
    bool canKeep(const Setup& earlier) const;
    /// The findings that stand against a run of this playground, with the lines of its source. They are about the
    /// launches as they were posted, so there are none once the source or the set-up is another.
    std::vector<Finding> findingsFor(std::string_view sourceNow, const Setup& setupNow) const;
};

/// Whether decoded text is anything but a playground file: it has no set-up, or has one within a post.
bool isPaste(std::string_view text);

/// Throws InputError for what is no text and for a choice that does not exist, and what `compile` throws.
Paste readPaste(const PasteRequest& request, const Compiler& compile);

} // namespace kp
