#include "gpu/run_ahead.h"

#include <algorithm>
#include <utility>

namespace kp::gpu {

namespace {

/// The copies may take this share of the GPU's memory.
constexpr std::int64_t shareOfMemory = 16;
constexpr std::string_view workingAhead = "working ahead";

std::int64_t batchesThatFit(std::span<const Range> memory, const DeviceInfo& device) {
    std::int64_t bytes = 1;
    for (const Range& range : memory)
        bytes += static_cast<std::int64_t>(range.bytes);
    return device.memoryBytes / shareOfMemory / bytes;
}

} // namespace

RunAhead::RunAhead(std::vector<Range> memory, const DeviceInfo& device)
    : m_memory(std::move(memory)),
      m_stream(create<Stream>("making a stream", driver().streamCreate, nonBlockingStream)),
      m_mostBatches(batchesThatFit(m_memory, device)) {}

std::optional<RunAhead::Batch> RunAhead::freshBatch(const Outputs& outputs) {
    if (std::exchange(m_changeBytes, outputs.changes.bytes) != outputs.changes.bytes)
        m_spare.clear();
    if (!m_spare.empty()) {
        Batch batch = std::move(m_spare.back());
        m_spare.pop_back();
        return batch;
    }
    try {
        Batch batch{create<Event>(workingAhead, driver().eventCreate, 0),
                    create<Event>(workingAhead, driver().eventCreate, 0)};
        for (const Range& range : m_memory)
            batch.before.push_back(allocateMemory(range.bytes));
        batch.outputs = allocateMemory(sizeof(double) + outputs.changes.bytes);
        return batch;
    } catch (const FindingError&) {
        m_mostBatches = std::ssize(m_underWay);
        return std::nullopt;
    }
}

void RunAhead::keepBusy(GraphExecTag* graph, const Outputs& outputs, std::int64_t batches) {
    StreamTag* stream = m_stream.get();
    // A failure shows when the batch is waited for, and is reported there.
    while (std::ssize(m_underWay) < std::min(batches, m_mostBatches)) {
        std::optional<Batch> batch = freshBatch(outputs);
        if (!batch)
            return;
        for (std::size_t range = 0; range < m_memory.size(); ++range)
            driver().memcpyDtoDAsync(batch->before[range].get(), m_memory[range].address, m_memory[range].bytes,
                                     stream);
        driver().eventRecord(batch->start.get(), stream);
        if (driver().graphLaunch(graph, stream) != success)
            return;
        if (outputs.failure)
            driver().memcpyDtoDAsync(batch->outputs.get(), outputs.failure, sizeof(std::uint32_t), stream);
        if (outputs.changes.bytes > 0)
            driver().memcpyDtoDAsync(batch->outputs.get() + sizeof(double), outputs.changes.address,
                                     outputs.changes.bytes, stream);
        driver().eventRecord(batch->end.get(), stream);
        m_underWay.push_back(std::move(*batch));
    }
}

void RunAhead::acceptOldest() {
    m_spare.push_back(std::move(m_underWay.front()));
    m_underWay.pop_front();
}

void RunAhead::takeBack(StreamTag* stream) {
    for (std::size_t range = 0; range < m_memory.size(); ++range)
        check(driver().memcpyDtoDAsync(m_memory[range].address, oldest().before[range].get(), m_memory[range].bytes,
                                       stream),
              workingAhead);
    while (isBusy())
        acceptOldest();
}

Address RunAhead::present(Address address) const {
    const auto holder =
        std::ranges::find_if(m_memory, [&](const Range& range) { return address - range.address < range.bytes; });
    if (!isBusy() || holder == m_memory.end())
        return address;
    // The copy is whole once the batch has begun, which is at once: all before it have ended.
    while (driver().eventQuery(oldest().start.get()) == notReady) {
    }
    return oldest().before[holder - m_memory.begin()].get() + (address - holder->address);
}

} // namespace kp::gpu
