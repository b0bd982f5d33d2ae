#include "sim/checks/page_snapshot.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace kp::sim {

PageSnapshot::PageSnapshot(const Array& array)
    : m_array(array), m_tags(((array.facts.bytes >> pageShift) + 1) * sizeof(std::uint32_t), Pages::Use::Sparse, 0),
      m_copies(array.facts.bytes, array.facts.space == ArrayFacts::Space::Heap ? Pages::Use::Sparse : Pages::Use::Dense,
               0),
      m_groups(((m_array.facts.bytes >> pageShift) / groupPages + 1) * sizeof(Group), Pages::Use::Sparse, 0) {}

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
        const std::int64_t bytes = bytesOf(page);
        const bool wasUnset = isUnset(start, bytes);
        if (!wasUnset && !hasOriginal())
            std::memcpy(m_copies.data() + start, m_array.host + start, bytes);
        tag.store(saved, std::memory_order_release);

        Group& group = groupAt(page / groupPages);
        const std::uint64_t own = std::uint64_t{1} << page % groupPages;
        if (wasUnset)
            std::atomic_ref(group.wasUnset).fetch_or(own);
        if (std::atomic_ref(group.saved).fetch_or(own) == 0) {
            const std::lock_guard lock(m_savedMutex);
            m_savedGroups.push_back(page / groupPages);
        }
    }
}

template <class Holds> bool PageSnapshot::anySaved(Holds holds) const {
    for (const std::int64_t number : m_savedGroups) {
        const Group& group = groupAt(number);
        for (std::uint64_t left = group.saved; left != 0; left &= left - 1) {
            const int place = std::countr_zero(left);
            const std::int64_t page = number * groupPages + place;
            if (holds(SavedPage{page << pageShift, bytesOf(page), (group.wasUnset >> place & 1) != 0}))
                return true;
        }
    }
    return false;
}

bool PageSnapshot::differs() const {
    return anySaved([this](const SavedPage& page) {
        return page.wasUnset || hasOriginal() ||
               std::memcmp(m_array.host + page.start, m_copies.data() + page.start, page.bytes) != 0;
    });
}

void PageSnapshot::clear() {
    for (const std::int64_t number : m_savedGroups)
        groupAt(number) = {};
    m_savedGroups.clear();
}

void PageSnapshot::setOriginal(OriginalContents original) {
    m_original = std::move(original);
    m_versionOfOriginal = m_array.history.version;
}

void PageSnapshot::restore() {
    std::ranges::sort(m_savedGroups);
    std::vector<SavedPage> pages;
    anySaved([&pages](const SavedPage& page) {
        pages.push_back(page);
        return false;
    });
    if (hasOriginal()) {
        for (auto page = pages.begin(); page != pages.end();) {
            const std::int64_t start = page->start;
            std::int64_t end = start;
            for (; page != pages.end() && page->start == end; ++page)
                end += page->bytes;
            m_original(start, {m_array.host + start, m_array.host + end});
        }
        // A kernel that is undone after it has changed much will be undone again, and copying is quicker.
        constexpr std::size_t fewPages = 256;
        m_original = pages.size() <= fewPages ? m_original : nullptr;
        return;
    }
    for (const SavedPage& page : pages) {
        if (page.wasUnset)
            std::memset(m_array.host + page.start, 0, page.bytes);
        else
            std::memcpy(m_array.host + page.start, m_copies.data() + page.start, page.bytes);
    }
}

} // namespace kp::sim
