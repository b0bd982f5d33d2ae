#include "engine/folder_watch.h"

#include "appearance/widgets.h"
#include "document/document.h"
#include "platform/files.h"
#include "syntax/source_edits.h"

#include <QDateTime>
#include <QDir>
#include <QGuiApplication>

namespace kp::gui {
namespace {

/// Other programs save in several steps.
constexpr int settlingMilliseconds = 150;
/// The system allows a user only so many watches. Run looks at all files all the same.
constexpr qsizetype mostWatchedNeighbours = 200;

/// The C, C++ and CUDA files beside the document's own.
QFileInfoList neighboursOf(const Document& document) {
    if (document.path().isEmpty())
        return {};
    const QFileInfo own(document.path());
    QFileInfoList files =
        own.dir().entryInfoList({"*.h", "*.hpp", "*.cuh", "*.cu", "*.cpp", "*.cc", "*.c"}, QDir::Files);
    files.removeIf([&](const QFileInfo& file) { return file.fileName() == own.fileName(); });
    return files;
}

} // namespace

FolderWatch::FolderWatch(const Document& document) : m_document(document) {
    m_settled.setSingleShot(true);
    m_settled.setInterval(settlingMilliseconds);
    const auto lookSoon = [this] {
        if (!m_settled.isActive())
            m_settled.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, lookSoon);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, lookSoon);
    // A network drive does not tell of what is changed from another machine.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, lookSoon);
    connect(&m_settled, &QTimer::timeout, this, [this] {
        watch();
        if (hasChanged())
            Q_EMIT changed();
    });
}

void FolderWatch::noteFolder() {
    m_files.clear();
    m_folderState = describeFolder();
}

void FolderWatch::follow(std::vector<SourceFile> files, std::vector<SourceEdit> edits) {
    m_files = std::move(files);
    m_edits = std::move(edits);
    std::erase_if(m_files, [](const SourceFile& file) { return file.name.empty(); });
    // A file may have changed while it was being compiled, and before it was watched.
    m_settled.start();
}

bool FolderWatch::hasChanged() const {
    const auto isUnchanged = [this](const SourceFile& file) { return isAsOnDisk(file); };
    return describeFolder() != m_folderState || !std::ranges::all_of(m_files, isUnchanged);
}

bool FolderWatch::isAsOnDisk(const SourceFile& file) const {
    try {
        const std::filesystem::path path = std::filesystem::path(m_document.folder()) / file.name;
        if (!std::filesystem::is_regular_file(path))
            return false;
        std::string text = splitPlayground(readFile(path, maxPlaygroundBytes)).sourceInPlace;
        return textAfter(m_edits, {file.name, std::move(text)}) == file.text;
    } catch (const std::runtime_error&) {
        return false;
    }
}

QStringList FolderWatch::describeFolder() const {
    QStringList state;
    for (const QFileInfo& file : neighboursOf(m_document))
        state += QString("%1 %2 ").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch()) + file.fileName();
    return state;
}

/// A watch ends when its file is replaced, and only the folder tells when a file comes back.
void FolderWatch::watch() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    if (m_document.path().isEmpty())
        return;
    const QDir folder(qt(m_document.folder()));
    QStringList paths{folder.path()};
    for (const SourceFile& file : m_files) {
        const QFileInfo info(folder, qt(file.name));
        paths << info.filePath() << info.path();
    }
    for (const QFileInfo& file : neighboursOf(m_document).mid(0, mostWatchedNeighbours))
        paths << file.filePath();
    paths.removeDuplicates();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    if (!paths.isEmpty())
        m_watcher.addPaths(paths);
}

} // namespace kp::gui
