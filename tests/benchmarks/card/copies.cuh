// Copies between the host and the card. They depend on the computer as much as on the card.
#pragma once

#include "harness.cuh"

inline void measureCopies() {
    const size_t bytes = 64 << 20;
    std::vector<char> pageable(bytes);
    char* pinned = nullptr;
    require(cudaMallocHost(&pinned, bytes));
    const auto thereAndBack = [](char* host, size_t count) {
        return microsecondsOf([&] {
            cudaMemcpy(arena, host, count, cudaMemcpyHostToDevice);
            cudaMemcpy(host, arena, count, cudaMemcpyDeviceToHost);
        });
    };
    tell("copy_us", thereAndBack(pageable.data(), 4) / 2);
    tell("pageable_gb_per_s", 2 * bytes / thereAndBack(pageable.data(), bytes) / 1000);
    tell("pinned_gb_per_s", 2 * bytes / thereAndBack(pinned, bytes) / 1000);
}
