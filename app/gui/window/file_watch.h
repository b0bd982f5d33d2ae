#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>

class QAction;
class QWidget;

namespace kp::gui {

class Document;
class Notice;

/// Notices what other programs do to the document's file. It reloads a document that has no edits, and else says so.
class FileWatch : public QObject {
public:
    FileWatch(Document& document, QWidget* window, std::function<void()> saveAs);

    /// For the caller to put into the window.
    Notice* notice() const { return m_notice; }
    QAction* reloadAction() const { return m_reload; }

private:
    void watch();
    void look();
    void reload();
    void showState();

    Document& m_document;
    std::function<void()> m_saveAs;
    Notice* m_notice;
    QAction* m_reload;
    QFileSystemWatcher m_watcher;
    QTimer m_settled;
};

} // namespace kp::gui
