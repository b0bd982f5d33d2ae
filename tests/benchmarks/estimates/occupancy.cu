// The same copy with less and less room for blocks.
// Versions: full, half, one_block, one_warp
__global__ void copy(const float* in, float* out) {
    __shared__ float room[VERSION == 0 ? 256 : 12000];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    room[threadIdx.x] = in[i];
    __syncthreads();
    out[i] = room[blockDim.x - 1 - threadIdx.x];
}

//| format = 1
//| values = { version = 0, n = 16777216, threads = "version == 3 ? 32 : version == 2 ? 64 : 256" }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "float", shape = "n", init = "i % 251 * 0.004" }
//| buffers.out = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "copy"
//| grid = "n / threads"
//| block = "threads"
//| args = ["in", "out"]
