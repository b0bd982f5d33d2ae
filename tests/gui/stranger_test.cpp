#include "window_test.h"

#include <QAbstractItemView>
#include <QAction>
#include <QLabel>
#include <QTextDocument>

namespace kp::gui {
namespace {

using Stranger = WindowTest;

/// All that Qt would draw as rich text: tool tips, and labels that allow it.
QStringList richTextsIn(const QWidget& window) {
    QStringList texts;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        texts << widget->toolTip();
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->textFormat() != Qt::PlainText)
            texts << label->text();
        const auto* view = qobject_cast<const QAbstractItemView*>(widget);
        const QAbstractItemModel* model = view ? view->model() : nullptr;
        for (int row = 0; model && row < model->rowCount(); ++row) {
            for (int column = 0; !model->inherits("QAbstractListModel") && column < model->columnCount(); ++column)
                texts << model->index(row, column).data(Qt::ToolTipRole).toString();
        }
    }
    for (const QAction* action : window.findChildren<QAction*>())
        texts << action->toolTip();
    texts.removeIf([](const QString& text) { return !Qt::mightBeRichText(text); });
    return texts;
}

TEST_F(Stranger, MarkupInAPlaygroundIsShownAsItIsWritten) {
    const std::string sound = R"(#warning <blink>
struct blink {};
template <class T> __global__ void k(int* a) { printf("<blink>"); assert(!"<blink>"); }
//| format = 1
//| title = "<blink>"
//| "<blink>" = 1
//| values.n = "1 /* <blink> */"
//| guesses."values.n" = { is = "1 /* <blink> */", why = "<blink>" }
//| buffers.a = { type = "int", shape = "n", init = 0 }
//| launch = [{ kernel = "k<blink>", grid = 1, block = 1, args = ["a"] }]
)";
    load(sound);
    run();
    EXPECT_TRUE(contains(problems().join('\n'), "<blink>"));
    EXPECT_EQ(richTextsIn(*window).filter("<blink>").join('\n'), "");

    load(sound + R"(//| values."<blink>" = "<blink>"
//| defines."<blink>" = 1
//| options = ["<blink>"]
//| device = "<blink>"
//| buffers."<blink>" = { type = "<blink>", shape = 1, file = "<blink>" }
//| textures."<blink>" = { buffer = "<blink>" }
//| loop.watch = "<blink>"
)");
    waitForCompile();
    EXPECT_TRUE(contains(panelText(), "<blink>"));
    EXPECT_EQ(richTextsIn(*window).filter("<blink>").join('\n'), "");
}

} // namespace
} // namespace kp::gui
