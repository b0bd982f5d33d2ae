#pragma once

#include "sim/checks/access_record.h"
#include "sim/events.h"

namespace kp::sim {

/// Which lock each thread of a block holds, and whether it has the two fences that a lock needs.
///
/// Threads can take a lock in any order. Happens-before sees only the one that ran, in which the first holder
/// needs no fence after taking the lock, and the last none before opening it.
class Locks {
public:
    /// A race that the thread has if it opens its lock before it has made a fence of this scope.
    struct MissingFence {
        Scope scope;
        const Op* op;
        Incident incident;
    };

    void start(int threads) { m_holders.assign(roundUp(threads, warpSize), {}); }

    /// Before the lanes of an access are gone through.
    void beginAccess() { m_takenInAccess.clear(); }
    /// Of one lane's store or atomic, which may take a lock or open one. Returns the race that opening it has made
    /// certain.
    std::optional<MissingFence> change(const Warp& warp, const WarpAccess& access, int lane, Word word);
    void fence(int thread, const Traits& fence);
    /// Another thread's fence may serve beyond a barrier, which is for happens-before to judge.
    void barrier();

    /// Writes the thread's lock into the record of its access.
    void stamp(int thread, AccessRecord& record) const;
    /// Whether the access came after a fence that makes the lock order what `other` did.
    static bool isFencedAgainst(const AccessRecord& record, ThreadId other) {
        return record.lockFence >= (areInOneBlock(record.thread, other) ? LockFence::Block : LockFence::Device);
    }
    bool lacksFence(int thread, Scope scope) const {
        return m_holders[thread].missingFence && m_holders[thread].missingFence->scope >= scope;
    }
    void requireFence(int thread, MissingFence missingFence) {
        m_holders[thread].missingFence = std::make_shared<MissingFence>(std::move(missingFence));
    }

private:
    /// Only the lock that a thread took last is followed.
    struct Holder {
        Word word = 0;            ///< 0 while it holds none.
        std::uint16_t digest = 0; ///< For AccessRecord::lock.
        LockFence fence = LockFence::None;
        std::shared_ptr<const MissingFence> missingFence;
    };

    /// The value that the lock had while it was open, if this lane takes it.
    std::optional<std::uint64_t> takes(const Warp& warp, const WarpAccess& access, int lane, Word word);

    std::vector<Holder> m_holders;
    std::vector<Word> m_takenInAccess; ///< The locks that earlier lanes of the access under way have got.
};

} // namespace kp::sim
