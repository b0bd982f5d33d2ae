// The half of Screen that decides which accesses are skipped or logged.
#include "sim/block.h"
#include "sim/checks/screen.h"

namespace kp::sim {

void Screen::openShortCuts(const Region& region, AccessKind kind) const {
    const Array& array = *region.array;
    // Where all blocks are expected to use shared memory alike, access() must see any use that is not.
    if (!m_takesShortCuts || kind == AccessKind::Atomic || array.isLocal() ||
        (m_expectsSharedAlike && array.isShared()))
        return;
    // An access that takes a short cut does not add itself to the footprint.
    if (!array.isShared())
        m_pass->grid.footprint.note(array.wholeArray(), kind);
    Shadow* shadow = array.wholeArray().shadow;
    const bool isTracked =
        shadow ? shadow->useIn(m_launch, m_pass->grid.code, kind == AccessKind::Write) == Shadow::Use::Tracked
               : array.isShared();
    // All cores read the region, so a gate is written only once.
    const auto open = [](std::uint64_t& gate, std::uint64_t key) {
        if (!Region::holds(gate, key))
            Region::open(gate, key);
    };
    if (isTracked && !array.whole && !isReservedShared(array))
        open(region.loggedIn[kind == AccessKind::Write], Region::logKey(m_launch, 1 << cellShiftOf(array)));
    else if (!isTracked && kind == AccessKind::Read && (!shadow || shadow->isAllSet()))
        open(region.quietIn, m_launch);
}

bool Screen::isLogged(const Region& region, AccessKind kind, int cellBytes) const {
    const auto isOpen = [&] {
        return Region::holds(region.loggedIn[kind == AccessKind::Write], Region::logKey(m_launch, cellBytes));
    };
    // The launch's first access is logged too. ExclusiveMarks would take a read that is logged and a write that is not
    // for those of two threads.
    if (!isOpen()) [[unlikely]]
        openShortCuts(region, kind);
    return isOpen();
}

void Screen::regularAccess(Warp& warp, const RegularAccess& regular) {
    const Detail& detail = *regular.op->detail;
    const int bytes = detail.accessBytes();
    if (!isLogged(*regular.region, detail.access, bytes) || !isLoggable(detail))
        return Observer::regularAccess(warp, regular);
    // The write is made at once, and must be undone with the launch.
    if (Shadow* shadow = regular.isWrite ? regular.region->array->shadow : nullptr) {
        shadow->save(m_launch, regular.starts[0], std::int64_t{halfWarp} * bytes);
        shadow->save(m_launch, regular.starts[1], std::int64_t{halfWarp} * bytes);
    }
    m_log.add(regular);
    if (m_log.isDue())
        replayLog();
}

bool Screen::logScattered(const Warp& warp, const WarpAccess& access) {
    const Detail& detail = *access.op->detail;
    Shadow* shadow = access.array->shadow;
    const bool isPlain = detail.access != AccessKind::Atomic && isLoggable(detail) && access.origin == 0;
    const bool isWanted = shadow ? m_expectsExclusiveWrites : access.array->isShared();
    const int cellBytes = 1 << cellShiftOf(*access.array);
    const Region& region = warp.regions[access.array->region];
    if (!isWanted || !isPlain || access.bytes() < cellBytes || !isLogged(region, detail.access, cellBytes))
        return false;
    for (const int lane : Lanes(shadow && detail.access == AccessKind::Write ? access.lanes : 0)) {
        // An access is aligned, so it stays within one page.
        if (!region.isSaved(m_launch, access.offsetOf(lane)))
            shadow->save(m_launch, access.offsetOf(lane), access.bytes());
    }
    m_log.addScattered(access, region, warp.index);
    if (m_log.isDue())
        replayLog();
    return true;
}

} // namespace kp::sim
