#include "compile/installing.h"
#include "engine/services.h"
#include "platform/system.h"
#include "platform/termination.h"
#include "window/main_window.h"
#include "window/ssh_prompt.h"
#include "window/workspace.h"
#include "worker/remote/ssh.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSocketNotifier>
#include <algorithm>
#include <cstdio>

namespace {

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

} // namespace

int main(int argc, char** argv) {
    // Without a display Qt would abort, before even --help is answered.
    const bool canShow = hasDisplay();
    if (!canShow)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv(kp::windowVariable, "1");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("kernelpad");
    QApplication::setApplicationName("kernelpad");
    QApplication::setApplicationVersion(KERNELPAD_VERSION);

    if (kp::gui::isAskedBySsh()) {
        kp::gui::restoreTheme();
        return kp::gui::answerSsh(QString::fromLocal8Bit(argc > 1 ? argv[1] : ""));
    }
    kp::remote::askThrough(kp::runningProgram());

    QCommandLineParser arguments;
    arguments.setApplicationDescription("A playground for CUDA kernels, with or without a GPU.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addPositionalArgument("FILE", "The playground to open.", "[FILE]");
    arguments.process(application);
    const QStringList files = arguments.positionalArguments();
    if (files.size() > 1)
        arguments.showHelp(2);
    if (!canShow) {
        std::fprintf(stderr, "kernelpad: there is no display for the window. In a terminal, use: %s run FILE\n",
                     kp::kpadCommand().c_str());
        return 3;
    }

    kp::gui::restoreTheme();
    kp::gui::Services services(kp::WorkerClient::defaultProgram());
    kp::gui::Workspace window(services);
    window.show();
    window.openFirstTabs(files.value(0));
    window.keepTabInReserve();
    QSocketNotifier termination(kp::watchForTermination(), QSocketNotifier::Read);
    QObject::connect(&termination, &QSocketNotifier::activated, &window, [&] {
        termination.setEnabled(false);
        window.prepareForEnd();
        QApplication::exit();
    });
    return QApplication::exec();
}
