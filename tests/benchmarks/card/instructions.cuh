// For each kind of instruction: the cycles of a multiprocessor that one warp's instruction takes up, and its latency.
#pragma once

#include "harness.cuh"

// Each thread applies the step to `chains` values that do not depend on each other.
template <class Step, int chains, int steps> __global__ void repeatStep(typename Step::Value* out, int one, int turns) {
    typename Step::Value values[chains];
    for (int chain = 0; chain < chains; ++chain) values[chain] = (threadIdx.x + chain + 2) * one;
    const typename Step::Value other = one;
#pragma unroll 1
    for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
        for (int step = 0; step < steps; ++step) Step()(values[step % chains], other);
    }
    for (int chain = 0; one == 0 && chain < chains; ++chain) out[chain] = values[chain];
}

// A turn must be long enough for its branch not to count, and short enough to stay in the instruction cache.
template <class Step, int steps = 128> void measureStep(const char* kind) {
    auto* out = reinterpret_cast<typename Step::Value*>(arena);
    const int warps = 32;
    const auto busy = [&](int turns) { repeatStep<Step, 4, steps><<<card.multiProcessorCount, 32 * warps>>>(out, 1, turns); };
    const auto alone = [&](int turns) { repeatStep<Step, 1, steps><<<1, 32>>>(out, 1, turns); };
    tell(kind, cyclesOfEach(50, busy) / steps / warps, "_cycles");
    tell(kind, cyclesOfEach(200, alone) / steps, "_latency");
}

#define STEP(Name, Type, constraint, code)                                                                             \
    struct Name {                                                                                                      \
        using Value = Type;                                                                                            \
        __device__ void operator()(Type& value, Type other) const {                                                    \
            asm volatile(code : "+" constraint(value) : constraint(other));                                            \
        }                                                                                                              \
    };

STEP(FloatStep, float, "f", "fma.rn.f32 %0, %0, %1, %1;")
STEP(DoubleStep, double, "d", "fma.rn.f64 %0, %0, %1, %1;")
STEP(IntegerStep, int, "r", "shf.l.wrap.b32 %0, %0, %0, %1;")
STEP(ProductStep, int, "r", "mad.lo.s32 %0, %0, %0, %1;")
STEP(SpecialStep, float, "f", "rsqrt.approx.ftz.f32 %0, %0;")
STEP(ConversionStep, float, "f", "cvt.rni.f32.f32 %0, %0;")
STEP(FloatDivisionStep, float, "f", "div.rn.f32 %0, %1, %0;")
STEP(FloatRootStep, float, "f", "sqrt.rn.f32 %0, %0;")
STEP(DoubleDivisionStep, double, "d", "div.rn.f64 %0, %1, %0;")
STEP(DoubleRootStep, double, "d", "sqrt.rn.f64 %0, %0;")
STEP(IntegerDivisionStep, int, "r", "div.s32 %0, 1000003, %0;")
STEP(RepeatedDivisionStep, int, "r", "div.s32 %0, %0, %1;")
STEP(LongDivisionStep, long long, "l", "div.s64 %0, 1000000000000037, %0;")
STEP(ShuffleStep, int, "r", "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;")
STEP(BarrierStep, int, "r", "bar.sync 0;")

__constant__ int constantZeros[64];

struct ConstantStep {
    using Value = int;
    __device__ void operator()(int& value, int) const { value = constantZeros[value & 1]; }
};

// 16 x 8 x 16 products of halves, which cards before compute capability 8.0 lack.
struct TensorStep {
    struct Value {
        float sums[4];
        Value() = default;
        __device__ Value(int number) : sums{float(number), 0, 0, 0} {}
    };
    __device__ void operator()(Value& value, const Value& other) const {
#if __CUDA_ARCH__ >= 800
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
                     : "+f"(value.sums[0]), "+f"(value.sums[1]), "+f"(value.sums[2]), "+f"(value.sums[3])
                     : "r"(__float_as_int(other.sums[0])));
#endif
    }
};

__global__ void takeBranches(int* out, int turns) {
    int turn = threadIdx.x;
#pragma unroll 1
    for (; turn < turns; ++turn) asm volatile("");
    if (turns < 0) *out = turn;
}

inline void measureInstructions() {
    measureStep<FloatStep>("float");
    measureStep<DoubleStep>("double");
    measureStep<IntegerStep>("integer");
    measureStep<ProductStep>("product");
    measureStep<SpecialStep>("special");
    measureStep<ConversionStep>("conversion");
    measureStep<FloatDivisionStep, 16>("float_division");
    measureStep<FloatRootStep, 16>("float_root");
    measureStep<DoubleDivisionStep, 16>("double_division");
    measureStep<DoubleRootStep, 16>("double_root");
    measureStep<IntegerDivisionStep, 16>("integer_division");
    measureStep<RepeatedDivisionStep, 16>("repeated_division");
    measureStep<LongDivisionStep, 16>("long_division");
    measureStep<ShuffleStep>("shuffle");
    measureStep<BarrierStep>("barrier");
    measureStep<ConstantStep>("constant");
    if (card.major >= 8) measureStep<TensorStep>("tensor");
    tell("turn_latency", cyclesOfEach(20000, [](int turns) { takeBranches<<<1, 1>>>((int*)arena, turns); }));
}
