#include "sim/warp.h"

#include "sim/block.h"

namespace kp::sim {

void Observer::regularAccess(Warp& warp, const RegularAccess& regular) {
    warp.run(regular.lanes);
    access(warp, regular.inFull(warp.offsets));
}

void Warp::resume(Wait reason) {
    int kept = 0;
    for (int place = 0; place < suspendedCount; ++place) {
        if (suspended[place].reason == reason)
            add(suspended[place]);
        else
            suspended[kept++] = suspended[place];
    }
    suspendedCount = kept;
}

bool Warp::isChecked() const { return observer && block->grid().checks; }

int Warp::lineOf(const Op* op, int lane) const {
    int line = op->detail->line;
    for (int level = std::min<int>(depth, frames.size()); line == 0 && level > 0; --level) {
        if (const Op* call = frames[level - 1].returnTo[lane])
            line = call->detail->line;
    }
    return line;
}

ThreadAt Warp::threadAt(const Op* op, int lane) const {
    return {.block = block->place(),
            .thread = placeOf(index * warpSize + lane, block->grid().launch.block),
            .line = lineOf(op, lane),
            .access = op->detail->access};
}

void Warp::report(const Op* op, Mask lanes, Incident incident) const {
    const Launch& launch = block->grid().launch;
    incident.who = threadAt(op, std::countr_zero(lanes));
    incident.count = std::popcount(lanes);
    incident.furthestOffset = incident.offset;
    // In a large grid a cell of the map holds many warps, so the two ends of one tell enough.
    const bool isMapCoarse = volume(launch.grid) > GridMap::side * GridMap::side;
    for (const int lane : Lanes(isMapCoarse ? (lanes & -lanes) | std::bit_floor(lanes) : lanes))
        incident.affected.mark(launch.grid, launch.block, block->place(),
                               placeOf(index * warpSize + lane, launch.block));
    block->report(std::move(incident));
}

void Warp::meetUnset(const Op* op, Mask lanes, Incident incident) const {
    if (block->grid().yieldsToUnset)
        block->grid().meetUnset();
    else
        report(op, lanes, std::move(incident));
}

void Warp::fault(const Op* op, Mask lanes, Incident incident) {
    report(op, lanes, std::move(incident));
    retire(lanes);
}

} // namespace kp::sim
