// Prefix sums within each block.
// Versions: doubling, up_and_down, shuffles
__global__ void scan(const int* in, int* out) {
    __shared__ int cell[512];
    int t = threadIdx.x, i = blockIdx.x * 512 + t, own = in[i];
    if (VERSION == 2) {
        for (int d = 1; d < 32; d *= 2) {
            int left = __shfl_up_sync(~0u, own, d);
            if (t % 32 >= d) own += left;
        }
        if (t % 32 == 31) cell[t / 32] = own;
        __syncthreads();
        for (int warp = 0; warp < t / 32; ++warp) own += cell[warp];
        out[i] = own;
        return;
    }
    cell[t] = own;
    for (int d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        if (VERSION == 0) {
            int left = t >= d ? cell[t - d] : 0;
            __syncthreads();
            cell[t] += left;
        } else if (int k = (t + 1) * 2 * d - 1; k < 512) {
            cell[k] += cell[k - d];
        }
    }
    for (int d = VERSION == 1 ? blockDim.x / 4 : 0; d > 0; d /= 2) {
        __syncthreads();
        if (int k = (t + 1) * 2 * d - 1; k + d < 512) cell[k + d] += cell[k];
    }
    __syncthreads();
    out[i] = cell[t];
}

//| format = 1
//| values = { version = 0, n = 16777216 }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "int", shape = "n", init = "i % 5" }
//| buffers.out = { type = "int", shape = "n" }
//| [[launch]]
//| kernel = "scan"
//| grid = "n / 512"
//| block = 512
//| args = ["in", "out"]
