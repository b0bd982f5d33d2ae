#pragma once

#include "doctor/diagnosis.h"

#include <QFrame>
#include <thread>

class QLabel;
class QProgressBar;
class QPushButton;

namespace kp::gui {

class Downloader;
struct Tab;

/// A bar that appears where NVRTC is missing or does not suit the chosen GPU, or a whole program lacks nvcc, g++ or
/// confinement, or a pane lacks a tool. It fetches what can be fetched, and gives the command for the rest.
class CompilerOffer : public QFrame {
public:
    explicit CompilerOffer(Tab& tab);

    /// For a tool that only one pane needs. Services::compilerReplaced() tells when it has come.
    void offerTool(const Trouble& lack);

private:
    void consider();
    void diagnose();
    bool hasProgramFailed() const;
    Trouble troubleOfKernels() const;
    Trouble trouble() const;
    void cure();
    void decline();
    void refresh();
    void showProgress();
    void showTrouble(const Trouble& shown);

    Tab& m_tab;
    Downloader& m_downloader;
    QLabel* m_headline;
    QLabel* m_details;
    QLabel* m_step;
    QProgressBar* m_progress;
    QPushButton* m_copy;
    QPushButton* m_fetch;
    QPushButton* m_decline;
    std::optional<Diagnosis> m_diagnosis;
    std::string m_gpuWithOldDriver; ///< The id of a remote one, whose driver only a run can ask.
    Trouble m_lackOfTool;
    std::string m_declinedTrouble;
    int m_serial = 0; ///< Rises when the answer of a diagnosis under way is to be dropped.
    bool m_isDiagnosing = false;
    std::jthread m_thread; ///< Last, since it posts to this object until it has ended.
};

} // namespace kp::gui
