#include "window/file_commands.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "document/recovery.h"
#include "engine/tab.h"
#include "experiments/exercises/course.h"
#include "model/wording.h"
#include "platform/resources.h"
#include "window/file_watch.h"
#include "window/notice.h"
#include "window/saving.h"
#include "window/workspace.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <map>

namespace kp::gui {
namespace {

constexpr const char* recentKey = "files/recent";
constexpr int mostRecentFiles = 10;

QStringList recentFiles() { return QSettings().value(recentKey).toStringList(); }

/// "samples/forum_problems/a.cu" is in "forum_problems". Empty for a file that lies in samples/ itself.
QString folderOf(const Resource& sample) { return qt(sample.path).section('/', 1, -2); }

QString titleOfFolder(const QString& folder) { return folder.front().toUpper() + folder.mid(1).replace('_', ' '); }

QString describe(const LeftWork& work) {
    return work.name + ", " + QLocale().toString(work.time.toLocalTime(), "d MMM HH:mm");
}

} // namespace

FileCommands::FileCommands(Tab& tab, Workspace& workspace, QWidget* window)
    : QObject(window), m_tab(tab), m_workspace(workspace), m_document(tab.document), m_window(window),
      m_newMenu(new QMenu("&New", window)), m_samplesMenu(new QMenu("&Samples", window)),
      m_open(new QAction(themedIcon("open"), "&Open…", this)), m_save(new QAction(themedIcon("save"), "&Save", this)),
      m_notices(new QWidget(window)), m_unsafe(new Notice("unsafeNotice")), m_recovered(new Notice("recoveryNotice")) {
    auto* column = new QVBoxLayout(m_notices);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_unsafe);
    column->addWidget(m_recovered);
    m_watch = guard(m_document);
    connect(&tab.otherFiles, &OtherFiles::added, this, &FileCommands::guard);
    connect(&m_document, &Document::replaced, m_recovered, &QWidget::hide);

    for (const Resource& skeleton : resourcesUnder("resources/skeletons/"))
        addResource(*m_newMenu, skeleton);
    m_newMenu->actions().front()->setShortcut(QKeySequence::New);
    m_newMenu->addAction("Empty", this, [this] { m_workspace.vacantTab().document.load(""); });
    fillSamplesMenu();
    m_open->setShortcut(QKeySequence::Open);
    m_save->setShortcut(QKeySequence::Save);
    connect(m_open, &QAction::triggered, this, &FileCommands::askWhatToOpen);
    connect(m_save, &QAction::triggered, this, &FileCommands::save);
    connect(&m_document, &Document::replaced, this, &FileCommands::remember);
    connect(&m_document, &Document::saved, this, &FileCommands::remember);
}

FileWatch* FileCommands::guard(Document& file) {
    const Recovery* recovery = m_recoveries[&file] =
        new Recovery(file, &file == &m_document ? nullptr : &m_document, this);
    connect(recovery, &Recovery::failed, m_unsafe, [this](const QString& cause) {
        m_unsafe->warn("Unsaved edits would not survive a crash: " + cause + ". Save often.");
    });
    connect(&file, &Document::saved, m_recovered, &QWidget::hide);
    auto* watch = new FileWatch(file, m_window, [this, &file] { askWhereToSave(file, m_window, startFolder()); });
    m_notices->layout()->addWidget(watch->notice());
    return watch;
}

void FileCommands::warn(const QString& text) { m_recovered->warn(text); }

QString FileCommands::titleOf(const QString& origin) {
    if (origin.isEmpty() || origin.startsWith('/'))
        return QFileInfo(origin).fileName();
    const std::string title =
        parseSetup(splitPlayground(resource(origin.toStdString())).setup.value_or("")).setup.title;
    return title.empty() ? origin : qt(title);
}

void FileCommands::fillFileMenu(QMenu& menu) {
    menu.addMenu(m_newMenu);
    menu.addAction("New &tab", QKeySequence("Ctrl+T"), this, [this] { m_workspace.addTab(); });
    menu.addAction(m_open);
    QMenu* recent = menu.addMenu("Open &recent");
    recent->setObjectName("recentFiles");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
    QMenu* unsaved = menu.addMenu("Recover &unsaved work");
    connect(unsaved, &QMenu::aboutToShow, this, [this, unsaved] { fillUnsavedMenu(*unsaved); });
    menu.addAction(m_watch->reloadAction());
    menu.addSeparator();
    menu.addAction(m_save);
    menu.addAction("Save &as…", QKeySequence("Ctrl+Shift+S"), this, [this] { saveAs(); });
    menu.addAction("Clos&e tab", QKeySequence("Ctrl+W"), this, [this] { m_workspace.closeFrontTab(); });
}

void FileCommands::addResource(QMenu& menu, const Resource& file) {
    // Every tab has these menus, and reading all set-ups anew would hold up the window.
    static std::map<std::string_view, QString> titles;
    QString& title = titles[file.path];
    if (title.isEmpty())
        title = titleOf(qt(file.path));
    menu.addAction(withoutMnemonics(title), this, [this, file] { m_workspace.load(file); });
}

/// Each folder of samples/ is a group. A file beside them joins the one that its name starts with, or else comes first.
void FileCommands::fillSamplesMenu() {
    std::map<QString, std::vector<Resource>> groups;
    for (const Resource& sample : resourcesUnder("samples/")) {
        const QString firstWord = qt(sample.path).section('/', 1).section('_', 0, 0);
        const bool namesFolder = !resourcesUnder("samples/" + firstWord.toStdString() + "/").empty();
        if (sample.path.ends_with(".cu") && !sample.path.starts_with(courseFolder))
            groups[folderOf(sample).isEmpty() && namesFolder ? firstWord : folderOf(sample)].push_back(sample);
    }
    for (const auto& [folder, samples] : groups) {
        QMenu* menu = folder.isEmpty() ? m_samplesMenu : m_samplesMenu->addMenu(titleOfFolder(folder));
        for (const Resource& sample : samples)
            addResource(*menu, sample);
    }
}

void FileCommands::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const QString& path : recentFiles())
        menu.addAction(withoutMnemonics(path), this, [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction("No recent files")->setEnabled(false);
}

void FileCommands::fillUnsavedMenu(QMenu& menu) {
    menu.clear();
    for (const LeftWork& work : Recovery::leftWork()) {
        menu.addAction(withoutMnemonics(describe(work)), this, [this, work] {
            if (!m_workspace.recover(work))
                showError(&m_workspace, "That work has been opened in another window, or is gone.");
        });
    }
    if (menu.isEmpty())
        menu.addAction("Nothing was left unsaved")->setEnabled(false);
}

bool FileCommands::recover(const LeftWork& work) { return recoverInto(m_document, work); }

bool FileCommands::recoverOtherFile(const LeftWork& work) {
    Document& file = m_tab.otherFiles.makeRoomFor(work.path);
    return !file.isEdited() && recoverInto(file, work);
}

bool FileCommands::recoverInto(Document& file, const LeftWork& work) {
    if (!m_recoveries.at(&file)->take(work))
        return false;
    m_recovered->tell("Recovered your unsaved edits: " + describe(work) + ".");
    return true;
}

bool FileCommands::open(const QString& path) { return m_workspace.open(path); }

void FileCommands::forgetUnsavedWork() {
    for (const auto& [file, recovery] : m_recoveries) {
        file->disconnect(recovery);
        recovery->forget();
    }
}

void FileCommands::keepUnsavedEdits() {
    for (const auto& [file, recovery] : m_recoveries)
        recovery->flush();
}

bool FileCommands::hasUnsavedWork() const { return m_document.isModified() || !m_tab.otherFiles.edited().empty(); }

bool FileCommands::mayDiscard() {
    std::vector<std::string> names;
    if (m_document.isModified())
        names.push_back(m_document.displayName().toStdString());
    for (const Document* file : m_tab.otherFiles.edited())
        names.push_back(m_tab.otherFiles.nameOf(*file));
    if (names.empty())
        return true;
    QMessageBox question(QMessageBox::Question, "Kernelpad", "Save the changes to " + qt(listOf(names)) + "?",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::askWhatToOpen() {
    for (const QString& path :
         QFileDialog::getOpenFileNames(m_window, "Open a playground", startFolder(), playgroundFilters))
        open(path);
}

/// A playground whose edits are all in its other files is left alone.
bool FileCommands::save() {
    const std::vector<Document*> others = m_tab.otherFiles.edited();
    if (!std::ranges::all_of(others, [this](Document* file) { return saveTo(*file, m_window, file->path()); }))
        return false;
    if (!others.empty() && !m_document.isModified())
        return true;
    return m_document.path().isEmpty() ? saveAs() : saveTo(m_document, m_window, m_document.path());
}

bool FileCommands::saveAs() { return askWhereToSave(m_document, m_window, startFolder()); }

void FileCommands::remember() {
    const QString& path = m_document.path();
    QStringList recent = recentFiles();
    if (path.isEmpty() || recent.value(0) == path)
        return;
    recent.removeAll(path);
    recent.prepend(path);
    QSettings().setValue(recentKey, recent.mid(0, mostRecentFiles));
}

QString FileCommands::startFolder() const {
    const QStringList recent = recentFiles();
    // Some desktops start programs in the root folder.
    const QString started = QDir::current().isRoot() ? QDir::homePath() : QDir::currentPath();
    return recent.isEmpty() ? started : QFileInfo(recent.front()).path();
}

} // namespace kp::gui
