#include "sim/jit/callbacks.h"

#include <exception>
#include <utility>

namespace kp::sim::jit {

namespace {

thread_local std::exception_ptr keptException;

void keepException(Warp& warp) {
    keptException = std::current_exception();
    warp.live = 0;
}

} // namespace

void runAlone(const Op* op, Warp* warp, Mask lanes) noexcept {
    if (lanes == 0)
        return;
    try {
        warp->run(lanes);
        op->run(op, warp->registers, *warp);
    } catch (...) {
        keepException(*warp);
    }
}

void announceHalves(const Op* op, Warp* warp, const Region* region, Mask lanes, std::uint32_t first,
                    std::uint32_t second, Shape shape) noexcept {
    if (lanes == 0)
        return;
    try {
        warp->announce(op, *region, {first, second}, lanes, shape);
    } catch (...) {
        keepException(*warp);
    }
}

void rethrowFromCallback() {
    if (keptException)
        std::rethrow_exception(std::exchange(keptException, nullptr));
}

} // namespace kp::sim::jit
