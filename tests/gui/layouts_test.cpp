#include "window_test.h"

namespace kp::gui {
namespace {

class Arranging : public WindowTest {
protected:
    Arranging() { loadSample("Vector add"); }

    QString openPanes() const {
        QStringList names;
        for (const char* name : {"source", "LaunchDock", "ResultsDock", "MessagesDock", "WarpDock"}) {
            if (widget(name).isVisible())
                names += QString(name).remove("Dock");
        }
        return names.join(' ');
    }

    long linesInView() const { return source().SendScintilla(CodeEditor::SCI_LINESONSCREEN); }
};

TEST_F(Arranging, FollowsWhatTheUserIsDoing) {
    const long whileWriting = linesInView();
    press("Ctrl+P");
    waitForEnd();
    EXPECT_EQ(openPanes(), "source Launch Messages");
    EXPECT_GT(linesInView(), whileWriting * 3 / 2);
    press("F10");
    waitUntil([this] { return tab->runner.stepperStop(); }, "a stop");
    EXPECT_EQ(openPanes(), "source Results Messages Warp");
    press("Shift+F5");
    waitForEnd();
    run();
    EXPECT_EQ(openPanes(), "source Launch Results Messages");
    EXPECT_EQ(linesInView(), whileWriting);
}

TEST_F(Arranging, AChosenLayoutStaysAndEachKeepsItsChangesInAllTabsAndAtTheNextStart) {
    press("Alt+3");
    run();
    EXPECT_EQ(openPanes(), "source Launch Messages");
    widget("LaunchDock").close();
    press("Alt+1");
    EXPECT_EQ(openPanes(), "source Launch Results Messages");
    press("Ctrl+T");
    widget("ResultsDock").close();
    press("Alt+PgUp");
    EXPECT_EQ(openPanes(), "source Launch Messages");
    restart();
    EXPECT_EQ(openPanes(), "source Launch Messages");
    press("Alt+3");
    EXPECT_EQ(openPanes(), "source Messages");
    choose("Reset the layout");
    EXPECT_EQ(openPanes(), "source Launch Messages");
}

TEST_F(Arranging, OneKeyEnlargesThePaneInHand) {
    run();
    const QSize usual = widget("ResultsDock").size();
    press("Ctrl+3");
    press("F4");
    EXPECT_EQ(openPanes(), "Results");
    EXPECT_EQ(widget("ResultsDock").width(), window->width());
    run();
    EXPECT_EQ(openPanes(), "Results");
    press("F4");
    EXPECT_EQ(widget("ResultsDock").size(), usual);

    press("Ctrl+1");
    press("F4");
    EXPECT_EQ(openPanes(), "source");
    run();
    EXPECT_EQ(openPanes(), "source Launch Results Messages");
    press("F4");
    restart();
    EXPECT_EQ(openPanes(), "source Launch Results Messages");
}

} // namespace
} // namespace kp::gui
