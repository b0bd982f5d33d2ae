#include "device/profiles.h"
#include "infer/draft/block_values.h"
#include "infer/draft/fit_grid.h"
#include "infer/draft/setup_names.h"
#include "infer/follow_edits.h"
#include "infer/guess_launch.h"
#include "plan/plan_check.h"

#include <gtest/gtest.h>
#include <utility>

namespace kp {
namespace {

using Exprs = std::vector<Expr>;

Parameter scalar(const std::string& type, const std::string& name) { return {name, *builtinType(type)}; }

Parameter pointer(const std::string& type, const std::string& name, bool isConst = false) {
    Type target = *builtinType(type);
    target.isConst = isConst;
    return {name, {.kind = Type::Kind::Pointer, .name = type + "*", .size = 8, .inner = {target}}};
}

/// It has no source, so only the names tell what the parameters are for. `registers` are the special registers that the
/// kernel reads.
Program programOf(std::vector<Parameter> parameters, const std::string& registers = "%tid.x",
                  const std::string& name = "k") {
    std::size_t offset = 0;
    for (Parameter& parameter : parameters)
        parameter.offset = std::exchange(offset, offset + 8);
    return {.compiled = true,
            .kernels = {{.name = name, .symbol = name, .parameters = std::move(parameters), .parameterBytes = offset}},
            .debugPtx = ".entry " + name + "()\n{\n" + registers + "\n}\n.entry other()\n{\n%tid.z\n}\n"};
}

Exprs argumentsOf(const Setup& setup) {
    Exprs texts;
    for (const ValueSpec& argument : setup.launches.front().args)
        texts.push_back(argument.expression);
    return texts;
}

SetupCheck checked(const Setup& setup, const Program& program) {
    SetupCheck check = checkSetup(setup, &program, simulatorProfiles().front());
    for (const Finding& finding : check.findings)
        ADD_FAILURE() << finding.message;
    return check;
}

Program scaling() { return programOf({pointer("float", "in", true), pointer("float", "out"), scalar("int", "n")}); }

TEST(FitGrid, RoundsUpAndFoldsLiterals) {
    EXPECT_EQ(gridCovering({"n"}, {.block = {"256"}}), Exprs{"(n + 255) / 256"});
    EXPECT_EQ(gridCovering({"n"}, {.block = {"1"}}), Exprs{"n"});
    EXPECT_EQ(gridCovering({"n << 1"}, {.block = {"2 * t"}}), Exprs{"((n << 1) + (2 * t) - 1) / (2 * t)"});
}

TEST(FitGrid, PutsColumnsOnX) {
    EXPECT_EQ(gridCovering({"rows", "cols"}, {.block = {"tile", "8"}}),
              (Exprs{"(cols + tile - 1) / tile", "(rows + 7) / 8"}));
}

TEST(FitGrid, KeepsTheRankOfTheLaunch) {
    EXPECT_EQ(gridCovering({"rows", "cols"}, {.block = {"64"}}), Exprs{"(rows * cols + 63) / 64"});
    EXPECT_EQ(gridCovering({"rows", "cols"}, {.grid = {"1", "1"}, .block = {"64"}}),
              (Exprs{"(cols + 63) / 64", "rows"}));
}

TEST(Defaults, TieAThousandElementsToTheSizeParameter) {
    const Program program = scaling();
    const kp::Setup setup = withGuessedLaunch({}, program);
    EXPECT_EQ(argumentsOf(setup), (Exprs{"in", "out", "n"}));
    const SetupCheck check = checked(setup, program);
    EXPECT_EQ(check.buffers.at(1).elements(), 1000);
    EXPECT_EQ(check.launches.at(0).grid, (Dim3{4, 1, 1}));
    EXPECT_EQ(setup.buffers.at(1).init.expression, "0");
    EXPECT_NE(setup.buffers.at(0).init.expression, "0");
}

TEST(Defaults, GiveUnequalExtentsWhereTheKernelNamesBoth) {
    const Program program =
        programOf({pointer("int", "image"), scalar("int", "width"), scalar("int", "height")}, "%tid.x %ctaid.y");
    const SetupCheck check = checked(withGuessedLaunch({}, program), program);
    EXPECT_EQ(check.buffers.at(0).shape, (std::vector<std::int64_t>{60, 100}));
    EXPECT_EQ(check.launches.at(0).grid, (Dim3{7, 4, 1}));
}

TEST(Defaults, GiveUnequalSizesWhereTheirRolesAreUnknown) {
    const Program program =
        programOf({pointer("float", "c"), scalar("int", "M"), scalar("int", "N"), scalar("int", "K")}, "%tid.y");
    const kp::Setup setup = withGuessedLaunch({}, program);
    EXPECT_EQ(argumentsOf(setup), (Exprs{"c", "M", "N", "K"}));
    EXPECT_EQ(setup.values, (std::vector<NamedExpr>{{"M", "100"}, {"N", "60"}, {"K", "80"}}));
    EXPECT_EQ(checked(setup, program).buffers.at(0).shape, (std::vector<std::int64_t>{60, 100}));
}

TEST(Defaults, FitExactlyWhereTheKernelCannotGuard) {
    const Program program = programOf({pointer("float", "data")});
    const SetupCheck check = checked(withGuessedLaunch({}, program), program);
    EXPECT_EQ(volume(check.launches.at(0).grid) * volume(check.launches.at(0).block), check.buffers.at(0).elements());
}

TEST(Defaults, KeepWithinLaunchBounds) {
    Program program = scaling();
    program.kernels.front().launchBound = 64;
    EXPECT_EQ(checked(withGuessedLaunch({}, program), program).launches.at(0).block, (Dim3{64, 1, 1}));
}

class FollowEdits : public testing::Test {
protected:
    void editTo(const Program& program) { known = followSignatures(playground, known, program); }

    kp::Setup playground = withGuessedLaunch({}, scaling());
    std::vector<Kernel> known = scaling().kernels;
};

TEST_F(FollowEdits, ArgumentsMoveWithTheirParameters) {
    playground.launches[0].args[2].expression = "n / 2";
    editTo(programOf(
        {scalar("int", "n"), scalar("float", "gain"), pointer("float", "out"), pointer("float", "in", true)}));
    EXPECT_EQ(argumentsOf(playground), (Exprs{"n / 2", "2.0", "out", "in"}));
}

TEST_F(FollowEdits, AFurtherSizeIsUnequal) {
    editTo(programOf({pointer("float", "in", true), pointer("float", "out"), scalar("int", "n"), scalar("int", "m"),
                      scalar("int", "count")}));
    EXPECT_EQ(playground.values, (std::vector<NamedExpr>{{"n", "1000"}, {"m", "800"}, {"count", "799"}}));
}

TEST_F(FollowEdits, ABufferFollowsItsParametersNameAndType) {
    playground.buffers[1].expect.expression = "2 * in[i]";
    editTo(programOf({pointer("double", "source", true), pointer("float", "out"), scalar("int", "n")}));
    EXPECT_EQ(argumentsOf(playground), (Exprs{"source", "out", "n"}));
    EXPECT_EQ(playground.buffers[0].type, "double");
    EXPECT_EQ(playground.buffers[1].expect.expression, "2 * source[i]");
}

TEST_F(FollowEdits, OnlyAnUntouchedBufferGoesWithItsParameter) {
    playground.buffers[0].init.expression = "42";
    editTo(programOf({scalar("int", "n")}));
    ASSERT_EQ(playground.buffers.size(), 1U);
    editTo(scaling());
    EXPECT_EQ(argumentsOf(playground), (Exprs{"in", "out", "n"}));
    EXPECT_EQ(findNamed(playground.buffers, "in")->init.expression, "42");
}

TEST_F(FollowEdits, ALaunchFollowsItsKernelThroughAbsenceAndRenaming) {
    editTo({.compiled = true});
    EXPECT_EQ(playground, withGuessedLaunch({}, scaling()));
    editTo(programOf(scaling().kernels[0].parameters, "%tid.x", "scale"));
    EXPECT_EQ(playground.launches[0].kernel, "scale");
}

TEST_F(FollowEdits, AWrongLaunchOfAnUnchangedKernelIsLeftForTheUser) {
    playground.launches[0].args.pop_back();
    editTo(scaling());
    EXPECT_EQ(argumentsOf(playground), (Exprs{"in", "out"}));
    completeArguments(playground, 0, scaling());
    EXPECT_EQ(argumentsOf(playground), (Exprs{"in", "out", "n"}));
}

TEST_F(FollowEdits, AnotherKernelKeepsTheArgumentsThatBothName) {
    Program both = scaling();
    both.kernels.push_back(programOf({scalar("int", "n"), pointer("int", "flags")}, "", "mark").kernels[0]);
    playground.launches[0].args[2].expression = "7";
    switchKernel(playground, 0, "mark", both);
    EXPECT_EQ(argumentsOf(playground), (Exprs{"7", "flags"}));
    EXPECT_EQ(findNamed(playground.buffers, "flags")->type, "int");
}

TEST(Names, RenamingTellsBuffersValuesAndFunctionsApart) {
    kp::Setup setup{.values = {{"n", "4"}, {"n2", "n * n2n"}},
                    .buffers = {{.name = "sum", .shape = {"n"}, .expect = {"sum(k, n, sum [k])"}}},
                    .launches = {{.args = {{"sum + 1"}, {"n"}}}},
                    .loop = {.watch = "sum"}};
    renameBuffer(setup, setup.buffers[0].name, "total");
    renameValue(setup, "n", "count");
    EXPECT_EQ(setup.buffers[0].expect.expression, "sum(k, count, total [k])");
    EXPECT_EQ(setup.values[1].value, "count * n2n");
    EXPECT_EQ(argumentsOf(setup), (Exprs{"total + 1", "count"}));
    EXPECT_EQ(setup.loop.watch, "total");
    EXPECT_EQ(unusedName(setup, "total"), "total2");
}

TEST(BlockValues, TakeTheGridAndTheSharedBytesWithThem) {
    kp::Setup setup{.values = {{"threads", "7"}},
                    .launches = {{.kernel = "a", .grid = {"(n + 255) / 256"}, .block = {"256"}, .shared = "256 * 4"},
                                 {.kernel = "b", .grid = {"n / 256"}, .block = {"256"}}}};
    EXPECT_EQ(nameBlockSizes(setup), std::vector<std::string>{"threads2"});
    EXPECT_EQ(setup.values.back().value, "256");
    EXPECT_EQ(setup.launches[0].grid[0], "(n + threads2 - 1) / threads2");
    EXPECT_EQ(setup.launches[0].shared, "threads2 * 4");
    EXPECT_EQ(setup.launches[1].grid[0], "n / threads2");
    EXPECT_TRUE(nameBlockSizes(setup).empty());

    kp::Setup unlike{.launches = {{.kernel = "a", .block = {"16", "16"}}, {.kernel = "b", .block = {"32"}}}};
    EXPECT_TRUE(nameBlockSizes(unlike).empty());
    unlike.launches.pop_back();
    EXPECT_EQ(nameBlockSizes(unlike), (std::vector<std::string>{"block_x", "block_y"}));
}

} // namespace
} // namespace kp
