#include "sim/checks/conflicts.h"

namespace kp::sim {

namespace {

using Hazard = Incident::Hazard;

constexpr std::optional<Conflict> none;
constexpr Conflict race;

std::optional<Conflict> ofAtomicWith(const AccessInfo& atomic, const AccessInfo& other,
                                     const Circumstances& circumstances) {
    if (other.changes()) {
        // A store may meet an atomic where it sets a flag or opens a lock that the atomic looks at.
        const bool isLookedFor = atomic.waits() || circumstances.isPolled ||
                                 (other.record.followsFence && atomic.detail.use == ValueUse::Deciding);
        return other.maySignal() && isLookedFor ? none : race;
    }
    if (other.detail.isVolatile || other.detail.use == ValueUse::Guessing)
        return none;
    // if (*best < v) atomicMax(best, v);
    if (other.detail.peeks && other.detail.use == ValueUse::Deciding)
        return Conflict{Hazard::DecidingRead, true};
    return race;
}

std::optional<Conflict> ofReadWithWrite(const AccessInfo& read, const AccessInfo& write,
                                        const Circumstances& circumstances) {
    const bool testsFlag = read.detail.isVolatile && read.detail.use != ValueUse::Data && write.maySignal();
    if (!testsFlag)
        return race;
    if (read.waits() || write.record.followsFence)
        return none;
    // `if (*found) return;` is how a search ends early. In shared memory it is far more often a missing barrier.
    return circumstances.isShared ? race : Conflict{Hazard::DecidingRead, true};
}

Conflict ofWrites(const AccessInfo& first, const AccessInfo& second, const Circumstances& circumstances) {
    if (circumstances.areValuesEqual)
        return {Hazard::EqualWrites, true};
    // Where several threads set a flag that another waits for, any of their values will mostly do.
    return {Hazard::Unordered, circumstances.isPolled && first.maySignal() && second.maySignal()};
}

} // namespace

std::optional<Conflict> conflictOf(const AccessInfo& earlier, const AccessInfo& later,
                                   const Circumstances& circumstances) {
    const bool isNarrow = earlier.detail.scope == Scope::Block || later.detail.scope == Scope::Block;
    if (isNarrow && earlier.isStrong() && later.isStrong() &&
        !areInOneBlock(earlier.record.thread, later.record.thread))
        return Conflict{Hazard::NarrowAtomic};
    // For `isSeen`, see Examiner::markSeen().
    if (earlier.record.isSeen || (earlier.isAtomic() && later.isAtomic()))
        return none;
    if (earlier.isAtomic() || later.isAtomic())
        return earlier.isAtomic() ? ofAtomicWith(earlier, later, circumstances)
                                  : ofAtomicWith(later, earlier, circumstances);
    if (earlier.changes() && later.changes())
        return ofWrites(earlier, later, circumstances);
    return earlier.changes() ? ofReadWithWrite(later, earlier, circumstances)
                             : ofReadWithWrite(earlier, later, circumstances);
}

int rankOf(const AccessInfo& info) {
    const Detail& detail = info.detail;
    enum : std::uint8_t { OfDevice = 1, OfBlock };
    enum : std::uint8_t { VolatileWait = 1, VolatileTest, VolatileData, Guess, Peek, PlainRead, CopyInFlight };
    const bool onlyDecides = detail.use == ValueUse::Deciding;
    if (info.record.isInFlight)
        return CopyInFlight;
    if (info.isAtomic())
        return detail.scope == Scope::Block ? OfBlock : OfDevice;
    if (detail.isVolatile)
        return info.waits() ? VolatileWait : onlyDecides ? VolatileTest : VolatileData;
    if (detail.use == ValueUse::Guessing)
        return Guess;
    return detail.peeks && onlyDecides ? Peek : PlainRead;
}

} // namespace kp::sim
