// The half of Workspace that decides which tab a file goes into, and which come back at the next start.
#include "appearance/widgets.h"
#include "document/recovery.h"
#include "platform/resources.h"
#include "window/file_commands.h"
#include "window/saving.h"
#include "window/workspace.h"
#include "window/workspace_entry.h"

#include <QFileInfo>
#include <ranges>

namespace kp::gui {
namespace {

constexpr std::string_view firstSample = "samples/laplace_sor.cu";
/// Each takes a moment to open. The menu offers the rest.
constexpr std::size_t mostRecoveredAtStart = 8;

const Resource* sampleAt(const QString& origin) {
    const auto found = std::ranges::find(allResources(), origin.toStdString(), &Resource::path);
    return found == allResources().end() ? nullptr : &*found;
}

} // namespace

void Workspace::openFirstTabs(const QString& path) {
    const StoredTabs stored = StoredTabs::load();
    Entry* wasInFront = nullptr;
    for (int place = 0; place < stored.origins.size(); ++place) {
        const QString& origin = stored.origins[place];
        if (origin.startsWith('/') ? QFileInfo::exists(origin) : sampleAt(origin) != nullptr) {
            Entry& entry = addEntry(origin);
            wasInFront = !wasInFront || place <= stored.front ? &entry : wasInFront;
        }
    }
    std::vector<LeftWork> left = Recovery::leftWork();
    left.resize(std::min(left.size(), mostRecoveredAtStart));
    for (const LeftWork& work : std::views::reverse(left))
        recover(work);
    if (!path.isEmpty())
        open(path);
    if (!m_front && wasInFront)
        bringToFront(*wasInFront);
    else if (!m_front)
        load(*sampleAt(qt(firstSample)));
}

void Workspace::loadOrigin(Entry& entry) {
    const QString origin = entry.origin;
    if (const Resource* sample = sampleAt(origin))
        return load(*sample);
    try {
        origin.isEmpty() ? entry.tab->document.load("") : entry.tab->document.open(origin);
    } catch (const InputError& error) {
        entry.tab->document.load("");
        files().warn(origin + " cannot be opened again: " + error.what() + '.');
    }
}

void Workspace::load(const Resource& sample) {
    vacantTab().document.load(sample.text);
    m_front->origin = qt(sample.path);
    storeTabs();
}

Workspace::Entry* Workspace::entryOfFile(const QString& path) const {
    const auto found = std::ranges::find_if(m_entries, [&](const std::unique_ptr<Entry>& entry) {
        return entry->origin.startsWith('/') && isSameFile(entry->origin, path);
    });
    return path.isEmpty() || found == m_entries.end() ? nullptr : found->get();
}

void Workspace::openAsSaved(const QString& path) {
    if (Entry* known = entryOfFile(path)) {
        bringToFront(*known);
        Document& document = tab().document;
        if (!document.isEdited() && document.lookAtFile() == FileState::Changed)
            document.open(path);
    } else {
        Document().open(path);
        vacantTab().document.open(path);
    }
}

bool Workspace::open(const QString& path) {
    const Entry* known = entryOfFile(path);
    bool hasEdits = known && known->tab && known->tab->document.isEdited();
    bool isOpen = false;
    for (const LeftWork& work : Recovery::leftWork()) {
        if (isSameFile(work.playground, path))
            recover(work);
        else if (!hasEdits && isSameFile(work.path, path))
            isOpen = hasEdits = recover(work);
    }
    try {
        if (!isOpen)
            openAsSaved(path);
        return true;
    } catch (const InputError& error) {
        showError(this, path + " cannot be opened: " + error.what());
        return false;
    }
}

bool Workspace::recoverBesideItsPlayground(const LeftWork& work) {
    try {
        openAsSaved(work.playground);
    } catch (const InputError&) {
        return false;
    }
    return files().recoverOtherFile(work);
}

/// A header's edits get a tab of their own where they cannot go back to their playground.
bool Workspace::recover(const LeftWork& work) {
    if (!work.playground.isEmpty() && recoverBesideItsPlayground(work))
        return true;
    if (Entry* known = entryOfFile(work.path); known && !(known->tab && known->tab->document.isEdited()))
        bringToFront(*known);
    else
        vacantTab();
    return files().recover(work);
}

void Workspace::storeTabs() {
    if (!m_front)
        return;
    StoredTabs now;
    for (const std::unique_ptr<Entry>& entry : m_entries) {
        if (entry.get() == m_front)
            now.front = static_cast<int>(now.origins.size());
        // An edited sample comes back from its record of unsaved work, or not at all.
        const bool isEditedSample =
            entry->tab && entry->tab->document.path().isEmpty() && entry->tab->document.isEdited();
        if (!entry->origin.isEmpty() && !isEditedSample)
            now.origins += entry->origin;
    }
    if (std::exchange(m_stored, now) != now)
        m_writer.start([now] { now.save(); });
}

} // namespace kp::gui
