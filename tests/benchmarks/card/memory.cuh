// The latencies, sizes and rates of shared memory, the caches and the card's memory.
#pragma once

#include "instructions.cuh"

#include <cmath>

// Each load waits for the last, whose zero goes into its address. The warps of the grid sweep `floats` together.
template <bool skipsL1> __global__ void chase(const float* cells, unsigned floats, int steps, float* out) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
    for (int step = 0; step < steps; ++step) {
        const float zero = skipsL1 ? __ldcg(cells + at) : __ldca(cells + at);
        at = (at + gridDim.x * blockDim.x + __float_as_uint(zero)) & (floats - 1);
    }
    if (steps < 0) *out = at;
}

__global__ void chaseShared(int steps, float* out) {
    __shared__ int next[32];
    int at = next[threadIdx.x] = threadIdx.x;
    __syncthreads();
#pragma unroll 8
    for (int step = 0; step < steps; ++step) at = next[at];
    if (at < 0) *out = at;
}

enum class Use { Load, LoadPastL1, Store, Add };

// Eight independent accesses a turn. Lanes are `stride` elements apart, and the grid wraps round in `count` elements.
template <Use use, class Cell> __global__ void sweep(Cell* cells, unsigned count, unsigned stride, int turns) {
    unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
    float sum = 0;
    for (int turn = 0; turn < turns; ++turn) {
        Cell loaded[8] = {};
        for (Cell& cell : loaded) {
            Cell* place = cells + (at & (count - 1));
            if constexpr (use == Use::Load) cell = __ldca(place);
            if constexpr (use == Use::LoadPastL1) cell = __ldcg(place);
            if constexpr (use == Use::Store) *place = cell;
            at += (gridDim.x * blockDim.x + 32) * stride;
        }
        for (const Cell& cell : loaded)
            for (int part = 0; part < sizeof(Cell) / 4; ++part) sum += reinterpret_cast<const float*>(&cell)[part];
    }
    if (sum != 0) *reinterpret_cast<float*>(cells) = sum;
}

// Of the whole card, for each warp's request.
template <Use use, class Cell> double cyclesOfRequest(size_t bytes, unsigned stride, int blocks = fullGrid, int threads = 256) {
    const auto work = [&](int turns) { sweep<use><<<blocks, threads>>>((Cell*)arena, bytes / sizeof(Cell), stride, turns); };
    return cyclesOfEach(32, work) / 8 / (blocks * threads / 32);
}

template <Use use> __global__ void scatter(float* cells, unsigned count, int turns) {
    float sum = 0;
#pragma unroll 4
    for (int turn = 0; turn < turns; ++turn) {
        float* place = cells + scrambled((turn * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x) % count;
        if (use == Use::Add) atomicAdd(place, 0.0f);
        else if (use == Use::Store) *place = 0;
        else sum += __ldcg(place);
    }
    if (sum != 0) *cells = sum;
}

// Of the whole card, for each lane's access.
template <Use use> double cyclesOfScattered(size_t bytes, int turns = 32) {
    return cyclesOfEach(turns, [&](int count) { scatter<use><<<fullGrid, 256>>>(arena, bytes / 4, count); }) / (fullGrid * 256);
}

__global__ void copyQuads(const float4* from, float4* to) {
    const size_t at = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    to[at] = from[at];
}

__global__ void readQuads(const float4* cells, unsigned quads, int shift, float* out) {
    float sum = 0;
#pragma unroll 4
    for (unsigned at = (blockIdx.x + shift) % gridDim.x * blockDim.x + threadIdx.x; at < quads; at += gridDim.x * blockDim.x) {
        const float4 quad = __ldcg(cells + at);
        sum += quad.x + quad.y + quad.z + quad.w;
    }
    if (sum != 0) *out = sum;
}

// Each lane adds to a sector of its own, and the grid wraps round in `sectors` of them.
template <class Cell> __global__ void addToSectors(Cell* cells, unsigned sectors, unsigned lanes, int turns) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int turn = 0; threadIdx.x % 32 < lanes && turn < turns; ++turn) atomicAdd(cells + (thread + turn) % sectors * 8, Cell(turns < 0));
}

__global__ void addInShared(int turns, float* out) {
    __shared__ float cells[1024];
    cells[threadIdx.x] = 0;
#pragma unroll 8
    for (int turn = 0; turn < turns; ++turn) atomicAdd(&cells[threadIdx.x], float(turn));
    __syncthreads();
    if (turns < 0) *out = cells[0];
}

__global__ void fetchTexels(cudaTextureObject_t texture, int turns, float* out) {
    float sum = 0;
#pragma unroll 8
    for (int turn = 0; turn < turns; ++turn) sum += tex1Dfetch<float>(texture, (threadIdx.x + 32 * turn) & 2047);
    if (sum != 0) *out = sum;
}

// A step of chase() is a load and three integer instructions.
inline double loadLatencyIn(double cyclesOfStep) {
    const auto work = [](int turns) { repeatStep<IntegerStep, 1, 128><<<1, 32>>>((int*)arena, 1, turns); };
    return cyclesOfStep - 3 * cyclesOfEach(200, work) / 128;
}

inline void measureMultiprocessorsMemory() {
    tell("shared_latency", cyclesOfEach(4000, [](int steps) { chaseShared<<<1, 32>>>(steps, arena); }));
    tell("l1_latency", loadLatencyIn(cyclesOfEach(4000, [](int steps) { chase<false><<<1, 32>>>(arena, 1024, steps, arena); })));
    // 33 floats apart, the lanes are in 32 lines and in 32 banks.
    tell("l1_line_cycles", cyclesOfRequest<Use::Load, float>(32 << 10, 33) * card.multiProcessorCount / 32);
    tell("shared_float_atomic_cycles", cyclesOfEach(256, [](int turns) { addInShared<<<1, 1024>>>(turns, arena); }) / 32);

    cudaResourceDesc memory{cudaResourceTypeLinear};
    memory.res.linear = {arena, cudaCreateChannelDesc<float>(), 8192};
    cudaTextureDesc plain{};
    cudaTextureObject_t texture = 0;
    require(cudaCreateTextureObject(&texture, &memory, &plain, nullptr));
    tell("texture_cycles", cyclesOfEach(1024, [&](int turns) { fetchTexels<<<1, 1024>>>(texture, turns, arena); }) / 32);
}

// The rates of the L2 cache are given as if each multiprocessor had its own share of it.
inline void measureL2() {
    const size_t fits = size_t{1} << (31 - __builtin_clz(card.l2CacheSize / 4));
    const int shares = card.multiProcessorCount;
    tell("l2_latency", loadLatencyIn(cyclesOfEach(8192, [](int steps) { chase<true><<<1, 32>>>(arena, 1 << 16, steps, arena); })));
    tell("l2_load_sector_cycles", shares * cyclesOfRequest<Use::LoadPastL1, float4>(fits, 1) / 16);
    tell("l2_load_line_cycles", shares * cyclesOfScattered<Use::LoadPastL1>(fits));
    tell("l2_store_sector_cycles", shares * cyclesOfRequest<Use::Store, float4>(fits, 1) / 16);
    tell("l2_store_line_cycles", shares * cyclesOfScattered<Use::Store>(fits));
    tell("link_load_sector_cycles", cyclesOfRequest<Use::LoadPastL1, float4>(fits / 8, 1, 1, 1024) / 16);
    tell("link_load_line_cycles", cyclesOfRequest<Use::LoadPastL1, float>(fits / 8, 33, 1, 1024) / 32);
    tell("link_store_sector_cycles", cyclesOfRequest<Use::Store, float4>(fits / 8, 1, 1, 1024) / 16);
    tell("link_store_line_cycles", cyclesOfRequest<Use::Store, float>(fits / 8, 33, 1, 1024) / 32);

    // The size at which a pass over memory that was just read is halfway between the cache's latency and the memory's.
    // Other multiprocessors have read it.
    const auto cyclesOfPass = [](double share) {
        const unsigned quads = share * card.l2CacheSize / 16;
        const auto work = [&](int passes) {
            for (int pass = 0; pass < passes; ++pass) readQuads<<<card.multiProcessorCount, 128>>>((float4*)arena, quads, 37 * pass, arena);
        };
        return cyclesOfEach(2, work) / quads;
    };
    const double halfway = (cyclesOfPass(0.25) + cyclesOfPass(2)) / 2;
    double share = 0.25;
    while (share < 1.5 && cyclesOfPass(share) < halfway) share += 0.03125;
    tell("l2_usable_share", share);
}

inline void measureAtomics() {
    const auto cyclesOfAtomic = [](auto* cells, unsigned sectors, unsigned lanes) {
        const auto work = [&](int turns) { addToSectors<<<fullGrid, 256>>>(cells, sectors, lanes, turns); };
        return cyclesOfEach(8, work) / (fullGrid * 8 * lanes);
    };
    const double ofSector = cyclesOfAtomic((int*)arena, 1, 1);
    tell("atomic_cycles", ofSector);
    tell("float_atomic_cycles", cyclesOfAtomic(arena, 1, 1));
    // Spread over 4 KiB, they go as many times faster as there are groups in that.
    tell("atomic_group_bytes", 4096 * cyclesOfAtomic((int*)arena, 128, 32) / ofSector);
    tell("spread_atomic_cycles", card.multiProcessorCount * cyclesOfScattered<Use::Add>(1 << 20));
}

inline void measureMemory() {
    measureMultiprocessorsMemory();
    measureL2();
    measureAtomics();

    const size_t quads = arenaBytes / 32;
    const auto copy = [&](int blocks) { copyQuads<<<blocks, 256>>>((float4*)arena, (float4*)arena + quads); };
    const double bytesPerCycle = 2 * 256 * 16 / cyclesOfEach(quads / 512, copy);
    int kilohertz = 0;
    require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0));
    tell("memory_usable_share", bytesPerCycle * cyclesPerMicrosecond / (2 * kilohertz / 1000.0 * card.memoryBusWidth / 8));
    tell("memory_lone_bytes", bytesPerCycle * cyclesOfScattered<Use::LoadPastL1>(arenaBytes));

    const auto cyclesOfStep = [](int blocks) {
        const auto work = [&](int steps) { chase<true><<<blocks, 256>>>(arena, arenaBytes / 4, steps, arena); };
        return cyclesOfEach(arenaBytes / 8 / blocks / 256, work);
    };
    const double unloaded = cyclesOfStep(card.multiProcessorCount);
    tell("memory_latency", loadLatencyIn(unloaded));

    // With the card full, a step takes longer than either its latency or its bytes do. The exponent says how much.
    const double loaded = cyclesOfStep(fullGrid), ofBytes = fullGrid * 256 * 4 / bytesPerCycle;
    double exponent = 1;
    while (exponent < 16 && pow(unloaded, exponent) + pow(ofBytes, exponent) > pow(loaded, exponent)) exponent += 0.05;
    tell("overlap_exponent", exponent);
}
