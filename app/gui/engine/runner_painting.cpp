// The part of Runner that lets the user change the buffers of a loop, and go on from them with other code.
#include "engine/runner.h"
#include "plan/loop_facts.h"

#include <algorithm>

namespace kp::gui {

QString Runner::whyNotPaintable() const {
    if (m_launched.setup.program)
        return "The buffers of a whole program cannot be changed by hand";
    if (!hasLoop() && !isInLoop())
        return "Cells can be changed only in a playground with a loop";
    if (m_state == State::Running && !m_launched.isLive)
        return "Let this run end first";
    const bool hasBuffers = m_outcome ? !m_outcome->report.buffers.empty() : m_state == State::Running;
    return hasBuffers ? "" : "Run the loop first";
}

void Runner::setDrawing(bool isDrawing) {
    m_isDrawing = isDrawing;
    if (isDrawing)
        m_painting.beginGesture();
}

void Runner::paint(Stroke stroke) {
    if (!whyNotPaintable().isEmpty() || stroke.cells.empty())
        return;
    if (!m_isDrawing)
        m_painting.beginGesture();
    for (const std::string& buffer : swapGroupOf(m_launched.setup.loop, stroke.layout.name)) {
        stroke.layout.name = buffer;
        m_painting.add(stroke);
    }
    offerPainting();
    Q_EMIT paintingChanged();
}

bool Runner::canUndoPainting() const { return m_painting.canUndo() && isAtRest() && !m_isDrawing && canReplay(); }

void Runner::undoPainting() {
    if (!canUndoPainting())
        return;
    if (const std::optional<std::int64_t> given = m_painting.undo())
        begin(m_shownFrame || m_pacer.isHeld(), {.replaysTo = std::min(*given, m_shownFrame.value_or(INT64_MAX))});
    Q_EMIT paintingChanged();
}

bool Runner::canRedoPainting() const {
    const auto fitsSomeBuffer = [this](const Stroke& stroke) {
        return std::ranges::any_of(m_outcome->report.buffers, [&](const BufferResult& buffer) {
            return buffer.layout.name == stroke.layout.name && buffer.layout.shape == stroke.layout.shape;
        });
    };
    return isAtRest() && whyNotPaintable().isEmpty() && std::ranges::any_of(m_painting.toRedo(), fitsSomeBuffer);
}

void Runner::redoPainting() {
    if (!canRedoPainting())
        return;
    m_painting.redo();
    offerPainting();
    Q_EMIT paintingChanged();
}

bool Runner::canGoOnFromBuffers() const {
    return isAtRest() && hasLoop() && !m_outcome->report.buffers.empty() && !m_launched.setup.program &&
           m_launched.device.id == m_devices.current().id;
}

void Runner::goOnFromBuffers() {
    if (!canGoOnFromBuffers())
        return;
    // A loop that is stopped on its way would leave half an iteration in the buffers.
    m_handsOverAtPause = isInLoop() && !m_pacer.isResting();
    if (!m_handsOverAtPause)
        begin(false, {.handsOver = true});
}

bool Runner::isAtRest() const { return m_outcome && (m_state == State::Idle || isInLoop()); }

bool Runner::canReplay() const { return m_outcome && m_launched.isLive && !m_outcome->workerLost && loopCanFollow(); }

void Runner::offerPainting() {
    if (!isAtRest())
        return; // A run is on its way, and takes the strokes at its first pause.
    const Report& report = m_outcome->report;
    if (isInLoop() && !m_shownFrame) {
        if (m_pacer.restsLong() && m_painting.isDueAfter(report.loop.iterations)) {
            m_pacer.interrupt();
            resume({.iterations = 0});
        }
        return;
    }
    // The loop has ended, or is seen in its past. It is taken there again if it can go on from there.
    const bool endedEarly =
        (report.loop.converged || report.stopped) && report.loop.iterations < report.loop.mostIterations;
    if ((m_shownFrame || endedEarly) && canReplay())
        begin(m_shownFrame.has_value(), {.replaysTo = m_shownFrame.value_or(report.loop.iterations)});
    else
        begin(m_shownFrame.has_value(), {.handsOver = true});
}

void Runner::takeUpPainting(Resume& how) {
    const std::int64_t done = m_outcome->report.loop.iterations;
    how.strokes = m_painting.takeDueAfter(done);
    m_launched.isPainted |= !how.strokes.empty();
    const std::optional<std::int64_t> next = m_painting.nextDue();
    if (next)
        how.iterations = std::min(how.iterations, *next - done);
    how.passesUntil = m_isDrawing || next;
}

Replay Runner::chooseOutset(RunRequest& request, EndedRun& run) {
    const Outset outset = std::exchange(m_outset, {});
    if (request.isLive && outset.handsOver && hasLoop() && !request.setup.program) {
        request.handover = {.frame = m_shownFrame};
        run.wasHandedOver = true;
        m_painting.handOverAt(m_shownFrame.value_or(INT64_MAX));
        return {};
    }
    // The first frame of an untouched run is the set-up's start, and needs no replay.
    const bool isInPast = m_shownFrame && (*m_shownFrame > 0 || m_launched.wasHandedOver || !m_painting.isEmpty());
    if (!request.isLive || !(outset.replaysTo || isInPast) || !canReplay()) {
        m_painting.setAside();
        return {};
    }
    const std::int64_t iterations = outset.replaysTo ? *outset.replaysTo : *m_shownFrame;
    Replay replay = replayUpTo(*m_outcome, iterations, m_painting.rewindTo(iterations));
    if (m_launched.wasHandedOver)
        request.handover = {.isRepeated = true};
    run.setup = request.setup = m_launched.setup;
    run.changes = replay.changes;
    run.numbers = m_launched.numbers;
    run.wasHandedOver = m_launched.wasHandedOver;
    run.isPainted = !replay.strokes.empty();
    // Painting takes a run back again and again, and it stays one curve all the while.
    if (outset.replaysTo || m_launched.isPainted)
        m_outcome.reset();
    return replay;
}

} // namespace kp::gui
