// Each of the three has a thread for each row.
__global__ void findLargest(const float* in, float* largest, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float most = -INFINITY;
    for (int k = 0; k < columns; ++k)
        most = fmaxf(most, in[row * columns + k]);
    largest[row] = most;
}

__global__ void exponentiate(const float* in, const float* largest, float* out, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; row < rows && k < columns; ++k)
        out[row * columns + k] = expf(in[row * columns + k] - largest[row]);
}

__global__ void normalise(float* out, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float total = 0.0f;
    for (int k = 0; k < columns; ++k)
        total += out[row * columns + k];
    for (int k = 0; k < columns; ++k)
        out[row * columns + k] /= total;
}

// A row has at most 1,024 columns.
void solve(const float* in, float* out, int rows, int columns) {
    int blocks = (rows + 63) / 64;
    float* largest;
    cudaMalloc(&largest, rows * sizeof(float));
    findLargest<<<blocks, 64>>>(in, largest, rows, columns);
    exponentiate<<<blocks, 64>>>(in, largest, out, rows, columns);
    normalise<<<blocks, 64>>>(out, rows, columns);
    cudaFree(largest);
}

// The reference: what your code must give, as a loop for the processor.
void expected(const float* in, float* out, int rows, int columns) {
    for (int row = 0; row < rows; ++row, in += columns, out += columns) {
        double total = 0;
        for (int k = 0; k < columns; ++k)
            total += exp((double)in[k]);
        for (int k = 0; k < columns; ++k)
            out[k] = exp((double)in[k]) / total;
    }
}

//| format = 1
//| title = "9.1 A fused softmax"
//| values = { rows = 24, columns = 512, shift = 0 }
//|
//| [buffers]
//| in = { type = "float", shape = ["rows", "columns"], init = "shift + 4 * random() + 2 * sin(x / 40.0 + y)" }
//| out = { type = "float", shape = ["rows", "columns"] }
//|
//| [[launch]]
//| function = "solve"
//| args = ["in", "out", "rows", "columns"]
//|
//| [reference]
//| function = "expected"
//| args = ["in", "out", "rows", "columns"]
//|
//| [exercise]
//| id = "course/softmax"
//| statement = '''
//| The *softmax* of a row is `exp` of each element, divided by the sum of them all. A float overflows at
//| `expf(89)`, so the row's largest element is subtracted first, which does not change the result.
//|
//| These three kernels are right, but pass over global memory six times, and no access is coalesced.
//|
//| **Fuse them into one kernel** that reads each element once and writes it once. You have met all that it takes:
//| coalescing, shared memory or registers, and two reductions.
//| '''
//| hints = [
//|   "Give each row a warp or a block, whose threads take its elements in turn.",
//|   "Keep the row in shared memory, or each thread's share in a small array, between the three steps.",
//|   "With `__shfl_xor_sync` in place of `__shfl_down_sync`, every lane ends with the result of a reduction.",
//| ]
//| cases = [
//|   { values = { rows = 1, columns = 1 } },
//|   { values = { rows = 5, columns = 33, shift = 200 } },
//|   { values = { rows = 3, columns = 1000, shift = -200 } },
//|   { values = { rows = 24, columns = 512 }, goals = { launches = 1, global_sectors = "rows * columns * 3 / 10" } },
//| ]
