#include "expression/expression_meter.h"
#include "plan/live_values.h"
#include "plan/loop_facts.h"
#include "platform/format.h"
#include "run/answers.h"
#include "run/interventions.h"
#include "run/launcher.h"
#include "run/mismatch.h"
#include "run/reference.h"
#include "run/run_history.h"
#include "run/workload.h"

#include <algorithm>
#include <numeric>

namespace kp {

namespace {

/// The device's memory as it was before the first launch: a copy of each buffer and of the program's variables.
class StartingMemory {
public:
    StartingMemory(const Plan& plan, const Program& program, Device& device, BufferSet& buffers)
        : m_plan(plan), m_device(device), m_buffers(buffers) {
        for (int buffer = 0; buffer < std::ssize(plan.buffers); ++buffer) {
            m_copies.push_back(buffers.allocateLike(buffer));
            device.copy(m_copies[buffer], buffers.address(buffer), plan.buffers[buffer].layout.storedBytes());
        }
        for (const Variable& variable : program.variables) {
            if (const Address address = variable.isConstant ? 0 : device.variableAddress(variable.symbol))
                device.read(address,
                            m_variables.emplace_back(address, std::vector<std::byte>(variable.type.size)).second);
        }
    }

    void restore() {
        m_buffers.arrangeAfter(0);
        for (int buffer = 0; buffer < std::ssize(m_copies); ++buffer)
            m_device.copy(m_buffers.address(buffer), m_copies[buffer], m_plan.buffers[buffer].layout.storedBytes());
        for (const auto& [address, bytes] : m_variables)
            m_device.write(address, bytes);
    }

private:
    const Plan& m_plan;
    Device& m_device;
    BufferSet& m_buffers;
    std::vector<Address> m_copies; ///< By buffer.
    std::vector<std::pair<Address, std::vector<std::byte>>> m_variables;
};

class LaunchWorkload final : public Workload {
public:
    LaunchWorkload(const RunContext& context, Plan plan)
        : m_context(context), m_request(context.request), m_plan(withReadOnlyBuffers(std::move(plan))),
          m_buffers(m_plan, context.device), m_contents(m_plan, m_buffers, context.team, context.supervision),
          m_answers(m_plan, m_buffers, m_contents), m_history(m_plan, m_buffers, m_contents, context.previousRun) {}

    void run(const RunControl& control, Pauses& pauses, Report& report) override {
        Supervision& supervision = m_context.supervision;
        m_contents.fill(m_request.folder, m_request.isLive);
        if (!findAnswers(report))
            return;
        copySymbols(m_plan, m_buffers, m_context.device);
        if (m_request.isFor<TimingRequest>())
            m_start.emplace(m_plan, m_request.program, m_context.device, m_buffers);
        if (m_request.isLive && m_plan.loop.count > 1)
            m_threadsOfIteration = threadsOfIteration(m_plan);
        noteLoop(report);

        m_functions.emplace(m_request.program, m_plan, m_context.info, m_context.device, m_buffers, supervision, report,
                            m_request.checks);
        Launcher launcher(m_plan, m_context.info, m_context.device, m_buffers, supervision, report, &*m_functions);
        const ExpressionMeter meter([&](std::int64_t) {
            if (supervision.clock.seconds() > supervision.deadline())
                throw FindingError(formulasTimedOut(supervision.limitSeconds));
        });
        const bool completed =
            launcher.run(control.onProgress, &pauses, [&] { return pause(pauses, launcher, report); });
        report.coverage.launches = std::reduce(launcher.launchCounts().begin(), launcher.launchCounts().end());
        report.coverage.launches += m_functions->launches();
        for (Finding& finding : report.findings)
            offerSmallerSetup(finding, m_request.setup, m_plan, m_context.info, report.loop.iterations, supervision);
        if (report.deviceLost)
            return;

        report.buffers = describeBuffers();
        const std::vector<std::int64_t>& frames = report.loop.frames;
        if (!frames.empty() && frames.back() != report.loop.iterations)
            keepFrame(report);
        if (m_request.handover)
            report.coverage.gaps.emplace_back("the loop went on from the buffers of an earlier run");
        if (completed && !m_history.isPainted())
            compareResults(report);
        else if (completed && std::ranges::any_of(report.buffers, &BufferResult::hasExpectation))
            report.coverage.gaps.emplace_back("the buffers were painted, so they were not compared with expect");
    }

    Repetition repeat() override {
        m_start->restore();
        Supervision supervision = m_context.supervision;
        supervision.clock = {};
        Repetition again{.report = {.launches = m_plan.check.launches}};
        FunctionCalls functions(m_request.program, m_plan, m_context.info, m_context.device, m_buffers, supervision,
                                again.report, m_request.checks);
        Launcher launcher(m_plan, m_context.info, m_context.device, m_buffers, supervision, again.report, &functions);
        launcher.run();
        again.launchCounts = launcher.launchCounts();
        again.milliseconds = again.report.times.gpuMilliseconds.value_or(again.report.times.kernelMilliseconds);
        return again;
    }

    std::vector<BufferResult> describeBuffers() const override {
        std::vector<BufferResult> results = m_history.describeBuffers();
        for (int buffer = 0; buffer < std::ssize(results); ++buffer)
            results[buffer].hasExpectation |= m_answers.covers(buffer);
        return results;
    }

    BufferReader buffer(const BufferRef& wanted) override {
        const int number = numberOf(wanted.name);
        const bool isAnswer = wanted.version == BufferRef::Version::Expected && m_answers.covers(number);
        return isAnswer ? m_answers.expected(number) : m_history.reader(number, wanted);
    }

    Frame keepBuffers() const override { return m_history.keepBuffers(); }
    const BufferLayout& layoutOf(int tag) const override { return m_functions->layoutOf(tag); }
    int tagOf(const std::string& name) const override { return m_buffers.tagOf(numberOf(name)); }

private:
    /// Throws InputError.
    int numberOf(const std::string& name) const {
        const BufferSpec* spec = findNamed(m_request.setup.buffers, name);
        if (!spec)
            throw InputError(formatted("there is no buffer named {}", name));
        return static_cast<int>(spec - m_request.setup.buffers.data());
    }

    /// What such a buffer held at first must be kept, to be compared with at the end.
    Plan withReadOnlyBuffers(Plan plan) const {
        for (const std::string& name : m_request.readOnlyBuffers)
            plan.buffers[numberOf(name)].isReadByOthers = true;
        return plan;
    }

    /// False where the reference has ended the run.
    bool findAnswers(Report& report) {
        const Setup& setup = m_request.setup;
        if (m_plan.reference) {
            std::optional<std::vector<Answer>> answers = runReference(m_context, m_plan, m_buffers, report);
            if (!answers)
                return false;
            m_answers.take(std::move(*answers));
            m_context.supervision.clock = {}; // The reference has had a time limit of its own.
        } else if (const CaseSpec* recorded = answeredCase(setup)) {
            m_answers.take(recorded->answers);
        } else if (hasRecordedAnswers(setup)) {
            report.notes.emplace_back("The handout has no answers for these values, so the results are not compared.");
        }
        if (const auto* wanted = m_request.isFor<AnswerRequest>())
            report.product = m_answers.all(wanted->withFormulas);
        return true;
    }

    void compareResults(Report& report) {
        for (int buffer = 0; buffer < std::ssize(report.buffers); ++buffer) {
            if (std::optional<Finding> mismatch = m_contents.compare(buffer, report.buffers[buffer])) {
                if (report.loop.converged && m_plan.loop.watch == buffer)
                    mismatch->hint = hintAfterUntil;
                report.findings.push_back(std::move(*mismatch));
            }
            if (std::optional<Finding> mismatch = m_answers.compare(buffer, report.buffers[buffer]))
                report.findings.push_back(std::move(*mismatch));
        }
        for (const std::string& name : m_request.readOnlyBuffers) {
            if (std::optional<Finding> change = m_contents.findChange(numberOf(name)))
                report.findings.push_back(std::move(*change));
        }
    }

    void noteLoop(Report& report) const {
        report.loop.mostIterations = m_plan.loop.count;
        report.loop.curves.until = m_plan.loop.until;
        report.loop.curves.measureName = describeMeasure(m_request.setup.loop);
        report.loop.curves.threadsOfIteration = m_threadsOfIteration;
    }

    void keepFrame(Report& report) {
        try {
            m_history.record(report);
        } catch (const InputError&) {
            return; // An `expect` that cannot be worked out gets its finding when the run ends.
        }
    }

    Resume pause(Pauses& pauses, Launcher& launcher, Report& report) {
        const auto complete = [&](Report& shown) {
            shown.buffers = describeBuffers();
            if (std::optional<Finding> stall = launcher.stall())
                shown.findings.push_back(std::move(*stall));
        };
        if (m_passedUntil)
            m_plan.loop.until = std::exchange(m_passedUntil, {});
        // Only now, since the launches before the loop may set the buffers up.
        if (m_request.handover && !std::exchange(m_hasPaused, true)) {
            takeOverBuffers(m_context.handedOver, m_plan, m_buffers, m_context.device);
            launcher.watchAnew();
        }
        Resume resume = pauses.hold(report, [&] { keepFrame(report); }, complete);
        while (resume.iterations == 0 && !resume.endsRun) {
            takeUp(resume, launcher, report);
            resume = pauses.hold(report, {}, complete);
        }
        takeUp(resume, launcher, report);
        if (resume.passesUntil)
            m_passedUntil = std::exchange(m_plan.loop.until, {});
        return resume;
    }

    void takeUp(const Resume& resume, Launcher& launcher, Report& report) {
        if (resume.values)
            takeUp(*resume.values);
        noteLoop(report);
        bool hasPainted = false;
        for (const Stroke& stroke : resume.strokes)
            hasPainted |= paintBuffer(stroke, report.loop.iterations, m_plan, m_buffers, m_context.device, m_history);
        if (hasPainted) {
            launcher.watchAnew();
            keepFrame(report); // In place of the one that was kept at this pause.
        }
    }

    /// Values that do not make a sound plan are passed over, since they may be half typed.
    void takeUp(const std::vector<NamedExpr>& values) {
        Setup edited = m_request.setup;
        edited.values = values;
        Plan plan = makePlan(edited, &m_request.program, m_context.info);
        if (!differsOnlyInLiveValues(m_request.setup, edited) || hasErrors(plan.check.findings))
            return;
        m_plan.launches = std::move(plan.launches);
        m_plan.loop = std::move(plan.loop);
        m_threadsOfIteration = threadsOfIteration(m_plan);
    }

    RunContext m_context;
    const RunRequest& m_request;
    Plan m_plan;
    BufferSet m_buffers;
    Contents m_contents;
    Answers m_answers;
    RunHistory m_history;
    std::optional<FunctionCalls> m_functions; ///< Of the first run.
    std::optional<StartingMemory> m_start;
    std::optional<double> m_threadsOfIteration;
    std::optional<double> m_passedUntil; ///< The loop's `until`, while Resume::passesUntil keeps it out of the plan.
    bool m_hasPaused = false;
};

} // namespace

std::unique_ptr<Workload> makeLaunchWorkload(const RunContext& context, Plan plan) {
    return std::make_unique<LaunchWorkload>(context, std::move(plan));
}

} // namespace kp
