#include "appearance/theme.h"
#include "window_test.h"

#include <Qsci/qscilexercpp.h>

namespace kp::gui {
namespace {

class Editor : public WindowTest {
protected:
    int cursorLine() const {
        int line = 0, index = 0;
        source().getCursorPosition(&line, &index);
        return line + 1;
    }

    long positionOf(const char* word) const { return source().text().toUtf8().indexOf(word); }
    long styleOf(const char* word) const {
        source().recolor();
        return source().SendScintilla(CodeEditor::SCI_GETSTYLEAT, positionOf(word));
    }
    bool hasSquiggle(const char* word) const {
        return source().SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::ErrorSquiggle, positionOf(word)) !=
               0;
    }
};

TEST_F(Editor, ACompileErrorIsListedMarkedAndClickable) {
    loadSample("Vector add");
    retype(source(), "b[i];", "nowhere[i];");
    waitForCompile();
    ASSERT_EQ(problems().size(), 1);
    EXPECT_TRUE(contains(problems().front(), "Line 8: "));
    EXPECT_TRUE(contains(annotationOf(source(), 7), "nowhere"));
    EXPECT_TRUE(hasSquiggle("nowhere"));
    EXPECT_FALSE(hasSquiggle("blockDim"));

    source().setCursorPosition(0, 0);
    clickProblem(0);
    EXPECT_EQ(cursorLine(), 8);
    run();
    EXPECT_TRUE(contains(textOf("status"), "Not run"));

    press("Ctrl+Z");
    waitForCompile();
    EXPECT_EQ(problems().join('\n'), "");
    EXPECT_EQ(annotationOf(source(), 7), "");
    EXPECT_FALSE(document().isModified());
}

TEST_F(Editor, AnOutdatedSlowCompileGivesWayToTheLatest) {
    document().load(
        "__global__ void k(float* a) {\n#pragma unroll\nfor (int i = 0; i < 5000; ++i) a[i] = sinf(a[i + 1]);\n}");
    tab->liveCheck.compileNow();
    load("__global__ void quick() {}");
    EXPECT_EQ(textOf("launch.0.kernel"), "quick");
    EXPECT_EQ(problems().join('\n'), "");
}

TEST_F(Editor, HighlightsCudaOnBothSidesOfAnIf) {
    load("#ifdef FROM_THE_SETUP\n__global__ void k(float4* a) { a[threadIdx.x].x = 1; }\n#endif\n");
    EXPECT_EQ(styleOf("__global__"), QsciLexerCPP::Keyword);
    EXPECT_EQ(styleOf("float4"), QsciLexerCPP::GlobalClass);
    EXPECT_EQ(styleOf("threadIdx"), QsciLexerCPP::KeywordSet2);
}

TEST_F(Editor, IndentsAndCompletesBuiltIns) {
    load("");
    typeKeys(source(), "__global__ void k() {\n__syncw");
    ASSERT_TRUE(source().isListActive());
    typeKeys(source(), "\n();\n}");
    EXPECT_EQ(source().text(), "__global__ void k() {\n    __syncwarp();\n}");
}

TEST_F(Editor, CompletionNeverSwallowsAnEnterAfterProseOrAWholeWord) {
    load("");
    typeKeys(source(), "// one thread\nfalse\n");
    EXPECT_EQ(source().text(), "// one thread\nfalse\n");
}

TEST_F(Editor, MatchesBraces) {
    load("__global__ void k() { { } }");
    EXPECT_EQ(source().braceMatching(), CodeEditor::SloppyBraceMatch);
    source().recolor();
    source().setCursorPosition(0, 21);
    source().selectToMatchingBrace();
    EXPECT_TRUE(contains(source().selectedText(), " { } "));
}

TEST_F(Editor, TogglesCommentsAsOneStep) {
    const QString plain = "  int a; // é\n\n    int b;\nint c;\n";
    load(plain.toStdString());
    source().setSelection(0, 0, 3, 0);
    press("Ctrl+/");
    const QString commented = "  // int a; // é\n\n  //   int b;\nint c;\n";
    EXPECT_EQ(source().text(), commented);
    press("Ctrl+/");
    EXPECT_EQ(source().text(), plain);
    press("Ctrl+Z");
    EXPECT_EQ(source().text(), commented);
}

TEST_F(Editor, FindsAndReplaces) {
    load("// é\nint a;\nint b = a + a;\n");
    press("Ctrl+H");
    type("find", "a");
    EXPECT_EQ(cursorLine(), 2);
    press("Return");
    EXPECT_EQ(cursorLine(), 3);
    type("replacement", "aa");
    click("replaceAll");
    EXPECT_EQ(source().text(), "// é\nint aa;\nint b = aa + aa;\n");
    press("Ctrl+Z");
    EXPECT_EQ(source().text(), "// é\nint a;\nint b = a + a;\n");
    type("find", "absent");
    EXPECT_EQ(severityOf("find"), "error");
}

TEST_F(Editor, UndoKeepsCharactersWhole) {
    load("// ä×\n");
    document().editSource("// ö÷\n");
    EXPECT_EQ(source().text(), "// ö÷\n");
    press("Ctrl+Z");
    EXPECT_EQ(source().text(), "// ä×\n");
}

TEST_F(Editor, ALayoutWithWhichTheWindowDidNotComeUpIsPassedOver) {
    choose("Messages");
    restart();
    ASSERT_FALSE(widget("MessagesDock").isVisible());
    // A window that has only just been made leaves the settings as one that crashes at that moment does.
    window.reset();
    const Workspace starting(*services);
    Workspace next(*services);
    next.show();
    next.openFirstTabs();
    EXPECT_TRUE(next.findChild<QWidget*>("MessagesDock")->isVisible());
}

TEST_F(Editor, ThemeZoomAndLayoutAreRemembered) {
    const int lineHeight = source().textHeight(0);
    choose("Dark");
    EXPECT_EQ(source().lexer()->paper(QsciLexerCPP::Default), colours().base);
    press("Ctrl+=");
    press("Ctrl+=");
    choose("Messages");
    restart();
    EXPECT_LT(source().lexer()->paper(QsciLexerCPP::Default).lightness(), 64);
    EXPECT_GT(source().textHeight(0), lineHeight);
    EXPECT_FALSE(widget("MessagesDock").isVisible());
    choose("Reset the layout");
    EXPECT_TRUE(widget("MessagesDock").isVisible());
}

} // namespace
} // namespace kp::gui
