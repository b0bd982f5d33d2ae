#pragma once

#include "gpu/driver.h"
#include "gpu/loaded_program.h"

#include <deque>

namespace kp::gpu {

/// Keeps a GPU busy with the batches of a loop that have not been asked for yet, so that it does not stand still while
/// the host makes a picture or puts the next batch together.
///
/// Memory is copied before each such batch. So the copy before the oldest one is always what the caller takes memory
/// to hold, and going back to it takes all of them back.
class RunAhead {
public:
    /// What a batch leaves for the host to read, all of which the next one overwrites.
    struct Outputs {
        Range changes;
        Address failure = 0; ///< A word that is 0 while the checks have found nothing; 0 without checks.
    };
    struct Batch {
        Event start;
        Event end;
        std::vector<Memory> before; ///< One for each range.
        Memory outputs = Memory(0); ///< The failure in 8 bytes, and then the changes.
    };

    /// `memory` is all that kernels can write.
    RunAhead(std::vector<Range> memory, const DeviceInfo& device);

    bool isBusy() const { return !m_underWay.empty(); }
    /// Starts the graph until so many batches are under way, or as many as there is room for.
    void keepBusy(GraphExecTag* graph, const Outputs& outputs, std::int64_t batches);
    const Batch& oldest() const { return m_underWay.front(); }
    /// It has ended, and its caller takes its results.
    void acceptOldest();
    /// Of the last batch that is under way.
    EventTag* lastEnd() const { return m_underWay.back().end.get(); }
    /// Once that has come.
    void takeBack(StreamTag* stream);

    /// Where to read what the caller expects at this address.
    Address present(Address address) const;

private:
    std::optional<Batch> freshBatch(const Outputs& outputs);

    std::vector<Range> m_memory;
    Stream m_stream; ///< Reads of the host do not wait for it.
    std::int64_t m_mostBatches;
    std::deque<Batch> m_underWay;
    std::vector<Batch> m_spare;
    std::size_t m_changeBytes = 0; ///< That the spare ones have room for.
};

} // namespace kp::gpu
