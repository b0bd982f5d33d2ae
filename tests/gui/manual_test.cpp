#include "manual/manual.h"
#include "window_test.h"

#include <QRegularExpression>
#include <QTextBrowser>

namespace kp::gui {
namespace {

class Manual : public WindowTest {
protected:
    QString shown() const { return find<QTextBrowser>("manualText").toPlainText(); }

    QString helpAt(const char* keys) {
        press(keys);
        press("F1");
        QString text = shown();
        press("Esc");
        return text;
    }
};

TEST_F(Manual, OpensAtThePaneInHandAndGivesTheFocusBack) {
    loadSample("Vector add");
    run();
    EXPECT_TRUE(helpAt("Ctrl+1").startsWith("The editor"));
    EXPECT_FALSE(widget("manual").isVisible());
    EXPECT_TRUE(source().hasFocus());
    EXPECT_TRUE(contains(helpAt("Ctrl+2"), "Every number in the panel is a C expression"));
    EXPECT_LT(widget("manual").geometry().right(), widget("LaunchDock").x());
    EXPECT_TRUE(contains(helpAt("Ctrl+3"), "Looking at buffers"));
}

TEST_F(Manual, OpensAtTheFindingInHand) {
    load("__global__ void k(int* a) {\n    a[threadIdx.x + 5000] = 1;\n}\n//| format = 1\n"
         "//| buffers.a = { type = 'int', shape = 4 }\n//| launch = { kernel = 'k', grid = 1, block = 4, args = ['a'] "
         "}\n");
    run();
    for (const char* keys : {"Ctrl+4", "F8"}) {
        EXPECT_TRUE(contains(helpAt(keys), "The kinds"));
        EXPECT_EQ(find<QTextBrowser>("manualText").extraSelections().value(0).cursor.selectedText(), "out-of-bounds");
    }
}

TEST_F(Manual, IsSearchedAndItsLinksAreFollowed) {
    choose("Manual");
    EXPECT_TRUE(contains(shown(), "Inside a kernel"));
    type("manualSearch", "zzzz");
    press("Return");
    EXPECT_TRUE(widget("manualResults").isVisible());
    enter("manualSearch", "watchdog ESTIMATE");
    EXPECT_TRUE(contains(shown(), "The watchdog estimate"));
    Q_EMIT find<QTextBrowser>("manualText").anchorClicked(QUrl("#what-counts-as-a-race"));
    EXPECT_TRUE(contains(shown(), "What counts as a race"));
    click("manualBack");
    EXPECT_TRUE(contains(shown(), "The watchdog estimate"));
}

TEST(ManualPages, LinkOnlyToSectionsThatAreCompiledIn) {
    const QRegularExpression link(R"(\]\(([\w-]+\.md)?(#[\w-]+)?\))");
    ASSERT_GT(manualSections().size(), 100);
    for (const ManualSection& section : manualSections()) {
        for (const QRegularExpressionMatch& match : link.globalMatch(section.markdown)) {
            const QString topic = (match.captured(1).isEmpty() ? section.page : match.captured(1)) + match.captured(2);
            EXPECT_TRUE(!match.lastCapturedIndex() || findManualSection(topic))
                << section.topic().toStdString() << " links to " << topic.toStdString();
        }
    }
}

} // namespace
} // namespace kp::gui
