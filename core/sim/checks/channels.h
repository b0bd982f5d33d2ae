#pragma once

#include "sim/op.h"

#include <memory>
#include <unordered_map>

namespace kp::sim {

/// A thread of a launch: its block's index times 1,024, plus its number in the block.
using ThreadId = std::int64_t;
constexpr int threadBits = 10;

constexpr bool areInOneBlock(ThreadId a, ThreadId b) { return a >> threadBits == b >> threadBits; }
/// The narrowest scope that binds both.
constexpr Scope scopeOf(ThreadId a, ThreadId b) { return areInOneBlock(a, b) ? Scope::Block : Scope::Device; }

/// Counts a launch's synchronising events, as they happen on one core.
using Time = std::uint32_t;

/// Names a word of global memory, or a word or a barrier of one block.
using Word = std::uint64_t;

/// Whose accesses a signal orders: the index of a vector clock. A thread, a warp and a block each have one, so that a
/// signal after a barrier needs one entry and not a thousand. The low three bits say which kind it is.
enum class ClockId : std::int64_t {};
constexpr ClockId clockOfThread(ThreadId thread) { return ClockId{thread * 8}; }
constexpr ClockId clockOfWarp(ThreadId thread) { return ClockId{thread / warpSize * 8 + 1}; }
constexpr ClockId clockOfBlock(ThreadId thread) { return ClockId{(thread >> threadBits) * 8 + 2}; }
/// These stand for the fences of a warp or a block, and so for whatever each of those fences came after.
constexpr ClockId fencesOfWarp(ThreadId thread) { return ClockId{thread / warpSize * 8 + 3}; }
constexpr ClockId fencesOfBlock(ThreadId thread) { return ClockId{(thread >> threadBits) * 8 + 4}; }

/// For each channel, by its number and in that order, the latest version that a thread has heard of. Null for none.
using VersionVector = std::shared_ptr<const std::vector<std::pair<std::uint32_t, std::uint32_t>>>;
/// The later version of each channel.
VersionVector joined(const VersionVector& a, const VersionVector& b);

/// What a signal passes on: what its sender knows, and for some clocks the time before which their accesses are over.
struct Message {
    VersionVector known;
    std::vector<std::pair<ClockId, Time>> clocks;
};

/// What threads tell each other through flags, locks and counted barriers.
///
/// Each such word is a channel with numbered versions, and a thread knows each channel up to some version. So a
/// lock that a million threads take needs one entry, where a clock with an entry for each thread would need a million.
/// A word has one channel for the whole device, and one for each block.
class Channels {
public:
    static constexpr std::int64_t wholeDevice = -1;

    /// What a look at a channel tells.
    struct Received {
        VersionVector known;
        bool isOnlyHere = false; ///< Some of it was not sent to the whole device as well.
    };

    /// `block` chooses the channel of the word, and may be `wholeDevice`.
    void send(Word word, std::int64_t block, std::shared_ptr<const Message> message, bool isOnlyHere);
    Received receive(Word word, std::int64_t block);
    /// Whether `known` includes the clock's accesses of that time.
    bool covers(const VersionVector& known, ClockId clock, Time time) const;

    /// Notes a fence of the whole device, made now, behind the clock's accesses `before` that time.
    void noteFence(ClockId clock, Time before) { m_fences[clock].emplace_back(before, now); }
    /// The time of the first such fence behind the clock's accesses at `time`; 0 where there is none.
    Time fenceAfter(ClockId clock, Time time) const;

    Time now = 1;
    Time gridBarrier = 0; ///< What any thread did before then is over for all.

private:
    struct Channel {
        std::uint32_t number = 0;
        Received latest;
        /// Most stores after a fence are no flags, so a version is made only when somebody looks.
        std::vector<std::shared_ptr<const Message>> unread;
    };
    /// From this version of this channel on, it is known that the accesses of a clock before this time are over.
    struct Publication {
        Time before;
        std::uint32_t channel;
        std::uint32_t version;
    };
    using Key = std::pair<Word, std::int64_t>;
    struct HashOfKey {
        std::size_t operator()(const Key& key) const { return key.first + key.second * 0x9E3779B97F4A7C15; }
    };

    /// Folds the unread messages into a new version.
    void makeVersion(Channel& channel);
    void publish(ClockId clock, const Publication& publication);

    std::uint32_t m_versions = 0; ///< Counts those of all channels.
    std::unordered_map<Key, Channel, HashOfKey> m_channels;
    std::unordered_map<ClockId, std::vector<Publication>> m_publications;     ///< In the order of `before`.
    std::unordered_map<ClockId, std::vector<std::pair<Time, Time>>> m_fences; ///< `before` and `now` of noteFence().
};

} // namespace kp::sim
