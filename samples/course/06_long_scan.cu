// Scans each block's 256 elements by themselves.
__global__ void scanBlocks(const int* in, int* out, int n) {
    __shared__ int sums[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    sums[t] = i < n ? in[i] : 0;
    for (int gap = 1; gap < 256; gap *= 2) {
        __syncthreads();
        int left = t >= gap ? sums[t - gap] : 0;
        __syncthreads();
        sums[t] += left;
    }
    if (i < n)
        out[i] = sums[t];
}

void solve(const int* in, int* out, int n) {
    scanBlocks<<<(n + 255) / 256, 256>>>(in, out, n);
}

// The reference: what your code must give, as a loop for the processor.
void expected(const int* in, int* out, int n) {
    for (int i = 0; i < n; ++i)
        out[i] = in[i] + (i > 0 ? out[i - 1] : 0);
}

//| format = 1
//| title = "6.3 A scan of any length"
//| values = { n = 1000 }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1 + 4 * random()" }
//| out = { type = "int", shape = "n" }
//|
//| [[launch]]
//| function = "solve"
//| args = ["in", "out", "n"]
//|
//| [reference]
//| function = "expected"
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "course/long-scan"
//| statement = '''
//| This scan starts again from 0 in every block. Run it, and look at `out` as a line: it is a saw.
//|
//| What a block lacks is the sum of all blocks before it. Those sums are a scan too, of an array that is 256
//| times shorter.
//|
//| **Make the scan right for any `n`.**
//| '''
//| hints = [
//|   "Let the last thread of each block store the block's total in scratch memory, and scan those totals.",
//|   "A further kernel adds the scanned total of the block before to each element.",
//|   "There may be more than 256 totals. `solve()` can call itself for them.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 256 } },
//|   { values = { n = 1000 } },
//|   { values = { n = 66001 }, goals = { global_sectors = "n", launches = 8 } },
//| ]
