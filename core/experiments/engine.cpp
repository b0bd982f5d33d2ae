#include "experiments/engine.h"

#include "compile/compile.h"
#include "experiments/estimate_run.h"
#include "experiments/profile_run.h"
#include "experiments/simulated_pass.h"
#include "experiments/timed_runs.h"
#include "inspect/save_animation.h"
#include "inspect/save_buffer.h"

#include <algorithm>

namespace kp {

LocalEngine::~LocalEngine() {
    // Freeing the session's memory would wait for its kernel, perhaps for ever.
    if (m_hasLostDevice)
        std::ignore = m_session.release();
}

Program LocalEngine::compile(const CompileRequest& request) { return kp::compile(request); }

Report LocalEngine::run(const RunRequest& request, const RunControl& control) {
    if (m_hasLostDevice)
        throw std::logic_error("it has lost the GPU, and must be replaced");
    if (request.isFor<EstimateRequest>())
        return estimateAlone(request, control);
    const Stopwatch total;
    // The earlier run gives its memory back before this one takes any.
    std::unique_ptr<Session> earlier = std::move(m_session);
    m_session = std::make_unique<Session>(request, m_tuning);
    if (earlier && (request.isLive || request.isFor<OtherOrderRequest>()))
        m_session->follow(*earlier);
    earlier.reset();

    Report report = m_session->run(control);
    if (wantsSimulatedPass(request, report))
        addSimulatedPass(request, m_session->device(), simulatedPassSeconds, control.stop, report);
    const bool hasRun = report.coverage.hasRun && !report.stopped;
    if (request.isFor<TimingRequest>() && hasRun && !hasErrors(report.findings))
        addTiming(*m_session, request, control, report);
    if (request.isFor<ProfileRequest>() && hasRun && !report.profile())
        addProfile(request, m_session->device(), control, report);

    m_hasLostDevice = report.deviceLost;
    report.times.totalMilliseconds = total.milliseconds();
    return report;
}

BufferReader LocalEngine::buffer(const BufferRef& wanted) const {
    if (!m_session)
        throw InputError("there is no run whose buffers could be read; run the playground again");
    return m_session->buffer(wanted);
}

void LocalEngine::save(const BufferRef& wanted, const std::filesystem::path& path) { saveBuffer(buffer(wanted), path); }

void LocalEngine::saveAnimation(const std::vector<BufferRef>& frames, const std::filesystem::path& path) {
    std::vector<BufferReader> readers(frames.size());
    std::ranges::transform(frames, readers.begin(), [this](const BufferRef& frame) { return buffer(frame); });
    kp::saveAnimation(readers, path);
}

void checkAndRun(Engine& engine, RunRequest request, const RunControl& control, Outcome& outcome) {
    SetupCheck check = checkSetup(request.setup, &outcome.program, outcome.device);
    outcome.ran = outcome.program.compiled && !hasErrors(outcome.program.findings) && !hasErrors(check.findings);
    if (!outcome.ran) {
        outcome.report = {.findings = std::move(check.findings), .launches = std::move(check.launches)};
        return;
    }
    request.program = outcome.program;
    request.device = outcome.device.id;
    outcome.report = engine.run(request, control);
}

} // namespace kp
