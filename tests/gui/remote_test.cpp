#include "support/ssh_server.h"
#include "window_test.h"

#include <QComboBox>
#include <QDialog>
#include <QSettings>

namespace kp::gui {
namespace {

class RemoteWindow : public WindowTest {
protected:
    void askFor(const QString& host) {
        click("deviceRemote");
        find<QComboBox>("remoteHost").setCurrentText(host);
        click("remoteConnect");
    }

    void connectToLab() {
        askFor("lab");
        waitForText("remoteStatus", "lab has no kpad.");
        EXPECT_EQ(textOf("remoteConnect"), "&Copy kpad and connect");
        click("remoteConnect");
        waitForText("remoteStatus", "Connected");
        find<QDialog>("remoteDialog").close();
        EXPECT_TRUE(contains(find<QComboBox>("devicePicker").currentText(), " on lab"));
    }

    SshServer server;
};

TEST_F(RemoteWindow, WatchesTheSolverConvergeThere) {
    connectToLab();
    loadSample("Laplace solver (red/black SOR)");
    run();
    EXPECT_TRUE(contains(textOf("status"), "Converged after"));
    EXPECT_TRUE(textOf("comparison").startsWith("✓"));
    EXPECT_TRUE(tab->runner.outcome()->device.id.starts_with("ssh:lab/"));
    EXPECT_NEAR(cell(0, 47).toDouble(), 1, 1e-3);

    click("deviceRemote");
    click("remoteDisconnect");
    EXPECT_FALSE(tab->devices.current().id.starts_with("ssh:"));
    EXPECT_TRUE(server.becomesIdle());

    restart();
    click("deviceRemote");
    EXPECT_EQ(find<QComboBox>("remoteHost").currentText(), "lab");
}

using RemoteSettings = WindowTest;

TEST_F(RemoteSettings, AreReadForGood) {
    const QSettings kept(KERNELPAD_SOURCE_DIR "/tests/kept/settings-1-remote.conf", QSettings::IniFormat);
    for (const QString& key : kept.allKeys())
        QSettings().setValue(key, kept.value(key));
    click("deviceRemote");
    EXPECT_EQ(find<QComboBox>("remoteHost").currentText(), "ada@cluster");
    EXPECT_EQ(textOf("remoteSrunOptions"), "--gres=gpu:1 --partition=a,b");
    EXPECT_EQ(find<QComboBox>("remoteHost").itemText(1), "lab");
}

TEST_F(RemoteWindow, SurvivesALostConnectionAndLeavesNothingBehind) {
    connectToLab();
    startLongKernel();
    server.cutConnections();
    waitForEnd();
    EXPECT_TRUE(contains(problems().join('\n'), "The connection to lab was lost"));

    startLongKernel();
    press("Shift+F5");
    waitForEnd();
    EXPECT_TRUE(contains(textOf("status"), "Stopped"));

    startLongKernel();
    EXPECT_FALSE(server.kpadProcesses().empty());
    restart();
    EXPECT_TRUE(server.becomesIdle());
}

TEST_F(RemoteWindow, SaysWhyALoginFails) {
    askFor("-x");
    EXPECT_TRUE(contains(textOf("remoteStatus"), "names no host"));
    askFor("stranger");
    waitForText("remoteStatus", "Cannot log in to stranger. Host key verification failed.");
    EXPECT_EQ(tab->devices.current().id, "sim:h100");
}

} // namespace
} // namespace kp::gui
