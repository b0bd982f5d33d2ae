#pragma once

#include "host/runtime/child_launches.h"
#include "host/runtime/kernels.h"
#include "host/runtime/textures.h"

namespace kp::host {

/// Takes a program's launches to the device, and lists them in the report.
class Launches {
public:
    Launches(Context& context, Allocations& allocations, Streams& streams, Kernels& kernels, Textures& textures)
        : m_context(context), m_allocations(allocations), m_streams(streams), m_kernels(kernels), m_textures(textures),
          m_children(context) {}

    void addCalls(Calls& calls);

    /// Called before a launch that begins another turn of the program's loop.
    std::function<void()> onRepeat;
    /// Before and after each launch, also of those that kernels make.
    std::function<void(const Launch&)> onStart;
    std::function<void()> onEnd;
    std::function<void()> onFinished; ///< After a launch of the host and all its children.
    /// Makes a set-up for each distinct launch, which takes a copy of its buffers.
    bool recordsSetups = false;
    /// False where the run's iterations are those of a set-up's loop.
    bool countsIterations = true;
    /// As ProgramRun::launchMilliseconds().
    std::map<int, double> milliseconds;

private:
    /// Reports the limits that a launch breaks, and returns CUDA's error for them, or 0.
    int check(const Launch& launch);
    void perform(Launch launch);
    void runChildren(std::int64_t iteration);
    void noteTouches(const BatchResult& result);
    void addEstimate(const BatchResult& result, std::optional<int> number);
    void learnLayouts(const Launch& launch);
    /// Nothing once too many are listed.
    std::optional<int> list(const Launch& launch);
    std::optional<int> listRefused(Launch launch);
    void execute(const Launch& launch, std::optional<int> number, std::int64_t iteration);

    Context& m_context;
    Allocations& m_allocations;
    Streams& m_streams;
    Kernels& m_kernels;
    Textures& m_textures;
    ChildLaunches m_children;
    std::map<std::tuple<const Kernel*, Dim3, Dim3, std::int64_t>, int> m_listed;
    std::map<std::pair<const Kernel*, int>, std::int64_t> m_timesAtLine;
};

} // namespace kp::host
