#include "gpu/batch_runner.h"

#include "platform/output_capture.h"

#include <algorithm>
#include <bit>
#include <thread>

namespace kp::gpu {

namespace {

constexpr std::size_t smallestGraph = 16;
constexpr std::ptrdiff_t changesWorthSavingFor = 4;
constexpr int captureThreadLocal = 1;
/// After a stop or the time limit, a kernel gets this long to end before the GPU is given up.
constexpr double graceSeconds = 0.25;
/// Enough work to last while a picture is made.
constexpr double millisecondsAhead = 15;
constexpr double mostBatchesAhead = 32;

template <class Kind> bool is(const Step& step) { return std::holds_alternative<Kind>(step); }

} // namespace

BatchRunner::BatchRunner(const DeviceInfo& device, const LoadedProgram& program, Resources& resources, bool checks)
    : m_device(device), m_program(program), m_resources(resources),
      m_blamesEachLaunch(checks && (!program.checks() || !program.checks()->knowsLaunches())), m_meter(device),
      m_start(create<Event>("making an event", driver().eventCreate, 0)),
      m_end(create<Event>("making an event", driver().eventCreate, 0)), m_canSave(program.canBeUndone()) {
    // The first use of an event is slow, and should not count as a kernel's time.
    driver().eventRecord(m_start.get(), m_resources.stream.get());
    driver().eventRecord(m_end.get(), m_resources.stream.get());
}

BatchResult BatchRunner::execute(std::span<const Step> steps, bool willRepeat, const Supervision& supervision) {
    m_steps = steps;
    m_willRepeat = willRepeat;
    m_supervision = &supervision;
    m_result = {};
    if (!mayGoOn(supervision, m_result) || steps.empty())
        return std::move(m_result);
    if (m_ahead && m_ahead->isBusy() && takeFromAhead()) {
        workAhead();
        return std::move(m_result);
    }
    if (!settle()) {
        m_result.deviceLost = true;
        recordFailure(0, steps.size(), m_statusAhead);
    }
    if (m_result.deviceLost || !mayGoOn(supervision, m_result))
        return std::move(m_result);

    std::optional<OutputCapture> printed;
    if (m_program.prints())
        printed.emplace(stdout);
    const auto changes = std::ranges::count_if(steps, is<MeasureChange>);
    if (changes > 0)
        m_meter.prepare(std::get<MeasureChange>(*std::ranges::find_if(steps, is<MeasureChange>)), changes);
    finishLoading();
    check(driver().ctxSynchronize(), "preparing memory");

    if (!m_blamesEachLaunch && changes >= changesWorthSavingFor && save()) {
        if (!runStretch(0, steps.size()) && !m_result.failed && !m_result.stopped &&
            m_result.stepsDone < steps.size()) {
            m_result.changes.clear();
            m_willRepeat = false;
            restore();
            runStretch(0, m_result.stepsDone);
        }
    } else {
        const auto needsWait = [this](const Step& step) {
            return is<MeasureChange>(step) || (m_blamesEachLaunch && is<Launch>(step));
        };
        for (std::size_t first = 0; first < steps.size(); first = m_result.stepsDone) {
            const std::size_t waitAt =
                std::find_if(steps.begin() + static_cast<std::ptrdiff_t>(first), steps.end(), needsWait) -
                steps.begin();
            if (!runStretch(first, std::min(waitAt + 1, steps.size())))
                break;
        }
    }
    workAhead();
    if (printed) {
        if (!m_result.deviceLost)
            driver().ctxSynchronize(); // This is when the driver prints.
        m_result.output = printed->text(maxOutputBytes);
    }
    return std::move(m_result);
}

bool BatchRunner::runStretch(std::size_t first, std::size_t last) {
    const std::span steps = m_steps.subspan(first, last - first);
    StreamTag* stream = m_resources.stream.get();
    GraphExecTag* graph = m_willRepeat && steps.size() >= smallestGraph ? graphFor(steps) : nullptr;

    CheckedCode* checks = m_program.checks();
    if (checks)
        checks->prepare();
    m_isInterrupted = false;

    const Stopwatch wall;
    driver().eventRecord(m_start.get(), stream);
    Status status = graph ? driver().graphLaunch(graph, stream) : enqueue(steps);
    driver().eventRecord(m_end.get(), stream);
    const Status outcome = await(m_end.get());
    m_result.milliseconds += wall.milliseconds();
    status = outcome != success ? outcome : status;
    if (status != success) {
        m_result.deviceLost = outcome != success;
        recordFailure(first, last, status);
        return false;
    }

    float milliseconds = 0;
    driver().eventElapsedTime(&milliseconds, m_start.get(), m_end.get());
    m_result.gpuMilliseconds = m_result.gpuMilliseconds.value_or(0) + milliseconds;
    const std::vector<double> changes = m_meter.read(std::ranges::count_if(steps, is<MeasureChange>));
    auto change = changes.begin();
    const std::optional<std::size_t> failed = checks ? checks->failedStep() : std::nullopt;
    for (m_result.stepsDone = first; m_result.stepsDone < (failed ? first + *failed : last);) {
        const auto* measure = std::get_if<MeasureChange>(&m_steps[m_result.stepsDone++]);
        if (measure && measure->isFinal(m_result.changes.emplace_back(*change++)))
            return false;
    }
    if (failed)
        recordFailure(first, last, success);
    return !failed && !m_result.stopped;
}

void BatchRunner::recordFailure(std::size_t first, std::size_t last, Status status) {
    const std::span steps = m_steps.subspan(first, last - first);
    const CheckedCode* checks = m_program.checks();
    std::optional<std::size_t> step;
    if (std::ranges::count_if(steps, is<Launch>) == 1)
        step = first + (std::ranges::find_if(steps, is<Launch>) - steps.begin());
    else if (checks && is<Launch>(steps[checks->lastStep()]))
        step = first + checks->lastStep();
    m_result.stepsDone = status == success ? step.value_or(first) : first;
    m_result.failed = !m_result.stopped;

    std::vector<Incident> incidents;
    if (status == success && step)
        incidents = checks->incidents(std::get<Launch>(m_steps[*step]));
    // Each loop that was interrupted has a record. One is enough, and none if a fault made the threads wait.
    const auto isTimeout = [](const Incident& incident) { return incident.cause == Incident::Cause::Timeout; };
    if (!incidents.empty() && std::ranges::all_of(incidents, isTimeout))
        incidents.erase(incidents.begin() + 1, incidents.end());
    else
        std::erase_if(incidents, isTimeout);
    if (incidents.empty())
        incidents.push_back(
            {.cause = status == success || status == notReady ? Incident::Cause::Timeout : Incident::Cause::DriverError,
             .detail = driver().nameOf(status),
             .errorNumber = status});
    for (Incident& incident : m_result.failed ? std::span(incidents) : std::span<Incident>()) {
        incident.step = step;
        m_result.incidents.push_back(std::move(incident));
    }
}

Status BatchRunner::enqueue(std::span<const Step> steps) const {
    StreamTag* stream = m_resources.stream.get();
    Status status = std::ranges::any_of(steps, is<MeasureChange>) ? m_meter.clear(stream) : success;
    std::size_t slot = 0;
    for (auto step = steps.begin(); step != steps.end() && status == success; ++step) {
        if (const auto* kernel = std::get_if<Launch>(&*step)) {
            status = m_resources.textures.refreshBuffers(stream);
            const CheckedCode* checks = m_program.checks();
            const std::vector<std::byte> arguments =
                checks ? checks->argumentsFor(*kernel, step - steps.begin()) : kernel->arguments;
            status = status ? status
                            : launch(m_program.function(*kernel->kernel), kernel->grid, kernel->block,
                                     kernel->sharedBytes, arguments, stream, kernel->isCooperative);
        } else if (const auto* word = std::get_if<StoreWord>(&*step)) {
            driver().memsetD32Async(word->address, static_cast<unsigned>(word->value), 1, stream);
            status = driver().memsetD32Async(word->address + 4, word->value >> 32, 1, stream);
        } else {
            status = m_meter.enqueue(std::get<MeasureChange>(*step), slot++, stream);
        }
    }
    return status;
}

GraphExecTag* BatchRunner::graphFor(std::span<const Step> steps) {
    if (std::ranges::equal(steps, m_graphSteps))
        return m_graph.get();
    m_graphSteps.assign(steps.begin(), steps.end());
    StreamTag* stream = m_resources.stream.get();
    check(driver().streamBeginCapture(stream, captureThreadLocal), "recording a graph");
    const Status recorded = enqueue(steps);
    GraphTag* graph = nullptr;
    const Status ended = driver().streamEndCapture(stream, &graph);
    const Graph owned(graph);
    // Plain launches will then meet the error, and say which of them it is.
    if (recorded != success || ended != success) {
        m_graph.reset();
        return nullptr;
    }
    m_graph = create<GraphExec>("building a graph", driver().graphInstantiate, graph, 0);
    check(driver().graphUpload(m_graph.get(), stream), "uploading a graph");
    check(driver().ctxSynchronize(), "uploading a graph");
    return m_graph.get();
}

Status BatchRunner::await(EventTag* end) {
    const Stopwatch waited;
    double deadline = m_supervision->deadline();
    Status status = notReady;
    while ((status = driver().eventQuery(end)) == notReady) {
        const double now = m_supervision->clock.seconds();
        if (m_isInterrupted && now > deadline)
            break;
        if (!m_isInterrupted && (now > deadline || m_supervision->stop.stop_requested())) {
            m_isInterrupted = true;
            m_result.stopped = now <= deadline;
            deadline = now + graceSeconds;
            if (m_program.checks())
                m_program.checks()->interrupt();
        }
        // Sleeping would blur the time of a short launch, and spinning through a long one wastes a core.
        if (waited.seconds() > 0.05) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            if (m_supervision->onProgress)
                m_supervision->onProgress(0);
        }
    }
    return status;
}

/// The driver leaves some of the loading of a kernel to its first launch, where it would count as the kernel's time.
/// Checked code can be told to stop before it starts, so it is launched once to do nothing.
void BatchRunner::finishLoading() {
    CheckedCode* checks = m_program.checks();
    for (const Step& step : checks ? m_steps : std::span<const Step>()) {
        const auto* first = std::get_if<Launch>(&step);
        if (!first || !m_loadedKernels.insert(first->kernel).second)
            continue;
        checks->prepare();
        checks->interrupt();
        check(driver().ctxSynchronize(), "loading " + first->kernel->name);
        // If the driver refuses it, it refuses the real launch too, and that is reported.
        launch(m_program.function(*first->kernel), {1, 1, 1}, first->block, first->sharedBytes,
               checks->argumentsFor(*first, 0), m_resources.stream.get());
    }
}

void BatchRunner::workAhead() {
    const bool isWhole = m_result.stepsDone == m_steps.size() && !m_result.failed && !m_result.stopped;
    const auto lastChange = std::find_if(m_steps.rbegin(), m_steps.rend(), is<MeasureChange>);
    const bool hasEnded =
        !m_result.changes.empty() && std::get<MeasureChange>(*lastChange).isFinal(m_result.changes.back());
    const bool hasGraph = m_willRepeat && m_graph && std::ranges::equal(m_steps, m_graphSteps);
    if (m_supervision->equalBatchesAhead == 0 || !isWhole || hasEnded || !hasGraph || !m_canSave || m_blamesEachLaunch)
        return;
    if (!m_ahead)
        m_ahead.emplace(writableMemory(), m_device);
    const auto wanted = static_cast<std::int64_t>(
        std::min(millisecondsAhead / m_result.gpuMilliseconds.value_or(INFINITY), mostBatchesAhead));
    const CheckedCode* checks = m_program.checks();
    m_ahead->keepBusy(m_graph.get(),
                      {{m_meter.slots(), m_result.changes.size() * sizeof(double)}, checks ? checks->failureWord() : 0},
                      std::min(wanted, m_supervision->equalBatchesAhead));
}

bool BatchRunner::takeFromAhead() {
    if (!m_willRepeat || !std::ranges::equal(m_steps, m_graphSteps))
        return false;
    const RunAhead::Batch& batch = m_ahead->oldest();
    m_isInterrupted = false;
    if (await(batch.end.get()) != success || m_isInterrupted)
        return false;
    std::vector<double> outputs(1 + std::ranges::count_if(m_steps, is<MeasureChange>));
    if (driver().memcpyDtoH(outputs.data(), batch.outputs.get(), outputs.size() * sizeof(double)) != success)
        return false;
    const auto failedLaunch = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(outputs.front()));
    outputs.erase(outputs.begin());
    const auto watch = std::ranges::find_if(m_steps, is<MeasureChange>);
    const auto isFinal = [&](double change) { return std::get<MeasureChange>(*watch).isFinal(change); };
    if ((m_program.checks() && failedLaunch != 0) || std::ranges::any_of(outputs, isFinal))
        return false;
    float milliseconds = 0;
    driver().eventElapsedTime(&milliseconds, batch.start.get(), batch.end.get());
    m_result = {.stepsDone = m_steps.size(),
                .changes = std::move(outputs),
                .milliseconds = milliseconds,
                .gpuMilliseconds = milliseconds};
    m_ahead->acceptOldest();
    return true;
}

bool BatchRunner::settle() {
    if (!m_ahead || !m_ahead->isBusy())
        return true;
    // With checks, the batches end early. Without, they take some milliseconds unless a kernel has run away.
    CheckedCode* checks = m_program.checks();
    if (checks)
        checks->interrupt();
    const Stopwatch waited;
    while ((m_statusAhead = driver().eventQuery(m_ahead->lastEnd())) == notReady && waited.seconds() < graceSeconds)
        std::this_thread::yield();
    if (m_statusAhead != success)
        return false;
    m_ahead->takeBack(m_resources.stream.get());
    if (checks)
        checks->prepare();
    return true;
}

std::vector<Range> BatchRunner::writableMemory() const {
    std::vector<Range> ranges = m_program.writableVariables();
    for (const auto& [address, bytes] : m_resources.buffers)
        ranges.push_back({address, bytes});
    return ranges;
}

bool BatchRunner::save() {
    if (m_canSave && m_saved.empty()) {
        try {
            for (const Range& range : writableMemory())
                m_saved.emplace_back(range, allocateMemory(range.bytes));
        } catch (const FindingError&) {
            m_saved.clear();
            m_canSave = false;
        }
    }
    for (const auto& [range, copy] : m_saved)
        check(driver().memcpyDtoDAsync(copy.get(), range.address, range.bytes, m_resources.stream.get()),
              "saving the buffers");
    return m_canSave;
}

void BatchRunner::restore() {
    for (const auto& [range, copy] : m_saved)
        check(driver().memcpyDtoDAsync(range.address, copy.get(), range.bytes, m_resources.stream.get()),
              "restoring the buffers");
}

} // namespace kp::gpu
