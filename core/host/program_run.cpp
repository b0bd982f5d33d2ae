#include "host/program_run.h"

#include "host/library/libraries.h"
#include "host/runtime/host_faults.h"
#include "host/runtime/runtime.h"
#include "host/shrink/forecast.h"
#include "platform/files.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp {

using namespace host;
using namespace std::string_view_literals;

namespace {

/// Copies and the routines of libraries can take as long as kernels.
bool movesMuchData(std::string_view function) {
    return std::ranges::any_of(std::array{"cudaMemcpy", "cudaMemset", "cublas", "cufftExec", "curandGenerate"},
                               [&](const char* start) { return function.starts_with(start); });
}

} // namespace

class ProgramRun::State {
public:
    State(const Program& program, const ProgramInput& input, const DeviceInfo& info, Device& device,
          Supervision& supervision, Report& report)
        : m_supervision(supervision), m_deadline(supervision.deadline()),
          m_process(program.executable, input,
                    {.onCall = [this](const kpad::Letter& call) { return answer(call); },
                     .onOutput = [this](std::string_view text) { m_context.print(text); },
                     .onWait = [this] { watchHost(); }}),
          m_runtime(program, info, device, supervision, report, m_process, input.hasChecks),
          m_context(m_runtime.context),
          m_forecast(program.files, input.arguments, {supervision.limitSeconds, supervision.limitIsPerLaunch}) {
        m_runtime.launches.onStart = [this](const Launch& launch) {
            const bool tellsProgress = m_context.info.kind == DeviceKind::Simulator;
            m_forecast.startLaunch(m_context.call.line, launch.kernel->name, tellsProgress ? volume(launch.grid) : 0,
                                   now());
        };
        m_runtime.launches.onEnd = [this] { noteEndOfLaunch(); };
        addLibraries(m_runtime);
        m_runtime.launches.onFinished = [this] { m_deadline = m_supervision.deadline(); };
    }

    void run(const std::function<void()>& onRepeat, bool recordsSetups) {
        m_runtime.launches.onRepeat = onRepeat;
        m_runtime.launches.recordsSetups = recordsSetups;
        followProgress();
        Report& report = m_context.report;
        reportingEnd([&] {
            if (const std::optional<int> status = awaitEnd()) {
                report.program.status = status;
                m_runtime.order.noteExit();
            }
        });
        m_process.finish();
        offerSmallerRun();
        m_context.printKernelsOutput();
        // For the results, which show the device's side.
        if (!report.deviceLost)
            m_runtime.allocations.twins().handToDevice();
        if (report.program.status && !report.deviceLost)
            m_runtime.allocations.noteExit();
        try {
            report.program.files = m_process.writtenFiles();
        } catch (const FileError& error) {
            m_context.add({.kind = FindingKind::Unsupported, .message = error.what()});
        }
    }

    void lend(int tag, const BufferLayout& layout, Address onDevice) {
        m_runtime.allocations.borrow(tag, layout, onDevice);
    }

    bool call(int function, std::span<const std::byte> arguments) {
        m_runtime.launches.countsIterations = false;
        return betweenCalls([&] {
            if (arguments.size() > kpad::mostArgumentBytes)
                throw FindingError({.message = "the function's parameters are too large"});
            m_context.host.write(m_arguments, arguments);
            m_process.answer({.value = static_cast<kpad::Word>(function)});
            awaitNextCall();
        });
    }

    void endCalls() {
        m_context.noteUnfetchedError();
        m_process.finish();
        for (const Block& block : m_runtime.allocations.blocks()) {
            const bool isOnDevice = block.onDevice && (!block.isFreed || block.isGraphs);
            if (isOnDevice && !block.isLent && block.kind != Block::Kind::Variable)
                m_context.device.release(block.onDevice);
        }
    }

    /// Does work on the memory of a program that waits for its next call.
    void withCopies(const std::function<void(ProgramProcess&, HostMemory&)>& work) {
        if (!betweenCalls([&] { work(m_process, m_context.host); }))
            throw FindingError({.kind = FindingKind::Unsupported, .message = "its buffers could not be copied"});
    }

    std::vector<BufferReader> buffers() const {
        std::vector<BufferReader> readers;
        std::ranges::transform(allocations().shown(), std::back_inserter(readers),
                               [this](const Block* block) { return allocations().reader(*block); });
        return readers;
    }

    const Allocations& allocations() const { return m_runtime.allocations; }
    const Launches& launches() const { return m_runtime.launches; }

private:
    /// A program that is asked where it is has this long to say so.
    static constexpr double secondsToAnswer = 1;

    double now() const { return m_supervision.clock.seconds(); }
    bool isOverdue(double bySeconds = 0) const { return now() > m_deadline + bySeconds; }

    void followProgress() {
        m_supervision.onProgress = [this, show = m_supervision.onProgress](double fraction) {
            m_forecast.noteProgress(fraction, now());
            m_supervision.givesUp = m_forecast.isHopeless();
            if (show)
                show(fraction);
        };
    }

    /// Puts whatever ends the work early into the report.
    void reportingEnd(const std::function<void()>& work) {
        try {
            work();
        } catch (const FindingError& error) {
            Finding finding = error.finding();
            finding.line = m_context.call.line;
            m_context.add(finding);
        } catch (const ProgramEnded&) {
            m_context.report.stopped |= m_supervision.stop.stop_requested();
        }
    }

    /// The program's status. Nothing, and a finding, where it did not end by itself.
    std::optional<int> awaitEnd() {
        const ConfinedProcess::End end = m_process.serve();
        const std::optional<Finding> reason = explainEnd(m_process, end);
        if (reason) {
            const std::size_t finding = m_context.add(*reason);
            if (m_process.passedLimit() == ProgramProcess::Limit::Memory)
                m_context.lackOfMemory = finding;
        }
        m_context.noteUnfetchedError();
        return reason ? std::nullopt : std::optional(end.status);
    }

    void awaitNextCall() { m_arguments = m_process.serveUntil("nextFunction").words[0]; }

    /// Does the work once the program waits for a call. False where the program has ended instead.
    bool betweenCalls(const std::function<void()>& work) {
        const std::function<void(double)> callersProgress = m_supervision.onProgress;
        followProgress();
        m_deadline = m_supervision.deadline();
        bool isDone = false;
        reportingEnd([&] {
            try {
                if (!m_arguments)
                    awaitNextCall();
                work();
                isDone = true;
            } catch (const ProcessGone&) {
                if (const std::optional<int> status = awaitEnd())
                    m_context.add(
                        {.kind = FindingKind::Assert,
                         .message = formatted("the function called exit({}), and so did not return", *status)});
            }
        });
        m_supervision.onProgress = callersProgress;
        if (!isDone) {
            m_process.finish();
            offerSmallerRun();
        }
        m_context.printKernelsOutput();
        return isDone;
    }

    [[noreturn]] void timeOut(int line) {
        m_context.add(hostTimedOut(m_supervision.limitSeconds, line));
        throw ProgramEnded();
    }

    void noteEndOfLaunch() {
        m_forecast.endLaunch(now());
        if (m_forecast.isHopeless())
            timeOut(m_context.call.line);
    }

    void offerSmallerRun() {
        std::vector<Finding>& findings = m_context.report.findings;
        const std::int64_t mostBytes = std::min(m_context.info.memoryBytes, m_process.mostMemoryBytes());
        const auto timeout = std::ranges::find(findings, FindingKind::Timeout, &Finding::kind);
        if (m_context.lackOfMemory && *m_context.lackOfMemory < findings.size())
            m_forecast.explainLackOfMemory(findings[*m_context.lackOfMemory], mostBytes);
        else if (timeout != findings.end())
            m_forecast.explainTimeout(*timeout, now());
    }

    ProgramProcess::Reply answer(const kpad::Letter& call) {
        const Calls::Handler* handler = m_runtime.calls.find(call.operation);
        if (!handler)
            m_context.end(FindingKind::InvalidPointer, "the program has written over Kernelpad's part of its memory",
                          "");
        if (m_supervision.stop.stop_requested())
            throw ProgramEnded();
        // A call from inside another, as when a copy touches managed memory, leaves that one as it was.
        const CallSite outer = std::exchange(m_context.call, {call.function, m_context.host.lineOf(call), call.thread});
        // Touching managed memory has no line, and is no waiting for a kernel.
        const bool isOwnCall = call.frameCount > 0;
        if (isOwnCall)
            m_context.printKernelsOutput();
        if (call.operation == "fault"sv && static_cast<kpad::Fault>(call.words[0]) == kpad::Fault::Interrupted)
            m_forecast.noteHost(m_context.call.line, now());
        if (isOverdue(isOwnCall ? 0 : secondsToAnswer) || m_forecast.isHopeless())
            timeOut(m_context.call.line);
        const bool countsAsLaunch = movesMuchData(m_context.call.function);
        if (countsAsLaunch)
            m_forecast.startLaunch(m_context.call.line, m_context.call.function, 0, now());
        if (call.hasClocks)
            m_runtime.order.beginCall();
        ProgramProcess::Reply reply;
        try {
            reply.value = (*handler)(std::data(call.words));
        } catch (const CallFailed& failure) {
            reply.error = failure.error;
        } catch (const std::out_of_range&) {
            m_context.end(FindingKind::InvalidPointer, "this call reaches outside the device's memory", "");
        }
        if (call.hasClocks)
            m_runtime.order.endCall();
        if (countsAsLaunch)
            noteEndOfLaunch();
        m_context.call = outer;
        return reply;
    }

    void watchHost() {
        if (m_supervision.stop.stop_requested())
            throw ProgramEnded();
        m_supervision.onProgress(0);
        if (isOverdue(secondsToAnswer))
            timeOut(m_context.call.line);
        // Again and again, since a program that is inside a call does not answer.
        if (isOverdue() || m_forecast.asksWhereHostIs(now()))
            m_process.askWhereItIs();
    }

    Supervision& m_supervision;
    double m_deadline;
    Address m_arguments = 0; ///< Where the program takes those of a function from; 0 until it has said so.
    ProgramProcess m_process;
    Runtime m_runtime;
    Context& m_context;
    shrink::Forecast m_forecast;
};

ProgramRun::ProgramRun(const Program& program, const ProgramInput& input, const DeviceInfo& info, Device& device,
                       Supervision& supervision, Report& report)
    : m_state(std::make_unique<State>(program, input, info, device, supervision, report)) {}

ProgramRun::~ProgramRun() = default;

void ProgramRun::run(const std::function<void()>& onRepeat, bool recordsSetups) {
    m_state->run(onRepeat, recordsSetups);
}

void ProgramRun::end() { throw ProgramEnded(); }

void ProgramRun::lend(int tag, const BufferLayout& layout, Address onDevice) { m_state->lend(tag, layout, onDevice); }

bool ProgramRun::call(int function, std::span<const std::byte> arguments) { return m_state->call(function, arguments); }

void ProgramRun::endCalls() { m_state->endCalls(); }

Address ProgramRun::makeCopy(std::size_t bytes) {
    Address copy = 0;
    m_state->withCopies(
        [&](ProgramProcess& process, HostMemory&) { copy = process.ask(kpad::Message::MakeCopy, {bytes}).words[0]; });
    if (!copy)
        throw FindingError(
            {.kind = FindingKind::DeviceError, .message = "this computer has too little memory for its buffers"});
    return copy;
}

void ProgramRun::fillCopy(Address copy, std::span<const std::byte> bytes, bool watchesUnset) {
    m_state->withCopies([&](ProgramProcess& process, HostMemory& memory) {
        memory.write(copy, bytes);
        process.ask(kpad::Message::WatchCopy, {copy, watchesUnset});
    });
}

bool ProgramRun::readCopyIfWritten(Address copy, std::span<std::byte> bytes) {
    bool wasWritten = false;
    m_state->withCopies([&](ProgramProcess& process, HostMemory& memory) {
        wasWritten = process.ask(kpad::Message::AskCopy, {copy}).words[0] != 0;
        if (wasWritten)
            memory.read(copy, bytes);
    });
    return wasWritten;
}

const BufferLayout& ProgramRun::layoutOf(int tag) const { return m_state->allocations().withTag(tag).layout; }

int ProgramRun::tagOf(std::string_view name) const {
    for (const Block* block : m_state->allocations().shown()) {
        if (block->layout.name == name)
            return block->tag;
    }
    return -1;
}

const std::map<int, double>& ProgramRun::launchMilliseconds() const { return m_state->launches().milliseconds; }

std::vector<BufferReader> ProgramRun::buffers() const { return m_state->buffers(); }

} // namespace kp
