#pragma once

#include "formats/playground_file.h"
#include "infer/follow_program.h"
#include "model/apply_fix.h"
#include "model/program.h"

#include <QObject>
#include <functional>

class QUndoStack;

namespace kp::gui {

/// All that it takes to go on with a document in another process.
struct UnsavedEdits {
    QString path;
    std::string savedBytes; ///< What the edits started from.
    std::string source;
    std::string setupText;
    bool setupIsSuggested = false;
    bool setupIsInferred = false;
};

/// How the file compares with what the document last read from it or wrote to it.
enum class FileState { AsSaved, Changed, Gone };

/// The open playground. Source and set-up share one history, so undoing a change of a signature also brings back the
/// arguments that went with it.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    /// Takes a file's bytes and forgets the history. Throws InputError for what is no text or of a newer format.
    void load(std::string_view bytes, const QString& path = {});
    /// Throws InputError, and the document is then as it was.
    void open(const QString& path);
    /// Throws InputError, and the file is then as it was.
    void saveAs(const QString& path);
    /// False for a header, which other files include, unless it came with a set-up.
    bool savesSetupIn(const QString& path) const;
    /// Takes what the file holds now, as a step that can be undone. Throws as open() does.
    void reload();
    /// Reads the file to bring fileState() up to date.
    FileState lookAtFile();
    FileState fileState() const { return m_fileState; }

    UnsavedEdits unsavedEdits() const;
    /// Like load(), with the edits as the one step of the history.
    void restore(const UnsavedEdits& edits);

    const std::string& source() const { return m_state.source; }
    const std::string& setupText() const { return m_state.setupText; }
    const ParsedSetup& parsed() const { return m_parsed; }
    const Setup& setup() const { return m_parsed.setup; }
    bool setupParses() const { return !hasErrors(m_parsed.findings); }
    /// Whether someone wrote or edited it.
    bool hasOwnSetup() const;

    /// Empty until the playground has a file.
    const QString& path() const { return m_path; }
    std::string folder() const;
    /// That of its file, or its title, or else that of its first kernel.
    QString displayName() const;
    /// Since it was loaded or saved.
    bool isEdited() const;
    /// Whether closing it would lose anything.
    bool isModified() const { return isEdited() || m_fileState != FileState::AsSaved; }
    QUndoStack& history() const { return *m_history; }

    // Edits in a row with the same non-empty `gesture` are one step of the history.
    void editSource(std::string text, const QString& gesture = {});
    void editSetupText(std::string text, const QString& gesture = {});
    /// Takes what was made of a paste.
    void editBoth(std::string source, std::string setupText, const QString& label);
    /// Gives a file that came without a set-up one that was inferred. That is no edit.
    void adoptSetup(std::string setupText);
    /// Writes the set-up's text anew, with its comments. Does nothing while that text does not parse.
    void editSetup(const QString& label, const std::function<void(Setup&)>& change, const QString& gesture = {});

    /// Makes all the changes of a finding's fix as one step. Does nothing where the text is no longer as it expects.
    void applyFix(const Finding& finding);

    /// What it takes to bring the set-up in line with `program`, which was compiled from the present source. Nothing
    /// where the set-up stays as it is.
    std::optional<FollowRequest> requestToFollow(const Program& program) const;
    /// Takes the answer. It adds no step to the history, because it belongs to the edit that caused it.
    void follow(const Followed& followed);
    /// Whether the set-up is blank or new, and so has not met the kernels yet.
    bool hasYetToFollow() const;

Q_SIGNALS:
    /// Another playground was loaded; changed() follows.
    void replaced();
    void changed();
    void saved();
    void fileStateChanged();

private:
    struct State {
        std::string source;
        std::string setupText;
        std::vector<Kernel> signatures; ///< Those that the launches' arguments were written for.
        bool setupIsSuggested = false;  ///< The user has not touched it, so it may be made anew.
        bool setupIsInferred = false;   ///< From a paste, and not touched since.

        bool hasTextOf(const State& other) const { return source == other.source && setupText == other.setupText; }
    };
    class Edit;

    bool isOpenToSuggestion() const;
    static State stateOf(std::string_view bytes);
    std::string bytesToSave(bool withSetup) const;
    void setSaved(std::string bytes, State state);
    void setFileState(FileState state);
    void push(State next, const QString& label, const QString& gesture);
    void exchange(State& other);

    State m_state;
    State m_savedState;
    ParsedSetup m_parsed;
    QString m_path;
    std::string m_savedBytes;
    FileState m_fileState = FileState::AsSaved;
    QUndoStack* m_history;
};

} // namespace kp::gui
