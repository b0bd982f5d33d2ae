// A 7 x 7 filter over a picture.
// Versions: global, constant, tiled
__constant__ float fixed[49];

__global__ void filter(const float* in, const float* weights, float* out, int n) {
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    __shared__ float tile[22][22];
    if (VERSION == 2) {
        for (int k = ty * 16 + tx; k < 22 * 22; k += 256) {
            int r = y - ty + k / 22 - 3, c = x - tx + k % 22 - 3;
            tile[k / 22][k % 22] = r >= 0 && r < n && c >= 0 && c < n ? in[r * n + c] : 0;
        }
        __syncthreads();
    }
    float sum = 0;
    for (int j = 0; j < 7; ++j)
        for (int k = 0; k < 7; ++k) {
            int r = y + j - 3, c = x + k - 3;
            if (VERSION == 2) sum += tile[ty + j][tx + k] * fixed[j * 7 + k];
            else if (r >= 0 && r < n && c >= 0 && c < n) sum += in[r * n + c] * (VERSION ? fixed : weights)[j * 7 + k];
        }
    out[y * n + x] = sum;
}

//| format = 1
//| values = { version = 0, n = 4096 }
//| defines = { VERSION = "version" }
//| symbols = { fixed = "weights" }
//| buffers.in = { type = "float", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.weights = { type = "float", shape = "49", init = "0.02" }
//| buffers.out = { type = "float", shape = ["n", "n"] }
//| [[launch]]
//| kernel = "filter"
//| grid = ["n / 16", "n / 16"]
//| block = ["16", "16"]
//| args = ["in", "weights", "out", "n"]
