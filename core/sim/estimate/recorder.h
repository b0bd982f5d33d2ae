#pragma once

#include "sim/block.h"
#include "sim/estimate/request_builder.h"
#include "sim/estimate/timing_notes.h"
#include "sim/estimate/trial_memory.h"

namespace kp::sim {

/// What the recorders of one sample share.
struct Recording {
    const perf::Sketch& sketch;
    std::span<const TimingNote> notes;
    TrialMemory& memory;
    RequestBuilder requests;
    std::vector<perf::BlockTrace>& traces;
    std::size_t mostTraces = 0;  ///< Blocks that start after so many only keep the others company.
    double mostInstructions = 0; ///< Of all blocks together. Any that is running then is cut short.
    double instructions = 0;
    std::size_t blocksStarted = 0;
};

/// Writes down what the warps of a block do. It records the start of each in full, and then only counts. A block that
/// takes long is cut short as soon as the counters of its loops tell how long it would go on.
class Recorder final : public Observer {
public:
    explicit Recorder(Recording& recording) : m_recording(recording) {}

    void probe(Warp& warp, const Op* op) override;
    void access(Warp& warp, const WarpAccess& access) override;
    void fetch(Warp& warp, const WarpAccess& fetched) override { access(warp, fetched); }
    void blockPauses() override;
    void blockEnds(Block& block) override;

private:
    /// A counted loop that a warp is in, at its last branch.
    struct LoopPace {
        double distance = 0; ///< Between the two numbers that are compared.
        double turnsLeft = -1;
        double turns = 0;
        double instructionsAtFirst = 0;
        double instructionsAtLast = 0;
    };
    struct Progress {
        int stretch = 0;
        bool isRecorded = true;
        std::map<int, LoopPace> loops;
    };

    void begin(Block& block);
    void enterStretch(const Warp& warp, int number);
    void passLoopBranch(const Warp& warp, const Op& op, const TimingNote& note);
    void finishRequest();
    /// How many instructions a running warp will have run by the end of its outermost loop, if that can be told.
    std::optional<double> foreseenInstructions(int warp) const;

    Recording& m_recording;
    Block* m_block = nullptr; ///< Null between two blocks.
    bool m_isKept = false;
    perf::BlockTrace m_trace;
    std::vector<Progress> m_progress; ///< By warp.
    int m_requestingWarp = -1;        ///< That whose access is under way, and is wanted.
    int m_requestingInstruction = 0;
};

} // namespace kp::sim
