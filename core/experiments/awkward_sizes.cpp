#include "experiments/awkward_sizes.h"

#include "model/wording.h"
#include "plan/plan_check.h"
#include "plan/source_constants.h"
#include "platform/format.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <set>

namespace kp {

namespace {

/// No power of two, which halving loops would get right by luck.
constexpr std::int64_t severalBlocks = 3;

std::int64_t primeAfter(std::int64_t number) {
    const auto isPrime = [](std::int64_t candidate) {
        for (std::int64_t divisor = 2; divisor * divisor <= candidate; ++divisor) {
            if (candidate % divisor == 0)
                return false;
        }
        return true;
    };
    std::int64_t prime = number + 1;
    while (!isPrime(prime))
        ++prime;
    return prime;
}

std::set<std::int64_t> sizesFor(std::span<const LaunchSummary> launches, const DeviceInfo& device) {
    std::set<std::int64_t> sizes{1, 2};
    const auto addAround = [&sizes](std::int64_t edge) { sizes.insert({edge - 1, edge, edge + 1}); };
    addAround(warpSize);
    for (const LaunchSummary& launch : launches) {
        for (const std::int64_t extent : launch.block) {
            if (launch.evaluated && extent > 1 && extent <= device.maxThreadsPerBlock) {
                addAround(extent);
                addAround(severalBlocks * extent);
            }
        }
    }
    sizes.insert(primeAfter(*sizes.rbegin()));
    return sizes;
}

bool fails(const Outcome& outcome) {
    const std::vector<Finding>& findings = outcome.report.findings;
    return !outcome.program.compiled || hasErrors(findings) ||
           std::ranges::count(findings, FindingKind::UnwrittenOutput, &Finding::kind) > 0;
}

/// `compiled` is what the request's program was made from; both are brought up to date.
Outcome runAsItIs(RunRequest& request, CompileRequest& compiled, const DeviceInfo& device, Engine& engine,
                  const RunControl& control) {
    // A size that the set-up cannot take is not worth a compile, and must not be blamed on the source.
    if (SetupCheck check = checkBeforeCompiling(request.setup, device); hasSetupError(check.findings))
        return {
            device, request.program, {.findings = std::move(check.findings), .launches = std::move(check.launches)}};
    if (CompileRequest wanted = compileRequestFor(compiled.source, request.setup, device, request.folder);
        wanted != compiled) {
        request.program = engine.compile(wanted);
        compiled = std::move(wanted);
    }
    Outcome outcome{.device = device, .program = request.program};
    checkAndRun(engine, request, control, outcome);
    return outcome;
}

std::string listOfSizes(std::span<const std::int64_t> sizes) {
    std::vector<std::string> texts(sizes.size());
    std::ranges::transform(sizes, texts.begin(), [](std::int64_t size) { return std::to_string(size); });
    return joined(texts, ", ");
}

} // namespace

std::string AwkwardTrial::setting(std::int64_t size) const { return formatted("{} = {}", value, size); }

std::string AwkwardTrial::verdict() const {
    if (smallestFailing)
        return "The smallest size that fails is " + setting(*smallestFailing);
    if (stopped)
        return formatted("Stopped after {} passed", counted(std::ssize(sizes), "size"));
    if (sizes.empty())
        return formatted("No size of {} could be tried", value);
    return formatted("All sizes of {} that were tried passed", value);
}

std::vector<std::string> AwkwardTrial::details() const {
    std::vector<std::string> lines;
    if (!sizes.empty())
        lines.push_back(formatted("Tried {} = {}", value, listOfSizes(sizes)));
    if (!skipped.empty())
        lines.push_back(
            formatted("Skipped {} = {}, where the set-up cannot be evaluated", value, listOfSizes(skipped)));
    return lines;
}

bool hasSetupError(std::span<const Finding> findings) {
    return std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.kind == FindingKind::Setup && finding.severity == Severity::Error;
    });
}

const NamedExpr* likelySizeValue(const Setup& setup) {
    for (const BufferSpec& buffer : setup.buffers) {
        for (const Expr& extent : buffer.shape) {
            for (const Token& token : lex(extent)) {
                if (const NamedExpr* value = findNamed(setup.values, token.text))
                    return value;
            }
        }
    }
    return setup.values.empty() ? nullptr : &setup.values.front();
}

AwkwardResult tryAwkwardSizes(const std::string& source, RunRequest request, const DeviceInfo& device,
                              const std::string& value, Engine& engine, const RunControl& control,
                              const std::function<void(const std::string& setting)>& onSize) {
    AwkwardResult result{.trial = {.value = value}, .outcome = {.device = device, .program = request.program}};
    AwkwardTrial& trial = result.trial;
    CompileRequest compiled = compileRequestFor(source, request.setup, device, request.folder);
    const SetupCheck asWritten = checkSetup(request.setup, &request.program, device);
    for (const std::int64_t size : sizesFor(asWritten.launches, device)) {
        trial.stopped = control.stop.stop_requested();
        if (trial.stopped)
            break;
        onSize(trial.setting(size));
        findNamed(request.setup.values, value)->value = std::to_string(size);
        Outcome outcome = runAsItIs(request, compiled, device, engine, control);
        trial.stopped = outcome.report.stopped;
        const bool isSkipped = hasSetupError(outcome.report.findings);
        if (isSkipped)
            trial.skipped.push_back(size);
        else if (fails(outcome))
            trial.smallestFailing = size;
        if (!isSkipped && (trial.smallestFailing || !trial.stopped))
            trial.sizes.push_back(size);

        if (!isSkipped || !trial.reportedSize) {
            trial.reportedSize = size;
            result.outcome = std::move(outcome);
        } else if (outcome.ran) {
            result.outcome.report.buffers.clear(); // The skipped run has taken their place on the device.
        }
        if (trial.smallestFailing || trial.stopped)
            break;
    }
    result.outcome.report.stopped = trial.stopped;
    return result;
}

} // namespace kp
