// The mean of 17 neighbours in a line.
// Versions: rows, columns, thread_a_row
__global__ void blur(const float* in, float* out, int n, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, step = VERSION == 1 ? n : 1;
    for (int at = VERSION == 2 ? i * n : i, end = at + (VERSION == 2 ? n : 1); at < end; ++at) {
        float sum = 0;
        for (int k = -radius; k <= radius; ++k) sum += in[min(max(at + k * step, 0), n * n - 1)];
        out[at] = sum / (2 * radius + 1);
    }
}

//| format = 1
//| values = { version = 0, n = 4096 }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "float", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.out = { type = "float", shape = ["n", "n"] }
//| [[launch]]
//| kernel = "blur"
//| grid = "version == 2 ? n / 128 : n * n / 128"
//| block = 128
//| args = ["in", "out", "n", "8"]
