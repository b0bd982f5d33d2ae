#include "sim/instructions/quad_word.h"

#include "sim/access.h"

#include <mutex>

namespace kp::sim {

namespace {

using QuadWord = std::array<std::uint64_t, 2>;

/// Not every processor has atomics of this size, and few kernels use them.
std::mutex oneAtATime;

/// Place moves up to 8 bytes in one piece by itself.
std::unique_lock<std::mutex> lockFor(const Op* op) {
    return op->detail->accessBytes() > 8 ? std::unique_lock(oneAtATime) : std::unique_lock<std::mutex>();
}

} // namespace

const Op* loadInOnePiece(const Op* op, Registers registers, Warp& warp) {
    const auto lock = lockFor(op);
    return loadCarefully(op, registers, warp);
}

const Op* storeInOnePiece(const Op* op, Registers registers, Warp& warp) {
    const auto lock = lockFor(op);
    return storeCarefully(op, registers, warp);
}

const Op* exchangeQuadWord(const Op* op, Registers registers, Warp& warp) {
    const std::vector<Slot>& operands = op->detail->operands;
    LanePlaces places;
    locate(op, warp, addressesOf(op, warp), places);
    const std::lock_guard lock(oneAtATime);
    for (const int lane : Lanes(warp.mask & warp.live)) {
        const auto valueAt = [&](std::size_t place) {
            return QuadWord{readLane(registers, operands[place], lane), readLane(registers, operands[place + 1], lane)};
        };
        const QuadWord next = valueAt(operands.size() - 2);
        QuadWord old;
        places[lane].read(old.data(), sizeof old);
        if (op->detail->overwrites || old == valueAt(1))
            places[lane].write(next.data(), sizeof next);
        writeLane(registers, op->detail->results[0], lane, old[0]);
        writeLane(registers, op->detail->results[1], lane, old[1]);
    }
    return warp.proceed(op);
}

} // namespace kp::sim
