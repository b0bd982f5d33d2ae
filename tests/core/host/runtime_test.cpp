// What the CUDA runtime does for correct programs. Each body prints what it also prints with NVIDIA's runtime.
#include "support/program_of_cases.h"

namespace kp {
namespace {

struct Use {
    const char* body;
    const char* prints;
};

constexpr std::string_view runtimeHelpers = R"(#include <atomic>
#include <thread>
#include <vector>
struct Link { Link* next; int value; };
__managed__ int counter = 5;
__device__ int stored;
__global__ void add(int* p, int amount) { p[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
__global__ void twice(int* p) { p[threadIdx.x] *= 2; }
__global__ void count() { atomicAdd(&counter, 1); }
__global__ void follow(Link* link) { link->next->next = link; link->next->value += link->value; }
__global__ void below(int* p, int end, cudaGraphConditionalHandle h) { cudaGraphSetConditional(h, *p < end); }
__global__ void hello() { printf("device "); }
__global__ void large(int* p) { extern __shared__ int room[]; room[20000] = 3; *p = room[20000]; }
int* filled(int value) { int* d; cudaMalloc(&d, 4); cudaMemcpy(d, &value, 4, cudaMemcpyHostToDevice); return d; }
void show(const int* d) { int h; cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); printf("%d ", h); }
cudaStream_t stream() { cudaStream_t made; cudaStreamCreate(&made); return made; })";

constexpr Use uses[] = {
    // Managed memory of many chunks, which the two sides write in turns.
    {"int* m; cudaMallocManaged(&m, 4 << 20); for (int i = 0; i < 1 << 20; ++i) m[i] = i; long sum = 0; "
     "for (int turn = 0; turn < 3; ++turn) { add<<<4096, 256>>>(m, 1); cudaDeviceSynchronize(); m[turn << 18] += 100; "
     "} "
     "for (int i = 0; i < 1 << 20; ++i) sum += m[i] - i; printf(\"%ld\", sum);",
     "3146028"},
    {"Link *a, *b; cudaMallocManaged(&a, sizeof *a); cudaMallocHost(&b, sizeof *b); *a = {b, 3}; *b = {nullptr, 4}; "
     "follow<<<1, 1>>>(a); cudaDeviceSynchronize(); printf(\"%d %d\", b->value, b->next == a);",
     "7 1"},
    {"counter += 10; count<<<1, 4>>>(); cudaDeviceSynchronize(); printf(\"%d\", counter);", "19"},
    {"char* m; cudaMallocManaged(&m, 1 << 16); memset(m, 0, 1 << 16); add<<<1, 1>>>((int*)m, 'A'); "
     "cudaDeviceSynchronize(); "
     "FILE* f = fopen(\"/dev/null\", \"w\"); printf(\"%zu\", fwrite(m, 1, 1 << 16, f));",
     "65536"},
    {"std::vector<int> v(1024, 1); int* d; cudaHostRegister(v.data(), 4096, cudaHostRegisterMapped); "
     "cudaHostGetDevicePointer(&d, v.data(), 0); add<<<1, 4>>>(d, 2); cudaDeviceSynchronize(); "
     "cudaHostUnregister(v.data()); printf(\"%d %d\", v[3], v[4]);",
     "3 1"},
    {"int* d; cudaMemcpyToSymbol(stored, (int*)&n, 4); cudaGetSymbolAddress((void**)&d, stored); add<<<1, 1>>>(d, 8); "
     "show(d);",
     "9 "},
    // Its first mention reads it, but only once it has been set.
    {"int last; for (int i = 0; i < 3; ++i) { if (i > 0) printf(\"%d \", last + 1); last = i; }", "1 2 "},
    {R"(hello<<<1, 1>>>(); printf("host "); cudaDeviceSynchronize(); printf("end");)", "host device end"},
    {"std::vector<std::thread> all; std::atomic<int> sum{0}; for (int t = 0; t < 4; ++t) all.emplace_back([&, t] { "
     "int *d = filled(t), h; for (int i = 0; i < 50; ++i) add<<<1, 1>>>(d, 1); "
     "cudaMemcpy(&h, d, 4, cudaMemcpyDefault); sum += h; }); for (auto& t : all) t.join(); printf(\"%d\", sum.load());",
     "206"},
    // A capture that forks and joins, and is then updated.
    {"int* d = filled(1); cudaStream_t s = stream(), t = stream(); cudaEvent_t e; cudaEventCreate(&e); cudaGraphExec_t "
     "ready; "
     "for (int amount : {1, 10}) { cudaGraph_t g; size_t nodes; cudaStreamBeginCapture(s, "
     "cudaStreamCaptureModeGlobal); "
     "add<<<1, 1, 0, s>>>(d, amount); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e); twice<<<1, 1, 0, t>>>(d); "
     "cudaEventRecord(e, t); cudaStreamWaitEvent(s, e); cudaStreamEndCapture(s, &g); cudaGraphGetNodes(g, nullptr, "
     "&nodes); "
     "cudaGraphExecUpdateResultInfo how; amount == 1 ? cudaGraphInstantiate(&ready, g) : cudaGraphExecUpdate(ready, g, "
     "&how); "
     "show(d); cudaGraphLaunch(ready, s); printf(\"%zu \", nodes); show(d); }",
     "1 2 4 4 2 28 "},
    // Nodes that are added in another order than they run in.
    {"int *d = filled(0), amount = 3; void* list[] = {&d, &amount}; cudaGraph_t g; cudaGraphNode_t a, b; "
     "cudaGraphExec_t ready; "
     "cudaGraphCreate(&g, 0); cudaKernelNodeParams k{(void*)add, 1, 1, 0, list}; cudaGraphAddKernelNode(&a, g, "
     "nullptr, 0, &k); "
     "cudaMemsetParams m{d, 0, 500, 4, 1, 1}; cudaGraphAddMemsetNode(&b, g, nullptr, 0, &m); "
     "cudaGraphAddDependencies(g, &b, &a, nullptr, 1); cudaGraphInstantiate(&ready, g); cudaGraphLaunch(ready, 0); "
     "show(d); "
     "amount = 4; cudaGraphExecKernelNodeSetParams(ready, a, &k); cudaGraphLaunch(ready, 0); show(d);",
     "503 504 "},
    // A loop inside a graph, whose body is captured.
    {"int* d = filled(3); cudaGraph_t g; cudaGraphNode_t loop; cudaGraphExec_t ready; cudaGraphConditionalHandle h; "
     "cudaGraphCreate(&g, 0); cudaGraphConditionalHandleCreate(&h, g, 1, cudaGraphCondAssignDefault); "
     "cudaGraphNodeParams p{cudaGraphNodeTypeConditional}; p.conditional = {h, cudaGraphCondTypeWhile, 1}; "
     "cudaGraphAddNode(&loop, g, nullptr, nullptr, 0, &p); cudaStream_t s = stream(); cudaGraph_t body = "
     "*p.conditional.phGraph_out; "
     "cudaStreamBeginCaptureToGraph(s, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal); "
     "twice<<<1, 1, 0, s>>>(d); below<<<1, 1, 0, s>>>(d, 40, h); cudaStreamEndCapture(s, nullptr); size_t roots, "
     "edges; "
     "cudaGraphGetRootNodes(body, nullptr, &roots); cudaGraphGetEdges(body, nullptr, nullptr, nullptr, &edges); "
     "cudaGraphInstantiate(&ready, g); for (int i = 0; i < 2; ++i) { cudaGraphLaunch(ready, 0); show(d); } "
     "printf(\"%zu %zu\", roots, edges);",
     "48 96 1 1"},
    // Memory that a graph allocates, and that is freed between its launches.
    {"int* d; cudaStream_t s = stream(); cudaGraph_t g; cudaGraphExec_t ready; cudaStreamBeginCapture(s, "
     "cudaStreamCaptureModeGlobal); "
     "cudaMallocAsync(&d, 4, s); cudaMemsetAsync(d, 0, 4, s); add<<<1, 1, 0, s>>>(d, 6); cudaStreamEndCapture(s, &g); "
     "cudaGraphInstantiate(&ready, g); for (int i = 0; i < 2; ++i) { cudaGraphLaunch(ready, s); show(d); "
     "cudaFreeAsync(d, s); }",
     "6 6 "},
    {"cudaStream_t s = stream(); cudaLaunchHostFunc(s, [](void* text) { printf(\"%s\", (char*)text); }, "
     "(void*)\"called\"); "
     "cudaStreamSynchronize(s);",
     "called"},
    {"int* d = filled(0); cudaFuncAttributes a; cudaFuncSetAttribute(large, "
     "cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); "
     "cudaFuncGetAttributes(&a, large); large<<<1, 1, 90000>>>(d); printf(\"%d %d \", a.maxDynamicSharedSizeBytes, "
     "a.numRegs > 0); "
     "show(d);",
     "90000 1 3 "},
    {"int h[2][3][4], back[2][3][4]; for (int i = 0; i < 24; ++i) ((int*)h)[i] = i; cudaPitchedPtr d; "
     "cudaMalloc3D(&d, {16, 3, 2}); cudaMemcpy3DParms c{}; c.extent = {16, 3, 2}; c.kind = cudaMemcpyDefault; "
     "c.srcPtr = {h, 16, 4, 3}; c.dstPtr = d; cudaMemcpy3D(&c); c.srcPtr = d; c.dstPtr = {back, 16, 4, 3}; "
     "cudaMemcpy3D(&c); "
     "printf(\"%d\", back[1][2][1]);",
     "21"},
    {"cudaDeviceProp p; int warp; size_t heap; cudaGetDeviceProperties(&p, 0); cudaDeviceGetAttribute(&warp, "
     "cudaDevAttrWarpSize, 0); "
     "cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 26); cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize); "
     "printf(\"%d %d %d %d %zu\", warp, p.maxGridSize[1], p.maxTexture3D[2], p.maxSurface2D[1], heap);",
     "32 65535 16384 65536 67108864"},
    {"int* m; cudaMallocManaged(&m, 4); for (void* p : {(void*)filled(0), (void*)m, (void*)argv}) { "
     "cudaPointerAttributes a; "
     "cudaPointerGetAttributes(&a, p); printf(\"%d \", a.type); }",
     "2 3 0 "},
};

class Runtime : public OnTarget {};

TEST_P(Runtime, PrintsWhatNvidiasDoes) {
    const ProgramOfCases program(runtimeHelpers, bodiesOf(uses));
    for (int number = 0; const Use& use : uses) {
        const PlaygroundRun run = program.run(number++, GetParam());
        EXPECT_EQ(run.findingsText(), "") << use.body;
        EXPECT_EQ(run.report.output, use.prints) << use.body;
    }
}

TEST(Seeds, AreTheSameInEveryRunSoThatGoingBackFindsTheSameNumbers) {
    const ProgramOfCases program(
        "#include <chrono>\n#include <random>\n#include <sys/time.h>",
        {R"(printf("%ld %u", std::chrono::system_clock::now().time_since_epoch().count(), std::random_device()());)",
         R"(timeval now; gettimeofday(&now, nullptr); printf("%ld %ld", now.tv_usec, time(nullptr));)"});
    for (const int number : {0, 1}) {
        const std::string first = program.run(number).report.output;
        EXPECT_NE(first, "");
        EXPECT_EQ(program.run(number).report.output, first);
    }
}

TEST_P(Runtime, ChildrenRunBeforeTheirParentsTailAndTheNextLaunch) {
    const PlaygroundRun run(playground(R"(
__global__ void note(int* log, int digit) { *log = *log * 10 + digit; }
__global__ void parent(int* log, int depth) {
    note<<<1, 1, 0, cudaStreamTailLaunch>>>(log, depth + 5);
    note<<<1, 1>>>(log, depth);
    if (depth < 2) {
        parent<<<1, 1>>>(log, depth + 1);
        cudaMemcpyAsync(log + 1, log, 4, cudaMemcpyDeviceToDevice);
        cudaDeviceSynchronize();
    }
}
int main() {
    int* log;
    cudaMalloc(&log, 8);
    cudaMemset(log, 0, 4);
    parent<<<1, 1>>>(log, 1);
    note<<<1, 1>>>(log, 9);
})",
                                       "program = true"),
                            GetParam());
    ASSERT_EQ(run.findingsText(), "");
    EXPECT_EQ(run.numbers("log"), (std::vector<double>{12769, 127}));
}

INSTANTIATE_TEST_SUITE_P(Devices, Runtime, testing::ValuesIn(bothDevices()), testing::PrintToStringParamName());

} // namespace
} // namespace kp
