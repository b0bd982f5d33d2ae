// Which files a whole program is built from, and what is said when it cannot be.
#include "compile/program/unset_variables.h"
#include "support/kpad_process.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ProgramBuild : public testing::Test {
protected:
    KpadResult run(const std::string& arguments) const { return runKpad(folder, "run --device sim " + arguments); }

    const ScratchFolder folder;
};

TEST_F(ProgramBuild, TakesTheSourcesThatDefineWhatItLacks) {
    for (const char* name : {"app", "common"})
        std::filesystem::create_directory(folder.path() / name);
    folder.write("common/shape.h", "struct Shape { int side; int area() const; };\n");
    folder.write("common/shape.cpp", "#include \"shape.h\"\nint Shape::area() const { return side * side; }\n");
    folder.write("app/main.cu", R"(#include "../common/shape.h"
#define SIZE 1
static const int own = 1;
void launch(int value);
extern "C" int fromC(void);
int main() { launch(Shape{3}.area() + own + SIZE + fromC()); }
)");
    folder.write("app/kernel.cu", R"(#include "../common/shape.h"
#define SIZE 100
static const int own = 1000;
__global__ void show(int value) { printf("%d", value + own + SIZE); }
void launch(int value) { show<<<1, 1>>>(value); cudaDeviceSynchronize(); }
)");
    folder.write("app/kernel_second_version.cu", "void launch(int) { not taken }\n");
    folder.write("app/another_program.cu", "void launch(int) {}\nint main() {}\n");
    folder.write("app/plain.c", "int fromC(void) { int class = 20; return class; }\n");
    const KpadResult result = run("app/main.cu");
    EXPECT_EQ(result.output, "1131") << result.diagnostics;
    EXPECT_EQ(result.status, 0);
}

TEST_F(ProgramBuild, TakesTheSourceOfATableThatIsDeclaredAsInC) {
    folder.write("table.h", "struct Entry { int value; };\nextern const struct Entry table[];\n");
    folder.write("data.cpp", "#include \"table.h\"\nconst struct Entry table[] = {{3}, {4}};\n");
    folder.write("another_user.cpp", "struct Entry { not taken };\n");
    folder.write("main.cu", "#include \"table.h\"\nint main() { printf(\"%d\", Entry(table[1]).value); }\n");
    const KpadResult result = run("main.cu");
    EXPECT_EQ(result.output, "4") << result.diagnostics;
}

TEST_F(ProgramBuild, AnErrorCallsTheDevicesPropertiesByTheirOwnName) {
    folder.write("a.cu", "int main() { cudaDeviceProp properties; return properties.coreCount; }\n");
    EXPECT_THAT(run("a.cu").diagnostics, HasSubstr("\"cudaDeviceProp\" has no member \"coreCount\""));
}

TEST_F(ProgramBuild, AHeaderThatChangesIsReadAgainAndNamedInFindings) {
    folder.write("a.cu", "#include \"k.cuh\"\nint main() { int* d; cudaMalloc(&d, 8); k<<<1, 2>>>(d); }\n");
    folder.write("k.cuh", "\n__global__ void k(int* p) { p[threadIdx.x] = 0; }\n");
    EXPECT_EQ(run("a.cu").status, 0);
    folder.write("k.cuh", "\n__global__ void k(int* p) { p[threadIdx.x + 1] = 0; }\n");
    EXPECT_THAT(run("a.cu").diagnostics, AllOf(HasSubstr("k.cuh:2: error"), HasSubstr("d[2]")));
}

TEST_F(ProgramBuild, WhatNvccRefusesInMainIsAnErrorThoughTheKernelsRun) {
    folder.write("a.cu", R"(__global__ void k() { printf("alone"); }
void elsewhere();
int main() {
    elsewhere();
    k<<<1, 1>>>();
})");
    const KpadResult result = run("a.cu");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("alone"));
    EXPECT_THAT(result.diagnostics, HasSubstr("a.cu:4: error: elsewhere() is declared and used, but never defined"));
}

TEST_F(ProgramBuild, AKernelThatUsesWhatItsChildWroteIsRefusedWithTheWayOut) {
    folder.write("a.cu", R"(__global__ void child(int* p) { *p = 1; }
__global__ void parent(int* p) {
    child<<<1, 1>>>(p);
    cudaDeviceSynchronize();
    *p += 1;
}
int main() { int* d; cudaMalloc(&d, 4); parent<<<1, 1>>>(d); })");
    const KpadResult result = run("a.cu");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.diagnostics, AllOf(HasSubstr("a.cu:4:"), HasSubstr("cudaStreamTailLaunch")));
}

TEST_F(ProgramBuild, FindsAProgramWithoutKernelsAmongProse) {
    folder.write("post.txt",
                 "Why does this print 1 on my laptop?\n\n"
                 "int main() { int n; cudaGetDeviceCount(&n); printf(\"%d\", n); }\n\nThanks in advance!\n");
    EXPECT_EQ(run("post.txt").output, "1");
}

TEST_F(ProgramBuild, TakesADeviceLambdaThatAMacroHides) {
    folder.write("a.cu", R"(#define ON_DEVICE __device__
template <class F> __global__ void apply(F f) { f(); }
int main() { int n = 4; apply<<<1, 1>>>([=] ON_DEVICE() { printf("%d", n); }); })");
    EXPECT_EQ(run("a.cu").output, "4");
}

TEST_F(ProgramBuild, TakesWhatOlderCompilersTook) {
    folder.write("a.cu", R"(texture<float, 2> picture;
__global__ void k() { printf("%g", tex2D(picture, -1.f, 1.f) + tex2D(picture, 1.f, 5.f)); }
int report() { printf(" end"); }
void main() {
    float cells[] = {1, 2, 30, 40};
    cudaArray* array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    if (cudaMallocArray(&array, &format, 2, 2))
        goto done;
    int bytes = sizeof cells;
    cudaMemcpyToArray(array, 0, 0, cells, bytes, cudaMemcpyHostToDevice);
    picture.addressMode[0] = cudaAddressModeBorder;
    cudaBindTextureToArray(picture, array);
    k<<<1, 1>>>();
    cudaThreadSynchronize();
done:
    report();
})");
    const KpadResult result = run("a.cu");
    EXPECT_EQ(result.output, "40 end") << result.diagnostics;
}

TEST(UnsetVariables, AreNotLookedForBeyondASourceThatIsCutOff) {
    for (const std::string cutOff : {"void f() { Point a", "void f() { struct Point a", "void f() { ; struct Point"})
        EXPECT_EQ(withChecksOfUnsetVariables(cutOff), cutOff);
}

} // namespace
} // namespace kp
