// What the microbenchmarks share: the card, timing, and a large piece of memory.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

inline const cudaDeviceProp card = [] {
    cudaDeviceProp properties;
    require(cudaGetDeviceProperties(&properties, 0));
    return properties;
}();

inline const double cyclesPerMicrosecond = [] {
    int kilohertz = 0;
    require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
    return kilohertz / 1000.0;
}();

// Far larger than any cache. It holds zeros between the benchmarks.
constexpr size_t arenaBytes = size_t{1} << 30;
inline float* const arena = [] {
    float* memory = nullptr;
    require(cudaMalloc(&memory, arenaBytes));
    require(cudaMemset(memory, 0, arenaBytes));
    return memory;
}();

// Blocks of 256 threads that fill the card once.
inline const int fullGrid = card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / 256);

// The median time of the work, between events.
template <class Work> double microsecondsOf(Work work, cudaStream_t stream = 0) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<float> times(15);
    for (float& time : times) {
        cudaEventRecord(start, stream);
        work();
        cudaEventRecord(end, stream);
        require(cudaDeviceSynchronize());
        require(cudaGetLastError());
        cudaEventElapsedTime(&time, start, end);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    std::sort(times.begin(), times.end());
    return 1000.0 * times[times.size() / 2];
}

// What one more unit of work(count) takes. The launch and whatever else is done only once cancel out.
template <class Work> double cyclesOfEach(int count, Work work) {
    const double twice = microsecondsOf([&] { work(2 * count); }), once = microsecondsOf([&] { work(count); });
    return (twice - once) * cyclesPerMicrosecond / count;
}

inline void tell(const char* key, double value, const char* ending = "") { printf("%s%s = %.4g\n", key, ending, value); }

__device__ inline unsigned scrambled(unsigned number) {
    number *= 2654435761u;
    number ^= number >> 15;
    return number * 2246822519u >> 4;
}
