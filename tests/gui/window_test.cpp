#include "window_test.h"

#include "document/recovery.h"
#include "exercise/kept_work.h"
#include "results/buffer_model.h"
#include "window/file_commands.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QTableView>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

namespace kp::gui {
namespace {

/// Lets queued work and deletions happen, as they would between two of a user's actions.
void settle() {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QCoreApplication::processEvents();
}

} // namespace

QString annotationOf(const CodeEditor& editor, int line) {
    const auto place = static_cast<unsigned long>(line);
    QByteArray text(editor.SendScintilla(CodeEditor::SCI_ANNOTATIONGETTEXT, place, static_cast<void*>(nullptr)), '\0');
    editor.SendScintilla(CodeEditor::SCI_ANNOTATIONGETTEXT, place, static_cast<void*>(text.data()));
    return QString::fromUtf8(text);
}

testing::AssertionResult contains(const QString& text, const QString& part) {
    return testing::AssertionResult(text.contains(part)) << "the text is: " << text.toStdString();
}

WindowTest::WindowTest() {
    QSettings().clear();
    QDir(Recovery::folder()).removeRecursively();
    QDir(folderOfKeptWork()).removeRecursively();
    restart();
}

WindowTest::~WindowTest() = default;

void WindowTest::restart(const QString& path) {
    if (window)
        window->close();
    window.reset();
    restoreTheme();
    services = std::make_unique<Services>(WorkerClient::defaultProgram());
    window = std::make_unique<Workspace>(*services);
    QObject::connect(window.get(), &Workspace::frontChanged, window.get(), [this] { tab = &window->tab(); });
    window->resize(1366, 768);
    window->show();
    window->openFirstTabs(path);
    tab->devices.choose("sim:h100");
    waitUntil([this] { return window->isActiveWindow(); }, "the window");
}

void WindowTest::waitUntil(const std::function<bool()>& condition, const char* what) {
    if (!QTest::qWaitFor(condition, 60'000))
        throw std::runtime_error(std::string("waited in vain for ") + what);
    settle();
}

void WindowTest::waitForText(const QString& name, const QString& text) {
    waitUntil([&] { return textOf(name).startsWith(text); }, qUtf8Printable(text));
}

void WindowTest::waitForCompile() {
    waitUntil([this] { return tab->devices.all().isSettled() && tab->liveCheck.isCurrent(); }, "the compiler");
}

void WindowTest::load(std::string_view text) {
    document().load(text);
    waitForCompile();
}

void WindowTest::loadSample(const QString& title) {
    choose(title);
    waitForCompile();
}

void WindowTest::run() {
    press("F5");
    waitForEnd();
}

void WindowTest::startLongKernel() {
    load(longKernel);
    press("Ctrl+Return");
    waitForText("status", "Running · ");
}

void WindowTest::waitForEnd() {
    waitUntil([this] { return tab->runner.state() == Runner::State::Idle; }, "the run");
}

QWidget& WindowTest::widget(const QString& name) const {
    settle();
    auto* found = window->page().findChild<QWidget*>(name);
    found = found ? found : window->findChild<QWidget*>(name);
    if (!found)
        throw std::runtime_error("there is no widget " + name.toStdString());
    return *found;
}

void WindowTest::click(const QString& name) {
    QWidget& target = widget(name);
    if (!target.isVisible())
        throw std::runtime_error(name.toStdString() + " is hidden");
    QTest::mouseClick(&target, Qt::LeftButton);
    settle();
}

void WindowTest::type(const QString& name, const QString& text) {
    widget(name).setFocus(); // Leaving the field before may make the rows anew.
    auto& field = find<QLineEdit>(name);
    field.setFocus();
    field.selectAll();
    if (text.isEmpty())
        QTest::keyClick(&field, Qt::Key_Backspace);
    typeKeys(field, text);
}

void WindowTest::enter(const QString& name, const QString& text) { type(name, text + '\n'); }

void WindowTest::typeKeys(QWidget& target, const QString& text) {
    for (const QChar character : text) {
        if (character == '\n')
            QTest::keyClick(&target, Qt::Key_Return);
        else
            QTest::keyClick(&target, character.toLatin1());
    }
    settle();
}

void WindowTest::press(const char* keys) {
    window->activateWindow();
    waitUntil([this] { return window->isActiveWindow(); }, "the window");
    const QKeyCombination combination = QKeySequence(keys)[0];
    QTest::keyClick(window->windowHandle(), combination.key(), combination.keyboardModifiers());
    settle();
}

void WindowTest::retype(CodeEditor& editor, const QString& before, const QString& after) {
    editor.setFocus();
    editor.beginGesture();
    if (!editor.findFirst(before, false, true, false, false, true, 0, 0))
        throw std::runtime_error("the editor has no " + before.toStdString());
    typeKeys(editor, after);
    editor.cancelList();
}

void WindowTest::choose(const QString& text, const QString& owner) {
    for (QMenu* menu : (owner.isEmpty() ? window->page() : widget(owner)).findChildren<QMenu*>()) {
        Q_EMIT menu->aboutToShow();
        for (QAction* action : menu->actions()) {
            if (action->text().remove('&').section('\t', 0, 0) == text) {
                action->trigger();
                settle();
                return;
            }
        }
    }
    throw std::runtime_error("no menu has " + text.toStdString());
}

void WindowTest::pick(const QString& name, const QString& part) {
    auto& box = find<QComboBox>(name);
    const int index = box.findText(part, Qt::MatchContains);
    if (index < 0)
        throw std::runtime_error(name.toStdString() + " does not offer " + part.toStdString());
    while (box.currentIndex() != index)
        QTest::keyClick(&box, box.currentIndex() < index ? Qt::Key_Down : Qt::Key_Up);
    settle();
}

void WindowTest::answerNextDialog(int button) {
    auto* watch = new QTimer(window.get());
    QObject::connect(watch, &QTimer::timeout, watch, [this, watch, button] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            watch->stop();
            dialogText = box->text();
            box->button(static_cast<QMessageBox::StandardButton>(button))->click();
        }
    });
    watch->start(5);
}

QString WindowTest::textOf(const QString& name) const {
    QWidget& target = widget(name);
    if (const auto* editor = dynamic_cast<CodeEditor*>(&target))
        return editor->text();
    return target.property(target.inherits("QPlainTextEdit") ? "plainText" : "text").toString();
}

QString WindowTest::severityOf(const QString& name) const { return widget(name).property("severity").toString(); }

QString WindowTest::panelText() const {
    QStringList lines;
    for (const QLabel* label : widget("LaunchDock").findChildren<QLabel*>()) {
        if (label->isVisible())
            lines += label->text();
    }
    return lines.join('\n');
}

QStringList WindowTest::problems() const {
    const auto& list = find<QListWidget>("problems");
    QStringList texts;
    for (int row = 0; row < list.count(); ++row) {
        if (list.item(row)->flags() & Qt::ItemIsEnabled)
            texts += list.item(row)->text();
    }
    return texts;
}

void WindowTest::clickProblem(int row) {
    const auto& list = find<QListWidget>("problems");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
    settle();
}

QString WindowTest::cell(int row, int column) {
    click("showTable");
    const auto& model = dynamic_cast<const BufferModel&>(*find<QTableView>("table").model());
    const auto index = [&] {
        const bool isNarrow = model.slice().isFolded() && model.columnCount() == 5;
        return isNarrow ? model.index(2 * row + column / 5, column % 5) : model.index(row, column);
    };
    waitUntil([&] { return index().data(BufferModel::isCurrentRole).toBool(); }, "a cell");
    return index().data(BufferModel::exactRole).toString();
}

} // namespace kp::gui
