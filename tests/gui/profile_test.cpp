#include "window_test.h"

#include <QTabBar>
#include <QTest>

namespace kp::gui {
namespace {

class Profiling : public WindowTest {
protected:
    Profiling() { loadSample("5.2 Bank conflicts"); }

    void profile() {
        press("Ctrl+P");
        waitForEnd();
    }

    int lineWith(const QString& text) const {
        return static_cast<int>(source().text().left(source().text().indexOf(text)).count('\n'));
    }

    QString gutterAt(const QString& text) const {
        std::array<char, 100> gutter{};
        source().SendScintilla(CodeEditor::SCI_MARGINGETTEXT, static_cast<unsigned long>(lineWith(text)),
                               static_cast<void*>(gutter.data()));
        return gutter.data();
    }

    void clickGutterAt(const QString& text) const {
        int x = 4;
        for (int margin = 0; margin < CodeEditor::ProfileMargin; ++margin)
            x += source().marginWidth(margin);
        const int line = lineWith(text);
        source().ensureLineVisible(line);
        const long y = source().SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL,
                                              static_cast<long>(source().positionFromLineIndex(line, 0)));
        QTest::mouseClick(source().viewport(), Qt::LeftButton, {}, {x, static_cast<int>(y) + 4});
    }
};

TEST_F(Profiling, LeadsFromABankConflictToItsCure) {
    profile();
    EXPECT_TRUE(contains(gutterAt("= tile[tx][ty]"), "32× wavefronts"));
    EXPECT_TRUE(contains(textOf("profileCost"), "32 wavefronts where 1 would do"));
    EXPECT_TRUE(widget("requestPicture").isVisible());
    find<QTabBar>("profileAccesses").setCurrentIndex(1);
    EXPECT_TRUE(contains(textOf("profileCost"), "4 sectors, as few as can be"));

    retype(source(), "[TILE][TILE]", "[TILE][TILE + 1]");
    EXPECT_EQ(source().marginWidth(CodeEditor::ProfileMargin), 0);
    EXPECT_TRUE(contains(textOf("profileCounters"), "has changed"));
    profile();
    EXPECT_FALSE(gutterAt("= tile[tx][ty]").contains("×"));
    clickGutterAt("= tile[tx][ty]");
    EXPECT_TRUE(contains(textOf("profileCounters"), "2,048 shared requests, 2,048 wavefronts"));
    EXPECT_TRUE(contains(textOf("profileCost"), "1 wavefront, as few as can be"));
}

TEST_F(Profiling, GoesAwayWithAPlainRun) {
    profile();
    clickGutterAt("__syncthreads");
    EXPECT_TRUE(contains(textOf("profileCounters"), "2,048 instructions, 32 of 32 lanes active"));
    EXPECT_FALSE(widget("requestPicture").isVisible());
    run();
    EXPECT_EQ(source().marginWidth(CodeEditor::ProfileMargin), 0);
    EXPECT_TRUE(widget("problems").isVisible());
}

} // namespace
} // namespace kp::gui
