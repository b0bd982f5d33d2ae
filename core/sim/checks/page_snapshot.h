#pragma once

#include "sim/memory.h"

#include <atomic>

namespace kp::sim {

/// The pages of an array as they were before the running launch, so that the launch can be undone. A page is copied
/// when it is about to be changed for the first time, and the others cost nothing.
///
/// `launch` is a number that no other launch has.
class PageSnapshot {
public:
    explicit PageSnapshot(const Array& array);

    /// Before these bytes are changed. A page for which `isUnset(start, bytes)` holds only zeros, and needs no copy.
    /// Safe from any thread.
    template <class IsUnset> void save(std::uint64_t launch, std::int64_t offset, std::int64_t bytes, IsUnset isUnset) {
        const std::int64_t lastPage = (std::min(offset + bytes, m_array.facts.bytes) - 1) >> pageShift;
        for (std::int64_t page = offset >> pageShift; page <= lastPage; ++page) {
            if (!isSaved(launch, page << pageShift))
                savePage(launch, page, isUnset);
        }
    }
    /// Whether the launch has changed the page of this byte.
    bool isSaved(std::uint64_t launch, std::int64_t offset) const {
        return tagOf(offset >> pageShift).load(std::memory_order_acquire) == Region::savedTag(launch);
    }
    /// For Region::pageTags.
    std::uint32_t* tags() const { return reinterpret_cast<std::uint32_t*>(m_tags.data()); }

    /// For as long as the array stays as it is now, its pages are worked out again when needed, and not copied.
    void setOriginal(OriginalContents original);

    bool isEmpty() const { return m_savedGroups.empty(); }
    /// Whether the array is no longer as it was.
    bool differs() const;
    void restore();
    /// At the end of a launch.
    void clear();

private:
    static constexpr int pageShift = Region::pageShift;

    /// Cores would queue up if each page had to be entered in one list, so only groups of pages are.
    static constexpr int groupPages = 64;

    /// A bit for each page of a group.
    struct Group {
        std::uint64_t saved;
        std::uint64_t wasUnset;
    };

    struct SavedPage {
        std::int64_t start;
        std::int64_t bytes;
        bool wasUnset;
    };

    Group& groupAt(std::int64_t number) const { return reinterpret_cast<Group*>(m_groups.data())[number]; }
    std::int64_t bytesOf(std::int64_t page) const {
        return std::min<std::int64_t>(1 << pageShift, m_array.facts.bytes - (page << pageShift));
    }
    /// Goes through the saved pages until `holds(page)` for one.
    template <class Holds> bool anySaved(Holds holds) const;
    /// A page's tag is Region::savedTag() once the launch has saved it, and one more while a core is copying it.
    std::atomic_ref<std::uint32_t> tagOf(std::int64_t page) const { return std::atomic_ref(tags()[page]); }
    void savePage(std::uint64_t launch, std::int64_t page,
                  const std::function<bool(std::int64_t, std::int64_t)>& isUnset);

    bool hasOriginal() const { return m_original && m_array.history.version == m_versionOfOriginal; }

    const Array& m_array;
    OriginalContents m_original;
    std::uint64_t m_versionOfOriginal = 0;
    Pages m_tags;
    Pages m_copies; ///< Each page lies where it does in the array.
    Pages m_groups; ///< All zero between launches.
    std::mutex m_savedMutex;
    std::vector<std::int64_t> m_savedGroups; ///< Those with a saved page.
};

} // namespace kp::sim
