#include "window_test.h"

namespace kp::gui {
namespace {

using GuessesTest = WindowTest;

constexpr std::string_view rod = R"(__global__ void relax(float* u, int n, int side) {
    int i = threadIdx.x;
    if (i > 0 && i < n - 1 && i % 2 == side) u[i] = (u[i - 1] + u[i + 1]) / 2;
}
//| format = 1
//| values = { n = 11 }
//| buffers.u = { type = "float", shape = "n", init = 0 }
//| launch = [{ kernel = "relax", grid = 1, block = 32, args = ["u", "n", 0] }]
//| guesses."values.n" = { is = 11, why = "it is odd" }
//| guesses."buffers.u.init" = { is = 0, why = "none is given" }
)";

TEST_F(GuessesTest, AGuessIsMarkedUntilItIsEdited) {
    load(rod);
    EXPECT_TRUE(contains(widget("values.n").toolTip(), "it is odd"));
    type("values.n", "12");
    EXPECT_EQ(widget("values.n").toolTip(), "");
    EXPECT_EQ(playground().guesses.size(), 1U);
}

TEST_F(GuessesTest, AStencilConvergesAfterOneClick) {
    load(rod);
    click("stencilLoop");
    run();
    EXPECT_TRUE(tab->runner.outcome()->report.loop.converged);
    EXPECT_EQ(playground().launches.at(0).repeat.size(), 1U);
}

} // namespace
} // namespace kp::gui
