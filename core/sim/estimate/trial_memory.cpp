#include "sim/estimate/trial_memory.h"

#include <utility>

namespace kp::sim {

namespace {

/// Memory is filled and saved in pages of this size. An access is aligned, and so lies within one.
constexpr std::int64_t trialPageBytes = 1024;

} // namespace

void OnDemandContents::add(const Array& array, OriginalContents original) {
    m_buffers[&array] = {std::move(original), std::vector<bool>(divideRoundingUp(array.facts.bytes, trialPageBytes))};
}

void OnDemandContents::need(const Array& whole, std::int64_t offset, std::int64_t bytes) {
    const auto found = m_buffers.find(&whole);
    if (found == m_buffers.end())
        return;
    auto& [original, isFilled] = found->second;
    const std::int64_t end = std::min(offset + bytes, whole.facts.bytes);
    for (std::int64_t page = offset / trialPageBytes; page * trialPageBytes < end; ++page) {
        if (isFilled[page])
            continue;
        isFilled[page] = true;
        const std::int64_t start = page * trialPageBytes;
        original(start, std::span(whole.host + start, std::min(trialPageBytes, whole.facts.bytes - start)));
    }
}

TrialMemory::~TrialMemory() {
    for (const auto& [place, bytes] : m_saved)
        std::ranges::copy(bytes, place);
}

void TrialMemory::prepare(const WarpAccess& access) {
    const Array& whole = access.array->wholeArray();
    const bool writes = access.texelBytes == 0 && access.op->detail->access != AccessKind::Read;
    const bool isOnDemand = m_contents.has(whole);
    if (!whole.host || (!writes && !isOnDemand))
        return;
    std::int64_t lastStart = -1;
    for (const int lane : Lanes(access.lanes)) {
        const std::int64_t start = access.offsetInWhole(lane) / trialPageBytes * trialPageBytes;
        if (std::exchange(lastStart, start) == start)
            continue;
        if (isOnDemand)
            m_contents.need(whole, start, 1);
        if (std::byte* page = whole.host + start; writes)
            m_saved.try_emplace(page, page, page + std::min(trialPageBytes, whole.facts.bytes - start));
    }
}

} // namespace kp::sim
