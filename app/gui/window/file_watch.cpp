#include "window/file_watch.h"

#include "document/document.h"
#include "window/notice.h"

#include <QAction>
#include <QApplication>
#include <QFileInfo>

namespace kp::gui {

FileWatch::FileWatch(Document& document, QWidget* window, std::function<void()> saveAs)
    : QObject(window), m_document(document), m_saveAs(std::move(saveAs)), m_notice(new Notice("fileNotice")),
      m_reload(new QAction("Re&load from disk", this)) {
    // Other programs save in several steps.
    m_settled.setSingleShot(true);
    m_settled.setInterval(200);
    const auto lookSoon = [this] {
        if (!m_settled.isActive())
            m_settled.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settled, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, lookSoon);
    // A network drive does not tell of what is changed from another machine.
    connect(qApp, &QApplication::applicationStateChanged, this, lookSoon);
    connect(&m_settled, &QTimer::timeout, this, &FileWatch::look);
    connect(m_reload, &QAction::triggered, this, &FileWatch::reload);
    for (const auto signal : {&Document::replaced, &Document::saved, &Document::fileStateChanged})
        connect(&document, signal, this, &FileWatch::showState);
    showState();
}

/// A watch ends when its file is replaced, and only the folder tells when a file comes back.
void FileWatch::watch() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    if (m_document.path().isEmpty())
        return;
    for (const QString& path : {m_document.path(), QFileInfo(m_document.path()).path()}) {
        if (QFileInfo::exists(path))
            m_watcher.addPath(path);
    }
}

void FileWatch::look() {
    // What a question is about must not change while it is asked.
    if (QApplication::activeModalWidget()) {
        m_settled.start();
        return;
    }
    watch();
    if (m_document.lookAtFile() == FileState::Changed && !m_document.isEdited())
        reload();
}

void FileWatch::reload() {
    const QString name = m_document.displayName();
    try {
        m_document.reload();
        m_notice->tell("Loaded " + name + " as it now is on disk. Undo brings back what was here.");
    } catch (const InputError& error) {
        m_notice->warn(name + " has changed on disk, and cannot be loaded: " + error.what() + ".",
                       {{"Save as…", m_saveAs}});
    }
}

void FileWatch::showState() {
    watch();
    m_reload->setEnabled(!m_document.path().isEmpty());
    const QString name = m_document.displayName();
    switch (m_document.fileState()) {
    case FileState::AsSaved: m_notice->hide(); break;
    case FileState::Gone: m_notice->warn(name + " has been deleted or moved. Saving writes it again."); break;
    case FileState::Changed:
        m_notice->warn(name + " has changed on disk, and you have unsaved edits.",
                       {{"Load that version", [this] { reload(); }}, {"Save mine as…", m_saveAs}});
        break;
    }
}

} // namespace kp::gui
