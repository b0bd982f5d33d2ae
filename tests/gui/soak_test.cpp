// Edits, runs and stops in the real window while its workers are killed at random. KERNELPAD_SOAK_CYCLES says how
// often.
#include "window_test.h"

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

double residentMebibytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / (1 << 20);
}

auto openDescriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

class Soak : public WindowTest {
protected:
    enum class Work { OneLaunch, LongLaunch, LongLoop };

    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }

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
        if (const std::vector<int> workers = childProcesses(); below(3) == 0 && !workers.empty()) {
            kill(workers[below(workers.size())], SIGKILL);
            ++kills;
            QTest::qWait(below(30));
        }
        if (work != Work::OneLaunch || below(2) == 0)
            press("Shift+F5");
        waitForEnd();
        // One at work and one spare, for the runs and for the compiles. After a compiler is killed, `kpad doctor`
        // also runs for a moment.
        waitUntil([] { return childProcesses().size() <= 4; }, "stray processes to end");
    }

    void expectTheRightResult() {
        edit(Work::OneLaunch);
        waitForCompile();
        run();
        EXPECT_EQ(problems().join('\n'), "");
        EXPECT_EQ(cell(0, 2).toDouble(), 1 + m_addend);
    }

    int kills = 0;

private:
    std::mt19937 m_random{8}; // NOLINT(bugprone-random-generator-seed): a failure should repeat.
    int m_addend = 1000;
};

TEST_F(Soak, EndsWithNoHangNoStrayProcessAndFlatMemory) {
    const int cycles = std::max(20, qEnvironmentVariableIntValue("KERNELPAD_SOAK_CYCLES"));
    load(smoothing);
    double warmMemory = 0;
    std::ptrdiff_t warmDescriptors = 0;
    for (int done = 1; done <= cycles; ++done) {
        ASSERT_NO_FATAL_FAILURE(cycle());
        if (done % (cycles / 5) != 0)
            continue;
        expectTheRightResult();
        std::printf("%d cycles, %d kills: %.1f MiB, %td descriptors\n", done, kills, residentMebibytes(),
                    openDescriptors());
        if (warmMemory == 0) {
            warmMemory = residentMebibytes();
            warmDescriptors = openDescriptors();
        }
    }
    EXPECT_GT(kills, 0);
    EXPECT_LT(residentMebibytes(), warmMemory + 12); // The undo history grows.
    EXPECT_LE(openDescriptors(), warmDescriptors + 4);
    window.reset();
    services.reset();
    EXPECT_TRUE(childProcesses().empty());
}

} // namespace
} // namespace kp::gui
