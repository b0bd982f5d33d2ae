#pragma once

#include "engine/earlier_runs.h"
#include "engine/pacer.h"
#include "engine/replay.h"
#include "engine/series_runs.h"

#include <QTimer>
#include <filesystem>

namespace kp::gui {

class DeviceChoice;
class Document;
class LiveCheck;
class WorkerThread;
struct WorkerFailure;

/// Runs the document, once its compile has come in.
class Runner : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Preparing, Running, Stopping };

    Runner(const Document& document, const DeviceChoice& devices, LiveCheck& liveCheck, WorkerThread& worker,
           std::filesystem::path kpad);

    State state() const { return m_state; }
    /// Null before the first run of a document, and until a run has ended or its loop has begun.
    const EndedRun* outcome() const { return m_outcome ? &*m_outcome : nullptr; }
    /// Whether the document or one of its headers has been edited since outcome().
    bool isOutdated() const;

    /// A buffer of outcome() at the time that the user is looking at.
    BufferRef shown(const std::string& buffer) const;
    /// The iterations of the frame that the user has gone back to; nothing for the present.
    std::optional<std::int64_t> shownFrame() const { return m_shownFrame; }
    /// Goes to the nearest frame that is kept, and pauses the loop.
    void showFrame(std::int64_t iterations);

    /// Whether the document has a loop of several iterations.
    bool hasLoop() const;
    /// Whether a loop has begun that has not ended, paused or not.
    bool isInLoop() const {
        return m_state == State::Running && m_outcome && m_outcome->report.paused && !m_outcome->report.stop();
    }
    /// Where the stepper has stopped last, for as long as its run goes on; else null.
    const StepperStop* stepperStop() const;
    /// Whether the last run was of the document as it is now, or is a loop that will take up its values.
    bool runsTheDocument() const;
    /// Whether running the document as it is now would drop the iterations of a paused loop.
    bool pausedLoopCannotFollow() const;
    Pacer& pacer() { return m_pacer; }
    std::vector<PlottedRun> plottedRuns() const { return m_earlierRuns.with(outcome()); }
    void clearEarlierRuns();
    /// Starts with the curves that another tab shows, to compare this one's with.
    void adoptCurvesOf(const Runner& other);
    /// See EarlierRuns::rename().
    void nameRun(int colour, std::string name);

    /// Empty where paint() does something.
    QString whyNotPaintable() const;
    /// While the user draws, all strokes are one step to undo, and the loop does not end by converging.
    void setDrawing(bool isDrawing);
    /// Paints a buffer at the time that the user is looking at. A loop that has ended goes on.
    void paint(Stroke stroke);
    const Painting& painting() const { return m_painting; }
    bool canUndoPainting() const;
    /// Takes the loop back to just before the last gesture.
    void undoPainting();
    bool canRedoPainting() const;
    void redoPainting();
    bool canGoOnFromBuffers() const;
    /// Begins a run of the document as it is now, whose loop starts with the buffers that are shown.
    void goOnFromBuffers();

    /// "n = 33" while awkward sizes are tried, else empty.
    const QString& sizeUnderWay() const { return m_sizeUnderWay; }
    /// "Connecting to lab…" while a run logs in again, else empty.
    const QString& waitingFor() const { return m_waitingFor; }

    void setChecks(bool on) { m_checks = on; }
    /// For each launch, 0 for none. Without one, the set-up's or the device's applies.
    void setTimeLimit(std::optional<double> seconds) { m_timeLimit = seconds; }

    /// Goes on with a paused loop, from the frame that is shown. Where the edits do not allow that, it emits
    /// wouldDropIterations(). Otherwise it begins anew.
    void start();
    /// Lets a paused loop go on from its last iteration, with the code that it began with.
    void goOnWithoutEdits();
    /// Ends the run under way for a new one, which begins at the shown frame if it can.
    void restart();
    /// Runs one iteration, or goes to the next frame.
    void step();
    /// Begins anew, and pauses before the first iteration.
    void reset();
    /// Ends the run under way for one that is not live, and whose request `adjust` changes: its device too.
    void startSpecial(std::function<void(RunRequest&)> adjust);
    /// With any, a plain run goes through the stepper.
    void setBreakpoints(std::vector<Breakpoint> breakpoints) { m_breakpoints = std::move(breakpoints); }
    /// Goes on from the stepper's stop. Without one, or for a deed, it begins a run on the simulator.
    void command(StepCommand step);
    /// Runs on the simulator and on `other`. The outcome is the simulator's, with the comparison.
    void compareWith(const DeviceInfo& other);
    /// Runs on the simulator, and after a race again with the threads in another order.
    void runInOtherOrder();
    /// Runs with an entry of the set-up's values at each awkward size. The outcome is the failing or last run's.
    void tryAwkwardSizesOf(const std::string& value);
    void stop();
    /// Ends the part of a comparison or of a trial of sizes that stopping the worker does not reach.
    void abandonSeries() { m_seriesStop.request_stop(); }

Q_SIGNALS:
    void stateChanged();
    void progressed(const kp::Progress& progress, const std::string& measureName);
    /// The document has errors or nothing to launch, so nothing ran.
    void refused(const QString& reason);
    /// The user has to choose between restart() and goOnWithoutEdits().
    void wouldDropIterations(std::int64_t iterations);
    void outcomeChanged();
    /// The buffers have new contents and the same layouts: a live frame, or another place on the timeline.
    void buffersChanged();
    void paintingChanged();

private:
    using OnProgress = std::function<void(const Progress&)>;

    /// Where the next run begins. With neither, it is the shown frame if that can be, and else the set-up's start.
    struct Outset {
        std::optional<std::int64_t> replaysTo;
        bool handsOver = false;
    };

    void setState(State state);
    void begin(bool held, Outset outset);
    /// Whether outcome() is of a loop under way, or of a run that has ended, and no other run is on its way.
    bool isAtRest() const;
    bool canReplay() const;
    /// Fits a run that is about to begin, and the painting, to m_outset.
    Replay chooseOutset(RunRequest& request, EndedRun& run);
    /// Sees to it that the loop gets the strokes that are due.
    void offerPainting();
    void takeUpPainting(Resume& how);
    bool hasLaunchedThisCode() const;
    bool loopCanFollow() const;
    OnProgress progressRelay();
    /// For the worker's thread to set a member with.
    std::function<void(const std::string&)> relayTo(QString& shown);
    void resume(Resume how);
    void takeUpValues(Resume& how);
    void receive(Report report);
    void prepare(Series series, std::optional<std::string> neededValue = {});
    void launchIfReady();
    void launch();
    void launchSeries(RunRequest request);
    void fail(EndedRun outcome, const WorkerFailure& failure);
    void finish(EndedRun outcome);
    void dropOutcome();
    void forget();

    const Document& m_document;
    const DeviceChoice& m_devices;
    LiveCheck& m_liveCheck;
    WorkerThread& m_worker;
    std::filesystem::path m_kpad;
    Series m_series;                          ///< Empty for a single run.
    std::optional<std::string> m_neededValue; ///< What the series varies.
    std::function<void(RunRequest&)> m_adjustNextRun;
    std::vector<Breakpoint> m_breakpoints;
    bool m_stepperWaits = false;
    QString m_sizeUnderWay;
    QString m_waitingFor;
    std::stop_source m_seriesStop;
    State m_state = State::Idle;
    std::optional<EndedRun> m_outcome;
    EndedRun m_launched; ///< What the last run ran, without its report.
    std::optional<std::int64_t> m_shownFrame;
    std::optional<bool> m_nextRunIsHeld; ///< Set while the run under way makes room for another.
    Outset m_outset;
    bool m_handsOverAtPause = false;
    Painting m_painting;
    bool m_isDrawing = false;
    Pacer m_pacer;
    EarlierRuns m_earlierRuns;
    QElapsedTimer m_sinceMessages;
    bool m_checks = true;
    std::optional<double> m_timeLimit;
    bool m_documentWasReplaced = false; ///< Since the run under way began.
    QTimer m_insist;
};

} // namespace kp::gui
