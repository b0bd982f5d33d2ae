// A whole program of several files, with what kpad gives it and takes from it.
#include "platform/format.h"
#include "support/kpad_process.h"
#include "support/ssh_server.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kp {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// It writes argv[1]'s number times that of its input, with argv[2] threads.
constexpr const char* mainSource = R"(#include <stdio.h>
#include <stdlib.h>
#include "../common/scale.cuh"
int offset();
int main(int argc, char** argv) {
    int factor = 1, *cell;
    FILE* in = argc == 3 ? fopen(argv[1], "r") : NULL;
    cudaMallocManaged(&cell, sizeof(int));
    if (!in || fscanf(in, "%d", cell) != 1) return 7;
    scanf("%d", &factor);
    scale<<<1, atoi(argv[2])>>>(cell, factor);
    cudaDeviceSynchronize();
    printf("%d\n", *cell + offset());
    fprintf(fopen("out/result.txt", "w"), "%d", *cell);
}
)";

class Homework : public testing::Test {
protected:
    Homework() {
        for (const char* name : {"lab/out", "lab/data", "common"})
            std::filesystem::create_directories(folder.path() / name);
        folder.write("common/scale.cuh", "__global__ void scale(int* a, int by) {\n    a[threadIdx.x] *= by;\n}\n");
        folder.write("lab/main.cu", mainSource);
        folder.write("lab/offset.cpp", "int offset() { return 100; }\n");
        folder.write("lab/data/a b.txt", "6\n");
        folder.write("seven.txt", "7\r\n");
    }

    KpadResult run(const std::string& words) const {
        return runKpad(folder, "run lab/main.cu " + device + ' ' + words);
    }
    json jsonOf(const std::string& words) const { return json::parse(run("--json " + words).output); }

    const ScratchFolder folder;
    std::string device = "--device sim";
};

TEST_F(Homework, GetsItsArgumentsAndInputAndGivesItsFiles) {
    const json report = jsonOf("--stdin seven.txt -- 'data/a b.txt' 1");
    EXPECT_EQ(report["findings"], json::array());
    EXPECT_EQ(report["output"], "142\n");
    EXPECT_EQ(report["files"], json::parse(R"([{"name": "out/result.txt", "bytes": 2}])"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "lab/out"));

    const KpadResult kept = run("--stdin - --keep-files kept -- 'data/a b.txt' 1 < seven.txt");
    EXPECT_THAT(kept.diagnostics, HasSubstr("The program wrote 1 file, now in kept"));
    EXPECT_EQ(folder.read("kept/out/result.txt"), "42");
    EXPECT_EQ(run("--keep-files seven.txt -- 'data/a b.txt' 1").status, 2);

    // What follows -- is the program's, whatever it looks like.
    const KpadResult misused = run("-- --json");
    EXPECT_EQ(misused.output, "");
    EXPECT_THAT(misused.diagnostics, HasSubstr("main() gave status 7"));

    const json overrun = jsonOf("-- 'data/a b.txt' 2")["findings"][0];
    EXPECT_EQ(overrun["file"], "../common/scale.cuh");
    EXPECT_EQ(overrun["line"], 2);
}

TEST_F(Homework, TakesThemFromItsSetupUnlessFlagsSayOtherwise) {
    const std::string setup = "//| format = 1\n//| program = true\n//| arguments = ['data/a b.txt', 1]\n";
    folder.write("lab/main.cu", mainSource + setup + "//| input = '3'\n");
    EXPECT_EQ(run("").output, "118\n");
    EXPECT_EQ(run("--stdin seven.txt").output, "142\n");
    EXPECT_EQ(jsonOf("--")["program_status"], 7);
    folder.write("lab/main.cu", mainSource + setup + "//| input = 'data/a b.txt'\n");
    folder.write("common/other.cpp", "int offset() { return 1000; }\n");
    EXPECT_EQ(run("--with common/other.cpp").output, "1036\n");
}

TEST_F(Homework, CanBeComparedOnTwoDevices) {
    const KpadResult result = runKpad(folder, "compare lab/main.cu --device sim:h100 --json -- 'data/a b.txt' 1");
    const json comparison = json::parse(result.output);
    EXPECT_EQ(comparison["agree"], true) << comparison;
    EXPECT_EQ(comparison["buffers"][0]["name"], "cell");
    EXPECT_EQ(comparison["runs"][1]["output"], "106\n");
}

TEST_F(Homework, IsToldOfInputThatItCannotRead) {
    const std::string setup = "//| format = 1\n//| program = true\n//| arguments = ['data/a b.txt', 1]\n";
    folder.write("lab/.hidden.txt", "5");
    for (const std::string name : {"missing.txt", ".hidden.txt", "../seven.txt"}) {
        folder.write("lab/main.cu", formatted("{}{}//| input = '{}'\n", mainSource, setup, name));
        const KpadResult result = run("");
        EXPECT_EQ(result.output, "106\n");
        EXPECT_THAT(result.diagnostics, HasSubstr("can read no file " + name));
    }
    folder.write("marked.txt", "\xEF\xBB\xBF 7");
    EXPECT_THAT(jsonOf("--stdin marked.txt")["notes"].dump(), HasSubstr("byte-order mark"));
}

TEST_F(Homework, IsToldOfFlagsThatCannotWork) {
    folder.write("kernel.cu", "__global__ void k() {}\n");
    for (const auto& [words, reason] : {std::pair{"run lab/main.cu --stdin none.txt", "none.txt"},
                                        {"run lab/main.cu --with none.cpp", "there is no file none.cpp"},
                                        {"run lab/main.cu --keep-files ''", "the path is empty"},
                                        {"run - --stdin -", "cannot be both"},
                                        {"check lab/main.cu -- 1", "runs no program"},
                                        {"run kernel.cu -- 1", "is for a whole program"}}) {
        const KpadResult result = runKpad(folder, words);
        EXPECT_EQ(result.status, 2) << words;
        EXPECT_THAT(result.diagnostics, HasSubstr(reason)) << words;
    }
}

TEST_F(Homework, RunsOnAnotherMachineWithItsFiles) {
    const SshServer server;
    device = "--device ssh:lab/sim --copy-kpad";
    const std::string flags = "--stdin seven.txt --keep-files kept -- 'data/a b.txt' 1";
    const json whole = jsonOf(flags);
    EXPECT_EQ(whole["output"], "142\n") << whole;
    EXPECT_EQ(whole["notes"], json::array());
    EXPECT_EQ(folder.read("kept/out/result.txt"), "42");

    std::filesystem::resize_file(folder.write("lab/film.bin", ""), 65 << 20);
    const json named = jsonOf(flags);
    EXPECT_EQ(named["output"], "142\n") << named;
    EXPECT_THAT(named["notes"].dump(), HasSubstr("got only the files"));
}

} // namespace
} // namespace kp
