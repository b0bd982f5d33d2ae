#pragma once

#include "device/touches.h"
#include "host/order/clock.h"
#include "host/runtime/block.h"
#include "host/runtime/context.h"

namespace kp::host {

using StepKind = StreamTimeline::Step::Kind;

/// A stream, as findings and the timeline tell of it.
struct StreamFacts {
    enum class Kind { Legacy, Blocking, NonBlocking };

    Kind kind = Kind::Legacy;
    std::string name; ///< Of its variable; empty for the legacy default stream.
    Handle handle = 0;
};

/// A launch, a copy or other work that a stream was given.
struct Operation {
    StepKind kind = StepKind::Launch;
    std::string label; ///< A kernel's name, or the memory that a copy fills.
    CallSite call;
    std::shared_ptr<const StreamFacts> stream;
    std::int64_t graphLaunch = 0;       ///< Counts these from 1; 0 outside any.
    std::int64_t allocationsBefore = 0; ///< How often the program had allocated.
    const Kernel* kernel = nullptr;
    Tick tick;
    Clock start; ///< All that it comes after.
    Clock end;   ///< That, and itself.
};

/// Memory that operations use: a block, or a variable that only kernels have named. With a start of 0 it is all of the
/// host's ordinary memory, which callbacks use, and its offsets are addresses.
struct UsedMemory {
    Address start = 0;
    const Block* block = nullptr;
    ArrayFacts variable; ///< Without a block.

    static UsedMemory of(const Block& block) { return {block.start(), &block}; }
    bool isOrdinary() const { return start == 0; }
    bool isHosts() const { return isOrdinary() || (block && block->onHost); }
};

/// What one operation does to one piece of memory.
struct MemoryUse {
    std::shared_ptr<const Operation> operation;
    std::shared_ptr<const ByTouch<ByteSet>> bytes;
    std::optional<Tick> unitedSince; ///< The earliest of other operations whose bytes it has too.
};

/// The first byte that two unordered uses both touch, and one of them changes.
struct Clash {
    std::shared_ptr<const Operation> earlier;
    Touch earlierTouch = Touch::Read;
    Touch laterTouch = Touch::Read;
    std::int64_t offset = 0;
};

} // namespace kp::host
