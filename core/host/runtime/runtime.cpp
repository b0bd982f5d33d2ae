#include "host/runtime/runtime.h"

#include "host/runtime/device_facts.h"
#include "host/runtime/host_faults.h"
#include "host/runtime/transfers.h"

namespace kp::host {

namespace {

/// The block that bytes of the host lie in, and their place there. Ordinary memory has none, and counts from 0.
std::pair<const Block*, ByteRange> placeOnHost(Allocations& allocations, Address address, std::uint64_t bytes) {
    const Block* block = allocations.find(address);
    if (block && address - block->onHost >= static_cast<std::uint64_t>(block->bytes))
        block = nullptr;
    const std::uint64_t offset = std::min(block ? address - block->onHost : address, endOfHostMemory);
    const std::uint64_t end = block ? block->bytes : endOfHostMemory;
    return {block, {static_cast<std::int64_t>(offset), static_cast<std::int64_t>(std::min(bytes, end - offset))}};
}

} // namespace

Runtime::Runtime(const Program& program, const DeviceInfo& info, Device& device, Supervision& supervision,
                 Report& report, ProgramProcess& process, bool checks)
    : context(program, info, device, supervision, report, process, checks) {
    context.addCalls(calls);
    streams.addCalls(calls);
    allocations.addCalls(calls);
    variables.addCalls(calls);
    kernels.addCalls(calls);
    textures.addCalls(calls);
    launches.addCalls(calls);
    addDeviceFacts(calls, context);
    addTransfers(calls, context, allocations, streams);
    addHostFaults(calls, context, allocations);
    calls.add("reset", [this] {
        streams.waitForDevice();
        allocations.reset();
    });
    calls.add("usesWatched", [this](Address address, std::uint64_t bytes, bool isWrite, Address raceFree) {
        if (variables.refusesHostAccess(address, isWrite))
            return;
        const auto [block, range] = placeOnHost(allocations, address, bytes);
        const ByteRange found = order.judgeHost(block, range, isWrite);
        if (raceFree)
            context.host.write(
                raceFree, kpad::RaceFree{address - range.offset + found.offset, static_cast<kpad::Word>(found.bytes)});
    });
    calls.add("callbackUsed", [this](Address list, std::uint32_t count) {
        count = std::min(count, kpad::mostUses);
        for (std::uint32_t done = 0; done < count;) {
            std::vector<kpad::Watched> uses(std::min<std::uint32_t>(count - done, 4096));
            context.host.read(list + done * sizeof(kpad::Watched), std::as_writable_bytes(std::span(uses)));
            for (const kpad::Watched& use : uses) {
                const auto [block, range] = placeOnHost(allocations, use.address, use.bytes);
                order.note(block, use.pending == kpad::Pending::Write ? Touch::Write : Touch::Read, range);
            }
            done += uses.size();
        }
    });
    calls.add("readsUnset", [this](Address address, std::uint32_t bytes) {
        const Block* block = allocations.find(address);
        unset.report(block && block->kind != Block::Kind::Registered ? block : nullptr, address, bytes);
    });
}

} // namespace kp::host
