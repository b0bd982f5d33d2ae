#include "compile/installing.h"
#include "driver/tiny_wheels.h"
#include "window_test.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <sys/stat.h>

namespace kp::gui {
namespace {

class CompilerOfferTest : public WindowTest {
protected:
    CompilerOfferTest() {
        Nvrtc::instance(); // While it can still be found.
        for (const auto& [name, value] : bareMachine(folder.path().toStdString()))
            setVariable(name, value);
    }

    ~CompilerOfferTest() override {
        for (const auto& [name, value] : m_before)
            value.isNull() ? qunsetenv(name.c_str()) : qputenv(name.c_str(), value);
    }

    void setVariable(const std::string& name, const std::string& value) {
        m_before.try_emplace(name, qgetenv(name.c_str()));
        qputenv(name.c_str(), value.c_str());
    }

    void publish(const char* name) const { makeTinyWheels(folder.filePath("wheels").toStdString(), name); }
    bool isOffered() const { return widget("compilerOffer").isVisible(); }
    void waitForOffer() {
        waitUntil([this] { return isOffered(); }, "the offer");
    }
    void waitForNvrtc() {
        waitUntil([this] { return !isOffered() && tab->liveCheck.isCurrent(); }, "the fetched NVRTC");
    }

private:
    std::map<std::string, QByteArray> m_before;
};

TEST_F(CompilerOfferTest, AFailedFetchCanBeTriedAgainAndThenAPasteRuns) {
    EXPECT_FALSE(isOffered());
    restart();
    waitForOffer();
    EXPECT_TRUE(contains(textOf("compilerDetails"), " MB"));
    EXPECT_TRUE(contains(textOf("compilerDetails"), "licence"));
    click("declineCompiler");
    EXPECT_FALSE(isOffered());
    press("F5");
    waitForOffer();
    click("fetchCompiler");
    waitForText("compilerDetails", "NVRTC 13.0 was not fetched: pip says");

    QGuiApplication::clipboard()->setText("global void fill(int* out) { out[threadIdx.x] = 7; }");
    press("Ctrl+Shift+V");
    waitForText("pasteSummary", "The paste could not be read");
    publish("13.0");
    click("fetchCompiler");
    waitForText("compilerDetails", "nvcc 13.0 was not fetched");
    waitForCompile();
    run();
    EXPECT_EQ(cell(0, 0), "7");

    publish("nvcc");
    publish("nvdisasm");
    click("fetchCompiler");
    waitForNvrtc();
    EXPECT_TRUE(QDir(folder.filePath("kernelpad/nvcc")).exists("bin/nvcc"));
}

TEST_F(CompilerOfferTest, AFirstStartGivesOneCommandAndThenFetchesEverythingAtOnce) {
    publish("13.0");
    publish("nvcc");
    publish("nvdisasm");
    const std::string usualPath = qgetenv("PATH").toStdString();
    setVariable("PATH", "/nowhere");
    restart();
    waitForOffer();
    EXPECT_TRUE(contains(textOf("compilerStep"), "pip, and whole programs need g++"));
    if (const std::string command = installCommand({SystemPackage::Pip, SystemPackage::HostCompiler});
        !command.empty()) {
        click("copyInstallCommand");
        EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), command);
    }

    setVariable("PATH", usualPath);
    click("fetchCompiler");
    waitUntil([this] { return isOffered() && !widget("compilerStep").isVisible(); }, "the offer without the command");
    EXPECT_TRUE(contains(textOf("compilerDetails"), "NVRTC 13.0 (155 MB)"));
    EXPECT_TRUE(contains(textOf("compilerDetails"), "nvcc 13.0 (165 MB)"));
    click("fetchCompiler");
    waitForNvrtc();
    EXPECT_TRUE(QDir(folder.filePath("kernelpad/nvcc")).exists("bin/nvcc"));
}

TEST_F(CompilerOfferTest, TheWorkersTakeUpTheNvrtcThatSuitsTheDriver) {
    if (Nvrtc::instance().reach().version < 1300)
        GTEST_SKIP() << "this machine's NVRTC suits every driver";
    setVariable("KERNELPAD_CUDA_HOME", "");
    setVariable("CUDA_HOME", std::filesystem::path(Nvrtc::instance().path()).parent_path().parent_path());
    setVariable("KERNELPAD_CUDA_DRIVER", MOCK_DRIVER_PATH);
    setVariable("MOCK_DRIVER", "driver-535");
    publish("12.9");
    restart();
    waitForCompile();
    EXPECT_FALSE(isOffered());
    tab->devices.choose("gpu:0");
    waitForOffer();
    EXPECT_TRUE(contains(textOf("compilerTrouble"), "driver of Mock GPU is too old"));
    click("fetchCompiler");
    waitForNvrtc();
    tab->devices.choose("sim:rtx5090");
    waitForCompile();
    EXPECT_TRUE(contains(QString::fromStdString(tab->liveCheck.program().note), "12.9"));
}

TEST_F(CompilerOfferTest, NvccIsOfferedOnceAWholeProgramNeedsIt) {
    publish("13.0");
    publish("nvcc");
    ASSERT_TRUE(fetch(downloadNamed("13.0"), [](double) {}, {}));
    restart();
    waitForCompile();
    EXPECT_FALSE(isOffered());

    QGuiApplication::clipboard()->setText("__global__ void idle() {}\nint main() { idle<<<1, 1>>>(); }");
    press("Ctrl+Shift+V");
    waitForOffer();
    EXPECT_TRUE(contains(textOf("compilerTrouble"), "nvcc"));
    EXPECT_TRUE(contains(textOf("compilerDetails"), "165 MB"));
    click("fetchCompiler");
    waitUntil([this] { return !isOffered(); }, "the fetched nvcc");
    EXPECT_TRUE(QDir(folder.filePath("kernelpad/nvcc")).exists("bin/nvcc"));
}

TEST_F(CompilerOfferTest, TheDisassemblerIsOfferedWithAButtonWhenSassIsAskedFor) {
    publish("13.0");
    publish("nvdisasm");
    ASSERT_TRUE(fetch(downloadNamed("13.0"), [](double) {}, {}));
    restart();
    waitForCompile();
    choose("PTX and SASS");
    widget("listingTabs").setProperty("currentIndex", 1);
    waitForOffer();
    EXPECT_TRUE(contains(textOf("compilerTrouble"), "nvdisasm"));
    EXPECT_FALSE(contains(textOf("listingFailure"), "kpad"));
    click("fetchCompiler");
    waitUntil([this] { return !isOffered() && !textOf("listingFailure").contains("was not found"); }, "nvdisasm");
    EXPECT_TRUE(QDir(folder.filePath("kernelpad/nvdisasm")).exists("bin/nvdisasm"));
}

TEST_F(CompilerOfferTest, CancelEndsADownloadThatHangs) {
    // pip waits for ever to read this page of links.
    const std::string page = folder.filePath("links.html").toStdString();
    ASSERT_EQ(::mkfifo(page.c_str(), 0600), 0);
    setVariable("PIP_FIND_LINKS", "file://" + page);
    restart();
    waitForOffer();
    click("fetchCompiler");
    waitUntil([this] { return QDir(folder.filePath("kernelpad/fetching")).exists("log"); }, "pip");
    EXPECT_TRUE(widget("compilerProgress").isVisible());
    click("declineCompiler");
    waitForText("compilerDetails", "pip downloads");
    EXPECT_FALSE(QDir(folder.filePath("kernelpad")).exists("fetching"));
    EXPECT_FALSE(QDir(folder.filePath("kernelpad")).exists("cuda"));
}

} // namespace
} // namespace kp::gui
