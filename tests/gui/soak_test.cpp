// Edits, runs and stops playgrounds and whole programs in the real window and its tabs, while its workers are killed at
// random. KERNELPAD_SOAK_CYCLES says how often.
#include "files_test.h"

#include <QTabBar>
#include <QTest>
#include <csignal>
#include <fstream>
#include <random>

namespace kp::gui {
namespace {

constexpr std::string_view smoothing = R"(__global__ void smooth(float* u, int turns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int turn = 0; turn < turns; ++turn) u[i] = 0.5f * u[i] + 1000;
}
//| format = 1
//| values = { turns = 1, count = 1 }
//| buffers.u = { type = "float", shape = [64, 64], init = "x" }
//| launch = [{ kernel = "smooth", grid = 16, block = 256, args = ["u", "turns"] }]
//| loop = { count = "count", watch = "u" }
)";

/// Its argument chooses how it goes on, so it is built once.
constexpr std::string_view lingering = R"(#include <string>
#include <unistd.h>
__global__ void add(volatile int* sum, int turns) { for (int turn = 0; turn < turns; ++turn) *sum += 1; }
int main(int, char** argv) {
    const std::string way = argv[1];
    int* sum;
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 0;
    fputs("begun", fopen("log.txt", "w"));
    do {
        add<<<1, 1>>>(sum, way == "kernel" ? 2000000000 : 7);
        cudaDeviceSynchronize();
        usleep(way == "host" ? 1000000000 : 10000);
    } while (way == "loop");
    printf("%d\n", *sum);
}
//| format = 1
//| program = true
)";

/// Also those that have ended and were not reaped.
std::vector<int> childProcesses() {
    std::vector<int> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::string skipped;
        int id = 0;
        int parent = 0;
        if (std::ifstream(entry.path() / "stat") >> id >> skipped >> skipped >> parent && parent == getpid())
            children.push_back(id);
    }
    return children;
}

/// Programs and compilers, whoever their parent is now.
std::vector<int> processesWorkingIn(const QString& folder) {
    std::vector<int> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::error_code gone;
        if (std::filesystem::read_symlink(entry.path() / "cwd", gone).string().starts_with(folder.toStdString()))
            found.push_back(std::stoi(entry.path().filename()));
    }
    return found;
}

double residentMebibytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / (1 << 20);
}

auto openDescriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

class Soak : public Files {
protected:
    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }

    void killOneOf(const std::vector<int>& processes) {
        if (processes.empty())
            return;
        kill(processes[below(processes.size())], SIGKILL);
        ++m_kills;
        QTest::qWait(below(30));
    }

    /// After each fifth of the cycles, `check` brings the window into the same state, which is then measured.
    void soak(double mostGrowthMebibytes, const std::function<void()>& cycle, const std::function<void()>& check) {
        const int cycles = std::max(20, qEnvironmentVariableIntValue("KERNELPAD_SOAK_CYCLES"));
        double warmMemory = 0;
        std::ptrdiff_t warmDescriptors = 0;
        for (int done = 1; done <= cycles; ++done) {
            cycle();
            if (done % (cycles / 5) != 0)
                continue;
            check();
            std::printf("%d cycles, %d kills: %.1f MiB, %td descriptors\n", done, m_kills, residentMebibytes(),
                        openDescriptors());
            if (warmMemory == 0) {
                warmMemory = residentMebibytes();
                warmDescriptors = openDescriptors();
            }
        }
        EXPECT_GT(m_kills, 0);
        EXPECT_LT(residentMebibytes(), warmMemory + mostGrowthMebibytes);
        EXPECT_LE(openDescriptors(), warmDescriptors + 4);

        window.reset();
        services.reset();
        EXPECT_TRUE(childProcesses().empty());
    }

    /// One at work and one spare, for the runs and for the compiles. After a compiler is killed, `kpad doctor` also
    /// runs for a moment.
    static void waitForWorkersOfOneTab() {
        waitUntil([] { return childProcesses().size() <= 4; }, "stray processes to end");
    }

private:
    std::mt19937 m_random{8}; // NOLINT(bugprone-random-generator-seed): a failure should repeat.
    int m_kills = 0;
};

class SoakOfEdits : public Soak {
protected:
    enum class Work { OneLaunch, LongLaunch, LongLoop };

    void edit(Work work) {
        const QString addend = QString::number(++m_addend);
        retype(source(), "+ " + QString::number(m_addend - 1), "+ " + addend);
        std::string setup = document().setupText();
        const std::size_t first = setup.find("turns = ");
        setup.replace(first, setup.find(" }", first) - first,
                      std::string("turns = ") + (work == Work::LongLaunch ? "100000000" : "1") +
                          ", count = " + (work == Work::LongLoop ? "100000000" : "1"));
        document().editSetupText(setup);
    }

    void cycle() {
        const auto work = static_cast<Work>(below(3));
        edit(work);
        press("F5");
        // Half of the cycles are disturbed in the compile, and half in the run.
        if (below(2) == 0)
            waitUntil([this] { return tab->runner.state() != Runner::State::Preparing; }, "the run to begin");
        QTest::qWait(below(60));
        if (below(3) == 0)
            killOneOf(childProcesses());
        if (work != Work::OneLaunch || below(2) == 0)
            press("Shift+F5");
        waitForEnd();
        waitForWorkersOfOneTab();
    }

    void expectTheRightResult() {
        edit(Work::OneLaunch);
        waitForCompile();
        run();
        EXPECT_EQ(problems().join('\n'), "");
        EXPECT_EQ(cell(0, 2).toDouble(), 1 + m_addend);
    }

private:
    int m_addend = 1000;
};

TEST_F(SoakOfEdits, EndsWithNoHangNoStrayProcessAndFlatMemory) {
    load(smoothing);
    constexpr double growthOfUndoHistory = 12;
    soak(growthOfUndoHistory, [this] { cycle(); }, [this] { expectTheRightResult(); });
}

class SoakOfTabs : public Soak {
protected:
    SoakOfTabs() {
        qputenv("TMPDIR", m_temporary.path().toUtf8());
        restart();
        window->keepTabInReserve();
        for (const std::string way : {"once", "kernel", "host", "loop"})
            m_files += write(QString::fromStdString(way + ".cu"),
                             std::string(lingering) + "//| arguments = ['" + way + "']\n");
        m_files += write("smooth.cu", std::string(smoothing).insert(smoothing.find(" }\n//| buffers"), "00000000"));
    }

    ~SoakOfTabs() override { qputenv("TMPDIR", m_usualTemporary); }

    /// Brings one of the files to the front, in a new tab or in its own, where it may still be running.
    void cycle() {
        window->open(m_files[below(m_files.size())]);
        if (tab->runner.state() == Runner::State::Idle)
            press("F5");
        if (below(4) != 0)
            waitUntil([this] { return tab->runner.state() != Runner::State::Preparing; }, "the run to begin");
        QTest::qWait(below(200));

        if (below(3) == 0)
            killOneOf(below(3) == 0 ? processesWorkingIn(m_temporary.path()) : childProcesses());
        if (const int sequel = below(5); sequel < 2) {
            press("Ctrl+W");
        } else if (sequel < 4) {
            press("Shift+F5");
            waitForEnd();
        } else {
            window->turnTab(1);
        }
    }

    void closeAllAndExpectTheRightResult() {
        for (int left = find<QTabBar>("playgrounds").count(); left > 0; --left)
            press("Ctrl+W");
        waitUntil([this] { return processesWorkingIn(m_temporary.path()).empty(); }, "the programs to end");
        waitUntil([this] { return leftBehind().isEmpty(); }, "the temporary folders to go");

        window->open(m_files.front());
        waitForCompile();
        run();
        EXPECT_EQ(problems().join('\n'), "");
        EXPECT_EQ(textOf("output"), "7\n");
        waitForWorkersOfOneTab();
    }

    QStringList leftBehind() const {
        return QDir(m_temporary.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    }

private:
    const QByteArray m_usualTemporary = QDir::tempPath().toUtf8();
    const QTemporaryDir m_temporary;
    QStringList m_files;
};

TEST_F(SoakOfTabs, LeavesNoProgramAndNoTemporaryFolderBehind) {
    // The allocator keeps the room of as many tabs as were ever open at once.
    constexpr double roomOfFiveTabs = 40;
    soak(roomOfFiveTabs, [this] { cycle(); }, [this] { closeAllAndExpectTheRightResult(); });
    EXPECT_EQ(leftBehind().join(' '), "");
}

} // namespace
} // namespace kp::gui
