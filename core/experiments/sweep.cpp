#include "experiments/sweep.h"

#include "device/profiles.h"
#include "experiments/kept_results.h"
#include "experiments/timing.h"
#include "model/wording.h"
#include "perf/estimate_words.h"
#include "plan/plan.h"
#include "plan/source_constants.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <numeric>

namespace kp {

namespace {

using Status = SweepVariant::Status;

constexpr std::size_t mostVariants = 1000;

/// Empty where there is none.
std::string firstError(std::span<const Finding> findings) {
    const auto error = std::ranges::find(findings, Severity::Error, &Finding::severity);
    return error == findings.end() ? "" : error->message;
}

class Sweeper {
public:
    Sweeper(const std::string& source, RunRequest request, const DeviceInfo& device, Engine& engine,
            const std::stop_token& stop)
        : m_source(source), m_request(std::move(request)), m_device(device), m_engine(engine), m_stop(stop) {
        m_request.device = device.id;
        m_request.estimates = true;
    }

    /// False after a stop, which leaves the variant as it was.
    bool judge(SweepVariant& variant) {
        SweepVariant tried = variant;
        for (const NamedExpr& value : variant.values)
            findNamed(m_request.setup.values, value.name)->value = value.value;
        tried.remark = prepare();
        if (tried.remark.empty())
            run(tried);
        else
            tried.status = Status::Skipped;
        if (tried.status == Status::NotRun)
            return false;
        variant = std::move(tried);
        return true;
    }

private:
    /// Compiles if a define has changed. The result says why the variant cannot run, or is empty.
    std::string prepare() {
        if (std::string error = firstError(checkBeforeCompiling(m_request.setup, m_device).findings); !error.empty())
            return error;
        CompileRequest wanted = compileRequestFor(m_source, m_request.setup, m_device, m_request.folder);
        if (wanted != m_compiled) {
            m_request.program = m_engine.compile(wanted);
            m_compiled = std::move(wanted);
        }
        if (!m_request.program.compiled)
            return "it does not compile: " + firstError(m_request.program.findings);
        m_plan = makePlan(m_request.setup, &m_request.program, m_device);
        return firstError(m_plan.check.findings);
    }

    void run(SweepVariant& variant) {
        for (const LaunchSummary& launch : m_plan.check.launches) {
            const auto occupancy = occupancyOf(launch, findKernel(m_request.program, launch.kernel), m_device);
            if (occupancy && (!variant.occupancy || occupancy->warps < variant.occupancy->warps))
                variant.occupancy = occupancy;
        }
        m_request.checks = true;
        m_request.purpose = {};
        Report report = m_engine.run(m_request, {.stop = m_stop});
        if (m_device.kind == DeviceKind::Gpu && !report.stopped && !hasErrors(report.findings)) {
            m_request.checks = false;
            m_request.purpose = TimingRequest{};
            report = m_engine.run(m_request, {.stop = m_stop});
        }
        if (report.stopped)
            return;
        if (report.timing())
            variant.timing = *report.timing();
        if (report.estimate && !report.estimate->isLowerBound)
            variant.estimate = figuresOf(*report.estimate);
        variant.remark = firstError(report.findings);
        variant.status = variant.remark.empty() ? compareResults(report, variant) : Status::Failed;
    }

    Status compareResults(const Report& report, SweepVariant& variant) {
        const std::string problem = problemOf(m_request.setup, report);
        if (const auto known = m_references.find(problem); known != m_references.end()) {
            const std::optional<KeptResults::Verdict> verdict = known->second.compare(m_engine, report, m_plan, m_stop);
            variant.remark = verdict ? verdict->remark : "";
            return !verdict ? Status::NotRun : verdict->differs ? Status::Differs : Status::Passed;
        }
        std::optional<KeptResults> kept = KeptResults::take(m_engine, report, variant.setting());
        variant.remark =
            kept ? "the first to pass with inputs of this size" : "its buffers are too large to keep and compare";
        if (kept)
            m_references.emplace(problem, std::move(*kept));
        return Status::Passed;
    }

    const std::string& m_source;
    RunRequest m_request;
    const DeviceInfo& m_device;
    Engine& m_engine;
    const std::stop_token& m_stop;
    std::optional<CompileRequest> m_compiled;
    Plan m_plan;
    std::map<std::string, KeptResults> m_references; ///< Of the first variant of each problem to pass.
};

} // namespace

SweepAxis parseSweepAxis(const std::string& name, std::string_view list) {
    std::vector<std::string> pieces(1);
    int depth = 0;
    for (const char letter : list) {
        depth += (letter == '(') - (letter == ')');
        if (letter == ',' && depth <= 0)
            pieces.emplace_back();
        else
            pieces.back() += letter;
    }
    for (std::string& piece : pieces) {
        piece = std::string(trimmed(piece));
        if (piece.empty())
            throw InputError(formatted("the list for {} has an empty place; write it as 8, 16, 32", name));
    }
    return {name, std::move(pieces)};
}

std::string SweepVariant::setting() const {
    std::vector<std::string> parts(values.size());
    std::ranges::transform(values, parts.begin(),
                           [](const NamedExpr& value) { return formatted("{} = {}", value.name, value.value); });
    return joined(parts, ", ");
}

std::optional<double> SweepVariant::milliseconds() const {
    if (timing)
        return summarise(*timing).median;
    return estimate ? std::optional(estimate->milliseconds) : std::nullopt;
}

std::string SweepVariant::formattedTime() const {
    const std::optional<double> time = milliseconds();
    return !time ? "" : timing ? formatDuration(*time) : formatEstimated(*time, false);
}

std::string_view nameOf(SweepVariant::Status status) {
    return std::array{"not-run", "skipped", "failed", "differs", "passed"}.at(static_cast<std::size_t>(status));
}

const SweepVariant* Sweep::best() const {
    const SweepVariant* fastest = nullptr;
    for (const SweepVariant& variant : variants) {
        if (variant.status == Status::Passed && variant.milliseconds() &&
            (!fastest || variant.milliseconds() < fastest->milliseconds()))
            fastest = &variant;
    }
    return fastest;
}

std::int64_t Sweep::count(Status status) const { return std::ranges::count(variants, status, &SweepVariant::status); }

bool Sweep::isClean() const {
    return count(Status::Passed) > 0 && count(Status::Passed) + count(Status::Skipped) == std::ssize(variants);
}

std::string Sweep::verdict() const {
    std::vector<std::string> counts{formatted("{} passed", count(Status::Passed))};
    for (const auto& [status, words] : {std::pair{Status::Differs, "with other results"},
                                        {Status::Failed, "failed"},
                                        {Status::Skipped, "skipped"},
                                        {Status::NotRun, "not run"}}) {
        if (count(status) > 0)
            counts.push_back(formatted("{} {}", count(status), words));
    }
    std::string text = formatted("{}{}.", stopped ? "Stopped: " : "", joined(counts, ", "));
    const SweepVariant* fastest = best();
    if (fastest && fastest->timing)
        text += formatted(" The fastest to pass on {} is {}, with {}.", device.name, fastest->setting(),
                          fastest->formattedTime());
    else if (fastest)
        text += formatted(" By an estimate for the {}, the fastest to pass is {}, with {}. {}",
                          nameOfCard(profileNearest(device).id), fastest->setting(), fastest->formattedTime(),
                          notesOf({.device = profileNearest(device).id}).front());
    return text;
}

Sweep planSweep(const Setup& setup, std::span<const SweepAxis> axes, const DeviceInfo& device) {
    if (setup.program)
        throw InputError(whyProgramsAreNotRepeated);
    if (axes.empty())
        throw InputError("give one of the values a list to try, such as 8, 16, 32");
    Sweep sweep{.device = device, .variants = std::vector<SweepVariant>(1)};
    for (const SweepAxis& axis : axes) {
        if (!findNamed(setup.values, axis.name))
            throw InputError(formatted("the set-up has no value called {}", axis.name));
        if (findNamed(sweep.variants.front().values, axis.name))
            throw InputError(formatted("{} has two lists; join them", axis.name));
        if (sweep.variants.size() * axis.choices.size() > mostVariants)
            throw InputError(formatted("the lists make more than {} combinations", withCommas(mostVariants)));
        for (const SweepVariant& shorter : std::exchange(sweep.variants, {})) {
            for (const Expr& choice : axis.choices)
                sweep.variants.emplace_back(shorter).values.push_back({axis.name, choice});
        }
    }
    return sweep;
}

void runSweep(Sweep& sweep, const std::string& source, RunRequest request, Engine& engine, const std::stop_token& stop,
              const std::function<void(const Sweep&)>& onChange) {
    // The set-up as it is written is the likeliest to be right, so the others are held against it.
    std::vector<std::size_t> order(sweep.variants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t number) {
        return std::ranges::any_of(sweep.variants[number].values, [&](const NamedExpr& value) {
            return *findNamed(request.setup.values, value.name) != value;
        });
    });
    Sweeper sweeper(source, std::move(request), sweep.device, engine, stop);
    for (const std::size_t number : order) {
        sweep.stopped = stop.stop_requested() || !sweeper.judge(sweep.variants[number]);
        if (sweep.stopped)
            return;
        onChange(sweep);
    }
}

} // namespace kp
