#include "sim/checks/locks.h"

#include "sim/warp.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kp::sim {

std::optional<std::uint64_t> Locks::takes(const Warp& warp, const WarpAccess& access, int lane, Word word) {
    const Detail& detail = *access.op->detail;
    // Memory is as it was before the first lane, so only one of those that find a lock open gets it.
    if (!detail.mayLock || std::ranges::count(m_takenInAccess, word) > 0)
        return std::nullopt;
    const auto operand = [&](std::size_t place) {
        return readLane(warp.registers, detail.operands[place], lane) &
               ~std::uint64_t{0} >> (64 - 8 * detail.componentBytes);
    };
    // atomicCAS() names the value of an open lock, and for atomicExch() it is 0. The lane takes the lock if it finds
    // that value and stores another.
    const std::uint64_t open = detail.compares ? operand(1) : 0;
    std::uint64_t now = 0;
    std::memcpy(&now, warp.hostOf(warp.regions[access.array->region]) + access.offsetOf(lane), detail.componentBytes);
    if (now != open || operand(2) == open)
        return std::nullopt;
    m_takenInAccess.push_back(word);
    return open;
}

std::optional<Locks::MissingFence> Locks::change(const Warp& warp, const WarpAccess& access, int lane, Word word) {
    const Detail& detail = *access.op->detail;
    const int thread = warp.index * warpSize + lane;
    Holder& holder = m_holders[thread];
    const bool opensOwnLock = holder.word == word;
    if (opensOwnLock) {
        if (detail.releases)
            fence(thread, detail);
        const std::shared_ptr<const MissingFence> missingFence = std::exchange(holder, {}).missingFence;
        return missingFence ? std::optional(*missingFence) : std::nullopt;
    }
    if (const std::optional<std::uint64_t> open = takes(warp, access, lane, word)) {
        // A word that is taken from different values, as a ticket counter is, counts as different locks.
        const std::uint64_t hash = (word + (*open << 48)) * 0x9E3779B97F4A7C15 >> 32;
        holder = {.word = word, .digest = static_cast<std::uint16_t>(hash % UINT16_MAX + 1)};
        fence(thread, detail);
    }
    return std::nullopt;
}

void Locks::fence(int thread, const Traits& fence) {
    Holder& holder = m_holders[thread];
    if (fence.acquires)
        holder.fence = std::max(holder.fence, fence.scope == Scope::Block ? LockFence::Block : LockFence::Device);
    if (fence.releases && holder.missingFence && holder.missingFence->scope <= fence.scope)
        holder.missingFence.reset();
}

void Locks::barrier() {
    for (Holder& holder : m_holders)
        holder.missingFence.reset();
}

void Locks::stamp(int thread, AccessRecord& record) const {
    record.lock = m_holders[thread].digest;
    record.lockFence = m_holders[thread].fence;
}

} // namespace kp::sim
