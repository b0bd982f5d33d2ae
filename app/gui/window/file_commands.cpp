#include "window/file_commands.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "document/document.h"
#include "document/recovery.h"
#include "experiments/exercises/course.h"
#include "platform/resources.h"
#include "window/file_watch.h"
#include "window/notice.h"
#include "window/saving.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <map>

namespace kp::gui {
namespace {

constexpr const char* recentKey = "files/recent";
constexpr const char* lastKey = "files/last";
constexpr int mostRecentFiles = 10;
constexpr std::string_view firstSample = "samples/laplace_sor.cu";

QStringList recentFiles() { return QSettings().value(recentKey).toStringList(); }

/// "samples/forum_problems/a.cu" is in "forum_problems". Empty for a file that lies in samples/ itself.
QString folderOf(const Resource& sample) { return qt(sample.path).section('/', 1, -2); }

QString titleOfFolder(const QString& folder) { return folder.front().toUpper() + folder.mid(1).replace('_', ' '); }

QString describe(const LeftWork& work) {
    return work.name + ", " + QLocale().toString(work.time.toLocalTime(), "d MMM HH:mm");
}

} // namespace

FileCommands::FileCommands(Document& document, QWidget* window)
    : QObject(window), m_document(document), m_window(window), m_newMenu(new QMenu("&New", window)),
      m_samplesMenu(new QMenu("&Samples", window)), m_open(new QAction(themedIcon("open"), "&Open…", this)),
      m_save(new QAction(themedIcon("save"), "&Save", this)), m_recovery(new Recovery(document, this)),
      m_notices(new QWidget(window)), m_recovered(new Notice("recoveryNotice")) {
    auto* unsafe = new Notice("unsafeNotice");
    m_watch = new FileWatch(document, window, [this] { saveAs(); });
    auto* column = new QVBoxLayout(m_notices);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (Notice* notice : {unsafe, m_recovered, m_watch->notice()})
        column->addWidget(notice);
    connect(m_recovery, &Recovery::failed, unsafe, [unsafe](const QString& cause) {
        unsafe->warn("Unsaved edits would not survive a crash: " + cause + ". Save often.");
    });
    connect(&document, &Document::replaced, m_recovered, &QWidget::hide);
    connect(&document, &Document::saved, m_recovered, &QWidget::hide);

    for (const Resource& skeleton : resourcesUnder("resources/skeletons/"))
        addResource(*m_newMenu, skeleton);
    m_newMenu->actions().front()->setShortcut(QKeySequence::New);
    m_newMenu->addAction("Empty", this, [this] {
        if (mayDiscard())
            m_document.load("");
    });
    fillSamplesMenu();
    m_open->setShortcut(QKeySequence::Open);
    m_save->setShortcut(QKeySequence::Save);
    connect(m_open, &QAction::triggered, this, &FileCommands::askWhatToOpen);
    connect(m_save, &QAction::triggered, this, &FileCommands::save);
    connect(&document, &Document::replaced, this, &FileCommands::remember);
    connect(&document, &Document::saved, this, &FileCommands::remember);
}

void FileCommands::fillFileMenu(QMenu& menu) {
    menu.addMenu(m_newMenu);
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
}

void FileCommands::addResource(QMenu& menu, const Resource& file) {
    const std::string title = parseSetup(splitPlayground(file.text).setup.value_or("")).setup.title;
    menu.addAction(withoutMnemonics(qt(title.empty() ? file.path : title)), this, [this, file] {
        if (mayDiscard())
            m_document.load(file.text);
    });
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
    for (const LeftWork& work : Recovery::leftWork())
        menu.addAction(withoutMnemonics(describe(work)), this, [this, work] { askToRecover(work); });
    if (menu.isEmpty())
        menu.addAction("Nothing was left unsaved")->setEnabled(false);
}

void FileCommands::askToRecover(const LeftWork& work) {
    if (mayDiscard() && !recover(work))
        showError(m_window, "That work has been opened in another window, or is gone.");
}

bool FileCommands::recover(const LeftWork& work) {
    if (!m_recovery->take(work))
        return false;
    const std::size_t more = Recovery::leftWork().size();
    m_recovered->tell("Recovered your unsaved edits: " + describe(work) + "." +
                      (more > 0 ? QString(" File → Recover unsaved work has %1 more.").arg(more) : ""));
    return true;
}

void FileCommands::offerLeftWork() {
    const std::vector<LeftWork> left = Recovery::leftWork();
    if (!left.empty() && m_recovered->isHidden()) {
        m_recovered->tell("Earlier work was left unsaved: " + describe(left.front()) + ".",
                          {{"Recover it", [this, work = left.front()] { askToRecover(work); }}});
    }
}

void FileCommands::openFirstDocument(const QString& path) {
    if (!path.isEmpty() && open(path)) {
        offerLeftWork();
        return;
    }
    if (std::ranges::any_of(Recovery::leftWork(), [this](const LeftWork& work) { return recover(work); }))
        return;
    try {
        if (const QString last = QSettings().value(lastKey).toString(); !last.isEmpty()) {
            m_document.open(last);
            return;
        }
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): nobody asked for that file, so the sample will do.
    }
    m_document.load(resource(firstSample));
}

bool FileCommands::open(const QString& path) {
    if (!mayDiscard())
        return false;
    for (const LeftWork& work : Recovery::leftWork()) {
        if (isSameFile(work.path, path) && recover(work))
            return true;
    }
    try {
        m_document.open(path);
        return true;
    } catch (const InputError& error) {
        showError(m_window, path + " cannot be opened: " + error.what());
        return false;
    }
}

bool FileCommands::mayClose() {
    if (!mayDiscard())
        return false;
    m_document.disconnect(m_recovery);
    m_recovery->forget();
    return true;
}

void FileCommands::keepUnsavedEdits() { m_recovery->flush(); }

bool FileCommands::mayDiscard() {
    if (!m_document.isModified())
        return true;
    QMessageBox question(QMessageBox::Question, "Kernelpad", "Save the changes to " + m_document.displayName() + "?",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::askWhatToOpen() {
    const QString path = QFileDialog::getOpenFileName(m_window, "Open a playground", startFolder(), playgroundFilters);
    if (!path.isEmpty())
        open(path);
}

bool FileCommands::save() {
    return m_document.path().isEmpty() ? saveAs() : saveTo(m_document, m_window, m_document.path());
}

bool FileCommands::saveAs() { return askWhereToSave(m_document, m_window, startFolder()); }

void FileCommands::remember() {
    const QString& path = m_document.path();
    QSettings settings;
    settings.setValue(lastKey, path);
    if (path.isEmpty())
        return;
    QStringList recent = recentFiles();
    recent.removeAll(path);
    recent.prepend(path);
    settings.setValue(recentKey, recent.mid(0, mostRecentFiles));
}

QString FileCommands::startFolder() const {
    const QStringList recent = recentFiles();
    return recent.isEmpty() ? QDir::homePath() : QFileInfo(recent.front()).path();
}

} // namespace kp::gui
