#include "host/order/signals.h"

#include "device/touches.h"

#include <algorithm>

namespace kp::host {

Signals::Signals(Context& context) {
    const Program& program = context.program;
    const bool hasVolatileFlag = context.source.hasVolatileFlagOnHost();
    hasSystemAtomics = mentionsAny(program, {"Add_system", "Sub_system", "Exch_system", "CAS_system", "Inc_system",
                                             "Dec_system", "Min_system", "Max_system", "And_system", "Or_system",
                                             "Xor_system", "cuda::atomic", "cuda::std::atomic"});
    hostCanPoll = hasVolatileFlag || mentionsAny(program, {"::atomic", "atomic<", "atomic_", "__sync_"});
    hasUnfollowedWaits =
        hasVolatileFlag || mentionsAny(program, {"atomic_flag", "test_and_set", "__sync_", "order_relaxed",
                                                 "order::relaxed", "ATOMIC_RELAXED", "omp flush", "omp atomic read",
                                                 "omp task", "omp teams", "copyprivate", "pipe(", "eventfd"});
}

bool hasFence(const Program& program, const Kernel& kernel) {
    const auto hasOne = [](std::string_view ptx) {
        return std::ranges::any_of(std::array{"\tmembar.", "\tfence.", ".acquire", ".release", ".acq_rel"},
                                   [&](const char* word) { return ptx.find(word) != std::string_view::npos; });
    };
    const std::string_view module = program.optimisedPtx;
    const std::size_t start = std::min(module.find(".entry " + kernel.symbol + "("), module.size());
    const std::string_view body = module.substr(start, module.find(".entry ", start + 1) - start);
    return hasOne(body.find("\tcall") == std::string_view::npos ? body : module);
}

} // namespace kp::host
