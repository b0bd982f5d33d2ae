#include "sim/checks/page_snapshot.h"

#include <algorithm>
#include <cstring>

namespace kp::sim {

PageSnapshot::PageSnapshot(const Array& array)
    : m_array(array), m_tags(((array.facts.bytes >> pageShift) + 1) * sizeof(std::uint32_t), Pages::Use::Sparse, 0),
      m_copies(array.facts.bytes, array.facts.space == ArrayFacts::Space::Heap ? Pages::Use::Sparse : Pages::Use::Dense,
               0) {}

void PageSnapshot::savePage(std::uint64_t launch, std::int64_t page,
                            const std::function<bool(std::int64_t, std::int64_t)>& isUnset) {
    const std::uint32_t saved = Region::savedTag(launch);
    const std::uint32_t beingCopied = saved + 1;
    const std::atomic_ref tag = tagOf(page);
    // One core wins the page and copies it. The others must not change it before that is done, so they spin.
    for (std::uint32_t seen = tag.load(); seen != saved; seen = tag.load()) {
        if (seen == beingCopied || !tag.compare_exchange_weak(seen, beingCopied))
            continue;
        const std::int64_t start = page << pageShift;
        const std::int64_t bytes = std::min<std::int64_t>(1 << pageShift, m_array.facts.bytes - start);
        const bool wasUnset = isUnset(start, bytes);
        if (!wasUnset && !hasOriginal())
            std::memcpy(m_copies.data() + start, m_array.host + start, bytes);
        tag.store(saved, std::memory_order_release);
        const std::lock_guard lock(m_savedMutex);
        m_saved.push_back({start, bytes, wasUnset});
    }
}

bool PageSnapshot::differs() const {
    return std::ranges::any_of(m_saved, [this](const SavedPage& page) {
        return page.wasUnset || hasOriginal() ||
               std::memcmp(m_array.host + page.start, m_copies.data() + page.start, page.bytes) != 0;
    });
}

void PageSnapshot::setOriginal(OriginalContents original) {
    m_original = std::move(original);
    m_versionOfOriginal = m_array.history.version;
}

void PageSnapshot::restore() {
    if (hasOriginal()) {
        std::ranges::sort(m_saved, {}, &SavedPage::start);
        for (auto page = m_saved.begin(); page != m_saved.end();) {
            const std::int64_t start = page->start;
            std::int64_t end = start;
            for (; page != m_saved.end() && page->start == end; ++page)
                end += page->bytes;
            m_original(start, {m_array.host + start, m_array.host + end});
        }
        // A kernel that is undone after it has changed much will be undone again, and copying is quicker.
        constexpr std::size_t fewPages = 256;
        m_original = m_saved.size() <= fewPages ? m_original : nullptr;
        return;
    }
    for (const SavedPage& page : m_saved) {
        if (page.wasUnset)
            std::memset(m_array.host + page.start, 0, page.bytes);
        else
            std::memcpy(m_array.host + page.start, m_copies.data() + page.start, page.bytes);
    }
}

} // namespace kp::sim
