#pragma once

#include "sim/events.h"

#include <unordered_map>

namespace kp::sim {

/// Buffers whose first contents are worked out only where something is about to look at them.
class OnDemandContents {
public:
    void add(const Array& array, OriginalContents original);
    bool has(const Array& whole) const { return !m_buffers.empty() && m_buffers.contains(&whole); }
    /// Does nothing for an array that was never added.
    void need(const Array& whole, std::int64_t offset, std::int64_t bytes);

private:
    struct Buffer {
        OriginalContents original;
        std::vector<bool> isFilled; ///< By page.
    };
    std::unordered_map<const Array*, Buffer> m_buffers;
};

/// Lets sampled blocks run on the device's own memory. Its destructor puts back all that they have written.
class TrialMemory {
public:
    explicit TrialMemory(OnDemandContents& contents) : m_contents(contents) {}
    ~TrialMemory();
    TrialMemory(const TrialMemory&) = delete;

    /// Before each access.
    void prepare(const WarpAccess& access);

private:
    OnDemandContents& m_contents;
    std::unordered_map<std::byte*, std::vector<std::byte>> m_saved;
};

} // namespace kp::sim
