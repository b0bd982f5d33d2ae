#include "editor/builtins.h"
#include "files_test.h"

#include <QApplication>
#include <QHelpEvent>
#include <QInputDialog>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <QtTest/qtestmouse.h>

namespace kp::gui {
namespace {

class Typing : public Files {
protected:
    QString typed(const QString& keys) {
        document().load("");
        typeKeys(source(), keys);
        return source().text();
    }

    QPoint pointOf(const char* text) const {
        const auto offset = static_cast<long>(source().bytes().find(text));
        return QPoint(static_cast<int>(source().SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, offset)),
                      static_cast<int>(source().SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, offset))) +
               QPoint(3, 3);
    }

    QString hoverOver(const char* text) const {
        QHelpEvent hover(QEvent::ToolTip, pointOf(text), source().viewport()->mapToGlobal(pointOf(text)));
        QApplication::sendEvent(source().viewport(), &hover);
        return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
    }

    std::string_view afterCaret() const { return source().bytes().substr(source().caret()); }
};

TEST_F(Typing, MakesNoStaircaseWhetherOrNotClosingBracketsAreTyped) {
    const QString wanted = "__global__ void k(int* a, int n) {\n"
                           "    for (int i = 0; i < n; ++i)\n"
                           "        if (a[i] > 0)\n"
                           "            a[i] = 1;\n"
                           "        else\n"
                           "            a[i] = 2;\n"
                           "    if (n == 0) return;\n"
                           "    while (n > 0) {\n"
                           "        printf(\"(%d\", --n);\n"
                           "    }\n"
                           "    a[0] = 3;\n"
                           "}";
    EXPECT_EQ(typed(QString(wanted).remove(QRegularExpression("(?m)^ +"))), wanted);
    EXPECT_EQ(typed("void f() {\nif (1) {\nf();"), "void f() {\n    if (1) {\n        f();\n    }\n}");
    EXPECT_EQ(typed("void f()\n{\nif (1)\n{\nf();\n}\n}"), "void f()\n{\n    if (1)\n    {\n        f();\n    }\n}");
}

TEST_F(Typing, ClosesBracketsOnlyInCodeAndTakesThemBack) {
    EXPECT_EQ(typed("f(a[1"), "f(a[1])");
    EXPECT_EQ(typed("// (it's \"so"), "// (it's \"so");
    EXPECT_EQ(typed("f("), "f()");
    press("Backspace");
    EXPECT_EQ(source().text(), "f");

    load("g(a);");
    source().goTo(1, 3);
    typeKeys(source(), "f(");
    source().goTo(1, 6);
    typeKeys(source(), ")");
    EXPECT_EQ(source().text(), "g(f(a));\n");
}

TEST_F(Typing, InlineMessagesLeaveTheCaretWhereItIs) {
    std::string text = "__global__ void k() {\n";
    for (int line = 0; line < 60; ++line)
        text += "    int fine" + std::to_string(line) + "[1]; (void)NAME;\n";
    load("#define NAME 0\n" + text + "}\n// here\n");
    source().goTo(64);
    const QPoint before = pointOf("// here");
    ASSERT_TRUE(source().viewport()->rect().contains(before));
    document().editSetup("an option", [](kp::Setup& setup) { setup.defines = {{"fine55", "1"}, {"fine57", "1"}}; });
    waitForCompile();
    ASSERT_NE(annotationOf(source(), 57), "");
    EXPECT_EQ(pointOf("// here"), before);
}

TEST_F(Typing, MovesAndDuplicatesLinesAStepAtATime) {
    load("int a;\nint b;\nint c;\n");
    source().goTo(1);
    press("Alt+Down");
    EXPECT_EQ(source().text(), "int b;\nint a;\nint c;\n");
    press("Ctrl+D");
    EXPECT_EQ(source().text(), "int b;\nint a;\nint a;\nint c;\n");
    source().goTo(4);
    press("Alt+Up");
    EXPECT_EQ(document().source(), "int b;\nint a;\nint c;\nint a;\n");
    press("Ctrl+Z");
    press("Ctrl+Z");
    EXPECT_EQ(source().text(), "int b;\nint a;\nint c;\n");
}

TEST_F(Typing, GoesToALineAndToADefinition) {
    load("__device__ int twice(int x) { return 2 * x; }\n"
         "__global__ void k(int* out) {\n    int x = threadIdx.x;\n    out[x] = twice(x);\n}\n");
    press("Ctrl+L");
    auto* dialog = window->findChild<QInputDialog*>();
    dialog->setIntValue(4);
    dialog->accept();
    EXPECT_TRUE(afterCaret().starts_with("out[x]"));
    press("F12");
    EXPECT_TRUE(afterCaret().starts_with("out) {"));
    QTest::mouseClick(source().viewport(), Qt::LeftButton, Qt::ControlModifier, pointOf("x] ="));
    EXPECT_TRUE(afterCaret().starts_with("x = threadIdx"));
    source().goTo(3, 15);
    press("F12");
    EXPECT_TRUE(contains(textOf("editorNotice"), "threadIdx is part of CUDA"));
}

TEST_F(Typing, CompletesTheSourcesOwnNamesAndRuntimeCalls) {
    EXPECT_EQ(typed("// velvet\nfloat velocity;\nvel\n"), "// velvet\nfloat velocity;\nvelocity");
    EXPECT_EQ(typed("struct P { int mass; };\np.mas\n"), "struct P { int mass; };\np.mass");
    EXPECT_EQ(typed("cudaDeviceSy\n"), "cudaDeviceSynchronize");
}

TEST_F(Typing, HoverExplainsBuiltInsAndShowsOwnDefinitions) {
    load("#define LESS(a, b) a<b\n__global__ void k(int* a) { __syncthreads(); *a = LESS(1, 2); }\n");
    EXPECT_TRUE(contains(hoverOver("__syncthreads"), "Waits until every thread of the block"));
    EXPECT_EQ(hoverOver("LESS(1"), "#define LESS(a, b) a<b");
    for (const char* name : {"threadIdx", "__shared__", "__launch_bounds__", "cudaMemcpy", "cudaError_t", "dim3"})
        EXPECT_TRUE(builtIns().contains(name)) << name;
}

TEST_F(Typing, SignatureHelpFollowsTheArgument) {
    const auto stressed = [this] { return textOf("signature").section("</b>", 0, 0).section('>', -1); };
    typed("__global__ void scale(float* a, int n) {}\nvoid f() {\ncudaMemcpy(to, g(1, 2), ");
    EXPECT_TRUE(widget("signature").isVisible());
    EXPECT_EQ(stressed(), "size_t bytes");
    EXPECT_TRUE(contains(textOf("signature"), "The destination comes first"));
    typeKeys(source(), "4, x);");
    EXPECT_FALSE(widget("signature").isVisible());
    typeKeys(source(), "\nscale<<<1, ");
    EXPECT_EQ(stressed(), "dim3 block");
    typeKeys(source(), "32>>>(a, ");
    EXPECT_EQ(stressed(), "int n");
    press("Esc");
    EXPECT_FALSE(widget("signature").isVisible());
    press("Ctrl+Shift+Space");
    EXPECT_TRUE(widget("signature").isVisible());
}

TEST_F(Typing, FormatsAsOneStepAndInTheFoldersStyle) {
    if (QStandardPaths::findExecutable("clang-format").isEmpty() &&
        QStandardPaths::findExecutable("clang-format-19").isEmpty())
        GTEST_SKIP() << "clang-format is not installed";
    const QString untidy = "// é\n__global__ void k(int*a){\nint i=1;a[i]=i<2;}\n";
    load(untidy.toStdString());
    press("Ctrl+Shift+I");
    waitForText("source", "// é\n__global__ void k(int* a) {\n    int i = 1;\n    a[i] = i < 2;\n}\n");
    press("Ctrl+Z");
    EXPECT_EQ(source().text(), untidy);

    write(".clang-format", "IndentWidth: 3\n");
    window->open(write("own.cu", untidy.toStdString() + "//| format = 1\n"));
    press("Ctrl+Shift+I");
    waitUntil([this] { return source().text(2) == "   int i = 1;\n"; }, "the folder's style");
}

TEST_F(Typing, IndentsAndSaysSoWhereClangFormatIsMissing) {
    load("__global__ void k(int* a) {\nif (a)\n*a=1;\n}\n");
    const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
    qputenv("PATH", folder.path().toUtf8());
    press("Ctrl+Shift+I");
    waitForText("source", "__global__ void k(int* a) {\n    if (a)\n        *a=1;\n}\n");
    EXPECT_TRUE(contains(textOf("editorNotice"), "install the package clang-format"));
}

} // namespace
} // namespace kp::gui
