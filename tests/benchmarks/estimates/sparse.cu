// A sparse matrix with 32 entries a row, near its diagonal, times a vector.
// Versions: thread_a_row, warp_a_row, ellpack
__global__ void multiply(const int* columns, const float* entries, const float* x, float* y, int n, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    if (VERSION == 1) {
        sum = entries[i] * x[columns[i]];
        for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
        if (i % 32 == 0) y[i / 32] = sum;
        return;
    }
    for (int k = 0; k < width; ++k) {
        int at = VERSION == 0 ? i * width + k : k * n + i;
        sum += entries[at] * x[columns[at]];
    }
    y[i] = sum;
}

//| format = 1
//| values = { version = 0, n = 524288 }
//| defines = { VERSION = "version" }
//| buffers.columns = { type = "int", shape = "32 * n", init = "((version == 2 ? i % n : i / 32) + (int)(random() * 4096)) % n" }
//| buffers.entries = { type = "float", shape = "32 * n", init = "i % 251 * 0.004" }
//| buffers.x = { type = "float", shape = "n", init = "1" }
//| buffers.y = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "multiply"
//| grid = "version == 1 ? n / 8 : n / 256"
//| block = 256
//| args = ["columns", "entries", "x", "y", "n", "32"]
