// Gives each row a mean of 0 and a variance of 1.
// Versions: two_passes, in_registers
__device__ float sumOfWarp(float own) {
    for (int d = 16; d > 0; d /= 2) own += __shfl_xor_sync(~0u, own, d);
    return own;
}

__global__ void normalise(const float* in, float* out, int columns) {
    int lane = threadIdx.x % 32, start = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * columns;
    float kept[24], sum = 0, squares = 0;
    if (VERSION == 1) {
        for (int k = 0; k < 24; ++k) sum += kept[k] = in[start + 32 * k + lane], squares += kept[k] * kept[k];
    } else {
        for (int k = lane; k < columns; k += 32) sum += in[start + k], squares += in[start + k] * in[start + k];
    }
    float mean = sumOfWarp(sum) / columns, scale = rsqrtf(sumOfWarp(squares) / columns - mean * mean + 1e-5f);
    if (VERSION == 1) {
        for (int k = 0; k < 24; ++k) out[start + 32 * k + lane] = (kept[k] - mean) * scale;
    } else {
        for (int k = lane; k < columns; k += 32) out[start + k] = (in[start + k] - mean) * scale;
    }
}

//| format = 1
//| values = { version = 0, rows = 32768 }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "float", shape = ["rows", "768"], init = "i % 251 * 0.004" }
//| buffers.out = { type = "float", shape = ["rows", "768"] }
//| [[launch]]
//| kernel = "normalise"
//| grid = "rows / 4"
//| block = 128
//| args = ["in", "out", "768"]
