// The worker's end of a whole program's mailbox, with all of core/host and the simulator behind it. Only the process is
// not real: a ScriptedProgram takes its turns on this thread, which spares a start for each input. With
// KERNELPAD_FUZZ_LETTERS=1, it prints what it posts.

#include "compile/compile.h"
#include "device/profiles.h"
#include "fuzzer.h"
#include "host/program_run.h"
#include "platform/confinement.h"
#include "platform/shared_memory.h"
#include "platform/thread_team.h"
#include "scripted_program.h"
#include "sim/simulator.h"

#include <sys/mman.h>

namespace kp {

namespace {

constexpr std::int64_t memoryOfEachSide = 16 << 20;

/// Calls come from the first sixteen lines, whose text goes into the findings.
constexpr const char* source = R"(#if 0
    float *a, *b[2]; int h[4][4]; volatile int flag;
    cudaMalloc((void**)&a, n);
    check(cudaMalloc(&b[i], n));
    cudaMalloc(&a, n); cudaMalloc(&c, n);
    thrust::device_vector<int> d(n);
    float* p = (float*)malloc(n);
    while (h[0][i] != p->x) {}
    free(argv[1]);
    cudaMallocPitch(&plate.cells, &pitch, w, h);
    a[i] = 1;
#endif
struct Pair { int count; float scale; };
__device__ int counter;
__constant__ float table[4];
__global__ void fill(float* out, int n) { if (threadIdx.x < n) out[blockIdx.x * n + threadIdx.x] = table[1]; }
__global__ void add(const Pair* in, int* out, Pair p) { out[threadIdx.x] += in[threadIdx.y].count + p.count; }
__global__ void link(float** rows, float* row) { rows[threadIdx.x] = row; }
__global__ void follow(float** rows) { *rows[0] = atomicAdd(&counter, 1); }
__global__ void tell(volatile int* flag) { __threadfence(); *flag = 1; printf("%d", *flag); }
__global__ void sample(cudaTextureObject_t texture, float* out) { *out = tex2D<float>(texture, threadIdx.x, 0.5f); }
)";

ScriptedProgram* playing = nullptr;
void* mailboxOfProgram = nullptr;

void readBuffers(const ProgramRun& run) {
    for (const BufferReader& buffer : run.buffers()) {
        std::vector<std::byte> bytes(std::min<std::int64_t>(buffer.layout.elements(), 64) * buffer.layout.type.size);
        buffer.read(0, bytes);
    }
}

/// As a set-up calls a host function, and then a reference.
void callFunctions(ProgramRun& run, Device& device) {
    const BufferLayout layout{.name = "lent", .type = *builtinType("float"), .shape = {256}, .pitch = 256};
    run.lend(0, layout, device.allocate({.tag = 0, .elementBytes = 4, .columns = 256, .pitch = 256}));
    std::vector<std::byte> bytes(64);
    for (bool goesOn = run.call(0, bytes); goesOn;) {
        const Address copy = run.makeCopy(bytes.size());
        run.fillCopy(copy, bytes, true);
        goesOn = run.call(0, bytes);
        if (goesOn)
            run.readCopyIfWritten(copy, bytes);
    }
    run.endCalls();
}

} // namespace

void fuzz(std::string_view bytes) {
    static const Program program = compile({.source = source});
    require(program.compiled, "the kernels compile");
    static ThreadTeam team(1);

    Choices choices(bytes);
    const bool hasChecks = !choices.onceIn(8);
    const bool servesFunctions = choices.onceIn(8);
    const bool recordsSetups = choices.onceIn(4);
    ScriptedProgram scripted(choices, program, servesFunctions);
    playing = &scripted;

    DeviceInfo info = simulatorProfiles().front();
    info.memoryBytes = memoryOfEachSide;
    const SimulatorTuning tuning{.compiling = Compiling::Never};
    const std::unique_ptr<Device> device = openSimulator(info, program, hasChecks, team, tuning);
    Supervision supervision{.limitSeconds = 0.2, .onProgress = [](double) {}};
    Report report;
    try {
        ProgramRun run(program, {.hasChecks = hasChecks}, info, *device, supervision, report);
        if (servesFunctions) {
            callFunctions(run, *device);
        } else {
            run.run([] {}, recordsSetups);
            readBuffers(run);
        }
    } catch (const FindingError& error) {
        report.findings.push_back(error.finding());
    }
    for (const Finding& finding : report.findings)
        require(!finding.message.empty(), "a finding says what it is about");
}

// The linker takes these in place of those of core/platform.

ConfinedProcess::ConfinedProcess(const std::filesystem::path&, const std::vector<std::string>&,
                                 const Confinement& confinement) {
    mailboxOfProgram = ::mmap(nullptr, sizeof(kpad::Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED,
                              confinement.descriptors.at(kpad::mailboxDescriptor), 0);
    playing->start(*static_cast<kpad::Mailbox*>(mailboxOfProgram));
}

ConfinedProcess::~ConfinedProcess() { ::munmap(mailboxOfProgram, sizeof(kpad::Mailbox)); }

// NOLINTBEGIN(readability-convert-member-functions-to-static)
std::optional<ConfinedProcess::End> ConfinedProcess::end() const {
    return playing->hasEnded() ? std::optional(End()) : std::nullopt;
}
ConfinedProcess::Usage ConfinedProcess::usage() const { return {}; }
void ConfinedProcess::kill() const { playing->end(); }
void ConfinedProcess::askWhereItIs() const {}
// NOLINTEND(readability-convert-member-functions-to-static)

void wakeSleeper(std::uint32_t&) { playing->takeTurn(); }
void sleepWhileEqual(std::uint32_t&, std::uint32_t, double) {}
std::string whyCannotConfine() { return {}; }
std::vector<std::filesystem::path> systemLibraries() { return {}; }
/// The compiler, which comes first, needs more.
std::int64_t availableMemoryBytes() { return playing ? 2 * memoryOfEachSide : std::int64_t{4} << 30; }

} // namespace kp
