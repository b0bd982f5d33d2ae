#include "run/launcher.h"

#include "device/launch_limits.h"
#include "explain/explain.h"

#include <algorithm>

namespace kp {

namespace {

// A batch grows until it takes this long, so that Stop and progress stay prompt.
constexpr double batchMilliseconds = 10;
constexpr std::size_t largestBatch = 512;
// Someone who watches waits for a batch's graph to be built, and the GPU works ahead between batches anyway.
constexpr std::size_t largestLiveBatch = 128;

struct RunEnded {};
struct LoopEnded {};

/// How many kernels an entry launches, taking each count as it is the first time.
double launchesIn(const LaunchPlan& launch, const SetupCheck& check) {
    double count = launch.nested.empty() ? 1 : 0;
    for (const LaunchPlan& inner : launch.nested)
        count += launchesIn(inner, check);
    for (const Formula& repeat : launch.repeats)
        count *= std::max(1.0, check.numberAt(repeat.field).value_or(1));
    return count;
}

std::vector<MeasureChange::Series> numbersOf(const BufferLayout& layout) {
    const auto size = static_cast<std::int64_t>(layout.type.size);
    const auto stored = static_cast<std::int64_t>(layout.storedBytes());
    if (layout.type.kind == Type::Kind::Scalar || layout.type.kind == Type::Kind::Vector) {
        const auto stride = static_cast<std::int64_t>(sizeOf(layout.type.scalar));
        return {{layout.type.scalar, 0, stride, stored / stride}};
    }
    std::vector<MeasureChange::Series> series;
    for (const Leaf& leaf : leavesOf(layout.type))
        series.push_back({leaf.scalar, static_cast<std::int64_t>(leaf.offset), size, stored / size});
    return series;
}

} // namespace

Launcher::Launcher(const Plan& plan, const DeviceInfo& info, Device& device, BufferSet& buffers,
                   Supervision& supervision, Report& report, FunctionCalls* functions)
    : m_plan(plan), m_info(info), m_device(device), m_buffers(buffers), m_supervision(supervision), m_report(report),
      m_functions(functions),
      m_variables{
          .columns = std::vector<Variables::Column>(plan.launchSlots), .elements = this, .maxSumTerms = 1 << 22},
      m_convergence(plan.loop, buffers, report), m_launchCounts(plan.check.launches.size()) {
    for (const LaunchPlan& launch : plan.launches)
        m_launchesExpected +=
            launchesIn(launch, plan.check) * static_cast<double>(launch.phase == Phase::Loop ? plan.loop.count : 1);
    if (report.estimate)
        m_estimates.emplace(info, *report.estimate);
}

bool Launcher::run(const std::function<void(const Progress&)>& onProgress, const Pauses* pauses,
                   const std::function<Resume()>& pause) {
    m_onProgress = onProgress;
    m_pauses = pauses && pauses->isLive() && m_plan.loop.count > 1 ? pauses : nullptr;
    m_pause = pause;
    m_supervision.onProgress = [this](double launches) {
        forecastLaunch(launches);
        reportProgress(launches);
    };
    bool completed = false;
    try {
        queueTextureBindings();
        runPhase(Phase::Before);
        runLoop();
        runPhase(Phase::After);
        flush();
        if (m_functions)
            m_functions->finish();
        for (const Incident& incident : m_device.reviewMemory()) {
            if (incident.array.tag < std::ssize(m_plan.buffers)) // A function's scratch memory is no output.
                record(incident);
        }
        completed = true;
    } catch (const RunEnded&) {
        m_buffers.arrangeAfter(m_report.loop.iterations);
    } catch (const FindingError& error) {
        m_buffers.arrangeAfter(m_report.loop.iterations);
        m_report.findings.push_back(error.finding());
    }
    m_supervision.onProgress = nullptr;
    return completed;
}

void Launcher::runPhase(Phase phase) {
    for (const LaunchPlan& launch : m_plan.launches) {
        if (launch.phase == phase)
            queue(launch);
    }
}

void Launcher::runLoop() {
    const LoopPlan& loop = m_plan.loop;
    flush();
    if (loop.watch) {
        const BufferLayout& layout = m_plan.buffers[*loop.watch].layout;
        m_watch = {.before = m_buffers.allocateLike(*loop.watch), .numbers = numbersOf(layout)};
        m_device.copy(m_watch->before, m_buffers.address(*loop.watch), layout.storedBytes());
    }
    try {
        for (std::int64_t iteration = 0; iteration < loop.count; ++iteration) {
            m_variables.columns[IterationSlot][0] = iteration;
            m_origin = {.iteration = iteration, .iterationsBefore = iteration};
            pauseIfDue(iteration);
            runPhase(Phase::Loop);
            endIteration();
        }
        flush();
    } catch (const LoopEnded&) {
        m_buffers.arrangeAfter(m_report.loop.iterations);
    }
    m_origin = {.iterationsBefore = m_report.loop.iterations};
    queueTextureBindings();
    m_convergence.finish();
}

void Launcher::watchAnew() {
    if (const std::optional<int> watched = m_plan.loop.watch)
        m_device.copy(m_watch->before, m_buffers.address(*watched), m_plan.buffers[*watched].layout.storedBytes());
}

void Launcher::pauseIfDue(std::int64_t iteration) {
    if (!m_pauses)
        return;
    // Time is looked at only between batches, so that they stay equal and can share a graph.
    const bool isTimeOver = m_steps.empty() && m_pauses->isDueWithin(m_batchSeconds / 2);
    if (!isTimeOver && !m_pauses->isDueAfter(iteration))
        return;
    if (!m_steps.empty())
        flush();
    m_report.loop.iterations = iteration;
    if (m_pause().endsRun)
        throw RunEnded();
}

void Launcher::endIteration() {
    const LoopPlan& loop = m_plan.loop;
    const std::int64_t done = *m_origin.iteration + 1;
    m_buffers.arrangeAfter(done);
    if (!loop.swaps.empty())
        queueTextureBindings();
    if (m_watch) {
        m_watch->now = m_buffers.address(*loop.watch);
        m_watch->until = loop.measure ? std::nullopt : loop.until;
        push(*m_watch);
    }
    m_origin = {.iteration = done, .iterationsBefore = done};
    // Batches that hold whole periods of the swaps are all equal.
    if (loop.measure || m_steps.empty() || (m_steps.size() >= m_batchSize && done % m_buffers.period() == 0))
        flush();
    if (loop.measure && m_convergence.addMeasure(done, evaluate(*loop.measure).real()))
        throw LoopEnded();
}

void Launcher::queue(const LaunchPlan& launch, std::size_t repeat) {
    if (repeat < launch.repeats.size()) {
        const std::int64_t count = evaluate(launch.repeats[repeat]).integer();
        for (std::int64_t index = 0; index < count; ++index) {
            m_variables.columns[launch.firstSlot + repeat][0] = index;
            queue(launch, repeat + 1);
            if (index % 4096 == 4095) // Inner counts of 0 queue nothing, and Stop must work all the same.
                flush();
        }
    } else if (launch.isFunction) {
        callFunction(launch);
    } else if (launch.nested.empty()) {
        queueKernel(launch);
    } else {
        for (const LaunchPlan& inner : launch.nested)
            queue(inner);
    }
}

void Launcher::queueKernel(const LaunchPlan& plan) {
    Launch launch{.kernel = plan.kernel, .sharedBytes = evaluate(plan.shared).integer()};
    for (int axis = 0; axis < 3; ++axis) {
        launch.grid[axis] = evaluate(plan.grid[axis]).integer();
        launch.block[axis] = evaluate(plan.block[axis]).integer();
    }
    LaunchSummary& first = m_report.launches[plan.number];
    if (!first.evaluated || launch.grid != first.grid || launch.block != first.block ||
        launch.sharedBytes != first.sharedBytes) {
        const LaunchSummary now{first.kernel, launch.grid, launch.block, launch.sharedBytes, true};
        first = first.evaluated ? first : now;
        for (Finding& finding : checkLaunch(now, plan.kernel, m_info)) {
            flush();
            finding.field = plan.field + "." + finding.field;
            finding.launch = plan.number;
            finding.iteration = m_origin.iteration;
            finding.fix.reset(); // Its numbers would suit this time alone.
            throw FindingError(finding);
        }
    }
    launch.arguments = argumentsOf(plan);
    if (m_supervision.onLaunch)
        m_supervision.onLaunch({plan.number, m_origin.iteration});
    push(std::move(launch), plan.number);
    if (m_steps.size() >= 2 * m_batchSize || m_supervision.onLaunch)
        flush();
}

void Launcher::callFunction(const LaunchPlan& plan) {
    flush();
    if (m_functions && !m_functions->call(*plan.kernel, argumentsOf(plan)))
        throw RunEnded();
    ++m_launchesDone;
}

std::vector<std::byte> Launcher::argumentsOf(const LaunchPlan& plan) {
    std::vector<std::byte> arguments(plan.kernel->parameterBytes);
    for (const Assignment& argument : plan.arguments) {
        Number value = evaluate(argument.value);
        if (argument.kind != Assignment::Kind::Number)
            value = {Number::Kind::Unsigned, m_buffers.handleFor(argument, value.integer())};
        storeLeaf(argument.leaf, arguments.data(), value);
    }
    return arguments;
}

void Launcher::queueTextureBindings() {
    for (int texture = 0; texture < std::ssize(m_plan.textures); ++texture) {
        const std::string& symbol = m_plan.textures[texture].referenceSymbol;
        if (const Address reference = symbol.empty() ? 0 : m_device.variableAddress(symbol))
            push(StoreWord{reference, m_buffers.texture(texture)});
    }
}

void Launcher::push(Step step, int launch) {
    m_steps.push_back(std::move(step));
    m_origins.emplace_back(m_origin).launch = launch;
}

void Launcher::flush() {
    // Someone who watches also waits for graphs to be built, so only a size that has come twice gets one.
    const bool hasSettled = std::exchange(m_lastBatchSize, m_steps.size()) == m_steps.size() || !m_pauses;
    const bool willRepeat = m_origin.iteration && !m_plan.loop.launchesVary && m_plan.loop.count > 1 && hasSettled;
    m_supervision.equalBatchesAhead = willRepeat ? equalBatchesAhead() : 0;
    const BatchResult result = m_device.execute(m_steps, willRepeat, m_supervision);
    m_report.times.kernelMilliseconds += result.milliseconds;
    if (result.gpuMilliseconds)
        m_report.times.gpuMilliseconds = m_report.times.gpuMilliseconds.value_or(0) + *result.gpuMilliseconds;
    m_report.output.append(result.output, 0, maxOutputBytes - m_report.output.size());
    m_report.stopped = result.stopped;
    m_report.deviceLost = result.deviceLost;
    for (const Incident& incident : result.incidents)
        record(incident);

    const bool isWhole = result.stepsDone == m_steps.size();
    m_report.loop.iterations = (isWhole ? m_origin : m_origins[result.stepsDone]).iterationsBefore;
    const bool endedByChange = !result.changes.empty() && m_watch->isFinal(result.changes.back());
    if (endedByChange)
        m_report.loop.iterations = m_origins[result.stepsDone - 1].iterationsBefore + 1;
    if (m_estimates)
        logEstimates(result);
    for (const Origin& origin : std::span(m_origins).first(result.stepsDone)) {
        if (origin.launch >= 0)
            ++m_launchCounts[origin.launch];
    }
    m_launchesDone +=
        static_cast<double>(std::ranges::count_if(m_origins, [](const Origin& origin) { return origin.launch >= 0; }));
    if (m_steps.size() >= m_batchSize && 4 * result.milliseconds < batchMilliseconds)
        m_batchSize = std::min(4 * m_steps.size(), m_pauses ? largestLiveBatch : largestBatch);
    else if (result.milliseconds > 4 * batchMilliseconds)
        m_batchSize = std::max<std::size_t>(m_batchSize / 4, 1);
    m_steps.clear();
    m_origins.clear();

    m_batchSeconds = result.milliseconds / 1000;
    for (const double change : result.changes) {
        if (m_convergence.addChange(change))
            throw LoopEnded();
    }
    if (result.failed || result.stopped)
        throw RunEnded();
    m_forecast.noteIterations(m_report.loop.iterations, m_plan.loop);
    reportProgress(0);
}

/// Only a live run gains by them, and only batches of whole periods of the swaps are equal.
std::int64_t Launcher::equalBatchesAhead() const {
    if (!m_pauses || m_origins.empty() || m_plan.loop.measure)
        return 0;
    const std::int64_t iterations = m_origin.iterationsBefore - m_origins.front().iterationsBefore;
    if (iterations == 0 || iterations % m_buffers.period() != 0)
        return 0;
    return (std::min(m_plan.loop.count, m_pauses->lastIterationBeforePause()) - m_origin.iterationsBefore) / iterations;
}

void Launcher::logEstimates(const BatchResult& result) {
    std::vector<int> entries(m_origins.size());
    std::ranges::transform(m_origins, entries.begin(), &Origin::launch);
    const bool isInLoop = !m_origins.empty() && m_origins.front().iteration;
    m_estimates->add(m_steps, entries, result,
                     isInLoop && !m_plan.loop.launchesVary && !m_plan.loop.measure && m_plan.loop.count > 1);
    if (m_origin.iteration || m_report.loop.iterations == 0)
        m_estimates->noteIterations(m_report.loop.iterations);
    m_report.loop.curves.millisecondsOfIteration = m_report.estimate->iterationMilliseconds;
}

void Launcher::record(const Incident& incident) {
    IncidentContext context{.device = &m_info,
                            .limitSeconds = m_supervision.limitSeconds,
                            .limitIsPerLaunch = m_supervision.limitIsPerLaunch,
                            .files = m_plan.files};
    const Origin origin =
        incident.step ? m_origins[*incident.step] : Origin{.iterationsBefore = m_origin.iterationsBefore};
    m_buffers.arrangeAfter(origin.iterationsBefore);
    if (incident.array.tag >= 0)
        context.buffer = m_functions ? &m_functions->layoutOf(incident.array.tag)
                                     : &m_plan.buffers[m_buffers.bufferWithTag(incident.array.tag)].layout;
    m_buffers.arrangeAfter(m_origin.iterationsBefore);
    if (origin.launch >= 0) {
        const Launch& launch = std::get<Launch>(m_steps[*incident.step]);
        context.launch = {m_report.launches[origin.launch].kernel, launch.grid, launch.block, launch.sharedBytes, true};
    }
    Finding finding = explain(incident, context);
    if (finding.kind == FindingKind::Timeout)
        m_forecast.explainTimeout(finding);
    if (origin.launch >= 0) {
        finding.launch = origin.launch;
        finding.iteration = origin.iteration;
    }
    const auto known =
        std::ranges::find_if(m_report.findings, [&](const Finding& other) { return repeats(finding, other); });
    if (known == m_report.findings.end())
        m_report.findings.push_back(std::move(finding));
    else if (known->count && finding.count)
        *known->count += *finding.count;
}

void Launcher::forecastLaunch(double launchesIntoBatch) {
    const double before = std::floor(launchesIntoBatch);
    double passed = 0;
    for (const Step& step : m_steps) {
        if (const auto* launch = std::get_if<Launch>(&step); launch && passed++ == before)
            return m_forecast.noteLaunch(*launch, m_launchesDone + before, launchesIntoBatch - before);
    }
}

void Launcher::reportProgress(double launchesIntoBatch) {
    const double elapsed = m_supervision.clock.seconds() - m_startSeconds;
    if (!m_onProgress || elapsed < m_nextProgress)
        return;
    m_nextProgress = elapsed + progressSeconds;
    Progress progress{.fraction =
                          std::min((m_launchesDone + launchesIntoBatch) / std::max(m_launchesExpected, 1.0), 1.0),
                      .elapsedSeconds = elapsed,
                      .iteration = m_report.loop.iterations,
                      .measure = m_report.loop.measure};
    if (progress.fraction > 0)
        progress.secondsLeft = elapsed * (1 - progress.fraction) / progress.fraction;
    // A converging loop ends long before its count.
    if (const std::optional<double> left = m_convergence.iterationsLeft(); left && progress.secondsLeft)
        progress.secondsLeft =
            std::min(*progress.secondsLeft, *left * elapsed / static_cast<double>(m_report.loop.iterations));
    m_onProgress(progress);
}

Number Launcher::evaluate(const Formula& formula) {
    try {
        return formula.expression.evaluate(m_variables);
    } catch (const InputError& error) {
        flush();
        Finding finding = setupError(formula.field, error.what());
        finding.iteration = m_origin.iteration;
        throw FindingError(finding);
    }
}

const std::byte* Launcher::element(int buffer, std::int64_t index) {
    if (!m_steps.empty())
        flush();
    m_element.resize(m_plan.buffers[buffer].layout.type.size);
    m_buffers.read(buffer, index, m_element);
    return m_element.data();
}

} // namespace kp
