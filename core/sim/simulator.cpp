#include "sim/simulator.h"

#include "model/wording.h"
#include "platform/format.h"
#include "sim/checks/checker.h"
#include "sim/debug/replay.h"
#include "sim/debug/watcher.h"
#include "sim/decode/decode.h"
#include "sim/estimate/estimator.h"
#include "sim/grid_runner.h"
#include "sim/host_access.h"
#include "sim/jit/hot_kernel.h"
#include "sim/measure_change.h"
#include "sim/profile/profiler.h"
#include "sim/repeats.h"
#include "sim/touch_map.h"
#include "sim/unset/raced_arrays.h"

#include <algorithm>
#include <cstring>

namespace kp {

namespace sim {

namespace {

constexpr std::int64_t threadsOfSmallLaunch = 1 << 12;
/// With buffers of this size in all, kernels are likely to be compiled. LLVM is opened while they are filled.
constexpr std::int64_t bytesOfLongRun = 4 << 20;

class Simulator final : public Device {
public:
    Simulator(const DeviceInfo& info, const Program& program, bool checks, ThreadTeam& team,
              const SimulatorTuning& tuning)
        : m_info(info), m_program(program), m_checks(checks), m_team(team), m_tuning(tuning), m_memory(checks),
          m_image(checks ? program.debugPtx : program.optimisedPtx, program, m_memory,
                  vectorUnit(tuning.instructionSet)),
          m_host(m_memory, team), m_runner(team),
          m_checker(m_image.restrictedParameters(), m_memory, m_runner, tuning.inOtherOrder) {
        if (!checks && tuning.profiles)
            m_profiler.emplace(m_image.module());
        if (!checks)
            return;
        m_memory.forArrays([this](Array& array) {
            if (!array.isReadOnly())
                m_checker.watch(array, true);
        });
    }

    Address allocate(const Allocation& allocation) override {
        Array& array = m_memory.allocate({.space = ArrayFacts::Space::Buffer,
                                          .tag = allocation.tag,
                                          .bytes = allocation.bytes(),
                                          .elementBytes = allocation.elementBytes},
                                         allocation, runsNothing() ? Pages::Use::Sparse : Pages::Use::Dense);
        if (runsNothing())
            return array.base();
        if (m_checks)
            m_checker.watch(array, false);
        m_bytesAllocated += allocation.bytes();
        if (m_bytesAllocated >= bytesOfLongRun && m_tuning.compiling == Compiling::WhenHot && !m_llvmOpener.joinable())
            m_llvmOpener = jit::openLlvmAhead();
        // As cudaMalloc does, this takes the memory now. Left to the first write, it would count as a kernel's time.
        m_team.forRanges(allocation.bytes(), 2 << 20, [&](std::int64_t first, std::int64_t last) {
            for (std::int64_t page = first; page < last; page += 4096)
                array.host[page] = {};
        });
        return array.base();
    }

    void release(Address allocation) override {
        Array& array = *m_memory.regionOf(allocation).array;
        m_checker.forget(array);
        m_touchMap.forget(array);
        m_memory.release(array);
    }

    Address makeRowTable(Address allocation) override {
        Array& whole = *m_memory.regionOf(allocation).array;
        const Allocation& layout = whole.layout;
        const Array& table = m_memory.allocate({.space = ArrayFacts::Space::RowTable,
                                                .tag = layout.tag,
                                                .bytes = layout.rows * std::int64_t{sizeof(Address)},
                                                .elementBytes = sizeof(Address)});
        for (std::int64_t row = 0; row < layout.rows; ++row) {
            Array alias{.facts = whole.facts, .whole = &whole, .offset = row * layout.pitch * layout.elementBytes};
            alias.facts.bytes = layout.columns * layout.elementBytes;
            alias.facts.row = row;
            alias.host = whole.host + alias.offset;
            const Address address = m_memory.add(alias).base();
            std::memcpy(table.host + row * sizeof address, &address, sizeof address);
        }
        return table.base();
    }

    std::uint64_t makeTexture(Address start, const TextureSettings& settings) override {
        const Array& array = *m_memory.regionOf(start).array;
        const Texture texture{&array, static_cast<std::int64_t>(start - array.base()),
                              settings.shape.value_or(array.layout), settings};
        const auto [columns, rows, slices] = texture.extents();
        // Kernels read texels unchecked, so the last one must lie in the array.
        if (columns < 1 || rows < 1 || slices < 1 || texture.start < 0 ||
            texture.offsetOf({columns, rows - 1, slices - 1}) > array.facts.bytes)
            throw FindingError({.kind = FindingKind::OutOfBounds, .message = "a texture does not fit its memory"});
        m_onDemand.need(array, 0, array.facts.bytes);
        return m_memory.addTexture(texture);
    }

    Address variableAddress(const std::string& symbol) override { return m_image.addressOf(symbol); }

    void write(Address address, std::span<const std::byte> bytes) override { m_host.write(address, bytes); }
    void read(Address address, std::span<std::byte> bytes) override {
        if (const Array* array = m_memory.regionOf(address).array; array && m_onDemand.has(*array))
            m_onDemand.need(*array, static_cast<std::int64_t>(address - array->base()), std::ssize(bytes));
        m_host.read(address, bytes);
    }
    void copy(Address to, Address from, std::size_t bytes) override {
        // Without launches, only a watched buffer is copied, and nobody looks at the copy.
        if (!runsNothing())
            m_host.copy(to, from, bytes);
    }
    void fill(Address address, std::byte value, std::size_t bytes) override { m_host.fill(address, value, bytes); }

    void setOriginal(Address allocation, const OriginalContents& original) override {
        if (Shadow* shadow = m_memory.regionOf(allocation).array->shadow)
            shadow->setOriginal(original);
    }

    bool fillOnDemand(Address allocation, const OriginalContents& original) override {
        if (runsNothing())
            m_onDemand.add(*m_memory.regionOf(allocation).array, original);
        return runsNothing();
    }

    void setElementBytes(Address allocation, std::int64_t elementBytes) override {
        Array& array = *m_memory.regionOf(allocation).array;
        array.facts.elementBytes = elementBytes;
        array.layout.setElementBytes(elementBytes);
        if (array.shadow)
            array.shadow->fitToElements();
    }

    bool setHeapBytes(std::size_t bytes) override {
        if (!m_memory.mayResizeHeap(bytes))
            return false;
        if (Array* heap = m_memory.heap())
            m_checker.forget(*heap);
        m_memory.resizeHeap(bytes);
        return true;
    }

    void setStackBytes(std::size_t bytes) override {
        m_stackBytes = bytes;
        m_repeats.forgetAll();
    }

    bool readWritten(Address address, std::int64_t elementBytes, std::span<std::uint8_t> out) override {
        const Region& region = m_memory.regionOf(address);
        const Shadow* shadow = region.array->shadow;
        if (!shadow || shadow->isAllSet() || m_isReplaying)
            return false;
        for (std::int64_t index = 0; index < std::ssize(out); ++index)
            out[index] =
                shadow->anySet(static_cast<std::int64_t>(address - region.base) + index * elementBytes, elementBytes);
        return true;
    }

    std::vector<Incident> reviewMemory() override { return m_checker.unwrittenOutputs(); }

    std::vector<std::string> gaps() const override {
        std::vector<std::string> all = m_checks ? m_program.gaps : std::vector<std::string>();
        all.insert(all.end(), m_gaps.begin(), m_gaps.end());
        return all;
    }

    std::vector<LineProfile> profile() const override { return m_profiler ? m_profiler->lines() : Device::profile(); }

    BatchResult execute(std::span<const Step> steps, bool /*willRepeat*/, const Supervision& supervision) override {
        // Whoever watches or counts must see every launch.
        m_skipsRepeats = supervision.skipsRepeats && !m_tuning.watcher && !m_profiler;
        if (!m_skipsRepeats)
            m_repeats.forgetAll();
        for (const Step& step : steps) {
            if (const auto* launch = std::get_if<Launch>(&step); launch && !runsNothing())
                codeOf(*launch);
        }
        prepareHeap();
        BatchResult result;
        Stopwatch stopwatch;
        for (double launches = 0; mayGoOn(supervision, result) && result.stepsDone < steps.size(); ++result.stepsDone) {
            const Step& step = steps[result.stepsDone];
            if (const auto* launch = std::get_if<Launch>(&step)) {
                result.stopped = m_tuning.watcher && !letWatcherLook(*launch, supervision, stopwatch);
                if (!result.stopped && !estimate(*launch, supervision, stopwatch, result)) {
                    result.leftLaunchesOut = true;
                } else if (m_repeats.changesNothing(*launch) &&
                           (!notesTouches(supervision) || m_repeats.touchesOf(*launch))) {
                    ++result.skippedRepeats;
                    result.touches = m_repeats.touchesOf(*launch);
                } else if (!result.stopped) {
                    run(*launch, supervision, launches, result);
                }
                ++launches;
                if (result.failed || result.stopped)
                    break;
            } else if (const auto* word = std::get_if<StoreWord>(&step)) {
                write(word->address, std::as_bytes(std::span(&word->value, 1)));
            } else if (const auto& measure = std::get<MeasureChange>(step);
                       !runsNothing() &&
                       measure.isFinal(result.changes.emplace_back(measureChange(measure, m_memory, m_team)))) {
                ++result.stepsDone;
                break;
            }
        }
        result.milliseconds = stopwatch.milliseconds();
        return result;
    }

private:
    enum class Purpose { Running, RunningOptimised, TakingFootprint, Stepping };

    class OwnReplay final : public Replay {
    public:
        OwnReplay(Simulator& simulator, const Launch& next, const Supervision& supervision)
            : Replay(next, simulator.m_image), m_simulator(simulator), m_supervision(supervision) {}

        Code& code(bool withProbes) override {
            return m_simulator.codeOf(*launch.kernel, withProbes ? Purpose::Stepping : Purpose::Running);
        }

        bool run(bool withProbes, const NewObserver& newObserver) override {
            const MemorySnapshot snapshot(m_simulator.m_memory);
            m_simulator.runGrid(code(withProbes), launch, m_supervision, [&](Grid& grid) {
                grid.deadline = withProbes ? INFINITY : m_supervision.deadline();
                grid.newObserver = newObserver;
                grid.isInOrder = true;
                m_simulator.m_runner.run(grid);
            });
            return !m_supervision.stop.stop_requested();
        }

    private:
        Simulator& m_simulator;
        const Supervision& m_supervision;
    };

    bool runsNothing() const { return m_tuning.mostInstructionsToRun == 0; }
    bool notesTouches(const Supervision& supervision) const { return m_checks && supervision.notesTouches; }

    /// The time that it takes is no kernel's.
    bool letWatcherLook(const Launch& launch, const Supervision& supervision, Stopwatch& kernels) {
        const Stopwatch away;
        OwnReplay replay(*this, launch, supervision);
        m_isReplaying = true;
        const bool goesOn = m_tuning.watcher->look(replay);
        m_isReplaying = false;
        kernels.discount(away.seconds());
        return goesOn;
    }

    void prepareHeap() {
        if (!m_usesHeap || m_memory.heap())
            return;
        Array& heap = m_memory.makeHeap();
        if (m_checks)
            m_checker.watch(heap, false);
    }

    /// The debug code of Thrust and CUB is many times slower than the optimised, and there is no mistake to be found
    /// in it. So it is run only for the sake of the user's functors, in a small launch.
    std::int64_t mostThreadsInDebugCode(const Kernel& kernel) {
        if (!m_optimisedImage)
            m_optimisedImage.emplace(m_program.optimisedPtx, m_program, m_memory, m_image.vectorUnit())
                .useVariablesOf(m_image);
        const ptx::Function* function = m_optimisedImage->module().findFunction(kernel.symbol);
        if (!function)
            return INT64_MAX;
        if (std::ranges::none_of(function->body, &ptx::Statement::line))
            return 0;
        // The address of a function means nothing to the other image.
        return m_optimisedImage->indirectTargets().empty() ? threadsOfSmallLaunch : INT64_MAX;
    }

    Code& codeOf(const Launch& launch) {
        const Kernel& kernel = *launch.kernel;
        if (!m_checks) // The checks take the footprint anyway.
            return codeOf(kernel, m_skipsRepeats ? Purpose::TakingFootprint : Purpose::Running);
        const bool followsUnset = m_meetsUnset.contains(&kernel);
        if (!kernel.isLibrarys || m_tuning.watcher)
            return codeOf(kernel, Purpose::Running, followsUnset);
        if (!m_mostThreadsInDebugCode.contains(&kernel))
            m_mostThreadsInDebugCode.emplace(&kernel, mostThreadsInDebugCode(kernel));
        const bool isSmall =
            volume({volume(launch.grid), volume(launch.block), 1}) <= m_mostThreadsInDebugCode[&kernel];
        const bool callsFunctor = m_mostThreadsInDebugCode[&kernel] > 0;
        if (!isSmall && callsFunctor && codeOf(kernel, Purpose::Running).hasSourceChecks)
            m_gaps.insert(
                formatted("where Thrust or CUB ran your functor in more than {} threads, its unset variables, "
                          "rows and __restrict__ were not checked; try it on a small input too",
                          withCommas(threadsOfSmallLaunch)));
        return codeOf(kernel, isSmall ? Purpose::Running : Purpose::RunningOptimised, followsUnset);
    }

    Code& codeOf(const Kernel& kernel, Purpose purpose, bool followsUnset = false) {
        auto known = m_codes.find({&kernel, purpose, followsUnset});
        if (known != m_codes.end())
            return known->second;
        try {
            const bool isOptimised = purpose == Purpose::RunningOptimised;
            Image& image = isOptimised && m_optimisedImage ? *m_optimisedImage : m_image;
            const ptx::Function* function = image.module().findFunction(kernel.symbol);
            if (!function)
                throw InputError("the compiler left no code for it");
            return m_codes
                .emplace(std::tuple(&kernel, purpose, followsUnset),
                         decode(image, *function,
                                {.passes = m_tuning.decodePasses && purpose != Purpose::Stepping,
                                 .checks = m_checks,
                                 .isOptimised = isOptimised,
                                 .followsUnset = followsUnset,
                                 .probes = purpose == Purpose::Stepping,
                                 .isObserved = m_profiler || purpose == Purpose::TakingFootprint}))
                .first->second;
        } catch (const InputError& error) {
            throw FindingError({.kind = FindingKind::LaunchConfig,
                                .message = kernel.name + " cannot be launched: " + error.what(),
                                .line = kernel.line,
                                .kernel = kernel.name});
        }
    }

    /// Lays out the kernel's shared arrays, and returns how many bytes they take.
    std::size_t bindShared(Code& code, std::int64_t dynamicBytes) {
        std::int64_t end = 0;
        for (Array& array : code.sharedArrays) {
            if (array.facts.space == ArrayFacts::Space::DynamicShared)
                array.facts.bytes = dynamicBytes;
            array.offset = end;
            end += roundUp<std::int64_t>(array.facts.bytes, 128);
            m_memory.bindShared(array);
        }
        m_memory.unbindSharedAbove(code.sharedArrays.size());
        return end;
    }

    void runGrid(Code& code, const Launch& launch, const Supervision& supervision,
                 const std::function<void(Grid&)>& run) {
        if (code.arguments)
            std::copy_n(launch.arguments.begin(),
                        std::min<std::size_t>(launch.arguments.size(), code.arguments->facts.bytes),
                        code.arguments->host);
        if (code.gridWorkspace)
            std::fill_n(code.gridWorkspace->host, code.gridWorkspace->facts.bytes, std::byte{});
        Grid grid{.code = code,
                  .launch = launch,
                  .device = m_info,
                  .memory = m_memory,
                  .checks = m_checks,
                  .serial = ++m_launches,
                  .sharedBytes = bindShared(code, launch.sharedBytes),
                  .supervision = supervision};
        grid.stackBytes = m_stackBytes;
        if (m_profiler)
            m_profiler->observe(grid);
        run(grid);
    }

    /// Adds the estimate and the warning of a watchdog, as far as they are wanted. False where the launch is too long
    /// to be run. The time that this takes is no kernel's.
    bool estimate(const Launch& launch, const Supervision& supervision, Stopwatch& kernels, BatchResult& result) {
        const bool looksForWatchdog = m_info.hasWatchdog && (m_checks || supervision.wantsEstimates);
        if (!supervision.wantsEstimates && !looksForWatchdog)
            return true;
        const Stopwatch away;
        if (!m_estimator)
            m_estimator.emplace(m_info, m_program, m_image, m_checks, m_runner, m_onDemand,
                                std::bind_front(&Simulator::runGrid, this));
        const std::shared_ptr<const KernelEstimate> estimated = m_estimator->estimate(launch, supervision);
        kernels.discount(away.seconds());
        if (supervision.wantsEstimates)
            result.estimates.push_back(estimated);
        if (looksForWatchdog && estimated && estimated->milliseconds > perf::watchdogMilliseconds)
            result.incidents.push_back({.cause = Incident::Cause::Watchdog,
                                        .step = result.stepsDone,
                                        .detail = estimated->isLowerBound ? "at least" : "about",
                                        .seconds = estimated->milliseconds / 1000});
        else if (looksForWatchdog && m_checks && (!estimated || estimated->isLowerBound))
            m_gaps.insert(formatted("{} could not be shown to be safe from the card's watchdog", launch.kernel->name));
        return !runsNothing() && (!estimated || estimated->work.instructions <= m_tuning.mostInstructionsToRun);
    }

    jit::HotKernel* hotKernelOf(const Grid& grid) {
        const Dim3& shape = grid.launch.block;
        return m_profiler ? nullptr
                          : &m_hotKernels.try_emplace({&grid.code, shape}, grid.code, shape, m_memory, m_team, m_tuning)
                                 .first->second;
    }

    void runUnchecked(Grid& grid) {
        FootprintObserver observer(grid.footprint);
        if (m_skipsRepeats)
            grid.newObserver = [&observer] { return &observer; };
        m_runner.run(grid);
        for (const Footprint::Entry& entry : grid.footprint.entries())
            entry.array->history.version += grid.footprint.writes(*entry.array);
    }

    void run(const Launch& launch, const Supervision& supervision, double launchesBefore, BatchResult& result) {
        std::optional<LaunchWrites> writes;
        const double deadline = supervision.deadline();
        std::vector<Incident> incidents;
        std::vector<std::pair<std::int64_t, std::string>> output;
        const auto attempt = [&](const std::function<void(Grid&)>& run) {
            runGrid(codeOf(launch), launch, supervision, [&](Grid& grid) {
                grid.writes = grid.code.followsUnset ? &writes.emplace() : nullptr;
                grid.yieldsToUnset = m_checks && !grid.code.followsUnset;
                grid.hotKernel = hotKernelOf(grid);
                grid.deadline = deadline;
                grid.launchesBefore = launchesBefore;
                grid.touchMap = notesTouches(supervision) ? &m_touchMap : nullptr;
                run(grid);
                result.touches = grid.touchMap ? m_touchMap.take(grid.footprint) : nullptr;
                const bool timedOut = grid.ending == Grid::Ending::TimedOut;
                if (timedOut && !grid.hasFault)
                    grid.incidents.add({.cause = Incident::Cause::Timeout, .who = grid.straggler});
                incidents = grid.incidents.take();
                output = std::move(grid.output);
                result.stopped = grid.ending == Grid::Ending::Stopped;
                result.failed = grid.hasFault || timedOut;
                if (m_skipsRepeats && !result.failed && !result.stopped)
                    m_repeats.remember(grid, result.touches); // If the attempt is undone, the next corrects this.
                else
                    m_repeats.forgetAll();
            });
        };
        if (!m_checks)
            attempt([this](Grid& grid) { runUnchecked(grid); });
        while (m_checks && !m_checker.run(codeOf(launch), attempt))
            m_meetsUnset.insert(launch.kernel);
        if (writes)
            writes->correctShadows();
        m_racedArrays.dropWhatFollows(*launch.kernel, incidents);

        for (Incident& incident : incidents) {
            incident.step = result.stepsDone;
            result.incidents.push_back(std::move(incident));
        }
        std::ranges::sort(output);
        for (const auto& [block, text] : output)
            result.output.append(text, 0, maxOutputBytes - result.output.size());
    }

    const DeviceInfo& m_info;
    const Program& m_program;
    bool m_checks;
    ThreadTeam& m_team;
    SimulatorTuning m_tuning;
    Memory m_memory;
    Image m_image;
    std::optional<Image> m_optimisedImage; ///< Beside the debug code, once a library's kernel is launched.
    std::map<const Kernel*, std::int64_t> m_mostThreadsInDebugCode;
    std::map<std::tuple<const Kernel*, Purpose, bool>, Code> m_codes;
    std::map<std::pair<const Code*, Dim3>, jit::HotKernel> m_hotKernels;
    std::int64_t m_bytesAllocated = 0;
    std::jthread m_llvmOpener;
    std::set<const Kernel*> m_meetsUnset; ///< These run as code that follows unset values.
    RacedArrays m_racedArrays;
    std::set<std::string> m_gaps;
    std::size_t m_stackBytes = defaultStackBytes;
    bool m_usesHeap = m_image.functionNumber("malloc") >= 0;
    HostAccess m_host;
    GridRunner m_runner;
    Checker m_checker;
    std::optional<Profiler> m_profiler;
    Repeats m_repeats;
    TouchMap m_touchMap;
    bool m_skipsRepeats = false; ///< In the batch under way.
    std::uint64_t m_launches = 0;
    bool m_isReplaying = false; ///< The checks do not know what a replay has written.
    OnDemandContents m_onDemand;
    std::optional<Estimator> m_estimator; ///< Made for the first launch that needs it.
};

} // namespace

} // namespace sim

std::unique_ptr<Device> openSimulator(const DeviceInfo& info, const Program& program, bool checks, ThreadTeam& team,
                                      const SimulatorTuning& tuning) {
    try {
        return std::make_unique<sim::Simulator>(info, program, checks, team, tuning);
    } catch (const InputError& error) {
        throw FindingError(
            {.kind = FindingKind::Unsupported,
             .message = std::string("the simulator cannot read the compiler's output: ") + error.what()});
    }
}

} // namespace kp
