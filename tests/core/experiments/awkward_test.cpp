#include "compile/compile.h"
#include "device/profiles.h"
#include "experiments/awkward_sizes.h"
#include "formats/loaded_playground.h"
#include "plan/plan_check.h"
#include "platform/format.h"
#include "support/kpad_process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

struct Sketch {
    std::string body = "if (i < n) out[i] = i;";
    std::string shape = "n";
    std::string grid = "(n + 63) / 64";
    std::string define = "1";
};

class Awkward : public testing::Test {
protected:
    std::string write(const Sketch& sketch) const {
        return folder.write("fill.cu", formatted(R"(__global__ void fill(int* out, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    {}
}}
//| format = 1
//| values = {{ n = 128 }}
//| defines = {{ N = "{}" }}
//| buffers.out = {{ type = "int", shape = "{}" }}
//| launch = [{{ kernel = "fill", grid = "{}", block = 64, args = ["out", "{}"] }}]
)",
                                                 sketch.body, sketch.define, sketch.shape, sketch.grid, sketch.shape));
    }

    Json trial(const Sketch& sketch, int status) const {
        write(sketch);
        const KpadResult result = runKpad(folder, "run fill.cu --device sim --awkward n --json");
        EXPECT_EQ(result.status, status) << result.output;
        return Json::parse(result.output);
    }

    ScratchFolder folder;
};

TEST_F(Awkward, ACorrectKernelPassesEverySize) {
    const Json json = trial({}, 0);
    EXPECT_EQ(json["awkward"],
              Json::parse(R"({"value": "n", "sizes": [1, 2, 31, 32, 33, 63, 64, 65, 191, 192, 193, 197],
                                               "skipped": [], "smallest_failing": null})"));
    EXPECT_EQ(json["buffers"][0]["shape"][0], 197);
}

TEST_F(Awkward, UnwrittenOutputFails) {
    const Json json = trial({.grid = "1"}, 1);
    EXPECT_EQ(json["awkward"]["smallest_failing"], 65);
    EXPECT_EQ(json["awkward"]["sizes"].back(), 65);
    EXPECT_EQ(json["findings"][0]["kind"], "unwritten-output");
}

TEST_F(Awkward, AnExtentOfZeroIsSkippedButAGridOfZeroFails) {
    const Json json = trial({.shape = "n - 1", .grid = "n / 64"}, 1);
    EXPECT_EQ(json["awkward"], Json::parse(R"({"value": "n", "sizes": [2], "skipped": [1], "smallest_failing": 2})"));
    EXPECT_EQ(json["findings"][0]["kind"], "launch-config");
}

TEST_F(Awkward, ADefineFollowsTheSize) {
    const Json json = trial({.body = "static_assert(N != 2); if (i < N) out[i] = i;", .define = "n"}, 1);
    EXPECT_EQ(json["awkward"]["smallest_failing"], 2);
    EXPECT_EQ(json["findings"][0]["kind"], "compile");
}

TEST_F(Awkward, AMistakeAtEverySizeIsBlamedOnNone) {
    const Json json = trial({.body = "nonsense"}, 1);
    EXPECT_TRUE(json["awkward"]["sizes"].empty());
    EXPECT_TRUE(json["awkward"]["smallest_failing"].is_null());
    EXPECT_EQ(trial({.shape = "n == 128"}, 1)["awkward"]["skipped"].size(), 12);
}

TEST_F(Awkward, TheTextNamesTheSizes) {
    write({.body = "out[i] = i;", .shape = "n - 1"});
    const KpadResult result = runKpad(folder, "run fill.cu --device sim --awkward n");
    EXPECT_THAT(result.diagnostics, HasSubstr("[out-of-bounds]"));
    EXPECT_THAT(result.diagnostics, HasSubstr("Skipped n = 1,"));
    EXPECT_THAT(result.diagnostics, HasSubstr("The smallest size that fails is n = 2"));
    EXPECT_EQ(runKpad(folder, "run fill.cu --device sim --awkward size").status, 2);
}

struct NotingEngine : LocalEngine {
    Program compile(const CompileRequest& request) override {
        defines.push_back(request.defines.front().value);
        return LocalEngine::compile(request);
    }

    std::vector<std::string> defines;
};

TEST_F(Awkward, CompilesOnlyWhereADefineChanges) {
    const LoadedPlayground playground = loadPlayground(write({.define = "n > 40"}));
    const std::string& source = playground.text.sourceInPlace;
    const DeviceInfo& device = simulatorProfiles().front();
    const Program program = compile(compileRequestFor(source, playground.parsed.setup, device, ""));
    NotingEngine engine;
    tryAwkwardSizes(source, {.setup = playground.parsed.setup, .program = program}, device, "n", engine, {},
                    [](const std::string&) {});
    EXPECT_THAT(engine.defines, testing::ElementsAre("0", "1"));
}

} // namespace
} // namespace kp
