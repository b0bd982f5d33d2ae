#pragma once

#include "window/file_commands.h"
#include "window_test.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QTimer>

namespace kp::gui {

/// The window, with files in a folder of its own.
class Files : public WindowTest {
protected:
    QString write(const QString& name, std::string_view bytes) const {
        QFile file(folder.filePath(name));
        EXPECT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromStdString(std::string(bytes)));
        return file.fileName();
    }

    static QByteArray read(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    }

    void saveAs(const QString& path) {
        QTimer::singleShot(0, window.get(), [this, path] {
            auto* dialog = window->findChild<QFileDialog*>();
            dialog->setOption(QFileDialog::DontConfirmOverwrite);
            dialog->findChild<QWidget*>("fileNameEdit")->setProperty("text", path);
            static_cast<QDialog*>(dialog)->accept();
        });
        choose("Save as…");
    }
};

} // namespace kp::gui
