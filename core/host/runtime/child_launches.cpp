#include "host/runtime/child_launches.h"

#include "compile/program/child_launches.h"

#include <cstring>

namespace kp::host {

namespace {

// As resources/stand_ins/kernelpad_child_launches.h has them.
constexpr std::size_t argumentAlignment = 16;
constexpr std::uint64_t queueBytes = 8 << 20;

struct alignas(argumentAlignment) Record {
    std::uint32_t argumentBytes;
    std::uint32_t kernel;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::uint32_t sharedBytes;
    std::uint32_t isTail;
};

} // namespace

ChildLaunches::ChildLaunches(Context& context)
    : m_context(context), m_queue(context.device.variableAddress(childQueueSymbol)) {
    for (const Kernel& kernel : context.program.kernels)
        m_kernels[numberOfKernel(kernel.symbol)] = &kernel;
}

std::vector<Launch> ChildLaunches::take() {
    std::uint64_t usedBytes = 0;
    if (m_queue)
        m_context.device.read(m_queue, std::as_writable_bytes(std::span(&usedBytes, 1)));
    if (usedBytes == 0)
        return {};
    if (usedBytes > queueBytes)
        m_context.end(FindingKind::LaunchConfig, "one grid makes more launches than can be pending",
                      "let one thread of a block launch, not each");
    std::vector<std::byte> bytes(usedBytes);
    m_context.device.read(m_queue + argumentAlignment, bytes);
    m_context.device.fill(m_queue, std::byte{0}, sizeof usedBytes);

    std::vector<Launch> launches;
    std::vector<Launch> tails;
    for (std::span<const std::byte> rest = bytes; rest.size() >= sizeof(Record);) {
        Record record{};
        std::memcpy(&record, rest.data(), sizeof record);
        rest = rest.subspan(sizeof record);
        const auto kernel = m_kernels.find(record.kernel);
        if (kernel == m_kernels.end() || record.argumentBytes != kernel->second->parameterBytes ||
            roundUp<std::size_t>(record.argumentBytes, argumentAlignment) > rest.size())
            m_context.end(FindingKind::InvalidPointer, "a kernel launches something that is no kernel", "");
        (record.isTail ? tails : launches)
            .push_back({.kernel = kernel->second,
                        .grid = {record.grid[0], record.grid[1], record.grid[2]},
                        .block = {record.block[0], record.block[1], record.block[2]},
                        .sharedBytes = record.sharedBytes,
                        .arguments = {rest.begin(), rest.begin() + record.argumentBytes}});
        rest = rest.subspan(roundUp<std::size_t>(record.argumentBytes, argumentAlignment));
    }
    launches.insert(launches.end(), tails.begin(), tails.end());
    return launches;
}

} // namespace kp::host
