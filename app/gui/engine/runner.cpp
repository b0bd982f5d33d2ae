#include "engine/runner.h"

#include "document/document.h"
#include "engine/device_choice.h"
#include "engine/live_check.h"
#include "engine/run_labels.h"
#include "plan/live_values.h"
#include "run/devices.h"
#include "syntax/text.h"
#include "worker/worker_engine.h"

namespace kp::gui {

Runner::Runner(const Document& document, const DeviceChoice& devices, LiveCheck& liveCheck, WorkerThread& worker,
               std::filesystem::path kpad)
    : m_document(document), m_devices(devices), m_liveCheck(liveCheck), m_worker(worker), m_kpad(std::move(kpad)) {
    // A stop that comes just before its call begins is lost, so it is repeated.
    m_insist.setInterval(200);
    connect(&m_insist, &QTimer::timeout, this, [this] { m_worker.stop(); });
    // Queued, because a check can come from the middle of an edit.
    connect(&liveCheck, &LiveCheck::checked, this, &Runner::launchIfReady, Qt::QueuedConnection);
    connect(&document, &Document::replaced, this, &Runner::forget);
    connect(&m_pacer, &Pacer::due, this, &Runner::resume);
    connect(&m_pacer, &Pacer::heldChanged, this, &Runner::stateChanged);
    // Strokes that waited for the loop to go on must not be left waiting by a pause.
    connect(
        &m_pacer, &Pacer::heldChanged, this,
        [this] {
            if (isInLoop() && !m_shownFrame)
                offerPainting();
        },
        Qt::QueuedConnection);
}

bool Runner::isOutdated() const { return m_outcome && !runsTheDocument(); }

bool Runner::hasLaunchedThisCode() const {
    return m_launched.source == m_document.source() && haveSameOtherFiles(m_launched.files, m_liveCheck.files());
}

bool Runner::runsTheDocument() const {
    return hasLaunchedThisCode() &&
           (m_launched.setupText == m_document.setupText() || (isInLoop() && !m_shownFrame && loopCanFollow()));
}

bool Runner::loopCanFollow() const {
    return hasLaunchedThisCode() && m_launched.device.id == m_devices.current().id && m_launched.checks == m_checks &&
           m_document.setupParses() && differsOnlyInLiveValues(m_launched.setup, m_document.setup());
}

bool Runner::pausedLoopCannotFollow() const {
    return isInLoop() && m_pacer.isHeld() && m_outcome->report.loop.iterations > 0 && !loopCanFollow();
}

bool Runner::hasLoop() const { return m_liveCheck.check().numberAt("loop.count") >= 2; }

BufferRef Runner::shown(const std::string& buffer) const {
    return {buffer, m_shownFrame ? BufferRef::Version::Frame : BufferRef::Version::Now, m_shownFrame.value_or(0)};
}

void Runner::showFrame(std::int64_t iterations) {
    if (!m_outcome || m_outcome->report.loop.frames.empty())
        return;
    const std::vector<std::int64_t>& frames = m_outcome->report.loop.frames;
    const std::int64_t nearest =
        std::ranges::min(frames, {}, [&](std::int64_t frame) { return std::abs(frame - iterations); });
    m_shownFrame = nearest == frames.back() ? std::nullopt : std::optional(nearest);
    if (isInLoop())
        m_pacer.setHeld(true);
    Q_EMIT buffersChanged();
    Q_EMIT stateChanged();
}

void Runner::adoptCurvesOf(const Runner& other) {
    m_earlierRuns = other.m_earlierRuns;
    if (other.m_outcome)
        m_earlierRuns.add(*other.m_outcome);
}

void Runner::clearEarlierRuns() {
    m_earlierRuns.clear();
    Q_EMIT stateChanged();
}

void Runner::nameRun(int colour, std::string name) {
    m_earlierRuns.rename(colour, std::move(name));
    Q_EMIT stateChanged();
}

const StepperStop* Runner::stepperStop() const {
    return m_state == State::Running && m_outcome ? m_outcome->report.stop() : nullptr;
}

void Runner::startSpecial(std::function<void(RunRequest&)> adjust) {
    stop();
    m_adjustNextRun = std::move(adjust);
    if (m_state == State::Idle)
        begin(false, {});
    else
        m_nextRunIsHeld = false;
}

void Runner::command(StepCommand step) {
    step.breakpoints = m_breakpoints;
    if (!stepperStop() || step.kind == StepCommand::Kind::ToDeed) {
        startSpecial([step](RunRequest& request) {
            moveToSimulator(request);
            request.purpose = step;
        });
    } else if (std::exchange(m_stepperWaits, false)) {
        resume({.step = step});
    }
}

void Runner::start() {
    if (stepperStop())
        command({});
    else if (isInLoop() && !m_shownFrame && loopCanFollow())
        m_pacer.setHeld(false);
    else if (pausedLoopCannotFollow())
        Q_EMIT wouldDropIterations(m_outcome->report.loop.iterations);
    else if (m_state == State::Idle || isInLoop())
        restart();
}

void Runner::goOnWithoutEdits() {
    if (!isInLoop())
        return;
    m_shownFrame.reset();
    m_pacer.setHeld(false);
}

void Runner::restart() { begin(false, {}); }

void Runner::reset() {
    m_shownFrame.reset();
    begin(true, {});
}

void Runner::step() {
    if (stepperStop())
        return;
    if (m_shownFrame) {
        showFrame(*std::ranges::upper_bound(m_outcome->report.loop.frames, *m_shownFrame));
    } else if (m_state != State::Stopping) {
        if (m_state == State::Idle)
            begin(true, {});
        if (m_state != State::Idle)
            m_pacer.step();
    }
}

void Runner::begin(bool held, Outset outset) {
    m_outset = outset;
    m_handsOverAtPause = false;
    if (m_state == State::Running || m_state == State::Stopping) {
        stop();
        m_nextRunIsHeld = held;
        return;
    }
    m_pacer.setHeld(held);
    prepare({});
}

void Runner::compareWith(const DeviceInfo& other) { prepare(comparisonWith(other, m_kpad)); }

void Runner::runInOtherOrder() {
    if (m_state != State::Idle)
        return;
    m_adjustNextRun = moveToSimulator;
    prepare(otherOrder(m_kpad));
}

void Runner::tryAwkwardSizesOf(const std::string& value) { prepare(awkwardSizesOf(value), value); }

void Runner::prepare(Series series, std::optional<std::string> neededValue) {
    if (m_state != State::Idle)
        return;
    m_series = std::move(series);
    m_neededValue = std::move(neededValue);
    setState(State::Preparing);
    m_liveCheck.compileForRun();
    launchIfReady();
}

void Runner::stop() {
    m_nextRunIsHeld.reset();
    m_adjustNextRun = nullptr;
    if (m_state == State::Preparing) {
        setState(State::Idle);
    } else if (m_state == State::Running) {
        setState(State::Stopping);
        abandonSeries();
        if (std::exchange(m_stepperWaits, false) || m_pacer.isResting()) {
            m_pacer.end();
            resume({});
        } else {
            m_worker.stop();
        }
        m_insist.start();
    }
}

void Runner::setState(State state) {
    m_state = state;
    if (state == State::Idle)
        m_pacer.end();
    Q_EMIT stateChanged();
}

void Runner::launchIfReady() {
    if (m_state != State::Preparing || !m_devices.all().isSettled() || !m_liveCheck.isCurrent())
        return;
    const bool hasErrors = m_liveCheck.hasErrors();
    if (hasErrors || m_document.setupText().empty()) {
        m_adjustNextRun = nullptr;
        setState(State::Idle);
        Q_EMIT refused(hasErrors ? "Not run: mend the errors under Problems first"
                                 : "Nothing to run: write a __global__ function first");
        return;
    }
    // The set-up can be edited while the compile is awaited.
    if (m_neededValue && !findNamed(m_document.setup().values, *m_neededValue)) {
        setState(State::Idle);
        Q_EMIT refused("Not run: the set-up has no value called " + QString::fromStdString(*m_neededValue));
        return;
    }
    launch();
}

void Runner::launch() {
    RunRequest request{.setup = m_document.setup(),
                       .program = m_liveCheck.program(),
                       .device = m_devices.current().id,
                       .folder = m_document.folder(),
                       .checks = m_checks,
                       .estimates = !m_series,
                       .timeoutSeconds = m_timeLimit,
                       .timeoutPerLaunch = true,
                       .isLive = !m_series,
                       .deviceIsAutomatic = m_devices.chosenId().empty()};
    if (m_adjustNextRun) {
        request.isLive = false;
        std::exchange(m_adjustNextRun, nullptr)(request);
    } else if (request.isLive && !m_breakpoints.empty() && !m_outset.replaysTo && !m_outset.handsOver) {
        request.isLive = false;
        moveToSimulator(request);
        request.purpose = StepCommand{.breakpoints = m_breakpoints};
    }
    const DeviceInfo* device = m_devices.all().find(request.device);
    EndedRun outcome = labelRun(m_document, request, m_liveCheck.check());
    outcome.device = device ? *device : m_devices.current();
    outcome.isLive = request.isLive;
    const Replay replay = chooseOutset(request, outcome);
    m_documentWasReplaced = false;
    dropOutcome();
    m_launched = outcome;
    m_seriesStop = {};
    m_pacer.begin(!request.setup.loop.watch.empty());
    setState(State::Running);
    Q_EMIT outcomeChanged();

    if (m_series) {
        launchSeries(std::move(request));
        return;
    }
    m_worker.ask(
        this,
        [request = std::move(request), replay, stop = m_seriesStop.get_token(), onProgress = progressRelay(),
         onWaiting = relayTo(m_waitingFor)](WorkerClient& client) {
            client.setOnWaiting(onWaiting);
            return runAndReplay(client, request, replay, stop, onProgress);
        },
        [this](Report report) { receive(std::move(report)); },
        [this](const WorkerFailure& failure) { fail(m_launched, failure); });
}

Runner::OnProgress Runner::progressRelay() {
    // The worker's thread has ended before this object does, so `this` outlives the call.
    return [this, name = m_launched.measureName](const Progress& progress) {
        QMetaObject::invokeMethod(
            this, [this, progress, name] { Q_EMIT progressed(progress, name); }, Qt::QueuedConnection);
    };
}

void Runner::resume(Resume how) {
    how.endsRun = m_state == State::Stopping;
    if (!how.endsRun && !how.step) {
        takeUpValues(how);
        takeUpPainting(how);
    }
    m_worker.ask(
        this, [how, onProgress = progressRelay()](WorkerClient& client) { return client.resume(how, onProgress); },
        [this](Report report) { receive(std::move(report)); },
        [this](const WorkerFailure& failure) { fail(m_launched, failure); });
}

void Runner::takeUpValues(Resume& how) {
    const std::vector<NamedExpr>& values = m_document.setup().values;
    const std::vector<ValueChange>& changes = m_launched.changes;
    if (values == (changes.empty() ? m_launched.setup.values : changes.back().values) || m_liveCheck.hasErrors() ||
        !loopCanFollow())
        return;
    how.values = values;
    noteNewValues(m_launched, m_document, m_liveCheck.check(), m_outcome->report.loop.iterations);
}

void Runner::receive(Report report) {
    if (m_outcome)
        joinCurves(report, std::exchange(m_outcome->report.loop.curves, {}));
    const bool hasNews = !m_outcome || report.stop() || m_outcome->report.findings.size() != report.findings.size() ||
                         (m_outcome->report.output != report.output && m_sinceMessages.hasExpired(500));
    if (!hasNews && report.paused)
        report.output = m_outcome->report.output;
    EndedRun outcome = m_launched;
    outcome.report = std::move(report);
    noteRecordedLaunches(outcome, m_liveCheck.program());
    if (!outcome.report.paused) {
        finish(std::move(outcome));
        return;
    }
    if (!m_documentWasReplaced) {
        m_outcome = std::move(outcome);
        m_stepperWaits = m_outcome->report.stop() && m_state == State::Running;
        if (m_shownFrame)
            showFrame(*m_shownFrame); // It may have been thinned out.
        if (hasNews) {
            m_sinceMessages.start();
            Q_EMIT outcomeChanged();
        }
        // What the views ask for now is served before the loop goes on.
        Q_EMIT buffersChanged();
    }
    if (m_state == State::Stopping) {
        resume({});
    } else if (!m_outcome->report.stop()) {
        if (m_handsOverAtPause)
            m_pacer.setHeld(true);
        m_pacer.rest(m_outcome->report, m_painting.lastGiven());
        if (m_handsOverAtPause)
            goOnFromBuffers();
        else if (!m_shownFrame)
            offerPainting();
    }
}

void Runner::launchSeries(RunRequest request) {
    request.setup = m_liveCheck.withUnsavedFiles(std::move(request.setup));
    m_worker.ask(
        this,
        [series = m_series, request = std::move(request), launched = m_launched, stop = m_seriesStop.get_token(),
         onProgress = progressRelay(), onSize = relayTo(m_sizeUnderWay)](WorkerClient& client) {
            EndedRun outcome = launched;
            WorkerEngine engine(client);
            series({engine, {.stop = stop, .onProgress = onProgress}, onSize}, request, outcome);
            return outcome;
        },
        [this](EndedRun outcome) { finish(std::move(outcome)); },
        [this](const WorkerFailure& failure) { fail(m_launched, failure); });
}

std::function<void(const std::string&)> Runner::relayTo(QString& shown) {
    return [this, &shown](const std::string& text) {
        const auto announce = [this, &shown, text] {
            shown = QString::fromStdString(text);
            Q_EMIT stateChanged();
        };
        QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
    };
}

void Runner::fail(EndedRun outcome, const WorkerFailure& failure) {
    outcome.workerLost = true;
    outcome.driverWasTooOld = failure.driverWasTooOld;
    outcome.report.stopped = failure.wasStopped;
    if (!failure.wasStopped)
        outcome.report.findings = {{.kind = FindingKind::DeviceError, .message = failure.message}};
    finish(std::move(outcome));
}

void Runner::finish(EndedRun outcome) {
    // A loop may end just as the user paints, or asks it to go on with other code.
    const bool endedByItself = isInLoop() && !outcome.report.stopped && !outcome.report.buffers.empty();
    const bool handsOver = std::exchange(m_handsOverAtPause, false);
    m_insist.stop();
    m_sizeUnderWay.clear();
    m_waitingFor.clear();
    if (!m_documentWasReplaced)
        m_outcome = std::move(outcome);
    if (!m_outcome || !std::ranges::binary_search(m_outcome->report.loop.frames, m_shownFrame))
        m_shownFrame.reset();
    setState(State::Idle);
    Q_EMIT outcomeChanged();
    if (m_nextRunIsHeld)
        begin(*std::exchange(m_nextRunIsHeld, {}), m_outset);
    else if (endedByItself && handsOver)
        goOnFromBuffers();
    else if (endedByItself && m_painting.hasNewStrokes())
        offerPainting();
}

void Runner::dropOutcome() {
    if (m_outcome)
        m_earlierRuns.add(*m_outcome);
    m_outcome.reset();
    m_shownFrame.reset();
}

void Runner::forget() {
    stop();
    m_documentWasReplaced = true;
    dropOutcome();
    m_launched = {};
    m_painting = {};
    Q_EMIT outcomeChanged();
}

} // namespace kp::gui
