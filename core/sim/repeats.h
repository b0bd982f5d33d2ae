#pragma once

#include "sim/events.h"
#include "sim/grid.h"
#include "sim/warp.h"

namespace kp::sim {

/// Knows the launches that are certain to change nothing if they are made again.
///
/// A launch is a function of its arguments and of the arrays that it reads. If it changed none of those itself, then
/// another run writes the same values again, for as long as nothing else changes an array that it touched.
class Repeats {
public:
    bool changesNothing(const Launch& launch) const;
    /// After a launch that ran to its end, and once the arrays that it changed have their new versions.
    void remember(const Grid& grid, std::shared_ptr<const Touches> touches);
    /// Of a launch that changes nothing; null where they were not noted.
    std::shared_ptr<const Touches> touchesOf(const Launch& launch) const { return m_known.at(launch).touches; }
    /// For a launch whose footprint is not known.
    void forgetAll() { m_known.clear(); }

private:
    struct ByValue {
        bool operator()(const Launch& a, const Launch& b) const;
    };

    struct Known {
        std::vector<std::pair<const Array*, std::uint64_t>> versionsAfter;
        std::shared_ptr<const Touches> touches;
    };

    std::map<Launch, Known, ByValue> m_known;
};

/// Fills in a grid's footprint, where no checks do. One serves all its blocks.
class FootprintObserver final : public Observer {
public:
    explicit FootprintObserver(Footprint& footprint) : m_footprint(footprint) {}

    void access(Warp& warp, const WarpAccess& access) override {
        const AccessKind kind = access.op->detail->access;
        m_footprint.note(*access.array, kind);
        if (std::uint64_t& quietIn = warp.regions[access.array->region].quietIn;
            kind == AccessKind::Read && !Region::holds(quietIn, warp.serial))
            Region::open(quietIn, warp.serial);
    }

private:
    Footprint& m_footprint;
};

} // namespace kp::sim
