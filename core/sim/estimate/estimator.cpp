#include "sim/estimate/estimator.h"

#include "sim/debug/replay.h"
#include "sim/decode/decode.h"
#include "sim/estimate/block_choice.h"
#include "sim/estimate/recorder.h"
#include "sim/profile/profiler.h"

#include <bit>
#include <numeric>

namespace kp::sim {

namespace {

// Effort is counted in instructions and not by the clock, so that an estimate is the same on any computer.
constexpr double instructionsOfSample = 30e6;
/// A launch that has not yet been shown to be either safe from a watchdog or too long for it gets more.
constexpr double instructionsForWatchdog = 400e6;
/// Once a kernel's samples have taken so many, only its launches 2, 4, 8 … are sampled again.
constexpr double instructionsOfKernel = 1e6;
constexpr double instructionsToSetUpSample = 20e3;

constexpr std::size_t mostKnownLaunches = 1024;
/// Blocks that wait for earlier ones cannot be picked out, so the first of the grid are run.
constexpr std::int64_t sampleOfWaitingBlocks = 8;

perf::LaunchShape shapeOf(const Launch& launch) {
    return {*launch.kernel, launch.grid, volume(launch.block), launch.sharedBytes};
}

} // namespace

Estimator::Estimator(const DeviceInfo& info, const Program& program, const Image& running, bool checks,
                     GridRunner& runner, OnDemandContents& contents, WithGrid withGrid)
    : m_card(info), m_image(program.optimisedPtx, program, running.memory(), running.vectorUnit()),
      m_sketch(m_image.module(), program.optimisedPtx, info.computeCapability),
      m_notes(writeTimingNotes(m_image.module(), m_sketch)), m_usesHeap(m_image.functionNumber("malloc") >= 0),
      // The debug code gives functions other addresses. Only the checks can take a malloc back.
      m_canSample(checks ? m_image.indirectTargets().empty() : !m_usesHeap), m_runner(runner), m_contents(contents),
      m_withGrid(std::move(withGrid)) {
    m_image.useVariablesOf(running);
}

Estimator::OfKernel* Estimator::prepare(const Kernel& kernel) {
    const auto [place, isNew] = m_kernels.try_emplace(&kernel);
    const ptx::Module& module = m_image.module();
    const ptx::Function* function = isNew && m_canSample ? module.findFunction(kernel.symbol) : nullptr;
    try {
        if (function) {
            OfKernel& own = place->second.emplace(OfKernel{decode(m_image, *function, {.isObserved = true})});
            own.sharedStarts = realStartsOfShared(own.code, module, *function);
            own.followsData = m_sketch.functions[function - module.functions.data()].followsData;
        }
    } catch (const InputError&) {
        return nullptr; // The real launch tells what is wrong.
    }
    return place->second ? &*place->second : nullptr;
}

std::shared_ptr<const KernelEstimate> Estimator::estimate(const Launch& launch, const Supervision& supervision) {
    OfKernel* kernel = prepare(*launch.kernel);
    if (!kernel)
        return nullptr;
    const bool isDueAnyway = std::has_single_bit(++kernel->launches);
    std::tuple key(launch.grid, launch.block, launch.sharedBytes, launch.arguments);
    if (const auto known = kernel->known.find(key);
        known != kernel->known.end() && !(isDueAnyway && kernel->followsData))
        return known->second;

    // Other arguments may make a launch far longer, which a watchdog must not be left to find out.
    const bool mayBorrow =
        kernel->instructionsSpent > instructionsOfKernel && !isDueAnyway && !m_card.device.hasWatchdog;
    if (const auto last = kernel->lastSamples.find(launch.block); mayBorrow && last != kernel->lastSamples.end())
        return std::make_shared<KernelEstimate>(last->second.estimate(shapeOf(launch), m_card));
    if (kernel->known.size() == mostKnownLaunches)
        kernel->known.clear();
    return kernel->known[std::move(key)] = estimateAnew(*kernel, launch, supervision);
}

std::shared_ptr<const KernelEstimate> Estimator::estimateAnew(OfKernel& kernel, const Launch& launch,
                                                              const Supervision& supervision) {
    std::shared_ptr<KernelEstimate> result;
    for (const double mostInstructions : {instructionsOfSample, instructionsForWatchdog}) {
        const std::optional<perf::Sample> sample = takeSample(kernel, launch, supervision, mostInstructions);
        if (!sample)
            break;
        const perf::SampledKernel sampled(*sample, m_sketch, shapeOf(launch), m_card);
        kernel.lastSamples.insert_or_assign(launch.block, sampled);
        result = std::make_shared<KernelEstimate>(sampled.estimate(shapeOf(launch), m_card));
        result->followsData = kernel.followsData;
        if (!m_card.device.hasWatchdog || !result->isLowerBound || result->milliseconds > perf::watchdogMilliseconds)
            break;
    }
    return result;
}

std::optional<perf::Sample> Estimator::takeSample(OfKernel& kernel, const Launch& launch,
                                                  const Supervision& supervision, double mostInstructions) {
    std::optional<MemorySnapshot> heap;
    if (m_usesHeap)
        heap.emplace(m_image.memory());
    TrialMemory memory(m_contents);
    perf::Sample sample;
    Recording recording{m_sketch,      m_notes,  memory,          {kernel.sharedStarts, sample.arrayBytes},
                        sample.blocks, SIZE_MAX, mostInstructions};
    // Nobody is to take the sample's progress for the launch's.
    const Supervision quiet{.stop = supervision.stop, .clock = supervision.clock};
    const double deadline = supervision.deadline();

    const auto runs = [&](std::vector<std::int64_t> blocks) {
        std::deque<Recorder> recorders;
        bool isSound = false;
        m_withGrid(kernel.code, launch, quiet, [&](Grid& grid) {
            grid.checks = false;
            grid.isInOrder = true;
            grid.deadline = deadline;
            grid.sample = std::move(blocks);
            grid.newObserver = [&] { return &recorders.emplace_back(recording); };
            m_runner.run(grid);
            isSound =
                !grid.hasFault && (grid.ending == Grid::Ending::Complete || grid.ending == Grid::Ending::Abandoned);
        });
        return isSound;
    };

    bool isSound = true;
    if (launch.isCooperative || kernel.code.polls) {
        std::vector<std::int64_t> first(launch.isCooperative ? 0
                                                             : std::min(volume(launch.grid), sampleOfWaitingBlocks));
        std::iota(first.begin(), first.end(), 0);
        recording.mostTraces = sampleOfWaitingBlocks;
        isSound = runs(std::move(first));
    } else {
        BlockChoice choice(launch.grid);
        while (isSound && recording.instructions < mostInstructions) {
            const std::optional<BlockChoice::Next> next = choice.after(sample.blocks, recording.instructions);
            if (!next)
                break;
            isSound = runs({next->index});
            if (isSound)
                sample.blocks.back().isExtra = next->isExtra;
        }
        // A block that was cut short for the sake of the others says less than they do.
        if (sample.blocks.size() > 1 && sample.blocks.back().isLowerBound &&
            sample.blocks.back().instructions() < sample.blocks.front().instructions())
            sample.blocks.pop_back();
    }
    kernel.instructionsSpent += recording.instructions + instructionsToSetUpSample;
    return isSound && !sample.blocks.empty() ? std::optional(std::move(sample)) : std::nullopt;
}

} // namespace kp::sim
