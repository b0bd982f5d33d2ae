#pragma once

#include "sim/grid.h"

#include <map>

namespace kp::sim {

/// The launches of one kernel in which the Screen has suspected nothing, if the kernel's accesses do not depend on the
/// contents of memory. Another launch with the same shape, deciding arguments and settings makes the very same
/// accesses, so it has no race either. That is the case in most iterations of a solver.
class CleanLaunches {
public:
    /// After a pass that has run to its end.
    void remember(const Grid& grid);
    /// Whether the launch is sure to have no race, and to read nothing unset. If so, this fills in its footprint.
    bool vouchFor(Grid& grid) const;

private:
    using Key = std::tuple<Dim3, Dim3, std::int64_t, std::string>;
    struct Use {
        const Array* array;
        bool reads;
        bool writes;
    };
    struct Known {
        std::vector<Use> uses;
        int times = 0;
    };

    static Key keyOf(const Grid& grid);

    std::map<Key, Known> m_known;
};

} // namespace kp::sim
