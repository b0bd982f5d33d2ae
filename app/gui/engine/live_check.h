#pragma once

#include "engine/folder_watch.h"
#include "engine/services.h"
#include "infer/follow_program.h"
#include "plan/plan_check.h"

#include <QTimer>

namespace kp::gui {

class DeviceChoice;
class Document;
class OtherFiles;

/// Keeps what is known of the document up to date as it is edited: it checks the set-up at once, and compiles in the
/// background after a pause in the typing.
class LiveCheck : public QObject {
    Q_OBJECT

public:
    LiveCheck(Document& document, const OtherFiles& otherFiles, const DeviceChoice& devices, Services& services);

    /// The last program that compiled, which may be that of an earlier source. It is empty before the first.
    const Program& program() const { return m_program; }
    /// Of the last compile, whether it succeeded or not.
    const std::vector<Finding>& compileFindings() const { return m_compileFindings; }
    /// The user's files that the last compile read, whether it succeeded or not.
    const std::vector<SourceFile>& files() const { return m_files; }
    /// For whatever compiles on its own, as a sweep does: `setup` with the unsaved texts of the other files.
    Setup withUnsavedFiles(Setup setup) const;
    const SetupCheck& check() const { return m_check; }
    /// What a paste's host code does wrong, where no set-up can do the same.
    const std::vector<Finding>& pasteFindings() const { return m_pasteFindings; }

    /// Whether the last compile was that of the document as it is now.
    bool isCurrent() const { return !m_isHeld && m_guessesUnderWay == 0 && m_answered == m_wanted; }
    bool hasErrors() const;
    /// Whether the last compile failed for a reason other than the source, such as a missing NVRTC.
    bool compilerFailed() const { return m_compilerFailed; }

    /// Skips the pause, and tries again where the compiler itself failed.
    void compileNow();
    /// The same, after a look at the files on disk. It is for a run, which must not rest on a watch's word.
    void compileForRun();
    /// Has the worker add a launch of program() to `setup`. `use` gets the result, unless the set-up is edited first.
    void guessLaunch(const Setup& setup, const std::function<void(const Setup&)>& use);
    /// Does without the pause from now on, unless the source is a whole program.
    void setEager(bool eager) { m_isEager = eager; }
    /// A tab that nobody sees does not compile because a file has changed on disk, but once it is seen again.
    void setInFront(bool isInFront);
    /// While the source is about to be replaced, nothing is compiled and a run waits.
    void setHeld(bool held);
    /// A stranger's text may include nothing from above the document's folder, until the user saves it as their own.
    void notePaste();
    void setPasteFindings(std::vector<Finding> findings);

Q_SIGNALS:
    void checked();
    /// Comes after the checked() for the new program.
    void compiled();
    /// One of files() but the source has come, gone or changed. It comes before the checked() for them.
    void otherFilesChanged();

private:
    void tryNewCompiler();
    void forget();
    void recheck();
    void followOtherFiles();
    SetupCheck checkSetupOn(const DeviceInfo& device) const;
    void outdateCompile();
    void setFiles(std::vector<SourceFile> files);
    void startCompile();
    void follow(const Program& program);
    void finishCompile(Program program, bool compilerFailed, const std::optional<Followed>& followed = {});

    Document& m_document;
    const OtherFiles& m_otherFiles;
    const DeviceChoice& m_devices;
    Program m_program;
    std::vector<Finding> m_compileFindings;
    std::vector<Finding> m_pasteFindings;
    std::vector<SourceFile> m_files;
    SetupCheck m_check;
    std::optional<std::pair<std::string, std::string>> m_checked; ///< The set-up's text and the device of `m_check`.

    CompileRequest m_wanted;
    std::optional<CompileRequest> m_underWay;
    std::optional<CompileRequest> m_answered;
    int m_guessesUnderWay = 0;
    bool m_compilerFailed = false;
    bool m_isHeld = false;
    bool m_isEager = false;
    bool m_isInFront = true;
    bool m_holdsPaste = false;
    FolderWatch m_folderWatch;
    QTimer m_pause;
    QTimer m_patience;
    WorkerThread& m_worker;
};

/// Whether they are the same but for the main source.
bool haveSameOtherFiles(std::span<const SourceFile> a, std::span<const SourceFile> b);

} // namespace kp::gui
