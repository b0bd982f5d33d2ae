// Programs that no course would write. The worker must outlive them, and say what they did.
#include "support/program_of_cases.h"

#include <gmock/gmock.h>

namespace kp {
namespace {

struct WildProgram {
    const char* body;
    FindingKind kind;
    const char* words;
};

constexpr std::string_view wildHelpers = R"(#include <csignal>
#include <sys/mman.h>
cudaGraphNode_t node;
cudaGraphExec_t ready;
cudaGraph_t graph() { cudaGraph_t made; cudaGraphCreate(&made, 0); return made; }
cudaGraph_t around(cudaGraph_t inner, cudaGraph_t outer = graph()) {
    cudaGraphAddChildGraphNode(&node, outer, nullptr, 0, inner);
    return outer;
}
cudaGraph_t bodyIn(cudaGraph_t outer) {
    cudaGraphNodeParams p{cudaGraphNodeTypeConditional};
    p.conditional = {0, cudaGraphCondTypeIf, 1};
    cudaGraphConditionalHandleCreate(&p.conditional.handle, outer);
    cudaGraphAddNode(&node, outer, nullptr, nullptr, 0, &p);
    return *p.conditional.phGraph_out;
})";

constexpr WildProgram wildPrograms[] = {
    {"for (cudaGraph_t g = graph();;) g = around(g);", FindingKind::Unsupported, "more than 64 deep"},
    {"cudaGraph_t g = graph(), body = g; for (int i = 0; i < 100; ++i) body = bodyIn(body); "
     "cudaGraphInstantiate(&ready, g);",
     FindingKind::Unsupported, "more than 64 deep"},
    // Each turn doubles the work.
    {"cudaGraph_t g = graph(); for (int i = 0; i < 60; ++i) around(g, g); cudaGraphInstantiate(&ready, g); "
     "cudaGraphLaunch(ready, 0);",
     FindingKind::Timeout, "time limit"},
    {"cudaGraph_t g = graph(), body = bodyIn(g); bodyIn(body); cudaGraphExecUpdateResultInfo info; "
     "cudaGraphExecUpdate((cudaGraphExec_t)body, g, &info); throw \"survived\";",
     FindingKind::Assert, "survived"},
    {"static int a[4], b[4]; cudaMemcpy(a + 1, b, -n, cudaMemcpyHostToHost);", FindingKind::OutOfBounds,
     "up to byte 9,223,372,036,854,775,807 of a"},
    {"int* d; size_t pitch; cudaMallocPitch(&d, &pitch, 1, 1 << 30);", FindingKind::ApiError,
     "it asks for 549755813888 bytes"},
    {"int* d; cudaMalloc(&d, 4); signal(SIGSEGV, [](int) { cudaDeviceReset(); }); "
     "cudaMemcpy(d, mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4, cudaMemcpyDefault);",
     FindingKind::InvalidPointer, "in the middle of another"},
};

TEST(WildPrograms, EndWithAFinding) {
    const ProgramOfCases program(wildHelpers, bodiesOf(wildPrograms));
    for (int number = 0; const WildProgram& wild : wildPrograms) {
        SCOPED_TRACE(wild.body);
        const PlaygroundRun run = program.run(number++, {}, [&](RunRequest& request) {
            request.timeoutSeconds = wild.kind == FindingKind::Timeout ? 0.5 : 60;
        });
        ASSERT_THAT(run.report.findings, testing::SizeIs(1)) << run.findingsText();
        EXPECT_EQ(run.report.findings[0].kind, wild.kind);
        EXPECT_THAT(run.findingsText(), testing::HasSubstr(wild.words));
    }
}

} // namespace
} // namespace kp
