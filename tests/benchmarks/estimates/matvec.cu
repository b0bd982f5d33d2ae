// A matrix times a vector.
// Versions: thread_a_row, warp_a_row, thread_a_column
__global__ void multiply(const float* a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    if (VERSION == 1) {
        for (int k = i % 32; k < n; k += 32) sum += a[i / 32 * n + k] * x[k];
        for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
        if (i % 32 == 0) y[i / 32] = sum;
    } else {
        for (int k = 0; k < n; ++k) sum += (VERSION == 0 ? a[i * n + k] : a[k * n + i]) * x[k];
        y[i] = sum;
    }
}

//| format = 1
//| values = { version = 0, n = 8192 }
//| defines = { VERSION = "version" }
//| buffers.a = { type = "float", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.x = { type = "float", shape = "n", init = "1" }
//| buffers.y = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "multiply"
//| grid = "version == 1 ? n / 4 : n / 128"
//| block = 128
//| args = ["a", "x", "y", "n"]
