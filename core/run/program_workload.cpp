#include "host/program_run.h"
#include "platform/format.h"
#include "run/program_input.h"
#include "run/workload.h"

#include <algorithm>

namespace kp {

namespace {

class ProgramWorkload final : public Workload {
public:
    explicit ProgramWorkload(RunContext context) : m_context(std::move(context)) {}

    void run(const RunControl& control, Pauses& pauses, Report& report) override {
        const RunRequest& request = m_context.request;
        Supervision& supervision = m_context.supervision;
        m_input = programInputOf(request, report.notes);
        m_run.emplace(request.program, m_input, m_context.info, m_context.device, supervision, report);
        // Stepping, tracing, counting and timing each need every launch.
        supervision.skipsRepeats = request.isFor<std::monostate>() || request.isFor<OtherOrderRequest>();

        double nextProgress = progressSeconds;
        supervision.onProgress = [&](double) {
            if (const double now = supervision.clock.seconds(); control.onProgress && now > nextProgress) {
                nextProgress = now + progressSeconds;
                const std::int64_t done = report.loop.iterations;
                control.onProgress({.elapsedSeconds = now, .iteration = done > 1 ? done : 0});
            }
        };
        m_run->run([&] { pauseIfDue(pauses, report); }, request.isLive);
        supervision.onProgress = nullptr;

        for (const RecordedLaunch& launch : report.program.recorded)
            report.coverage.launches += launch.times;
        report.buffers.clear();
        if (!report.deviceLost)
            noteBuffers(report);
    }

    /// main() makes its own memory, so it starts on a device of its own.
    Repetition repeat() override {
        const std::unique_ptr<Device> device = m_context.openDevice();
        const Supervision& first = m_context.supervision;
        Supervision own{
            .stop = first.stop, .limitSeconds = first.limitSeconds, .limitIsPerLaunch = first.limitIsPerLaunch};
        Repetition again;
        ProgramRun program(m_context.request.program, m_input, m_context.info, *device, own, again.report);
        program.run([] {}, false);
        again.launchMilliseconds = program.launchMilliseconds();
        for (const auto& [launch, milliseconds] : again.launchMilliseconds)
            again.milliseconds += milliseconds;
        return again;
    }

    std::vector<BufferResult> describeBuffers() const override {
        std::vector<BufferResult> results;
        for (const BufferReader& buffer : m_run->buffers())
            results.push_back({.layout = buffer.layout});
        return results;
    }

    BufferReader buffer(const BufferRef& wanted) override {
        const std::vector<BufferReader> buffers = m_run->buffers();
        const auto now =
            std::ranges::find(buffers, wanted.name, [](const BufferReader& each) { return each.layout.name; });
        if (now == buffers.end())
            throw InputError(formatted("the program has no buffer named {}", wanted.name));
        if (wanted.version == BufferRef::Version::Now)
            return *now;
        const Frame* frame = wanted.version == BufferRef::Version::Frame ? m_timeline.at(wanted.iterations) : nullptr;
        const StoredBuffer* kept = frame && frame->contains(wanted.name) ? &frame->at(wanted.name) : nullptr;
        if (!kept || kept->layout().denseBytes() != now->layout.denseBytes())
            throw InputError(formatted("{} was not kept as it was then", wanted.name));
        return kept->reader();
    }

    const BufferLayout& layoutOf(int tag) const override { return m_run->layoutOf(tag); }
    int tagOf(const std::string& name) const override { return m_run->tagOf(name); }

private:
    void pauseIfDue(Pauses& pauses, Report& report) {
        if (!pauses.isDueAfter(report.loop.iterations) && !pauses.isDueWithin(0))
            return;
        m_keepsFrames |= report.loop.iterations > 0;
        if (pauses.hold(report, [&] { noteBuffers(report); }).endsRun)
            ProgramRun::end();
        m_keepsFrames = true;
    }

    void noteBuffers(Report& report) {
        report.buffers = describeBuffers();
        if (m_keepsFrames) {
            m_timeline.add(report.loop.iterations, takeFrame(m_run->buffers(), mostFrameBytes));
            report.loop.frames = m_timeline.iterations();
        }
    }

    RunContext m_context;
    ProgramInput m_input;
    std::optional<ProgramRun> m_run;
    Timeline m_timeline;
    bool m_keepsFrames = false; ///< Only a program that turns out to have a loop gets a timeline.
};

} // namespace

std::unique_ptr<Workload> makeProgramWorkload(const RunContext& context) {
    return std::make_unique<ProgramWorkload>(context);
}

} // namespace kp
