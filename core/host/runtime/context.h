#pragma once

#include "host/runtime/calls.h"
#include "host/runtime/card_schedule.h"
#include "host/runtime/host_memory.h"
#include "host/runtime/source_lines.h"
#include "model/report.h"

namespace kp::host {

/// Those values of cudaError_t that the worker gives.
enum CudaError : std::uint16_t {
    InvalidValue = 1,
    MemoryAllocation = 2,
    InvalidPitchValue = 12,
    InvalidSymbol = 13,
    InvalidChannelDescriptor = 20,
    InvalidMemcpyDirection = 21,
    InvalidFilterSetting = 26,
    InvalidNormSetting = 27,
    InvalidDeviceFunction = 98,
    UnsupportedLimit = 215,
    InvalidResourceHandle = 400,
    IllegalState = 401,
    NotReady = 600,
    LaunchOutOfResources = 701,
    HostMemoryAlreadyRegistered = 712,
    HostMemoryNotRegistered = 713,
    CooperativeLaunchTooLarge = 720,
    StreamCaptureUnsupported = 900,
    StreamCaptureImplicit = 906,
};

/// Names a stream, an event, a graph or a node.
using Handle = std::uint64_t;

/// The call under way.
struct CallSite {
    std::string function; ///< "cudaMemcpy"
    int line = 0;
    std::uint64_t thread = 0; ///< Of the host.
};

/// What the parts of the runtime share.
class Context {
public:
    Context(const Program& compiled, const DeviceInfo& chosen, Device& opened, Supervision& supervised, Report& results,
            ProgramProcess& running, bool hasChecks)
        : program(compiled), info(chosen), device(opened), supervision(supervised), report(results), process(running),
          host(running), source(compiled.files), checks(hasChecks) {}

    /// "line 7", or "line 7 of kernels.cuh"
    std::string describe(int line) const { return describeLine(line, program.files); }
    Handle newHandle() { return m_lastHandle += 16; }

    void print(std::string_view text);
    /// What a kernel has printed appears at the next call, as the host may print before it waits.
    void printLater(std::string_view text);
    void printKernelsOutput();

    /// Folds repeats, and returns the finding's place in the report.
    std::size_t add(Finding finding);
    /// Once, however often it is said.
    void note(const std::string& sentence);
    /// The same for what the checks have missed; see Coverage::gaps.
    void noteGap(const std::string& clause);
    /// Ends the program with a finding at the line of the call.
    [[noreturn]] void end(FindingKind kind, std::string message, std::string hint);
    /// Reports that the call fails, and has it return the error.
    [[noreturn]] void fail(int error, const std::string& why, std::string hint = {});
    /// The same with cudaErrorMemoryAllocation, where the size is as the program meant it.
    [[noreturn]] void failForLackOfMemory(const std::string& why, std::string hint = {});
    /// The same for a launch, whose error only cudaGetLastError() gives. It returns.
    void refuseLaunch(Finding finding, int error);
    /// Once main() has ended.
    void noteUnfetchedError();
    void addCalls(Calls& calls);

    /// Null on a GPU, and until the program or its user wants to know a time.
    CardSchedule* schedule();
    /// What events measure where there is no estimate: the time of the run, less what Kernelpad has spent around a
    /// GPU's kernels.
    double eventSeconds() const { return supervision.clock.seconds() - overheadSeconds; }

    const Program& program;
    const DeviceInfo& info;
    Device& device;
    Supervision& supervision;
    Report& report;
    ProgramProcess& process;
    HostMemory host;
    SourceLines source;
    bool checks;
    CallSite call;
    double overheadSeconds = 0;
    std::optional<std::size_t> lackOfMemory; ///< The first finding that a smaller size would clear.

private:
    void addAdvice(std::size_t finding, std::string_view advice);

    std::optional<CardSchedule> m_schedule;
    Handle m_lastHandle = 0x7E57'0000;
    std::string m_kernelsOutput;
    std::optional<std::size_t> m_unfetchedLaunch;
};

} // namespace kp::host
