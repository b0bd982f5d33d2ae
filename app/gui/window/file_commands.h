#pragma once

#include <QObject>
#include <map>

class QAction;
class QMenu;
class QWidget;

namespace kp {
struct Resource;
}

namespace kp::gui {

class Document;
class FileWatch;
class Notice;
class Recovery;
class Workspace;
struct LeftWork;
struct Tab;

/// A tab's new, open, save, recent files, unsaved work and samples, with the questions and messages that go with them.
class FileCommands : public QObject {
public:
    FileCommands(Tab& tab, Workspace& workspace, QWidget* window);

    /// What a tab is called that has not yet opened its entry of StoredTabs::origins.
    static QString titleOf(const QString& origin);

    void fillFileMenu(QMenu& menu);
    QMenu* newMenu() const { return m_newMenu; }
    QMenu* samplesMenu() const { return m_samplesMenu; }
    QAction* openAction() const { return m_open; }
    QAction* saveAction() const { return m_save; }
    /// Messages about the file, to stand above the editor.
    QWidget* notices() const { return m_notices; }

    void warn(const QString& text);

    /// As Workspace::open(), so perhaps in another tab.
    bool open(const QString& path);
    /// These put the work into this tab, and return false where they cannot.
    bool recover(const LeftWork& work);
    bool recoverOtherFile(const LeftWork& work);

    /// In the playground or one of its other files.
    bool hasUnsavedWork() const;
    /// Offers to save any edits. Returns false where the user wants to go on with them.
    bool mayDiscard();
    /// For a tab that is closing: its edits will not come back.
    void forgetUnsavedWork();
    /// For an end with no time for questions: the edits come back at the next start.
    void keepUnsavedEdits();

private:
    void addResource(QMenu& menu, const Resource& file);
    void fillSamplesMenu();
    void fillRecentMenu(QMenu& menu);
    void fillUnsavedMenu(QMenu& menu);
    /// Keeps a record of the file's unsaved edits, and notices what other programs do to it.
    FileWatch* guard(Document& file);
    bool recoverInto(Document& file, const LeftWork& work);
    void askWhatToOpen();
    bool save();
    bool saveAs();
    void remember();
    QString startFolder() const;

    Tab& m_tab;
    Workspace& m_workspace;
    Document& m_document;
    QWidget* m_window;
    QMenu* m_newMenu;
    QMenu* m_samplesMenu;
    QAction* m_open;
    QAction* m_save;
    std::map<Document*, Recovery*> m_recoveries;
    QWidget* m_notices;
    Notice* m_unsafe;
    Notice* m_recovered;
    FileWatch* m_watch = nullptr;
};

} // namespace kp::gui
