#include "window/help_commands.h"

#include "appearance/widgets.h"
#include "editor/code_editor.h"
#include "editor/editor_pane.h"
#include "manual/manual_pane.h"
#include "results/messages_pane.h"
#include "window/workspace.h"

#include <QMenu>
#include <QTabBar>

namespace kp::gui {
namespace {

/// By the object name of a widget or dock, or by the title of a page of the messages. The innermost counts.
QString linkFor(const QString& name) {
    static const QHash<QString, QString> links{{"setupText", "format.md"},
                                               {"listing", "tuning.md#ptx-and-sass"},
                                               {"listingTabs", "tuning.md#ptx-and-sass"},
                                               {"files", "panes.md#files-that-a-program-wrote"},
                                               {"LaunchDock", "panes.md#launch-panel"},
                                               {"ResultsDock", "panes.md#looking-at-buffers"},
                                               {"ComparisonDock", "panes.md#comparing-with-a-gpu"},
                                               {"ExerciseDock", "exercises.md"},
                                               {"WarpDock", "stepper.md#stepping-a-warp"},
                                               {"Problems", "panes.md#findings-of-a-run"},
                                               {"Output", "panes.md#running-and-results"},
                                               {"Convergence", "panes.md#watching-a-loop"},
                                               {"History", "stepper.md#from-effect-to-cause"},
                                               {"Profile", "profile.md"},
                                               {"Estimate", "estimate.md"},
                                               {"VersionsDock", "versions.md"},
                                               {"Streams", "streams.md"},
                                               {"Timing", "tuning.md#timing"}};
    return links.value(name);
}

ManualTopic topicOf(const Finding& finding) {
    switch (finding.kind) {
    case FindingKind::Race: return {"findings.md#what-counts-as-a-race"};
    case FindingKind::Watchdog: return {"findings.md#the-watchdog-estimate"};
    case FindingKind::Mismatch: return {"format.md#when-a-cell-matches"};
    default: return {"findings.md#the-kinds", {qt(nameOf(finding.kind))}};
    }
}

ManualTopic topicAt(const QWidget* focused, const EditorPane& editor, const MessagesPane& messages) {
    if (messages.parentWidget()->isAncestorOf(focused)) {
        const QString title = messages.tabs()->tabText(messages.currentIndex()).section(' ', 0, 0);
        const Problem* problem = title == "Problems" ? messages.selectedProblem() : nullptr;
        return problem ? topicOf(problem->finding) : ManualTopic{linkFor(title)};
    }
    if (const Finding* finding = editor.currentEditor().findingAtCaret(); finding && focused == &editor.currentEditor())
        return topicOf(*finding);
    for (const QWidget* part = focused; part; part = part->parentWidget()) {
        if (const QString link = linkFor(part->objectName()); !link.isEmpty())
            return {link};
    }
    return {editor.isAncestorOf(focused) ? "editor.md" : ""};
}

} // namespace

void addHelpCommands(QMenu& menu, Workspace& workspace, EditorPane& editor, MessagesPane& messages) {
    menu.addAction("&Help on this", QKeySequence("F1"), &menu, [&workspace, &editor, &messages] {
        if (workspace.isManualInUse())
            workspace.closeManual();
        else
            workspace.showManual(topicAt(workspace.focusWidget(), editor, messages), workspace.focusWidget());
    });
    menu.addAction("&Manual", &menu, [&workspace] { workspace.showManual({}, nullptr); });
    menu.addAction("&Keys", &menu, [&workspace] { workspace.showManual({"window.md#keys"}, nullptr); });
    menu.addSeparator();
}

} // namespace kp::gui
