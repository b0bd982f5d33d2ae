#include "loop/loop_bar.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "engine/tab.h"
#include "inspect/save_animation.h"
#include "inspect/timeline.h"
#include "model/wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace kp::gui {
namespace {

QToolButton* buttonFor(QAction* action, const char* name) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setIconSize({16, 16});
    return button;
}

QAction* makeAction(QObject* owner, const QString& icon, const QString& text, const QString& keys) {
    auto* action = new QAction(themedIcon(icon), text, owner);
    action->setShortcut(QKeySequence(keys));
    if (!keys.isEmpty())
        action->setToolTip(QString(text).remove('&') + " (" + keys + ")");
    return action;
}

} // namespace

LoopBar::LoopBar(Tab& tab)
    : m_tab(tab), m_play(makeAction(this, "run", "&Pause or go on", "F6")),
      m_step(makeAction(this, "step", "Step one &iteration", "F7")),
      m_reset(makeAction(this, "reset", "Reset the &loop", "Ctrl+Shift+F5")),
      m_goOn(new QAction("Go on from these &buffers", this)),
      m_save(makeAction(this, "film", "Save the run as a GIF…", {})), m_timeline(new QSlider(Qt::Horizontal)),
      m_position(plainLabel()) {
    setProperty("role", "bottomBar");
    m_timeline->setObjectName("timeline");
    m_timeline->setAccessibleName("Timeline");
    m_position->setObjectName("timelinePosition");
    m_position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance("iteration 00,000"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 2, 4, 2);
    row->setSpacing(4);
    row->addWidget(buttonFor(m_reset, "resetLoop"));
    row->addWidget(buttonFor(m_play, "playLoop"));
    row->addWidget(buttonFor(m_step, "stepLoop"));
    row->addWidget(m_timeline, 1);
    row->addWidget(m_position);
    row->addWidget(makeSpeedBox());
    row->addWidget(buttonFor(m_save, "saveAnimation"));

    connect(m_play, &QAction::triggered, this, &LoopBar::playOrPause);
    connect(m_step, &QAction::triggered, &tab.runner, &Runner::step);
    connect(m_reset, &QAction::triggered, &tab.runner, &Runner::reset);
    m_goOn->setToolTip("Run the playground as it is now, but start its loop with the buffers that are shown");
    connect(m_goOn, &QAction::triggered, &tab.runner, &Runner::goOnFromBuffers);
    connect(m_save, &QAction::triggered, this, &LoopBar::askWhereToSave);
    connect(m_timeline, &QSlider::valueChanged, this,
            [this](int place) { m_tab.runner.showFrame(m_tab.runner.outcome()->report.loop.frames.at(place)); });
    for (const auto signal : {&Runner::stateChanged, &Runner::outcomeChanged, &Runner::buffersChanged})
        connect(&tab.runner, signal, this, &LoopBar::showState);
    connect(&tab.liveCheck, &LiveCheck::checked, this, &LoopBar::showState);
    hide();
}

QWidget* LoopBar::makeSpeedBox() {
    auto* box = new QComboBox;
    box->setObjectName("speed");
    box->setAccessibleName("Speed");
    box->setToolTip("Iterations a second. Automatic starts slowly enough to be followed.");
    box->addItem("Automatic");
    for (const int speed : {1, 3, 10, 30, 100, 300, 1000, 3000, 10000})
        box->addItem(qt(withCommas(speed)) + " / s", speed);
    box->addItem("Flat out", double{INFINITY});
    box->setMaxVisibleItems(box->count());
    connect(box, &QComboBox::currentIndexChanged, this, [this, box] {
        const QVariant speed = box->currentData();
        m_tab.runner.pacer().setSpeed(speed.isValid() ? std::optional(speed.toDouble()) : std::nullopt);
    });
    return box;
}

void LoopBar::playOrPause() {
    Runner& runner = m_tab.runner;
    if (runner.state() == Runner::State::Idle || (runner.isInLoop() && runner.pacer().isHeld()))
        runner.start();
    else
        runner.pacer().setHeld(!runner.pacer().isHeld());
}

void LoopBar::showState() {
    Runner& runner = m_tab.runner;
    const EndedRun* outcome = runner.outcome();
    const bool hasLoop = runner.hasLoop() ||
                         (outcome && (outcome->report.loop.mostIterations > 1 || !outcome->report.loop.frames.empty()));
    const std::span frames = outcome ? std::span(outcome->report.loop.frames) : std::span<const std::int64_t>();
    setVisible(hasLoop);
    for (QAction* action : {m_play, m_step, m_reset})
        action->setEnabled(hasLoop);
    m_goOn->setEnabled(runner.canGoOnFromBuffers());
    m_save->setEnabled(outcome && frames.size() > 1 && !outcome->mainBuffer.empty());
    const bool isPlaying = runner.state() != Runner::State::Idle && !runner.pacer().isHeld();
    if (m_play->property("isPlaying").toBool() != isPlaying) {
        m_play->setProperty("isPlaying", isPlaying);
        m_play->setIcon(themedIcon(isPlaying ? "pause" : "run"));
    }

    const std::int64_t shown = runner.shownFrame().value_or(outcome ? outcome->report.loop.iterations : 0);
    m_position->setText(outcome ? "iteration " + qt(withCommas(shown)) : "");
    const QSignalBlocker blocker(m_timeline);
    m_timeline->setEnabled(frames.size() > 1);
    m_timeline->setMaximum(std::max(0, static_cast<int>(frames.size()) - 1));
    m_timeline->setValue(static_cast<int>(std::ranges::lower_bound(frames, shown) - frames.begin()));
    m_timeline->setToolTip(
        runner.isInLoop() && frames.empty()
            ? QString("No frames are kept of buffers above %1 MiB.").arg(mostFrameBytes >> 20)
            : QString(
                  "Drag back in time; the loop then goes on from there. Frames are thinned out to stay within %1 MiB.")
                  .arg(timelineBytes >> 20));
}

void LoopBar::askWhereToSave() {
    if (m_tab.runner.isInLoop())
        m_tab.runner.pacer().setHeld(true);
    QFileDialog dialog(this, "Save the run", qt(m_tab.document.folder()), "Animation (*.gif)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("gif");
    dialog.selectFile(qt(m_tab.runner.outcome()->mainBuffer));
    if (dialog.exec() == QDialog::Accepted)
        saveAnimation(dialog.selectedFiles().front());
}

void LoopBar::saveAnimation(const QString& path) {
    const EndedRun* outcome = m_tab.runner.outcome();
    if (!outcome)
        return;
    m_tab.runWorker->ask(
        this,
        [frames = framesOf(outcome->mainBuffer, outcome->report.loop.frames), path](WorkerClient& client) {
            client.saveAnimation(frames, path.toStdString());
            return path;
        },
        [this](const QString& file) { m_position->setText("Saved " + QFileInfo(file).fileName()); },
        [this](const WorkerFailure& failure) { showError(this, "The run was not saved: " + qt(failure.message)); });
}

} // namespace kp::gui
