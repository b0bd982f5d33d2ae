#include "infer/draft/trial.h"

#include "device/profiles.h"
#include "infer/formulas.h"
#include "plan/plan_check.h"
#include "platform/system.h"
#include "run/session.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace kp::infer {

namespace {

constexpr int mostRuns = 80;
constexpr double mostSeconds = 10;
constexpr double secondsPerRun = 1;
constexpr std::size_t mostBytes = 32 << 20;
constexpr std::int64_t mostTriedCells = 1 << 16;
constexpr int mostGrowthSteps = 10;
constexpr std::int64_t mostGrowth = 1 << 12;

bool isFault(const Finding& finding) {
    return finding.severity == Severity::Error || finding.kind == FindingKind::OutOfBounds ||
           finding.kind == FindingKind::Race;
}

/// Whether it overruns the end of something whose size is only likely, and so may be the guess's fault.
bool asksForRoom(const Finding& fault, const LaunchDraft& draft) {
    return fault.kind == FindingKind::OutOfBounds && fault.index >= 0 && draft.growable.contains(fault.buffer);
}

/// Enlarges it by a power of two that takes in the index, and at least doubles it. False where that is too much.
bool grow(const Finding& fault, const LaunchDraft& draft, Variation& variation) {
    std::int64_t& factor = variation.growth.emplace(draft.growable.at(fault.buffer), 1).first->second;
    const BufferSpec* buffer = findNamed(draft.setup.buffers, fault.buffer);
    const std::int64_t elements = buffer ? evaluateWhole(productOf(buffer->shape), draft.setup.values).value_or(1) : 1;
    const auto beyond =
        static_cast<std::uint64_t>(buffer && !fault.row ? *fault.index / std::max<std::int64_t>(elements, 1) : 0);
    factor *=
        static_cast<std::int64_t>(std::bit_ceil(std::clamp<std::uint64_t>(beyond + 1, factor > 2 ? 4 : 2, mostGrowth)));
    return factor <= mostGrowth;
}

/// Also drops what would judge the other launches, and the files, which are not at hand.
void keepOnlyLastLaunch(Setup& setup) {
    setup.launches = {setup.launches.back()};
    setup.loop = {};
    dropExpectations(setup);
    for (BufferSpec& buffer : setup.buffers) {
        if (!std::exchange(buffer.file, {}).empty())
            buffer.init = {.expression = "0"};
    }
}

std::vector<Dim3> otherBlocks(const KernelFacts& facts) {
    if (facts.readsThread[2] || !facts.readsThread[0])
        return {};
    if (facts.readsThread[1])
        return {{32, 32, 1}, {32, 8, 1}, {8, 8, 1}, {16, 16, 1}, {32, 4, 1}};
    return {{128, 1, 1}, {1024, 1, 1}, {512, 1, 1}, {64, 1, 1}, {32, 1, 1}, {256, 1, 1}};
}

/// Other guesses that a correct kernel may have been written for. None of them ends a race by leaving a single
/// thread or block, or takes the spare threads from an access that lacks its guard.
std::vector<Variation> alternatives(const LaunchFacts& known, const LaunchDraft& draft, const Finding& fault) {
    std::vector<Variation> all;
    if (fault.kind == FindingKind::Timeout)
        all.push_back({.isSmall = true});
    const bool isOfBuffer = findNamed(draft.setup.buffers, fault.buffer) != nullptr;
    const bool isGuarded = std::ranges::all_of(known.roles.footprints, [&](const Footprint& footprint) {
        return footprint.access->line != fault.line || footprint.isUnderGuards;
    });
    if (fault.kind == FindingKind::Assert || (fault.kind == FindingKind::OutOfBounds && isOfBuffer && isGuarded))
        all.push_back({.fillsBlocks = true});
    // A kernel that finds its place by blockDim reaches the same elements of a buffer with any block.
    const auto takesAnyBlock = [](const Axis& axis) {
        return axis.perBlock.isZero() || axis.perBlock.bareFactor().starts_with("$block");
    };
    const bool followsBlockDim =
        !known.roles.axes[0].perBlock.isZero() && std::ranges::all_of(known.roles.axes, takesAnyBlock);
    // It goes past the end that the kernel's own guards give, which is the kernel's fault.
    const bool isPastGuard =
        fault.kind == FindingKind::OutOfBounds && isOfBuffer && fault.index >= 0 && !asksForRoom(fault, draft);
    if (draft.blockIsGuessed && !isPastGuard && (!isOfBuffer || !followsBlockDim)) {
        for (const Dim3& block : otherBlocks(known.facts)) {
            if (block != draft.block)
                all.push_back({.block = block});
        }
    }
    // An array of the kernel's own may have an element for each thread, or two.
    const Array* fixed = isOfBuffer ? nullptr : findNamed(known.facts.arrays, fault.buffer);
    const auto room =
        static_cast<std::int64_t>(fixed && fixed->extents.size() == 1 ? fixed->extents[0].constant().value_or(0) : 0);
    if (draft.blockIsGuessed && known.roles.rank == 1 && room >= 4 && fault.kind != FindingKind::Race) {
        for (const std::int64_t threads : {room, room / 2})
            all.push_back({.block = Dim3{threads, 1, 1}, .hasOneBlock = fixed->space != Array::Space::Shared});
    }
    // A smaller count could merely keep an index from the end of its array, so only numbers that size nothing vary.
    for (const std::string& name : draft.freeSymbols) {
        if (isPastGuard && known.roles.counts.contains(name))
            continue;
        for (const std::int64_t number : {draft.block[0], 2 * draft.block[0], std::int64_t{32}, std::int64_t{4},
                                          std::int64_t{2}, std::int64_t{1024}})
            all.push_back({.numbers = {{name, number}}});
    }
    // Integers may be flags, or indices that were not seen to be.
    if (fault.kind != FindingKind::Race) {
        for (const char* fill : {"random() < 0.5", "0"})
            all.push_back({.wholeFill = fill});
    }
    return all;
}

} // namespace

void Trials::run(Attempt& attempt, bool isAlone) {
    attempt.fault.reset();
    attempt.isConclusive = ++m_runs <= mostRuns && m_seconds < mostSeconds;
    if (!attempt.isConclusive)
        return;
    const Stopwatch stopwatch;
    Setup setup = attempt.draft.setup;
    if (isAlone)
        keepOnlyLastLaunch(setup);
    const Program& program = m_build(setup);
    const SetupCheck check = checkSetup(setup, &program, simulatorProfiles().front());
    std::size_t bytes = 0;
    for (const BufferLayout& buffer : check.buffers)
        bytes += buffer.storedBytes();
    attempt.isConclusive = program.compiled && bytes <= mostBytes;
    if (!attempt.isConclusive)
        return;
    const int last = static_cast<int>(setup.launches.size()) - 1;
    const Report report =
        Session({.setup = std::move(setup), .program = program, .timeoutSeconds = secondsPerRun}).run();
    m_seconds += stopwatch.seconds();
    for (const Finding& finding : report.findings) {
        // An earlier launch's error ends the run before this one is tried, though a race does not.
        const bool isOwn = finding.launch.value_or(last) == last;
        attempt.isConclusive &= isOwn || finding.severity != Severity::Error || finding.kind == FindingKind::Race;
        // The first overrun is the one to mend, since other faults follow from it.
        const bool isFirstOverrun =
            finding.kind == FindingKind::OutOfBounds && attempt.fault && attempt.fault->kind != finding.kind;
        if (isOwn && isFault(finding) && (!attempt.fault || isFirstOverrun))
            attempt.fault = finding;
    }
}

/// Runs the variation, with more room each time that it asks for some. If no room is enough, the first run counts.
Trials::Attempt Trials::attempt(const LaunchFacts& known, const SetupSoFar& before, Variation variation, bool isAlone) {
    Attempt made{.variation = std::move(variation)};
    std::optional<Attempt> first;
    for (int step = 0; step < mostGrowthSteps; ++step) {
        made.draft = draftLaunch(known, before, made.variation);
        run(made, isAlone);
        if (!first)
            first = made;
        if (!made.isConclusive)
            break;
        if (!made.fault || !asksForRoom(*made.fault, made.draft))
            return made;
        if (!grow(*made.fault, made.draft, made.variation))
            break;
    }
    return std::move(*first);
}

LaunchDraft Trials::settle(const LaunchFacts& known, const SetupSoFar& before, bool isAlone) {
    LaunchDraft untried = draftLaunch(known, before, {});
    if (untried.setup.guesses.empty())
        return untried;
    // The size that a sentence gives is mostly too large to try, so the rest is settled without it.
    const std::int64_t cells = known.stated.dataSize.cells();
    Variation variation = cleanVariation(known, before, {.ignoresDataSize = cells > mostTriedCells}, isAlone);
    variation.ignoresDataSize = false;
    return draftLaunch(known, before, variation);
}

Variation Trials::cleanVariation(const LaunchFacts& known, const SetupSoFar& before, const Variation& start,
                                 bool isAlone) {
    const LaunchDraft untried = draftLaunch(known, before, start);
    const Attempt first = attempt(known, before, start, isAlone);
    if (!first.fault || !first.isConclusive || first.fault->kind == FindingKind::Unsupported)
        return first.variation;
    int timeouts = 0;
    for (Variation& variation : alternatives(known, first.draft, *first.fault)) {
        variation.ignoresDataSize = start.ignoresDataSize;
        if (draftLaunch(known, before, variation).setup == untried.setup)
            continue;
        const Attempt other = attempt(known, before, variation, isAlone);
        if (other.isConclusive && !other.fault)
            return other.variation;
        timeouts += other.fault && other.fault->kind == FindingKind::Timeout;
        if (timeouts == 2)
            break;
    }
    return first.variation;
}

} // namespace kp::infer
