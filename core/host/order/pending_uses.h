#pragma once

#include "host/order/operation.h"

#include <deque>

namespace kp::host {

/// The uses of one piece of memory by operations that some thread of the host has not waited for.
class PendingUses {
public:
    /// True where it takes the place of a use of the same bytes.
    bool add(MemoryUse use);
    /// Drops those that the clock has, and returns them.
    std::vector<MemoryUse> takeEnded(const Clock& clock);
    bool empty() const { return m_byChain.empty(); }

    /// Calls `visit` for each use that the clock lacks, the latest of a chain first.
    void forUnordered(const Clock& clock, const std::function<void(const MemoryUse&)>& visit) const;

private:
    std::map<std::size_t, std::deque<MemoryUse>> m_byChain; ///< Each is in order, and not empty.
};

/// Nothing where both only read, or both are atomic. Any other clash is preferred to one of two writes.
std::optional<Clash> findClash(const MemoryUse& earlier, const ByTouch<ByteSet>& later);

} // namespace kp::host
