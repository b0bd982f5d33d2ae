// The order between host, streams and kernels.
#include "device/byte_set.h"
#include "support/program_of_pairs.h"

#include <bitset>
#include <gmock/gmock.h>
#include <random>

namespace kp {
namespace {

constexpr std::string_view orderHelpers = R"(#include <cublas_v2.h>
#include <thread>
struct Padded { char tag; double value; };
__global__ void put(int* p, int value, int step = 1) { p[threadIdx.x * step] = value; }
__global__ void move(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x] + 1; }
__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void letter(char* text) { text[1] = 'x'; }
__global__ void scale(Padded* p) { Padded one = p[threadIdx.x]; one.value *= 2; p[threadIdx.x] = one; }
__global__ void tell(int* data, volatile int* flag) { *data = 1; __threadfence_system(); *flag = 1; }
__global__ void bounded(int* p, int size) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < size) p[i] = i; }
template <bool fences> __global__ void locked(int* total, int* lock) {
    while (atomicCAS(lock, 0, 1)) {}
    if (fences) __threadfence();
    *total += 1;
    if (fences) __threadfence();
    atomicExch(lock, 0);
}
__global__ void hello() { printf("hello\n"); }
__device__ int tally;
__constant__ int table[4];
__managed__ int both;
__global__ void increase(int by) { tally += by; }
__global__ void setBoth() { both = 1; }
__host__ __device__ int first() { return table[0]; }
__device__ int (*firstOnDevice)() = first;
__global__ void call(int (*f)(), int* p) { *p = f(); }
__global__ void useHeap(int* out, bool early) {
    for (int turn = 0; turn < 2; ++turn) {
        volatile int* p = (int*)malloc(64);
        p[9] = turn;
        if (early) free((void*)p);
        *out = p[9];
        if (!early) free((void*)p);
    }
}
__global__ void lookUp(int* p) { *p = first(); }
__attribute__((noipa)) int use(int value) { return value; }
void readFirst(void* p) { use(*(int*)p); }
void allocate(size_t width, size_t rows, size_t layers) {
    cudaArray_t array;
    auto format = cudaCreateChannelDesc<char>();
    cudaMalloc3DArray(&array, &format, {width, rows, layers});
}
constexpr size_t bytes = 64 * sizeof(int);
int *d, *e, *m, *pinned, h[64];
cudaStream_t s, t, lone;
cudaEvent_t event, later;
cudaGraph_t graph;
cudaGraphExec_t ready;
void prepare() {
    cudaMalloc(&d, bytes);
    cudaMalloc(&e, bytes);
    cudaMallocManaged(&m, bytes);
    cudaMallocHost(&pinned, bytes);
    for (int* p : {d, e, m, pinned}) cudaMemset(p, 0, bytes);
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
    cudaStreamCreateWithFlags(&lone, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaEventCreate(&later);
    cudaDeviceSynchronize();
}
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost)";

constexpr const char* waitForS = "cudaStreamSynchronize(s);";
constexpr const char* waitForAll = "cudaDeviceSynchronize();";

constexpr Pair pairs[] = {
    // Streams that share their variable.
    {"for (int k = 0; k < 2; ++k) { cudaStream_t own; cudaStreamCreate(&own); put<<<1, 1, 0, own>>>(d + $, k + 1); }",
     "0", "k", "put in stream own #2 writes d[0], which put in stream own writes", FindingKind::Race, true},
    // The host and pending work.
    {"put<<<1, 32>>>(m, 1); $ use(m[7]);", "", waitForAll, "the host reads m[7] while put of line"},
    {"put<<<1, 32>>>(m, 1); use(m[$]);", "31", "32", "call cudaDeviceSynchronize()"},
    {"put<<<1, 32>>>(m, 1, 2); m[$] = n;", "4", "5", "the host writes m[4]"},
    {"char* c = (char*)m; letter<<<1, 1>>>(c); c[$] = n;", "1", "2", "the host writes"},
    {"move<<<1, 32>>>(d, m); $;", "m[n] += 2", "use(m[n])", "may still be reading"},
    {"count<<<1, 32, 0, s>>>(m); $ use(*m);", "cudaStreamSynchronize(t);", waitForS, "cudaStreamSynchronize(s)"},
    {"put<<<1, 32>>>(m, 1); memcpy(h, m + $, 64 * n);", "20", "40", "the host reads m[20]"},
    {"put<<<1, 32>>>(m, 1); $ use(memcmp(m, h, 64 * n));", "", waitForAll, "the host reads m[0]"},
    {"put<<<1, 32>>>(pinned, 1); $ use(pinned[n]);", "", "cudaFree(e);", "pinned[1]"},
    {"cudaHostRegister(h, bytes, 0); cudaMemcpyAsync(h, d, bytes, DOWN, s); $ use(h[n]);", "", waitForS,
     "cudaMemcpyAsync"},
    {"setBoth<<<1, 1>>>(); $ use(both);", "", waitForAll, "both"},
    {"cudaMemcpyAsync(d, $, bytes, UP, s); pinned[n] = h[n] = 1;", "pinned", "h", "the host writes pinned[1]"},
    {"cudaMemcpyAsync($, d, bytes, DOWN, s); use(pinned[n] + h[n]);", "pinned", "h", "the host reads pinned[1]"},
    {"put<<<1, 32>>>(m, 1); cudaMemcpy($, d, bytes, cudaMemcpyDefault); use(*m);", "e", "h", "m[0]"},
    {"put<<<1, 32>>>(m, 1); cudaMemset($, 0, bytes); use(*m);", "d", "pinned", "m[0]"},
    {"put<<<1, 32, 0, $>>>(m, 1); cudaStreamSynchronize(0); use(*m);", "lone", "s", "cudaStreamSynchronize(lone)"},
    {"put<<<1, 32, 0, s>>>(m, 1); $ use(*m);", "cudaStreamQuery(s);", "while (cudaStreamQuery(s)) {}", "m[0]"},
    {"put<<<1, 1>>>(m, 1); cudaEventRecord(event); put<<<1, 1>>>(m + 1, 1); while (cudaEventQuery(event)) {} "
     "use(m[$]);",
     "1", "0", "m[1]"},
    {"tell<<<1, 1>>>(m, pinned); $ use(*m);", "", "while (!*(volatile int*)pinned) {}", "m[0]", FindingKind::Race,
     false, Severity::Error, "polling a flag"},
    {"tell<<<1, 1>>>(m, pinned); while (!*(volatile int*)pinned) {} put<<<1, 1, 0, lone>>>(m + 1, 1); $ use(m[1] + "
     "*m);",
     "cudaStreamSynchronize(0);", waitForAll, "m[1]"},
    {.body = "volatile bool done = false; std::thread other([&] { put<<<1, 1>>>(m, 1); $ done = true; }); while "
             "(!done) {} use(*m); other.join();",
     .faulty = "",
     .correct = waitForAll,
     .words = "m[0]",
     .gap = "a flag of the host's"},
    {.body = "for (int i = 0; i < 600; ++i) { put<<<1, 1>>>(m + (i < 100 ? 0 : 1 + i % 59), i); if (i == $) "
             "cudaEventRecord(event); } cudaEventSynchronize(event); use(*m);",
     .faulty = "-1",
     .correct = "200",
     .words = "m[0]",
     .needsSimulator = true,
     .gap = "too many turns"},
    {"for (int i = 0; i < 600; ++i) put<<<1, 1>>>(m + i % 60, i); use(m[$]);", "3", "60", "m[3]"},
    // Streams.
    {"put<<<1, 32, 0, s>>>(d, 1); cudaEventRecord(event, s); $ move<<<1, 32, 0, t>>>(e, d);", "",
     "cudaStreamWaitEvent(t, event);", "move in stream t reads d[0], which put in stream s writes"},
    {"put<<<1, 32, 0, s>>>(d, 1); put<<<1, 32, 0, t>>>(d + $, 2);", "31", "32", "cudaStreamWaitEvent(t, event)",
     FindingKind::Race, true},
    {"put<<<1, 32, 0, s>>>(d, 1, 2); move<<<1, 1, 0, t>>>(e, d + $);", "2", "3", "d[2]"},
    {"put<<<1, 32, 0, s>>>(d, 1); put<<<1, 32, 0, $>>>(d, 1);", "t", "s", "the same values", FindingKind::Race, true,
     Severity::Warning},
    {"count<<<1, 32, 0, s>>>(d); $;", "move<<<1, 1, 0, t>>>(e, d)", "count<<<1, 32, 0, t>>>(d)", "updates"},
    {.body = "locked<true><<<1, 1, 0, s>>>(d, e); $;",
     .faulty = "put<<<1, 1, 0, t>>>(d, 5)",
     .correct = "locked<true><<<1, 1, 0, t>>>(d, e)",
     .words = "d[0]",
     .gap = "kernels in two streams share"},
    {"locked<false><<<1, 1, 0, s>>>(d, e); locked<false><<<1, 1, 0, $>>>(d, e);", "t", "s", "d[0]"},
    {"increase<<<1, 1, 0, s>>>(1); increase<<<1, 1, 0, $>>>(2);", "t", "0", "tally"},
    {"put<<<1, 32, 0, $>>>(d, 1); cudaMemcpy(h, d, bytes, DOWN);", "lone", "s", "stream lone is non-blocking"},
    {"put<<<1, 32, 0, s>>>(d, 1); $ move<<<1, 32, 0, t>>>(e, d);", "", "cudaMemset(e, 0, 4);", "d[0]"},
    {"put<<<1, 32, 0, s>>>(d, 1); int* p; cudaMalloc(&p, 4); move<<<1, 32, 0, $>>>(e, d);", "t", "s", "an allocation",
     FindingKind::Race, false, Severity::Warning},
    {"cudaMemset2DAsync(d, 32, 1, 16, 8, s); cudaMemset2DAsync(d + $, 32, 2, 16, 8, t);", "3", "4", "d[3]"},
    {"move<<<1, 32, 0, s>>>(e, d); cudaFreeAsync(d, $);", "t", "s", "frees d[0]"},
    {"put<<<1, 32, 0, s>>>(d, 1); cudaStreamSynchronize(s); move<<<1, 32, 0, s>>>(e, d); $ cudaMemsetAsync(d, 0, 4, "
     "t);",
     "", waitForS, "cudaMemsetAsync in stream t writes d[0]"},
    {"for (int i = 0; i < 3; ++i) { cudaDeviceSynchronize(); move<<<1, 32, 0, s>>>(e, d); } cudaMemcpyAsync(pinned, e, "
     "4, "
     "DOWN, $);",
     "t", "s", "e[0]"},
    {"std::thread([] { put<<<1, 32, 0, cudaStreamPerThread>>>(d, 1); }).join(); move<<<1, 32, 0, $>>>(e, d);",
     "cudaStreamPerThread", "0", "d[0]"},
    {"put<<<1, 32, 0, s>>>(m, 1); cudaLaunchHostFunc($, readFirst, m); cudaDeviceSynchronize();", "t", "s",
     "a callback reads m[0]"},
    {"cudaStreamBeginCapture(s, {}); cudaEventRecord(event, s); cudaStreamWaitEvent(t, event); put<<<1, 32, 0, s>>>(d, "
     "1); "
     "move<<<1, 32, 0, $>>>(e, d); cudaEventRecord(later, t); cudaStreamWaitEvent(s, later); cudaStreamEndCapture(s, "
     "&graph); cudaGraphInstantiate(&ready, graph); cudaGraphLaunch(ready, s); cudaGraphLaunch(ready, s);",
     "t", "s", "a graph's nodes"},
    {"cudaStreamBeginCapture(s, {}); put<<<1, 32, 0, s>>>(m, 1); cudaStreamEndCapture(s, &graph); "
     "cudaGraphInstantiate(&ready, graph); cudaGraphLaunch(ready, t); cudaStreamSynchronize($); use(*m);",
     "s", "t", "cudaGraphLaunch returns"},
    {"cublasHandle_t blas; cublasCreate(&blas); float two = 2, *x = (float*)m; cublasSscal(blas, 8, &two, x, 1); $ "
     "use(*m);",
     "", "cublasSasum(blas, 8, x, 1, &two);", "cublasSscal"},
    // Output and events.
    {"hello<<<1, 1, 0, s>>>(); $", "cudaStreamSynchronize(t);", "cudaDeviceReset();", "ends without waiting for hello"},
    {"cudaEventRecord(event); put<<<1, 1>>>(d, 1); cudaEventRecord(later); $ float ms; cudaEventElapsedTime(&ms, "
     "event, later);",
     "cudaEventSynchronize(event);", "cudaEventSynchronize(later);", "cudaErrorNotReady", FindingKind::ApiError},
    {"cudaEventCreateWithFlags(&event, cudaEventInterprocess $);", "", "| cudaEventDisableTiming", "needs",
     FindingKind::ApiError},
    // The device's variables on the host.
    {"int got = 0; $; use(got);", "got = tally", "cudaMemcpyFromSymbol(&got, tally, 4)", "the host reads tally",
     FindingKind::InvalidPointer},
    {"$(table, h, 16 * n);", "memcpy", "cudaMemcpyToSymbol", "the host writes table", FindingKind::InvalidPointer},
    {"$;", "use(first())", "lookUp<<<1, 1>>>(d)", "__constant__", FindingKind::InvalidPointer},
    // Unset memory.
    {"int* p = (int*)malloc(bytes); memset(p, 0, $); cudaMemcpy(d, p, bytes, UP); move<<<1, 64>>>(e, d);", "64",
     "bytes", "copies it from p", FindingKind::UninitializedRead, true},
    {"int total; $ cudaMemcpy(d, &total, 4, UP); count<<<1, 1>>>(d);", "", "total = 0;", "copies it from total",
     FindingKind::UninitializedRead, true},
    {"int a[64]; cudaMemcpy(a, d, $, DOWN); for (int i = 0; i < 64; ++i) use(a[i]);", "64", "bytes",
     "multiply the size by sizeof(int)", FindingKind::UninitializedRead},
    {"double* p = new double[32]; $ use(p[n]);", "", "cudaMemcpy(p, d, bytes, DOWN);", "the host reads p[1]",
     FindingKind::UninitializedRead},
    {R"(int* p = new int[3]; sscanf("1 0", "%d %d", p, p + 1); use(p[n]); p = new int[3]; p[0] = p[1] = 1; use(p[$]);)",
     "n + 1", "n", "malloc or new", FindingKind::UninitializedRead},
    {"int* p; cudaMallocManaged(&p, 4); $ count<<<1, 1>>>(p);", "", "*p = 0;", "managed memory",
     FindingKind::UninitializedRead, true},
    {"int* p; cudaMallocManaged(&p, bytes); put<<<1, 32>>>(p, 1); cudaDeviceSynchronize(); use(p[$]);", "32", "31",
     "the host reads p[32]", FindingKind::UninitializedRead, true},
    {"int* p; cudaMallocHost(&p, bytes); $ cudaMemcpy(d, p, bytes, UP); count<<<1, 1>>>(d);", "", "*p = 0;",
     "copies it from p", FindingKind::UninitializedRead, true},
    {"Padded *p = new Padded[8], *q; for (int i = 0; i < $; ++i) p[i].tag = p[i].value = i; cudaMalloc(&q, 128); "
     "cudaMemcpy(q, p, 128, UP); scale<<<1, 8>>>(q);",
     "0", "8", "the host had not set it", FindingKind::UninitializedRead, true},
    {"int* p; cudaMalloc(&p, 400); bounded<<<$, 32>>>(p, 100); cudaFree(p);", "3", "4", "leaves 4 elements of p",
     FindingKind::UnwrittenOutput, true, Severity::Warning},
    {"int* p; cudaMalloc(&p, 400); bounded<<<3, 32>>>(p, $);", "100", "96", "p[96]", FindingKind::UnwrittenOutput, true,
     Severity::Warning},
    // Pointers that lead nowhere on the device.
    {"int* p; cudaFree(d); cudaMalloc(&p, bytes); put<<<1, 1>>>($ + 40, 1);", "d", "p", "was freed in",
     FindingKind::InvalidPointer},
    {"useHeap<<<1, 1>>>(d, $);", "true", "false", "memory that was freed", FindingKind::InvalidPointer},
    {"int (*f)() = first; $ call<<<1, 1>>>(f, d);", "", "cudaMemcpyFromSymbol(&f, firstOnDevice, sizeof f);",
     "the host's address of a function for f", FindingKind::InvalidPointer, true},
    // Textures.
    {"cudaResourceDesc r{cudaResourceTypePitch2D}; r.res.pitch2D = {d, cudaCreateChannelDesc<int>(), 5, 5, $}; "
     "cudaTextureDesc how{}; cudaTextureObject_t made; cudaCreateTextureObject(&made, &r, &how, nullptr);",
     "20", "32", "its pitch of 20", FindingKind::ApiError},
    {"cudaArray_t array; auto format = cudaCreateChannelDesc<int>(); cudaMallocArray(&array, &format, $);", "131073",
     "131072", "allows 131,072", FindingKind::ApiError},
    // As an H200 answers.
    {"allocate(2, 2, $);", "32769", "32768", "allows 32,768", FindingKind::ApiError},
    {"allocate($, 2, 16385);", "8193", "8192", "allows 8,192", FindingKind::ApiError},
    {"allocate(2, $, 16385);", "8193", "2", "8193 rows", FindingKind::ApiError},
    {"allocate($, 2, 2);", "16385", "16384", "allows 16,384", FindingKind::ApiError},
    {"allocate($, 0, 0);", "0", "1", "no CUDA array", FindingKind::ApiError},
    {"float ms; cudaEventRecord(event); cudaDeviceSynchronize(); $;", "cudaEventElapsedTime(&ms, event, later)",
     "return cudaEventSynchronize(later) + cudaEventQuery(later)", "never recorded", FindingKind::ApiError},
    {"$(pinned);", "cudaFree", "cudaFreeHost", "another kind of memory", FindingKind::ApiError},
    {"size_t most; auto format = cudaCreateChannelDesc<char>(); cudaDeviceGetTexture1DLinearMaxWidth(&most, &format, "
     "0); cudaMalloc(&d, most + 1); cudaResourceDesc r{cudaResourceTypeLinear}; r.res.linear = {d, format, most + $}; "
     "cudaTextureDesc how{}; cudaTextureObject_t made; cudaCreateTextureObject(&made, &r, &how, nullptr);",
     "1", "0", "texels, and the device allows", FindingKind::ApiError},
};

const ProgramOfCases& program() {
    static const ProgramOfCases cases = programOfPairs(orderHelpers, pairs);
    return cases;
}

int numberOf(std::string_view words) {
    return 2 * static_cast<int>(std::ranges::find(pairs, words, &Pair::words) - std::begin(pairs));
}

class Order : public OnTarget {};

TEST_P(Order, EachFaultIsNamedAndItsLookAlikeIsClean) { expectFaultsAndCleanLookAlikes(program(), pairs, GetParam()); }

TEST_P(Order, TheTimelineHasTheRaceOrElseTheWait) {
    const int number = numberOf("move in stream t reads d[0], which put in stream s writes");
    const StreamTimeline racing = program().run(number, GetParam()).report.program.streams;
    EXPECT_THAT(racing.rows, testing::ElementsAre("host", "default stream", "s", "t"));
    ASSERT_THAT(racing.races, testing::SizeIs(1));
    EXPECT_EQ(racing.steps[racing.races[0].earlier].label, "put");
    EXPECT_EQ(racing.steps[racing.races[0].later].line, program().lineOf(number));
    EXPECT_LT(racing.steps[racing.races[0].later].start, racing.steps[racing.races[0].earlier].end);

    const StreamTimeline ordered = program().run(number + 1, GetParam()).report.program.streams;
    EXPECT_THAT(ordered.races, testing::IsEmpty());
    const StreamTimeline::Step& move = ordered.steps.back();
    ASSERT_THAT(move.after, testing::SizeIs(1));
    EXPECT_EQ(ordered.steps[move.after[0]].kind, StreamTimeline::Step::Kind::Event);
    EXPECT_GE(move.start, ordered.steps[move.after[0]].end);
}

TEST_P(Order, IsNotLookedAtWithoutChecks) {
    Target unchecked = GetParam();
    unchecked.checks = false;
    EXPECT_EQ(program().run(0, unchecked).findingsText(), "");
}

INSTANTIATE_TEST_SUITE_P(Devices, Order, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

TEST(StreamNames, DifferWhereOneLineCreatesBoth) {
    const PlaygroundRun run(playground(R"(__global__ void put(int* p, int value) { *p = value; }
int main() {
    int* d; cudaMalloc(&d, 4);
    cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b);
    put<<<1, 1, 0, a>>>(d, 1);
    put<<<1, 1, 0, b>>>(d, 2);
    cudaDeviceSynchronize();
})",
                                       "program = true"));
    EXPECT_THAT(run.findingsText(),
                testing::AllOf(testing::HasSubstr("in stream a"), testing::HasSubstr("in stream b")));
}

TEST(ByteSets, AgreeWithPlainBits) {
    constexpr int size = 400;
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    const auto make = [&](std::bitset<size>& bits) {
        std::vector<ByteRange> ranges(random() % 5);
        for (ByteRange& range : ranges) {
            range.offset = static_cast<std::int64_t>(random() % size);
            range.bytes = std::min<std::int64_t>(static_cast<std::int64_t>(random() % (random() % 2 ? 8 : 200)),
                                                 size - range.offset);
            for (std::int64_t at = range.offset; at < range.end(); ++at)
                bits.set(at);
        }
        return ByteSet(ranges);
    };
    for (int round = 0; round < 500; ++round) {
        std::bitset<size> ofFirst;
        std::bitset<size> ofSecond;
        ByteSet first = make(ofFirst);
        const ByteSet second = make(ofSecond);
        int common = 0;
        while (common < size && !(ofFirst[common] && ofSecond[common]))
            ++common;
        EXPECT_EQ(first.firstCommonWith(second).value_or(size), common);
        first.unite(second);
        for (int at = 0; at < size; ++at)
            ASSERT_EQ(first.firstCommonWith(ByteSet(std::vector<ByteRange>{{at, 1}})).has_value(),
                      ofFirst[at] || ofSecond[at]);
    }
}

} // namespace
} // namespace kp
