#pragma once

#include "editor/code_editor.h"
#include "engine/tab.h"
#include "window/main_window.h"
#include "window/workspace.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name, to show the text.
inline void PrintTo(const QString& text, std::ostream* out) { *out << text.toStdString(); }

namespace kp::gui {

testing::AssertionResult contains(const QString& text, const QString& part);
/// The message under a line. QScintilla 2.14's own annotation() returns bytes that it never set.
QString annotationOf(const CodeEditor& editor, int line);

/// The real window with real workers, and the things that a user does to it. Widgets go by their object names, which
/// in the panel are the set-up's fields. A step that cannot be taken throws, which fails the test.
class WindowTest : public testing::Test {
protected:
    WindowTest();
    ~WindowTest() override;

    /// Closes the window and opens another, with the same settings and perhaps a FILE.
    void restart(const QString& path = {});

    /// Processes events until the condition holds. The limit only keeps a failure from hanging.
    static void waitUntil(const std::function<bool()>& condition, const char* what);
    /// Until a label starts with `text`.
    void waitForText(const QString& name, const QString& text);
    void waitForCompile();
    /// Loads a playground for the simulator.
    void load(std::string_view text);
    void loadSample(const QString& title);
    /// Presses F5, and waits for the end.
    void run();
    /// Returns once it has reported progress.
    void startLongKernel();
    void waitForEnd();

    template <class Widget> Widget& find(const QString& name) const { return dynamic_cast<Widget&>(widget(name)); }
    QWidget& widget(const QString& name) const;
    CodeEditor& source() const { return find<CodeEditor>("source"); }
    CodeEditor& setupText() const { return find<CodeEditor>("setupText"); }

    void click(const QString& name);
    /// Replaces a field's text, key by key.
    void type(const QString& name, const QString& text);
    /// The same, and Enter.
    void enter(const QString& name, const QString& text);
    static void typeKeys(QWidget& target, const QString& text);
    /// Sends a shortcut to whatever has the focus.
    void press(const char* keys);
    /// Selects the first `before` in an editor, and types over it.
    static void retype(CodeEditor& editor, const QString& before, const QString& after);
    /// Triggers the menu entry with this text, of the window or of the widget with this name.
    void choose(const QString& text, const QString& owner = {});
    /// Picks the first entry of a combo box that has this in its text.
    void pick(const QString& name, const QString& part);
    /// Answers the next message box with a QMessageBox::StandardButton, and puts its text into `dialogText`.
    void answerNextDialog(int button);

    /// Of a label, a field or an editor.
    QString textOf(const QString& name) const;
    QString severityOf(const QString& name) const;
    /// The visible labels of the launch panel, a line each.
    QString panelText() const;
    QStringList problems() const;
    void clickProblem(int row);
    /// Shows the table, and waits for the cell. A 1-D buffer counts as rows of ten, also where the table is narrower.
    QString cell(int row, int column);

    Document& document() const { return tab->document; }
    const kp::Setup& playground() const { return tab->document.setup(); }

    /// It outlasts any test, but ends by itself within a minute on a GPU, which others may be sharing.
    static constexpr const char* longKernel =
        "__global__ void spin(volatile int* out) { for (int turn = 0; turn < 100000000 && out[0] >= 0; ++turn) {} }";

    QTemporaryDir folder;
    QString dialogText;
    std::unique_ptr<Services> services;
    Tab* tab = nullptr; ///< The one in front, whose widgets are the ones that are found.
    std::unique_ptr<Workspace> window;
};

} // namespace kp::gui
