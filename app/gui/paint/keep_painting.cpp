#include "paint/keep_painting.h"

#include "appearance/widgets.h"
#include "engine/tab.h"
#include "inspect/save_buffer.h"
#include "plan/loop_facts.h"
#include "window/saving.h"
#include "worker/worker_engine.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>

namespace kp::gui {
namespace {

struct KeptStart {
    BufferLayout layout;
    QString file; ///< In the playground's folder.
};

/// Throws InputError.
std::vector<KeptStart> paintedBuffersOf(const Tab& tab, const std::vector<Stroke>& strokes) {
    const EndedRun* run = tab.runner.outcome();
    if (!run || !tab.document.setupParses())
        throw InputError(run ? "the set-up has a mistake in its text" : "the run has no buffers now");
    std::vector<KeptStart> painted;
    for (const BufferResult& buffer : run->report.buffers) {
        const BufferLayout& layout = buffer.layout;
        const bool followsPartner =
            swapGroupOf(run->setup.loop, layout.name).size() > 1 && !hasOwnStart(run->setup, layout.name);
        if (followsPartner || std::ranges::none_of(strokes, [&](const Stroke& each) { return each.fits(layout); }))
            continue;
        if (std::ranges::any_of(leavesOf(layout.type), &Leaf::isPointer))
            throw InputError(layout.name + " holds pointers, which a file cannot");
        const BufferSpec* now = findNamed(tab.document.setup().buffers, layout.name);
        const BufferLayout* planned = findNamed(tab.liveCheck.check().buffers, layout.name);
        // One that has a file in place of its formula was kept before.
        const bool hasOtherStart =
            now && now->file.empty() && now->init != findNamed(run->setup.buffers, layout.name)->init;
        if (!now || !planned || planned->shape != layout.shape || hasOtherStart)
            throw InputError(layout.name + " has been edited since the run. Run again, and redo the painting");
        painted.push_back({layout});
    }
    if (painted.empty())
        throw InputError("the painted buffers have no start of their own. Give one of them a fill");
    return painted;
}

bool hasFolderOrGetsOne(Document& document, QWidget& pane) {
    if (!document.path().isEmpty())
        return true;
    QMessageBox question(QMessageBox::Question, "Kernelpad",
                         "The painting is kept in a file beside the playground, so save the playground first.",
                         QMessageBox::Ok | QMessageBox::Cancel, &pane);
    question.button(QMessageBox::Ok)->setText("Save…");
    return question.exec() == QMessageBox::Ok && askWhereToSave(document, pane.window(), {});
}

/// "plate_mask.npy", or "plate_mask-2.npy" if that is taken.
QString unusedNameFor(const Document& document, const std::string& buffer) {
    const QFileInfo playground(document.path());
    const QString stem = playground.completeBaseName() + '_' + qt(buffer);
    QString name = stem + ".npy";
    for (int number = 2; playground.dir().exists(name); ++number)
        name = stem + '-' + QString::number(number) + ".npy";
    return name;
}

void startFromFiles(Setup& setup, const std::vector<KeptStart>& kept) {
    for (const KeptStart& start : kept) {
        if (BufferSpec* spec = findNamed(setup.buffers, start.layout.name)) {
            spec->init = {};
            spec->data.reset();
            spec->file = start.file.toStdString();
        }
    }
}

} // namespace

void keepPainting(Tab& tab, QWidget& pane, const std::function<void(const QString&)>& tell) {
    const auto refuse = [&pane](const std::string& cause) {
        showError(&pane, "The painting was not kept: " + qt(cause) + ".");
    };
    const std::vector<Stroke> strokes = tab.runner.painting().strokes();
    std::vector<KeptStart> kept;
    try {
        kept = paintedBuffersOf(tab, strokes);
    } catch (const InputError& error) {
        return refuse(error.what());
    }
    if (!hasFolderOrGetsOne(tab.document, pane))
        return;
    QStringList names;
    for (KeptStart& start : kept)
        names += start.file = unusedNameFor(tab.document, start.layout.name);

    tab.runWorker->ask(
        &pane,
        [kept, strokes, folder = std::filesystem::path(tab.document.folder())](WorkerClient& client) {
            WorkerEngine engine(client);
            for (const KeptStart& start : kept)
                saveBuffer(withStrokes(engine.reader(start.layout, BufferRef::Version::Initial), strokes),
                           folder / start.file.toStdString());
            return kept;
        },
        [&tab, tell, names, path = tab.document.path()](const std::vector<KeptStart>& saved) {
            if (tab.document.path() != path)
                return;
            tab.document.editSetup("keep the painting", [&](Setup& setup) { startFromFiles(setup, saved); });
            tell("Kept in " + names.join(" and "));
        },
        [refuse](const WorkerFailure& failure) { refuse(failure.message); });
}

} // namespace kp::gui
