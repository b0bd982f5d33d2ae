#include "run/setup_forecast.h"

#include "host/shrink/smaller_numbers.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp {

namespace {

constexpr std::int64_t fewestIterations = 10;
constexpr std::int64_t smallestSize = 32;

/// The value as a number, where it uses no other.
std::optional<std::int64_t> plainNumber(const Expr& text) {
    try {
        const std::optional<Number> number = Expression::parse(text, {}).constant();
        return number && number->real() == std::floor(number->real()) && std::abs(number->real()) < 1e18
                   ? std::optional(static_cast<std::int64_t>(number->real()))
                   : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

double threadsOf(const SetupCheck& check) {
    double threads = 0;
    for (const LaunchSummary& launch : check.launches)
        threads += static_cast<double>(volume(launch.grid)) * static_cast<double>(volume(launch.block));
    return threads;
}

/// Halves the largest value that makes fewer threads run in the same blocks, and the values that are equal to it.
/// Returns the share of the threads that is left.
double lowerOneSize(Setup& setup, const DeviceInfo& device) {
    std::vector<std::int64_t> sizes;
    for (const NamedExpr& value : setup.values) {
        if (const auto number = plainNumber(value.value); number >= 2 * smallestSize)
            sizes.push_back(*number);
    }
    std::ranges::sort(sizes, std::greater());
    const SetupCheck before = checkSetup(setup, nullptr, device);
    for (const std::int64_t size : sizes) {
        Setup smaller = setup;
        for (NamedExpr& value : smaller.values) {
            if (plainNumber(value.value) == size)
                value.value = std::to_string(shrink::smallerNumbers(size).front());
        }
        const SetupCheck after = checkSetup(smaller, nullptr, device);
        const bool keepsBlocks =
            std::ranges::equal(before.launches, after.launches, {}, &LaunchSummary::block, &LaunchSummary::block);
        if (!hasErrors(after.findings) && keepsBlocks && threadsOf(after) < threadsOf(before)) {
            setup = std::move(smaller);
            return threadsOf(after) / threadsOf(before);
        }
    }
    return 1;
}

/// Null where the results would no longer be those that are expected.
Expr* countThatMayChange(Setup& setup) {
    if (NamedExpr* value = findNamed(setup.values, trimmed(setup.loop.count)))
        return plainNumber(value->value) ? &value->value : nullptr;
    const bool expects =
        setup.reference || answeredCase(setup) ||
        std::ranges::any_of(setup.buffers, [](const BufferSpec& buffer) { return !buffer.expect.empty(); });
    return expects ? nullptr : &setup.loop.count;
}

} // namespace

void SetupForecast::noteLaunch(const Launch& launch, double number, double fraction) {
    const double now = m_supervision.clock.seconds();
    if (number != m_launchNumber) {
        m_launchNumber = number;
        m_launchStart = now;
        m_launch.emplace(volume(launch.grid));
    }
    m_launch->note(fraction, now);
    if (m_launch->isAdvancing())
        judge(*m_launch, "the launch of " + launch.kernel->name,
              m_supervision.limitIsPerLaunch ? now - m_launchStart : now);
}

void SetupForecast::noteIterations(std::int64_t done, const LoopPlan& loop) {
    if (m_supervision.limitIsPerLaunch || loop.until || loop.launchesVary || done == 0)
        return;
    if (!m_loop)
        m_loop.emplace(loop.count);
    const double now = m_supervision.clock.seconds();
    m_loop->note(static_cast<double>(done) / static_cast<double>(loop.count), now);
    if (m_loop->isAdvancing())
        judge(*m_loop, "the loop", now);
}

void SetupForecast::judge(const shrink::LaunchPace& pace, const std::string& subject, double used) {
    const std::optional<double> left = pace.secondsLeft();
    if (!left || m_supervision.givesUp)
        return;
    m_projected = used + *left;
    m_reason = formatted("{} {}", subject, pace.describe());
    m_supervision.givesUp = shrink::isSureToOverrun(used, *left, m_supervision.limitSeconds);
}

void SetupForecast::explainTimeout(Finding& finding) const {
    if (m_supervision.givesUp && m_projected)
        shrink::tellProjection(finding, *m_projected, m_supervision.limitSeconds, m_reason);
}

void offerSmallerSetup(Finding& finding, const Setup& setup, const Plan& plan, const DeviceInfo& device,
                       std::int64_t iterations, const Supervision& supervision) {
    if (!finding.projectedSeconds)
        return;
    const std::int64_t count = supervision.limitIsPerLaunch ? 1 : std::max<std::int64_t>(plan.loop.count, 1);
    // Before the first iteration has ended, the projection is of one launch.
    double seconds = *finding.projectedSeconds * static_cast<double>(iterations == 0 ? count : 1);
    const double target = shrink::secondsToAimAt(supervision.limitSeconds);
    Setup smaller = setup;
    Expr* countText = plan.loop.until ? nullptr : countThatMayChange(smaller);
    for (std::int64_t left = count; countText && seconds > target && left >= 2 * fewestIterations;) {
        const std::int64_t fewer = shrink::smallerNumbers(left).front();
        seconds *= static_cast<double>(fewer) / static_cast<double>(left);
        left = fewer;
        *countText = std::to_string(left);
    }
    for (double share = 0; seconds > target && share < 1;) {
        share = lowerOneSize(smaller, device);
        seconds *= share;
    }

    Fix fix;
    std::vector<std::string> changes;
    for (std::size_t at = 0; at < setup.values.size(); ++at) {
        if (const NamedExpr& value = smaller.values[at]; value != setup.values[at]) {
            fix.values.push_back(value);
            changes.push_back(formatted("{} to {}", value.name, value.value));
        }
    }
    if (smaller.loop.count != setup.loop.count) {
        fix.loopCount = smaller.loop.count;
        changes.push_back("the loop's count to " + fix.loopCount);
    }
    fix.label = "Lower " + listOf(changes);
    if (!changes.empty())
        shrink::offerSmallerRun(finding, std::move(fix));
}

} // namespace kp
