// Measures the real window with real workers, as docs/performance.md describes. Usage: window_benchmark DEVICE

#include "appearance/theme.h"
#include "compile/nvrtc.h"
#include "engine/tab.h"
#include "figure/figure_commands.h"
#include "platform/format.h"
#include "platform/resources.h"
#include "platform/system.h"
#include "results/buffer_panel.h"
#include "results/heat_map.h"
#include "window/main_window.h"
#include "window/workspace.h"

#include <QAbstractButton>
#include <QApplication>
#include <QMouseEvent>
#include <QSettings>
#include <QTemporaryDir>
#include <QtTest/qtestkeyboard.h>
#include <cmath>
#include <iostream>
#include <sys/resource.h>

namespace kp::gui {
namespace {

constexpr int repeats = 9;

constexpr std::string_view solver = R"(__global__ void relax(int n, int colour, float omega, float* u) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour) return;
    int i = y * n + x;
    u[i] += omega * (0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) - u[i]);
}
//| format = 1
//| buffers.u = { type = "float", shape = ["n", "n"], init = "y == 0 ? sin(M_PI * x / (n - 1)) : 0" }
//| launch = [{ for = { colour = 2 }, kernel = "relax", grid = ["n / 32", "n / 8"], block = [32, 8], args = ["n", "colour", 1.5, "u"] }]
//| loop = { count = 5000, watch = "u", until = 1e-9 }
)";

constexpr std::string_view ripples = R"(__global__ void ripple(int n, float* u) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    u[y * n + x] = __sinf(1 + 20.0f * (x + y) / n);
}
//| format = 1
//| buffers.u = { type = "float", shape = ["n", "n"] }
//| launch = [{ kernel = "ripple", grid = ["n / 32", "n / 8"], block = [32, 8], args = ["n", "u"] }]
)";

constexpr std::string_view counting = R"(#include <cstdio>
__global__ void count(int* cells) { cells[threadIdx.x] = threadIdx.x; }
int main() {
    int* cells;
    cudaMallocManaged(&cells, 32 * sizeof(int));
    count<<<1, 32>>>(cells);
    cudaDeviceSynchronize();
    printf("%d\n", cells[31]);
}
//| format = 1
//| program = true
)";

constexpr std::string_view sorting = R"(#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sort.h>
int main() {
    thrust::device_vector<int> cells(32, 7);
    thrust::sort(cells.begin(), cells.end());
    printf("%d\n", int(cells[31]));
}
//| format = 1
//| program = true
)";

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// The processor time of this thread, which other programs do not add to.
double threadMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

class Benchmark {
public:
    explicit Benchmark(const std::string& device) : m_tab(openFirstTab()) {
        m_tab.devices.choose(device);
        m_tab.runner.pacer().setSpeed(INFINITY);
        for (PictureView* view : m_window.findChildren<PictureView*>())
            m_heatMap = dynamic_cast<HeatMap*>(view) ? view : m_heatMap;
        QObject::connect(m_heatMap, &PictureView::sceneChanged, &m_window, [this] { ++m_pictures; });
        m_pulse.setTimerType(Qt::PreciseTimer);
        m_pulse.start(4);
        QObject::connect(&m_pulse, &QTimer::timeout, &m_window, [this] {
            m_longestStall = std::max(m_longestStall, std::exchange(m_sincePulse, {}).milliseconds());
            const double worked = threadMilliseconds();
            m_longestWork = std::max(m_longestWork, worked - std::exchange(m_workedAtPulse, worked));
        });
        waitUntil([this] { return m_tab.devices.all().isSettled(); });
    }

    const DeviceInfo& device() const { return m_tab.devices.current(); }

    /// Runs the loop in the window, and in turn with nobody looking.
    void timeLoop(int size, bool checks) {
        load(solver, size, checks);
        RunRequest alone{.setup = m_tab.document.setup(),
                         .program = m_tab.liveCheck.program(),
                         .device = device().id,
                         .checks = checks};
        WorkerClient worker(WorkerClient::defaultProgram());
        std::vector<double> live;
        std::vector<double> unseen;
        std::vector<double> rates;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            unseen.push_back(worker.run(alone).times.kernelMilliseconds);
            m_sincePulse = {};
            m_tab.runner.start();
            waitUntil([this] { return m_tab.runner.isInLoop(); });
            const Stopwatch clock;
            m_pictures = 0;
            waitUntil([this] { return m_tab.runner.state() == Runner::State::Idle; });
            live.push_back(clock.milliseconds());
            rates.push_back(m_pictures / clock.seconds());
            waitForPicture();
        }
        tell(formatted("SOR {0} x {0}, {1} iterations, checks {2}: {3:.1f} ms live at {4:.1f} pictures a second, "
                       "{5:.1f} ms without the window",
                       size, m_tab.runner.outcome()->report.loop.iterations, checks ? "on" : "off", median(live),
                       median(rates), median(unseen)));
    }

    /// Drags the brush over a running loop with all overlays on, and then copies each view as a figure.
    void timePainting() {
        load(resource("samples/laplace/obstacles.cu"), {}, true);
        m_tab.runner.start();
        waitForPicture();
        auto& panel = *m_window.page().findChild<BufferPanel*>();
        panel.state().options.showsContours = panel.state().options.showsGradient = true;
        m_window.page().findChild<QAbstractButton*>("paint")->click();
        m_tab.runner.pacer().setSpeed({});
        const auto sendMouse = [this](QEvent::Type type, int move) {
            const QRectF map = m_heatMap->mapArea();
            const QPointF place =
                map.center() + 0.4 * map.height() * QPointF(std::sin(move / 9.0), std::cos(move / 13.0));
            QMouseEvent event(type, place, place, Qt::LeftButton, Qt::LeftButton, {});
            QCoreApplication::sendEvent(m_heatMap, &event);
        };
        const auto passTime = [](double milliseconds) {
            waitUntil([milliseconds, clock = Stopwatch()] { return clock.milliseconds() > milliseconds; });
        };
        const Stopwatch clock;
        m_pictures = 0;
        sendMouse(QEvent::MouseButtonPress, 0);
        for (int move = 1; move <= 300; ++move) {
            passTime(8);
            sendMouse(QEvent::MouseMove, move);
        }
        sendMouse(QEvent::MouseButtonRelease, 300);
        tell(formatted("painting a running loop: {:.1f} pictures a second", m_pictures / clock.seconds()));

        for (const char* view : {"showSurface", "showProfile", "showTable", "showHeatMap"}) {
            m_window.page().findChild<QAbstractButton*>(view)->click();
            passTime(300);
            panel.figures().copy();
            passTime(300);
        }
        tell("each view of that loop, and a figure of it");
        m_tab.runner.stop();
        waitUntil([this] { return m_tab.runner.state() == Runner::State::Idle; });
        m_tab.runner.pacer().setSpeed(INFINITY);
        panel.state().options = {};
    }

    void timeEdits() {
        load(ripples, 64, true);
        m_tab.autoRun.setOnEveryEdit(true);
        waitForPicture();
        std::vector<double> edits;
        std::vector<double> compiles;
        for (int repeat = 0; repeat < 2 * repeats; ++repeat) {
            std::string source = m_tab.document.source();
            source.insert(source.find("1 + "), "2 + ");
            const Stopwatch edit;
            m_tab.document.editSource(source);
            waitForPicture();
            edits.push_back(edit.milliseconds());
            const Stopwatch compile;
            Nvrtc::instance().compile({.source = source, .options = {"-arch=sm_90"}});
            compiles.push_back(compile.milliseconds());
            m_sincePulse = {};
        }
        m_tab.autoRun.setOnEveryEdit(false);
        tell(formatted("edit to picture: {:.1f} ms; a bare compile: {:.1f} ms", median(edits), median(compiles)));
    }

    void timeFirstPicture(int size) {
        std::vector<double> times;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            load(ripples, size, true);
            const Stopwatch clock;
            m_tab.runner.start();
            waitForPicture();
            times.push_back(clock.milliseconds());
        }
        tell(formatted("{0} x {0} floats, Run to picture: {1:.1f} ms", size, median(times)));
    }

    void timeUnchangedProgram(std::string_view name, std::string_view program) {
        load(program, 0, true);
        std::vector<double> times;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            const Stopwatch clock;
            m_tab.runner.start();
            waitUntil([this] { return m_tab.runner.state() == Runner::State::Idle; });
            if (!m_tab.runner.outcome() || m_tab.runner.outcome()->report.output.empty())
                throw std::runtime_error(formatted("{} printed nothing", name));
            times.push_back(clock.milliseconds());
        }
        tell(formatted("{}, built already, Run to its output: {:.1f} ms", name, median(times)));
    }

    /// What the user does between runs. It leaves the first tab in front.
    void timeCommands() {
        m_window.activateWindow();
        waitUntil([this] { return m_window.isActiveWindow(); });
        m_tab.document.editSource(m_tab.document.source() + '\n'); // So that the sample gets a tab of its own.
        timeStep("building a tab ahead", [this] {
            m_window.keepTabInReserve();
            rest();
        });
        timeStep("a sample in a new tab", [this] { m_window.load({"", resource("samples/laplace_sor.cu")}); });
        timeKeys("changing tabs", {"Alt+PgUp", "Alt+PgDown"});
        timeKeys("layouts", {"Alt+2", "Alt+3", "Alt+1", "F4", "F4"});
        timeKeys("stepping", {"F10", "F10", "F10", "Shift+F5"});
        timeKeys("the manual", {"F1", "r", "a", "c", "e", "Return", "Esc"});
        timeStep("the dark theme", [] { applyTheme(Theme::Dark); });
        timeStep("the light theme", [] { applyTheme(Theme::Light); });
        std::string longSource;
        for (int number = 0; number < 400; ++number)
            longSource += formatted(
                "__device__ float part{}(float x) {{\n    if (x > 0)\n        x = sqrtf(x);\n    return x;\n}}\n",
                number);
        timeStep("opening 2,000 lines", [&] { m_window.tab().document.load(longSource); });
        timeKeys("typing in them",
                 {"Ctrl+End", "p", "a", "r", "t", "1", "Return", "(", "1", ",", ")", ";", "Return", "Ctrl+Z"});
        m_window.tab().document.load("");
        timeKeys("closing a tab", {"Ctrl+W"});
    }

private:
    Tab& openFirstTab() {
        m_window.resize(1366, 768);
        m_window.show();
        m_window.openFirstTabs();
        return m_window.tab();
    }

    /// Long enough for a compile and for whatever else an action sets off.
    void rest() {
        const Stopwatch clock;
        waitUntil([&] { return clock.milliseconds() > 300 && m_window.tab().liveCheck.isCurrent(); });
    }

    void timeStep(const std::string& name, const std::function<void()>& step) {
        rest();
        m_longestStall = m_longestWork = 0;
        step();
        rest();
        tell(formatted("{}: at most {:.0f} ms of work at a stretch", name, m_longestWork));
    }

    void timeKeys(const std::string& name, std::initializer_list<const char*> keys) {
        timeStep(name, [&] {
            for (const std::string key : keys) {
                const QKeyCombination combination = QKeySequence(key.c_str())[0];
                if (key.size() == 1)
                    QTest::keyClick(m_window.focusWidget(), key.front());
                else
                    QTest::keyClick(m_window.focusWidget(), combination.key(), combination.keyboardModifiers());
                rest();
            }
        });
    }

    static void waitUntil(const std::function<bool()>& condition) {
        const Stopwatch clock;
        while (!condition()) {
            if (clock.seconds() > 60)
                throw std::runtime_error("the window did not get there in a minute");
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    void waitForPicture() {
        waitUntil([this] {
            return m_tab.runner.state() == Runner::State::Idle && m_tab.runner.outcome() &&
                   m_tab.runner.runsTheDocument() && m_heatMap->isCurrent();
        });
        if (hasErrors(m_tab.runner.outcome()->report.findings))
            throw std::runtime_error(m_tab.runner.outcome()->report.findings.front().message);
        m_heatMap->repaint();
    }

    void load(std::string_view playground, std::optional<int> size, bool checks) {
        const double stallSoFar = m_longestStall; // Opening a file is not what is measured.
        m_tab.document.load(size ? formatted("{}//| values.n = {}\n", playground, *size) : std::string(playground));
        m_tab.runner.setChecks(checks);
        waitUntil([this] { return m_tab.liveCheck.isCurrent(); });
        QCoreApplication::processEvents();
        m_sincePulse = {};
        m_longestStall = stallSoFar;
    }

    void tell(const std::string& figures) {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        std::cout << formatted("{}\n    longest stall {:.0f} ms, peak memory so far {} MiB\n", figures,
                               std::exchange(m_longestStall, 0), usage.ru_maxrss >> 10);
    }

    Services m_services{WorkerClient::defaultProgram()};
    Workspace m_window{m_services};
    Tab& m_tab;
    PictureView* m_heatMap = nullptr;
    int m_pictures = 0;
    QTimer m_pulse;
    Stopwatch m_sincePulse;
    double m_longestStall = 0;
    double m_workedAtPulse = 0;
    double m_longestWork = 0;
};

void measure(const std::string& device) {
    Benchmark benchmark(device);
    std::cout << benchmark.device().name << '\n';
    const bool onGpu = benchmark.device().kind == DeviceKind::Gpu;
    benchmark.timeLoop(onGpu ? 1024 : 128, true);
    if (onGpu)
        benchmark.timeLoop(1024, false);
    benchmark.timeCommands();
    benchmark.timePainting();
    benchmark.timeFirstPicture(onGpu ? 16384 : 2048);
    benchmark.timeUnchangedProgram("a small program", counting);
    benchmark.timeUnchangedProgram("a sort with Thrust", sorting);
    benchmark.timeEdits(); // Last, since it loads NVRTC into this process.
}

} // namespace
} // namespace kp::gui

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    qputenv("XDG_STATE_HOME", settings.path().toUtf8());
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("kernelpad-benchmark");
    try {
        kp::gui::restoreTheme();
        kp::gui::measure(argc > 1 ? argv[1] : "sim:h100");
    } catch (const std::exception& error) {
        std::cerr << "window_benchmark: " << error.what() << '\n';
        return 1;
    }
    return 0;
}
