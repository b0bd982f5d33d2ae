#include "experiments/sweep.h"

#include "experiments/timing.h"
#include "inspect/stored_buffer.h"
#include "model/wording.h"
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

/// Variants whose inputs have the same shapes solve the same problem. Partial results may still differ in shape.
std::string problemOf(const Setup& setup, std::span<const BufferLayout> layouts) {
    std::string problem;
    for (const BufferLayout& layout : layouts) {
        const BufferSpec& buffer = *findNamed(setup.buffers, layout.name);
        if (buffer.data || !buffer.file.empty() || (!buffer.init.empty() && buffer.init.expression != "0"))
            problem += formatted("{} {} {};", layout.layers(), layout.rows(), layout.columns());
    }
    return problem;
}

class Sweeper {
public:
    Sweeper(const std::string& source, RunRequest request, const DeviceInfo& device, Engine& engine,
            const std::stop_token& stop)
        : m_source(source), m_request(std::move(request)), m_device(device), m_engine(engine), m_stop(stop) {
        m_request.device = device.id;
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
    /// The first variant of a problem to pass.
    struct Reference {
        std::string setting;
        std::vector<StoredBuffer> buffers;
    };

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
        variant.remark = firstError(report.findings);
        variant.status = variant.remark.empty() ? compareResults(report, variant) : Status::Failed;
    }

    Status compareResults(const Report& report, SweepVariant& variant) {
        const std::string problem = problemOf(m_request.setup, m_plan.check.buffers);
        const auto known = m_references.find(problem);
        if (known == m_references.end()) {
            variant.remark = keep(problem, report, variant) ? "the first to pass with inputs of this size"
                                                            : "its buffers are too large to keep and compare";
            return Status::Passed;
        }
        const Reference& reference = known->second;
        std::vector<std::string> reshaped;
        for (std::size_t k = 0; k < reference.buffers.size(); ++k) {
            const BufferLayout& layout = report.buffers.at(k).layout;
            const StoredBuffer& stored = reference.buffers[k];
            if (layout.shape != stored.layout().shape || layout.type.size != stored.layout().type.size) {
                reshaped.push_back(layout.name);
                continue;
            }
            const std::optional<BufferDifference> difference = compareBuffers(
                m_engine.reader(layout, BufferRef::Version::Now), stored.reader(), m_plan.buffers[k].tolerance, m_stop);
            if (!difference)
                return Status::NotRun;
            if (difference->cellsBeyondTolerance > 0) {
                variant.remark =
                    formatted("{} differs from that of {} in {}, by up to {:.3g}", layout.name, reference.setting,
                              counted(difference->cellsBeyondTolerance, "cell"), difference->largest);
                return Status::Differs;
            }
        }
        variant.remark = "agrees with " + reference.setting;
        if (!reshaped.empty())
            variant.remark += formatted("; not compared, for another shape: {}", listOf(reshaped));
        return Status::Passed;
    }

    bool keep(const std::string& problem, const Report& report, const SweepVariant& variant) {
        std::int64_t bytes = 0;
        for (const BufferResult& buffer : report.buffers)
            bytes += static_cast<std::int64_t>(buffer.layout.denseBytes());
        if (bytes > availableMemoryBytes() / 2)
            return false;
        Reference& reference = m_references[problem];
        reference.setting = variant.setting();
        for (const BufferResult& buffer : report.buffers)
            reference.buffers.emplace_back(m_engine.reader(buffer.layout, BufferRef::Version::Now));
        return true;
    }

    const std::string& m_source;
    RunRequest m_request;
    const DeviceInfo& m_device;
    Engine& m_engine;
    const std::stop_token& m_stop;
    std::optional<CompileRequest> m_compiled;
    Plan m_plan;
    std::map<std::string, Reference> m_references;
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

std::string_view nameOf(SweepVariant::Status status) {
    return std::array{"not-run", "skipped", "failed", "differs", "passed"}.at(static_cast<std::size_t>(status));
}

const SweepVariant* Sweep::best() const {
    const SweepVariant* fastest = nullptr;
    for (const SweepVariant& variant : variants) {
        if (variant.status == Status::Passed && variant.timing &&
            (!fastest || summarise(*variant.timing).median < summarise(*fastest->timing).median))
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
    if (const SweepVariant* fastest = best())
        text += formatted(" The fastest to pass on {} is {}, with {}.", device.name, fastest->setting(),
                          formatDuration(summarise(*fastest->timing).median));
    if (device.kind == DeviceKind::Simulator)
        text += formatted(" Nothing was timed. {}", whyTimingNeedsGpu);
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
