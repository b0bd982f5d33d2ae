#include "sim/checks/known_epochs.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace kp::sim {

namespace {

constexpr std::size_t mostKnownEpochs = 64;
/// A launch with fewer epochs than this would only pay for remembering them.
constexpr std::int64_t missesBeforeRemembering = 16;
/// Beyond these, each miss must be paid for by some hits. Else the accesses seem to depend on the data, and the search
/// is given up.
constexpr std::int64_t freeMisses = 128;
constexpr std::int64_t hitsForMiss = 8;

template <class T> bool haveSameBytes(const std::vector<T>& known, std::span<const T> logged) {
    static_assert(std::has_unique_object_representations_v<T>);
    return known.size() == logged.size() &&
           (known.empty() || std::memcmp(known.data(), logged.data(), logged.size_bytes()) == 0);
}

} // namespace

void KnownEpochs::forgetAll() {
    m_epochs.clear();
    m_latest = 0;
    m_hits = m_misses = 0;
}

const KnownEpochs::Epoch* KnownEpochs::find(const AccessLog& log) {
    for (std::size_t step = 0; step < m_epochs.size(); ++step) {
        const std::size_t place = (m_epochs[m_latest].successor + step) % m_epochs.size();
        const Epoch& epoch = m_epochs[place];
        if (haveSameBytes(epoch.accesses, log.accesses()) && haveSameBytes(epoch.offsets, log.offsetsInShared())) {
            m_epochs[m_latest].successor = place;
            m_latest = place;
            return &epoch;
        }
    }
    return nullptr;
}

void KnownEpochs::remember(const AccessLog& log, BlockLines& lines) {
    const std::span accesses = log.accesses();
    if (std::ranges::any_of(accesses, [](const RegularAccess& access) { return access.region->sharedMask == 0; }))
        return;
    std::map<LineState*, LineUse> uses;
    AccessLog::Offsets scratch;
    for (const RegularAccess& logged : accesses) {
        const WarpAccess access = log.inFull(logged, scratch);
        const int shift = access.array->cellShift;
        for (const int lane : Lanes(access.lanes)) {
            const std::int64_t cell = access.offsetOf(lane) >> shift;
            const Mask cells = cellsOfLane(access.bytes(), shift) << cell % lineCells;
            LineUse& use = uses[&lines.linesOfShared(*access.array)[cell >> lineShift]];
            use.needed |= logged.isWrite ? 0 : cells & ~use.written;
            use.written |= logged.isWrite ? cells : 0;
        }
    }
    if (m_epochs.size() == mostKnownEpochs) {
        m_epochs.clear();
        m_latest = 0;
    }
    m_epochs.push_back({.accesses = {accesses.begin(), accesses.end()},
                        .offsets = {log.offsetsInShared().begin(), log.offsetsInShared().end()},
                        .lines = {uses.begin(), uses.end()}});
}

void KnownEpochs::settleIfKnown(AccessLog& log, BlockLines& lines) {
    if (log.isEmpty() || m_misses > freeMisses + m_hits / hitsForMiss)
        return;
    const Epoch* epoch = find(log);
    if (!epoch) {
        if (++m_misses > missesBeforeRemembering)
            remember(log, lines);
        return;
    }
    ++m_hits;
    for (const auto& [line, use] : epoch->lines) {
        line->catchUpWithBarriers(lines.epoch, lines.blockEpoch, LineState::severalWarps);
        if (use.needed & ~line->inBlock.changed)
            return;
    }
    for (const auto& [line, use] : epoch->lines)
        line->inBlock |= {use.written, use.written};
    log.clear();
}

} // namespace kp::sim
