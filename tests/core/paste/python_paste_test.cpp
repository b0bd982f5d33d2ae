#include "support/kpad_process.h"
#include "support/posted_run.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Numbers = std::vector<double>;

const std::string flatCopy =
    "(const float* a, float* out, int n) { if (threadIdx.x < n) out[threadIdx.x] = a[threadIdx.x]; }";

/// The script starts in line 5.
PostedRun cupy(const std::string& kernel, const std::string& script) {
    return PostedRun("import numpy as np, cupy as cp\nk = cp.RawKernel(r'''\nextern \"C\" __global__ void step" +
                     kernel + "\n''', 'step')\n" + script + '\n');
}

PostedRun pycuda(const std::string& kernel, const std::string& script) {
    return PostedRun(
        "import numpy as np, pycuda.driver as drv, pycuda.gpuarray as ga\nk = SourceModule('''\n__global__ void step" +
        kernel + "\n''').get_function('step')\n" + script + '\n');
}

/// The script leaves an array `a`.
PostedRun copied(const std::string& script) {
    return cupy(flatCopy, script + "\nout = cp.empty(a.shape, 'f4')\nk((1,), (64,), (a, out, a.size))");
}

TEST(PythonPaste, ThePrintedPlaygroundKeepsTheScriptsMistakes) {
    const ScratchFolder folder;
    const auto runOfPrinted = [&](const std::string& count) {
        folder.write("post.txt",
                     "k = cp.RawKernel(r'''extern \"C\" __global__ void step" + flatCopy +
                         "''', 'step')\na = cp.ones(8, 'f4')\nout = cp.ones(8, 'f4')\nk((1,), (8,), (a, out, " + count +
                         "))\n");
        folder.write("printed.cu", runKpad(folder, "paste post.txt").output);
        const KpadResult run = runKpad(folder, "run --device sim printed.cu");
        return run.output + run.diagnostics;
    };
    EXPECT_THAT(runOfPrinted("8.0"), AllOf(HasSubstr("line 4 of the post: argument 3 is a Python float"),
                                           testing::Not(HasSubstr("No problems found"))));
    EXPECT_THAT(runOfPrinted("cp.int32(8)"), HasSubstr("No problems found"));
}

TEST(PythonPaste, ArraysHaveTheDataThatTheScriptGivesThem) {
    const std::pair<std::string, Numbers> cases[] = {
        {"a = cp.arange(2, 10, 3, dtype=cp.float32)", {2, 5, 8}},
        {"a = cp.linspace(0, 1, 3).astype('float32') * 2 + 1", {1, 2, 3}},
        {"a = cp.array([[1, 2], [3, 4]], np.float32).T.copy()", {1, 3, 2, 4}},
        {"a = cp.ascontiguousarray(cp.arange(12, dtype='f').reshape(3, -1)[1:, ::-2])", {7, 5, 11, 9}},
        {"a = cp.arange(6, dtype=cp.float32).reshape((2, 3))[1]", {3, 4, 5}},
        {"a = cp.zeros((2, 3), cp.float32)\na[0, :] = 5\na[:, -1] = 7", {5, 5, 7, 0, 0, 7}},
        {"a = cp.asarray(np.float32([1, 2, 3]))\na[1] = 9\na *= 2", {2, 18, 6}},
        {"a = cp.full_like(cp.eye(2, dtype=cp.float32), 1.5) + cp.arange(2, dtype=cp.float32)", {1.5, 2.5, 1.5, 2.5}},
        {"a = cp.tile(cp.arange(2, dtype='f'), (2, 1))[None].squeeze()", {0, 1, 0, 1}},
        {"a = cp.array([3, 5], 'f').repeat(2)", {3, 3, 5, 5}},
        {"a = (cp.arange(4) / 2).astype(int).astype(cp.float32)", {0, 0, 1, 1}},
        {"h = np.ones(4, np.float32)\nfor i in range(2):\n    h[i] = i + 5\na = cp.array(h)", {5, 6, 1, 1}},
        {"def make(n, t):\n    return cp.arange(n, dtype=t)\nif __name__ == '__main__':\n  a = make(3, t=cp.single)",
         {0, 1, 2}},
    };
    for (const auto& [script, numbers] : cases) {
        const PostedRun post = copied(script);
        ASSERT_EQ(post.findings(), "") << script;
        EXPECT_EQ(post.run->numbers("out"), numbers) << script;
    }
}

TEST(PythonPaste, ComplexNumbersKeepBothParts) {
    const PostedRun post = cupy("(const float2* z, float* out) { *out = z[1].x * 10 + z[1].y + z[2].x * 100; }",
                                "z = cp.arange(3, dtype=cp.complex64)\nz[1] = 4 + 5j\nout = cp.empty(1, 'f')\n"
                                "k((1,), (1,), (z, out))");
    ASSERT_EQ(post.findings(), "");
    EXPECT_EQ(post.run->numbers("out"), Numbers{245});
}

TEST(PythonPaste, AViewThatTheKernelWouldMisreadIsReported) {
    const std::string matrix = "m = cp.arange(12, dtype=cp.float32).reshape(3, 4)\n";
    for (const auto& [view, words] : {std::pair("m[:, :2]", "a slice of 3 × 2"),
                                      {"m.ravel()[::2]", "a slice"},
                                      {"m.T", "a transposed view"},
                                      {"m.T.astype(cp.float32)", "a transposed view"},
                                      {"cp.flip(m)", "a flipped view"},
                                      {"cp.asfortranarray(m)", "Fortran"},
                                      {"cp.broadcast_to(m[0], (2, 4))", "a broadcast view"}})
        EXPECT_THAT(copied(matrix + "a = " + view).findings(),
                    AllOf(HasSubstr("setup at line 8: a is "), HasSubstr(words)));
}

TEST(PythonPaste, AViewThatTheKernelFollowsIsNot) {
    const std::string matrix = "m = cp.arange(12, dtype=cp.float32).reshape(3, 4)\n";
    const PostedRun column =
        cupy("(const float* a, float* out, int stride) { out[threadIdx.x] = a[threadIdx.x * stride]; }",
             matrix + "a = m[:, 1]\nout = cp.empty(3, 'f')\nk((1,), (3,), (a, out, a.strides[0] // 4))");
    ASSERT_EQ(column.findings(), "");
    EXPECT_EQ(column.run->numbers("out"), (Numbers{1, 5, 9}));
    // Both arrays lie in the same order.
    EXPECT_EQ(cupy(flatCopy, matrix + "out = cp.empty_like(m.T)\nk((1,), (12,), (m.T, out, 12))").findings(), "");
    const std::string byColumns = "(float* a, int rows) { a[threadIdx.x * rows + threadIdx.y] = 1; }";
    EXPECT_EQ(cupy(byColumns, "a = cp.empty((3, 4), 'f', order='F')\nk((1,), (4, 3), (a, 3))").findings(), "");
}

TEST(PythonPaste, ADtypeThatTheKernelWouldMisreadIsReported) {
    for (const auto& [script, dtype] : {std::pair("a = cp.zeros(4)", "float64"),
                                        {"a = cp.arange(4)", "int64"},
                                        {"a = cp.array([1.0, 2.0])", "float64"},
                                        {"a = cp.random.rand(2, 2)", "float64"},
                                        {"a = cp.ones_like(cp.ones(4, 'i4'))", "int32"},
                                        {"a = cp.ones(4, 'f') * cp.ones(4)", "float64"}})
        EXPECT_THAT(copied(script).findings(),
                    HasSubstr(formatted("a holds {}, but step takes a as const float*", dtype)));
    const std::string setOne = "(float* a) { *a = 1; }";
    for (const char* script : {"h = np.zeros(4)\nk(drv.Out(h), block=(1, 1, 1))",
                               "h = np.zeros(4)\nd = drv.mem_alloc(32)\nk(d, block=(1, 1, 1))\ndrv.memcpy_dtoh(h, d)",
                               "d = ga.zeros_like(ga.to_gpu(np.ones(4)))\nk(d.gpudata, block=(1, 1, 1))"})
        EXPECT_THAT(pycuda(setOne, script).findings(), HasSubstr("holds float64")) << script;
    EXPECT_THAT(cupy("(float** a) { a[0][0] = 1; }", "k((1,), (1,), (cp.ones((2, 2), 'f'),))").findings(),
                HasSubstr("table of pointers"));
}

TEST(PythonPaste, VectorsAndStructsAreCountedInBytes) {
    const std::string launch = "k((1,), (4,), (a,))";
    const std::string vectors = "(float4* a) { a[threadIdx.x].w += 1; }";
    EXPECT_EQ(cupy(vectors, "a = cp.zeros((4, 4), cp.float32)\n" + launch).findings(), "");
    EXPECT_THAT(cupy(vectors, "a = cp.zeros(4, cp.float32)\n" + launch).findings(), HasSubstr("out-of-bounds"));
    EXPECT_EQ(cupy("(unsigned* a) { a[threadIdx.x] |= 255; }", "a = cp.ones((4, 4), cp.uint8)\n" + launch).findings(),
              "");
}

TEST(PythonPaste, NothingConvertsANumber) {
    const std::string kernel = "(float* out, int n, float gain) { *out = n * gain; }";
    const auto fromCupy = [&](const std::string& numbers) {
        return cupy(kernel, "out = cp.zeros(1, 'f')\nk((1,), (1,), (out, " + numbers + "))").findings();
    };
    EXPECT_EQ(fromCupy("3, cp.float32(2)"), "");
    EXPECT_EQ(fromCupy("np.int64(3), np.float32(2) * 2"), "");
    EXPECT_THAT(fromCupy("3, 2.0"), HasSubstr("argument 3 is a Python float, which CuPy passes as float64"));
    EXPECT_THAT(fromCupy("6 / 2, cp.float32(2)"), HasSubstr("argument 2 is a Python float"));
    const auto fromPycuda = [&](const std::string& numbers) {
        return pycuda(kernel, "out = ga.zeros(1, np.float32)\nk(out, " + numbers + ", block=(1, 1, 1))").findings();
    };
    EXPECT_EQ(fromPycuda("np.intc(3), np.float32(2)"), "");
    EXPECT_THAT(fromPycuda("3, np.float32(2)"), HasSubstr("which PyCUDA refuses"));
    EXPECT_THAT(fromPycuda("np.int64(3), np.float32(2)"), HasSubstr("the arguments from there on"));
}

TEST(PythonPaste, MemoryMustBeWhereTheCallExpectsIt) {
    EXPECT_THAT(copied("a = np.ones(4, np.float32)").findings(), HasSubstr("a is a NumPy array in the host's memory"));
    // Of another library's arrays, nothing is known.
    EXPECT_EQ(cupy(flatCopy, "a = torch.zeros(4)\nk((1,), (4,), (a, cp.empty(4, 'f'), 4))").findings(), "");
    const auto copying = [](const std::string& calls) {
        return pycuda("(float* a) { *a += 1; }", "h = np.ones(4, 'f')\n" + calls + "\nk(d, block=(1, 1, 1))")
            .findings();
    };
    EXPECT_EQ(copying("d = drv.mem_alloc(h.nbytes)\ndrv.memcpy_htod(d, h)"), "");
    EXPECT_THAT(copying("d = drv.mem_alloc(h.size)\ndrv.memcpy_htod(d, h)"),
                HasSubstr("line 7: memcpy_htod copies all 16"));
    EXPECT_THAT(copying("d = drv.mem_alloc(16)\ndrv.memcpy_htod(h, d)"), HasSubstr("the destination comes first"));
}

TEST(PythonPaste, WhatTheScriptLeavesInDoubtIsNoMistake) {
    EXPECT_EQ(
        cupy(flatCopy, "a = np.ones(4)\nif wanted():\n    a = cp.ones(4, 'f')\nk((1,), (4,), (a, cp.empty(4, 'f'), 4))")
            .findings(),
        "");
    EXPECT_EQ(
        pycuda("(float* a) { *a = 1; }", "k.prepare('P', block=(1, 1, 1))\nk.prepared_call((1, 1), d)").findings(), "");
}

TEST(PythonPaste, AMacroGetsTheValueThatTheScriptWorksOut) {
    const PostedRun post(
        "import pycuda\nRADIUS = 2\nSIDE = 2 * RADIUS + 1\ncode = Template(\'\'\'\n#define SIDE $SIDE\n"
        "__global__ void k(int* a) { *a = SIDE; }\n\'\'\').substitute(SIDE=SIDE)\n");
    ASSERT_EQ(post.findings(), "");
    EXPECT_EQ(post.run->numbers("a"), Numbers{5});
}

TEST(PythonPaste, EachVersionRunsWithItsOwnScript) {
    const auto version = [](const std::string& dtype) {
        return "k = cp.RawKernel('''\nextern \"C\" __global__ void step(float* a) { *a = 1; }\n''', 'step')\n"
               "a = cp.zeros(1, cp." +
               dtype + ")\nk((1,), (1,), (a,))\n";
    };
    const std::string thread =
        "import cupy as cp\n" + version("float64") + "Use the right type:\n" + version("float32");
    EXPECT_THAT(PostedRun(thread).findings(), HasSubstr("line 6: a holds float64"));
    EXPECT_EQ(PostedRun(thread, {.choice = 1}).findings(), "");
}

} // namespace
} // namespace kp
