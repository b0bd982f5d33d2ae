#include "formats/data/npy.h"
#include "platform/resources.h"
#include "run/devices.h"
#include "support/kpad_process.h"
#include "support/playground_run.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <gtest/gtest.h>
#include <numbers>

namespace kp {
namespace {

/// The samples through kpad, against references that owe nothing to their `expect`.
class Samples : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        const DeviceList list = listDevices();
        if (std::string_view(GetParam()).starts_with("gpu") && list.devices.front().kind != DeviceKind::Gpu)
            GTEST_SKIP() << list.whyNoGpu;
    }

    static void expectResult(const std::string& sample, const std::string& buffer, int rows, int columns,
                             double tolerance, const std::function<double(int row, int column)>& reference) {
        const ScratchFolder folder;
        const KpadResult result = runKpad(folder, "run '" KERNELPAD_SOURCE_DIR "/samples/" + sample + "' --save " +
                                                      buffer + "=result.npy --device " + GetParam());
        ASSERT_EQ(result.status, 0) << result.diagnostics;
        const std::string_view device = GetParam();
        const char* verdict = device.ends_with("none") ? "the checks were off"
                              : device == "gpu"        ? "Nothing found, but races"
                                                       : "No problems found";
        EXPECT_NE(result.diagnostics.find(verdict), std::string::npos) << result.diagnostics;
        const NumberTable table = readNpy(folder.read("result.npy"));
        ASSERT_EQ(table.count(), rows * columns);
        for (int cell = 0; cell < rows * columns; ++cell)
            ASSERT_NEAR(table.at(cell).real(), reference(cell / columns, cell % columns), tolerance) << "cell " << cell;
    }
};

TEST_P(Samples, VectorAdd) {
    expectResult("vector_add.cu", "sum", 1, 1000, 0,
                 [](int, int i) { return static_cast<float>(i) + static_cast<float>(100 * std::sin(i / 20.0)); });
}

TEST_P(Samples, MatrixMultiply) {
    expectResult("matrix_multiply.cu", "c", 60, 100, 1e-5, [](int row, int column) {
        double total = 0;
        for (int k = 0; k < 80; ++k)
            total += std::sin(0.1 * k + 0.2 * row) * std::cos(0.1 * k - 0.15 * column) / 16;
        return total;
    });
}

TEST_P(Samples, LaplaceSolvers) {
    // The exact solution of the five-point equations, by separation of variables.
    constexpr int last = 95;
    const double angle = std::numbers::pi / last;
    const double decay = std::acosh(2 - std::cos(angle));
    // A solver whose error shrinks by a factor r stops `until` / (1 - r) short of it.
    const double jacobiError = 1.05e-5 / (1 - std::cos(angle));
    const std::pair<const char*, double> solvers[] = {{"laplace/jacobi.cu", jacobiError},
                                                      {"laplace/red_black_gauss_seidel.cu", jacobiError / 2},
                                                      {"laplace_sor.cu", 3e-4},
                                                      {"laplace/conjugate_gradients.cu", 3e-5},
                                                      {"laplace/sor_texture_1d.cu", 3e-4},
                                                      {"laplace/sor_texture_2d.cu", 3e-4}};
    for (const auto& [sample, tolerance] : solvers) {
        SCOPED_TRACE(sample);
        expectResult(sample, "u", last + 1, last + 1, tolerance, [&](int row, int column) {
            return std::sin(angle * column) * std::sinh(decay * (last - row)) / std::sinh(decay * last);
        });
    }
}

INSTANTIATE_TEST_SUITE_P(, Samples, testing::Values("sim", "sim --checks none", "gpu", "gpu --checks none"),
                         [](const testing::TestParamInfo<const char*>& device) {
                             const std::string words = device.param;
                             return words.substr(0, 3) + (words.ends_with("none") ? "Unchecked" : "Checked");
                         });

class SampleRuns : public OnTarget {
protected:
    static PlaygroundRun run(
        const std::string& sample, const std::vector<NamedExpr>& values,
        const std::function<void(kp::Setup&)>& adjust = [](kp::Setup&) {}) {
        return PlaygroundRun(resource("samples/" + sample), GetParam(), [&](RunRequest& request) {
            for (const NamedExpr& value : values)
                findNamed(request.setup.values, value.name)->value = value.value;
            adjust(request.setup);
        });
    }

    static PlaygroundRun runFor(int iterations, const std::string& sample, const std::vector<NamedExpr>& values) {
        return run(sample, values, [&](kp::Setup& setup) {
            setup.loop.count = std::to_string(iterations);
            setup.loop.until.clear();
        });
    }

    /// How far a plate of n × n is from the exact solution of the five-point equations, cell by cell.
    static std::vector<double> errorsOf(const PlaygroundRun& plate, int n) {
        const double angle = std::numbers::pi / (n - 1);
        const double decay = std::acosh(2 - std::cos(angle));
        std::vector<double> errors = plate.numbers("u");
        for (int cell = 0; cell < n * n; ++cell) {
            const int row = cell / n;
            errors[cell] -=
                std::sin(angle * (cell % n)) * std::sinh(decay * (n - 1 - row)) / std::sinh(decay * (n - 1));
        }
        return errors;
    }

    /// The factor by which the change shrinks in an iteration, on average between two of them.
    static double rateOf(const std::string& sample, const std::vector<NamedExpr>& values, int first, int last) {
        const auto changeAt = [&](int iterations) {
            return runFor(iterations, sample, values).report.loop.measure.value();
        };
        return std::pow(changeAt(last) / changeAt(first), 1.0 / (last - first));
    }
};

TEST_P(SampleRuns, EachRunsWithoutAFinding) {
    for (const Resource& sample : resourcesUnder("samples/")) {
        if (sample.path.starts_with("samples/forum_problems/") || sample.path.starts_with("samples/course/"))
            continue;
        const PlaygroundRun result(sample.text, GetParam());
        EXPECT_EQ(result.findingsText(), "") << sample.path;
        EXPECT_GT(result.report.loop.iterations, 0) << sample.path;
    }
}

TEST_P(SampleRuns, SolversConvergeAtTheRatesOfTheory) {
    // A small grid, at which the rates lie far apart.
    const NamedExpr size{"n", "21"};
    const double jacobi = std::cos(std::numbers::pi / 20);
    EXPECT_NEAR(rateOf("laplace/jacobi.cu", {size}, 300, 400), jacobi, 2e-4);
    EXPECT_NEAR(rateOf("laplace/red_black_gauss_seidel.cu", {size}, 150, 200), jacobi * jacobi, 2e-4);
    for (const char* sor : {"laplace_sor.cu", "laplace/sor_texture_1d.cu", "laplace/sor_texture_2d.cu"}) {
        // Below the best omega, 1.73, Young's formula holds. Above it every mode shrinks by omega - 1, and swings.
        const double young = std::pow((1.5 * jacobi + std::sqrt(std::pow(1.5 * jacobi, 2) - 4 * 0.5)) / 2, 2);
        EXPECT_NEAR(rateOf(sor, {size, {"omega", "1.5"}}, 50, 80), young, 5e-4) << sor;
        EXPECT_NEAR(rateOf(sor, {size, {"omega", "1.95"}}, 20, 180), 0.95, 4e-3) << sor;
    }
}

TEST_P(SampleRuns, ConjugateGradientsKeepTheBoundOfTheory) {
    // In the norm of A, k iterations leave at most 2 ((√κ - 1) / (√κ + 1))^k of the error, and √κ = cot(π h / 2).
    constexpr int n = 21;
    const auto energyAfter = [](int iterations) {
        const std::vector<double> error =
            errorsOf(runFor(iterations, "laplace/conjugate_gradients.cu", {{"n", "21"}}), n);
        double energy = 0;
        for (int cell = n; cell < n * n; ++cell)
            energy += std::pow(error[cell] - error[cell - 1], 2) + std::pow(error[cell] - error[cell - n], 2);
        return std::sqrt(energy);
    };
    const double root = 1 / std::tan(std::numbers::pi / (n - 1) / 2);
    const double first = energyAfter(1);
    for (const int iterations : {8, 12, 16})
        EXPECT_LT(energyAfter(iterations), 2 * std::pow((root - 1) / (root + 1), iterations) * first) << iterations;
    // The edge holds one sine, so only n - 2 eigenvalues take part, and exact arithmetic would end after as many steps.
    // Floats take a few more, to an error far below the bound, which is 0.04 here.
    EXPECT_LT(energyAfter(n + 4), 1e-3 * first);
}

TEST_P(SampleRuns, AVCycleDividesTheErrorByAboutTenAtEverySize) {
    for (const int levels : {3, 5, 6}) {
        const std::vector<NamedExpr> size{{"levels", std::to_string(levels)}};
        // Fourier analysis gives 0.074 for two grids with these sweeps, and a whole V-cycle is a little slower.
        EXPECT_NEAR(rateOf("laplace/multigrid.cu", size, 2, 5), 0.1, 0.03) << levels;
        const PlaygroundRun solved = run("laplace/multigrid.cu", size);
        EXPECT_LE(solved.report.loop.iterations, 7);
        for (const double error : errorsOf(solved, 3 * (1 << levels) + 1))
            ASSERT_NEAR(error, 0, 2e-5) << levels;
    }
}

TEST_P(SampleRuns, AWallMirrorsThePlateAndHeldCellsCutItShort) {
    constexpr int n = 21;
    const double angle = std::numbers::pi / (n - 1);
    const double decay = std::acosh(2 - std::cos(angle));
    for (const bool isWall : {true, false}) {
        const std::vector<double> u = run("laplace/obstacles.cu", {{"n", "21"}}, [&](kp::Setup& setup) {
                                          findNamed(setup.buffers, "mask")->init.expression =
                                              isWall ? "y == 8" : "2 * (y == 8)";
                                      }).numbers("u");
        // No heat passes between rows 7 and 8 of a wall, and held cells keep their 0.
        const auto along = [&](int row) {
            return row >= 8 ? 0 : isWall ? std::cosh(decay * (7.5 - row)) : std::sinh(decay * (8 - row));
        };
        for (int cell = 0; cell < n * n; ++cell)
            ASSERT_NEAR(u[cell], std::sin(angle * (cell % n)) * along(cell / n) / along(0), 1e-4) << cell;
    }
}

TEST_P(SampleRuns, AGliderMovesACellInFourGenerationsAndWrapsAround) {
    constexpr int n = 10;
    const auto gliderAt = [](int shift) {
        std::vector<double> board(std::size_t{n} * n);
        for (const auto& [row, column] : {std::pair{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}})
            board[(row + shift) % n * n + (column + shift) % n] = 1;
        return board;
    };
    const PlaygroundRun life = run("pictures/game_of_life.cu", {{"n", std::to_string(n)}}, [](kp::Setup& setup) {
        findNamed(setup.buffers, "board")->init.expression = "i == 1 || i == 12 || (y == 2 && x < 3)";
        setup.loop.count = "4 * 9";
    });
    EXPECT_EQ(life.numbers("board"), gliderAt(9));
}

TEST_P(SampleRuns, MandelbrotAgreesWithComplexDoubles) {
    const std::vector<double> steps =
        run("pictures/mandelbrot.cu", {{"re", "-0.5"}, {"im", "0.25"}, {"zoom", "1"}, {"limit", "40"}})
            .numbers("steps");
    ASSERT_EQ(steps.size(), 480 * 360);
    int differing = 0;
    for (int row = 0; row < 360; ++row) {
        for (int column = 0; column < 480; ++column) {
            const std::complex<double> c(-0.5 + (column - 240) * 1.5 / 360, 0.25 + (180 - row) * 1.5 / 360);
            int count = 0;
            for (std::complex<double> z; count < 40 && std::norm(z) <= 4; z = z * z + c)
                ++count;
            differing += steps[row * 480 + column] != count;
        }
    }
    EXPECT_LT(differing, 100) << "floats may round a few points on the rim to the other side";
}

TEST_P(SampleRuns, BlurEqualsTwoPassesAlongRowsAndColumns) {
    constexpr int width = 70;
    constexpr int height = 45;
    const PlaygroundRun blur =
        run("pictures/blur.cu", {{"width", "70"}, {"height", "45"}, {"radius", "2"}}, [](kp::Setup& setup) {
            findNamed(setup.buffers, "picture")->init.expression = "c == 3 ? 255 : 256 * random()";
        });
    const auto sumsAlong = [](const std::vector<double>& numbers, int stride, int extent) {
        std::vector<double> sums(numbers.size());
        for (int at = 0; at < std::ssize(numbers); ++at) {
            const int place = at / stride % extent;
            for (int other = place - 2; other <= place + 2; ++other)
                sums[at] += numbers[at + (std::clamp(other, 0, extent - 1) - place) * stride];
        }
        return sums;
    };
    std::vector<double> expected = sumsAlong(sumsAlong(blur.numbers("picture"), 4, width), 4 * width, height);
    for (double& sum : expected)
        sum = std::floor(sum / 25);
    EXPECT_EQ(blur.numbers("blurred"), expected);
}

INSTANTIATE_TEST_SUITE_P(, SampleRuns, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
