#pragma once

#include "engine/worker_thread.h"
#include "run/plan_check.h"

#include <QTimer>

namespace kp::gui {

class DeviceChoice;
class Document;

/// Keeps what is known of the document up to date as it is edited: it checks the set-up at once, and compiles in the
/// background after a pause in the typing.
class LiveCheck : public QObject {
    Q_OBJECT

public:
    LiveCheck(Document& document, const DeviceChoice& devices, const std::filesystem::path& kpad);

    /// The last program that compiled, which may be that of an earlier source. It is empty before the first.
    const Program& program() const { return m_program; }
    /// Of the last compile, whether it succeeded or not.
    const std::vector<Finding>& compileFindings() const { return m_compileFindings; }
    const SetupCheck& check() const { return m_check; }

    /// Whether the last compile was that of the document as it is now.
    bool isCurrent() const { return !m_isHeld && m_answered == m_wanted; }
    bool hasErrors() const;
    /// Whether the last compile failed for a reason other than the source, such as a missing NVRTC.
    bool compilerFailed() const { return m_compilerFailed; }

    /// Skips the pause, and tries again where the compiler itself failed.
    void compileNow();
    /// Compiles again in a new worker, for another NVRTC.
    void restartCompiler();
    /// Does without the pause from now on.
    void setEager(bool eager);
    /// While the source is about to be replaced, nothing is compiled and a run waits.
    void setHeld(bool held);

Q_SIGNALS:
    void checked();
    /// Comes after the checked() for the new program.
    void compiled();

private:
    void forget();
    void recheck();
    void startCompile();
    void finishCompile(Program program, bool compilerFailed);

    Document& m_document;
    const DeviceChoice& m_devices;
    Program m_program;
    std::vector<Finding> m_compileFindings;
    SetupCheck m_check;
    std::optional<std::pair<std::string, std::string>> m_checked; ///< The set-up's text and the device of `m_check`.

    CompileRequest m_wanted;
    std::optional<CompileRequest> m_underWay;
    std::optional<CompileRequest> m_answered;
    bool m_compilerFailed = false;
    bool m_isHeld = false;
    QTimer m_pause;
    QTimer m_patience;
    WorkerThread m_worker;
};

} // namespace kp::gui
