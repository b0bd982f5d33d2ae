#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace kp::host {

/// Names an operation. Those of one chain follow each other for sure, as those of a stream do.
struct Tick {
    std::size_t chain = 0;
    std::int64_t serial = 0; ///< Counts all operations, from 1.
};

/// A vector clock: the operations that are sure to have ended at some point of a stream or of the host.
class Clock {
public:
    bool has(const Tick& tick) const { return lastOf(tick.chain) >= tick.serial; }
    bool has(const Clock& other) const {
        for (std::size_t chain = 0; chain < other.chains(); ++chain) {
            if (lastOf(chain) < other.lastOf(chain))
                return false;
        }
        return true;
    }
    std::size_t chains() const { return m_last.size(); }
    std::int64_t lastOf(std::size_t chain) const { return chain < chains() ? m_last[chain] : 0; }

    void add(const Tick& tick) {
        m_last.resize(std::max(chains(), tick.chain + 1));
        m_last[tick.chain] = std::max(m_last[tick.chain], tick.serial);
    }
    void join(const Clock& other) {
        for (std::size_t chain = other.chains(); chain-- > 0;)
            add({chain, other.lastOf(chain)});
        time = std::max(time, other.time);
        cardMilliseconds = std::max(cardMilliseconds, other.cardMilliseconds);
    }

    void intersect(const Clock& other) {
        for (std::size_t chain = 0; chain < chains(); ++chain)
            m_last[chain] = std::min(m_last[chain], other.lastOf(chain));
    }

    std::int64_t time = 0;       ///< Where that point lies in the StreamTimeline.
    double cardMilliseconds = 0; ///< When a real card would be there; see CardSchedule.

private:
    std::vector<std::int64_t> m_last;
};

} // namespace kp::host
