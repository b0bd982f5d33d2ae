// Keeps the positive numbers, or scatters all.
// Versions: atomic_each, atomic_a_block, scatter
__global__ void keep(const int* in, int* out, int* count, int n) {
    __shared__ int own, start;
    int i = blockIdx.x * blockDim.x + threadIdx.x, value = in[i];
    if (VERSION == 2) out[i * 7919ll % n] = value;
    if (VERSION == 0 && value > 0) out[atomicAdd(count, 1)] = value;
    if (VERSION != 1) return;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    int place = value > 0 ? atomicAdd(&own, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) start = atomicAdd(count, own);
    __syncthreads();
    if (value > 0) out[start + place] = value;
}

//| format = 1
//| values = { version = 0, n = 16777216 }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "int", shape = "n", init = "random() * 200 - 100" }
//| buffers.out = { type = "int", shape = "n", init = "0" }
//| buffers.count = { type = "int", shape = "1", init = "0" }
//| [[launch]]
//| kernel = "keep"
//| grid = "n / 512"
//| block = 512
//| args = ["in", "out", "count", "n"]
