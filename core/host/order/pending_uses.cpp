#include "host/order/pending_uses.h"

namespace kp::host {

namespace {

/// Beyond this many, the oldest of a chain are united, so that a long loop without a wait costs no more with each turn.
constexpr std::size_t mostUsesOfChain = 256;
/// How far back a loop's turn looks for the same use by the last turn.
constexpr std::size_t usesOfOneTurn = 8;

bool isFromSameLine(const MemoryUse& a, const MemoryUse& b) { return a.operation->call.line == b.operation->call.line; }

/// The bytes go to the later operation, which fewer waits cover. So no race is lost.
void uniteOldest(std::deque<MemoryUse>& uses) {
    for (auto first = uses.begin(); first != uses.end(); ++first) {
        const auto second =
            std::find_if(first + 1, uses.end(), [&](const MemoryUse& use) { return isFromSameLine(use, *first); });
        if (second == uses.end())
            continue;
        auto both = std::make_shared<ByTouch<ByteSet>>(*first->bytes);
        for (const Touch touch : allTouches)
            (*both)[touch].unite((*second->bytes)[touch]);
        second->bytes = std::move(both);
        second->unitedSince = first->unitedSince.value_or(first->operation->tick);
        uses.erase(first);
        return;
    }
}

} // namespace

bool PendingUses::add(MemoryUse use) {
    std::deque<MemoryUse>& uses = m_byChain[use.operation->tick.chain];
    // Whatever races with an earlier use of the same bytes races with this one too.
    const auto recent = uses.end() - static_cast<std::ptrdiff_t>(std::min(uses.size(), usesOfOneTurn));
    const auto same = std::find_if(recent, uses.end(), [&](const MemoryUse& earlier) {
        return isFromSameLine(earlier, use) && (earlier.bytes == use.bytes || *earlier.bytes == *use.bytes);
    });
    const bool isKnown = same != uses.end();
    if (isKnown)
        uses.erase(same);
    uses.push_back(std::move(use));
    if (uses.size() > mostUsesOfChain)
        uniteOldest(uses);
    return isKnown;
}

std::vector<MemoryUse> PendingUses::takeEnded(const Clock& clock) {
    std::vector<MemoryUse> ended;
    for (auto& [chain, uses] : m_byChain) {
        for (; !uses.empty() && clock.has(uses.front().operation->tick); uses.pop_front())
            ended.push_back(std::move(uses.front()));
    }
    std::erase_if(m_byChain, [](const auto& entry) { return entry.second.empty(); });
    return ended;
}

void PendingUses::forUnordered(const Clock& clock, const std::function<void(const MemoryUse&)>& visit) const {
    for (const auto& [chain, uses] : m_byChain) {
        for (auto use = uses.rbegin(); use != uses.rend() && !clock.has(use->operation->tick); ++use)
            visit(*use);
    }
}

std::optional<Clash> findClash(const MemoryUse& earlier, const ByTouch<ByteSet>& later) {
    using enum Touch;
    constexpr std::pair<Touch, Touch> clashing[] = {{Write, Read},   {Read, Write},   {Update, Read},  {Read, Update},
                                                    {Update, Write}, {Write, Update}, {Signal, Read},  {Read, Signal},
                                                    {Write, Poll},   {Poll, Write},   {Signal, Write}, {Write, Signal},
                                                    {Write, Write}};
    for (const auto& [first, second] : clashing) {
        if (const std::optional<std::int64_t> offset = (*earlier.bytes)[first].firstCommonWith(later[second]))
            return Clash{earlier.operation, first, second, *offset};
    }
    return std::nullopt;
}

} // namespace kp::host
