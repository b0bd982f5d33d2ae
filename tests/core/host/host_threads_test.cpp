// The order among the host's threads and its streams' callbacks.
#include "support/program_of_pairs.h"

namespace kp {
namespace {

/// pass() and await() decide which thread goes first, through a channel that orders nothing in CUDA's eyes.
constexpr std::string_view threadHelpers = R"cuda(#include <atomic>
#include <condition_variable>
#include <future>
#include <omp.h>
#include <semaphore.h>
#include <thread>
#include <unistd.h>
__global__ void put(int* p, int value) { p[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void move(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x] + 1; }
__attribute__((noipa)) int use(int value) { return value; }
int *d, *m, channel[2], result, other;
cudaStream_t s, t;
void prepare() {
    pipe2(channel, 0);
    cudaMalloc(&d, 256);
    cudaMallocManaged(&m, 1 << 20);
    cudaMemset(m, 0, 1 << 20);
    cudaStreamCreate(&s);
    cudaStreamCreate(&t);
}
void pass() { char letter = 0; write(channel[1], &letter, 1); }
void await() { char letter; read(channel[0], &letter, 1); }
void work() { put<<<1, 32, 0, s>>>(m, 1); cudaStreamSynchronize(s); }
std::mutex guard, another;
std::condition_variable changed;
std::atomic<int> flag;
std::once_flag once;
sem_t semaphore;
pthread_barrier_t barrier;
bool done;
#define LOCKED(which, code) { std::unique_lock<std::mutex> lock(which); code; }
#define BESIDE(...) std::thread beside([&] { __VA_ARGS__; })
#define TEAM(first, second) _Pragma("omp parallel num_threads(2)") { const int id = omp_get_thread_num(); \
    if (id == 1) { work(); pass(); } first; if (id == 0) { await(); second; } }
#define BARRIER _Pragma("omp barrier")
struct Job { int input; int* output; };
void store(void* p) { *(int*)p = 7; }
void add(void* p) { *(int*)p += 7; }
void setResult(void*) { result = 7; }
void runJob(void* p) { Job* job = (Job*)p; job->output[3] = job->input; }
void runAndDelete(void* p) { runJob(p); delete (Job*)p; }
void storeOld(cudaStream_t, cudaError_t, void* p) { store(p); }
void storeAndNotify(void* p) { store(p); LOCKED(guard, done = true) changed.notify_one(); }
void storeAndFlag(void* p) { store(p); flag = 1; }
void storeLocked(void* p) { store(p); LOCKED(guard, done = true) }
void storeText(void* p) { sprintf((char*)p, "%d", result + 12); })cuda";

constexpr const char* otherHasWaited = "Another thread has waited for it";
constexpr const char* waitForCallback = "cudaStreamSynchronize(s);";

constexpr Pair threadPairs[] = {
    {"BESIDE(work(); pass()); await(); $", "use(*m); beside.join();", "beside.join(); use(*m);", otherHasWaited},
    {"put<<<1, 32>>>(m, 1); $ BESIDE(await(); use(*m)); cudaDeviceSynchronize(); pass(); beside.join();", "",
     "cudaDeviceSynchronize();", otherHasWaited},
    {"BESIDE(LOCKED(guard, work()) pass()); await(); LOCKED($, use(*m)) beside.join();", "another", "guard", "m[0]"},
    {"BESIDE(work(); pass(); LOCKED(guard, done = true) changed.notify_all()); $ use(*m); beside.join();", "await();",
     "LOCKED(guard, changed.wait(lock, [] { return done; }))", "m[0]"},
    {"BESIDE(work(); flag = 1; pass()); await(); $ use(*m); beside.join();", "", "while (!flag) {}", "m[0]"},
    {"std::promise<void> p; auto f = p.get_future(); BESIDE(work(); p.set_value(); pass()); await(); $ use(*m); "
     "beside.join();",
     "", "f.wait();", "m[0]"},
    {"sem_init(&semaphore, 0, 0); BESIDE(work(); sem_post(&semaphore); pass()); await(); $ use(*m); beside.join();", "",
     "sem_wait(&semaphore);", "m[0]"},
    {"pthread_barrier_init(&barrier, 0, 2); BESIDE(work(); pass(); pthread_barrier_wait(&barrier)); await(); "
     "use(m[$]); pthread_barrier_wait(&barrier); use(*m); beside.join();",
     "1", "32", "m[1]"},
    {"BESIDE(std::call_once(once, work); pass()); await(); $ use(*m); beside.join();", "",
     "std::call_once(once, work);", "m[0]"},
    {"TEAM($, use(*m)) use(m[1]);", "", "BARRIER", "m[0]"},
    {"BESIDE(work(); pass()); await(); $", "move<<<1, 32, 0, t>>>(d, m); beside.join();",
     "beside.join(); move<<<1, 32, 0, t>>>(d, m);", "move in stream t reads m[0]"},
    // What a thread has waited for is its own to use, while the other's part is pending.
    {"put<<<1, 32, 0, t>>>(m + 65536, 1); BESIDE(put<<<256, 256, 0, s>>>(m, 1); cudaStreamSynchronize(s); "
     "for (int i = 0; i < $; ++i) use(m[i])); beside.join();",
     "65537", "65536", "m[65536]"},
    // Callbacks.
    {"int got = 0; cudaLaunchHostFunc(s, store, &got); $ use(got);", "", waitForCallback,
     "the host reads got while a callback"},
    {"int got = 0; cudaStreamAddCallback(s, storeOld, &got, 0); $ use(got);", "", waitForCallback, "got"},
    {"cudaLaunchHostFunc(s, add, m + 5); use(m[$]);", "5", "4", "m[5]"},
    {"cudaLaunchHostFunc(s, setResult, 0); use($);", "result", "other", "the host reads result"},
    {"int* out = new int[8](); cudaLaunchHostFunc(s, runAndDelete, new Job{1, out}); use(out[n + $]);", "2", "1",
     "byte 12 of"},
    {"Job job{1, d}; int out[4]; job.output = out; cudaLaunchHostFunc(s, runJob, &job); $ job.input = n; "
     "cudaDeviceSynchronize();",
     "", waitForCallback, "may still be reading"},
    {"int* p = (int*)malloc(4); cudaLaunchHostFunc(s, store, p); $ free(p);", "", waitForCallback, "the host writes p"},
    {"char text[8] = {}; cudaLaunchHostFunc(s, storeText, text); $ use(text[n]);", "", waitForCallback, "text[1]"},
    {"cudaLaunchHostFunc(s, setResult, 0); cudaMemcpyAsync(d, &result, 4, cudaMemcpyDefault, $);", "t", "s", "result"},
    {"cudaLaunchHostFunc(s, add, &result); cudaLaunchHostFunc($, add, &result);", "t", "s", "one callback at a time",
     FindingKind::Race, false, Severity::Warning},
    {"put<<<1, 32, 0, s>>>(m, 1); cudaLaunchHostFunc(s, storeAndNotify, &result); $ use(*m);", "LOCKED(another, )",
     "LOCKED(guard, changed.wait(lock, [] { return done; })) use(result);", "m[0]"},
    {"cudaLaunchHostFunc(s, storeAndFlag, &result); $ use(result);", "", "while (!flag) {}", "result"},
    {.body = "cudaLaunchHostFunc(s, storeLocked, &result); LOCKED($, use(done)) use(result);",
     .faulty = "another",
     .correct = "guard",
     .words = "result",
     .gap = "a lock that the host shares with a callback"},
};

class HostThreads : public OnTarget {};

TEST_P(HostThreads, KnowOnlyTheWaitsThatAreOrderedBeforeThem) {
    expectFaultsAndCleanLookAlikes(programOfPairs(threadHelpers, threadPairs), threadPairs, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Devices, HostThreads, testing::Values(Target{"sim"}, Target{"gpu", "gpu"}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace kp
