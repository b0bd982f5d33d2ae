#include "platform/system.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <gtest/gtest.h>

namespace {

/// Leaves out the offscreen platform's remarks on what it cannot do for a window.
void printMessage(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text) {
    if (!text.startsWith("This plugin does not support"))
        std::cerr << text.toStdString() << '\n';
}

} // namespace

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler(printMessage);
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    qputenv("XDG_STATE_HOME", settings.path().toUtf8());
    // Solutions of exercises must not go among the user's, but the compilers that were fetched must still be found.
    const std::filesystem::path usersData = kp::userDataFolder();
    qputenv("XDG_DATA_HOME", settings.filePath("data").toUtf8());
    std::filesystem::create_directories(kp::userDataFolder());
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(usersData, missing)) {
        if (entry.path().filename() != "exercises")
            std::filesystem::create_symlink(entry.path(), kp::userDataFolder() / entry.path().filename());
    }
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("kernelpad-tests");
    return RUN_ALL_TESTS();
}
