#include "host/runtime/launches.h"

#include "device/launch_limits.h"
#include "host/runtime/explain_program.h"
#include "host/runtime/extract_setup.h"
#include "model/kernel_name.h"
#include "model/number.h"
#include "model/wording.h"
#include "perf/estimate/launch_log.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::host {

namespace {

constexpr std::size_t mostListed = 256;
constexpr std::size_t mostSetups = 16;

LaunchSummary summaryOf(const Launch& launch) {
    return {launch.kernel->name, launch.grid, launch.block, launch.sharedBytes, true};
}

/// Whether the name is that of a width, which then goes before a height.
bool namesColumns(std::string_view name) {
    return std::ranges::any_of(std::array{"idth", "IDTH", "col", "Col", "COL"},
                               [&](const char* part) { return name.find(part) != std::string_view::npos; }) ||
           name == "w" || name == "W" || name.ends_with('x') || name.ends_with('X');
}

std::vector<std::int64_t> integersOf(const Launch& launch) {
    std::vector<std::int64_t> numbers;
    for (const Parameter& parameter : launch.kernel->parameters) {
        if (parameter.type.kind == Type::Kind::Scalar && !isFloating(parameter.type.scalar))
            numbers.push_back(
                loadLeaf({.scalar = parameter.type.scalar}, &launch.arguments[parameter.offset]).integer());
    }
    return numbers;
}

} // namespace

void Launches::learnLayouts(const Launch& launch) {
    std::vector<std::int64_t> extents;
    const bool isFlat = launch.block[1] == 1 && launch.grid[1] == 1;
    for (const Parameter& parameter : launch.kernel->parameters) {
        if (!isFlat && parameter.type.kind == Type::Kind::Scalar && !isFloating(parameter.type.scalar))
            extents.insert(namesColumns(parameter.name) ? extents.begin() : extents.end(),
                           loadLeaf({.scalar = parameter.type.scalar}, &launch.arguments[parameter.offset]).integer());
    }
    if (!isFlat)
        extents.insert(extents.end(), {launch.grid[0] * launch.block[0], launch.grid[1] * launch.block[1]});
    for (const Parameter& parameter : launch.kernel->parameters) {
        if (parameter.type.kind != Type::Kind::Pointer || parameter.type.inner.empty())
            continue;
        Block* block = m_allocations.find(loadLeaf({.scalar = Scalar::U64}, &launch.arguments[parameter.offset]).bits);
        if (!block || block->isFreed || block->isLent)
            continue;
        m_allocations.learnType(*block, parameter.type.target().element());
        const std::int64_t threads = volume({volume(launch.grid), volume(launch.block), 1});
        if (!parameter.type.target().isConst && !launch.kernel->isLibrarys && threads > block->launched.threads)
            block->launched = {m_context.call.line, threads, integersOf(launch)};
        block->learnShape(extents);
        if (const auto side = std::llround(std::sqrt(block->layout.elements())); !isFlat)
            block->learnShape(std::array<std::int64_t, 1>{side});
    }
}

std::optional<int> Launches::list(const Launch& launch) {
    Report& report = m_context.report;
    const std::tuple key(launch.kernel, launch.grid, launch.block, launch.sharedBytes);
    if (!m_listed.contains(key)) {
        if (m_listed.size() == mostListed)
            return std::nullopt;
        m_listed[key] = static_cast<int>(report.launches.size());
        report.launches.push_back(summaryOf(launch));
        report.program.recorded.push_back({.line = m_context.call.line});
        if (recordsSetups && m_listed.size() <= mostSetups && !launch.kernel->isLibrarys)
            report.program.recorded.back().setup = extractSetup(launch, m_allocations, m_textures);
    }
    ++report.program.recorded[m_listed[key]].times;
    return m_listed[key];
}

/// Its set-up is extracted from the device's side of pinned and managed memory, like that of a launch that runs.
std::optional<int> Launches::listRefused(Launch launch) {
    m_allocations.translate(launch.arguments, true);
    m_allocations.twins().handToDevice();
    const std::optional<int> number = list(launch);
    m_allocations.twins().returnRegistered();
    return number;
}

int Launches::check(const Launch& launch) {
    const DeviceInfo& info = m_context.info;
    const Kernel& kernel = *launch.kernel;
    std::vector<Finding> refusals = checkLaunch(summaryOf(launch), &kernel, info, &m_context.program);
    // Before CUDA 13, a grid or block beyond the limits gave cudaErrorInvalidConfiguration.
    CudaError error = InvalidValue;
    if (!refusals.empty()) {
        if (refusals.front().field != "shared" && checkLaunch(summaryOf(launch), nullptr, info).empty())
            error = LaunchOutOfResources;
    } else if (const std::int64_t most = m_kernels.mostDynamicSharedBytes(kernel); launch.sharedBytes > most) {
        refusals.push_back(
            {.kind = FindingKind::LaunchConfig,
             .message = formatted("the launch needs {} of shared memory, and gets {} unless the program asks for more",
                                  formatBytes(launch.sharedBytes + kernel.staticSharedBytes),
                                  formatBytes(most + kernel.staticSharedBytes)),
             .hint =
                 "call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize for this kernel first"});
    } else if (launch.isCooperative) {
        const std::int64_t atOnce =
            info.multiprocessors * m_kernels.activeBlocks(kernel, volume(launch.block), launch.sharedBytes);
        error = CooperativeLaunchTooLarge;
        if (volume(launch.grid) > atOnce)
            refusals.push_back(
                {.kind = FindingKind::LaunchConfig,
                 .message = formatted("a cooperative launch of {} needs them all to run at once, and the "
                                      "device holds {}",
                                      counted(volume(launch.grid), "block"), withCommas(atOnce)),
                 .hint = "size the grid by cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop"});
    }
    if (refusals.empty())
        return 0;
    const std::optional<int> number = listRefused(launch);
    for (Finding& finding : refusals) {
        finding.field.clear();
        finding.fix.reset();
        finding.line = m_context.call.line;
        finding.kernel = kernel.name;
        finding.launch = number;
        m_context.refuseLaunch(finding, error);
    }
    return error;
}

void Launches::noteTouches(const BatchResult& result) {
    for (const Touches::OfArray& array : result.touches->arrays) {
        const Block* block = m_allocations.find(array.start);
        const UsedMemory memory = block && block->onDevice == array.start
                                      ? UsedMemory::of(*block)
                                      : UsedMemory{array.start, nullptr, array.facts};
        // Kernelpad's own variables and a graph's conditions are none of the program's.
        const bool isUsers = memory.block || (!array.facts.name.empty() && !array.facts.name.starts_with("kernelpad"));
        if (isUsers)
            m_streams.order().note(memory, {result.touches, &array.bytes},
                                   result.skippedRepeats == 0 ? array.effect : WriteEffect::None);
    }
}

void Launches::addEstimate(const BatchResult& result, std::optional<int> number) {
    CardSchedule& schedule = *m_context.schedule();
    const KernelEstimate* kernel = result.estimates.front().get();
    if (kernel)
        schedule.addKernel(*kernel, m_streams.order().position(), m_streams.order().isInGraph());
    if ((!kernel || kernel->isLowerBound) && !result.failed && !result.stopped)
        m_context.note("A launch could not be estimated in full, so the estimated times are too short.");
    if (result.leftLaunchesOut)
        m_context.note("The longest launches were only sampled, so the program did not get their results.");
    // `kpad time` times each launch of a program by itself.
    if (std::optional<Estimate>& estimate = m_context.report.estimate)
        perf::addLaunch(*estimate, number.value_or(mostListed), kernel, perf::Start::Alone, schedule.card());
}

void Launches::execute(const Launch& launch, std::optional<int> number, std::int64_t iteration) {
    Report& report = m_context.report;
    Supervision& supervision = m_context.supervision;
    // Noting costs time, and nothing can race with work in the default stream on the device's own memory.
    supervision.notesTouches = m_streams.order().mayOverlap() || !m_allocations.twins().isEmpty();
    const Step step = launch;
    if (supervision.onLaunch)
        supervision.onLaunch({number.value_or(-1), iteration});
    onStart(launch);
    const double before = supervision.clock.seconds();
    const BatchResult result = m_context.device.execute({&step, 1}, false, supervision);
    report.times.kernelMilliseconds += result.milliseconds;
    milliseconds[number.value_or(-1)] += result.gpuMilliseconds.value_or(result.milliseconds);
    if (result.gpuMilliseconds) {
        report.times.gpuMilliseconds = report.times.gpuMilliseconds.value_or(0) + *result.gpuMilliseconds;
        m_context.overheadSeconds +=
            std::max(supervision.clock.seconds() - before - *result.gpuMilliseconds / 1000, 0.0);
    }
    if (!result.estimates.empty())
        addEstimate(result, number);
    else if (result.skippedRepeats > 0)
        m_context.note("Launches that repeat one before them, with the same inputs, were not simulated again, so they "
                       "took no time.");
    report.stopped = result.stopped;
    report.deviceLost = result.deviceLost;
    m_context.printLater(result.output);
    if (!result.output.empty())
        m_streams.order().notePrinting();
    if (result.touches)
        noteTouches(result);
    for (const Incident& incident : result.incidents) {
        Finding finding = explainInKernel(incident, launch, m_context, m_allocations,
                                          {.device = &m_context.info,
                                           .launch = summaryOf(launch),
                                           .limitSeconds = supervision.limitSeconds,
                                           .limitIsPerLaunch = supervision.limitIsPerLaunch,
                                           .files = m_context.program.files});
        finding.line = finding.line ? finding.line : m_context.call.line;
        finding.launch = number;
        finding.iteration = iteration;
        m_context.add(std::move(finding));
    }
    if (result.failed || result.stopped)
        throw ProgramEnded();
    onEnd();
}

void Launches::runChildren(std::int64_t iteration) {
    // A stack, since a grid has not ended until its own children have.
    std::vector<Launch> waiting;
    for (std::vector<Launch> children = m_children.take(); !children.empty() || !waiting.empty();
         children = m_children.take()) {
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
        const Launch child = std::move(waiting.back());
        waiting.pop_back();
        if (check(child) == 0)
            execute(child, list(child), iteration);
    }
}

void Launches::perform(Launch launch) {
    m_streams.order().label(shortKernelName(launch.kernel->name));
    m_streams.order().noteKernel(*launch.kernel);
    m_allocations.unset().checkArguments(launch);
    m_allocations.translate(launch.arguments, true);
    m_textures.refreshReferences();
    learnLayouts(launch);
    m_allocations.twins().handToDevice();

    const std::int64_t iteration = m_timesAtLine[{launch.kernel, m_context.call.line}]++;
    if (countsIterations && iteration > 0 && iteration == m_context.report.loop.iterations)
        onRepeat();
    if (countsIterations)
        m_context.report.loop.iterations = std::max(m_context.report.loop.iterations, iteration + 1);
    execute(launch, list(launch), iteration);
    runChildren(iteration);
    m_allocations.twins().returnRegistered();
    onFinished();
}

void Launches::addCalls(Calls& calls) {
    using Extent = std::uint32_t;
    calls.add("launch", [this](Address stub, Extent gridX, Extent gridY, Extent gridZ, Extent blockX, Extent blockY,
                               Extent blockZ, std::uint64_t sharedBytes, Address arguments, Handle stream,
                               bool isCooperative) {
        const Kernel& kernel = m_kernels.at(stub);
        const Launch launch{.kernel = &kernel,
                            .grid = {gridX, gridY, gridZ},
                            .block = {blockX, blockY, blockZ},
                            .sharedBytes = static_cast<std::int64_t>(std::min<std::uint64_t>(sharedBytes, INT32_MAX)),
                            .arguments = m_context.host.gatherArguments(arguments, kernel),
                            .isCooperative = isCooperative};
        if (const int error = check(launch))
            throw CallFailed{error};
        m_streams.submit(stream, NodeType::Kernel, [this, launch] { perform(launch); });
    });
}

} // namespace kp::host
