// What it takes to start a kernel, and each of its blocks.
#pragma once

#include "harness.cuh"

__global__ void doNothing() {}

// The block's shared memory leaves room for no second one, so the next starts only when this one has ended.
__global__ void holdMultiprocessor(float* cells) {
    cells[blockIdx.x % 1024 * blockDim.x + threadIdx.x] = 0;
}

inline void measureLaunches() {
    cudaStream_t stream;
    require(cudaStreamCreate(&stream));
    const int count = 500;
    const auto launchMany = [&] {
        for (int launch = 0; launch < count; ++launch) doNothing<<<1, 32, 0, stream>>>();
    };
    tell("launch_in_stream_us", microsecondsOf(launchMany, stream) / count);
    tell("launch_alone_us", microsecondsOf([&] { doNothing<<<1, 32, 0, stream>>>(); }, stream));
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launchMany();
    cudaStreamEndCapture(stream, &graph);
    require(cudaGraphInstantiate(&ready, graph));
    tell("launch_in_graph_us", microsecondsOf([&] { cudaGraphLaunch(ready, stream); }, stream) / count);

    tell("block_start_cycles", cyclesOfEach(100000, [](int blocks) { doNothing<<<blocks, 32>>>(); }));
    const int sharedBytes = card.sharedMemPerBlockOptin;
    require(cudaFuncSetAttribute(holdMultiprocessor, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes));
    const auto holdAll = [&](int waves) { holdMultiprocessor<<<waves * card.multiProcessorCount, 256, sharedBytes>>>(arena); };
    tell("block_turnover", cyclesOfEach(200, holdAll));
}
