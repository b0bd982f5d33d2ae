// A histogram with few or many bins.
// Versions: four, thousand, million, four_shared, floats_shared
__global__ void count(const unsigned* keys, unsigned* bins, int n, int mask) {
    __shared__ unsigned own[1024];
    __shared__ float weights[1024];
    for (int k = threadIdx.x; VERSION >= 3 && k < 1024; k += blockDim.x) own[k] = weights[k] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (VERSION == 4) atomicAdd(&weights[keys[i] & mask], 1.0f);
        else atomicAdd(&(VERSION == 3 ? own : bins)[keys[i] & mask], keys[i]);
    }
    __syncthreads();
    for (int k = threadIdx.x; VERSION >= 3 && k <= mask; k += blockDim.x) atomicAdd(&bins[k], own[k] + (int)weights[k]);
}

//| format = 1
//| values = { version = 0, n = 16777216, size = "version == 2 ? 1 << 20 : version % 3 == 1 ? 1024 : 4" }
//| defines = { VERSION = "version" }
//| buffers.keys = { type = "unsigned", shape = "n", init = "random() * 1e9" }
//| buffers.bins = { type = "unsigned", shape = "size", init = "0" }
//| [[launch]]
//| kernel = "count"
//| grid = 1024
//| block = 256
//| args = ["keys", "bins", "n", "size - 1"]
