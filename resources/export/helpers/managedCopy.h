// Host code can use managed memory, and so can a kernel.
template <class T> T* managedCopy(const T* device, size_t bytes) {
    T* copy;
    KP_CHECK(cudaMallocManaged(&copy, bytes));
    KP_CHECK(cudaMemcpy(copy, device, bytes, cudaMemcpyDefault));
    KP_CHECK(cudaDeviceSynchronize());
    return copy;
}
