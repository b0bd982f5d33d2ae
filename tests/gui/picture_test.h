#pragma once

#include "results/picture_view.h"
#include "window_test.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QTimer>
#include <QtTest/qtestmouse.h>

namespace kp::gui {

/// The window, and what a user does to the picture of a buffer.
class PictureTest : public WindowTest {
protected:
    PictureView& shown(const QString& name = "heatMap") {
        auto& view = find<PictureView>(name);
        waitUntil([&] { return view.isVisible() && view.isCurrent(); }, "the picture");
        return view;
    }

    QPoint centreOf(std::int64_t row, std::int64_t column) {
        return shown().areaOf(shown().slice().regionBetween({row, column}, {row, column})).center().toPoint();
    }

    /// Drags the left button through these cells of the heat map.
    void drag(const std::vector<Spot>& path) {
        QList<QPoint> points;
        for (const Spot& spot : path)
            points += centreOf(spot.row, spot.column);
        QWidget& map = shown();
        QTest::mousePress(&map, Qt::LeftButton, {}, points.front());
        for (const QPoint& point : points)
            QTest::mouseMove(&map, point);
        QTest::mouseRelease(&map, Qt::LeftButton, {}, points.back());
    }

    void option(const QString& text) { choose(text, "viewOptions"); }

    void goTo(const QString& index) {
        press("Ctrl+G");
        enter("prompt", index);
    }

    /// While the result lives, message boxes get OK, and file dialogs the name of this file in the test's folder.
    std::unique_ptr<QTimer> answerWithFile(const QString& name) {
        auto watch = std::make_unique<QTimer>();
        watch->callOnTimeout([this, name] {
            QWidget* dialog = QApplication::activeModalWidget();
            if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
                dialogText = box->text();
                box->button(QMessageBox::Ok)->click();
            } else if (qobject_cast<QFileDialog*>(dialog)) {
                dialog->findChild<QWidget*>("fileNameEdit")->setProperty("text", folder.filePath(name));
                qobject_cast<QDialog*>(dialog)->accept();
            }
        });
        watch->start(5);
        return watch;
    }
};

} // namespace kp::gui
