#include "window_test.h"

#include <QApplication>
#include <QMenu>

namespace kp::gui {
namespace {

class Keyboard : public WindowTest {
protected:
    QString focused() const { return window->focusWidget() ? window->focusWidget()->objectName() : ""; }

    void tabTo(const QString& name, const char* key = "Tab") {
        for (int presses = 0; presses < 12 && focused() != name; ++presses)
            press(key);
        ASSERT_EQ(focused(), name);
    }
};

TEST_F(Keyboard, TabReachesEveryControlAndChangesNothing) {
    tab->runner.pacer().setSpeed(INFINITY);
    run();
    press("Esc");
    QSet<QWidget*> reached;
    do
        press("Tab");
    while (!reached.contains(window->focusWidget()) && (reached += window->focusWidget(), true));
    EXPECT_FALSE(document().isModified());
    for (QWidget* control : window->findChildren<QWidget*>()) {
        if (control->isVisible() && control->isEnabled() && (control->focusPolicy() & Qt::TabFocus) &&
            !control->focusProxy()) {
            EXPECT_TRUE(reached.contains(control))
                << control->metaObject()->className() << ' ' << control->objectName().toStdString();
        }
    }
}

TEST_F(Keyboard, TabIndentsInTheEditor) {
    press("Tab");
    EXPECT_TRUE(textOf("source").startsWith("    //"));
}

TEST_F(Keyboard, GoesFromPaneToPaneAndTabToTab) {
    loadSample("Vector add");
    run();
    press("Ctrl+PgDown");
    EXPECT_EQ(focused(), "setupText");
    press("Ctrl+Tab");
    EXPECT_TRUE(widget("LaunchDock").isAncestorOf(window->focusWidget()));
    press("Ctrl+Tab");
    EXPECT_EQ(focused(), "table");
    EXPECT_TRUE(widget("table").isAncestorOf(&widget("focusRing")));
    press("Ctrl+Tab");
    EXPECT_EQ(focused(), "problems");
    press("Ctrl+PgUp");
    EXPECT_EQ(focused(), "estimatePage");
    press("Ctrl+Tab");
    EXPECT_EQ(focused(), "setupText");
    press("Ctrl+3");
    EXPECT_EQ(focused(), "table");
}

TEST_F(Keyboard, SlidersAndFixesAreWhereTheyAreSeen) {
    waitForCompile();
    press("Ctrl+2");
    tabTo("slider.omega", "Shift+Backtab");
    press("Home");
    EXPECT_EQ(textOf("values.omega"), "1.0");

    type("launch.0.block.1", "64");
    tabTo("fix");
    press("Ctrl+1");
    press("Ctrl+.");
    EXPECT_TRUE(problems().isEmpty());
}

TEST_F(Keyboard, NoTwoEntriesOfAMenuShareALetter) {
    run();
    for (QMenu* menu : window->page().findChildren<QMenu*>()) {
        Q_EMIT menu->aboutToShow();
        QMap<QKeySequence, QString> taken;
        for (const QAction* action : menu->actions()) {
            const QKeySequence letter = QKeySequence::mnemonic(action->text());
            if (action->isVisible() && !letter.isEmpty()) {
                EXPECT_EQ(std::exchange(taken[letter], action->text()), "") << qUtf8Printable(action->text());
            }
        }
    }
}

TEST_F(Keyboard, TheLaunchPanelOfAProgramIsEnteredAtItsArguments) {
    document().load("int main() {}\n//| format = 1\n//| program = true\n");
    waitUntil([this] { return window->page().findChild<QWidget*>("arguments"); }, "the panel");
    press("Ctrl+2");
    EXPECT_EQ(focused(), "arguments");
}

} // namespace
} // namespace kp::gui
