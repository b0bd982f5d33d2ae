#include "host/runtime/kernels.h"

#include "device/launch_limits.h"
#include "model/wording.h"
#include "perf/occupancy.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::host {

const Kernel& Kernels::at(Address stub) {
    const auto found = m_byStub.find(stub);
    if (found == m_byStub.end())
        m_context.fail(InvalidDeviceFunction, "it is given no kernel",
                       "name a __global__ function, whose body does not depend on __CUDA_ARCH__ for its existence");
    return *found->second;
}

std::int64_t Kernels::mostDynamicSharedBytes(const Kernel& kernel) const {
    const auto allowed = m_allowedSharedBytes.find(&kernel);
    return allowed != m_allowedSharedBytes.end() ? allowed->second
                                                 : m_context.info.sharedBytesPerBlock - kernel.staticSharedBytes;
}

std::int64_t Kernels::activeBlocks(const Kernel& kernel, std::int64_t threads, std::uint64_t sharedBytes) const {
    if (std::cmp_greater(sharedBytes, mostDynamicSharedBytes(kernel)))
        return 0;
    return occupancyOf(kernel, threads, static_cast<std::int64_t>(sharedBytes), m_context.info).blocks;
}

kpad::KernelFacts Kernels::factsOf(const Kernel& kernel) const {
    const DeviceInfo& info = m_context.info;
    const std::int64_t mostThreads =
        std::min({info.maxThreadsPerBlock, kernel.launchBound ? kernel.launchBound : INT64_MAX,
                  threadsThatRegistersAllow(std::max(kernel.registers, 1), info)});
    std::size_t constantBytes = 0;
    for (const Variable& variable : m_context.program.variables)
        constantBytes += variable.isConstant ? variable.type.size : 0;
    const auto word = [](std::int64_t number) { return static_cast<kpad::Word>(number); };
    return {.sharedBytes = word(kernel.staticSharedBytes),
            .localBytes = word(kernel.localBytes),
            .constantBytes = constantBytes,
            .mostThreads = word(mostThreads),
            .registers = word(kernel.registers),
            .architecture = word(m_context.program.architecture),
            .mostDynamicSharedBytes = word(mostDynamicSharedBytes(kernel))};
}

void Kernels::addCalls(Calls& calls) {
    calls.add("addKernel", [this](Address stub, Address symbol) {
        const std::vector<Kernel>& kernels = m_context.program.kernels;
        if (const auto found = std::ranges::find(kernels, m_context.host.textAt(symbol), &Kernel::symbol);
            found != kernels.end())
            m_byStub[stub] = &*found;
    });
    calls.add("describeKernel", [this](Address stub, Address facts) {
        if (const Kernel& kernel = at(stub); facts)
            m_context.host.write(facts, factsOf(kernel));
    });
    calls.add("allowShared", [this](Address stub, int bytes) {
        const Kernel& kernel = at(stub);
        const std::int64_t most = m_context.info.sharedBytesPerBlockOptIn - kernel.staticSharedBytes;
        if (bytes < 0 || bytes > most)
            m_context.fail(InvalidValue, formatted("it asks for {} bytes of shared memory, and {} can have {}",
                                                   withCommas(bytes), kernel.name, withCommas(most)));
        m_allowedSharedBytes[&kernel] = bytes;
    });
    calls.add("activeBlocks", [this](Address stub, int threads, std::uint64_t sharedBytes) {
        if (threads < 1)
            m_context.fail(InvalidValue, "a block needs at least one thread");
        return activeBlocks(at(stub), threads, sharedBytes);
    });
    calls.add("availableShared", [this](Address stub, int blocks, int threads) {
        const Kernel& kernel = at(stub);
        if (blocks < 1 || threads < 1 || activeBlocks(kernel, threads, 0) < blocks)
            m_context.fail(InvalidValue, "a multiprocessor cannot hold that many blocks");
        const auto fits = [&](std::int64_t bytes) { return activeBlocks(kernel, threads, bytes) >= blocks; };
        std::int64_t most = 0;
        for (std::int64_t step = 1 << 20; step > 0; step /= 2)
            most += fits(most + step) ? step : 0;
        return most;
    });
}

} // namespace kp::host
