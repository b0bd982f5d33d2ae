#pragma once

#include "gpu/change_meter.h"
#include "gpu/loaded_program.h"
#include "gpu/run_ahead.h"
#include "gpu/texture.h"

namespace kp::gpu {

/// What a batch works on.
struct Resources {
    Stream stream;
    std::map<Address, std::size_t> buffers; ///< Their sizes.
    Textures textures;
};

/// Gets steps through the GPU with as few waits as possible. A batch that repeats becomes a CUDA graph.
///
/// A batch must end exactly at a final change, but waiting for each change would cost more than a small iteration.
/// So memory is saved first; if a change inside the batch proves final, the batch is done again up to there.
class BatchRunner {
public:
    /// With `checks` an error is always pinned on its own launch, if need be by waiting after each.
    BatchRunner(const DeviceInfo& device, const LoadedProgram& program, Resources& resources, bool checks);

    BatchResult execute(std::span<const Step> steps, bool willRepeat, const Supervision& supervision);

    /// Where to read what the batches so far have left at this address.
    Address present(Address address) const { return m_ahead ? m_ahead->present(address) : address; }
    /// Takes back the batches that it has begun unasked. Call it before changing memory. False where the GPU is lost.
    bool settle();

private:
    /// Answers from a batch that was begun unasked. False where it did not simply run to its end.
    bool takeFromAhead();
    void workAhead();
    void finishLoading();
    std::vector<Range> writableMemory() const;
    /// Runs the steps [first, last) without a wait between them. False if the batch ends with that.
    bool runStretch(std::size_t first, std::size_t last);
    Status enqueue(std::span<const Step> steps) const;
    GraphExecTag* graphFor(std::span<const Step> steps);
    /// The status once the event has come, or notReady where the wait was given up.
    Status await(EventTag* end);
    void recordFailure(std::size_t first, std::size_t last, Status status);
    bool save();
    void restore();

    const DeviceInfo m_device;
    const LoadedProgram& m_program;
    Resources& m_resources;
    bool m_blamesEachLaunch;
    ChangeMeter m_meter;
    Event m_start;
    Event m_end;
    std::vector<Step> m_graphSteps;
    GraphExec m_graph;
    std::vector<std::pair<Range, Memory>> m_saved;
    bool m_canSave;
    std::set<const Kernel*> m_loadedKernels;
    std::optional<RunAhead> m_ahead; ///< With `m_graph`, which must stay as it is while that is busy.
    Status m_statusAhead = success;

    // Of the batch under way.
    std::span<const Step> m_steps;
    bool m_willRepeat = false;
    bool m_isInterrupted = false;
    const Supervision* m_supervision = nullptr;
    BatchResult m_result;
};

} // namespace kp::gpu
