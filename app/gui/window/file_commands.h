#pragma once

#include <QObject>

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
struct LeftWork;

/// New, open, save, recent files, unsaved work and samples, with the questions and messages that go with them.
class FileCommands : public QObject {
public:
    FileCommands(Document& document, QWidget* window);

    void fillFileMenu(QMenu& menu);
    QMenu* newMenu() const { return m_newMenu; }
    QMenu* samplesMenu() const { return m_samplesMenu; }
    QAction* openAction() const { return m_open; }
    QAction* saveAction() const { return m_save; }
    /// Messages about the file, to stand above the editor.
    QWidget* notices() const { return m_notices; }

    /// The first of these that there is: `path`, work that was left unsaved, the file that was open last, a sample.
    void openFirstDocument(const QString& path = {});
    /// Asks about unsaved edits first. Returns whether the file is now open.
    bool open(const QString& path);
    /// Offers to save any edits. Returns false where the user wants to go on with them.
    bool mayDiscard();
    /// The same, and edits that the user discards will not come back.
    bool mayClose();
    /// For an end with no time for questions: the edits come back at the next start.
    void keepUnsavedEdits();

private:
    void addResource(QMenu& menu, const Resource& file);
    void fillSamplesMenu();
    void fillRecentMenu(QMenu& menu);
    void fillUnsavedMenu(QMenu& menu);
    void offerLeftWork();
    void askToRecover(const LeftWork& work);
    bool recover(const LeftWork& work);
    void askWhatToOpen();
    bool save();
    bool saveAs();
    void remember();
    QString startFolder() const;

    Document& m_document;
    QWidget* m_window;
    QMenu* m_newMenu;
    QMenu* m_samplesMenu;
    QAction* m_open;
    QAction* m_save;
    Recovery* m_recovery;
    QWidget* m_notices;
    Notice* m_recovered;
    FileWatch* m_watch = nullptr;
};

} // namespace kp::gui
