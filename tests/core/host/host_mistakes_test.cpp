#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

struct Mistake {
    const char* body;
    FindingKind kind;
    const char* words;
};

constexpr std::string_view mistakeHelpers = R"(#include <stdexcept>
#include <vector>
__global__ void k(int* p) { p[threadIdx.x] = 1; }
__attribute__((noipa)) int use(const void*) { return 0; }
__constant__ int table[4];)";

constexpr Mistake mistakes[] = {
    {"int a[4]; a[n + 3] = 1; use(a);", FindingKind::OutOfBounds, "writes element 4 of a, which has 4"},
    {"int a[4]; use(a); return a[-n];", FindingKind::OutOfBounds, "reads element -1 of a"},
    {"int a[n]; a[n] = 1; use(a);", FindingKind::OutOfBounds, "element 1 of a"},
    {"float* h = (float*)malloc(40); use(h); return h[n + 9];", FindingKind::OutOfBounds,
     "reads element 10 of h, which has 10"},
    {"std::vector<short> v(3); v[n + 2] = 1; use(v.data());", FindingKind::OutOfBounds, "element 3 of v"},
    {"int a[4], *d; cudaMalloc(&d, 64); cudaMemcpy(d, a, 64, cudaMemcpyHostToDevice);", FindingKind::OutOfBounds,
     "byte 64 of a"},
    {R"(char text[4]; sprintf(text, "%d", 12344 + n); use(text);)", FindingKind::OutOfBounds, "byte 6 of text"},
    {"int3 points[2]; use(points); return points[n + 1].y;", FindingKind::OutOfBounds,
     "element 2 of points, which has 2"},
    {"cudaExtent all[2]; use(all); return all[n + 1].width;", FindingKind::OutOfBounds,
     "byte 48 of all, which has 48 bytes"},
    {"int* m; cudaMallocManaged(&m, 12); m[n + 2] = 1;", FindingKind::OutOfBounds, "element 3 of m"},
    {"double* pinned; cudaMallocHost(&pinned, 16); pinned[-n] = 1;", FindingKind::OutOfBounds, "element -1 of pinned"},
    {"char large[n << 24]; large[0] = 1; use(large);", FindingKind::OutOfBounds, "stack of 8 MiB overflows"},
    {"int* p = new int; use(p); delete p; return *p;", FindingKind::InvalidPointer, "p after it was freed"},
    {"void* p = malloc(4); use(p); free(p); free(p);", FindingKind::InvalidPointer, "freed already"},
    {"int* d; cudaMalloc(&d, 4); free(d);", FindingKind::InvalidPointer, "cudaFree"},
    {"int* m; cudaMallocManaged(&m, 4); free(m);", FindingKind::InvalidPointer, "cudaFree"},
    {"int* d; cudaMalloc(&d, 8); return d[n];", FindingKind::InvalidPointer, "d, which points to the device's memory"},
    {"int* d; for (int i = 0; i < 3000; ++i) cudaMalloc(&d, 8); return d[n];", FindingKind::InvalidPointer,
     "the device's memory"},
    {"return argv[2][0];", FindingKind::InvalidPointer, "an argument that the program was not given"},
    {"int* p = nullptr; return p[n];", FindingKind::InvalidPointer, "null pointer"},
    {"int* m; cudaMallocManaged(&m, 4); cudaFree(m); return *m;", FindingKind::InvalidPointer, "m after it was freed"},
    {"float sum; for (int i = 0; i < n; ++i) sum += i; return sum > 0;", FindingKind::UninitializedRead,
     "the host uses sum"},
    {"int i = 0, most; if (n > most) most = n; return most + i;", FindingKind::UninitializedRead, "the host uses most"},
    {"return 7 / (n - 1);", FindingKind::DivisionByZero, "the host divides"},
    {"assert(n == 2);", FindingKind::Assert, "assert(n == 2)"},
    {R"(throw "oops";)", FindingKind::Assert, "oops"},
    {"return std::vector<int>(1).at(n);", FindingKind::Assert, "std::out_of_range"},
    {"abort();", FindingKind::Assert, "abort()"},
    {"while (n) {}", FindingKind::Timeout, "host's code"},
    {"k<<<1, 5000>>>(nullptr); cudaDeviceSynchronize();", FindingKind::LaunchConfig, "never checks"},
    {"int a[8], *d; cudaMalloc(&d, 32); k<<<1, 6>>>(d); cudaMemcpy(a, d, 32, cudaMemcpyDeviceToHost);",
     FindingKind::UnwrittenOutput, "d[6]"},
    {"int a[5] = {}; cudaMemcpyToSymbol(table, a, sizeof a);", FindingKind::ApiError,
     "does not check what this call returns"},
    {"k<<<1, 1, 0, (cudaStream_t)4096>>>(nullptr);", FindingKind::ApiError, "stream was never created"},
    {"cudaStream_t s; cudaStreamCreate(&s); cudaStreamBeginCapture(s, {}); cudaStreamSynchronize(s);",
     FindingKind::ApiError, "cudaErrorStreamCaptureUnsupported"},
    {"void* p = nullptr; void* list[] = {&p}; cudaLaunchCooperativeKernel((void*)k, 100000, 256, list);",
     FindingKind::LaunchConfig, "all to run at once"},
    {"cudaIpcCloseMemHandle(nullptr);", FindingKind::Unsupported, "cudaIpcCloseMemHandle"},
};

class HostMistake : public OnTarget {};

TEST_P(HostMistake, IsNamedAtItsLine) {
    const ProgramOfCases program(mistakeHelpers, bodiesOf(mistakes));
    for (int number = 0; const Mistake& mistake : mistakes) {
        SCOPED_TRACE(mistake.body);
        const PlaygroundRun run = program.run(number, GetParam(), [&](RunRequest& request) {
            request.timeoutSeconds = mistake.kind == FindingKind::Timeout ? 0.5 : 60;
        });
        const int line = program.lineOf(number++);
        // Only the simulator knows what was never written.
        if (mistake.kind == FindingKind::UnwrittenOutput && GetParam().isGpu())
            continue;
        EXPECT_THAT(run.report.findings, testing::SizeIs(1)) << run.findingsText();
        for (const Finding& finding : run.report.findings) {
            EXPECT_EQ(finding.kind, mistake.kind);
            EXPECT_EQ(finding.line, line);
            EXPECT_THAT(finding.message + finding.hint, testing::HasSubstr(mistake.words));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Devices, HostMistake, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
