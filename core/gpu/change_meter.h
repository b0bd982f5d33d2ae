#pragma once

#include "gpu/built_in.h"

#include <map>

namespace kp::gpu {

/// Does MeasureChange steps on the GPU, so that a watched buffer never travels to the host.
class ChangeMeter {
public:
    explicit ChangeMeter(const DeviceInfo& device) : m_blocks(8 * device.multiprocessors) {}

    /// Loads what `count` such steps need. It cannot be done while a graph is being recorded.
    void prepare(const MeasureChange& step, std::size_t count);

    Status clear(StreamTag* stream) const;
    Status enqueue(const MeasureChange& step, std::size_t slot, StreamTag* stream) const;
    std::vector<double> read(std::size_t count) const;
    /// Where the changes are, as doubles.
    Address slots() const { return m_slots.get(); }

private:
    std::int64_t m_blocks;
    std::map<Scalar, BuiltIn> m_code;
    Memory m_slots;
    std::size_t m_slotCount = 0;
};

} // namespace kp::gpu
