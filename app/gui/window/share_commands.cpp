#include "window/share_commands.h"

#include "appearance/widgets.h"
#include "engine/run_verdict.h"
#include "engine/tab.h"
#include "platform/files.h"
#include "share/export_program.h"
#include "share/forum_post.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

namespace kp::gui {
namespace {

constexpr int noticeMilliseconds = 5000;

/// The last run, unless the playground has changed since.
PostedRun knownOf(const Tab& tab) {
    const EndedRun* ended = tab.runner.isOutdated() ? nullptr : tab.runner.outcome();
    PostedRun run{.device = (ended ? ended->device : tab.devices.current()).name,
                  .ran = ended != nullptr,
                  .findings = tab.liveCheck.compileFindings(),
                  .files = tab.liveCheck.files(),
                  .verdict = ended ? verdictOfLastRun(tab) : std::nullopt};
    for (Finding finding : tab.document.parsed().findings) {
        finding.line = 0; // It counts in the set-up.
        run.findings.push_back(std::move(finding));
    }
    std::ranges::copy(ended ? ended->report.findings : tab.liveCheck.check().findings,
                      std::back_inserter(run.findings));
    if (ended)
        run.output = ended->report.output;
    return run;
}

void copyForForum(Tab& tab, QMainWindow* window) {
    const PostedRun run = knownOf(tab);
    QApplication::clipboard()->setText(
        qt(forumPost(joinPlayground(tab.document.source(), tab.document.setupText()), run)));
    window->statusBar()->showMessage(run.ran ? "Copied, with the findings of the last run"
                                             : "Copied. Run it first to include what the run finds",
                                     noticeMilliseconds);
}

void exportAsProgram(Tab& tab, QMainWindow* window) {
    const Document& document = tab.document;
    try {
        for (const std::vector<Finding>* findings : {&tab.liveCheck.compileFindings(), &document.parsed().findings}) {
            if (const auto error = std::ranges::find_if(*findings, preventsExport); error != findings->end())
                throw InputError(error->message);
        }
        const std::string program = exportProgram(document.source(), document.setup(), tab.liveCheck.program(),
                                                  tab.devices.current(), document.folder());
        const QFileInfo file(document.path().isEmpty() ? QDir::home().filePath("playground.cu") : document.path());
        QFileDialog dialog(window, "Export as program", file.path(), "CUDA programs (*.cu)");
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("cu");
        dialog.selectFile(file.completeBaseName() + "_program.cu");
        if (dialog.exec() != QDialog::Accepted)
            return;
        writeFileAtomically(dialog.selectedFiles().front().toStdString(), program);
        window->statusBar()->showMessage("Exported to " + dialog.selectedFiles().front(), noticeMilliseconds);
    } catch (const std::runtime_error& error) {
        showError(window, QString("The playground was not exported: ") + error.what());
    }
}

/// Both commands need the compiler's answer for the present text.
void onceCompiled(void (*command)(Tab&, QMainWindow*), Tab& tab, QMainWindow* window) {
    if (tab.liveCheck.isCurrent()) {
        command(tab, window);
        return;
    }
    QObject::connect(
        &tab.liveCheck, &LiveCheck::compiled, window, [command, &tab, window] { onceCompiled(command, tab, window); },
        static_cast<Qt::ConnectionType>(Qt::SingleShotConnection | Qt::QueuedConnection));
    tab.liveCheck.compileNow();
}

} // namespace

void addShareCommands(QMenu& menu, Tab& tab, QMainWindow* window) {
    menu.addSeparator();
    menu.addAction("&Copy for a forum", window, [&tab, window] { onceCompiled(copyForForum, tab, window); });
    menu.addAction("E&xport as program…", window, [&tab, window] { onceCompiled(exportAsProgram, tab, window); });
}

} // namespace kp::gui
