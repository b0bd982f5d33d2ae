#pragma once

#include "sim/checks/access_log.h"

namespace kp::sim {

/// The uses of shared memory that the Screen has judged in this pass, each from one barrier to the next.
///
/// A kernel that guards its edges uses shared memory alike in most blocks, though the code cannot show which. An epoch
/// whose log equals an earlier one has the same races, so only its reads of unset cells need a look.
class KnownEpochs {
public:
    /// Before a pass.
    void forgetAll();
    /// The log holds all that an epoch has done to shared memory. If that is known, and reads nothing unset, this adds
    /// its writes to their lines' LineState::inBlock and empties the log. Otherwise the caller must judge it.
    void settleIfKnown(AccessLog& log, BlockLines& lines);

private:
    struct LineUse {
        Mask needed = 0; ///< Read before the epoch has written them.
        Mask written = 0;
    };
    struct Epoch {
        std::vector<RegularAccess> accesses;
        std::vector<AccessLog::Offsets> offsets;
        std::vector<std::pair<LineState*, LineUse>> lines;
        std::size_t successor = 0; ///< The one that followed it last time, where the search starts.
    };

    const Epoch* find(const AccessLog& log);
    void remember(const AccessLog& log, BlockLines& lines);

    std::vector<Epoch> m_epochs;
    std::size_t m_latest = 0;
    std::int64_t m_hits = 0;
    std::int64_t m_misses = 0;
};

} // namespace kp::sim
