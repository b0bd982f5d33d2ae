#include "compile/compile.h"
#include "model/number.h"
#include "ptx/module.h"
#include "support/input_error.h"

#include <cstring>

namespace kp {
namespace {

using testing::ElementsAre;

template <class T> std::vector<std::string> namesOf(const std::vector<T>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &T::name);
    return names;
}

TEST(Reflection, FindsKernelsOfEveryLinkage) {
    const Program program = compile({.source = R"(extern "C" __global__ void plain() {}
static __global__ void local() {}
namespace { __global__ void unnamed() {} }
namespace physics { __global__ void step() {} }
#define MAKE(name) __global__ void made_##name() {}
MAKE(here)
template <class T> __global__ void generic(T*) {}
__device__ void helper() {})"});
    EXPECT_THAT(namesOf(program.kernels), ElementsAre("plain", "local", "unnamed", "physics::step", "made_here"));
    EXPECT_EQ(program.kernels.at(3).line, 4);
    EXPECT_THAT(program.kernelTemplates, ElementsAre("generic"));
    EXPECT_TRUE(program.findings.empty()) << program.findings[0].message;
}

TEST(Reflection, ParametersHaveTheirNamesTypesAndOffsets) {
    const Program program = compile({.source = R"(typedef double real;
extern "C" __global__ void k(char unused, const real* __restrict__ in, short** rows, int, float4 v,
                             cudaTextureObject_t t) {})"});
    const std::vector<Parameter>& parameters = program.kernels.at(0).parameters;
    EXPECT_THAT(namesOf(parameters), ElementsAre("unused", "in", "rows", "", "v", "t"));
    EXPECT_EQ(parameters[1].type.name, "const real*");
    EXPECT_EQ(parameters[1].type.target().scalar, Scalar::F64);
    EXPECT_TRUE(parameters[1].type.target().isConst);
    EXPECT_EQ(parameters[2].type.target().target().scalar, Scalar::I16);
    EXPECT_EQ(parameters[4].type.kind, Type::Kind::Vector);
    EXPECT_EQ(parameters[4].offset, 32);
    EXPECT_EQ(parameters[5].type.kind, Type::Kind::Texture);
    EXPECT_EQ(program.kernels[0].parameterBytes, 56);
}

// Both compilers see this, and follow the same ABI.
#define PARTICLE                                                                                                       \
    struct Tagged {                                                                                                    \
        int id;                                                                                                        \
    };                                                                                                                 \
    struct Particle : Tagged {                                                                                         \
        char kind;                                                                                                     \
        double mass;                                                                                                   \
        float at[2];                                                                                                   \
        unsigned low : 3;                                                                                              \
        int high : 5;                                                                                                  \
        Particle* next;                                                                                                \
    };
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)
PARTICLE

TEST(Reflection, AStructIsLaidOutAsTheHostsCompilerDoes) {
    const Program program = compile({.source = EXPANDED_TEXT_OF(PARTICLE), .typeNames = {"Missing", "Particle"}});
    EXPECT_THAT(namesOf(program.refusals), ElementsAre("Missing"));
    const Type& type = program.types.at(0).type;
    EXPECT_THAT(namesOf(type.fields), ElementsAre("id", "kind", "mass", "at", "low", "high", "next"));
    ASSERT_EQ(type.size, sizeof(Particle));

    const Particle particle{{1}, 2, 3.5, {4, 5}, 6, -7, nullptr};
    std::vector<double> values;
    for (const Leaf& leaf : leavesOf(type))
        values.push_back(loadLeaf(leaf, reinterpret_cast<const std::byte*>(&particle)).real());
    EXPECT_THAT(values, ElementsAre(1, 2, 3.5, 4, 5, 6, -7, 0));
}

TEST(Reflection, EachWrongInstanceIsRefusedAndTheRightOnesStay) {
    const Program program =
        compile({.source = "template <int N, class T> __global__ void tile(T* x) {\n"
                           "    __shared__ T s[N]; s[threadIdx.x] = x[0]; __syncthreads(); x[1] = s[1]; }",
                 .instances = {"tile<64, float>", "zebra<1>", "tile<8, double>", "tile<float>", "apple<2>",
                               "tile<64, float>"}});
    EXPECT_THAT(namesOf(program.refusals), testing::UnorderedElementsAre("apple<2>", "tile<float>", "zebra<1>"));
    ASSERT_EQ(program.kernels.size(), 2);
    const Kernel* kernel = findKernel(program, "tile<64,float>");
    ASSERT_TRUE(kernel);
    EXPECT_EQ(kernel->staticSharedBytes, 256);
    EXPECT_EQ(kernel->parameters.at(0).type.target().scalar, Scalar::F32);
}

TEST(Reflection, KnowsVariablesAndResources) {
    const Program program = compile({.source = R"(namespace filter { __constant__ float mask[3][5]; }
__device__ int counter;
__global__ void __launch_bounds__(128) k(int* p) {
    int own[50];
    for (int i = 0; i < p[1]; ++i) own[i] = p[i];
    counter = own[p[0]] + filter::mask[1][2];
})"});
    const Variable* mask = findNamed(program.variables, "filter::mask");
    ASSERT_TRUE(mask);
    EXPECT_TRUE(mask->isConstant);
    EXPECT_EQ(mask->type.name, "float[3][5]");
    ASSERT_TRUE(findNamed(program.variables, "counter"));
    EXPECT_FALSE(findNamed(program.variables, "counter")->isConstant);
    EXPECT_EQ(program.kernels.at(0).launchBound, 128);
    EXPECT_EQ(program.kernels[0].localBytes, 200);
    EXPECT_GT(program.kernels[0].registers, 0);
}

TEST(Ptx, AnInlinedStatementHasItsInnermostLineOfTheSource) {
    const Program program = compile({.source = R"(__device__ void count(int* p) {
    atomicAdd(p + threadIdx.x, p[99]);
}
extern "C" __global__ void k(int* p, float* q) {
    count(p);
    q[3] = 1.5f;
})"});
    const ptx::Module module = ptx::parse(program.optimisedPtx);
    ASSERT_TRUE(module.findFunction("k"));
    const std::vector<ptx::Statement>& body = module.findFunction("k")->body;
    const auto atomic = std::ranges::find(body, "atom", &ptx::Statement::opcode);
    const auto store = std::ranges::find(body, "st", &ptx::Statement::opcode);
    ASSERT_TRUE(atomic != body.end() && store != body.end());
    EXPECT_EQ(atomic->line, 2);
    EXPECT_EQ(store->line, 6);
    EXPECT_TRUE(store->has("global"));
    EXPECT_EQ(store->operands.at(0).value, 12);
}

TEST(Ptx, InitialisersBecomeBytesAndRelocations) {
    const ptx::Module module = ptx::parse(R"(.version 8.0
.target sm_75
.address_size 64
.global .align 2 .s16 table[4] = {1, -2};
.global .align 8 .u64 cursor = generic(table)+4;
)");
    ASSERT_EQ(module.variables.size(), 2);
    EXPECT_EQ(module.variables[0].size, 8);
    EXPECT_EQ(std::memcmp(module.variables[0].initial.data(), "\1\0\xFE\xFF", 4), 0);
    const ptx::Relocation& relocation = module.variables[1].relocations.at(0);
    EXPECT_EQ(relocation.symbol, "table");
    EXPECT_EQ(relocation.addend, 4);
}

TEST(Ptx, BrokenTextIsRefusedWithItsLine) {
    EXPECT_THAT([] { ptx::parse(".version 8.0\n.entry k()\n{\n  mov.u32 %r1, [;\n}\n"); }, isRefusedWith("line 4"));
}

} // namespace
} // namespace kp
