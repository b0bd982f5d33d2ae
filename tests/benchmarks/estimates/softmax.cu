// The softmax of each row.
// Versions: thread_a_row, warp_a_row, block_a_row
constexpr int width = VERSION == 0 ? 1 : VERSION == 1 ? 32 : 256;

template <bool takesLargest> __device__ float combine(float own) {
    __shared__ float ofWarps[8];
    for (int d = min(width, 32) / 2; d > 0; d /= 2) {
        float other = __shfl_xor_sync(~0u, own, d);
        own = takesLargest ? fmaxf(own, other) : own + other;
    }
    if (width <= 32) return own;
    if (threadIdx.x % 32 == 0) ofWarps[threadIdx.x / 32] = own;
    __syncthreads();
    own = ofWarps[0];
    for (int k = 1; k < 8; ++k) own = takesLargest ? fmaxf(own, ofWarps[k]) : own + ofWarps[k];
    return own;
}

__global__ void softmax(const float* in, float* out, int columns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, start = i / width * columns;
    float largest = -1e30f, sum = 0;
    for (int k = i % width; k < columns; k += width) largest = fmaxf(largest, in[start + k]);
    largest = combine<true>(largest);
    for (int k = i % width; k < columns; k += width) sum += expf(in[start + k] - largest);
    sum = combine<false>(sum);
    for (int k = i % width; k < columns; k += width) out[start + k] = expf(in[start + k] - largest) / sum;
}

//| format = 1
//| values = { version = 0, rows = 16384, columns = 1024 }
//| defines = { VERSION = "version" }
//| buffers.in = { type = "float", shape = ["rows", "columns"], init = "i % 251 * 0.004" }
//| buffers.out = { type = "float", shape = ["rows", "columns"] }
//| [[launch]]
//| kernel = "softmax"
//| grid = "version == 0 ? rows / 256 : version == 1 ? rows / 8 : rows"
//| block = 256
//| args = ["in", "out", "columns"]
