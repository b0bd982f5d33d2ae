#pragma once

#include "perf/estimate/kernel_time.h"
#include "sim/decode/image.h"
#include "sim/estimate/timing_notes.h"
#include "sim/estimate/trial_memory.h"
#include "sim/grid_runner.h"

namespace kp::sim {

/// Estimates launches before they are made: it runs a sample of their blocks as optimised code, and takes that back.
class Estimator {
public:
    /// Makes the Grid of a launch, and hands it to the last argument.
    using WithGrid = std::function<void(Code&, const Launch&, const Supervision&, const std::function<void(Grid&)>&)>;

    /// `running` is the image of the real launches, whose variables the sample uses. All outlive it.
    Estimator(const DeviceInfo& info, const Program& program, const Image& running, bool checks, GridRunner& runner,
              OnDemandContents& contents, WithGrid withGrid);

    /// Null where the sample meets a fault, or cannot be taken back.
    std::shared_ptr<const KernelEstimate> estimate(const Launch& launch, const Supervision& supervision);

private:
    struct OfKernel {
        Code code;
        std::vector<std::int64_t> sharedStarts;
        bool followsData = false;
        std::uint64_t launches = 0;
        double instructionsSpent = 0;
        std::map<Dim3, perf::SampledKernel> lastSamples; ///< By the size of their blocks.
        std::map<std::tuple<Dim3, Dim3, std::int64_t, std::vector<std::byte>>, std::shared_ptr<const KernelEstimate>>
            known;
    };

    OfKernel* prepare(const Kernel& kernel);
    std::shared_ptr<const KernelEstimate> estimateAnew(OfKernel& kernel, const Launch& launch,
                                                       const Supervision& supervision);
    std::optional<perf::Sample> takeSample(OfKernel& kernel, const Launch& launch, const Supervision& supervision,
                                           double mostInstructions);

    perf::Card m_card;
    Image m_image;
    perf::Sketch m_sketch;
    std::vector<TimingNote> m_notes;
    bool m_usesHeap;
    bool m_canSample;
    GridRunner& m_runner;
    OnDemandContents& m_contents;
    WithGrid m_withGrid;
    std::map<const Kernel*, std::optional<OfKernel>> m_kernels;
};

} // namespace kp::sim
