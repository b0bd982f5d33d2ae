#include "sim/checks/channels.h"

#include <algorithm>

namespace kp::sim {

namespace {

using Versions = VersionVector::element_type;
using Entry = Versions::value_type;

/// A counter that only gets updates is never looked at, and must not keep all its messages.
constexpr std::size_t mostUnread = 64;

} // namespace

VersionVector joined(const VersionVector& a, const VersionVector& b) {
    if (!a || !b || a == b)
        return a ? a : b;
    std::vector<Entry> both(a->size() + b->size());
    std::ranges::merge(*a, *b, both.begin());
    // Of two entries for a channel, the second has the later version.
    const auto isSameChannel = [](const Entry& x, const Entry& y) { return x.first == y.first; };
    both.erase(both.begin(), std::unique(both.rbegin(), both.rend(), isSameChannel).base());
    // Sharing what is equal keeps the next join as quick as comparing two pointers.
    return both == *a ? a : both == *b ? b : std::make_shared<Versions>(std::move(both));
}

void Channels::send(Word word, std::int64_t block, std::shared_ptr<const Message> message, bool isOnlyHere) {
    const auto number = static_cast<std::uint32_t>(m_channels.size());
    Channel& channel = m_channels.try_emplace({word, block}, Channel{.number = number}).first->second;
    channel.latest.isOnlyHere |= isOnlyHere;
    if (channel.unread.empty() || channel.unread.back() != message)
        channel.unread.push_back(std::move(message));
    if (channel.unread.size() > mostUnread)
        makeVersion(channel);
}

Channels::Received Channels::receive(Word word, std::int64_t block) {
    const auto found = m_channels.find({word, block});
    if (found == m_channels.end())
        return {};
    if (!found->second.unread.empty())
        makeVersion(found->second);
    return found->second.latest;
}

void Channels::makeVersion(Channel& channel) {
    const std::uint32_t version = ++m_versions;
    VersionVector& known = channel.latest.known;
    for (const std::shared_ptr<const Message>& message : channel.unread) {
        known = joined(known, message->known);
        for (const auto& [clock, before] : message->clocks)
            publish(clock, {before, channel.number, version});
    }
    known = joined(known, std::make_shared<Versions>(1, Entry{channel.number, version}));
    channel.unread.clear();
}

void Channels::publish(ClockId clock, const Publication& publication) {
    std::vector<Publication>& all = m_publications[clock];
    // An earlier version of the channel that says the same makes this one needless.
    const auto sameTime = std::ranges::equal_range(all, publication.before, {}, &Publication::before);
    if (std::ranges::find(sameTime, publication.channel, &Publication::channel) == sameTime.end())
        all.insert(sameTime.end(), publication);
}

bool Channels::covers(const VersionVector& known, ClockId clock, Time time) const {
    const auto found = known ? m_publications.find(clock) : m_publications.end();
    if (found == m_publications.end())
        return false;
    const auto isKnown = [&](const Publication& publication) {
        const auto heard = std::ranges::lower_bound(*known, Entry{publication.channel, publication.version});
        return heard != known->end() && heard->first == publication.channel;
    };
    // Any publication that came after the access will do.
    const std::vector<Publication>& all = found->second;
    return std::any_of(std::ranges::upper_bound(all, time, {}, &Publication::before), all.end(), isKnown);
}

Time Channels::fenceAfter(ClockId clock, Time time) const {
    const auto found = m_fences.find(clock);
    if (found == m_fences.end())
        return 0;
    const auto fence = std::ranges::upper_bound(found->second, time, {}, &std::pair<Time, Time>::first);
    return fence == found->second.end() ? 0 : fence->second;
}

} // namespace kp::sim
