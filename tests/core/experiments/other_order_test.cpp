#include "support/kpad_process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

class OtherOrder : public testing::Test {
protected:
    /// `a` holds its 128 indices, and two blocks of 64 threads run.
    KpadResult run(const std::string& body, const std::string& flags = "") const {
        folder.write("a.cu", "__global__ void k(int* a) { int t = threadIdx.x, i = blockIdx.x * 64 + t;\n" + body + R"(
}
//| format = 1
//| buffers.a = { type = "int", shape = 128, init = "i" }
//| launch = [{ kernel = "k", grid = 2, block = 64, args = ["a"] }]
)");
        return runKpad(folder, "run a.cu --other-order " + flags);
    }

    Json changesOf(const std::string& body) const { return Json::parse(run(body, "--json").output)["other_order"]; }

    ScratchFolder folder;
};

TEST_F(OtherOrder, ShowsTheCellsThatARaceChanges) {
    const KpadResult betweenBlocks = run("if (t == 0) a[5] = blockIdx.x + 10;");
    EXPECT_EQ(betweenBlocks.status, 1);
    EXPECT_THAT(betweenBlocks.diagnostics,
                HasSubstr("In another order, 1 cell changes\na: 1 of 128 cells changes\n  a[5]: 11 becomes 10\n"));

    const Json betweenWarps = changesOf("__shared__ int s[64]; s[t] = 0; __syncthreads(); s[t] = 1; a[i] = s[t ^ 32];");
    EXPECT_EQ(betweenWarps["buffers"][0]["changed"], 128);
    EXPECT_EQ(betweenWarps["buffers"][0]["first"][0]["values"], Json({"0", "1"}));
}

TEST_F(OtherOrder, RunsLanesThatRaceOneAtATime) {
    // In step, the lanes of each of the four warps lose all updates but one.
    EXPECT_EQ(changesOf("a[0] += 1;")["buffers"][0]["first"][0]["values"], Json({"4", "128"}));
    // Shuffles and barriers still bring them together.
    const Json together =
        changesOf("a[0] += 1; __syncthreads(); if (i > 0) a[i] = __shfl_xor_sync(i < 32 ? ~1u : ~0u, i, 0);");
    EXPECT_EQ(together["buffers"][0]["changed"], 1);
    EXPECT_EQ(together["findings"], Json::array());
}

TEST_F(OtherOrder, TellsOfAFaultThatOnlyThatOrderHas) {
    const Json found = changesOf("if (i == 0) a[1] = 2; if (i == 64) a[a[1] == 2 ? 3 : 128] = 0;")["findings"];
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0]["kind"], "out-of-bounds");
}

TEST_F(OtherOrder, SaysWhyNothingChanges) {
    const KpadResult correct = run("a[i] += 1;");
    EXPECT_EQ(correct.status, 0);
    EXPECT_THAT(correct.diagnostics, HasSubstr("No race between threads was found"));
    EXPECT_THAT(run("a[0] = 1;").diagnostics, HasSubstr("This other order changes nothing"));
    const KpadResult unchecked = run("a[0] += 1;", "--checks none");
    EXPECT_EQ(unchecked.status, 2);
    EXPECT_THAT(unchecked.diagnostics, HasSubstr("needs the simulator with its checks"));
}

} // namespace
} // namespace kp
