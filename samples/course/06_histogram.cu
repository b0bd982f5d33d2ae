// Each sample lies in [0, 1). counts has BINS elements, which start at 0.
__global__ void count(const float* samples, int* counts, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int bin = samples[i] * BINS;
        atomicAdd(&counts[bin], 1);
    }
}

// The reference: what your code must give, as a loop for the processor.
void expected(const float* samples, int* counts, int n) {
    for (int i = 0; i < n; ++i)
        ++counts[(int)(samples[i] * BINS)];
}

//| format = 1
//| title = "6.1 Histogram"
//| values = { n = 8192, bins = 128, blocks = 8, threads = 128 }
//| defines = { BINS = "bins" }
//|
//| [buffers]
//| samples = { type = "float", shape = "n", init = "floor(1024 * (random() + random() + random()) / 3) / 1024" }
//| counts = { type = "int", shape = "bins", init = 0 }
//|
//| [[launch]]
//| kernel = "count"
//| grid = "blocks"
//| block = "threads"
//| args = ["samples", "counts", "n"]
//|
//| [reference]
//| function = "expected"
//| args = ["samples", "counts", "n"]
//|
//| [exercise]
//| id = "course/histogram"
//| statement = '''
//| Many threads count into the same bins, so each addition must be atomic. Here every sample costs an atomic in
//| global memory, where all blocks crowd around the same few cells.
//|
//| **Let each block count in shared memory first,** and then touch each global bin only once. There may be more
//| bins than threads, or fewer.
//| '''
//| hints = [
//|   "Shared memory starts with whatever was there before, so clear the block's bins first.",
//|   "There are three steps with a barrier between them: clear, count and add to `counts`.",
//|   "To cover the bins, loop from `threadIdx.x` in steps of `blockDim.x`.",
//| ]
//| cases = [
//|   { values = { n = 5 } },
//|   { values = { n = 1001, blocks = 3, threads = 50 } },
//|   { values = { n = 8192 }, goals = { global_sectors = "n / 6" } },
//| ]
