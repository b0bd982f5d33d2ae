#include "infer/trial.h"

#include "device/profiles.h"
#include "plan/plan_check.h"
#include "platform/system.h"
#include "run/session.h"

#include <algorithm>
#include <bit>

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

/// False where the fault is no overrun of something whose size is only likely.
bool grow(const Finding& fault, const Draft& draft, Choices& choices) {
    const auto array = draft.growable.find(fault.buffer);
    if (fault.kind != FindingKind::OutOfBounds || array == draft.growable.end() || fault.index < 0)
        return false;
    std::int64_t& factor = choices.growth.emplace(array->second, 1).first->second;
    std::int64_t elements = 1;
    const BufferSpec* buffer = findNamed(draft.setup.buffers, fault.buffer);
    for (const Expr& extent : buffer ? buffer->shape : std::vector<Expr>{})
        elements *= evaluateWhole(extent, draft.setup.values).value_or(1);
    const auto beyond = static_cast<std::uint64_t>(buffer && !fault.row ? fault.index.value_or(0) / elements : 0);
    factor *=
        static_cast<std::int64_t>(std::bit_ceil(std::clamp<std::uint64_t>(beyond + 1, factor > 2 ? 4 : 2, mostGrowth)));
    return factor <= mostGrowth;
}

std::vector<Dim3> otherBlocks(const KernelFacts& facts) {
    if (facts.readsThread[2] || !facts.readsThread[0])
        return {};
    if (facts.readsThread[1])
        return {{32, 32, 1}, {32, 8, 1}, {8, 8, 1}, {16, 16, 1}, {32, 4, 1}};
    return {{128, 1, 1}, {1024, 1, 1}, {512, 1, 1}, {64, 1, 1}, {32, 1, 1}, {256, 1, 1}};
}

/// Other choices that a correct kernel may have been written for. None of them ends a race by leaving a single
/// thread or block, or takes the spare threads from an access that lacks its guard.
std::vector<Choices> alternatives(const Subject& subject, const Draft& draft, const Finding& fault) {
    std::vector<Choices> all;
    if (fault.kind == FindingKind::Timeout)
        all.push_back({.isSmall = true});
    const bool isOfBuffer = findNamed(draft.setup.buffers, fault.buffer) != nullptr;
    const bool isGuarded = std::ranges::all_of(subject.roles.footprints, [&](const Footprint& footprint) {
        return footprint.access->line != fault.line || footprint.isUnderGuards;
    });
    if (fault.kind == FindingKind::Assert || (fault.kind == FindingKind::OutOfBounds && isOfBuffer && isGuarded))
        all.push_back({.fillsBlocks = true});
    const bool followsBlockDim =
        std::ranges::all_of(subject.roles.axes,
                            [](const Axis& axis) {
                                return axis.perBlock.isZero() || axis.perBlock.bareFactor().starts_with("$block");
                            }) &&
        !subject.roles.axes[0].perBlock.isZero();
    const bool isPastGuard = fault.kind == FindingKind::OutOfBounds && isOfBuffer &&
                             !draft.growable.contains(fault.buffer) && fault.index >= 0;
    if (draft.blockIsGuessed && !isPastGuard && (!isOfBuffer || !followsBlockDim)) {
        for (const Dim3& block : otherBlocks(subject.facts)) {
            if (block != draft.block)
                all.push_back({.block = block});
        }
    }
    // An array of the kernel's own may have an element for each thread, or two.
    const Array* fixed = isOfBuffer ? nullptr : findNamed(subject.facts.arrays, fault.buffer);
    const auto room =
        static_cast<std::int64_t>(fixed && fixed->extents.size() == 1 ? fixed->extents[0].constant().value_or(0) : 0);
    if (draft.blockIsGuessed && subject.roles.rank == 1 && room >= 4 && fault.kind != FindingKind::Race) {
        for (const std::int64_t threads : {room, room / 2})
            all.push_back({.block = Dim3{threads, 1, 1}, .hasOneBlock = fixed->space != Array::Space::Shared});
    }
    // A smaller count could merely keep an index from the end of its array, so only numbers that size nothing vary.
    for (const std::string& name : draft.freeSymbols) {
        if (isPastGuard && subject.roles.counts.contains(name))
            continue;
        for (const std::int64_t number : {draft.block[0], 2 * draft.block[0], std::int64_t{32}, std::int64_t{4},
                                          std::int64_t{2}, std::int64_t{1024}})
            all.push_back({.numbers = {{name, number}}});
    }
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
        setup.launches = {setup.launches.back()};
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
        const bool isOwn = finding.launch.value_or(last) == last;
        attempt.isConclusive &= isOwn || finding.severity != Severity::Error || finding.kind == FindingKind::Race;
        if (isOwn && isFault(finding) &&
            (!attempt.fault || (finding.kind == FindingKind::OutOfBounds && attempt.fault->kind != finding.kind)))
            attempt.fault = finding;
    }
}

Trials::Attempt Trials::attempt(const Subject& subject, const Groundwork& before, Choices choices, bool isAlone) {
    Attempt made{.choices = std::move(choices)};
    std::optional<Attempt> first;
    for (int step = 0; step < mostGrowthSteps; ++step) {
        made.draft = draftLaunch(subject, before, made.choices);
        run(made, isAlone);
        if (!first)
            first = made;
        if (!made.isConclusive)
            break;
        if (!made.fault || !made.draft.growable.contains(made.fault->buffer) ||
            made.fault->kind != FindingKind::OutOfBounds || made.fault->index < 0)
            return made;
        if (!grow(*made.fault, made.draft, made.choices))
            break;
    }
    return std::move(*first);
}

Draft Trials::settle(const Subject& subject, const Groundwork& before, bool isAlone) {
    Draft untried = draftLaunch(subject, before, {});
    if (untried.setup.guesses.empty())
        return untried;
    // The size that a sentence gives is mostly too large to try, so the rest is settled without it.
    std::int64_t cells = 1;
    for (const std::int64_t extent : subject.statement.dataSize.extents)
        cells *= extent;
    Choices choices = settledChoices(subject, before, {.ignoresDataSize = cells > mostTriedCells}, isAlone);
    choices.ignoresDataSize = false;
    return draftLaunch(subject, before, choices);
}

Choices Trials::settledChoices(const Subject& subject, const Groundwork& before, const Choices& start, bool isAlone) {
    const Draft untried = draftLaunch(subject, before, start);
    const Attempt first = attempt(subject, before, start, isAlone);
    if (!first.fault || !first.isConclusive || first.fault->kind == FindingKind::Unsupported)
        return first.choices;
    int timeouts = 0;
    for (Choices& choices : alternatives(subject, first.draft, *first.fault)) {
        choices.ignoresDataSize = start.ignoresDataSize;
        if (draftLaunch(subject, before, choices).setup == untried.setup)
            continue;
        const Attempt other = attempt(subject, before, choices, isAlone);
        if (other.isConclusive && !other.fault)
            return other.choices;
        timeouts += other.fault && other.fault->kind == FindingKind::Timeout;
        if (timeouts == 2)
            break;
    }
    return first.choices;
}

} // namespace kp::infer
